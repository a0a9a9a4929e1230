"""The little sparse arithmetic that scoring needs. Importing SciPy would take longer than a small run."""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]


def expand_ranges(starts: Integers, stops: Integers) -> tuple[Integers, Integers]:
    """Every position in the ranges, in order, after the number of the range that it comes from."""
    sizes = stops - starts
    origin = np.arange(len(sizes)).repeat(sizes)
    return origin, np.arange(len(origin)) + (stops - sizes.cumsum())[origin]


def run_starts(keys: Integers) -> Integers:
    """Where each run of equal keys begins."""
    return _opens_run(keys).nonzero()[0]


def places_in_runs(keys: Integers) -> Integers:
    """Each key's place, from 0, within its run of equal keys."""
    return np.arange(len(keys)) - latest(_opens_run(keys))


def numbered(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct keys in order, and each key's place among them. Quicker than `np.unique`."""
    # With its place in the low bits, since sorting is several times quicker than `argsort`.
    bits = len(keys).bit_length()
    packed = keys << bits | np.arange(len(keys))
    packed.sort()
    ordered, places = packed >> bits, np.empty_like(packed)
    opens = _opens_run(ordered)
    places[packed & (1 << bits) - 1] = opens.cumsum() - 1
    return ordered[opens], places


def looked_up(keys: Integers, values: Floats, wanted: Integers) -> Floats:
    """The value of each wanted key among ordered ones; 0 for one that is not there."""
    if not len(keys):
        return np.zeros(len(wanted))
    places = keys[:-1].searchsorted(wanted)
    return np.where(keys[places] == wanted, values[places], 0.0)


def sums(places: Integers, amounts: Floats | Bools, size: int) -> Floats:
    return np.bincount(places, amounts, size).astype(float, copy=False)


def summed(keys: Integers, amounts: Floats) -> tuple[Integers, Floats]:
    """The distinct keys in order, and the sum for each."""
    distinct, places = numbered(keys)
    return distinct, sums(places, amounts, len(distinct))


def greatest(places: Integers, amounts: Floats, size: int) -> Floats:
    """The largest amount at each place, and at least 0."""
    found = np.zeros(size)
    np.maximum.at(found, places, amounts)
    return found


def greatest_alike(keys: Integers, amounts: Floats) -> Floats:
    """For each amount, the largest with its key. The keys are in order."""
    return greatest(keys, amounts, int(keys[-1]) + 1 if len(keys) else 0)[keys]


def any_of(bits: Integers, wanted: int) -> Bools:
    return (bits & wanted).astype(bool)


def latest(chosen: Bools) -> Integers:
    """For each position, the last chosen one up to it, or else 0."""
    return np.maximum.accumulate(np.arange(len(chosen)) * chosen)


def _opens_run(keys: Integers) -> Bools:
    opens = np.empty(len(keys), bool)
    opens[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=opens[1:])
    return opens
