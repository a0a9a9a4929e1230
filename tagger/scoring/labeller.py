"""Labels items: reads their passages, scores them against each vocabulary, and pools long texts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice, repeat
from typing import NamedTuple, TypeVar

import numpy as np

from tagger.counts.source import CountSource
from tagger.errors import SourceError
from tagger.model import Annotation, Concept, Evidence, Item, Label, Problem, Setup
from tagger.pming import Floats
from tagger.scoring.passages import PassageReader, layout, whole
from tagger.scoring.ranking import Ranker
from tagger.scoring.tally import Tally
from tagger.terms.arrays import sums
from tagger.terms.marks import CUE
from tagger.terms.occurrences import Occurrences
from tagger.terms.passages import PASSAGE_LENGTH, split_passages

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
            are_long = [item.fields is None and len(item.text) > PASSAGE_LENGTH for item in items]
            if not any(are_long):
                return list(self._label_short(items))
            short = self._label_short(
                [item for item, is_long in zip(items, are_long, strict=True) if not is_long]
            )
            long = self._label_long(list(compress(items, are_long)))
            return [next(long if is_long else short) for is_long in are_long]
        except SourceError as error:
            if len(items) > 1:
                return [result for item in items for result in self.label([item])]
            path, record = items[0].path, items[0].record
            where = f"{path}: record {record}" if path and record else path or record or "the text"
            return [Problem(where, str(error))]

    def _label_short(self, items: Sequence[Item]) -> Iterator[Annotation]:
        for batch in self._batches(items, _MOST_ITEMS_AT_ONCE):
            occurrences = self._machinery.reader.read([(item, whole(item)) for item in batch])
            labels: list[list[Label]] = [[] for _ in batch]
            for ranker in self._machinery.rankers:
                for passage, label in ranker.labels(ranker.scorer.score(occurrences)):
                    labels[passage].append(label)
            yield from _annotations(
                batch, labels, repeat(None) if all(labels) else self._why_silent(occurrences)
            )

    def _label_long(self, items: list[Item]) -> Iterator[Annotation]:
        reader, rankers, _ = self._machinery
        tallies: list[list[Tally]] = [[] for _ in rankers]
        lengths, reasons = np.zeros(len(items)), dict[int, str | None]()
        passages = ((text, *span) for text, item in enumerate(items) for span in split_passages(item.text))
        for batch in self._batches(passages, _MOST_PASSAGES_AT_ONCE):
            occurrences = reader.read([(items[text], [(start, end, 1.0)]) for text, start, end in batch])
            places = np.array(batch)
            lengths += sums(places[:, 0], occurrences.lengths, len(items))
            for (text, _, _), reason in zip(batch, self._why_silent(occurrences), strict=True):
                reasons.setdefault(text, reason)
            for ranker, own in zip(rankers, tallies, strict=True):
                own.append(Tally.of(ranker.scorer.score(occurrences), places[:, 0], places[:, 1:]))
                own[:] = [Tally.merged(own)]
        labels: list[list[Label]] = [[] for _ in items]
        for ranker, own in zip(rankers, tallies, strict=True):
            for text, label in self._pool(items, ranker, own[0], lengths) if own else ():
                labels[text].append(label)
        return _annotations(items, labels, (reasons.get(text, _NO_WORDS) for text in range(len(items))))

    def _pool(
        self, items: list[Item], ranker: Ranker, tally: Tally, lengths: Floats
    ) -> Iterator[tuple[int, Label]]:
        """Long texts' labels, each after its text's place and with the evidence of its strongest passage."""
        total, firm_share = tally.total / lengths[tally.text], tally.firm / lengths[tally.text]
        rows, ranks, scores = ranker.choose(
            tally.text, *ranker.scorer.pool_passages(tally.text, total, tally.best, firm_share)
        )
        texts, labels = tally.text[rows].tolist(), tally.label[rows]
        spans = [(start, end) for start, end in tally.span[rows].tolist()]
        # Several labels often share their strongest passage, which is scored once more for all of them.
        wanted: dict[tuple[int, tuple[int, int]], list[int]] = {}
        for place, passage in enumerate(zip(texts, spans, strict=True)):
            wanted.setdefault(passage, []).append(place)
        evidence: dict[int, list[Evidence]] = {}
        for batch in self._batches(wanted, _MOST_PASSAGES_AT_ONCE):
            read = self._machinery.reader.read([(items[text], [(*span, 1.0)]) for text, span in batch])
            again, width = ranker.scorer.score(read), len(ranker.concepts)
            owners, places = np.transpose(
                [(n, place) for n, each in enumerate(batch) for place in wanted[each]]
            )
            found = (again.passage * width + again.label).searchsorted(owners * width + labels[places])
            evidence.update(zip(places.tolist(), ranker.evidence(again, found), strict=True))
        made = ranker.made(labels, ranks, scores, [evidence[place] for place in range(len(rows))], spans)
        return zip(texts, made, strict=True)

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
        return not table or " " in term or table.knows(term.removeprefix(table.rules.negation_mark))

    def _batches(self, things: Iterable[T], most: int) -> Iterator[list[T]]:
        widest = max(ranker.scorer.width for ranker in self._machinery.rankers)
        size = min(most, max(1, _CELLS_AT_ONCE // widest))
        rest = iter(things)
        while batch := list(islice(rest, size)):
            yield batch


def _annotations(
    items: Sequence[Item], labels: list[list[Label]], reasons: Iterable[str | None]
) -> Iterator[Annotation]:
    notes = [None if own else reason for own, reason in zip(labels, reasons, strict=False)]
    return map(tuple.__new__, repeat(Annotation), zip(items, map(tuple, labels), notes, strict=True))
