"""From pooled values to the labels that an item gets, each with its evidence."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from tagger.model import Evidence, Label, Vocabulary
from tagger.pming import Bools, Floats
from tagger.scoring import tuning
from tagger.scoring.scorer import Scorer, Scores
from tagger.settings import Settings
from tagger.terms.arrays import Integers, places_in_runs

_DECIMALS = 4
#: Makes a named tuple from all its fields, in half the time that calling its class takes.
_new = tuple.__new__


class Ranker:
    """One vocabulary's scorer, with the cut-offs of a run."""

    def __init__(self, vocabulary: Vocabulary, scorer: Scorer, settings: Settings) -> None:
        self.scorer = scorer
        self._name, self._settings = vocabulary.name, settings
        self.concepts = [vocabulary.concepts[target.concept] for target in scorer.labels]
        self._names = [concept.name for concept in self.concepts]
        self._parents = [concept.parents for concept in self.concepts]

    def choose(self, passages: Integers, values: Floats, firm: Bools) -> tuple[Integers, Integers, Floats]:
        """The row, rank and score of each passage's top labels, best first."""
        least = self._settings.min_score
        rows = (firm if least is None else values > 0).nonzero()[0]
        if not len(rows):
            return rows, rows, values[:0]
        rows = rows[np.lexsort((-values[rows], passages[rows]))]
        scores = np.minimum(self.scorer.squash(values[rows]).round(_DECIMALS), 1)
        ranks = places_in_runs(passages[rows]) + 1
        passing = (scores >= least if least else scores > 0) & (ranks <= self._settings.top)
        return rows[passing], ranks[passing], scores[passing]

    def labels(self, scores: Scores) -> Iterator[tuple[int, Label]]:
        """The labels of passages that are items of their own, each after its passage's place."""
        rows, ranks, values = self.choose(scores.passage, scores.values, scores.firm)
        if not len(rows):
            return iter(())
        labels = self.made(scores.label[rows], ranks, values, self.evidence(scores, rows), [None] * len(rows))
        return zip(scores.passage[rows].tolist(), labels, strict=True)

    def made(
        self,
        labels: Integers,
        ranks: Integers,
        scores: Floats,
        evidence: Sequence[Sequence[Evidence]],
        passages: Sequence[tuple[int, int] | None],
    ) -> Iterator[Label]:
        places = labels.tolist()
        names, parents = map(self._names.__getitem__, places), map(self._parents.__getitem__, places)
        middle = ranks.tolist(), scores.tolist(), map(tuple, evidence)
        fields = zip(repeat(self._name), names, *middle, parents, passages, repeat(False))
        return map(_new, repeat(Label), fields)

    def evidence(self, scores: Scores, rows: Integers) -> list[list[Evidence]]:
        """The strongest terms for the label in each of these rows."""
        votes, occurrences = scores.votes, scores.occurrences
        owners = np.zeros(len(scores.values), np.int64)
        owners[rows] = np.arange(1, len(rows) + 1)
        owners = owners[scores.rows]
        heard = owners.nonzero()[0]
        heard = heard[np.lexsort((-votes.strength[heard], owners[heard]))]
        places, strength = places_in_runs(owners[heard]), votes.strength[heard]
        least = tuning.LEAST_SHARE_OF_STRONGEST * strength[np.arange(len(heard)) - places]
        heard = heard[(places < tuning.MOST_EVIDENCE) & (strength >= least) & (strength > 0)]

        voters = votes.occurrence[heard]
        terms = list(map(occurrences.terms.__getitem__, occurrences.term[voters].tolist()))
        explained = self.scorer.explain(terms, votes.entry[heard])
        columns = owners[heard].tolist(), occurrences.start[voters].tolist(), occurrences.end[voters].tolist()
        found: list[list[Evidence]] = [[] for _ in range(len(rows) + 1)]
        for term, (distance, counts), owner, start, end in zip(terms, explained, *columns, strict=True):
            # "So happy" adds nothing to see beside "happy".
            for other in (own := found[owner]):
                if start < other.end and other.start < end:
                    break
            else:
                own.append(_new(Evidence, (term, distance, start, end, counts, None, None)))
        return found[1:]
