import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit.signal.foveal import derivative, foveal_position, velocity_noise
from nystkit.signal.noise import noise_sd, resolution

T = np.arange(20_000) / 1000
SAWTOOTH = 5 * (T * 3 % 1)
WHITE = np.random.default_rng(0).standard_normal(len(T))


@pytest.mark.parametrize("sd", [0.005, 0.05, 1])
def test_noise_is_read_through_nystagmus_and_gaps(sd):
    x = SAWTOOTH + sd * WHITE
    x[3000:3500] = np.nan
    assert noise_sd(x) == pytest.approx(sd, rel=0.04)
    assert noise_sd(x, slowest_share=0.3) == pytest.approx(sd, rel=0.06)


def test_rounding_adds_its_variance():
    x = np.round(SAWTOOTH + 0.05 * WHITE, 1)
    assert noise_sd(x) == pytest.approx(np.hypot(0.05, 0.1 / 12**0.5), rel=0.04)


@given(st.sampled_from([0.01, 0.1, 0.25, 1]), st.floats(0.01, 100), st.floats(-100, 100))
def test_resolution_in_any_unit(step, gain, offset):
    x = np.round((SAWTOOTH + 0.05 * WHITE) / step) * step
    x[77] += step / 7
    assert resolution(gain * x + offset) == pytest.approx(gain * step)


@pytest.mark.parametrize("x", [WHITE, SAWTOOTH, np.ones(50), np.full(50, np.nan), np.empty(0)])
def test_an_unrounded_trace_has_no_resolution(x):
    assert resolution(x) == 0


@pytest.mark.parametrize("rate_hz", [120, 200, 333, 1000])
def test_velocity_noise_is_what_the_filter_leaves(rate_hz):
    left = np.nanstd(derivative(foveal_position(WHITE, rate_hz)))
    assert velocity_noise(WHITE, rate_hz) == pytest.approx(left, rel=0.08)
