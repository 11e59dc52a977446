import collections

import numpy as np
import pytest
from scipy import stats

from benchmarks import upo_oracle
from benchmarks.nonlinear_signals import logistic_map
from nystkit import NotAssessable, UsageError
from nystkit_plugins.analysers.upo.orbits import find_orbits
from nystkit_plugins.analysers.upo.representative import closest_runs
from nystkit_plugins.analysers.upo.surrogates import choose_bins, surrogate_test
from nystkit_plugins.analysers.upo.transform import (
    BENDS,
    fixed_point_estimates,
    shuffle,
    transformed_histograms,
)


@pytest.mark.parametrize(("seed", "count"), list(enumerate([5, 17, 18, 19, 34, 80, 150])))
def test_histograms_agree_with_plain_numpy(seed, count):
    rng = np.random.default_rng(seed)
    intervals = rng.gamma(50, 0.006, count)
    intervals[3:][rng.random(count - 3) < 0.1] = np.nan
    valid = ~np.isnan(intervals)
    bins = choose_bins(intervals[valid])
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    order, rows = np.arange(valid.sum(), dtype=np.float32), np.tile(intervals, (6, 1))
    for row in rows[1:]:
        shuffle(order, state)
        row[valid] = intervals[valid][order.astype(int)]
    difference = transformed_histograms(intervals, bins, 5, seed) - upo_oracle.histograms(
        rows, bins
    )
    # Single precision may move an estimate that lies on the edge of a bin.
    assert np.abs(difference).sum() <= 2


def test_p_values_agree_with_plain_numpy():
    for seed in range(5):
        intervals = np.random.default_rng(seed).normal(0.3, 0.02, 80)
        expected = upo_oracle.p_value(intervals, 4999)
        assert surrogate_test(intervals, None, 4999).p_value == pytest.approx(expected, abs=0.035)


def test_every_order_is_equally_likely():
    state, seen = np.array([1], np.uint64), collections.Counter()
    for _ in range(12_000):
        values = np.arange(4, dtype=np.float32)
        shuffle(values, state)
        seen[values.tobytes()] += 1
    assert len(seen) == 24
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_a_linear_map_is_sent_to_its_fixed_point():
    intervals = 0.3 + 0.001 * (-1.5) ** np.arange(8)
    np.testing.assert_allclose(fixed_point_estimates(intervals, spread_s=1e9), 0.3)


def test_no_triple_spans_a_break():
    intervals = np.array([1, 1.1, 1.3, np.nan, 1.2, 1.1, np.nan, 1, 1.4, 1.1, 1.2])
    assert fixed_point_estimates(intervals, 0.1).shape == (len(BENDS), 3)


def test_false_positives_on_independent_intervals():
    rng = np.random.default_rng(0)
    p = [surrogate_test(rng.normal(0.3, 0.02, 100), None, 199, s).p_value for s in range(1500)]
    assert 0.03 <= np.mean(np.array(p) <= 0.05) <= 0.07


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (0.3, 0.05), (2, 1)])
def test_finds_the_logistic_maps_fixed_point(offset, scale):
    orbits, test = find_orbits(offset + scale * logistic_map(201))
    assert (orbits[0].period_s - offset) / scale == pytest.approx(1 - 1 / 3.92, abs=0.01)
    assert orbits[0].p_value == test.p_value <= 0.01


def test_every_orbit_is_listed():
    rng = np.random.default_rng(0)
    orbits, _ = find_orbits(np.concatenate([rng.normal(p, 0.004, 60) for p in (0.3, 0.5)]))
    assert sorted(o.period_s for o in orbits[:2]) == pytest.approx([0.3, 0.5], abs=0.005)


@pytest.mark.parametrize("jitter", [0, 0.001])
def test_regular_intervals_get_their_period_though_not_significant(jitter):
    orbits, test = find_orbits(np.random.default_rng(1).normal(0.3, jitter, 100))
    assert test.p_value > 0.05
    assert [orbit.period_s for orbit in orbits] == pytest.approx([0.3], abs=0.001)


def test_broken_runs_give_a_period_but_no_test():
    orbits, test = find_orbits([2.0, np.nan, 2.02, 1.98, np.nan, 2.0])
    assert test is None
    assert orbits[0].period_s == pytest.approx(2)


def test_too_few_or_wrong_intervals():
    with pytest.raises(NotAssessable, match="only 2"):
        find_orbits([1, np.nan, 1])
    with pytest.raises(UsageError, match="positive"):
        find_orbits([1, -1, 1, 1])


def test_representative_runs_are_closest_first_and_apart():
    intervals = np.array([2, 1.1, 1.1, 1.1, 2, 1, 1, np.nan, 1, 1.01, 1, 1.2])
    assert [run[:2] for run in closest_runs(intervals, 1.0)] == [(8, 11), (1, 4), (4, 7)]
