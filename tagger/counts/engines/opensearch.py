"""OpenSearch and Elasticsearch: exact counts, many to a request."""

import base64
import json
import os
import zlib
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from requests.auth import HTTPBasicAuth

from tagger.counts.engines.engine import Engine, as_count
from tagger.counts.engines.http import Busy, Unavailable
from tagger.counts.engines.spec import Spec
from tagger.errors import UsageError
from tagger.terms.rules import TermRules

USER, PASSWORD, API_KEY = (f"TAGGER_OPENSEARCH_{name}" for name in ("USER", "PASSWORD", "API_KEY"))
#: In an index that we filled: the keyword field with each document's terms, and our key in `_meta`.
TERMS_FIELD = "terms"
META_KEY = "tagger"
#: Keeps a query under Lucene's default limit of 1,024 clauses.
MOST_TERMS_A_SIDE = 500

Json = dict[str, Any]


class OpenSearch(Engine):
    rate = 50
    timeout = 120
    max_queries = 10_000
    seed_limit = None
    settings = ("field", "buckets")

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        example = f"{spec.engine}:http://localhost:9200/INDEX"
        self.url = self.argument = spec.address(spec.argument, example)
        path = urlsplit(self.url).path
        # A step that starts with "_" is a command, which could change another index.
        if not path or "/_" in path:
            raise UsageError(f"{spec.engine} needs an index, as in {example}")
        #: The default of search.max_buckets is 65,535.
        self.buckets = int(spec.number("buckets", 60_000))
        if self.buckets < 2:
            raise UsageError(f"{spec.engine}: buckets must be at least 2")
        #: What our loader wrote about the index; None for anyone else's. Set from `describe`.
        self.loaded: Json | None = None
        if key := self.secret(API_KEY):
            self.http.session.headers["Authorization"] = b"ApiKey " + os.fsencode(key)
        elif user := os.environ.get(USER):
            password = self.http.hide(os.environ.get(PASSWORD, ""))
            self.http.session.auth = HTTPBasicAuth(os.fsencode(user), os.fsencode(password))

    @property
    def field(self) -> str:
        return TERMS_FIELD if self.loaded else self.spec.settings.get("field", "text")

    def describe(self) -> Json:
        """Which indexes the name stands for, and what our loader wrote there."""
        indexes = self.http.get(self.url).values()
        if not indexes:
            raise Unavailable("no index has this name")
        marks = [index["mappings"].get("_meta", {}).get(META_KEY) for index in indexes]
        if any(marks) and len(marks) > 1:
            raise Unavailable("an index that tagger loaded cannot be searched together with others")
        if marks[0] and "rules" not in marks[0]:
            raise Unavailable("the index is not loaded to its end; wait, or delete it and load it again")
        return {"ids": sorted(index["settings"]["index"]["uuid"] for index in indexes), "loaded": marks[0]}

    def normalise(self, term: str) -> str:
        """Terms travel as JSON values of queries that have no operators."""
        return term

    def count(self, terms: Sequence[str]) -> int:
        filters = [{"exists": {"field": self.field}}, *(self._any_of([term]) for term in terms)]
        hits = as_count(self._search(filters, track_total_hits=True)["hits"]["total"]["value"])
        if not terms and not hits:
            raise Unavailable(f"no document has the field {self.field}; name the text's with ,field=NAME")
        return hits

    def each(self, terms: Sequence[str]) -> dict[str, int]:
        """f(x) of each term."""
        reply = self._search([self._any_of(terms)], aggs={"x": self._split_by(terms)})
        return dict.fromkeys(terms, 0) | self._counts(reply["aggregations"]["x"], terms)

    def cross(self, xs: Sequence[str], ys: Sequence[str]) -> dict[str, dict[str, int]]:
        """f(x,y) of each x with each y, without the zeros."""
        nested = {"x": self._split_by(xs) | {"aggs": {"y": self._split_by(ys)}}}
        reply = self._search([self._any_of(xs), self._any_of(ys)], aggs=nested)
        buckets = self._buckets(reply["aggregations"]["x"], xs)
        return {x: self._counts(buckets[x]["y"], ys) if x in buckets else {} for x in xs}

    def _search(self, filters: list[Json], **body: object) -> Any:
        return self.http.request(
            "POST",
            f"{self.url}/_search",
            _check,
            params={"allow_partial_search_results": "false"},
            json={"size": 0, "query": {"bool": {"filter": filters}}, **body},
        )

    def _phrases(self, terms: Sequence[str]) -> list[Json]:
        return [{"match_phrase": {self.field: term}} for term in terms]

    def _any_of(self, terms: Sequence[str]) -> Json:
        return {"terms": {self.field: terms}} if self.loaded else {"bool": {"should": self._phrases(terms)}}

    def _split_by(self, terms: Sequence[str]) -> Json:
        if self.loaded:
            # Exact, as every shard has room to report every included term.
            return {"terms": {"field": self.field, "include": terms, "size": len(terms)}}
        return {"filters": {"filters": self._phrases(terms)}}

    def _buckets(self, aggregation: Json, terms: Sequence[str]) -> dict[str, Json]:
        buckets = aggregation["buckets"]
        if self.loaded:
            return {bucket["key"]: bucket for bucket in buckets}
        return {term: buckets[position] for position, term in enumerate(terms)}

    def _counts(self, aggregation: Json, terms: Sequence[str]) -> dict[str, int]:
        buckets = self._buckets(aggregation, terms).items()
        return {term: as_count(bucket["doc_count"]) for term, bucket in buckets if bucket["doc_count"] != 0}


def _check(reply: Any) -> None:
    """Partial counts come with HTTP 200."""
    shards = reply["_shards"]
    if reply["timed_out"]:
        raise Busy("the search timed out, so its counts are partial")
    if not shards["total"]:
        raise Unavailable("no index has this name")
    if (
        shards["failed"]
        or shards["successful"] < shards["total"]
        or reply.get("_clusters", {}).get("skipped")
    ):
        raise Busy("not every shard answered, so the counts are partial")


def pack_rules(rules: TermRules) -> str:
    """Compressed, since every node of a cluster holds every mapping."""
    return base64.b64encode(zlib.compress(json.dumps(rules.to_json()).encode())).decode()


def unpack_rules(loaded: Mapping[str, Any]) -> TermRules:
    return TermRules.from_json(json.loads(zlib.decompress(base64.b64decode(loaded["rules"]))))
