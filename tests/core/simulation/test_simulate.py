import attrs
import numpy as np
import pytest

from nystkit import InputError, UsageError
from nystkit.simulation import (
    BROOMHEAD,
    CHRONOS,
    EYEFANT,
    IRIS_6500,
    Behaviour,
    Broomhead,
    Oscillation,
    Tracker,
    broomhead_gaze,
    simulate,
)

CLEAN = Tracker(1000, 0)
BUSY = Behaviour(drift_deg=1, gaze_shifts_per_min=20, blinks_per_min=20)
KINDS = ("jerk", "bidirectional_jerk", "pendular", "quasiperiodic", "chaotic", "stochastic")


def clean_x(oscillation, duration_s=20, **behaviour):
    made = simulate(
        oscillation, CLEAN, duration_s=duration_s, seed=1, behaviour=Behaviour(**behaviour)
    )
    return made.recording.trace("left", "x"), made.truth


def within(x, spans_s):
    return [x[round(a * 1000) : round(b * 1000) + 1] for a, b in spans_s]


@pytest.mark.parametrize("kind", KINDS)
def test_the_signal_has_the_cycles_that_the_truth_states(kind):
    x, truth = clean_x(Oscillation(kind, 2.5, 6))
    sizes = [np.ptp(cycle) for cycle in within(x, truth.cycles)]
    assert sizes == pytest.approx(truth.cycle_amplitudes_deg, abs=0.06)
    assert truth.amplitude_deg == pytest.approx(6, rel=0.06)
    assert truth.frequency_hz == pytest.approx(2.5, rel=0.08)


@pytest.mark.parametrize("kind", [*KINDS, "broomhead"])
def test_one_seed_gives_one_eye_movement_through_any_tracker(kind):
    fast, slow, other = (
        simulate(Oscillation(kind), Tracker(rate_hz, 0), duration_s=8, seed=seed, behaviour=BUSY)
        for rate_hz, seed in ((1000, 3), (200, 3), (200, 4))
    )
    np.testing.assert_allclose(
        fast.recording.trace("left", "x")[::5], slow.recording.trace("left", "x"), atol=1e-9
    )
    assert slow.recording != other.recording


@pytest.mark.parametrize(
    ("shape", "low", "high"),
    [("linear", 0.95, 1.05), ("accelerating", 2, 9), ("decelerating", 0, 0.5)],
)
def test_slow_phases_have_their_shape_and_run_against_the_beat(shape, low, high):
    x, truth = clean_x(Oscillation(shape=shape, direction=-1))
    assert truth.direction == "left"
    assert all(beat[-1] < beat[0] - 3 for beat in within(x, truth.quick_phases))
    slow = within(x, [(truth.quick_phases[0, 1], truth.quick_phases[1, 0])])[0]
    first, second = np.diff(slow[[0, len(slow) // 2, -1]])
    assert first > 0
    assert low < second / first < high


def test_the_eye_dwells_for_the_foveation_share():
    x, _ = clean_x(Oscillation(amplitude_deg=8, foveation_share=0.4))
    assert np.mean(np.abs(np.diff(x)) * 1000 < 2) == pytest.approx(0.4, abs=0.02)


# Frequency and size of the same equations, integrated elsewhere with another solver setting.
@pytest.mark.parametrize(
    ("name", "frequency_hz", "amplitude_deg", "family", "direction"),
    [
        ("right_jerk_foveating", 3.87, 2.41, "jerk", "right"),
        ("right_jerk_foveating_small", 3.33, 2.07, "jerk", "right"),
        ("right_jerk_rounded", 3.92, 8.14, "jerk", "right"),
        ("left_jerk", 3.98, 6.78, "jerk", "left"),
        ("left_jerk_foveating", 2.45, 7.01, "jerk", "left"),
        ("bidirectional_large", 2.37, 14.13, "bidirectional_jerk", None),
        ("bidirectional_small", 2.01, 4.61, "bidirectional_jerk", None),
        ("pendular", 3.35, 10.03, "pendular", None),
        ("pendular_large", 2.40, 29.29, "pendular", None),
        ("pendular_asymmetric", 9.05, 2.99, "pendular", None),
    ],
)
def test_broomhead_limit_cycles(name, frequency_hz, amplitude_deg, family, direction):
    _, truth = clean_x(
        Oscillation("broomhead", model=BROOMHEAD[name], period_cv=0, amplitude_cv=0), 3
    )
    assert truth.frequency_hz == pytest.approx(frequency_hz, rel=0.005)
    assert truth.amplitude_deg == pytest.approx(amplitude_deg, rel=0.015)
    assert (truth.family, truth.direction) == (family, direction)


def test_healthy_broomhead_parameters_make_one_saccade():
    healthy = Broomhead(20, 3, 0.001, 10)
    gaze = broomhead_gaze(healthy, np.arange(500) / 1000)
    assert gaze[-1] == pytest.approx(10, abs=0.3)
    assert np.diff(gaze).max() * 1000 == pytest.approx(251, abs=2)
    with pytest.raises(UsageError, match="does not oscillate"):
        clean_x(Oscillation("broomhead", model=healthy))


def test_the_recording_is_the_truth_except_in_blinks():
    made = simulate(Oscillation(), CLEAN, duration_s=30, seed=2, behaviour=BUSY)
    recording, truth = made.recording, made.truth
    error = recording.trace("left", "x") - truth.nystagmus["left_x"] - truth.trend["left_x"]
    blinking = np.zeros(len(error), dtype=bool)
    for span in truth.blinks:
        blinking[recording.samples_within(*span)] = True
    assert np.abs(error[~blinking]).max() < 1e-9
    hidden = [np.isnan(blink).any() for blink in within(error, truth.blinks)]
    assert 0 < sum(hidden) == len(recording.events) == len(truth.marked_blinks) < len(hidden)


def test_gaze_shifts_follow_the_main_sequence():
    x, truth = clean_x(Oscillation("none"), 60, gaze_shifts_per_min=30, max_gaze_shift_deg=30)
    shifts = [shift for shift in within(x, truth.gaze_shifts) if np.ptp(shift) > 10]
    peaks = [np.abs(np.diff(shift)).max() * 1000 for shift in shifts]
    assert 330 < min(peaks) < max(peaks) < 700
    assert truth.family is None


@pytest.mark.parametrize("task", ["reading", "scanning"])
def test_free_viewing_makes_about_three_saccades_a_second(task):
    x, truth = clean_x(Oscillation("none"), task=task)
    assert 2.5 < len(truth.gaze_shifts) / 20 < 4.5
    assert 15 < np.ptp(x) < 26


def test_square_wave_jerks_come_back():
    x, truth = clean_x(Oscillation("none"), square_wave_jerks_per_min=30)
    jerks = within(x, truth.square_wave_jerks)
    assert len(jerks) > 4
    assert all(np.ptp(jerk) > 0.2 and abs(jerk[-1] - jerk[0]) < 0.01 for jerk in jerks)


def test_plane_and_eyes():
    oscillation = Oscillation("pendular", 2, 4, angle_deg=60, left_gain=0.5, amplitude_cv=0)
    truth = simulate(oscillation, EYEFANT, duration_s=5, seed=1).truth
    sizes = {name: np.ptp(x) for name, x in truth.nystagmus.items()}
    expected = {"left_x": 1, "left_y": 3**0.5, "right_x": 2, "right_y": 2 * 3**0.5}
    assert sizes == pytest.approx(expected, rel=0.001)


def test_null_zone_and_targets():
    oscillation = Oscillation(null_deg=10, null_width_deg=20, null_gain=0.2, amplitude_cv=0)
    x, _ = clean_x(oscillation, 9, targets_deg=((-40, 0), (0, 0), (10, 0)))
    settled = within(x, [(1, 3), (4, 6), (7, 9)])
    assert [np.ptp(part) for part in settled] == pytest.approx([4, 2.4, 0.8], abs=0.01)
    assert [part.max() for part in settled] == pytest.approx([-40, 0, 10], abs=0.01)


def test_alternation_reverses_the_beat_and_rests_between():
    x, truth = clean_x(Oscillation(alternation_period_s=40), 40)
    one, rest, other = (np.median(np.diff(p)) for p in within(x, [(8, 12), (19.5, 20.5), (28, 32)]))
    assert one < rest == 0 < other
    assert truth.direction is None


@pytest.mark.parametrize(
    ("tracker", "rate_hz"), [(EYEFANT, 1000), (IRIS_6500, 200), (CHRONOS, 400)]
)
def test_presets(tracker, rate_hz):
    recording = simulate(Oscillation(), tracker, duration_s=2, seed=1).recording
    assert (recording.sample_count, len(recording.traces)) == (2 * rate_hz, 4)
    x = recording.trace("right", "x")
    np.testing.assert_array_equal(x, x.round(1))


def test_noise_units_and_range():
    volts = Tracker(noise_deg=0.2, units="V", gain=0.5, offset=3)
    x = simulate(Oscillation("none"), volts, duration_s=20, seed=1).recording.trace("left", "x")
    assert (x.mean(), x.std()) == pytest.approx((3, 0.1), abs=0.004)
    narrow = attrs.evolve(CLEAN, range_deg=1)
    assert (
        simulate(Oscillation(), narrow, duration_s=2, seed=1).recording.trace("left", "x").min()
        == -1
    )


def test_wrong_settings_are_refused():
    with pytest.raises(UsageError, match="Did you mean 'pendular'"):
        Oscillation("pendulum")
    with pytest.raises(UsageError, match="frequency_hz is 0"):
        Oscillation(frequency_hz=0)
    with pytest.raises(UsageError, match="duration"):
        simulate(Oscillation(), duration_s=-1, seed=0)
    with pytest.raises(InputError, match="over the limit"):
        simulate(Oscillation(), duration_s=1e9, seed=0)
