"""Counting the labels of stored items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from tagger.api.finding import Finding

if TYPE_CHECKING:
    from sqlite_utils import Database

    from tagger.store.query.associations import Pair, Word
    from tagger.store.query.breakdowns import Group
    from tagger.store.query.totals import LabelTotal, Totals

Kind = Literal["boolean", "date", "number", "text"]
_KINDS: dict[str, Kind] = {"b": "boolean", "d": "date", "n": "number", "t": "text"}


class Attribute(NamedTuple):
    name: str
    #: A list counts as text.
    kind: Kind


class Statistics(Finding):
    def stats(self, expression: str | None = None, *, top: int | None = None) -> Totals:
        """How many of the items that match have each label; with `top`, each vocabulary's commonest."""
        from tagger.store.query.totals import totals

        with self._chosen(expression) as (db, ids):
            found = totals(db, ids)
        return found._replace(labels=_commonest(found.labels, top))

    def stats_by(
        self,
        by: str,
        expression: str | None = None,
        *,
        top: int | None = None,
        most: int | None = None,
        gaps: bool = False,
        labels: bool = True,
    ) -> list[Group]:
        """The same for each year, month, week, day, language, kind, file or value of an attribute.

        `most` keeps the largest groups, `gaps` adds the empty periods, and without `labels` only the
        groups' items are counted. In periods, `top` keeps the same labels throughout.
        """
        from tagger.store.query.breakdowns import breakdown, with_gaps
        from tagger.store.query.grouping import Grouping

        with self._chosen(expression) as (db, ids):
            grouping = Grouping(db, by)
            groups = breakdown(db, grouping, ids, most=most, labels=labels)
        if top and grouping.period:
            kept = {label[:3] for label in _commonest(overall(groups), top)}
            groups = [g._replace(labels=[each for each in g.labels if each[:3] in kept]) for g in groups]
        elif top:
            groups = [group._replace(labels=_commonest(group.labels, top)) for group in groups]
        return with_gaps(groups, grouping) if gaps else groups

    def pairs(self, expression: str | None = None, *, top: int | None = 20) -> list[Pair]:
        """The labels that go together more often than chance would have it."""
        from tagger.store.query.associations import pairs

        with self._chosen(expression) as (db, ids):
            return pairs(db, ids, top)

    def evidence_words(self, expression: str | None = None, *, top: int | None = 10) -> list[Word]:
        """For each label, the words that most often carry it."""
        from tagger.store.query.associations import evidence_words

        with self._chosen(expression) as (db, ids):
            return evidence_words(db, ids, top)

    def attributes(self) -> list[Attribute]:
        """The attributes that stored items have."""
        from tagger.store.attributes import attribute_types

        with self._open() as db:
            return [Attribute(name, _KINDS[letter]) for name, letter in attribute_types(db).items()]

    @contextmanager
    def _chosen(self, expression: str | None) -> Iterator[tuple[Database, list[int] | None]]:
        """One snapshot of the database, and the ids that match. None stands for all."""
        from tagger.store.query.matching import ids_to_count

        with self._matching(expression, note_none=False) as (db, _), db.atomic():
            yield db, ids_to_count(db, expression)


def overall(groups: list[Group]) -> list[LabelTotal]:
    """Each label once with its items in all the groups, vocabulary by vocabulary and the commonest first."""
    labels = [label for group in groups for label in group.labels]
    items: Counter[object] = Counter()
    for label in labels:
        items[label[:3]] += label.items
    fullest = sorted(groups, key=lambda group: -len(group.labels))
    order = [*dict.fromkeys(label.vocabulary for group in fullest for label in group.labels)]
    summed = {label[:3]: label for label in labels}.items()
    totals = [label._replace(items=items[key]) for key, label in summed]
    return sorted(totals, key=lambda label: (order.index(label.vocabulary), -label.items, label.label))


def _commonest(labels: list[LabelTotal], top: int | None) -> list[LabelTotal]:
    return [label for _, own in groupby(labels, lambda label: label.vocabulary) for label in islice(own, top)]
