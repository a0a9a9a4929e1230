import csv
import os

import pytest

from tagger.model import HitCounts
from tagger.store.database import open_database
from tagger.store.query import find_item
from tagger.store.verdicts import judge
from tests.stored import label, photo, store, text

STORY = "We set out at nine. " * 40 + "Then 😀 a dreadful\x1b noise came."
COUNTS = (HitCounts("feelings", "fear", 120, 3400, 17.2, 400_000, 0.25),)


@pytest.fixture(autouse=True)
def database(tmp_path):
    fear = label("fear", 0.61, "dreadful", counts=COUNTS, passage=(800, len(STORY)))
    annotations = [
        text(tmp_path / "story.txt", STORY, fear),
        text(tmp_path / "rows.csv", "A duck", label("duck", 0.9, "duck"), record="a7"),
        text(None, "Given directly", record="note"),
        photo(tmp_path / "rex.jpg", label("dog"), title="Rex asleep", keywords=("sofa",)),
    ]
    return store(os.environ["TAGGER_DB"], annotations)


def test_shows_the_passage_and_the_counts_behind_a_label(cli):
    lines = [" ".join(line.split()) for line in cli("show", "story.txt").stdout.splitlines()]
    assert lines[-4:] == [
        "ekman: fear ██████░░░░ 0.61",
        "passage: Then 😀 a dreadful\\x1b noise came.",
        "term x distance source label y f(x) f(y) f(x,y) M in source",
        "dreadful 0.250 feelings fear 120 3,400 17 400,000 0.250",
    ]


def test_json_and_csv_carry_the_exact_counts(cli):
    (fear,) = cli("show", "story.txt", "--format", "jsonl").lines[0]["labels"]
    assert fear["passage_text"] == STORY[800:]
    assert fear["evidence"][0]["counts"] == [COUNTS[0]._asdict()]
    (row,) = csv.DictReader(cli("show", "story.txt", "--format", "csv").stdout.splitlines())
    assert (row["label"], row["term"], row["f_xy"]) == ("fear", "dreadful", "17.2")


def test_shows_rows_and_named_texts(cli):
    assert "general: Animals > bird > duck" in cli("show", "rows.csv", "--record", "a7").stdout
    assert "No labels" in cli("show", "--record", "note").stdout


def test_shows_a_photos_fields_and_a_persons_verdicts(cli, database, tmp_path):
    with open_database(database, write=True) as db:
        judge(db, [find_item(db, tmp_path / "rex.jpg")], add=["joy"], remove=["dog"])
    (tmp_path / "link.jpg").symlink_to("rex.jpg")
    shown = " ".join(cli("show", "link.jpg").stdout.split())
    assert "title Rex asleep keyword sofa" in shown
    assert "1.00 set by a person" in shown
    assert "general: dog left out, as it is rejected" in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["other.txt"], 1, "other.txt: not in the database"),
        (["caf\udce9.txt"], 1, "not in the database"),
        (["rows.csv"], 2, "--record a7"),
        (["rows.csv", "--record", "b"], 1, "rows.csv: has no record b"),
        (["--record", "\udce9"], 1, "no text is stored under this name"),
        ([], 2, "name a file"),
    ],
)
def test_says_why_there_is_nothing_to_show(cli, arguments, status, message):
    assert message in cli("show", *arguments, status=status).stderr
