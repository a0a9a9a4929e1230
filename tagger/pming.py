"""The PMING distance (Franzoni, arXiv 1701.02163) and its parts, over arrays of hit counts.

docs/method.md gives the formulas and how each case that the paper leaves open is settled.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


class Scale(NamedTuple):
    """The largest PMI (mu1) and NGD (mu2) among the pairs of a context."""

    mu1: float
    mu2: float


class Pairs:
    """Hit counts of pairs of terms, made consistent, with their PMI and NGD.

    The arguments broadcast. NaN in `f_xy` marks a pair that a table pruned, and `same` marks x = y.
    `pmi` and `ngd` are NaN where they are undefined.
    """

    def __init__(
        self, f_x: ArrayLike, f_y: ArrayLike, f_xy: ArrayLike, m: float, *, same: ArrayLike = False
    ) -> None:
        self.m = m
        self.f_x: Floats = np.minimum(np.asarray(f_x, dtype=float), m)
        self.f_y: Floats = np.minimum(np.asarray(f_y, dtype=float), m)
        self.same: Bools = np.asarray(same, dtype=bool)
        rarer, commoner = np.minimum(self.f_x, self.f_y), np.maximum(self.f_x, self.f_y)
        joint = np.asarray(f_xy, dtype=float)
        self.pruned: Bools = np.isnan(joint)
        with np.errstate(divide="ignore", invalid="ignore"):
            self.chance: Floats = self.f_x * self.f_y / m
            self.f_xy: Floats = np.where(self.pruned, self.chance, np.minimum(joint, rarer))
            self.defined: Bools = (rarer > 0) & (rarer < m) & (self.f_xy > 0)
            self.pmi: Floats = np.where(self.defined, np.log(self.f_xy / self.chance), np.nan)
            # At chance NGD is 1, and rounding errors must not order such pairs.
            ngd = np.where(self.pruned, 1.0, np.log(commoner / self.f_xy) / np.log(m / rarer))
            self.ngd: Floats = np.where(self.defined, ngd, np.nan)

    def scale(self) -> Scale:
        """mu1 and mu2 with these pairs as the context; 0 for both when no pair takes part."""
        counted = self.defined & ~self.pruned & ~self.same
        if not counted.any():
            return Scale(0.0, 0.0)
        pmi, ngd, counted = np.broadcast_arrays(self.pmi, self.ngd, counted)
        return Scale(float(pmi[counted].max()), float(ngd[counted].max()))

    def pming(self, scale: Scale, rho: float) -> Floats:
        """The distance of each pair, in [0, 1]."""
        pmi_part = rho * (1 - self.pmi / scale.mu1) if scale.mu1 > 0 else rho
        ngd_part = (1 - rho) * self.ngd / scale.mu2 if scale.mu2 > 0 else 0.0
        distance = np.where(self.defined, np.clip(pmi_part + ngd_part, 0, 1), 1.0)
        return np.where(self.same, 0.0, distance)


def source_scale(*scales: Scale) -> Scale:
    """A source's constants from the scales of its parts: their maxima, and at least 1."""
    return Scale(max([1.0, *(s.mu1 for s in scales)]), max([1.0, *(s.mu2 for s in scales)]))


def chance_proximity(scale: Scale, rho: float) -> float:
    """The proximity of two terms that meet exactly as often as chance predicts."""
    return (1 - rho) * (1 - 1 / scale.mu2)
