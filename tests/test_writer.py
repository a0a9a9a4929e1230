import signal
import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database

from tagger import Tagger
from tagger.model import Item
from tagger.store import writer
from tagger.store.database import open_database, transaction
from tagger.store.upgrades import migrations
from tests.library import check_integrity
from tests.stored import annotated, label, store, text


def rows(count, words="row"):
    return [text("/rows.csv", f"{words} n{n}", label("joy"), record=str(n)) for n in range(count)]


def test_new_and_changed_texts_are_indexed_across_statements(tmp_path):
    tagger = Tagger(db=store(tmp_path / "tags.db", rows(300)))
    store(tagger.db, rows(700, "other")[100:])
    assert [tagger.count(f"text:{word}") for word in ("row", "other", "n699")] == [100, 600, 1]
    assert [each.item.text.split()[1] for each in tagger.query()] == [f"n{n}" for n in range(700)]
    check_integrity(tagger.db)


def test_of_an_item_given_twice_the_last_counts(tmp_path):
    tagger = Tagger(
        db=store(tmp_path / "tags.db", [*rows(2), *rows(1, "later"), text("/b", "b", record="0")])
    )
    assert [each.item.text for each in tagger.query()] == ["later n0", "row n1", "b"]


@pytest.mark.parametrize(("presses", "kept"), [(1, 3), (2, 0)])
def test_only_a_second_ctrl_c_gives_up_a_save(tmp_path, monkeypatch, request, presses, kept):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    monkeypatch.setattr(
        writer, "write_attributes", lambda *_: [signal.raise_signal(signal.SIGINT) for _ in range(presses)]
    )
    with pytest.raises(KeyboardInterrupt):
        store(tmp_path / "tags.db", rows(3))
    assert Tagger(db=tmp_path / "tags.db").count() == kept
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_database_that_was_kept_by_triggers_goes_on_without(tmp_path):
    path = tmp_path / "tags.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        migrations.apply(Database(connection), stop_before="m006_indexing_in_bulk")
        connection.executescript("""
            INSERT INTO vocabularies (id, name, kind) VALUES (1, 'ekman', 'emotions');
            INSERT INTO concepts (id, vocabulary_id, name, folded) VALUES (1, 1, 'fear', 'fear');
            INSERT INTO items (id, file_id, record, kind, text) VALUES (1, 0, 'old', 'text', 'a storm');
            INSERT INTO attributes VALUES (1, '2021-03-01', 'en', '', '{}');
            INSERT INTO month_totals VALUES ('2021-03', -1, 1, 0);
            INSERT INTO labels (item_id, concept_id, rank, score) VALUES (1, 1, 1, 1);
        """)
    store(
        path, [annotated(Item("no storm", record="new", attributes={"date": "2021-03-09"}), [label("joy")])]
    )

    def march():
        [group] = Tagger(db=path).stats_by("month")
        return group.items, group.untagged, [(each.label, each.items) for each in group.labels]

    assert Tagger(db=path).count("text:storm") == 2
    assert march() == (2, 0, [("fear", 1), ("joy", 1)])
    with open_database(path, write=True) as db, transaction(db):
        db.execute("DELETE FROM items WHERE record = 'old'")
    assert march() == (1, 0, [("joy", 1)])
    check_integrity(path)
