"""Opening a tag database safely, beside other processes."""

import json
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path, PurePath

from sqlite_utils import Database

from tagger.errors import StoreError
from tagger.store.schema import APPLICATION_ID
from tagger.store.upgrades import migrations

BUSY_SECONDS = 120
#: The values of a JSON array, for `IN`.
LISTED = "(SELECT value FROM json_each(?))"
#: For `RETURNING`.
_LEAST_SQLITE = (3, 35)
_FOREIGN = "not a tagger database; choose another file with --db"
_CAUSES = {
    sqlite3.SQLITE_BUSY: f"another program has kept it locked for {BUSY_SECONDS} seconds",
    sqlite3.SQLITE_CORRUPT: "the database is damaged",
    sqlite3.SQLITE_FULL: "the disk is full; what was stored before is kept",
    sqlite3.SQLITE_IOERR: "disk I/O error (is the disk full?); what was stored before is kept",
    sqlite3.SQLITE_NOTADB: _FOREIGN,
}

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class _Database(Database):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection, execute_plugins=False)

    def executescript(self, sql: str) -> sqlite3.Cursor:
        """Within any open transaction. sqlite-utils would try for a statement's end at every character."""
        statement = ""
        for piece in sql.split(";"):
            if sqlite3.complete_statement(statement := f"{statement}{piece};"):
                cursor, statement = self.conn.execute(statement), ""
        return self.conn.execute(statement) if statement else cursor


@contextmanager
def open_database(
    path: str | os.PathLike[str], *, create: bool = False, write: bool = False
) -> Iterator[Database]:
    """The database at `path`, brought up to this release's schema. `create` implies `write`.

    SQLite's errors, in the block too, become `StoreError`.
    """
    path = Path(path)
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(closing(_connect(path, create, write or create)))
            db = _Database(connection)
            if _is_blank(db, path) and not create:
                # A first run is just making it, or was killed while it did.
                with _Database(sqlite3.connect(":memory:", isolation_level=None)) as empty:
                    migrations.apply(empty)
                    yield empty
                return
            # In WAL mode this can lose the last commits to a power cut, but never half of one.
            db.execute("PRAGMA synchronous = NORMAL")
            if migrations.pending(db):
                if not _is_writable(path.resolve()):
                    # A read-only database of an earlier release is upgraded in a temporary copy.
                    db = _Database(stack.enter_context(closing(sqlite3.connect("", isolation_level=None))))
                    connection.backup(db.conn)
                _migrate(db)
            yield db
    except sqlite3.Error as error:
        raise StoreError(f"{path}: {_CAUSES.get(_code(error), error)}") from error


@contextmanager
def transaction(db: Database, *, before_interrupt: bool = False) -> Iterator[None]:
    """All or nothing. It takes the write lock first, so it waits for other writers instead of failing.

    Inside another, it is part of that one. With `before_interrupt`, a first Ctrl-C waits for the commit.
    """
    if db.conn.in_transaction:
        yield
        return
    try:
        _wait_for_lock(db, "BEGIN IMMEDIATE")
        with _interrupt_deferred() if before_interrupt else nullcontext():
            yield
            db.commit()
    finally:
        db.rollback()


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    usual = signal.default_int_handler
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not usual
    ):
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, usual))
    try:
        yield
    finally:
        was_interrupted = signal.signal(signal.SIGINT, usual) is usual
    if was_interrupted:
        raise KeyboardInterrupt


def identity(db: Database) -> str:
    """A random name that the database keeps for life."""
    return str(db.execute("SELECT value FROM about WHERE name = 'identity'").fetchone()[0])


def note_leftovers(db: Database) -> None:
    """Text has been removed or replaced, and its traces are for `prune` to clear."""
    db.execute("INSERT OR IGNORE INTO about VALUES ('leftovers', 'yes')")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def file_uri(file: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share's must be part of the path."""
    return (
        "file://" + ("" if (rest := file.as_uri().removeprefix("file://")).startswith("/") else "//") + rest
    )


def _is_writable(file: Path) -> bool:
    return os.access(file.parent, os.W_OK) and (not file.exists() or os.access(file, os.W_OK))


def _connect(path: Path, create: bool, write: bool) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _LEAST_SQLITE:
        raise StoreError(f"this Python has SQLite {sqlite3.sqlite_version}; tagger needs 3.35 or later")
    file = path.resolve()
    exists = file.exists()
    if not exists and not create:
        raise StoreError(f"{path}: no such database; make one with `tagger annotate`, or name one with --db")
    if not file.parent.is_dir():
        raise StoreError(f"{path}: its folder does not exist")
    # SQLite would take a file of one byte for an empty one, and overwrite it.
    if exists and (not file.is_file() or file.stat().st_size == 1):
        raise StoreError(f"{path}: {_FOREIGN}")
    writable = _is_writable(file)
    if write and not writable:
        raise StoreError(f"{path}: the database or its folder is read-only")
    if writable:
        mode = "mode=rwc" if create else "mode=rw"
    else:
        # Reading in WAL mode needs files beside the database. While there are none, nobody is writing.
        mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{file_uri(file)}?{mode}", uri=True, timeout=BUSY_SECONDS, isolation_level=None)


def _is_blank(db: Database, path: Path) -> bool:
    """Whether nothing was ever stored in it. Refuses a database that this release must not touch."""
    with db.atomic():
        owner = db.execute("PRAGMA application_id").fetchone()[0]
        if not owner and not db.execute("SELECT 1 FROM sqlite_master").fetchall():
            return True
        if owner != APPLICATION_ID:
            raise StoreError(f"{path}: {_FOREIGN}")
        applied = {migration.name for migration in migrations.applied(db)}
    with Database(memory=True, execute_plugins=False) as blank:
        known = {migration.name for migration in migrations.pending(blank)}
    if applied - known:
        raise StoreError(f"{path}: made by a newer release of tagger; upgrade to use it")
    return False


def _migrate(db: Database) -> None:
    _wait_for_lock(db, "PRAGMA journal_mode = WAL")
    with transaction(db):
        migrations.apply(db)


def _wait_for_lock(db: Database, sql: str) -> None:
    """SQLite's own waiting is deaf to Ctrl-C, and does not cover a change of journal mode."""
    deadline = time.monotonic() + BUSY_SECONDS
    db.execute("PRAGMA busy_timeout = 0")
    try:
        while True:
            try:
                db.execute(sql).fetchall()
                return
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(0.005)
    finally:
        db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
