"""Reads WordNet 3.0's database files, as Debian's wordnet-base installs them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_SENSE_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


@dataclass(frozen=True, eq=False)
class Synset:
    part: str
    #: The number of its lexicographer file, such as 5 for animals.
    category: int
    words: tuple[str, ...]
    gloss: str
    pointers: tuple[tuple[str, str, str], ...]

    @property
    def is_thing(self) -> bool:
        """An animal, artefact, body part, food, natural object, person or plant."""
        return self.category in (5, 6, 8, 13, 17, 18, 20)

    @property
    def is_living_or_food(self) -> bool:
        return self.category in (5, 13, 20)

    @property
    def definition(self) -> str:
        return self.gloss.split('; "')[0]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[tuple[str, str], Synset] = {}
        #: A word's senses in one part of speech, the commonest first.
        self.senses: dict[tuple[str, str], list[Synset]] = {}
        self.irregular: dict[tuple[str, str], list[str]] = {}
        #: How often each sense, by its number from 0, was seen in WordNet's sense-tagged texts.
        self.uses: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for part, name in PARTS.items():
            for line in _lines(folder / f"data.{name}"):
                self.synsets[part, line[:8]] = _synset(part, line)
            for line in _lines(folder / f"index.{name}"):
                cells = line.split()
                offsets = cells[-int(cells[2]) :]
                self.senses[_word(cells[0]), part] = [self.synsets[part, offset] for offset in offsets]
            for line in _lines(folder / f"{name}.exc"):
                form, *bases = map(_word, line.split())
                self.irregular[form, part] = bases
        for line in _lines(folder / "cntlist.rev"):
            key, number, count = line.split()
            word, _, rest = key.partition("%")
            self.uses[_word(word), _PART_OF_SENSE_KEY[rest[0]]][int(number) - 1] += int(count)

    def total_uses(self, word: str, parts: str) -> int:
        return sum(self.uses[word, part].total() for part in parts if (word, part) in self.uses)

    def has(self, word: str, parts: str = "nvar") -> bool:
        return any((word, part) in self.senses for part in parts)

    def linked(self, synset: Synset, *symbols: str) -> list[Synset]:
        return [self.synsets[part, offset] for symbol, part, offset in synset.pointers if symbol in symbols]

    def ancestors(self, synset: Synset, depth: int = 20) -> list[Synset]:
        """What the synset is a kind of, the nearest first."""
        parents = self.linked(synset, "@") if depth else []
        return [*parents, *(a for parent in parents for a in self.ancestors(parent, depth - 1))]


def _lines(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def _word(entry: str) -> str:
    return entry.partition("(")[0].replace("_", " ")


def _synset(part: str, line: str) -> Synset:
    head, _, gloss = line.partition(" | ")
    cells = head.split()
    after_words = 4 + 2 * int(cells[3], 16)
    links = cells[after_words + 1 : after_words + 1 + 4 * int(cells[after_words])]
    pointers = tuple(zip(links[::4], (p.replace("s", "a") for p in links[2::4]), links[1::4], strict=True))
    return Synset(part, int(cells[1]), tuple(map(_word, cells[4:after_words:2])), gloss.strip(), pointers)
