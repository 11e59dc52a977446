import itertools
import math

import numpy as np
import ordpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat

from nystkit import NotAssessable, UsageError
from nystkit_plugins.analysers.entropy.ordinal import (
    ordinal_patterns,
    permutation_entropy,
    sliding_entropy,
)
from nystkit_plugins.analysers.entropy.published import published_entropy


@pytest.mark.parametrize(("order", "lag"), [(2, 1), (3, 4), (5, 2), (7, 1), (7, 5)])
def test_agrees_with_ordpy(order, lag):
    x = np.cumsum(np.random.default_rng(order).standard_normal(2000))
    expected = ordpy.permutation_entropy(x, dx=order, taux=lag)
    assert permutation_entropy(x, order, lag) == pytest.approx(expected, abs=1e-12)


def test_agrees_with_antropy_on_ties_and_in_every_window():
    import antropy  # It compiles for seconds on import, which collection should not wait for.

    x = np.round(np.sin(np.arange(400) / 9) + np.random.default_rng(0).normal(0, 0.05, 400), 1)
    expected = [antropy.perm_entropy(x[i : i + 300], 7, normalize=True) for i in range(101)]
    np.testing.assert_allclose(sliding_entropy(ordinal_patterns(x), 7, 294), expected, atol=1e-9)


def test_real_recording_has_the_value_of_both_libraries(recordings):
    x = loadmat(recordings / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    assert permutation_entropy(x) == pytest.approx(0.30035, abs=1e-5)


def test_each_permutation_has_its_own_number():
    numbers = [ordinal_patterns(p, 5)[0] for p in itertools.permutations(range(5))]
    assert sorted(numbers) == list(range(120))


def test_the_earlier_of_two_equal_samples_ranks_lower():
    assert ordinal_patterns([1, 1, 1], 3) == ordinal_patterns([1, 2, 3], 3)


@given(
    st.lists(st.sampled_from([0.0, 1.0, 2.0, 3.0, 4.0, math.nan]), max_size=60),
    st.integers(2, 4),
    st.integers(1, 3),
    st.integers(1, 20),
)
def test_windows_count_only_the_patterns_that_span_no_gap(values, order, lag, window):
    x, span = np.array(values), (order - 1) * lag + 1
    stretches = [x[i : i + span] for i in range(len(x) - span + 1)]
    ranks = [None if np.isnan(s).any() else tuple(s[::lag].argsort(stable=True)) for s in stretches]
    expected = []
    for start in range(len(ranks) - window + 1):
        seen = [r for r in ranks[start : start + window] if r]
        shares = [seen.count(r) / len(seen) for r in set(seen)]
        expected.append(-sum(p * math.log(p) for p in shares) if seen else math.nan)
    found = sliding_entropy(ordinal_patterns(x, order, lag), order, window)
    np.testing.assert_allclose(found * math.log(math.factorial(order)), expected, atol=1e-8)


def test_wrong_calls_are_refused():
    with pytest.raises(UsageError, match="order 12"):
        ordinal_patterns(np.zeros(50), 12)
    with pytest.raises(UsageError, match="not of order 3"):
        sliding_entropy(ordinal_patterns(-np.arange(50.0), 7), 3, 10)


def test_published_entropy_covers_all_overlapping_windows():
    x = np.random.default_rng(1).standard_normal(5200)
    entropy = published_entropy(x, 200)
    assert len(entropy) == 5200 - 5040 + 1
    assert entropy[77] == pytest.approx(ordpy.permutation_entropy(x[77 : 77 + 5040], dx=7))


def test_published_entropy_of_a_rounded_sawtooth_ignores_its_direction():
    x = np.round(np.arange(6000) / 200 % 1, 1)
    np.testing.assert_allclose(published_entropy(x, 200), published_entropy(-x, 200))


def test_published_entropy_needs_half_a_window_of_patterns():
    x = np.random.default_rng(1).standard_normal(6000)
    with pytest.raises(NotAssessable, match="shorter"):
        published_entropy(x[:5000], 200)
    x[::10] = np.nan
    with pytest.raises(NotAssessable, match="missing"):
        published_entropy(x, 200)
