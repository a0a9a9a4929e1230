"""Storing the results of a run, and telling what is stored already."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import chain, count, groupby, repeat
from typing import Any, NamedTuple

from sqlite_utils import Database

from tagger.model import Setup
from tagger.store.attributes import write_attributes
from tagger.store.catalog import register
from tagger.store.database import LISTED, note_leftovers, to_json, transaction
from tagger.store.entries import Details, Entry
from tagger.store.files import Files, FileState
from tagger.store.identity.subjects import note_change, release_replaced
from tagger.store.inserting import columns_of, insert, statement_sizes
from tagger.store.months import recounting
from tagger.store.schema import NO_FILE
from tagger.store.verdicts import LABEL_COLUMNS, apply_verdicts, judged

_CACHE_KILOBYTES = 40_000
#: A checkpoint waits for the disk, and by default every commit of a run would end in one.
_LOGGED_PAGES = 16_000
_ITEM_VALUES = ("kind", "numbered", "digest", "note", "fields", "text", "recipes", "facts")
_ITEM_COLUMNS = f"id, file_id, record, {', '.join(_ITEM_VALUES)}"
_OR_UPDATE = "ON CONFLICT (id) DO UPDATE SET " + ", ".join(f"{c} = excluded.{c}" for c in _ITEM_VALUES)


class Stored(NamedTuple):
    """An item that all the setups of this run have labelled, and what it was then."""

    id: int
    digest: str
    numbered: bool
    fingerprint: str | None
    stamp: str | None
    facts: str
    picture: str | None


class Writer:
    """Writes the labels of the given setups, and leaves those of other vocabularies."""

    def __init__(self, db: Database, setups: Sequence[Setup]) -> None:
        self.db = db
        self.catalog = register(db, setups)
        self.files = Files(db)
        self._setup_ids = {registered.setup_id for registered in self.catalog.values()}
        self._vocabulary_ids = to_json([registered.vocabulary_id for registered in self.catalog.values()])
        self._is_current = cache(lambda recipes: self._setup_ids <= set(json.loads(recipes)))
        self._with_ours = cache(self._merge_setups)
        self._follow_renamed_labels()
        db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        db.execute(f"PRAGMA wal_autocheckpoint = {_LOGGED_PAGES}")

    def current(self, path: str | None, record: str | None) -> Stored | None:
        row = self.db.conn.execute(
            "SELECT recipes, items.id, digest, numbered, fingerprint, stamp, facts,"
            " iif(kind = 'text', NULL, (SELECT picture FROM pictures"
            " WHERE item_id = items.id AND +pictures.path IS NULL)) FROM files"
            " JOIN items ON file_id = files.id WHERE path IS ? AND record IS ?",
            (path, record),
        ).fetchone()
        return Stored(*row[1:]) if row and self._is_current(row[0]) else None

    def current_rows(self, path: str, stamp: str) -> list[int]:
        """All the items of a file that is as it was, unless any lacks the labels of this run."""
        rows = self.db.execute(
            "SELECT items.id, recipes FROM files JOIN items ON file_id = files.id"
            " WHERE path = ? AND stamp = ? ORDER BY items.id",
            [path, stamp],
        ).fetchall()
        return [item_id for item_id, _ in rows] if all(self._is_current(run) for _, run in rows) else []

    def count_files(self, photo_ids: Sequence[int]) -> int:
        sql = f"SELECT count(*) FROM pictures WHERE item_id IN {LISTED}"
        return int(self.db.conn.execute(sql, [to_json(photo_ids)]).fetchone()[0])

    def pictures_of(self, paths: Sequence[str], stamp: str) -> list[str]:
        """The stored hashes of these files' pictures, if they are as they were."""
        sql = """SELECT picture FROM files CROSS JOIN items ON file_id = files.id
            CROSS JOIN pictures ON item_id = items.id WHERE files.path = ? AND stamp = ?"""
        return [picture for path in paths for (picture,) in self.db.conn.execute(sql, [path, stamp])]

    def reading_of(self, path: str) -> str | None:
        row = self.db.conn.execute("SELECT reading FROM files WHERE path = ?", [path]).fetchone()
        return row[0] if row else None

    def remember_reading(self, path: str, reading: str) -> None:
        with transaction(self.db):
            self.db.execute("UPDATE files SET reading = ? WHERE path = ?", [reading, path])

    def begin_rows(self, state: FileState) -> tuple[bool, bool]:
        """Record a file of rows before they are read. Tells if any are stored, and if from these bytes."""
        with transaction(self.db):
            same_bytes = self.db.execute(
                "SELECT 1 FROM files WHERE fingerprint = ?", [state.fingerprint]
            ).fetchone()
            file_id = self.files.place(state)
            self.db.execute("UPDATE files SET half_read = 1 WHERE id = ?", [file_id])
            known = self.db.execute("SELECT 1 FROM items WHERE file_id = ?", [file_id]).fetchone()
            return bool(known), bool(same_bytes)

    def end_rows(self, path: str, gone: Sequence[int], stamp: str | None) -> None:
        """The file was read to its end, and no longer has these items."""
        with transaction(self.db):
            file_id = self.files.id_of(path)
            if gone:
                note_change(self.db, file_id)
                note_leftovers(self.db)
                self.db.execute(f"DELETE FROM items WHERE id IN {LISTED}", [to_json(gone)])
            self.db.execute("UPDATE files SET half_read = 0, stamp = ? WHERE id = ?", [stamp, file_id])

    def write(
        self,
        entries: Sequence[Entry],
        states: Sequence[FileState] = (),
        retouched: Sequence[tuple[int, Details]] = (),
    ) -> list[int]:
        """Store all or nothing, and give each entry's item id. `retouched` items keep their labels."""
        if not (entries or states or retouched):
            return []
        with transaction(self.db, before_interrupt=True):
            file_ids: dict[str | None, int] = {None: NO_FILE}
            file_ids |= {state.path: self.files.place(state) for state in states}
            if retouched:
                self._retouch(retouched)
            return self._write_items(entries, file_ids) if entries else []

    def unseen_rows(self, path: str, seen: Sequence[int], spared: Collection[str]) -> list[int]:
        """The file's items that were annotated earlier, and are neither seen nor among the spared records."""
        was_seen = bytearray(size := max(seen, default=0) + 1)
        for item_id in seen:
            was_seen[item_id] = True
        rows = self.db.execute(
            "SELECT items.id FROM files JOIN items ON file_id = files.id WHERE path = ?", [path]
        )
        unseen = [item_id for (item_id,) in rows if item_id >= size or not was_seen[item_id]]
        rows = self.db.execute(
            f"SELECT id FROM items WHERE id IN {LISTED} AND (record IS NULL OR record NOT IN {LISTED}"
            f" AND NOT (numbered AND CAST(CAST(record AS INTEGER) AS TEXT) IN {LISTED}))",
            [to_json(unseen), *[to_json(list(spared))] * 2],
        )
        return [item_id for (item_id,) in rows]

    def stale_labels(self) -> dict[str, int]:
        """How many labels of each vocabulary were made for content that has changed since."""
        return dict(
            self.db.execute(
                "SELECT vocabularies.name, count(*) FROM withheld_labels"
                " JOIN recipes ON recipes.id = recipe_id JOIN vocabularies ON vocabularies.id = vocabulary_id"
                " WHERE reason = 'stale' GROUP BY 1"
            )
        )

    def _write_items(self, entries: Sequence[Entry], file_ids: dict[str | None, int]) -> list[int]:
        paths, records, *content, keywords, labels, counts, details, looks = columns_of(entries)
        hit_counts = columns_of(chain.from_iterable(counts))
        insert(self.db, "hit_counts", "recipe_id, concept_id, term, counts", hit_counts, "REPLACE")
        if len(set(records)) < len(entries) > len(latest := {entry[:2]: entry for entry in entries}):
            # Of an item given twice, the last counts.
            by_name = dict(zip(latest, self._write_items([*latest.values()], file_ids), strict=True))
            return [by_name[entry[:2]] for entry in entries]
        for path in dict.fromkeys(paths):
            if path not in file_ids:
                file_ids[path] = self.files.id_of(path)
            note_change(self.db, file_ids[path])
        files = [file_ids[path] for path in paths]
        recipes = [self._with_ours("[]")] * len(entries)
        stored, changed = {}, []
        for place, item_id, digest, had, picture, fields in self._earlier(files, records):
            stored[place], entry = item_id, entries[place]
            shifted, gained = _compare_sight(fields, entry.fields)
            if digest != entry.digest or picture not in (None, entry.details.picture) or shifted:
                changed.append(item_id)
            # After a gain, other vocabularies' labels hold until they are next run.
            elif not gained:
                recipes[place] = self._with_ours(had)
        (first_new,) = self.db.execute("SELECT coalesce(max(id), 0) + 1 FROM items").fetchone()
        new_ids, again = count(first_new), list(stored.values())
        ids = [stored.get(place) or next(new_ids) for place in range(len(entries))]
        items = [ids, files, records, *content, recipes, [each.facts for each in details]]
        with recounting(self.db, again):
            if again:
                self._clear(again, changed)
            insert(self.db, "items", _ITEM_COLUMNS, items, tail=_OR_UPDATE * bool(again))
            insert(
                self.db,
                "labels",
                LABEL_COLUMNS,
                [_owners(ids, labels), *columns_of(chain.from_iterable(labels))],
            )
        self.db.execute(
            "INSERT INTO items_fts (rowid, text) SELECT id, text FROM items WHERE id >= ?", [first_new]
        )
        if any(keywords):
            insert(
                self.db,
                "keywords",
                "item_id, folded",
                [_owners(ids, keywords), [*chain.from_iterable(keywords)]],
            )
        seen = [
            (each.picture, *look) for each, look in zip(details, looks, strict=True) if look and each.picture
        ]
        insert(self.db, "looks", "picture, model, vector, printed", columns_of(seen), "REPLACE")
        self._write_details(list(zip(ids, details, strict=True)), again)
        if overruled := judged(self.db, again):
            release_replaced(self.db, overruled)
            for item_id in overruled:
                apply_verdicts(self.db, item_id)
        return ids

    def _retouch(self, retouched: Sequence[tuple[int, Details]]) -> None:
        item_ids = [item_id for item_id, _ in retouched]
        files = f"SELECT DISTINCT file_id FROM items WHERE id IN {LISTED}"
        for (file_id,) in self.db.execute(files, [to_json(item_ids)]).fetchall():
            note_change(self.db, file_id)
        facts = [(details.facts, item_id) for item_id, details in retouched]
        self.db.conn.executemany("UPDATE items SET facts = ? WHERE id = ?", facts)
        self._write_details(retouched, item_ids)
        note_leftovers(self.db)

    def _write_details(self, details: Sequence[tuple[int, Details]], again: Sequence[int]) -> None:
        for table in ("sections", "pictures") if again else ():
            self.db.execute(f"DELETE FROM {table} WHERE item_id IN {LISTED}", [to_json(again)])
        write_attributes(self.db, [(item_id, each.attributes) for item_id, each in details])
        sections = [(item_id, each.sections) for item_id, each in details if each.sections]
        insert(self.db, "sections", "item_id, starts", columns_of(sections))
        pictures = [
            (item_id, *file)
            for item_id, each in details
            if each.picture
            for file in ((None, each.picture), *each.companions)
        ]
        insert(self.db, "pictures", "item_id, path, picture", columns_of(pictures), "REPLACE")
        for _, companion, _ in pictures:
            if companion:
                self.files.empty(companion)
        if pictures:
            # A file that has become an item of its own is no longer another's companion.
            self.db.execute(
                "DELETE FROM pictures WHERE path IN (SELECT path FROM items"
                f" JOIN files ON files.id = file_id WHERE items.id IN {LISTED})",
                [to_json([item_id for item_id, each in details if each.picture])],
            )

    def _follow_renamed_labels(self) -> None:
        """An added label that its vocabulary has lost waits, also on items that this run does not meet."""
        shown = self.db.execute(
            "SELECT DISTINCT item_id FROM verdicts JOIN subjects ON subjects.id = subject_id"
            " JOIN labels USING (item_id, concept_id) WHERE orphaned AND recipe_id IS NULL"
        ).fetchall()
        for (item_id,) in shown:
            with transaction(self.db):
                apply_verdicts(self.db, item_id)

    def _earlier(self, files: list[int], records: Sequence[str | None]) -> Iterator[tuple[Any, ...]]:
        """The place of each of these that is stored, and what is stored for it."""
        start = 0
        for file_id, same in groupby(files):
            for size in statement_sizes(len(list(same))):
                yield from self.db.conn.execute(
                    _earlier_among(size), [start, *records[start : start + size], file_id]
                ).fetchall()
                start += size

    def _clear(self, again: list[int], changed: list[int]) -> None:
        """Remove what is about to be written anew, and withhold other labels of changed content."""
        execute, items, changed_items = self.db.execute, to_json(again), to_json(changed)
        if changed:
            note_leftovers(self.db)
        execute(f"DELETE FROM keywords WHERE item_id IN {LISTED}", [items])
        for table in ("labels", "withheld_labels"):
            execute(
                f"DELETE FROM {table} WHERE item_id IN {LISTED} AND (recipe_id IS NULL"
                f" OR recipe_id IN (SELECT id FROM recipes WHERE vocabulary_id IN {LISTED}))",
                [items, self._vocabulary_ids],
            )
        execute(f"UPDATE withheld_labels SET reason = 'stale' WHERE item_id IN {LISTED}", [changed_items])
        outdated = f"FROM labels WHERE item_id IN {LISTED}"
        execute(f"INSERT INTO withheld_labels SELECT {LABEL_COLUMNS}, 'stale' {outdated}", [changed_items])
        execute(f"DELETE {outdated}", [changed_items])

    def _merge_setups(self, recipes: str) -> str:
        others = self.db.execute(
            f"SELECT id FROM recipes WHERE id IN {LISTED} AND vocabulary_id NOT IN {LISTED}",
            [recipes, self._vocabulary_ids],
        )
        return to_json(sorted(self._setup_ids.union(recipe_id for (recipe_id,) in others)))


@cache
def _earlier_among(size: int) -> str:
    return (
        "SELECT ? + column1, id, digest, recipes,"
        " (SELECT picture FROM pictures WHERE item_id = id AND +path IS NULL), fields"
        f" FROM (VALUES {','.join(f'({place}, ?)' for place in range(size))})"
        " CROSS JOIN items ON file_id = ? AND record IS column2"
    )


def _owners(ids: Sequence[int], groups: Sequence[Sequence[object]]) -> list[int]:
    """Each id, once for each member of its group."""
    return list(chain.from_iterable(map(repeat, ids, map(len, groups))))


def _compare_sight(before: str | None, after: str | None) -> tuple[bool, bool]:
    """Whether stored evidence now points elsewhere in a photo's text, and whether a model has added to it."""
    if before == after:
        return False, False
    old, new = json.loads(before or "{}"), json.loads(after or "{}")
    seen, read = old.get("seen", []), old.get("printed") != new.get("printed")
    return bool(seen) and (read or new.get("seen", [])[: len(seen)] != seen), read or (
        "seen" in new and not seen
    )
