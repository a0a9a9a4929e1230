"""Sets of scored items that are read best first, so that the first K cost little in any database.

AND scores as the minimum of its parts and OR as the maximum. That lets both give an item as soon as
nothing unread can beat it (Fagin's threshold algorithm).
"""

import heapq
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from sqlite_utils import Database

#: An item's negated score and its id. The smallest is the best, and ties keep the stored order.
Rank = tuple[float, int]
#: Item ids with their negated scores.
Scores = dict[int, float]

CERTAIN = -1.0
#: Looking one item up costs about as much as reading this many entries of an index.
_LOOKUP_COST = 8


class Matches(ABC):
    @abstractmethod
    def ranked(self) -> Iterator[Rank]:
        """Each item once, best first."""

    @abstractmethod
    def among(self, ids: Collection[int]) -> Scores:
        """Those of the items that match."""


class Rows(Matches):
    """The result of a statement that selects `item_id` and `score`, all of the same score."""

    def __init__(self, db: Database, select: str, *values: object, seekable: bool = True) -> None:
        self.db = db
        self.select = select
        self.values = values
        #: Whether the statement can look up one item cheaply.
        self.seekable = seekable
        self.lookups = 0
        self.whole: Scores | None = None

    def ranked(self) -> Iterator[Rank]:
        sql = f"SELECT -score, item_id FROM ({self.select}) ORDER BY item_id"
        return distinct(self.db.execute(sql, self.values))

    def among(self, ids: Collection[int]) -> Scores:
        self.lookups += len(ids)
        if self.whole is None and (not self.seekable or self.fewer_than(self.lookups * _LOOKUP_COST)):
            self.whole = self.read_whole()
        if self.whole is not None:
            return {item: self.whole[item] for item in self.whole.keys() & ids}
        return self.look_up(json.dumps(sorted(ids)))

    def fewer_than(self, count: int) -> bool:
        return not self.db.execute(f"{self.select} LIMIT 1 OFFSET ?", (*self.values, count)).fetchall()

    def read_whole(self) -> Scores:
        return dict(self.db.execute(f"SELECT item_id, -score FROM ({self.select})", self.values))

    def look_up(self, ids: str) -> Scores:
        # CROSS JOIN keeps SQLite from starting with the larger side.
        sql = f"SELECT item_id, -score FROM json_each(?) CROSS JOIN ({self.select}) ON item_id = value"
        return dict(self.db.execute(sql, (ids, *self.values)))


class Labelled(Rows):
    """The items that have any of the concepts, each at its highest score."""

    #: Thousands of open cursors are slower than one sort.
    MOST_CURSORS = 200

    def __init__(self, db: Database, concepts: Sequence[int], comparison: tuple[str, float]) -> None:
        self.concepts = list(map(str, concepts))
        operator, score = comparison
        self.passes = f"score {operator} ?"
        super().__init__(db, self.statement(self.concepts), score)

    def statement(self, concepts: Sequence[str]) -> str:
        return (
            f"SELECT item_id, score FROM labels WHERE concept_id IN ({','.join(concepts)}) AND {self.passes}"
        )

    def ranked(self) -> Iterator[Rank]:
        groups = [self.concepts] if len(self.concepts) > self.MOST_CURSORS else [[c] for c in self.concepts]
        sql = "SELECT -score, item_id FROM ({}) ORDER BY score DESC, item_id"
        cursors = [self.db.execute(sql.format(self.statement(group)), self.values) for group in groups]
        return cursors[0] if len(self.concepts) == 1 else distinct(heapq.merge(*cursors))

    def read_whole(self) -> Scores:
        # Worst first, so that an item's best score is the one that stays.
        sql = f"SELECT item_id, -score FROM ({self.select}) ORDER BY score"
        return dict(self.db.execute(sql, self.values))

    def look_up(self, ids: str) -> Scores:
        # The plus makes SQLite read an item's few labels instead of trying each concept.
        sql = f"""SELECT item_id, -score FROM json_each(?) CROSS JOIN labels ON item_id = value
            WHERE +concept_id IN ({",".join(self.concepts)}) AND {self.passes} ORDER BY score"""
        return dict(self.db.execute(sql, (ids, *self.values)))


class AnyOf(Matches):
    def __init__(self, parts: Sequence[Matches]) -> None:
        self.parts = parts

    def ranked(self) -> Iterator[Rank]:
        return distinct(heapq.merge(*(part.ranked() for part in self.parts)))

    def among(self, ids: Collection[int]) -> Scores:
        best: Scores = {}
        for part in self.parts:
            best |= {item: min(score, best.get(item, 0)) for item, score in part.among(ids).items()}
        return best


class AllBut(Matches):
    def __init__(self, everything: Matches, part: Matches) -> None:
        self.everything = everything
        self.part = part

    def ranked(self) -> Iterator[Rank]:
        for batch in batches(self.everything.ranked()):
            excluded = self.part.among([item for _, item in batch])
            yield from (rank for rank in batch if rank[1] not in excluded)

    def among(self, ids: Collection[int]) -> Scores:
        excluded = self.part.among(ids)
        return {item: CERTAIN for item in ids if item not in excluded}


class AllOf(Matches):
    def __init__(self, parts: Sequence[Matches]) -> None:
        # A negation holds nearly everything, so it is checked last and walked only for want of better.
        self.parts = sorted(parts, key=lambda part: isinstance(part, AllBut))
        self.walked = [part for part in parts if not isinstance(part, AllBut)] or parts[:1]

    def ranked(self) -> Iterator[Rank]:
        seen: set[int] = set()
        waiting: list[Rank] = []
        # A match is in every part, so all have been seen once any part ends.
        for step in zip(*(batches(part.ranked()) for part in self.walked), strict=False):
            for part, batch in zip(self.walked, step, strict=True):
                fresh = {item: score for score, item in batch if item not in seen}
                seen.update(fresh)
                others = [other for other in self.parts if other is not part]
                for item, score in _narrow(fresh, others).items():
                    heapq.heappush(waiting, (score, item))
            threshold = max(batch[-1] for batch in step)
            while waiting and waiting[0] <= threshold:
                yield heapq.heappop(waiting)
        yield from sorted(waiting)

    def among(self, ids: Collection[int]) -> Scores:
        return _narrow(dict.fromkeys(ids, CERTAIN), self.parts)


def _narrow(scores: Scores, parts: Iterable[Matches]) -> Scores:
    for part in parts:
        if scores:
            scores = {item: max(score, scores[item]) for item, score in part.among(scores).items()}
    return scores


def distinct(ranks: Iterable[Rank]) -> Iterator[Rank]:
    seen: set[int] = set()
    for rank in ranks:
        if rank[1] not in seen:
            seen.add(rank[1])
            yield rank


def batches(ranks: Iterator[Rank]) -> Iterator[list[Rank]]:
    """Small at first, for a quick start, then larger, for fewer statements."""
    size = 64
    while batch := list(islice(ranks, size)):
        yield batch
        size = min(size * 3 // 2, 4096)
