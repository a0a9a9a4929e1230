"""The ways in which a text may write a label's name or seed."""

from collections.abc import Iterator
from functools import cached_property

from tagger.languages import language, replacements
from tagger.terms.extract import Extractor
from tagger.terms.patterns import WILDCARD, has_symbols

#: So many of the words that begin with a prefix stand for it in the counts.
_MOST_COMPLETIONS = 8
_SHORTEST_STEM, _SHORTEST_PART = 4, 3


class Speller:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor, self._rules = extractor, extractor.rules
        self._language = language(self._rules.language)
        self._own_plurals = replacements(self._language.own_plurals)
        self._spellings: dict[str, str] = {}

    def spell(self, words: str) -> str:
        """An entry as one term, or as a pattern where no term could stand for it."""
        if (term := self._spellings.get(words)) is None:
            term = self._spellings[words] = self._spell(words.strip())
        return term

    def _spell(self, words: str) -> str:
        if words.endswith(WILDCARD) and words.rstrip(WILDCARD)[-1:].isalnum():
            read = self._extractor.words(words.rstrip(WILDCARD))
            return " ".join([*(word.term for word in read[:-1]), read[-1].written]) + WILDCARD if read else ""
        if has_symbols(words):
            return words
        term = self._extractor.spell(words)
        is_no_term = term in self._rules.stop_words or (len(term) == 1 and term.isascii())
        return words if is_no_term and words.isalpha() and not words.islower() else term

    def counted(self, name: str) -> list[str]:
        """The terms whose counts stand for a name."""
        if not name.endswith(WILDCARD) or " " in name:
            return [name]
        start = name.removesuffix(WILDCARD)
        words = self._common_words.get(start[:2], [])
        terms = dict.fromkeys(self._rules.forms.get(word, word) for word in words if word.startswith(start))
        return list(terms)[:_MOST_COMPLETIONS] or [name]

    def variants(self, name: str) -> Iterator[str]:
        """Spellings that the term rules would not join to this one: "rebooked", "leg room"."""
        *before, last = name.split(" ")
        if not (last.isalpha() and last.islower()):
            return
        # "Hotdog" is "hot dog", but a greenhouse is no green house.
        if len(before) == 1 and (self._is_unseen(before[0] + last) or name in self._rules.phrases):
            yield self._extractor.spell(before[0] + last)
        yield from (" ".join([*before, new]) for old, new in self._own_plurals if old == last)
        if len(last) < _SHORTEST_STEM:
            return
        for other in filter(self._is_unseen, self._inflections(last)):
            yield " ".join([*before, other])
        if not before and self._is_unseen(last):
            for cut in range(_SHORTEST_PART, len(last) - _SHORTEST_PART + 1):
                if not self._is_unseen(last[:cut]) and not self._is_unseen(last[cut:]):
                    yield self._extractor.spell(f"{last[:cut]} {last[cut:]}")

    def _inflections(self, word: str) -> Iterator[str]:
        # A known word may lack only its plural: "parking" is not "park".
        endings = self._endings if self._is_unseen(word) else self._endings[:1]
        stems = [word.removesuffix(end) for end in endings if word.endswith(end)]
        for stem in stems or [word]:
            if len(stem) >= _SHORTEST_PART and (stem == word or self._is_unseen(stem)):
                yield stem
                # A silent last letter gives way to an ending that starts with a vowel.
                yield from ((stem.removesuffix("e") if end[0] in "ei" else stem) + end for end in endings)

    def _is_unseen(self, word: str) -> bool:
        return word not in self._rules.forms and word not in self._known_terms

    @cached_property
    def _endings(self) -> list[str]:
        return self._language.words("endings")

    @cached_property
    def _known_terms(self) -> set[str]:
        known = self._language
        return {*self._rules.forms.values(), *self._rules.stop_words, *known.things, *known.ambiguous}

    @cached_property
    def _common_words(self) -> dict[str, list[str]]:
        """By their first two letters."""
        words: dict[str, list[str]] = {}
        for word in self._rules.common_words.split():
            words.setdefault(word[:2], []).append(word)
        return words
