"""Labels items: reads their passages, scores them against each vocabulary, and pools long texts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from tagger.counts.source import CountSource
from tagger.errors import SourceError
from tagger.model import Annotation, Concept, Item, Label, Problem, Setup
from tagger.scoring.passages import PassageReader, Span, layout
from tagger.scoring.ranking import Ranker
from tagger.scoring.scorer import Scores
from tagger.terms.arrays import greatest, sums
from tagger.terms.marks import CUE
from tagger.terms.occurrences import Occurrences
from tagger.terms.passages import PASSAGE_LENGTH

T = TypeVar("T")
#: Passages × labels that are scored at once.
_CELLS_AT_ONCE = 600_000
#: A long text's passages hold several times the terms of most short items.
_MOST_ITEMS_AT_ONCE, _MOST_PASSAGES_AT_ONCE = 1_000, 200
_NO_WORDS = "it has no words that carry meaning"
_REASONS = (
    _NO_WORDS,
    "the counts know none of its words; it may be in another language",
    None,
    "it seems to be in another language than the counts",
)


class Machinery(NamedTuple):
    """What is slow to load, so that a run with nothing to score never loads it."""

    reader: PassageReader
    rankers: list[Ranker]
    #: A table that tells which words are of the counts' language, if the run has one.
    table: CountSource | None


class Labeller:
    def __init__(
        self, setups: tuple[Setup, ...], engines: Sequence[CountSource], load: Callable[[], Machinery]
    ) -> None:
        self.setups = setups
        self.remote = bool(engines)
        self._engines, self._load = engines, load

    @cached_property
    def _machinery(self) -> Machinery:
        return self._load()

    def unreachable(self) -> dict[str, list[Concept]]:
        """For each vocabulary, the labels that the counts do not know: only a text that names one gets it."""
        return {
            setup.vocabulary.name: [ranker.concepts[label] for label in ranker.scorer.unknown_labels()]
            for setup, ranker in zip(self.setups, self._machinery.rankers, strict=True)
        }

    def plan(self, items: Iterable[Item]) -> int:
        """How many requests labelling these items would send. Raises SourceError if that is too many."""
        occurrences = self._machinery.reader.read([(item, spans) for item in items for spans in layout(item)])
        requests = 0
        for engine in self._engines:
            needs = [ranker.scorer.needs(engine, occurrences) for ranker in self._machinery.rankers]
            terms = dict.fromkeys(term for terms, _ in needs for term in terms)
            requests += engine.plan(list(terms), [pair for _, pairs in needs for pair in pairs])
        return requests

    def label(self, items: Sequence[Item]) -> list[Annotation | Problem]:
        """An annotation for each item, in order, or a problem where a count source failed it."""
        try:
            short = iter(self._label_short([item for item in items if not _is_long(item)]))
            return [self._label_long(item) if _is_long(item) else next(short) for item in items]
        except SourceError as error:
            if len(items) > 1:
                return [result for item in items for result in self.label([item])]
            path, record = items[0].path, items[0].record
            where = f"{path}: record {record}" if path and record else path or record or "the text"
            return [Problem(where, str(error))]

    def _label_short(self, items: list[Item]) -> Iterator[Annotation]:
        for batch in self._batches(items, _MOST_ITEMS_AT_ONCE):
            occurrences = self._machinery.reader.read([(item, next(layout(item))) for item in batch])
            labels: list[list[Label]] = [[] for _ in batch]
            for ranker in self._machinery.rankers:
                for passage, label in ranker.labels(ranker.scorer.score(occurrences)):
                    labels[passage].append(label)
            reasons = [None] * len(batch) if all(labels) else self._why_silent(occurrences)
            for item, own, reason in zip(batch, labels, reasons, strict=True):
                yield Annotation(item, tuple(own), None if own else reason)

    def _label_long(self, item: Item) -> Annotation:
        reader, rankers, _ = self._machinery
        tallies = [_Tally(len(ranker.concepts)) for ranker in rankers]
        reasons: Sequence[str | None] = []
        for batch in self._batches(layout(item), _MOST_PASSAGES_AT_ONCE):
            occurrences = reader.read([(item, spans) for spans in batch])
            reasons = reasons or self._why_silent(occurrences)
            for ranker, tally in zip(rankers, tallies, strict=True):
                tally.add(ranker.scorer.score(occurrences), [spans[0] for spans in batch])
        labels = [label for pair in zip(rankers, tallies, strict=True) for label in self._pool(item, *pair)]
        return Annotation(item, tuple(labels), None if labels else next(iter(reasons), _NO_WORDS))

    def _pool(self, item: Item, ranker: Ranker, tally: "_Tally") -> Iterator[Label]:
        """A long text's labels, each with the evidence of its strongest passage."""
        length = max(tally.length, 1)
        values, firm = ranker.scorer.pool_passages(tally.total / length, tally.best, tally.firm / length)
        labels, ranks, scores = ranker.choose(np.zeros(len(values), np.int64), values, firm)
        spans = [(start, end) for start, end in tally.best_span[labels].tolist()]
        again = ranker.scorer.score(self._machinery.reader.read([(item, [Span(*span)]) for span in spans]))
        evidence = ranker.evidence(again, (again.label == labels[again.passage]).nonzero()[0])
        return ranker.made(labels, ranks, scores, evidence, spans)

    def _why_silent(self, occurrences: Occurrences) -> Sequence[str | None]:
        """For each passage, why it could not have a label, if that can be told."""
        meant = ~occurrences.marked(CUE)
        reasons = np.zeros(len(occurrences.lengths), np.int64)
        reasons[occurrences.passage[meant]] = 1
        reasons[occurrences.passage[meant & occurrences.having(self._is_known)]] = 2
        reasons[occurrences.foreign] = 3
        return [_REASONS[reason] for reason in reasons.tolist()]

    def _is_known(self, term: str) -> bool:
        table = self._machinery.table
        return (
            not table
            or " " in term
            or bool(table.frequencies([term.removeprefix(table.rules.negation_mark)])[0])
        )

    def _batches(self, things: Iterable[T], most: int) -> Iterator[list[T]]:
        widest = max(ranker.scorer.width for ranker in self._machinery.rankers)
        size = min(most, max(1, _CELLS_AT_ONCE // widest))
        rest = iter(things)
        while batch := list(islice(rest, size)):
            yield batch


def _is_long(item: Item) -> bool:
    return item.fields is None and len(item.text) > PASSAGE_LENGTH


class _Tally:
    """Each label's figures over a long text's passages so far, weighted by their lengths."""

    def __init__(self, labels: int) -> None:
        self.length = 0.0
        self.total, self.firm, self.best = np.zeros((3, labels))
        self.best_span = np.zeros((labels, 2), np.int64)

    def add(self, scores: Scores, spans: list[Span]) -> None:
        lengths, size = scores.occurrences.lengths, len(self.total)
        self.length += lengths.sum()
        self.total += sums(scores.label, scores.values * lengths[scores.passage], size)
        self.firm += sums(scores.label, scores.firm * lengths[scores.passage], size)
        best = greatest(scores.label, scores.values, size)
        rows = ((scores.values == best[scores.label]) & (best > self.best)[scores.label]).nonzero()[0]
        labels, firsts = np.unique(scores.label[rows], return_index=True)
        self.best[labels] = best[labels]
        self.best_span[labels] = np.array([span[:2] for span in spans])[scores.passage[rows[firsts]]]
