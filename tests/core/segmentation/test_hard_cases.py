"""The edges of what counts as a jerk, as a beat and as nystagmus."""

import numpy as np
import pytest
from scipy import integrate, signal

from benchmarks import nonlinear_signals
from benchmarks import real_recordings as real
from benchmarks.plain_signals import SLOW_PHASES, sawtooth, sine, steps
from nystkit import Recording, analyse
from nystkit.segmentation import segment
from nystkit.simulation import Oscillation, Tracker, simulate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

RATE_HZ = 500
T = np.arange(20 * RATE_HZ) / RATE_HZ
NOISE = np.random.default_rng(0).standard_normal(len(T))


def found(x, rate_hz=RATE_HZ):
    return segment(x, rate_hz, degrees=True)


@pytest.mark.parametrize("shape", SLOW_PHASES)
@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize(("ratio", "frequency_hz", "way"), [(2, 1, 1), (2, 6, -1), (3, 3, -1)])
def test_a_quick_phase_only_twice_as_fast(shape, rounded, ratio, frequency_hz, way):
    x = 4 * way * sawtooth(frequency_hz * T, shape, 1 / (1 + ratio), rounded=rounded)
    result = found(x + 0.1 * NOISE)
    assert (result.family, set(result.cycles.direction)) == ("jerk", {way})


@pytest.mark.parametrize(("frequency_hz", "amplitude_deg"), [(7.8, 13), (9, 10)])
def test_a_fast_jerk_with_a_long_foveation(frequency_hz, amplitude_deg):
    jerk = Oscillation(
        "jerk", frequency_hz, amplitude_deg, direction=1, shape="accelerating", foveation_share=0.35
    )
    made = simulate(jerk, Tracker(RATE_HZ, 0.05), duration_s=10, seed=1)
    result = found(made.recording.trace("left", "x"))
    assert (result.family, set(result.cycles.direction)) == ("jerk", {1})


@pytest.mark.parametrize("frequency_hz", [0.3, 5])
@pytest.mark.parametrize("second", [0.1, 0.2, 0.35])
def test_a_skewed_sinusoid_is_pendular(frequency_hz, second):
    x = 4 * (sine(frequency_hz * T) + second * sine(2 * frequency_hz * T))
    assert found(x + 0.05 * NOISE).family == "pendular"


def test_the_steep_swings_of_chaos_are_no_gaze_shifts():
    def rossler(v, _):
        return [-v[1] - v[2], v[0] + 0.2 * v[1], 0.2 + v[2] * (v[0] - 5.7)]

    x = integrate.odeint(rossler, [1, 1, 1], np.arange(14_000) / 200 * 1.73 * 5.86)[2000:, 0]
    result = found(0.31 * x + np.random.default_rng(0).normal(0, 0.01, len(x)), 200)
    assert result.family == "pendular"
    assert result.frequency_hz == pytest.approx(1.7, rel=0.1)


def uneven_swings():
    turns_s, heights = [0, 2.6, 3.4, 6.2, 7.1, 8, 10], [0, 5, 3, 7, 1, 4, -2]
    x = steps(T[:5000], [], [])
    for start_s, length_s, size in zip(turns_s, np.diff(turns_s), np.diff(heights), strict=False):
        x += steps(T[:5000], [start_s], [size], length_s)
    return x


@pytest.mark.parametrize(
    ("x", "reason"),
    [
        (uneven_swings() + 0.05 * NOISE[:5000], "to and fro"),
        (np.where(T % 1.3 > 0.7, np.nan, 4 * sine(1.1 * T) + 0.05 * NOISE), "gaps leave"),
        (4 * sawtooth(3 * T) * ((T > 10) & (T < 12.67)) + 0.05 * NOISE, "so few cycles"),
        (0.7 * sine(4.1 * T) + 1.5 * NOISE, "4.1 Hz"),
    ],
)
def test_a_doubtful_movement_is_not_called_absent(x, reason):
    result = found(x)
    assert result.finding == "not_assessable"
    assert reason in result.reason


@pytest.mark.parametrize(("rate_hz", "noise", "word"), [(60, 0.3, 2), (500, 0.3, 1), (500, 0, 2)])
def test_even_reading_is_no_jerk(rate_hz, noise, word):
    times_s, onsets_s = np.arange(20 * rate_hz) / rate_hz, np.arange(0.1, 20, 0.25)
    sizes = word * np.where(np.arange(len(onsets_s)) % 10, 1, -9)
    x = steps(times_s, onsets_s, sizes, 0.03 if noise else 1e-6) + noise * NOISE[: len(times_s)]
    assert found(x, rate_hz).finding == "absent"


def test_a_slow_jerk_that_is_rounded_is_no_staircase():
    assert found(np.round(1.5 * sawtooth(0.3 * T + 0.2, quick_share=0.01), 1)).family == "jerk"


def test_exact_square_wave_jerks_are_counted():
    onsets_s = np.arange(0.7, 19, 2)
    x = steps(T, onsets_s, [2] * 10, 1e-6) - steps(T, onsets_s + 0.2, [2] * 10, 1e-6)
    output = analyse(Recording(RATE_HZ, "deg", {"left_x": x}), ["clinical"])["clinical"]
    assert output.measure("intrusion_rate").value == pytest.approx(30)


@pytest.mark.parametrize("x", [T, T**2, 1.0 * (T > 10), 5 * T + 0.05 * NOISE])
@pytest.mark.parametrize("rate_hz", [2, 500])
def test_ramps_and_steps_are_no_nystagmus(x, rate_hz):
    assert found(x, rate_hz).finding == "absent"


def test_a_smooth_swing_has_no_saccades():
    band = signal.butter(2, [0.3, 0.6], "band", fs=RATE_HZ, output="sos")
    x = signal.sosfiltfilt(band, NOISE)[2000:7000]
    assert not len(found(x / x.std()).gaze_shifts)


def test_small_optokinetic_beats_are_not_merged(recordings):
    _, recording, axis, _ = list(real.with_nystagmus(recordings))[3]
    beats = analyse(recording, ["clinical"]).beats.filter(trial_type="quick_phase", axis=axis)
    onsets_s = beats["onset"].filter(beats["onset"].is_between(10.1, 13.5))
    # Model-labelled from a plot of the trace.
    np.testing.assert_allclose(onsets_s, [10.2, 10.55, 11.5, 11.8, 12.15, 13.05, 13.27], atol=0.06)


def test_the_first_and_last_quick_phases_are_marked():
    x = 4 * sawtooth(2 * T[:4850] + 0.7)
    np.testing.assert_allclose(found(x).quick_phases[:, 1], np.arange(20) / 2 + 0.15, atol=0.01)


def test_an_axis_that_barely_moves_leaves_the_plane_known(recordings):
    _, recording, *_ = list(real.with_nystagmus(recordings))[1]
    assert real.clinical(recording).measure("plane").label == "horizontal"


@pytest.mark.parametrize("frequency_hz", [0.3, 3])
def test_no_table_holds_a_span_across_a_gap(frequency_hz):
    x = np.where(T % 3 < 0.2, np.nan, 5 * sawtooth(frequency_hz * T + 0.3, quick_share=0.03))
    results = analyse(Recording(RATE_HZ, "deg", {"left_x": x + 0.02 * NOISE}), ["clinical"])
    phases = results["clinical"].tables["slowphases"]
    assert len(phases) >= 3
    for table in (phases, results.beats.drop_nulls("axis")):
        for onset_s, duration_s in table.select("onset", "duration").rows():
            assert not np.isnan(x[(onset_s <= T) & (onset_s + duration_s >= T)]).any()


def test_every_cycle_of_a_waxing_and_waning_oscillation_counts():
    x = nonlinear_signals.record(nonlinear_signals.movement("AM", 1.58, 60, 7002, 0.8))
    result = found(x.trace("left", "x"), 200)
    assert result.family == "pendular"
    assert result.frequency_hz == pytest.approx(1.58, rel=0.03)


def test_chaos_that_leans_a_little_is_pendular():
    x = nonlinear_signals.record(nonlinear_signals.movement("Lorenz z", 0.9, 60, 7001))
    assert found(x.trace("left", "x"), 200).family == "pendular"
