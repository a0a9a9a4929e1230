"""A count source over any engine: one count a request, through the cache and within the budget."""

import time
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import combinations

import numpy as np

from tagger.counts.engines.cache import Cache, Query
from tagger.counts.engines.engine import Engine, as_count
from tagger.counts.engines.gate import Gate
from tagger.counts.engines.probes import FEW_PROBES
from tagger.counts.source import CountSource
from tagger.errors import SourceError
from tagger.model import digest
from tagger.pming import Floats, Pairs, Scale, source_scale
from tagger.settings import EngineSettings
from tagger.terms.rules import TermRules

EVERY_DOCUMENT: Query = ()
_SECONDS_A_DAY = 86_400
# A wiki's figure for M is only close, so the commonest words may pass it a little.
_MOST_HITS_PER_DOCUMENT = 1.5


class EngineSource(CountSource):
    remote = True
    _probes: Sequence[str] = FEW_PROBES

    def __init__(self, engine: Engine, settings: EngineSettings, rules: TermRules) -> None:
        self.name = engine.name
        self.seed_limit = engine.seed_limit
        self._engine = engine
        self._rules = rules
        self._gate = Gate(engine, settings)
        # Fixed now, so that no count expires between the plan and its use.
        since = 0 if settings.offline else time.time() - settings.max_age_days * _SECONDS_A_DAY
        self._cache = Cache(self.name, since)
        # The empty spelling stands for every term that the engine cannot hold.
        self._hits: dict[Query, int] = {("",): 0}
        self._spell = cache(self._spelling)

    @property
    def fingerprint(self) -> str:
        return digest(self.name, self._engine.total, self._probes, self.rules.digest)

    @property
    def rules(self) -> TermRules:
        return self._rules

    @property
    def total(self) -> float:
        if self._engine.total is not None:
            return self._engine.total
        for query in self._uncached([EVERY_DOCUMENT]):
            self._fetch(query)
        return self._hits[EVERY_DOCUMENT]

    @cached_property
    def scale(self) -> Scale:
        pairs = list(combinations(self._probes, 2))
        f = dict(zip(self._probes, self.frequencies(self._probes), strict=True))
        f_x, f_y = [f[x] for x, _ in pairs], [f[y] for _, y in pairs]
        return source_scale(Pairs(f_x, f_y, self.joint(pairs), self.total).scale())

    def frequencies(self, terms: Sequence[str]) -> Floats:
        total = self.total
        queries = [(self._spell(term),) for term in terms]
        self._fetch_frequencies(self._uncached(queries))
        hits = np.array([self._hits[query] for query in queries], dtype=float)
        if self._engine.total is None and hits.max(initial=0) > total * _MOST_HITS_PER_DOCUMENT:
            raise SourceError(
                f"{self.name}: a term is in {hits.max():,.0f} documents, but M is {total:,.0f}; "
                + ("give M with ,total=N or " if "total" in self._engine.settings else "")
                + "ask again with --max-age 0"
            )
        return hits

    def joint(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        self.frequencies(distinct_terms(pairs))
        queries = [self._pair_query(x, y) for x, y in pairs]
        for query in self._uncached(queries):
            self._fetch(query)
        return np.array([self._hits[query] for query in queries], dtype=float)

    def plan(self, terms: Sequence[str], pairs: Sequence[tuple[str, str]], *, scale: bool = True) -> int:
        """An upper bound, as the pairs of a term that turns out to have no hits are not asked for.

        `scale` tells whether the run will use it.
        """
        self._gate.forget_failures()
        if not terms and not pairs:
            return 0
        if scale:
            pairs = [*pairs, *combinations(self._probes, 2)]
        singles = self._uncached((self._spell(term),) for term in (*terms, *distinct_terms(pairs)))
        requests = self._plan(singles, pairs)
        if self._engine.total is None:
            requests += len(self._uncached([EVERY_DOCUMENT]))
        self._gate.approve(requests)
        return requests

    def _plan(self, singles: list[Query], pairs: Sequence[tuple[str, str]]) -> int:
        return len({*singles, *self._uncached(self._pair_query(x, y) for x, y in pairs)})

    def _spelling(self, term: str) -> str:
        # Only counts made with our own rules mark negation.
        return "" if self.rules.is_negated(term) else self._engine.normalise(term)

    def _may_occur(self, spelling: str) -> bool:
        return self._hits.get((spelling,)) != 0

    def _pair_query(self, x: str, y: str) -> Query:
        query = tuple(sorted({self._spell(x), self._spell(y)}))
        return query if all(map(self._may_occur, query)) else ("",)

    def _uncached(self, queries: Iterable[Query]) -> list[Query]:
        """Read what the cache has, and return the rest, each once."""
        unread = dict.fromkeys(query for query in queries if query not in self._hits)
        if unread:
            self._hits |= self._cache.counts(unread)
        return [query for query in unread if query not in self._hits]

    def _fetch_frequencies(self, queries: Sequence[Query]) -> None:
        for query in queries:
            self._fetch(query)

    def _fetch(self, query: Query) -> None:
        self._keep({query: self._gate.ask(query, partial(self._count, query))})

    def _count(self, query: Query) -> int:
        hits = as_count(self._engine.count(query))
        if query == EVERY_DOCUMENT and not hits:
            raise SourceError("it holds no documents")
        return hits

    def _keep(self, counts: dict[Query, int]) -> None:
        self._cache.save_counts(counts)
        self._hits |= counts


def distinct_terms(groups: Collection[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(term for group in groups for term in group))
