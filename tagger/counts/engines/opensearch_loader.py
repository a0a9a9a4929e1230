"""Fills a new OpenSearch index with a corpus, spelled as our terms."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from tagger.counts.engines.cache import Cache
from tagger.counts.engines.http import Busy, quote_reply
from tagger.counts.engines.opensearch import META_KEY, TERMS_FIELD, OpenSearch, pack_rules
from tagger.counts.engines.spec import Spec
from tagger.counts.languages import stored_rules
from tagger.errors import SourceError, UsageError
from tagger.limits import MEGABYTE
from tagger.terms.rules import TermRules

_BULK_BYTES = 2 * MEGABYTE


def load_corpus(spec: str, documents: Iterable[Sequence[str]], rules: TermRules) -> int:
    """Create the index and return how many documents it holds. Each document is its distinct terms.

    An index that exists is never touched, and one that could not be filled is removed again.
    """
    parsed = Spec.parse(spec)
    if parsed is None or parsed.entry_point.load() is not OpenSearch:
        raise UsageError("a corpus can be loaded only into opensearch:URL/INDEX")
    if "field" in parsed.settings:
        raise UsageError(f"{parsed.engine}: field is for an index that exists, and loading makes a new one")
    index = OpenSearch(parsed)
    try:
        _create(index)
        try:
            total = _fill(index, documents, rules)
        except BaseException:
            with suppress(SourceError):
                index.http.request("DELETE", index.url)
            raise
        Cache(index.name).save_description(index.describe())
    except SourceError as error:
        raise SourceError(f"{index.name}: {error}") from None
    except (LookupError, TypeError, AttributeError):
        raise SourceError(f"{index.name}: the reply is not one of OpenSearch") from None
    return total


def _create(index: OpenSearch) -> None:
    """The cluster itself refuses a name that an index or an alias has."""
    # Until the rules are added, the mark tells readers that documents are missing.
    mappings = {"_meta": {META_KEY: {"format": 1}}, "properties": {TERMS_FIELD: {"type": "keyword"}}}
    try:
        index.http.request("PUT", index.url, _check_acknowledged, json={"mappings": mappings})
    except SourceError as error:
        if "already exists" in str(error):
            raise SourceError("the index exists and was left as it is; choose a new name") from None
        raise


def _fill(index: OpenSearch, documents: Iterable[Sequence[str]], rules: TermRules) -> int:
    total = 0
    vocabulary: set[str] = set()
    for entries in _bulks(documents, vocabulary.update):
        index.http.request(
            "POST",
            f"{index.url}/_bulk",
            _check_bulk,
            params={"filter_path": "errors,items.*.error,items.*.status"},
            headers={"Content-Type": "application/x-ndjson"},
            data="".join(entries).encode(),
        )
        total += len(entries)
    if not total:
        raise SourceError("the corpus has no terms to count")
    index.http.request("POST", f"{index.url}/_refresh")
    index.loaded = {"format": 1, "rules": pack_rules(stored_rules(rules, vocabulary))}
    if (held := index.count(())) != total:
        raise SourceError(f"the index holds {held:,} of {total:,} documents")
    meta = {"_meta": {META_KEY: index.loaded}}
    index.http.request("PUT", f"{index.url}/_mapping", _check_acknowledged, json=meta)
    return total


def _bulks(documents: Iterable[Sequence[str]], note: Callable[[Sequence[str]], None]) -> Iterator[list[str]]:
    entries: list[str] = []
    size = 0
    # A document without terms is no part of M, as in a count table.
    for number, terms in enumerate(filter(None, documents)):
        note(terms)
        # With its own id, a document that a retry sends twice is held once.
        entries.append(f'{{"index":{{"_id":"{number}"}}}}\n{json.dumps({TERMS_FIELD: list(terms)})}\n')
        size += len(entries[-1])
        if size >= _BULK_BYTES:
            yield entries
            entries, size = [], 0
    if entries:
        yield entries


def _check_acknowledged(reply: Any) -> None:
    if not reply["acknowledged"]:
        raise SourceError("the cluster did not confirm the change in time")


def _check_bulk(reply: Any) -> None:
    if reply["errors"]:
        failed = next(item["index"] for item in reply["items"] if "error" in item["index"])
        kind = Busy if failed["status"] in (429, 503) else SourceError
        raise kind(f"a document was refused: {quote_reply(failed['error']['reason'])}")
