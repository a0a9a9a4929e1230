"""Forgetting files that are no longer on disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from tagger.store.database import transaction
from tagger.store.files import is_missing
from tagger.store.schema import NO_FILE


class MissingFile(NamedTuple):
    path: str
    items: int
    #: Labels that a person added or rejected.
    verdicts: int


def missing_files(db: Database, under: Sequence[Path] = ()) -> list[MissingFile]:
    """The stored files that are gone, by path; with `under`, only those in these folders."""
    roots = [folder.resolve() for folder in under]
    paths = db.execute("SELECT id, path FROM files WHERE path IS NOT NULL ORDER BY path").fetchall()
    missing = []
    for file_id, path in paths:
        if (not roots or any(map(Path(path).is_relative_to, roots))) and is_missing(path):
            items, verdicts = db.execute(
                "SELECT (SELECT count(*) FROM items WHERE file_id = :id),"
                " (SELECT count(*) FROM verdicts WHERE file_id = :id)",
                {"id": file_id},
            ).fetchone()
            if items or verdicts:
                missing.append(MissingFile(path, items, verdicts))
    return missing


def vanished_folders(missing: Sequence[MissingFile]) -> list[Path]:
    """The outermost folders that went with their files, or are as empty as an unused mount point."""
    vanished = set()
    for folder in {Path(file.path).parent for file in missing}:
        if gone := [step for step in (folder, *folder.parents) if is_missing(step)]:
            vanished.add(gone[-1])
        elif not folder.is_dir() or not any(folder.iterdir()):
            vanished.add(folder)
    return sorted(folder for folder in vanished if vanished.isdisjoint(folder.parents))


def forget(db: Database, missing: Sequence[MissingFile]) -> None:
    """Remove these files with their items, labels and verdicts."""
    paths = [(file.path,) for file in missing]
    with transaction(db):
        for table in ("items", "verdicts"):
            db.conn.executemany(
                f"DELETE FROM {table} WHERE file_id = (SELECT id FROM files WHERE path = ?)", paths
            )
        db.execute(
            "DELETE FROM files WHERE id != ? AND id NOT IN (SELECT file_id FROM verdicts)"
            " AND NOT EXISTS (SELECT 1 FROM items WHERE file_id = files.id)",
            [NO_FILE],
        )
