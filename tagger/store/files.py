"""Which stored file a file on disk is: the one at its path, one that moved there, or a new one."""

from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from tagger.readers.files import fingerprint
from tagger.store.schema import NO_FILE


class FileState(NamedTuple):
    """A file as it was when read."""

    path: str
    fingerprint: str
    #: None has it read again next time.
    stamp: str | None


class Files:
    """The files of one run. Call its methods inside a transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.moved = 0
        # Looked for once a fingerprint, or a thousand equal files would each check all the others.
        self._departed: dict[str, dict[int, str | None]] = {}

    def id_of(self, path: str | None) -> int:
        if path is None:
            return NO_FILE
        self._db.execute("INSERT OR IGNORE INTO files (path) VALUES (?)", [path])
        return int(self._db.execute("SELECT id FROM files WHERE path = ?", [path]).fetchone()[0])

    def place(self, state: FileState) -> int:
        """Record the file, with what was stored under its former path if it has moved, and give its id."""
        execute = self._db.conn.execute
        if not execute("SELECT 1 FROM files WHERE path = ? AND fingerprint = ?", state[:2]).fetchone():
            self._follow_move(state)
        (file_id,) = execute(
            "INSERT INTO files (path, fingerprint, stamp) VALUES (?, ?, ?) ON CONFLICT (path)"
            " DO UPDATE SET fingerprint = excluded.fingerprint, stamp = excluded.stamp RETURNING id",
            state,
        ).fetchone()
        return int(file_id)

    def _follow_move(self, state: FileState) -> None:
        execute = self._db.conn.execute
        if state.fingerprint not in self._departed:
            twins = execute(
                "SELECT id, path FROM files WHERE fingerprint = ?", [state.fingerprint]
            ).fetchall()
            if not twins:
                return
            self._departed[state.fingerprint] = {
                file_id: path for file_id, path in twins if self._has_left(path, state.fingerprint)
            }
        departed = self._departed[state.fingerprint]
        if not departed:
            return
        origin = max(departed, key=lambda file_id: _shared_ending(departed[file_id] or "", state.path))
        former = departed.pop(origin)
        still_there = "SELECT 1 FROM files WHERE id = ? AND (path IS NULL OR path = ?)"
        if not execute(still_there, [origin, former]).fetchone():
            return
        # The file that had this path keeps its verdicts, in case it turns up under another.
        execute("DELETE FROM items WHERE file_id = (SELECT id FROM files WHERE path = ?)", [state.path])
        execute("UPDATE files SET path = NULL, stamp = NULL WHERE path = ?", [state.path])
        execute("UPDATE files SET path = ? WHERE id = ?", [state.path, origin])
        self.moved += 1

    def _has_left(self, path: str | None, expected: str) -> bool:
        """Whether the path is empty now, or taken by another stored file. Unknown content is an edit."""
        if path is None or is_missing(path):
            return True
        try:
            found = fingerprint(path) if Path(path).is_file() else expected
        except OSError:
            return False
        known = self._db.execute("SELECT 1 FROM files WHERE fingerprint = ?", [found]).fetchone()
        return found != expected and known is not None


def is_missing(path: str | Path) -> bool:
    """Whether a path is known not to exist. One that cannot be reached may still be there."""
    try:
        Path(path).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _shared_ending(first: str, second: str) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
