"""Each month's totals, kept up to date so that a trend over a whole database need not read its labels."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlite_utils import Database

#: In place of a concept: the month's items, and those of them with any label.
ALL_ITEMS, TAGGED_ITEMS = -1, -2
#: Scores are summed as whole numbers, which come back to exactly 0.
SCORE_UNITS = 1_000_000

_MONTH = "substr(date, 1, 7)"


def _add(rows: str) -> str:
    return f"""INSERT INTO month_totals {rows} ON CONFLICT DO UPDATE
        SET items = items + excluded.items, scores = scores + excluded.scores;"""


def _count_items(month: str, ids: str, items: str, sign: str = "") -> str:
    """SQL that adds, or with "-" takes away, so many items of one month."""
    labels = f"FROM labels WHERE item_id IN ({ids})"
    return _add(f"""SELECT * FROM (
        SELECT {month}, {ALL_ITEMS}, {sign}{items}, 0
        UNION ALL SELECT {month}, {TAGGED_ITEMS}, {sign}count(DISTINCT item_id), 0 {labels}
        UNION ALL SELECT {month}, concept_id, {sign}1, {sign}round(score * {SCORE_UNITS}) {labels}
    ) WHERE true""")


def count_items(db: Database, dates: Mapping[int, str], sign: str = "") -> None:
    """Count items that have just been dated, with the labels that they have."""
    by_month = defaultdict(list)
    for item_id, date in dates.items():
        by_month[date[:7]].append(item_id)
    if by_month:
        db.conn.executemany(
            _count_items("?1", "SELECT value FROM json_each(?2)", "?3", sign),
            [(month, json.dumps(ids), len(ids)) for month, ids in by_month.items()],
        )


@contextmanager
def recounting(db: Database, item_ids: Sequence[int]) -> Iterator[None]:
    """Change the labels of stored items only in this block."""
    dated = (
        "SELECT item_id, date FROM json_each(?) CROSS JOIN attributes ON item_id = value WHERE date NOT NULL"
    )
    dates = dict(db.conn.execute(dated, [json.dumps(item_ids)]))
    count_items(db, dates, "-")
    yield
    count_items(db, dates)


def _count_label(row: str, sign: str) -> str:
    dated = f"FROM attributes WHERE item_id = {row}.item_id AND date IS NOT NULL"
    others = f"SELECT 1 FROM labels WHERE item_id = {row}.item_id AND concept_id != {row}.concept_id"
    label = f"SELECT {_MONTH}, {row}.concept_id, {sign}1, {sign}round({row}.score * {SCORE_UNITS}) {dated}"
    return _add(label) + _add(
        f"SELECT {_MONTH}, {TAGGED_ITEMS}, {sign}1, 0 {dated} AND NOT EXISTS ({others})"
    )


def _when_dated(row: str) -> str:
    return f"WHEN (SELECT date FROM attributes WHERE item_id = {row}.item_id) IS NOT NULL"


#: As first made. A later migration puts `recounting` in place of the triggers on labels.
SCHEMA = f"""
CREATE TABLE month_totals (
    month TEXT NOT NULL,
    concept_id INTEGER NOT NULL,  -- {ALL_ITEMS} counts all items, {TAGGED_ITEMS} those with a label
    items INTEGER NOT NULL,
    scores INTEGER NOT NULL,      -- their sum, in millionths
    PRIMARY KEY (month, concept_id)
) WITHOUT ROWID;
CREATE TRIGGER label_counted AFTER INSERT ON labels {_when_dated("new")} BEGIN
    {_count_label("new", "")}
END;
CREATE TRIGGER label_uncounted AFTER DELETE ON labels {_when_dated("old")} BEGIN
    {_count_label("old", "-")}
END;
CREATE TRIGGER date_uncounted AFTER DELETE ON attributes WHEN old.date IS NOT NULL BEGIN
    {_count_items("substr(old.date, 1, 7)", "old.item_id", "1", "-")}
END;
"""
