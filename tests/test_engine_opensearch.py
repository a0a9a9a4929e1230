"""What a healthy OpenSearch server cannot be made to do, against a mock; and how pairs become grids."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.counts.engines import cache, http
from tagger.counts.engines.grids import cover
from tagger.counts.engines.opensearch_loader import load_corpus
from tagger.errors import SourceError, UsageError
from tests.engine_mock import RULES, Reply, dense, serving, source_of

WHOLE = {"timed_out": False, "_shards": {"total": 2, "successful": 2, "failed": 0}}


def index(uuid="one", **mappings):
    return {"mappings": mappings, "settings": {"index": {"uuid": uuid}}}


def cluster(request):
    """100 documents, 10 with each term and 3 with each pair."""
    if request.method == "GET":
        return {"books": index()}
    if not (asked := json.loads(request.body).get("aggs", {}).get("x")):
        return WHOLE | {"hits": {"total": {"value": 100, "relation": "eq"}}}
    bucket = {"doc_count": 10}
    if "aggs" in asked:
        bucket["y"] = {"buckets": [{"doc_count": 3} for _ in asked["aggs"]["y"]["filters"]["filters"]]}
    return WHOLE | {"aggregations": {"x": {"buckets": [bucket for _ in asked["filters"]["filters"]]}}}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(http, "RETRY", http.RETRY.new(total=0))
    with serving(cluster) as server:
        server.spec = f"opensearch:{server.url}/books,rate=1000"
        yield server


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"timed_out": True}, "timed out"),
        ({"_shards": {"total": 2, "successful": 1, "failed": 1}}, "not every shard"),
        ({"_shards": {"total": 2, "successful": 1, "failed": 0}}, "not every shard"),
        ({"_shards": {"total": 0, "successful": 0, "failed": 0}}, "no index"),
        ({"aggregations": {"x": {"buckets": []}}}, "no count"),
        ({"aggregations": {"x": {"buckets": [{"doc_count": None}] * 2}}}, "no count"),
    ],
)
@pytest.mark.parametrize("known", [[], ["joy", "sun"]])
def test_partial_counts_are_not_used_cached_or_asked_again(server, damage, cause, known):
    source = source_of(server.spec)
    source.frequencies(known)
    sent = len(server.requests)
    server.respond = lambda request: cluster(request) | damage
    for pair in [("sun", "joy"), ("sun", "joy")]:
        with pytest.raises(SourceError, match=cause):
            source.joint([pair])
    assert len(server.requests) == sent + 1
    assert [entry.counts for entry in cache.usage()] == [1 + len(known)]
    server.respond = cluster
    assert source_of(server.spec).joint([("sun", "joy")]).tolist() == [3]


def test_a_failed_grid_fails_only_the_terms_in_it(server):
    terms = [f"word{n}" for n in range(600)]
    source = source_of(server.spec)
    source.frequencies([*terms, "joy"])
    source.plan(terms, [(term, "joy") for term in terms])
    refusal = Reply({"error": {"root_cause": [{"reason": "Too many buckets"}]}}, 400)
    server.respond = lambda request: refusal if b'"word0"' in request.body else cluster(request)
    with pytest.raises(SourceError, match="Too many buckets"):
        source.pooled(terms, [("joy",)])
    sent = len(server.requests)
    with pytest.raises(SourceError, match="Too many buckets"):
        source.pooled(terms[:1], [("joy",)])
    assert dense(source.pooled(terms[500:], [("joy",)])) == [[3]] * 100
    assert len(server.requests) == sent


def test_a_refused_run_sends_no_terms(server):
    with pytest.raises(SourceError, match="--max-queries is 2"):
        source_of(server.spec, max_queries=2).plan(["sun"], [("sun", "joy")])
    assert [(request.method, request.target) for request in server.requests] == [("GET", "/books")]


def test_counts_of_a_replaced_index_are_not_mixed_with_new_ones(server):
    before = source_of(server.spec)
    before.frequencies(["joy"])
    server.script = [{"books": index("two")}]
    with pytest.raises(SourceError, match="index was replaced"):
        source_of(server.spec).frequencies(["joy", "sun"])
    assert [entry.counts for entry in cache.usage()] == [0]
    assert source_of(server.spec).fingerprint != before.fingerprint


def test_a_half_loaded_index_is_refused(server):
    server.script = [{"books": index(_meta={"tagger": {"format": 1}})}]
    with pytest.raises(SourceError, match="not loaded to its end"):
        source_of(server.spec).frequencies(["joy"])


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"API_KEY": "s3cret"}, "ApiKey s3cret"),
        ({"USER": "me", "PASSWORD": "s3cret"}, "Basic " + base64.b64encode(b"me:s3cret").decode()),
    ],
)
def test_credentials_are_sent_and_never_shown(server, monkeypatch, variables, header):
    for name, value in variables.items():
        monkeypatch.setenv(f"TAGGER_OPENSEARCH_{name}", value)
    server.script = [Reply({"error": {"reason": "s3cret is wrong"}}, 401)]
    with pytest.raises(SourceError, match=r"HTTP 401: \*\*\* is wrong"):
        source_of(server.spec).frequencies(["joy"])
    assert server.requests[0].headers["Authorization"] == header


def test_a_load_that_fails_removes_its_index(server):
    refused = {"errors": True, "items": [{"index": {"status": 400, "error": {"reason": "immense term"}}}]}
    server.script = [{"acknowledged": True}, refused, {"acknowledged": True}]
    with pytest.raises(SourceError, match="refused: immense term"):
        load_corpus(server.spec, [["joy"]], RULES)
    assert [request.method for request in server.requests] == ["PUT", "POST", "DELETE"]


def test_only_opensearch_takes_a_corpus():
    with pytest.raises(UsageError, match="only into opensearch"):
        load_corpus("flickr", [["joy"]], RULES)


words = st.sampled_from("abcdefghijkl")


@given(st.dictionaries(words, st.sets(words)), st.integers(2, 40), st.integers(1, 6))
def test_grids_cover_every_pair_within_the_limits(wanted, buckets, side):
    grids = list(cover(wanted, buckets=buckets, side=side))
    for xs, ys in grids:
        assert 0 < len(xs) <= side and 0 < len(ys) <= side
        assert len(xs) * (len(ys) + 1) <= buckets
    covered = [(x, y) for xs, ys in grids for x in xs for y in ys]
    assert len(covered) == len(set(covered))
    assert set(covered) >= {(x, y) for x, ys in wanted.items() for y in ys}
