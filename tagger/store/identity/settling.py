"""Giving each verdict to its item, once a run has stored everything."""

from collections import defaultdict

from sqlite_utils import Database

from tagger.store.database import LISTED, to_json, transaction
from tagger.store.identity.subjects import Subject, attach, load_subjects, remember
from tagger.store.schema import NO_FILE
from tagger.store.verdicts import apply_verdicts

_READY = "SELECT id FROM files WHERE unsettled AND NOT half_read"


def settle(db: Database, *, forgetting: frozenset[str] = frozenset()) -> None:
    """Give each verdict to its item. Those in the files about to be forgotten may pass to a copy."""
    if not forgetting and not db.execute(_READY).fetchone():
        return
    with transaction(db):
        if subjects := load_subjects(db, "subjects.file_id IS NOT ?", NO_FILE):
            _find_again(db, subjects, forgetting)
        db.execute(f"DELETE FROM former_items WHERE file_id IN ({_READY})")
        db.execute(f"UPDATE files SET unsettled = 0 WHERE id IN ({_READY})")


def _find_again(db: Database, subjects: list[Subject], forgetting: frozenset[str]) -> None:
    from tagger.store.identity.rows import find_rows
    from tagger.store.identity.whole_files import find_files

    changed = {file_id for (file_id,) in db.execute(_READY)}
    by_table: dict[int | None, list[Subject]] = defaultdict(list)
    for subject in subjects:
        if subject.record is not None:
            by_table[subject.file_id].append(subject)
    found = find_files(db, [each for each in subjects if each.record is None], changed, forgetting)
    for rows in by_table.values():
        found |= find_rows(db, rows, changed, forgetting)
    moved = [each for each in subjects if found.get(each.id, each.item_id) != each.item_id]
    db.execute(
        f"UPDATE subjects SET item_id = NULL WHERE id IN {LISTED}", [to_json([each.id for each in moved])]
    )
    for subject in moved:
        if (item_id := found[subject.id]) is not None:
            attach(db, subject.id, item_id)
    for item_id in {item_id for each in moved for item_id in (each.item_id, found[each.id]) if item_id}:
        apply_verdicts(db, item_id)
    remember(db, f"items.file_id IN ({_READY})")
