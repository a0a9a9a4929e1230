"""Several count sources as one, for uses that need a single f(x), f(x,y) and M."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.counts.source import CountSource
from tagger.model import digest
from tagger.pming import Floats, Scale, source_scale
from tagger.terms.rules import TermRules


class Weighted(NamedTuple):
    source: CountSource
    weight: float


class Pool(CountSource):
    """The counts of one corpus that holds each source's documents as many times as its weight."""

    def __init__(self, parts: Sequence[Weighted]) -> None:
        self._parts = parts
        self.name = " + ".join(source.name for source, _ in parts)
        self.remote = any(source.remote for source, _ in parts)

    @property
    def fingerprint(self) -> str:
        return digest([(source.fingerprint, weight) for source, weight in self._parts])

    @property
    def rules(self) -> TermRules:
        return self._parts[0].source.rules

    @property
    def total(self) -> float:
        return sum(weight * source.total for source, weight in self._parts)

    @property
    def scale(self) -> Scale:
        return source_scale(*(source.scale for source, _ in self._parts))

    def frequencies(self, terms: Sequence[str]) -> Floats:
        sums: Floats = np.sum([weight * source.frequencies(terms) for source, weight in self._parts], axis=0)
        return sums

    def joint(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        stored, assumed = np.zeros(len(pairs)), np.zeros(len(pairs))
        for source, weight in self._parts:
            counts = source.joint(pairs)
            f_x, f_y = (source.frequencies([pair[side] for pair in pairs]) for side in (0, 1))
            stored += weight * np.nan_to_num(counts)
            assumed += weight * np.isnan(counts) * f_x * f_y / source.total
        return np.where((stored == 0) & (assumed > 0), np.nan, stored + assumed)

    def plan(self, terms: Sequence[str], pairs: Sequence[tuple[str, str]], *, scale: bool = True) -> int:
        return sum(source.plan(terms, pairs, scale=scale) for source, _ in self._parts)


def pool(parts: Sequence[Weighted]) -> CountSource:
    return parts[0].source if len(parts) == 1 else Pool(parts)
