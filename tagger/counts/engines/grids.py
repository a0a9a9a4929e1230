"""Pairs of terms, gathered into the grids that one request can count."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from tagger.counts.engines.cache import Cache, Row

#: Each x with the ys whose f(x,y) is wanted.
Wanted = Mapping[str, Set[str]]


class Grid(NamedTuple):
    xs: tuple[str, ...]
    ys: tuple[str, ...]


def cover(wanted: Wanted, *, buckets: int, side: int) -> Iterator[Grid]:
    """Grids that hold every wanted pair. One takes a bucket for each x and for each pair."""
    width = min(side, buckets - 1)
    # Cutting all the ys into the same strips lets terms with like partners share their grids.
    every_y = sorted(set().union(*wanted.values()))
    for start in range(0, len(every_y), width):
        strip = set(every_y[start : start + width])
        xs: list[str] = []
        ys: set[str] = set()
        for x, partners in wanted.items():
            if not (more := strip & partners):
                continue
            if len(xs) == side or (len(xs) + 1) * (len(ys | more) + 1) > buckets:
                yield Grid(tuple(xs), tuple(sorted(ys)))
                xs, ys = [], set()
            xs.append(x)
            ys |= more
        yield Grid(tuple(xs), tuple(sorted(ys)))


class KnownPairs:
    """The f(x,y) that are at hand, in either order of x and y, read from the cache as they are needed."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._read: set[str] = set()
        self._partners: dict[str, list[frozenset[str]]] = {}
        #: Without the zeros, which are most of them.
        self.hits: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def missing(self, wanted: Wanted) -> dict[str, set[str]]:
        if unread := set(wanted).union(*wanted.values()) - self._read:
            for row in self._cache.rows(unread):
                self._add(row)
            self._read |= unread
        missing = {}
        for x, partners in wanted.items():
            ys = set(partners).difference(*self._partners.get(x, ()))
            ys -= {y for y in self._partners.keys() & ys if any(x in known for known in self._partners[y])}
            if ys:
                missing[x] = ys
        return missing

    def keep(self, grid: Grid, hits: Mapping[str, Mapping[str, int]]) -> None:
        self._cache.save_rows(grid.ys, hits)
        partners = frozenset(grid.ys)
        for x in grid.xs:
            self._add(Row(x, partners, hits[x]))

    def _add(self, row: Row) -> None:
        self._partners.setdefault(row.term, []).append(row.partners)
        self.hits[row.term].update(row.hits)
        for y, count in row.hits.items():
            self.hits[y][row.term] = count
