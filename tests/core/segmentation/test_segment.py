"""The segmentation against closed forms and the simulator's truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import cohorts
from benchmarks.plain_signals import sawtooth, sine, steps
from nystkit import Recording, UsageError
from nystkit.segmentation import SegmentationParameters, segment, segment_eye
from nystkit.simulation import BROOMHEAD, Behaviour, Oscillation, Tracker, simulate

RATE_HZ = 500
TIMES_S = np.arange(20 * RATE_HZ) / RATE_HZ
NOISE = np.random.default_rng(0).standard_normal(len(TIMES_S))


def overlapping(spans, others):
    return (spans[:, None, 0] < others[:, 1]) & (others[:, 0] < spans[:, None, 1])


@pytest.mark.parametrize(
    ("frequency_hz", "rate_hz"), [(0.2, 60), (0.2, 2000), (4, 200), (8, 120), (15, 2000)]
)
@pytest.mark.parametrize(("shape", "family"), [(sine, "pendular"), (sawtooth, "jerk")])
def test_every_time_scale(shape, family, frequency_hz, rate_hz):
    times_s = np.arange(round(max(8, 8 / frequency_hz) * rate_hz)) / rate_hz
    found = segment(3 * shape(frequency_hz * times_s + 0.1), rate_hz)
    assert (found.finding, found.family) == ("present", family)
    assert found.frequency_hz == pytest.approx(frequency_hz, rel=0.01)
    assert np.median(found.cycles.amplitude) == pytest.approx(3, rel=0.03)


def test_a_sinusoid_with_four_samples_to_a_cycle():
    found = segment(2 * sine(15 * np.arange(600) / 60 + 0.125), 60)
    assert np.median(found.cycles.amplitude) == pytest.approx(2, rel=0.02)


@pytest.mark.parametrize("quick_share", [0, 0.1, 0.2])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_noise_and_smoothing_leave_amplitude_and_phases_alone(quick_share, noise):
    found = segment(
        -3 * sawtooth(4 * TIMES_S, "accelerating", quick_share) + noise * NOISE, RATE_HZ
    )
    assert found.noise == pytest.approx(noise, abs=0.02)
    assert np.median(found.cycles.amplitude) == pytest.approx(3, rel=0.04)
    assert set(found.cycles.direction) == {-1}
    assert len(found.cycles) >= 77
    np.testing.assert_array_equal(found.cycles.onset_s[1:], found.cycles.end_s[:-1])
    ends_s = np.round(found.quick_phases[:, 1] * 4) / 4
    truth = np.column_stack([ends_s - quick_share / 4, ends_s])
    np.testing.assert_allclose(found.quick_phases, truth, atol=0.008)


@pytest.mark.parametrize(("shape", "phase"), [("accelerating", 0.05), ("decelerating", 0.85)])
def test_foveation_is_the_slowest_part(shape, phase):
    found = segment(5 * sawtooth(3 * TIMES_S, shape) + 0.1 * NOISE, RATE_HZ)
    np.testing.assert_allclose(3 * found.foveations.mean(axis=1) % 1, phase, atol=0.05)


@pytest.mark.parametrize(
    ("name", "family", "frequency_hz", "amplitude_deg"),
    [
        ("right_jerk_foveating", "jerk", 3.87, 2.41),
        ("left_jerk_foveating", "jerk", 2.45, 7.01),
        ("bidirectional_large", "bidirectional_jerk", 2.37, 14.13),
        ("pendular_large", "pendular", 2.40, 29.29),
        ("pendular_asymmetric", "pendular", 9.05, 2.99),
    ],
)
def test_broomhead_waveforms(name, family, frequency_hz, amplitude_deg):
    oscillation = Oscillation("broomhead", model=BROOMHEAD[name], period_cv=0, amplitude_cv=0)
    x = simulate(oscillation, Tracker(500, 0.05), duration_s=10, seed=1).recording.trace(
        "left", "x"
    )
    found = segment(x, 500)
    assert found.family == family
    assert found.frequency_hz == pytest.approx(frequency_hz, rel=0.02)
    assert np.median(found.cycles.amplitude) == pytest.approx(amplitude_deg, rel=0.04)


@pytest.mark.parametrize("shape", [sine, sawtooth])
def test_gaze_shifts_and_gaps_stay_out_of_cycles(shape):
    onsets_s, sizes = np.array([2.1, 6.45, 11.8, 16.1]), [12, -5, 6, -25]
    x = 3 * shape(3 * TIMES_S) + steps(TIMES_S, onsets_s, sizes) + 0.05 * NOISE
    x[(TIMES_S > 9) & (TIMES_S < 9.3)] = np.nan
    found = segment(x, RATE_HZ)
    np.testing.assert_allclose(found.gaze_shifts.mean(axis=1), onsets_s + 0.025, atol=0.02)
    np.testing.assert_allclose(found.gaze_shift_sizes, sizes, atol=0.2)
    breaks = np.vstack([np.column_stack([onsets_s, onsets_s + 0.05]), [9, 9.3]])
    cycles = np.column_stack([found.cycles.onset_s, found.cycles.end_s])
    assert len(cycles) > 45
    assert not overlapping(cycles, breaks).any()


def test_a_quick_phase_beside_a_gap_is_still_marked():
    x = 3 * sawtooth(2 * TIMES_S)
    x[(TIMES_S > 5.1) & (TIMES_S < 5.2)] = np.nan
    found = segment(x, RATE_HZ)
    assert overlapping(np.array([[4.95, 5], [5.45, 5.5]]), found.quick_phases).any(axis=1).all()


def test_a_slow_oscillation_with_a_blink_in_every_cycle():
    times_s = np.arange(6000) / 100
    found = segment(np.where(times_s % 3 < 0.2, np.nan, 3 * sine(0.25 * times_s)), 100)
    assert (len(found.cycles), found.family) == (0, "pendular")
    assert len(found.measured) > 10
    assert found.frequency_hz == pytest.approx(0.25, rel=0.01)


def test_a_small_nystagmus_on_a_faster_drift():
    found = segment(sine(4 * TIMES_S) + 20 * sine(0.15 * TIMES_S) + 0.1 * NOISE, RATE_HZ)
    assert found.frequency_hz == pytest.approx(4, rel=0.01)
    assert np.median(found.cycles.amplitude) == pytest.approx(1, rel=0.05)


def test_the_small_cycles_of_a_null_zone_count():
    x = np.interp(TIMES_S, [7, 8, 12, 13], [8, 0.5, 0.5, 8]) * sawtooth(3 * TIMES_S) + 0.02 * NOISE
    cycles = segment(x, RATE_HZ).cycles
    null = cycles[(cycles.onset_s > 8.1) & (cycles.end_s < 11.9)]
    assert len(null) == 10
    np.testing.assert_allclose(null.amplitude, 0.5, atol=0.08)


@pytest.mark.parametrize("kind", ["quasiperiodic", "chaotic", "stochastic"])
@pytest.mark.parametrize("frequency_hz", [0.4, 4])
def test_irregular_oscillations_are_present(kind, frequency_hz):
    made = simulate(Oscillation(kind, frequency_hz, 3), Tracker(200), duration_s=60, seed=2)
    found = segment(made.recording.trace("left", "x"), 200, degrees=True)
    assert found.family == "pendular"
    assert found.frequency_hz == pytest.approx(made.truth.frequency_hz, rel=0.2)


@pytest.mark.parametrize("degrees", [True, False])
@pytest.mark.parametrize("cohort", [cohorts.healthy, cohorts.lookalikes])
def test_healthy_eyes_have_none(cohort, degrees):
    for case in map(cohort, range(20)):
        x, rate_hz = case.recording.trace("left", "x"), case.recording.sampling_rate_hz
        assert segment(x, rate_hz, degrees=degrees).finding == "absent", case.about


def test_the_least_amplitude_and_the_band():
    x = 0.2 * sine(4 * TIMES_S)
    assert segment(x, RATE_HZ).finding == "present"
    assert "as small as" in segment(x, RATE_HZ, degrees=True).reason
    finer = SegmentationParameters(min_amplitude_deg=0.1)
    assert segment(x, RATE_HZ, finer, degrees=True).finding == "present"
    assert segment(x, RATE_HZ, SegmentationParameters(max_frequency_hz=3)).finding == "absent"


@pytest.mark.parametrize(
    ("x", "reason"),
    [
        (sine(4 * TIMES_S[:RATE_HZ]), "only 1.0 s"),
        (np.full(5000, np.nan), "only 0.0 s"),
        (np.ones(5000), "flat"),
        (np.where(TIMES_S % 0.4 < 0.2, np.nan, NOISE), "short pieces"),
        (10 * NOISE, "could hide"),
        (3 * sawtooth(0.3 * TIMES_S[:5000] + 0.1), "record for longer"),
    ],
)
def test_what_cannot_be_told(x, reason):
    found = segment(x, RATE_HZ, degrees=True)
    assert found.finding == "not_assessable"
    assert reason in found.reason


def test_wrong_calls():
    with pytest.raises(UsageError, match="one-dimensional"):
        segment(np.zeros((2, 5000)), RATE_HZ)
    with pytest.raises(UsageError, match="minimum below"):
        SegmentationParameters(min_frequency_hz=20)


@pytest.mark.parametrize("kind", ["jerk", "bidirectional_jerk", "pendular"])
@pytest.mark.parametrize("gain", [-1, 0.001, 300])
def test_sign_units_and_offset_change_no_time(kind, gain):
    behaviour = Behaviour(drift_deg=0.3, gaze_shifts_per_min=12, blinks_per_min=12, marked_share=1)
    made = simulate(
        Oscillation(kind, 2), Tracker(250, 0.1), duration_s=15, seed=3, behaviour=behaviour
    )
    x = made.recording.trace("left", "x")
    plain, changed = segment(x, 250), segment(gain * x + 7, 250)
    np.testing.assert_allclose(changed.cycles.onset_s, plain.cycles.onset_s, atol=1e-6)
    np.testing.assert_allclose(changed.cycles.amplitude, abs(gain) * plain.cycles.amplitude, 1e-6)
    np.testing.assert_array_equal(changed.cycles.direction, np.sign(gain) * plain.cycles.direction)
    np.testing.assert_allclose(changed.gaze_shift_sizes, gain * plain.gaze_shift_sizes, 1e-6)


def test_an_oblique_saccade_has_one_time_on_both_axes():
    x, y = (steps(TIMES_S, [5, 12], sizes) + 0.02 * NOISE for sizes in ([8, 0.1], [2, -6]))
    recording = Recording.from_arrays(sampling_rate_hz=RATE_HZ, units="deg", left_x=x, left_y=y)
    found = segment_eye(recording, "left")
    for axis, sizes in (("x", [8, 0.1]), ("y", [2, -6])):
        np.testing.assert_allclose(found[axis].gaze_shifts, [[5, 5.05], [12, 12.05]], atol=0.006)
        np.testing.assert_allclose(found[axis].gaze_shift_sizes, sizes, atol=0.15)


@given(
    st.lists(st.floats(-30, 30, width=16) | st.just(np.nan), min_size=2, max_size=12),
    st.integers(1, 20),
    st.sampled_from([30, 200]),
)
def test_any_repeated_pattern_gives_ordered_cycles_of_valid_samples(pattern, hold, rate_hz):
    x = np.resize(np.repeat(pattern, hold), 1200)
    cycles = segment(x, rate_hz).cycles
    assert (cycles.onset_s[1:] >= cycles.end_s[:-1] - 1e-9).all()
    assert (cycles.amplitude > 0).all()
    for onset_s, end_s in zip(cycles.onset_s, cycles.end_s, strict=True):
        assert not np.isnan(x[int(onset_s * rate_hz) : int(end_s * rate_hz) + 1]).any()
