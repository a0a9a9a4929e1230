"""PMING between terms, exactly as defined: no seeds, no smoothing."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from tagger.counts.source import CountSource
from tagger.counts.table import CountTable
from tagger.errors import UsageError
from tagger.pming import Pairs
from tagger.settings import DEFAULT_RHO
from tagger.terms.arrays import summed
from tagger.terms.extract import Extractor


class PairDistance(NamedTuple):
    x: str
    y: str
    f_x: float
    f_y: float
    #: None for a pair that a table pruned.
    f_xy: float | None
    m: float
    pmi: float | None
    ngd: float | None
    mu1: float
    mu2: float
    pming: float


def count_pairs(source: CountSource, pairs: Sequence[tuple[str, str]]) -> Pairs:
    """The counts of pairs that are already spelled as terms."""
    xs, ys = [x for x, _ in pairs], [y for _, y in pairs]
    same = [x == y for x, y in pairs]
    return Pairs(source.frequencies(xs), source.frequencies(ys), source.joint(pairs), source.total, same=same)


def spell_pairs(extractor: Extractor, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    # Punctuation alone spells as nothing, and two such words must not pass for one term.
    return [(extractor.spell(x) or x, extractor.spell(y) or y) for x, y in pairs]


def plan_pairs(
    source: CountSource, extractor: Extractor, pairs: Sequence[tuple[str, str]], *, given: bool = False
) -> int:
    """The requests that `measure_pairs` would send."""
    spelled = spell_pairs(extractor, pairs)
    return source.plan(sorted({term for pair in spelled for term in pair}), spelled, scale=not given)


def check_context(pairs: Sequence[tuple[str, str]]) -> None:
    if len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) < 2:
        raise UsageError("--context given needs more than one pair: alone, any related pair gets 1 - rho")


def measure_pairs(
    source: CountSource,
    extractor: Extractor,
    pairs: Sequence[tuple[str, str]],
    *,
    rho: float = DEFAULT_RHO,
    given: bool = False,
) -> list[PairDistance]:
    """With `given`, these pairs are the context; otherwise the source's whole vocabulary is."""
    spelled = spell_pairs(extractor, pairs)
    if given:
        check_context(spelled)
    counts = count_pairs(source, spelled)
    scale = counts.scale() if given else source.scale
    joint = np.where(counts.pruned, np.nan, counts.f_xy)
    columns = counts.f_x, counts.f_y, joint, counts.pmi, counts.ngd, counts.pming(scale, rho)
    return [
        PairDistance(
            *pair,
            _count(f_x),
            _count(f_y),
            None if math.isnan(f_xy) else _count(f_xy),
            _count(counts.m),
            None if math.isnan(pmi) else pmi,
            None if math.isnan(ngd) else ngd,
            *scale,
            pming,
        )
        for pair, (f_x, f_y, f_xy, pmi, ngd, pming) in zip(pairs, np.transpose(columns).tolist(), strict=True)
    ]


def nearest(
    table: CountTable, terms: Sequence[str], limit: int, *, rho: float = DEFAULT_RHO
) -> list[tuple[str, float]]:
    """The terms closest to a group of spelled terms, by its pooled counts, with their distances."""
    ids = np.unique(table.ids(terms))
    ids = ids[ids >= 0]
    if not len(ids):
        return []
    frequencies, rows = table.term_frequencies, list(map(table.row, ids.tolist()))
    partners, counts = map(np.concatenate, zip(*rows, strict=True))
    found, joint = summed(partners, counts) if rows[1:] else (partners, counts)
    others = ~np.isin(found, ids)
    found, joint = found[others], joint[others]
    distances = Pairs(frequencies[found], frequencies[ids].sum(), joint, table.total).pming(table.scale, rho)
    order = np.argsort(distances, kind="stable")
    ranked = zip(map(table.terms.__getitem__, found[order]), map(float, distances[order]), strict=True)
    return list(islice((pair for pair in ranked if not table.rules.is_negated(pair[0])), limit))


def _count(value: float) -> float:
    return int(value) if value == int(value) else value
