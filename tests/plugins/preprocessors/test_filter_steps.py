"""The detrend, lowpass and resample steps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit import Event, Recording
from nystkit.signal.resampling import resample
from nystkit.testing import check_preprocessor, preprocess

T = np.arange(10_000) / 1000


def sine(frequency_hz, t=T):
    return np.sin(2 * np.pi * frequency_hz * t)


def after(name, parameters, **channels):
    recording = Recording.from_arrays(
        sampling_rate_hz=1000, units="deg", events=[Event(1, 2, "message")], **channels
    )
    return preprocess(recording, name, **parameters)


@pytest.mark.parametrize("name", ["blinks", "detrend", "lowpass", "resample"])
def test_the_contract(name):
    check_preprocessor(name)


@pytest.mark.parametrize("frequency_hz", [0.9, 3.3])
def test_detrend_takes_out_drift_and_leaves_the_oscillation(frequency_hz):
    x = after("detrend", {}, left_x=2 * sine(frequency_hz) + 7 + 0.3 * T).trace("left", "x")
    assert np.abs(x - 2 * sine(frequency_hz))[2500:-2500].max() < 0.03


def test_detrend_with_a_given_window_keeps_gaps():
    x = np.where((T > 4) & (T < 5), np.nan, 3.0)
    np.testing.assert_allclose(
        after("detrend", {"window_s": 2}, left_x=x).trace("left", "x"), x - 3, atol=1e-9
    )


def test_lowpass_has_no_delay_and_halves_its_cutoff():
    done = after(
        "lowpass",
        {"cutoff_hz": 30},
        left_x=sine(3) + sine(30) + sine(200),
        left_pupil=sine(200),
    )
    assert np.abs(done.trace("left", "x") - sine(3) - sine(30) / 2)[200:-200].max() < 1e-3
    np.testing.assert_array_equal(done.trace("left", "pupil"), sine(200))


@pytest.mark.parametrize("rate_hz", [100, 120, 333.3])
def test_resample_does_not_alias_and_treats_every_channel(rate_hz):
    x = sine(4) + sine(rate_hz - 5)
    done = after("resample", {"sampling_rate_hz": rate_hz}, left_x=x, left_pupil=x, target_x=T // 5)
    for part in ("x", "pupil"):
        assert np.abs(done.trace("left", part) - sine(4, done.times_s))[30:-30].max() < 1e-3
    assert set(done.trace("target", "x")) == {0, 1}
    assert done.events == (Event(1, 2, "message"),)


@given(st.floats(60, 3000), st.integers(0, 1999), st.integers(1, 300))
def test_a_gap_stays_a_gap_at_any_rate(rate_hz, start, length):
    x = 3 * T[:2400].copy()
    x[start : start + length] = np.nan
    new = resample(x, 1000, rate_hz)
    t = np.arange(len(new)) / rate_hz
    lost_s, reach_s = t[np.isnan(new)], max(1 / rate_hz, 0.001)
    assert len(lost_s)
    assert np.isnan(new[(t >= T[start]) & (t <= T[start + length - 1])]).all()
    assert T[start] - 1.01 * reach_s <= lost_s.min() <= lost_s.max() <= T[start + length] + reach_s
    assert np.nanmax(np.abs(new - 3 * t)) < 0.01
