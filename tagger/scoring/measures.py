"""PMING, and the measures that its paper compares it with, as proximities in [0, 1]."""

import numpy as np

from tagger.pming import Floats, Pairs, Scale, chance_proximity
from tagger.settings import Measure


def proximity(measure: Measure, pairs: Pairs, scale: Scale, rho: float) -> Floats:
    """1 for a term with itself, and 0 where the measure is undefined."""
    if measure is Measure.PMING:
        return 1 - pairs.pming(scale, rho)
    with np.errstate(divide="ignore", invalid="ignore"):
        if measure is Measure.PMI:
            values = pairs.pmi / scale.mu1 if scale.mu1 > 0 else np.zeros_like(pairs.pmi)
        elif measure is Measure.NGD:
            values = 1 - pairs.ngd / scale.mu2 if scale.mu2 > 0 else np.ones_like(pairs.ngd)
        elif measure is Measure.CONFIDENCE:
            values = pairs.f_xy / pairs.f_x
        else:
            # The signed root of chi-squared over M: it orders pairs as chi-squared does, and is at most 1.
            spread = pairs.chance * (1 - pairs.f_x / pairs.m) * (1 - pairs.f_y / pairs.m) * pairs.m
            values = (pairs.f_xy - pairs.chance) / np.sqrt(spread)
    return np.where(pairs.same, 1.0, np.where(pairs.defined, np.clip(np.nan_to_num(values), 0, 1), 0.0))


def beyond_chance(measure: Measure, values: Floats, pairs: Pairs, scale: Scale, rho: float) -> Floats:
    """The pairs' proximities, stretched so that chance is 0 and the closest pair stays 1."""
    floor: Floats | float = 0.0
    if measure is Measure.CONFIDENCE:
        floor = np.minimum(pairs.f_y / pairs.m, 0.999)
    elif measure in (Measure.PMING, Measure.NGD):
        floor = chance_proximity(scale, rho if measure is Measure.PMING else 0)
    return (values - floor) / (1 - floor)
