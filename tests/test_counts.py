import gzip
import json
import random
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest

from tagger.counts import builder
from tagger.counts.builder import TableBuilder
from tagger.counts.bundled import TABLE_NAMES, bundled_table
from tagger.counts.source import CountSource
from tagger.counts.specs import open_sources
from tagger.counts.table import CountTable
from tagger.counts.table_format import Pruning
from tagger.errors import InputError, UsageError
from tagger.files.locations import TABLES
from tagger.model import Concept, Item, Vocabulary
from tagger.pming import Pairs, source_scale
from tagger.scoring.factory import make_labeller
from tagger.settings import Settings
from tagger.terms.rules import TermRules
from tests.engine_mock import dense

RULES = TermRules(language="en")
WORDS = [f"w{number}" for number in range(400)]


def corpus(size, seed=0):
    chance = random.Random(seed)
    return [set(chance.choices(WORDS, [1 / (n + 1) for n in range(400)], k=6)) for _ in range(size)]


def build(path, documents, *, rules=RULES, unpruned=(), **options):
    with TableBuilder(path, **options) as table:
        for terms in documents:
            table.add(terms)
        table.write(rules, unpruned=unpruned)
    return CountTable(path)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_table_holds_exactly_the_counts_of_its_corpus(tmp_path):
    documents = corpus(3_000)
    table = build(tmp_path / "t", documents)
    pairs = list(combinations_with_replacement([*WORDS[:12], *WORDS[-12:], "absent"], 2))
    assert table.total == len(documents)
    assert table.joint(pairs).tolist() == [sum(x in d and y in d for d in documents) for x, y in pairs]
    assert table.joint([("w0", "w1")]) > 255  # past one byte

    everything = [(x, y) for x, y in combinations_with_replacement(table.terms, 2) if x != y]
    f_x, f_y = (table.frequencies(side) for side in zip(*everything, strict=True))
    assert table.scale == pytest.approx(
        source_scale(Pairs(f_x, f_y, table.joint(everything), table.total).scale())
    )


def test_the_bytes_do_not_depend_on_order_chunks_or_blocks(tmp_path, monkeypatch):
    documents = corpus(500)
    build(tmp_path / "whole", documents)
    monkeypatch.setattr(builder, "_CHUNK_OCCURRENCES", 400)
    monkeypatch.setattr(builder, "_BLOCK_PAIRS", 1_500)
    build(tmp_path / "pieces", reversed(documents))
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "pieces").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pieces", "whole"]


def test_a_weight_is_the_same_as_repeating(tmp_path):
    with TableBuilder(tmp_path / "weighted") as table:
        for terms in corpus(50):
            table.add(terms, 3)
        table.write(RULES)
    assert (
        CountTable(tmp_path / "weighted").fingerprint
        == build(tmp_path / "repeated", corpus(50) * 3).fingerprint
    )


@pytest.mark.parametrize("pruning", [None, Pruning(100, 3, 3, 1.5)])
def test_pooled_counts_are_sums_with_pruned_pairs_at_chance(tmp_path, pruning):
    table = build(tmp_path / "t", corpus(2_000), pruning=pruning, unpruned={"w7"})
    terms, groups = ["w0", "w7", "w30", "absent"], [("w1", "w7", "w50"), ("w30",), ("absent", "w1"), ()]

    def joint(x, y):
        count = table.joint([(x, y)])[0]
        return table.frequencies([x, y]).prod() / table.total if np.isnan(count) else count

    expected = [[sum(joint(x, y) for y in group) for group in groups] for x in terms]
    assert np.array(dense(table.pooled(terms, groups))) == pytest.approx(np.array(expected))
    assert not np.isnan(table.joint([("w7", word) for word in WORDS])).any()
    assert np.isnan(table.joint([("w0", "w1")])[0]) == bool(pruning)
    if not pruning:
        assert dense(CountSource.pooled(table, terms, groups)) == expected


def test_any_damage_is_refused_by_name(tmp_path):
    build(tmp_path / "good", corpus(100))
    good, chance = (tmp_path / "good").read_bytes(), random.Random(1)
    for number in range(60):
        place = chance.randrange(len(good))
        path = tmp_path / f"damaged-{number}"
        path.write_bytes(good[:place] + (bytes([good[place] ^ 1]) + good[place + 1 :] if number % 2 else b""))
        with pytest.raises(InputError, match=path.name):
            CountTable(path)


def test_a_table_from_a_newer_release_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("tagger.counts.table_format.FORMAT", 2)
    with pytest.raises(InputError, match="newer release"):
        build(tmp_path / "t", corpus(10))


def test_a_table_with_other_rules_blends_under_its_own_spelling(tmp_path):
    rules = replace(RULES, forms={"zorblet": "zorb"})
    build(tmp_path / "old", [{"zorb", "pottery"}] * 9 + [{"filler", word} for word in WORDS], rules=rules)
    settings = Settings(sources=(str(tmp_path / "old"), "bundled"), min_score=0)
    (found,) = (
        make_labeller(settings, [Vocabulary("v", (Concept("pottery"),))]).label([Item("a zorblet")])[0].labels
    )
    assert found.evidence[0].counts[0].f_xy == 9


def test_weights_scale_pooled_counts(tmp_path):
    table = build(tmp_path / "t", corpus(100))
    pooled = open_sources(Settings(sources=(f"{table.path}@2", str(table.path)))).pooled()
    assert pooled.total == 300
    assert pooled.joint([("w0", "w1")]) == 3 * table.joint([("w0", "w1")])


def test_a_mistyped_engine_does_not_repeat_its_password():
    with pytest.raises(UsageError) as raised:
        open_sources(Settings(sources=("opensearh:http://me:secret@127.0.0.1/x",)))
    assert "secret" not in str(raised.value)


def test_the_bundled_tables_are_whole_small_and_spelled_alike():
    assert sum(path.stat().st_size for path in TABLES.rglob("*") if path.is_file()) <= 70_000_000
    assert len({CountTable(bundled_table(name).path).header["rules"] for name in TABLE_NAMES}) == 1


def test_build_add_and_info(cli, tmp_path):
    first = [{"text": "Herons in the reeds", "tags": ["marsh bird"]}, {"text": "A red tractor"}]
    second = [{"text": "Two grey herons, and no tractor"}]
    write_lines(tmp_path / "first.jsonl", first)
    (tmp_path / "second.jsonl.gz").write_bytes(
        gzip.compress(write_lines(tmp_path / "s", second).read_bytes())
    )
    cli("counts", "build", "first.jsonl", "second.jsonl.gz", "-o", "fresh")
    cli("counts", "build", "first.jsonl", "-o", "grown")
    cli("counts", "build", "second.jsonl.gz", "-o", "grown", "--add")
    assert (tmp_path / "grown").read_bytes() == (tmp_path / "fresh").read_bytes()

    table = CountTable(tmp_path / "grown")
    assert table.frequencies(["heron", "tractor", "not_tractor"]).tolist() == [2, 1, 1]
    assert table.joint([("heron", "marsh bird")]) == 1
    (info,) = cli("counts", "info", "grown", "--format", "jsonl").lines
    assert (info["documents"], info["language"], info["pruned"]) == (3, "en", False)


def test_a_pruned_table_refuses_more_and_is_left_alone(cli, tmp_path):
    write_lines(tmp_path / "c.jsonl", [{"text": "herons and reeds"}] * 5)
    cli("counts", "build", "c.jsonl", "-o", "t", "--prune")
    before = (tmp_path / "t").read_bytes()
    assert "--prune" in cli("counts", "build", "c.jsonl", "-o", "t", "--add", status=1).stderr
    assert (tmp_path / "t").read_bytes() == before


def test_build_never_writes_over_another_kind_of_file(cli, tmp_path):
    path = write_lines(tmp_path / "c.jsonl", [{"text": "herons"}])
    assert "not a count table" in cli("counts", "build", "c.jsonl", "-o", "c.jsonl", status=1).stderr
    assert json.loads(path.read_text()) == {"text": "herons"}


def test_a_bad_row_is_named_and_the_rest_is_counted(cli, tmp_path):
    (tmp_path / "c.jsonl").write_text('{"text": "herons"}\n{oops\n{"text": "reeds"}\n')
    assert "c.jsonl" in cli("counts", "build", "c.jsonl", "-o", "t", status=1).stderr
    assert CountTable(tmp_path / "t").total == 2


def test_another_language(cli, tmp_path):
    tagged = {
        "Tiere": [
            "Der Hund bellt im Hof",
            "Hunde bellen und Katzen schnurren",
            "Die Katze und der Hund fressen",
        ],
        "Wetter": ["Regen und Sturm am Abend", "Es gibt Regen aus dunklen Wolken", "Wolken vor dem Sturm"],
    }
    records = [{"text": text, "tags": [tag]} for tag, texts in tagged.items() for text in texts]
    write_lines(tmp_path / "c.jsonl", records * 2)
    (tmp_path / "themen.txt").write_text("Tiere\nWetter\n")
    cli("counts", "build", "c.jsonl", "-o", "de.counts", "--lang", "de")
    assert CountTable(tmp_path / "de.counts").language == "de"

    options = "--source", "de.counts", "--vocab", "themen.txt", "--format", "jsonl"
    for text, tag in ("Sie spielt mit den Hunden", "Tiere"), ("Eine Wolke bringt Stürme", "Wetter"):
        (item,) = cli("annotate", "--text", text, *options).lines
        assert [label["label"] for label in item["labels"]] == [tag]
    assert "'de'" in cli("annotate", "--text", "Hund", *options, "--source", "bundled", status=2).stderr
    assert "counts build --lang sv" in cli("annotate", "--text", "Hund", "--lang", "sv", status=2).stderr
    assert "no tokenizer" in cli("counts", "build", "c.jsonl", "-o", "t", "--lang", "zz", status=2).stderr
