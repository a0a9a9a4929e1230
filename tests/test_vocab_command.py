import os
from pathlib import Path

from tagger.vocabulary import load_vocabulary

GUIDE = Path(__file__).parent.parent / "samples/guide"


def test_list(cli):
    ekman = next(row for row in cli("vocab", "list", "--format=jsonl").lines if row["name"] == "ekman")
    assert (ekman["kind"], ekman["labels"]) == ("emotions", 6)
    assert Path(ekman["file"]).is_file()


def test_show_as_csv_is_the_same_vocabulary(cli, tmp_path):
    (tmp_path / "a.txt").write_text("[pets]\n\tdog = puppy, hound, -hot dog\nfood\n")
    (tmp_path / "a.csv").write_text(cli("vocab", "show", "a.txt", "--format=csv").stdout)
    assert load_vocabulary(str(tmp_path / "a.csv")).digest == load_vocabulary(str(tmp_path / "a.txt")).digest


def test_check_names_the_unknown_and_suggests_seeds(cli, tmp_path):
    (tmp_path / "a.txt").write_text("guitar = banjo, Zzxqy\nqqzzv\n")
    done = cli("vocab", "check", "a.txt", "--suggest=20", "--format=jsonl")
    guitar, unknown = done.lines
    assert (guitar["known"], guitar["unknown_seeds"], unknown["known"]) == (True, ["Zzxqy"], False)
    assert {"bass", "drum", "guitarist"} & {seed["term"] for seed in guitar["suggested_seeds"]}
    assert "1 of 2 labels, 1 seed" in done.stderr


def test_the_guide_tags_the_untagged_captions(cli):
    cli("counts", "build", GUIDE / "tagged.csv", "-o", "archive.counts")
    command = ["annotate", GUIDE / "untagged.csv", "--vocab", GUIDE / "keywords.txt", "--format=jsonl"]
    items = cli(*command, "--source", "archive.counts").lines
    tags = [[label["label"] for label in item["labels"]] for item in items]
    assert tags == [["weaving"], ["spinning"], ["dyeing"], ["canal"], ["festival"], []]


def test_long_lists_of_seeds_are_wrapped(cli, tmp_path):
    seeds = [f"zorb{letter}quux" for letter in "abcdefghijklmnopqrstuvwxyz"]
    (tmp_path / "mine.txt").write_text(f"dog = {', '.join(seeds)}\ncat\n")
    for command in ("check", "show"):
        table = cli("vocab", command, "mine.txt").stdout
        assert max(map(len, table.splitlines())) <= 100
        assert all(seed in table for seed in seeds)


def test_output_is_utf8_in_any_locale(cli, tmp_path):
    (tmp_path / "mine.txt").write_text("café\n", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "café" in cli("vocab", "show", "mine.txt", env=environment).stdout
