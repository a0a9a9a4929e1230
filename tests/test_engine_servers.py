"""Against the real OpenSearch and MediaWiki that `.ci/services start` runs."""

import json
import os
import random
import uuid
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import requests

from tagger.counts.builder import TableBuilder
from tagger.counts.engines import cache
from tagger.counts.engines.opensearch_loader import load_corpus
from tagger.counts.table import CountTable
from tagger.errors import InputError, SourceError
from tagger.terms.rules import TermRules
from tests.engine_mock import DOCUMENTS, RULES, dense, forwarding_to, serving, source_of

TERMS = ["ice cream", "ice", "😡", "not_happy", "happy", "café", 'a" OR b*', ".*", *map(str, range(40))]


def address(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set; `.ci/services start` runs the server and prints it")
    return os.environ[variable]


@pytest.fixture
def index():
    """An unused name whose index gets two shards. Requests to `spec` are recorded on their way."""
    url, name = address("TAGGER_TEST_OPENSEARCH"), f"tagger-test-{uuid.uuid4().hex}"
    template = {"index_patterns": [name], "template": {"settings": {"number_of_shards": 2}}}
    requests.put(f"{url}/_index_template/{name}", json=template).raise_for_status()
    with serving(forwarding_to(url)) as proxy:
        proxy.index, proxy.spec = f"{url}/{name}", f"opensearch:{proxy.url}/{name}"
        yield proxy
    requests.delete(proxy.index)
    requests.delete(f"{url}/_index_template/{name}")


def add_texts(index, field):
    lines = [f'{{"index":{{}}}}\n{{"{field}":"{text.title()}"}}\n' for text in DOCUMENTS]
    body = "".join(lines) + '{"index":{}}\n{"other":"joy"}\n'
    headers = {"Content-Type": "application/x-ndjson"}
    requests.post(f"{index.index}/_bulk?refresh=true", data=body, headers=headers).raise_for_status()


@pytest.mark.parametrize("settings", ["", ",buckets=300"])
def test_a_loaded_index_counts_as_a_table_does(index, tmp_path, settings):
    generator = random.Random(1)
    corpus = [generator.sample(TERMS, generator.randrange(6)) for _ in range(13_000)]
    rules = TermRules(language="en", forms={"mice": "mouse"})
    with TableBuilder(tmp_path / "local") as builder:
        for terms in corpus:
            builder.add(terms)
        builder.write(rules)
    table = CountTable(tmp_path / "local")
    assert load_corpus(index.spec, corpus, rules) == table.total > 10_000
    assert requests.get(f"{index.index}/_count").json()["_shards"]["total"] == 2

    cache.clear()  # as on another machine
    terms = [*TERMS, "unknown"]
    pairs = list(product(terms, terms))
    groups = [("😡", "not_happy", "unknown"), ("ice cream", "1", "happy"), ("happy",), ()]
    for offline in (False, True):
        source = source_of(index.spec + settings, offline=offline)
        assert source.rules.digest == rules.digest != RULES.digest
        assert source.total == table.total
        assert source.frequencies(terms).tolist() == table.frequencies(terms).tolist()
        assert dense(source.pooled(terms, groups)) == dense(table.pooled(terms, groups))
        assert source.joint(pairs).tolist() == table.joint(pairs).tolist()


def test_an_index_keeps_only_the_word_forms_of_its_corpus(index):
    load_corpus(index.spec, [["maus"]], TermRules(language="de", forms={"mäuse": "maus", "häuser": "haus"}))
    rules = source_of(index.spec).rules
    assert (rules.language, rules.forms) == ("de", {"mäuse": "maus"})


def test_the_command_labels_a_thousand_texts_in_few_requests(index, cli, tmp_path):
    written = (Path(__file__).parent.parent / "recipe" / "written").glob("*.txt")
    lines = sorted({line for path in written for line in path.read_text("utf-8").splitlines() if line})
    texts = random.Random(1).sample(lines, 1000)
    for name, rows in (("corpus", lines), ("texts", texts)):
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps({"text": row}) + "\n" for row in rows))
    cli("counts", "build", "corpus.jsonl", "--to", index.spec)
    cache.clear()

    def annotate():
        index.requests.clear()
        options = "--vocab", "ekman", "--source", index.spec, "--force", "--format", "jsonl"
        return cli("annotate", "texts.jsonl", *options).lines

    first = annotate()
    assert 0 < len(index.requests) <= 200
    assert len(first) == 1000
    assert any(e["distance"] > 0 for item in first for label in item["labels"] for e in label["evidence"])
    assert annotate() == first
    assert not index.requests


def test_an_existing_text_field(index):
    add_texts(index, "body")
    source = source_of(index.spec + ",field=body")
    assert source.total == len(DOCUMENTS)
    terms = ["ice cream", "ice", "not_joy", "!!!", '"joy* (', "joy OR fear"]
    assert source.frequencies(terms).tolist() == [2, 3, 0, 0, 2, 0]
    groups = [("joy", "fear"), ("ice cream",)]
    assert dense(source.pooled(["beach", "ice", "not_joy"], groups)) == [[2, 1], [2, 2], [0, 0]]
    assert dense(source.pooled(["storm"], groups, np.array([[True, False]]))) == [[2, 0]]
    assert source.scale == pytest.approx((np.log(10), np.log(10) / np.log(4)))
    sent = len(index.requests)
    assert source_of(index.spec + ",field=body").joint([("joy", "beach")]).tolist() == [1]
    assert len(index.requests) == sent


def test_the_largest_requests_pass_the_servers_limits(index):
    words = [f"w{n}" for n in range(620)]
    requests.post(f"{index.index}/_doc?refresh=true", json={"text": " ".join(words)}).raise_for_status()
    pooled = source_of(index.spec).pooled(words[:120], [tuple(words[120:])])
    assert dense(pooled) == [[500]] * 120


def test_the_plan_is_what_is_sent_however_terms_are_batched(index):
    terms, seeds = [f"term{n}" for n in range(1200)], tuple(f"seed{n}" for n in range(120))
    load_corpus(index.spec, [[term, seeds[n % 120]] for n, term in enumerate(terms)], RULES)
    pairs = list(product(terms, seeds))
    for most in (10, 0):
        index.requests.clear()
        source = source_of(index.spec, max_queries=most)
        planned = source.plan(terms, pairs)
        for start in range(0, 1200, 50):
            assert dense(source.pooled(terms[start : start + 50], [seeds])) == [[1]] * 50
        assert source.scale == (1, 1)
        assert len(index.requests) <= planned <= most


def test_a_wrong_field_or_index_is_not_read_as_zero(index):
    with pytest.raises(SourceError, match="no such index"):
        source_of(index.spec).frequencies(["joy"])
    with pytest.raises(SourceError, match="no index has this name"):
        source_of(index.spec + "*").frequencies(["joy"])
    add_texts(index, "body")
    with pytest.raises(SourceError, match="no document has the field text"):
        source_of(index.spec).frequencies(["joy"])
    assert not any(entry.counts for entry in cache.usage())


def test_loading_leaves_an_existing_index_or_alias_alone(index):
    add_texts(index, "text")
    requests.put(f"{index.index}/_alias/{index.index.rpartition('/')[2]}-alias").raise_for_status()
    before = requests.get(index.index).json()
    for spec in (index.spec, f"{index.spec}-alias"):
        with pytest.raises(SourceError, match="exists and was left as it is"):
            load_corpus(spec, [["joy"]], RULES)
    assert requests.get(index.index).json() == before
    assert source_of(index.spec).total == len(DOCUMENTS)


def test_a_broken_load_leaves_nothing_and_a_new_one_replaces_cached_counts(index):
    def unreadable():
        yield ["joy"]
        raise InputError("corpus.csv", "is damaged")

    with pytest.raises(InputError):
        load_corpus(index.spec, unreadable(), RULES)
    for copies in (1, 2):
        load_corpus(index.spec, [["joy"]] * copies, RULES)
        assert source_of(index.spec).frequencies(["joy"]).tolist() == [copies]
        requests.delete(index.index)


def test_mediawiki_counts_phrases_and_pairs():
    """The wiki holds tests/wiki_pages and its main page."""
    source = source_of(f"mediawiki:{address('TAGGER_TEST_MEDIAWIKI')},rate=100")
    assert source.total == 6
    terms = ["ice cream", "cream", "joy", "jo*", "-storm", 'joy" OR "fear', "unheard", "o'clock", "ice-cream"]
    assert source.frequencies(terms).tolist() == [2, 3, 2, 0, 2, 0, 0, 0, 2]
    assert source.joint([("ice cream", "joy"), ("beach", "fear"), ("storm", "joy")]).tolist() == [2, 1, 0]
