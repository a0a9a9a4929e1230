import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.pming import Pairs, Scale, chance_proximity, source_scale
from tagger.scoring.measures import beyond_chance, proximity
from tagger.settings import Measure

SCALE = Scale(4.0, 1.25)
counts = st.integers(0, 2_000)
triples = st.lists(st.tuples(counts, counts, st.one_of(counts, st.just(math.nan))), min_size=1, max_size=8)
totals = st.integers(1, 3_000)
rhos = st.floats(0, 1)


def test_worked_example(shared):
    example = json.loads((shared / "eval" / "pming-worked-example.json").read_text())
    f, rows = example["f"], example["pairs"]
    pairs = Pairs(
        [f[r["x"]] for r in rows], [f[r["y"]] for r in rows], [r["f_xy"] for r in rows], example["M"]
    )
    assert pairs.scale() == pytest.approx((example["mu1"], example["mu2"]))
    for name, found in ("pmi", pairs.pmi), ("ngd", pairs.ngd), ("pming", pairs.pming(pairs.scale(), 0.3)):
        expected = [math.nan if row[name] is None else row[name] for row in rows]
        assert found == pytest.approx(expected, nan_ok=True, abs=1e-12)


def test_published_ngd_of_horse_and_rider():
    assert Pairs(46_700_000, 12_200_000, 2_630_000, 8_058_044_651).ngd == pytest.approx(0.443, abs=5e-4)


@pytest.mark.parametrize(
    ("f_x", "f_y", "f_xy", "same", "distance"),
    [
        (0, 0, 0, True, 0),  # a term and itself, though unknown
        (10, 10, 10, True, 0),
        (0, 10, 0, False, 1),  # an unknown term
        (100, 100, 100, False, 1),  # in every document
        (500, 200, 150, False, 1),  # the same once capped
        (10, 10, 0, False, 1),  # never together
    ],
)
def test_settled_cases_take_no_part_in_the_scale(f_x, f_y, f_xy, same, distance):
    pairs = Pairs(f_x, f_y, f_xy, 100, same=same)
    assert pairs.pming(SCALE, 0.3) == distance
    assert pairs.scale() == (0, 0)


def test_a_joint_count_above_a_single_one_is_capped():
    assert Pairs(20, 10, 15, 100).pming(SCALE, 0.3) == Pairs(20, 10, 10, 100).pming(SCALE, 0.3)


def test_a_pruned_pair_counts_as_chance():
    pairs = Pairs(20, 10, math.nan, 100)
    assert (pairs.pmi, pairs.ngd) == (0, 1)
    assert 1 - pairs.pming(SCALE, 0.3) == pytest.approx(chance_proximity(SCALE, 0.3))
    assert pairs.scale() == (0, 0)


def test_with_no_pair_above_chance_the_pmi_part_is_rho():
    pairs = Pairs([50, 50], [40, 20], [10, 8], 100)
    scale = pairs.scale()
    assert scale.mu1 < 0
    assert pairs.pming(scale, 0.3) == pytest.approx(0.3 + 0.7 * pairs.ngd / scale.mu2)


def test_when_all_pairs_always_meet_the_ngd_part_is_zero():
    pairs = Pairs([10, 1], [10, 1], [10, 1], 100)
    assert pairs.pming(pairs.scale(), 0.3) == pytest.approx([0.15, 0])


def test_a_sources_constants_are_at_least_one():
    assert source_scale(Scale(0.2, 3), Scale(0.5, 0)) == (1, 3)


@given(triples, totals, rhos)
def test_distances_are_numbers_in_the_unit_interval_and_symmetric(rows, m, rho):
    f_x, f_y, f_xy = np.array(rows).T
    pairs, swapped = Pairs(f_x, f_y, f_xy, m), Pairs(f_y, f_x, f_xy, m)
    distances = pairs.pming(pairs.scale(), rho)
    assert ((distances >= 0) & (distances <= 1)).all()
    assert distances.tolist() == swapped.pming(swapped.scale(), rho).tolist()


@given(
    st.lists(st.tuples(*[st.integers(1, 900)] * 3), min_size=1, max_size=6), st.sampled_from([2, 10]), rhos
)
def test_any_log_base_gives_the_same_distance(rows, base, rho):
    m = 1_000
    rows = [(max(x, y), min(x, y), min(x, y, xy)) for x, y, xy in rows]
    pmi = [math.log(xy * m / (x * y), base) for x, y, xy in rows]
    ngd = [math.log(x / xy, base) / math.log(m / y, base) for x, y, xy in rows]
    expected = [
        min(
            1, rho * (1 - p / max(pmi) if max(pmi) > 0 else 1) + (1 - rho) * (n / max(ngd) if max(ngd) else 0)
        )
        for p, n in zip(pmi, ngd, strict=True)
    ]
    pairs = Pairs(*np.array(rows).T, m)
    assert pairs.pming(pairs.scale(), rho) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("measure", Measure)
def test_every_measure_is_zero_at_chance_and_grows_above_it(measure):
    pairs = Pairs(100, 200, [2, 10, 50], 10_000)
    chance, some, many = beyond_chance(measure, proximity(measure, pairs, SCALE, 0.3), pairs, SCALE, 0.3)
    assert chance == pytest.approx(0, abs=1e-9)
    assert 0 < some < many <= 1


def test_chi2_is_the_root_of_the_two_by_two_statistic():
    both, only_x, only_y, neither = 30, 70, 170, 730
    chi2 = 1_000 * (both * neither - only_x * only_y) ** 2 / (100 * 900 * 200 * 800)
    assert proximity(Measure.CHI2, Pairs(100, 200, 30, 1_000), SCALE, 0.3) == pytest.approx(
        (chi2 / 1_000) ** 0.5
    )
