"""One object for each language: a section of languages.toml, and the files that it names."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from tagger.files.locations import LEXICONS, TABLES
from tagger.model import digest

_WORD = re.compile(r"[^\W_]+|[\u2600-\u27bf\U0001f000-\U0001faff]")
#: A vocabulary is one of emotions when more than this share of its labels are feelings.
_MOSTLY = 0.7


@dataclass(frozen=True)
class Language:
    """What is known of a language beyond its counts. Every part may be empty, and files load on first use."""

    code: str
    #: Its folder in lexicons/. Each list there says at its top what it is for.
    lexicon: str = ""
    #: The bundled count table for each kind of vocabulary. One table for both does worse at each.
    tables: Mapping[str, str] = field(default_factory=dict)
    #: What recipe/ derived, in data/.
    facts_file: str = ""
    feeling_names_file: str = ""
    plural_ending: str = ""
    #: Pairs such as `person>people`: plurals that are terms of their own, and still name their singular.
    own_plurals: str = ""
    #: Spaces separate the words of these. A photo's name of nothing but generic words says nothing.
    ordinal_endings: str = ""
    negators: str = ""
    generic_names: str = ""
    generic_folders: str = ""

    # The rest is for a language that is led to English word by word.
    #: Its folder in lexicons/, with translations that overrule the dictionary's.
    glossary: str = ""
    #: Nouns have capitals, so a capital shows no name.
    capital_nouns: bool = False
    #: Negators that may follow what they deny, and those that only announce another: French "ne".
    late_negators: str = ""
    early_negators: str = ""
    #: Whether a late negator always follows its verb, and not only at the end of a clause.
    negates_verb: bool = False
    #: What a separable verb leaves at the end of its clause.
    particles: str = ""
    #: Participles that follow their object, where the English rules for loss need them before it.
    final_verbs: str = ""
    #: What may join the parts of a compound; "-" is nothing.
    joints: str = ""
    #: Words that make a name of the next.
    titles: str = ""
    #: Pairs such as `ito>o`: endings to replace in a word that the dictionary lacks, to reach one that it has
    #: or, for the recipe, an English one.
    endings: str = ""
    cognates: str = ""
    #: Pairs such as `ä>ae`: how a letter is typed where the keyboard lacks it, besides without its accent.
    typed: str = ""

    @property
    def dictionary_file(self) -> Path:
        return TABLES / "languages" / f"{self.code}.json.zst"

    def kind_of(self, names: Sequence[str]) -> Literal["emotions", "tags"]:
        """A plain list of feelings is an emotion vocabulary, whether it says so or not."""
        feelings = sum(plain(name) in self._feeling_names for name in names)
        return "emotions" if feelings > _MOSTLY * len(names) else "tags"

    def file(self, name: str) -> Path:
        return LEXICONS / self.lexicon / f"{name}.txt"

    def words(self, name: str) -> list[str]:
        """The entries of a list, which commas or line ends separate. They are not yet spelled as terms."""
        lines = self.file(name).read_text(encoding="utf-8").splitlines() if self.lexicon else []
        return [
            word.strip() for line in lines if not line.startswith("# ") for word in line.split(",") if word
        ]

    @cached_property
    def sensitive(self) -> list[str]:
        """A label that holds one of these, or has a parent that does, is given only when a text names it."""
        return [*self.words("sensitive"), *self._facts.get("sensitive", ())]

    @cached_property
    def things(self) -> frozenset[str]:
        """Terms for physical things. A text about a neighbouring thing is not about them."""
        return frozenset(self._facts.get("things", ()))

    @cached_property
    def ambiguous(self) -> frozenset[str]:
        return frozenset(self._facts.get("ambiguous", ()))

    def kinds(self, term: str) -> list[str]:
        """The common kinds of a thing, as terms."""
        return str(self._facts.get("kinds", {}).get(term, "")).split(",")

    @cached_property
    def _facts(self) -> Any:
        return read_packed(TABLES / self.facts_file) if self.facts_file else {}

    @cached_property
    def _feeling_names(self) -> set[str]:
        name = self.feeling_names_file
        return set((TABLES / name).read_text(encoding="utf-8").splitlines() if name else ())


_SECTIONS = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
LANGUAGES = {code: Language(code, **section) for code, section in _SECTIONS.items()}
DEFAULT = LANGUAGES["en"]
#: The languages that reach the English counts through a dictionary.
GLOSSED = tuple(code for code, each in LANGUAGES.items() if each.glossary)


def language(code: str) -> Language:
    return LANGUAGES.get(code) or Language(code)


def plain(name: str) -> str:
    """A label's name without its capitals and punctuation. Spelling it as a term would need spaCy."""
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", name).lower()))


def replacements(pairs: str) -> list[tuple[str, str]]:
    return [(old, new) for old, _, new in (pair.partition(">") for pair in pairs.split())]


def read_packed(path: Path) -> Any:
    from zstandard import decompress

    return json.loads(decompress(path.read_bytes()))


@cache
def lexicons_digest() -> str:
    facts = [TABLES / each.facts_file for each in LANGUAGES.values() if each.facts_file]
    contents = [path.read_bytes().hex() for path in [*sorted(LEXICONS.rglob("*.txt")), *facts]]
    # A rebuilt dictionary has another size, and reading them all would slow every run.
    sizes = [path.stat().st_size for path in sorted(TABLES.glob("languages/*.zst"))]
    return digest(contents, sizes, _SECTIONS)
