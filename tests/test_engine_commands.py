"""The commands with a search engine as their source, against a mock."""

import math
import re

import pytest

from tests.engine_mock import KEY, public_services, serving, spec_of


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("FLICKR_API_KEY", KEY)
    with serving(public_services) as server:
        server.source = "--source", spec_of("flickr", server) + ",total=20"
        yield server


def test_distance_says_its_cost_and_works_offline_afterwards(server, cli):
    command = "distance", "storms", "fear", *server.source, "--format", "jsonl"
    assert "24 requests" in cli(*command, "--max-queries", "5", status=1).stderr
    assert not server.requests
    first = cli(*command)
    assert "24 requests" in first.stderr
    [pair] = first.lines
    assert [pair[name] for name in ("f_x", "f_y", "f_xy", "m")] == [3, 2, 2, 20]
    assert pair["mu1"] == pytest.approx(math.log(10))
    server.requests.clear()
    assert cli(*command, "--offline").lines == [pair]
    assert not server.requests


def test_an_item_whose_count_fails_keeps_its_labels(server, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TAGGER_DB", str(tmp_path / "tags.db"))
    (tmp_path / "night.txt").write_text("A storm over the harbour, and we were terrified.")
    (tmp_path / "pier.txt").write_text("Ice cream on the pier.")
    command = "annotate", "night.txt", "pier.txt", "--vocab", "ekman", "--min-score", "0", "--format", "jsonl"
    night, _ = cli(*command).lines
    assert night["labels"][0]["label"] == "fear"
    assert not server.requests

    failure = {"stat": "fail", "code": 1, "message": f"No search for {KEY}"}
    server.respond = lambda request: (
        failure if request.params["tags"] == "storm" else public_services(request)
    )
    done = cli(*command, *server.source, status=1)
    assert re.search(r"night\.txt: flickr.*error 1: No search for \*\*\*", done.stderr)
    [pier] = done.lines
    assert pier["labels"][0]["label"] == "joy"
    assert night in cli("query", "--format", "jsonl").lines
    asked = [request.params["tags"] for request in server.requests]
    assert len(asked) == len(set(asked)) <= int(re.search(r"(\d+) requests", done.stderr)[1])
    assert not any(b"k3y" in path.read_bytes() for path in tmp_path.glob("tags.db*"))


def test_a_large_vocabulary_is_shortlisted(server, cli):
    cli("annotate", "--text", "A storm on the beach", "--vocab", "general", *server.source)
    assert 0 < len(server.requests) < 80


@pytest.mark.parametrize(
    "gold", ["text,label\nA storm,fear\n", "storm\tfear\t9\nstorm\tpier\t2\npier\tfear\t1\n"]
)
def test_evaluate_says_its_cost(server, cli, tmp_path, gold):
    path = tmp_path / ("gold.tsv" if "\t" in gold else "gold.csv")
    path.write_text(gold)
    [needed] = re.findall(r"needs (\d+) requests", cli("evaluate", path, *server.source).stderr)
    assert 0 < len(server.requests) <= int(needed)
