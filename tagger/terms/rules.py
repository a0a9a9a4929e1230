"""How words become terms. A count table carries these rules as data, so it outlives any lemmatiser."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from tagger.model import digest

#: Rules without these keep the digest that their stored table has.
_STORED_IF_SET = ("verb_leads", "object_openers", "common_words")


@dataclass(frozen=True, kw_only=True, eq=False)
class TermRules:
    """Word sets hold lower-case words as they are written, except `stop_words`, which follow `forms`."""

    #: Chooses spaCy's tokenizer.
    language: str
    fold_accents: bool = False
    #: A written word's term, where the two differ: inflections, variant spellings, abbreviations.
    forms: Mapping[str, str] = field(default_factory=dict)
    #: Each phrase, with those of its words that still count on their own, joined by spaces.
    phrases: Mapping[str, str] = field(default_factory=dict)
    stop_words: frozenset[str] = frozenset()
    #: Nothing reads these, but the digests of stored tables and count caches cover them.
    turns: frozenset[str] = frozenset()

    negators: frozenset[str] = frozenset()
    negation_mark: str = "not_"
    #: How many terms after a negator it governs.
    negation_reach: int = 3
    #: Words that pass a denial on to the next: "do not feel sad".
    negation_carriers: frozenset[str] = frozenset()
    #: Words that end a negator's reach before the clause does.
    negation_stops: frozenset[str] = frozenset()
    #: Words that open a new clause.
    conjunctions: frozenset[str] = frozenset()
    #: Words that set aside what the sentence said before them.
    contrasts: frozenset[str] = frozenset()
    #: One or two words after which a clause tells of something wished for or over.
    unreal_cues: frozenset[str] = frozenset()

    titles: frozenset[str] = frozenset()
    #: Names that are also ordinary words, and the words that show them to be names when they follow.
    names: frozenset[str] = frozenset()
    name_followers: frozenset[str] = frozenset()
    #: Function words that only this language has, and that only others have.
    native_words: frozenset[str] = frozenset()
    foreign_words: frozenset[str] = frozenset()

    #: Words after which a verb may stand, and words that open its object: "please book a", "to train them".
    verb_leads: frozenset[str] = frozenset()
    object_openers: frozenset[str] = frozenset()
    #: Written words, the commonest first, joined by spaces. They part a hashtag and complete a prefix.
    common_words: str = ""

    def is_negated(self, term: str) -> bool:
        return term.startswith(self.negation_mark)

    def to_json(self) -> dict[str, Any]:
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        kept = {name: v for name, v in values.items() if v or name not in _STORED_IF_SET}
        return {name: sorted(v) if isinstance(v, frozenset) else v for name, v in kept.items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> TermRules:
        values: dict[str, Any] = {
            name: frozenset(v) if isinstance(v, list) else v for name, v in data.items()
        }
        return cls(**values)

    @cached_property
    def digest(self) -> str:
        return digest(self.to_json())
