"""How a codebook does on a user's own items: which seeds fire, and which words could be seeds."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tagger.counts.specs import open_sources
from tagger.errors import UsageError
from tagger.model import Annotation, Concept, Item, Vocabulary
from tagger.scoring.factory import make_labeller
from tagger.scoring.naming import Speller
from tagger.scoring.passages import PassageReader, layout
from tagger.settings import Settings
from tagger.terms.extract import Extractor
from tagger.terms.marks import LITERAL, NAME

_ITEMS_AT_ONCE = 1_000
#: So many of the uncoded items' commonest words are tried, each as a text of its own.
_CANDIDATES = 2_000
#: A word in one item is no pattern, and one that scores less for a code is too far from it.
_LEAST_ITEMS, _LEAST_SCORE = 2, 0.03


class Use(NamedTuple):
    words: str
    items: int


class CodeUsage(NamedTuple):
    concept: Concept
    #: How many items get the code.
    items: int
    #: Its name and seeds, each with the number of items that hold it, the commonest first.
    seeds: list[Use]
    #: Words that lie closest to this code, each with the number of uncoded items that hold it.
    candidates: list[Use]


class Usage(NamedTuple):
    items: int
    uncoded: int
    codes: list[CodeUsage]


def measure_usage(settings: Settings, vocabulary: Vocabulary, items: Iterable[Item], suggest: int) -> Usage:
    labeller = make_labeller(settings, [vocabulary])
    if labeller.remote:
        raise UsageError("trying a vocabulary needs count tables: it would ask a search engine too much")
    concepts = [concept for concept in vocabulary.concepts if concept.assignable]
    words = _WordCounter(settings, concepts)
    coded: Counter[tuple[str, ...]] = Counter()
    total = uncoded = 0
    rest = iter(items)
    while batch := list(islice(rest, _ITEMS_AT_ONCE)):
        labels = [result.labels if isinstance(result, Annotation) else () for result in labeller.label(batch)]
        coded.update((*label.parents, label.label) for own in labels for label in own)
        words.add(batch, list(map(bool, labels)))
        total, uncoded = total + len(batch), uncoded + labels.count(())
    close = _closest_codes(settings, vocabulary, words.uncoded)
    paths = [(*concept.parents, concept.name) for concept in concepts]
    codes = [
        CodeUsage(concept, coded[path], words.seeds(concept), close[path][:suggest])
        for concept, path in zip(concepts, paths, strict=True)
    ]
    return Usage(total, uncoded, codes)


class _WordCounter:
    def __init__(self, settings: Settings, concepts: list[Concept]) -> None:
        extractor = Extractor(open_sources(settings).rules)
        speller, self._negation_mark = Speller(extractor), extractor.rules.negation_mark
        self._entries: dict[str, set[str]] = defaultdict(set)
        for entry in (entry for concept in concepts for entry in (concept.name, *concept.seeds)):
            for term in (speller.spell(entry), *speller.variants(speller.spell(entry))):
                self._entries[term].add(entry)
        self._reader = PassageReader(extractor, None, settings.ignore, None)
        extractor.look_for([*self._entries, *self._reader.ignored])
        self._held: Counter[str] = Counter()
        self.uncoded: Counter[str] = Counter()

    def add(self, items: list[Item], are_coded: list[bool]) -> None:
        marked: list[dict[str, int]] = [{} for _ in items]
        passages = (
            (found, (item, spans))
            for found, item in zip(marked, items, strict=True)
            for spans in layout(item)
        )
        while some := list(islice(passages, _ITEMS_AT_ONCE)):
            read = self._reader.read([passage for _, passage in some]).listed()
            for (found, _), terms in zip(some, read, strict=True):
                found |= {
                    t.text.removeprefix(self._negation_mark): t.marks for t in terms if not t.marks & NAME
                }
        for found, coded in zip(marked, are_coded, strict=True):
            self._held.update({entry for term in found for entry in self._entries.get(term, ())})
            if not coded:
                self.uncoded.update(
                    t for t, marks in found.items() if t not in self._entries and not marks & LITERAL
                )

    def seeds(self, concept: Concept) -> list[Use]:
        uses = (Use(entry, self._held[entry]) for entry in (concept.name, *concept.seeds))
        return sorted(uses, key=lambda use: -use.items)


def _closest_codes(
    settings: Settings, vocabulary: Vocabulary, words: Counter[str]
) -> dict[tuple[str, ...], list[Use]]:
    """For each code, the words that are closer to it than to any other: the commoner and closer first."""
    uses = [Use(*pair) for pair in words.most_common(_CANDIDATES) if pair[1] >= _LEAST_ITEMS]
    labeller = make_labeller(replace(settings, top=1, min_score=_LEAST_SCORE), [vocabulary])
    found = [
        (use, label)
        for use, result in zip(uses, labeller.label([Item(use.words) for use in uses]), strict=True)
        if isinstance(result, Annotation)
        for label in result.labels
    ]
    closest = defaultdict(list)
    for use, label in sorted(found, key=lambda pair: -pair[0].items * pair[1].score):
        closest[*label.parents, label.label].append(use)
    return closest
