"""`--method paper`: raw counts, each label's name alone, and the terms and labels at hand as context."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, product

import numpy as np

from tagger.counts.source import CountSource
from tagger.model import HitCounts
from tagger.pming import Floats, Scale
from tagger.scoring.closeness import Explanation
from tagger.scoring.distances import count_pairs
from tagger.scoring.measures import proximity
from tagger.scoring.scorer import Scorer, Scores, Votes
from tagger.scoring.targets import Targets
from tagger.settings import Settings
from tagger.terms.arrays import Integers
from tagger.terms.marks import CUE, IN_PHRASE, LITERAL
from tagger.terms.occurrences import Occurrences

Pair = tuple[str, str]


class PaperScorer(Scorer):
    def __init__(self, targets: Targets, source: CountSource, settings: Settings) -> None:
        super().__init__(targets)
        self._source, self._settings = source, settings
        self._titles = [target.names[0] if target.names else "" for target in self.labels]
        self._inferable = np.array([not target.sensitive for target in self.labels])
        #: f(x), f(y), f(x,y) and the proximity of each vote in the last batch.
        self._figures: Floats = np.zeros((0, 4))
        self._voted: Integers = np.zeros(0, np.int64)

    def score(self, occurrences: Occurrences) -> Scores:
        size = len(self.labels)
        values = np.zeros((len(occurrences.lengths), size))
        figures, voters = [np.zeros((0, 4))], [np.zeros(0, np.int64)]
        for places, terms in _passages(occurrences):
            pairs = count_pairs(self._source, list(product(terms, self._titles)))
            among_terms = count_pairs(self._source, list(combinations(terms, 2)))
            scales = [counts.scale() for counts in (pairs, among_terms)] + [self._scale_among_labels]
            scale = Scale(*np.max(scales, axis=0).tolist())
            near = proximity(self._settings.measure, pairs, scale, self._settings.rho)
            near *= pairs.same | np.tile(self._inferable, len(terms))
            values[occurrences.passage[places[0]]] = near.reshape(-1, size).mean(axis=0)
            figures.append(np.transpose([pairs.f_x, pairs.f_y, pairs.f_xy, near]))
            voters.append(np.repeat(places, size))
        self._figures, occurrence = np.concatenate(figures), np.concatenate(voters)
        entry = np.arange(len(occurrence))
        self._voted = entry % size
        return Scores.of(
            values, values > 0, Votes(occurrence, self._voted, entry, self._figures[:, 3]), occurrences
        )

    def explain(self, terms: Sequence[str], entries: Integers) -> list[Explanation]:
        source, explanations = self._source, list[Explanation]()
        for label, (f_x, f_y, f_xy, near) in zip(
            self._voted[entries], self._figures[entries].tolist(), strict=True
        ):
            distance = round(1 - near, 4)
            counts = HitCounts(
                source.name, self._titles[label], f_x, f_y, round(f_xy, 2), source.total, distance
            )
            explanations.append((distance, (counts,)))
        return explanations

    def needs(self, source: CountSource, occurrences: Occurrences) -> tuple[list[str], list[Pair]]:
        pairs = dict.fromkeys(combinations(self._titles, 2))
        for _, terms in _passages(occurrences):
            pairs |= dict.fromkeys([*product(terms, self._titles), *combinations(terms, 2)])
        return list(dict.fromkeys(term for pair in pairs for term in pair)), list(pairs)

    def unknown_labels(self) -> list[int]:
        if self._source.remote:
            return []
        return [label for label, count in enumerate(self._source.frequencies(self._titles)) if not count]

    def squash(self, values: Floats) -> Floats:
        return values

    @cached_property
    def _scale_among_labels(self) -> Scale:
        return count_pairs(self._source, list(combinations(self._titles, 2))).scale()


def _passages(occurrences: Occurrences) -> Iterator[tuple[Integers, list[str]]]:
    """Each passage's distinct terms, and the occurrences that stand for them."""
    weight = occurrences.weight * ~occurrences.marked(LITERAL | IN_PHRASE | CUE)
    kept, _ = occurrences.distinct(weight, np.zeros(len(weight), np.int64))
    for places in np.split(kept, np.flatnonzero(np.diff(occurrences.passage[kept])) + 1):
        if len(places):
            yield places, [occurrences.terms[term] for term in occurrences.term[places].tolist()]
