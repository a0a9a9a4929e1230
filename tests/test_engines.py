"""The engines that give one count a request, against a mock."""

import logging
import math
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.counts.engines import cache, http
from tagger.counts.engines.gate import FAILURES_IN_A_ROW
from tagger.errors import SourceError, UsageError
from tests.engine_mock import KEY, Reply, dense, public_services, serpapi, serving, source_of, spec_of

ENGINES = ["mediawiki", "flickr", "serpapi:google", "serpapi:bing", "serpapi:yahoo"]
ATTEMPTS = http.RETRY.total + 1
TERMS = ["ice cream", "storm", "unheard"]
PAIRS = [(term, seed) for term in TERMS for seed in ("joy", "fear")]
TEN = {"total_results": 10}
CAPPED = {"totalhits": 10_000, "approximate_totalhits": True}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("FLICKR_API_KEY", KEY)
    monkeypatch.setenv("SERPAPI_API_KEY", KEY)
    with serving(public_services) as server:
        yield server


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses between retries, recorded instead of taken."""
    taken = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=taken.append))
    return taken


def with_total(engine, server, **settings):
    return source_of(spec_of(engine, server) + ",total=20", **settings)


def run(source):
    planned = source.plan(TERMS, PAIRS)
    return planned, (source.total, source.scale, *source.frequencies(TERMS), *source.joint(PAIRS))


@pytest.mark.parametrize("engine", ENGINES)
def test_counts_then_a_second_run_sends_nothing(server, engine):
    planned, counts = run(with_total(engine, server))
    scale = pytest.approx((math.log(10), math.log(10) / math.log(4)))
    assert counts == (20, scale, 2, 3, 0, 2, 0, 0, 2, 0, 0)
    sent = len(server.requests)
    assert sent == len({request.target for request in server.requests}) == 21
    assert planned == 32  # before it is known that three terms have no hits
    assert run(with_total(engine, server)) == (0, counts)
    assert run(with_total(engine, server, offline=True)) == (0, counts)
    assert len(server.requests) == sent


def test_pooled_sums_seeds(server):
    pooled = with_total("mediawiki", server).pooled(["beach", "joy"], [("joy", "fear"), ("storm",)])
    assert dense(pooled) == [[2, 1], [2, 0]]


def test_queries_are_normalised(server):
    source = with_total("mediawiki", server)
    assert source.joint([("joy", "ice cream"), ("Ice  Cream", "joy"), ("joy", "JOY")]).tolist() == [2, 2, 2]
    asked = [request.params["srsearch"] for request in server.requests]
    assert asked == ['"joy"', '"ice cream"', '"ice cream" "joy"']


def test_terms_that_an_engine_cannot_hold_cost_nothing(server):
    source = with_total("flickr", server)
    assert source.frequencies(["not_happy", "😡", "❤️", '"*', ""]).tolist() == [0] * 5
    assert source.joint([("not_happy", "😡")]).tolist() == [0]
    assert not server.requests


@pytest.mark.parametrize(
    ("term", "phrase", "tag"),
    [
        ('joy" OR "fear', '"joy or fear"', "joyorfear"),
        ("-joy", '"joy"', "joy"),
        ("joy,fear", '"joy fear"', "joyfear"),
        ("insource:/jo*/~\\", '"insource jo"', "insourcejo"),
        ("1..9", '"1 9"', "19"),
        ("o’clock", '"o\'clock"', "oclock"),
        ("cafe\u0301 हिन्दी", '"café हिन्दी"', "caféहिन्दी"),
    ],
)
def test_a_term_is_never_an_operator(server, term, phrase, tag):
    for engine in ("mediawiki", "serpapi:bing", "flickr"):
        with_total(engine, server).frequencies([term])
    wiki, web, flickr = (request.params for request in server.requests)
    assert (wiki["srsearch"], web["q"], flickr["tags"]) == (phrase, phrase, tag)
    assert (wiki["srwhat"], flickr["tag_mode"]) == ("text", "all")


def test_any_text_normalises_to_plain_words(server):
    normalise = with_total("mediawiki", server)._engine.normalise

    @given(st.text() | st.text("a-.'\"*~ \\|:"))
    def check(text):
        plain = normalise(text)
        assert not set(plain) & set('"\\*?~,:|&=+()\n')
        assert not any(word.startswith("-") for word in plain.split())

    check()


def test_a_run_over_the_budget_is_refused_before_any_request(server):
    with pytest.raises(SourceError, match="needs up to 33 requests, and --max-queries is 32"):
        run(source_of(spec_of("mediawiki", server), max_queries=32))
    with pytest.raises(SourceError, match="--max-queries is 100"):
        source_of(spec_of("serpapi:google", server)).plan([f"word{n}" for n in range(100)], [])
    with pytest.raises(SourceError, match="--offline"):
        run(with_total("flickr", server, offline=True))
    assert not server.requests


def test_a_plan_leaves_out_the_probes_when_they_are_not_used(server):
    source = with_total("flickr", server)
    assert source.plan([], []) == 0
    assert source.plan(["joy", "storm"], [("joy", "storm")], scale=False) == 3


def test_the_budget_holds_without_a_plan_and_counts_retries(server):
    server.script = [Reply({}, 503)]
    source = with_total("flickr", server, max_queries=3)
    with pytest.raises(SourceError, match="the 3 that --max-queries allows"):
        source.frequencies(TERMS)
    assert len(server.requests) == 3
    assert source.frequencies(TERMS[:2]).tolist() == [2, 3]


def test_an_interrupted_run_resumes(server):
    with pytest.raises(SourceError):
        with_total("flickr", server, max_queries=2).frequencies(TERMS)
    assert with_total("flickr", server).frequencies(TERMS).tolist() == [2, 3, 0]
    assert len(server.requests) == 3


def test_old_counts_are_asked_again_once_unless_offline(server):
    counts = run(with_total("flickr", server))[1]
    assert run(with_total("flickr", server, max_age_days=0, offline=True)) == (0, counts)
    assert run(with_total("flickr", server, max_age_days=0)) == (32, counts)
    assert len(server.requests) == 2 * 21


def wiki_error(code):
    return {"error": {"code": code, "info": "It went wrong."}}


TIMED_OUT = {"warnings": {"search": {"warnings": "Timed out"}}, "query": {"searchinfo": {"totalhits": 1}}}
RESPELLED = {"organic_results_state": "Some results for exact spelling but showing fixed spelling"}


@pytest.mark.parametrize(
    ("engine", "reply", "cause", "attempts"),
    [
        ("mediawiki", wiki_error("cirrussearch-query-too-long"), "too-long: It went wrong", 1),
        ("mediawiki", wiki_error("cirrussearch-too-busy-error"), "too-busy", ATTEMPTS),
        ("mediawiki", TIMED_OUT, "partial: Timed out", ATTEMPTS),
        ("mediawiki", {"query": {"search": []}}, "no count", 1),
        ("mediawiki", [], "no count", 1),
        ("mediawiki", b"<html>Sign in</html>", "not JSON", ATTEMPTS),
        ("mediawiki", Reply(b"<html>", 502), "HTTP 502: Bad Gateway", ATTEMPTS),
        *(
            ("flickr", {"stat": "ok", "photos": {"total": total}}, "no count", 1)
            for total in ("", None, -1, True, "many", 1.5, "9" * 400)
        ),
        ("flickr", {"stat": "fail", "code": 105, "message": "Unavailable"}, "error 105", ATTEMPTS),
        ("flickr", {"stat": "fail", "code": 3, "message": "Parameterless"}, "error 3", 1),
        ("serpapi:yahoo", serpapi({}), "no count", 1),
        ("serpapi:google", serpapi({"total_results": 0}, organic_results=[{}]), "counts 0", 1),
        ("serpapi:google", serpapi(TEN, serpapi_pagination={"next": "page 2"}), "counts 10", 1),
        ("serpapi:google", serpapi(TEN, pagination={"next": "page 2"}), "counts 10", 1),
        ("serpapi:google", serpapi(TEN, organic_results=[{}] * 11), "counts 10", 1),
        ("mediawiki", {"query": {"searchinfo": CAPPED}}, "approximate", 1),
        ("serpapi:google", serpapi(RESPELLED | {"total_results": 9}), "another spelling", 1),
        ("serpapi:google", serpapi({}, error="Something broke"), "Something broke", 1),
        ("serpapi:google", {"search_metadata": {"status": "Processing"}}, "Processing", 1),
        ("serpapi:google", Reply({"error": "Missing query"}, 400), "HTTP 400: Missing query", 1),
        ("serpapi:google", Reply({"error": "Try later"}, 503), "HTTP 503: Try later", ATTEMPTS),
    ],
)
def test_a_failed_query_is_not_zero_not_cached_and_not_repeated(server, engine, reply, cause, attempts):
    server.script = [reply] * attempts
    source = with_total(engine, server)
    for _ in range(2):
        with pytest.raises(SourceError, match=cause):
            source.frequencies(["storm"])
    assert len(server.requests) == attempts
    assert cache.usage() == []
    assert source.frequencies(["joy"]).tolist() == [2]
    assert with_total(engine, server).frequencies(["storm"]).tolist() == [3]


@pytest.mark.parametrize(
    ("engine", "reply", "cause", "attempts"),
    [
        ("flickr", {"stat": "fail", "code": 100, "message": "Invalid API Key"}, "Invalid API Key", 1),
        ("serpapi:bing", Reply({"error": "Invalid API key."}, 401), "HTTP 401: Invalid API key", 1),
        ("serpapi:bing", Reply({"error": "No searches left."}, 429), "No searches left", ATTEMPTS),
        ("mediawiki", Reply(b"Slow down", 429, [("Retry-After", 3600)]), "pause of 3,600 seconds", 1),
        ("mediawiki", Reply(b"", 301, [("Location", "/new/api.php?a=b")]), r"moved to /new/api.php$", 1),
        ("mediawiki", wiki_error("readapidenied"), "readapidenied", 1),
        ("mediawiki", None, "connection failed", ATTEMPTS),
        ("mediawiki", Reply(b"", 500), "HTTP 500", ATTEMPTS * FAILURES_IN_A_ROW),
    ],
)
def test_a_service_that_is_down_or_refuses_is_left_alone(server, engine, reply, cause, attempts):
    source = with_total(engine, server)
    source.frequencies(["joy"])
    server.respond = lambda request: reply
    for number in range(20):
        with pytest.raises(SourceError, match=cause):
            source.frequencies([f"word{number}"])
    assert len(server.requests) == 1 + attempts
    assert source.frequencies(["joy"]).tolist() == [2]


def test_retries_wait_as_long_as_the_service_asks(server, pauses):
    server.script = [
        Reply(b"Too many requests", 429, [("Retry-After", 60)]),
        Reply(wiki_error("maxlag"), 200, [("Retry-After", 5)]),
        Reply(b"", 503, [("Retry-After", "soon")]),
    ]
    assert with_total("mediawiki", server).frequencies(["storm"]).tolist() == [3]
    assert pauses == [60, 5, 2]


def test_a_silent_service_times_out(server):
    released = threading.Event()
    server.respond = lambda request: released.wait() and None
    try:
        with pytest.raises(SourceError, match=r"no reply in 0\.02 seconds"):
            source_of(spec_of("flickr", server) + ",timeout=0.02").frequencies(["storm"])
    finally:
        released.set()


@pytest.mark.parametrize(
    ("spec", "rate"), [("wikipedia", (3, 1000)), ("flickr", (1, 1000)), ("flickr,rate=0.1", (1, 10_000))]
)
def test_each_service_has_its_rate_limit(spec, rate):
    [bucket] = source_of(spec, offline=True)._engine.http._limiter.buckets()
    assert [(limit.limit, limit.interval) for limit in bucket.rates] == [rate]


@pytest.mark.parametrize("engine", ["flickr", "serpapi:google"])
@pytest.mark.parametrize("failure", [None, Reply({"error": f"Bad key {KEY} in {quote_plus(KEY)}"}, 401)])
def test_the_key_is_sent_and_shows_nowhere(server, caplog, engine, failure):
    caplog.set_level(logging.DEBUG)
    source = with_total(engine, server)
    source.frequencies(["joy"])
    server.respond = lambda request: failure
    with pytest.raises(SourceError) as raised:
        source.frequencies(["storm"])
    assert server.requests[0].params["api_key"] == KEY
    assert "api_key=***" in caplog.text
    stored = cache.cache_file().read_text("latin-1")
    assert "k3y" not in "".join([source.name, caplog.text, stored, *traceback.format_exception(raised.value)])


def test_a_key_is_needed_only_to_send(server, monkeypatch):
    counts = run(with_total("flickr", server))[1]
    monkeypatch.delenv("FLICKR_API_KEY")
    assert run(with_total("flickr", server)) == (0, counts)
    with pytest.raises(SourceError, match="FLICKR_API_KEY is not set"):
        with_total("flickr", server).plan(["beach"], [])


def test_wikipedia_needs_a_contact(monkeypatch):
    monkeypatch.delenv("TAGGER_CONTACT", raising=False)
    source = source_of("wikipedia:DE")
    assert (source.name, source._engine.url) == ("wikipedia:de", "https://de.wikipedia.org/w/api.php")
    with pytest.raises(SourceError, match="TAGGER_CONTACT is not set"):
        source.plan(["joy"], [])


def test_the_contact_goes_to_wikis_only(server, monkeypatch):
    monkeypatch.setenv("TAGGER_CONTACT", "zoë@example.org")
    for engine in ("mediawiki", "flickr"):
        with_total(engine, server).frequencies(["joy"])
    agents = [request.headers["User-Agent"] for request in server.requests]
    assert agents == [f"{http.USER_AGENT} (zo%C3%AB@example.org)", http.USER_AGENT]


def test_a_wikis_total(server):
    spec = spec_of("mediawiki", server)
    assert (source_of(spec).total, source_of(spec + ",namespace=6").total) == (20, 40)
    server.script = [{"query": {"statistics": {"pages": 7, "articles": 0}}}]
    assert source_of(spec, max_age_days=0).total == 7
    server.script = [{"query": {"statistics": {"pages": 70, "articles": 1}}}]
    with pytest.raises(SourceError, match="in 10 documents, but M is 1; give M with"):
        source_of(spec, max_age_days=0).frequencies(["london"])


def test_total_changes_the_fingerprint_and_shares_the_cache():
    plain, other = source_of("flickr"), source_of("flickr,total=5e9,rate=2")
    assert (plain.name, other.name, other.total) == ("flickr", "flickr", 5e9)
    assert plain.fingerprint != other.fingerprint


@pytest.mark.parametrize("spec", ["bundled", "flickr.counts", "./flickr", "wikipedia/x", r"c:\a", "", "a b"])
def test_other_specs_name_no_engine(spec):
    assert source_of(spec) is None


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("serpapi", "choose serpapi:google"),
        ("flickr:hunter2", "FLICKR_API_KEY"),
        ("flickr,key=hunter2", "no setting key"),
        ("flickr,total=0", "above 0"),
        ("flickr,total=nan", "above 0"),
        ("flickr,rate=fast", "above 0"),
        ("wikipedia:example.org/", "language code"),
        ("mediawiki", "needs an address"),
        ("mediawiki:ftp://example.org", "needs an address"),
        ("mediawiki:http://example.org/api.php?token=hunter2", "no credentials"),
        ("opensearch:http://admin:hunter2@example.org/books", "no credentials"),
        ("opensearch:http://example.org:hunter2/books", "needs an address"),
        ("opensearch:http://example.org:9200/", "needs an index"),
        ("opensearch:http://example.org:9200/books/_doc/1", "needs an index"),
    ],
)
def test_a_wrong_spec_is_explained_without_being_repeated(spec, cause):
    with pytest.raises(UsageError, match=cause) as raised:
        source_of(spec)
    assert "hunter2" not in str(raised.value)


PLUG_IN = """
from tagger.counts.engines.engine import Engine

class Letters(Engine):
    total = 100

    def count(self, terms):
        return len(self.argument) + min(map(len, terms))
"""


def test_a_plug_in_gets_the_cache_and_the_budget(tmp_path, monkeypatch):
    (tmp_path / "letters_engine.py").write_text(PLUG_IN)
    (metadata := tmp_path / "letters-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: letters\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[tagger.engines]\nletters = letters_engine:Letters\n")
    monkeypatch.syspath_prepend(tmp_path)
    source = source_of("letters:ab", max_queries=3)
    assert source.joint([("joy", "storm")]).tolist() == [5]
    with pytest.raises(SourceError, match="--max-queries"):
        source.frequencies(["fear"])
    assert source_of("letters:ab", offline=True).frequencies(["storm"]).tolist() == [7]


def test_processes_share_a_new_cache():
    program = (
        "import sys; from tagger.counts.engines.cache import Cache\n"
        "for n in range(25): Cache('s').save_counts({(sys.argv[1], str(n)): n}); Cache('s').counts([()])"
    )
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: subprocess.run([sys.executable, "-c", program, name], check=True), "abcd"))
    assert [entry.counts for entry in cache.usage()] == [100]


def test_cache_info_and_clear(server, cli):
    assert cli("cache", "info", "--format", "json").stdout == "[]\n"
    for engine in ("flickr", "mediawiki"):
        with_total(engine, server).frequencies([f"private{engine}", "joy"])
    listed = cli("cache", "info", "--format", "jsonl").lines
    wiki = f"mediawiki:{server.url}/w/api.php"
    assert [(row["source"], row["counts"]) for row in listed] == [(f"flickr,url={server.url}", 2), (wiki, 2)]
    assert "2 cached counts" in cli("cache", "clear", spec_of("flickr", server)).stderr
    assert [entry.source for entry in cache.usage()] == [wiki]
    assert b"privateflickr" not in cache.cache_file().read_bytes()
    cli("cache", "clear", "flicker", status=2)
    cli("cache", "clear")
    assert cache.usage() == []


def test_a_damaged_cache_is_named_and_can_be_cleared(server):
    with_total("flickr", server).frequencies(["joy"])
    cache.cache_file().write_bytes(b"not a database" * 100)
    with pytest.raises(SourceError, match="damaged; `tagger cache clear`"):
        with_total("flickr", server).frequencies(["joy"])
    cache.clear()
    assert with_total("flickr", server).frequencies(["joy"]).tolist() == [2]
