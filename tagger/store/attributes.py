"""Facts about items that are never evidence: their attributes and their language."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, compress

from sqlite_utils import Database

from tagger.model import Item, Value
from tagger.store import keys, months
from tagger.store.inserting import columns_of, insert

#: A row of `attributes` without its item (date, language, data, keys), and the attributes' names.
AttributeRow = tuple[str | None, str | None, str, str, tuple[str, ...]]

SCHEMA = f"""
CREATE TABLE attributes (
    item_id INTEGER PRIMARY KEY REFERENCES items,
    date TEXT,           -- the attribute `date`
    language TEXT,
    keys TEXT NOT NULL,  -- the attributes as attribute_index holds them
    data TEXT NOT NULL   -- JSON: each attribute by name
);
CREATE INDEX attributes_without_date ON attributes (item_id) WHERE date IS NULL;
CREATE INDEX attributes_by_language ON attributes (language) WHERE language != 'en';
CREATE TABLE attribute_names (name TEXT NOT NULL UNIQUE);  -- in the order first met
CREATE VIRTUAL TABLE attribute_index USING FTS5 (
    keys, content="attributes", content_rowid=item_id, columnsize=0, detail=none, tokenize=ascii
);
CREATE VIRTUAL TABLE attribute_keys USING fts5vocab (attribute_index, instance);
CREATE TRIGGER attributes_removed AFTER DELETE ON items BEGIN
    DELETE FROM attributes WHERE item_id = old.id;
END;
CREATE TRIGGER attributes_unindexed AFTER DELETE ON attributes WHEN old.keys != '' BEGIN
    INSERT INTO attribute_index (attribute_index, rowid, keys) VALUES ('delete', old.item_id, old.keys);
END;
{months.SCHEMA}"""

_CHOSEN = "FROM attributes WHERE item_id IN (SELECT value FROM json_each(?1))"
#: One object for all rows with the same columns, which then crosses between processes once a batch.
_shared = lru_cache(maxsize=256)(tuple[str, ...])


@cache
def _encoder() -> Callable[[object], bytes]:
    """Six times as quick as the standard library's on a small dict, but only a run repays its import."""
    from msgspec.json import encode

    return encode


def encode_attributes(item: Item) -> AttributeRow:
    attributes = item.attributes
    if not attributes:
        return None, item.language, "{}", "", ()
    date, names = attributes.get("date"), _shared(tuple(attributes))
    return (
        str(date) if keys.is_date(date) else None,
        item.language,
        _encoder()(attributes).decode(),
        keys.keys_of(names, attributes.values()),
        names,
    )


def write_attributes(db: Database, rows: Iterable[tuple[int, AttributeRow]]) -> None:
    """Replace these items' attributes. A language of None leaves the stored one."""
    new = dict(rows)
    (last,) = db.conn.execute("SELECT max(item_id) FROM attributes").fetchone()
    if new and last is not None and min(new) <= last:
        _remove_changed(db, new)
    if not new:
        return
    ids, (dates, languages, data, found, names) = list(new), columns_of(new.values())
    insert(db, "attributes", "item_id, date, language, data, keys", [ids, dates, languages, data, found])
    if not any(found):
        return
    distinct = dict.fromkeys(chain.from_iterable(dict.fromkeys(names)))
    db.conn.executemany("INSERT OR IGNORE INTO attribute_names VALUES (?)", zip(distinct))
    # A statement for the batch, not a trigger for each row: FTS5 writes out its index after each.
    db.execute(
        f"INSERT INTO attribute_index (rowid, keys) SELECT item_id, keys {_CHOSEN}",
        [json.dumps([*compress(ids, found)])],
    )
    months.count_items(db, dict(compress(zip(ids, dates, strict=True), dates)))


def _remove_changed(db: Database, new: dict[int, AttributeRow]) -> None:
    """Delete the stored rows that differ, and take those that do not out of `new`."""
    replaced = []
    for item_id, language, data in db.execute(
        f"SELECT item_id, language, data {_CHOSEN}", [json.dumps([*new])]
    ):
        row = new[item_id]
        if row[2] == data and row[1] in (None, language):
            del new[item_id]
        else:
            new[item_id] = (row[0], row[1] or language, *row[2:])
            replaced.append(item_id)
    db.execute(f"DELETE {_CHOSEN}", [json.dumps(replaced)])


def load_attributes(db: Database, ids: Sequence[int]) -> dict[int, tuple[dict[str, Value], str | None]]:
    """Each item's attributes and language."""
    rows = db.execute(f"SELECT item_id, data, language {_CHOSEN}", [json.dumps(ids)]).fetchall()
    parsed = json.loads(f"[{','.join([row[1] for row in rows])}]")
    return {row[0]: (attributes, row[2]) for row, attributes in zip(rows, parsed, strict=True)}


def as_list(value: Value) -> Sequence[str | float]:
    return value if isinstance(value, list) else [value]


def attribute_types(db: Database, wanted: Callable[[str], bool] = lambda name: True) -> dict[str, str]:
    """The attributes that any item has, in the order first met, each with the letter of a type it has."""
    first = "SELECT substr(term, ?, 1) FROM attribute_keys WHERE term >= ? AND term <= ? LIMIT 1"
    found = {}
    names = [name for (name,) in db.execute("SELECT name FROM attribute_names ORDER BY rowid")]
    for name in filter(wanted, names):
        tag = keys.tag(name)
        for (letter,) in db.execute(first, [len(tag) + 1, tag, tag + keys.BEYOND]).fetchall():
            found[name] = letter
    return found


def forget_unused_attributes(db: Database) -> None:
    """Called by `prune`, in its transaction. Merging the index takes deleted values out of it."""
    db.execute("INSERT INTO attribute_index (attribute_index) VALUES ('optimize')")
    db.execute("DELETE FROM month_totals WHERE items = 0")
    db.execute(
        "DELETE FROM attribute_names WHERE name NOT IN (SELECT value FROM json_each(?))",
        [json.dumps([*attribute_types(db)])],
    )
