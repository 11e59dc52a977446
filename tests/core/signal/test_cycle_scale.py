import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit.signal.cycle_scale import bin_means, passed_noise, smooth


@given(st.integers(1, 7), st.integers(1, 7), st.integers(0, 1000))
def test_bin_means_are_the_means_of_the_held_signal(old, new, seed):
    rng = np.random.default_rng(seed)
    x = np.where(rng.random(50) < 0.1, np.nan, rng.standard_normal(50))
    held = np.repeat(x, new)
    expected = held[: len(held) // old * old].reshape(-1, old).mean(axis=1)
    np.testing.assert_allclose(bin_means(x, old, new), expected, atol=1e-12)


@pytest.mark.parametrize(("frequency", "gain"), [(0.01, 1), (0.06, 0.5), (0.2, 0)])
def test_smoothing_halves_its_cutoff_and_delays_nothing(frequency, gain):
    x = np.sin(2 * np.pi * frequency * np.arange(1000))
    np.testing.assert_allclose(smooth(x, 0.06)[200:-200], gain * x[200:-200], atol=0.002)


def test_smoothing_keeps_stretches_apart_and_a_parabola_up_to_a_gap():
    x = np.concatenate([np.arange(40.0) ** 2, [np.nan], [3.0], [np.nan], np.full(40, -50.0)])
    np.testing.assert_allclose(smooth(x, 0.06), x, atol=1e-6)


def test_passed_noise_is_what_smoothing_leaves():
    noise = np.random.default_rng(0).normal(0, 0.3, 400_000)
    left = smooth(bin_means(noise, 1000, 70), 4.2 / 70)
    assert left.var() == pytest.approx(passed_noise(0.3**2 / 1000, 4.2), rel=0.06)
