"""The clinical measures against closed forms, the simulator's truth and real recordings."""

import numpy as np
import pytest
from scipy import signal

import nystkit
from benchmarks import real_recordings as real
from benchmarks.plain_signals import sawtooth, sine, steps
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate
from nystkit_plugins.analysers.clinical.intervals import median_of

RATE_HZ = 250
TIMES_S = np.arange(20 * RATE_HZ) / RATE_HZ
PHASE = 3 * TIMES_S


def clinical(units="deg", rate_hz=RATE_HZ, **traces):
    rng = np.random.default_rng(0)
    noisy = {name: x + rng.normal(0, 0.03, len(x)) for name, x in traces.items()}
    recording = nystkit.Recording.from_arrays(sampling_rate_hz=rate_hz, units=units, **noisy)
    output = real.clinical(recording)
    assert not [measure.reason for measure in output.measures if measure.status == "failed"]
    return output


def labels(output, *names):
    return [output.measure(name).label for name in names]


def test_a_linear_jerk():
    output = clinical(left_x=4 * sawtooth(PHASE) + 10 + 0.2 * TIMES_S)
    truths = {
        "frequency": 3,
        "amplitude": 4,
        "intensity": 12,
        "slow_phase_velocity": -4 * 3 / 0.9 + 0.2,
        "peak_slow_phase_velocity": -4 * 3 / 0.9 + 0.2,
        "position_mean": 10,
        "position_sd": np.sqrt(2 * 4**2 / 12),
        "drift": 0.2,
        "cycle_count": 58,
    }
    for name, truth in truths.items():
        assert output.measure(name).value == pytest.approx(truth, rel=0.02), name
    for name in ("frequency", "amplitude", "intensity", "slow_phase_velocity"):
        low, high = output.measure(name).ci
        assert low <= output.measure(name).value <= high
        assert high - low < 0.06 * abs(truths[name])
    assert labels(output, "nystagmus", "waveform", "beat_direction") == ["present", "jerk", "right"]
    assert "too short to exclude" in output.measure("periodic_alternation").reason
    assert len(output.tables["slowphases"]) == 58
    assert len(output.figures) == 3


@pytest.mark.parametrize(
    ("shape", "curvature"), [("linear", 0), ("accelerating", 0.87), ("decelerating", -0.87)]
)
def test_slow_phase_shapes(shape, curvature):
    # A parabola from rest has a curvature of 1, less the 13% that is trimmed from its ends.
    output = clinical(left_y=-4 * sawtooth(PHASE, shape))
    assert labels(output, "slow_phase_shape", "beat_direction") == [shape, "down"]
    assert output.measure("slow_phase_curvature").value == pytest.approx(curvature, abs=0.05)


def drawn(phases, positions):
    return np.interp(PHASE % 1, phases, positions)


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("pendular", sine(PHASE)),
        ("asymmetric_pendular", sine(PHASE) + 0.2 * sine(2 * PHASE)),
        ("triangular", drawn([0, 0.5, 1], [0, 1, 0])),
        ("jerk", sawtooth(PHASE, "accelerating")),
        ("jerk_extended_foveation", drawn([0, 0.4, 0.7, 0.9, 1], [0, 0, -0.4, -1, 0])),
        (
            "pseudo_cycloid",
            drawn([0, 0.15, 0.3, 0.5, 0.7, 0.92, 1], [0.6, 0.9, 1, 0.9, 0.55, 0, 0.6]),
        ),
        ("bidirectional_jerk", drawn([0, 0.42, 0.5, 0.92, 1], [0, 1, 0, -1, 0])),
    ],
)
@pytest.mark.parametrize("gain", [5, -5])
def test_waveform_classes(name, x, gain):
    assert labels(clinical(left_x=gain * x), "waveform_class") == [name]


def test_a_jerk_sampled_too_slowly_is_not_called_pendular():
    output = clinical(rate_hz=60, left_x=3 * sawtooth(15 * np.arange(900) / 60 + 0.1))
    assert output.measure("frequency").value == pytest.approx(15, rel=0.01)
    assert "faster tracker" in output.measure("waveform").reason


def test_uncalibrated_data_give_no_degrees():
    output = clinical("V", left_x=4 * sawtooth(PHASE), right_x=sawtooth(PHASE))
    assert output.measure("frequency").value == pytest.approx(3, rel=0.01)
    assert labels(output, "slow_phase_shape", "laterality") == ["linear", "both"]
    for name in ("amplitude", "slow_phase_velocity", "amplitude_ratio", "conjugacy"):
        assert "not calibrated" in output.measure(name).reason


def test_regularity():
    oscillation = Oscillation("jerk", 4, period_cv=0.1, amplitude_cv=0.15)
    output = real.clinical(simulate(oscillation, Tracker(250), duration_s=90, seed=1).recording)
    assert output.measure("period_variability").value == pytest.approx(0.1, rel=0.2)
    assert output.measure("amplitude_variability").value == pytest.approx(0.15, rel=0.2)


@pytest.mark.parametrize(
    ("y", "plane", "angle_deg"),
    [
        (0 * PHASE, "horizontal", 0),
        (-4 * sine(PHASE), "oblique", -45),
        (2 * sine(PHASE + 0.25), "elliptical", 0),
        (4 * sine(PHASE + 0.25), "circular", None),
        (4 * sine(0.61 * PHASE), "mixed", None),
        (20 * sine(PHASE), "vertical", np.degrees(np.arctan(5))),
    ],
)
def test_planes(y, plane, angle_deg):
    output = clinical(left_x=4 * sine(PHASE), left_y=y)
    assert labels(output, "plane") == [plane]
    assert output.measure("plane_angle").value == pytest.approx(angle_deg, abs=1.5)


@pytest.mark.parametrize(
    ("right", "laterality", "conjugacy", "ratio", "lag"),
    [
        (4 * sine(PHASE), "both", "conjugate", 1, 0),
        (8 * sine(PHASE), "both", "dissociated", 0.5, 0),
        (4 * sine(PHASE - 0.2), "both", "disconjugate", 1, 0.2),
        (-4 * sine(PHASE), "both", "disconjugate", 1, 0.5),
        (4 * sine(0.61 * PHASE), "both", "disconjugate", 1, None),
        (0 * PHASE, "left", "monocular", 0, None),
    ],
)
def test_conjugacy(right, laterality, conjugacy, ratio, lag):
    output = clinical(left_x=4 * sine(PHASE), right_x=right)
    assert labels(output, "laterality", "conjugacy") == [laterality, conjugacy]
    assert output.measure("amplitude_ratio").value == pytest.approx(ratio, abs=0.02)
    assert output.measure("phase_difference").value == pytest.approx(lag, abs=0.01)


def test_periodic_alternation():
    oscillation = Oscillation(alternation_period_s=100)
    output = real.clinical(simulate(oscillation, Tracker(120), duration_s=230, seed=1).recording)
    assert labels(output, "periodic_alternation", "beat_direction") == ["present", "alternating"]
    assert output.measure("reversal_count").value == 4
    assert output.measure("alternation_period").value == pytest.approx(100, rel=0.02)
    assert output.tables["alternation"]["beating"].to_list()[:3] == ["right", "quiet", "left"]
    assert output.measure("slow_phase_velocity").status == "not_assessable"


def test_five_minutes_one_way_exclude_alternation():
    output = clinical(rate_hz=100, left_x=4 * sawtooth(2 * np.arange(31_000) / 100))
    assert labels(output, "periodic_alternation") == ["absent"]


def test_reversals_with_the_gaze_are_no_alternation():
    times_s = np.arange(40 * RATE_HZ) / RATE_HZ
    side = 1 + steps(times_s, [10, 20, 30], [-2, 2, -2])
    output = clinical(left_x=side * (20 + 3 * sawtooth(2 * times_s)))
    assert output.measure("reversal_count").value == 3
    assert "with the gaze" in output.measure("periodic_alternation").reason


def test_intrusions_in_a_healthy_eye():
    onsets_s, sizes = np.array([1, 4, 7.5, 12, 16]), np.array([1, -1, 1, 1, 0.35])
    x = steps(TIMES_S, onsets_s, sizes, 0.02) - steps(TIMES_S, onsets_s + 0.25, sizes, 0.02)
    output = clinical(left_x=x + steps(TIMES_S, [10], [3]))
    assert labels(output, "nystagmus") == ["absent"]
    assert output.measure("frequency").reason == "no nystagmus"
    assert output.measure("intrusion_rate").value == pytest.approx(12, rel=0.01)
    assert output.measure("intrusion_amplitude").value == pytest.approx(1, abs=0.1)
    np.testing.assert_allclose(output.tables["intrusions"]["onset"], onsets_s[:4], atol=0.02)


def test_noise_that_hides_intrusions_gives_no_rate():
    behaviour = Behaviour(square_wave_jerks_per_min=20)
    made = simulate(
        Oscillation("none"), Tracker(200, 0.3), duration_s=20, seed=1, behaviour=behaviour
    )
    assert "noise hides" in real.clinical(made.recording).measure("intrusion_rate").reason


@pytest.mark.parametrize(("count", "memory"), [(5, 0), (20, 0), (200, 0), (200, 0.5)])
def test_the_interval_of_a_median_covers_it(count, memory):
    draws = signal.lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=(500, count)))
    covered = [estimate.low < 0 < estimate.high for estimate in map(median_of, draws)]
    assert 0.9 <= np.mean(covered) <= 0.98


def test_real_nystagmus(recordings):
    for name, recording, axis, direction in real.with_nystagmus(recordings):
        output = real.clinical(recording)
        assert output.measure("waveform", axis=axis).label == "jerk", name
        assert output.measure("beat_direction", axis=axis).label == direction, name
        if name == "infantile-jerk":
            assert output.measure("frequency").value == pytest.approx(3.6, rel=0.05)
            assert output.measure("amplitude").value == pytest.approx(5.3, rel=0.05)


def test_real_healthy_eyes(recordings):
    others = [
        (name, m.label or m.reason)
        for name, recording in real.healthy(recordings)
        for m in real.clinical(recording).measures
        if m.name == "nystagmus" and m.label != "absent"
    ]
    # Two sweeps of pursuit in 6 s, and drift of unknown size in trials of 1 s.
    assert [name for name, _ in others] == ["healthy-lund", *2 * ["eyelink, uncalibrated"]]
    assert all(why.startswith("the eye glides") for _, why in others)
