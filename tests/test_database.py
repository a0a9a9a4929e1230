import multiprocessing
import sqlite3
from contextlib import closing

import pytest

from tagger.errors import StoreError
from tagger.store.database import open_database, transaction


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def create(path, barrier=None):
    if barrier:
        barrier.wait()
    with open_database(path, create=True) as db, transaction(db):
        db.execute("INSERT INTO files (stamp) VALUES ('here')")


def newer(path):
    create(path)
    execute(path, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('tagger', 'm999_later')")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer release"),
        (lambda path: execute(path, "CREATE TABLE items (id)"), "not a tagger database"),
        (lambda path: execute(path, "PRAGMA journal_mode = wal; CREATE TABLE a (b)"), "not a tagger"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "not a tagger database"),
        (lambda path: path.write_text("Dear diary,\n" * 50), "not a tagger database"),
        (lambda path: path.write_text("x"), "not a tagger database"),
    ],
)
@pytest.mark.parametrize("creating", [False, True])
def test_other_files_are_refused_untouched(tmp_path, make, cause, creating):
    path = tmp_path / "other.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"other.db: .*{cause}"), open_database(path, create=creating):
        pass
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_database_is_not_created(tmp_path):
    with pytest.raises(StoreError, match="no such database"), open_database(tmp_path / "a.db", write=True):
        pass
    assert not list(tmp_path.iterdir())


def test_a_database_that_is_being_made_reads_as_empty(tmp_path):
    (tmp_path / "a.db").touch()
    with open_database(tmp_path / "a.db") as db:
        assert db.execute("SELECT * FROM item_labels").fetchall() == []
    assert (tmp_path / "a.db").read_bytes() == b""


def test_any_name_will_do(tmp_path):
    path = tmp_path / "what? #1 100%.db"
    create(path)
    assert list(tmp_path.iterdir()) == [path]
    with open_database(path) as db:
        assert db.journal_mode == "wal"


@pytest.mark.parametrize("attempt", range(5))
def test_first_runs_may_race(tmp_path, attempt):
    context = multiprocessing.get_context("fork")
    barrier = context.Barrier(4)
    racers = [context.Process(target=create, args=(tmp_path / "a.db", barrier)) for _ in range(4)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    with open_database(tmp_path / "a.db") as db:
        assert db["files"].count_where("stamp = 'here'") == 4


def test_a_writer_gives_up_on_a_lock_that_never_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("tagger.store.database.BUSY_SECONDS", 0)
    path = tmp_path / "a.db"
    with open_database(path, create=True) as db, transaction(db), pytest.raises(StoreError, match="locked"):
        create(path)
