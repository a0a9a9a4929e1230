"""A count source over OpenSearch, which answers for whole grids of terms at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial

import numpy as np

from tagger.counts.engines.cache import Query
from tagger.counts.engines.grids import Grid, KnownPairs, Wanted, cover
from tagger.counts.engines.http import Unavailable
from tagger.counts.engines.opensearch import MOST_TERMS_A_SIDE, Json, OpenSearch, unpack_rules
from tagger.counts.engines.probes import MANY_PROBES
from tagger.counts.engines.source import EVERY_DOCUMENT, EngineSource, distinct_terms
from tagger.counts.source import Group, Pooled
from tagger.errors import SourceError
from tagger.model import digest
from tagger.pming import Bools, Floats
from tagger.settings import EngineSettings
from tagger.terms.rules import TermRules

Batch = tuple[str, ...]


class OpenSearchSource(EngineSource):
    """The whole plan is fetched at the first need, so that the requests are full however items are batched.

    The index decides how terms are spelled, so `rules` and `fingerprint` cost one request
    until its description is cached. That request holds no terms.
    """

    _probes = MANY_PROBES

    def __init__(self, engine: OpenSearch, settings: EngineSettings, rules: TermRules) -> None:
        super().__init__(engine, settings, rules)
        self._index = engine
        self._pairs = KnownPairs(self._cache)
        self._verified = False
        self._planned_batches: list[Batch] = []
        self._planned_grids: list[Grid] = []
        self._failed_terms: dict[str, SourceError] = {}
        self._failed_grids: list[tuple[Grid, SourceError]] = []

    @property
    def fingerprint(self) -> str:
        return digest(super().fingerprint, self._description["ids"])

    @cached_property
    def rules(self) -> TermRules:
        loaded = self._description["loaded"]
        return unpack_rules(loaded) if loaded else self._rules

    def joint(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        self.frequencies(distinct_terms(pairs))
        self._fetch_pairs(self._by_term(pairs))
        hits = self._pairs.hits
        return np.array([hits[self._spell(x)].get(self._spell(y), 0) for x, y in pairs], dtype=float)

    def pooled(self, terms: Sequence[str], groups: Sequence[Group], wanted: Bools | None = None) -> Pooled:
        if wanted is not None and not wanted.all():
            return super().pooled(terms, groups, wanted)
        self.frequencies([*terms, *distinct_terms(groups)])
        columns = defaultdict(list)
        for column, group in enumerate(groups):
            for seed in group:
                columns[self._spell(seed)].append(column)
        seeds = set(filter(self._may_occur, columns))
        self._fetch_pairs({x: seeds for x in map(self._spell, terms) if self._may_occur(x)})
        sums = np.zeros((len(terms), len(groups)))
        for row, term in enumerate(terms):
            hits = self._pairs.hits[self._spell(term)]
            for seed in hits.keys() & seeds:
                for column in columns[seed]:
                    sums[row, column] += hits[seed]
        return Pooled.of(sums)

    @cached_property
    def _description(self) -> Json:
        description: Json | None = self._cache.description()
        if description is None:
            description = self._gate.ask("description", self._index.describe)
            self._cache.save_description(description)
            self._verified = True
        self._index.loaded = description["loaded"]
        return description

    def _verify(self) -> None:
        """Counts from an index that was made anew must not be mixed with those from before."""
        cached = self._description
        if self._verified:
            return

        def compare() -> None:
            current = self._index.describe()
            self._cache.save_description(current)
            if current != cached:
                raise Unavailable("the index was replaced, so its cached counts were dropped; run again")

        self._gate.ask("description", compare)
        self._verified = True

    def _spelling(self, term: str) -> str:
        return term if self._description["loaded"] else super()._spelling(term)

    def _plan(self, singles: list[Query], pairs: Sequence[tuple[str, str]]) -> int:
        self._failed_terms, self._failed_grids = {}, []
        self._planned_batches = self._batches(singles)
        self._planned_grids = self._grids(self._pairs.missing(self._by_term(pairs)))
        requests = len(self._planned_batches) + len(self._planned_grids)
        verifies = not self._verified and bool(requests or self._uncached([EVERY_DOCUMENT]))
        return requests + verifies

    def _by_term(self, pairs: Iterable[tuple[str, str]]) -> Wanted:
        partners = defaultdict(set)
        for x, y in pairs:
            partners[x].add(y)
        absent = {y for y in set(partners).union(*partners.values()) if not self._may_occur(self._spell(y))}
        return {x: ys - absent for x, ys in partners.items() if x not in absent}

    def _batches(self, queries: Sequence[Query]) -> list[Batch]:
        size = min(MOST_TERMS_A_SIDE, self._index.buckets)
        terms = tuple(term for (term,) in queries)
        return [terms[start : start + size] for start in range(0, len(terms), size)]

    def _grids(self, wanted: Wanted) -> list[Grid]:
        return list(cover(wanted, buckets=self._index.buckets, side=MOST_TERMS_A_SIDE))

    def _fetch(self, query: Query) -> None:
        self._verify()
        super()._fetch(query)

    def _fetch_frequencies(self, queries: Sequence[Query]) -> None:
        if not queries:
            return
        self._verify()
        while self._planned_batches:
            with suppress(SourceError):  # Raised below, for the items that need these terms.
                self._fetch_batch(self._planned_batches.pop(0))
        queries = self._uncached(queries)
        for (term,) in queries:
            if term in self._failed_terms:
                raise self._failed_terms[term].with_traceback(None)
        for batch in self._batches(queries):
            self._fetch_batch(batch)

    def _fetch_batch(self, batch: Batch) -> None:
        try:
            counts = self._gate.ask(batch, partial(self._index.each, batch))
            self._keep({(term,): hits for term, hits in counts.items()})
        except SourceError as error:
            self._failed_terms |= dict.fromkeys(batch, error)
            raise

    def _fetch_pairs(self, wanted: Wanted) -> None:
        if not self._pairs.missing(wanted):
            return
        self._verify()
        while self._planned_grids:
            with suppress(SourceError):
                self._fetch_grid(self._planned_grids.pop(0))
        missing = self._pairs.missing(wanted)
        for grid, error in self._failed_grids:
            if any(not missing[x].isdisjoint(grid.ys) for x in missing.keys() & grid.xs):
                raise error.with_traceback(None)
        for grid in self._grids(missing):
            self._fetch_grid(grid)

    def _fetch_grid(self, planned: Grid) -> None:
        grid = Grid(*(tuple(filter(self._may_occur, side)) for side in planned))
        try:
            if grid.xs and grid.ys:
                self._pairs.keep(grid, self._gate.ask(grid, partial(self._index.cross, *grid)))
        except SourceError as error:
            self._failed_grids.append((grid, error))
            raise
