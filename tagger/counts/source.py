"""The interface that count tables and search engines share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from tagger.pming import Bools, Floats, Scale
from tagger.terms.arrays import Integers, looked_up
from tagger.terms.rules import TermRules

#: Seeds whose counts are summed to stand for one label.
Group = tuple[str, ...]


class Pooled(NamedTuple):
    """Terms × groups: the sum of f(x,y) over each group. Most terms never meet most groups, so it is sparse.

    A cell is term × number of groups + group. Its count is `of_terms` × `of_groups`, which is at most chance,
    and for the listed cells their `excess` on top.
    """

    cells: Integers
    excess: Floats
    of_terms: Floats
    of_groups: Floats

    @classmethod
    def of(cls, counts: Floats) -> Self:
        cells = np.flatnonzero(counts)
        return cls(cells, counts.ravel()[cells], np.zeros(len(counts)), np.zeros(counts.shape[1]))

    def at(self, terms: Integers, groups: Integers) -> Floats:
        excess = looked_up(self.cells, self.excess, terms * len(self.of_groups) + groups)
        return self.of_terms[terms] * self.of_groups[groups] + excess

    def listed(self) -> Floats:
        """The count of each listed cell."""
        terms, groups = np.divmod(self.cells, len(self.of_groups))
        return self.of_terms[terms] * self.of_groups[groups] + self.excess


class CountSource(ABC):
    """Counts of documents that hold terms. A term is spelled by the source's `rules`."""

    #: How the source is shown and stored. It never holds a secret.
    name: str
    #: Whether counts cost requests, so that a run is planned first and kept in one process.
    remote = False
    #: Set where every pair costs a request: only so many seeds stand for a label,
    #: and large vocabularies are shortlisted with the bundled tables.
    seed_limit: int | None = None

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes when the counts may have changed. Finding it sends no term anywhere."""

    @property
    @abstractmethod
    def rules(self) -> TermRules:
        """How text must be turned into terms to match these counts. Finding it sends no term anywhere."""

    @property
    @abstractmethod
    def total(self) -> float:
        """M, the number of documents."""

    @property
    @abstractmethod
    def scale(self) -> Scale:
        """mu1 and mu2 over the source's whole vocabulary, each at least 1."""

    @abstractmethod
    def frequencies(self, terms: Sequence[str]) -> Floats:
        """f(x) of each term; 0 for an unknown one."""

    def knows(self, term: str) -> bool:
        return bool(self.frequencies([term])[0])

    @abstractmethod
    def joint(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """f(x,y) of each pair; NaN for one that was pruned."""

    def pooled(self, terms: Sequence[str], groups: Sequence[Group], wanted: Bools | None = None) -> Pooled:
        """A pruned pair counts as chance. Cells that are not `wanted` may be left at 0."""
        cells = [
            (row, column, term, seed)
            for row, term in enumerate(terms)
            for column, group in enumerate(groups)
            if wanted is None or wanted[row, column]
            for seed in group
        ]
        sums = np.zeros((len(terms), len(groups)))
        if cells:
            rows, columns, xs, ys = zip(*cells, strict=True)
            np.add.at(sums, (rows, columns), self.joint(list(zip(xs, ys, strict=True))))
        return Pooled.of(sums)

    def plan(self, terms: Sequence[str], pairs: Sequence[tuple[str, str]], *, scale: bool = True) -> int:
        """How many requests these counts, M and (with `scale`) mu1 and mu2 would take, without sending any.

        Raises `SourceError` when that is more than the source may send.
        """
        return 0
