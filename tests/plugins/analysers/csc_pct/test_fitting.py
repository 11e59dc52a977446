import subprocess
import sys

import numpy as np
import pytest
from scipy import io

from benchmarks.csc_pct_signals import error, irregular_signal, paper_signal, rho, shape
from nystkit import InputError
from nystkit.simulation import Behaviour, Oscillation, simulate
from nystkit_plugins.analysers.csc_pct import fit

TIME_S = np.arange(10_000) / 500
NOISE = np.random.default_rng(0).normal(0, 0.05, len(TIME_S))
JERK, PENDULAR = (4 * shape(3 * TIME_S % 1, jerk) for jerk in (True, False))


@pytest.mark.parametrize("width_s", [0, 0.005, 0.02])
def test_papers_protocol_gives_the_true_waveform_at_its_true_size(width_s):
    signals = [paper_signal(seed, width_s) for seed in range(200, 210)]
    pairs = [(signal, fit(signal.x, 1000)) for signal in signals]
    shapes = [rho(s.waveform, m.waveform) for s, m in pairs]
    errors = [error(s, m.nystagmus) for s, m in pairs]
    sizes = [abs(m.nystagmus.std() / s.nystagmus.std() - 1) for s, m in pairs if m.waveforms]
    assert np.median(shapes) > 0.998 and sorted(shapes)[1] > 0.99
    assert np.median(errors) < 0.06 and sorted(errors)[-2] < 0.15
    assert max(sizes) < 0.05
    assert max(abs(m.amplitude / np.ptp(s.waveform) - 1) for s, m in pairs) < 0.05


def test_irregular_cycles_are_followed_through_gaze_shifts_and_blinks():
    signals = [irregular_signal(seed) for seed in range(200, 209)]
    assert np.median([error(s, fit(s.x, 1000).nystagmus, True) for s in signals]) < 0.15


@pytest.mark.parametrize("seed", [201, 202])
def test_a_slow_oscillation_is_followed(seed):
    signal = irregular_signal(seed, 0.25, 60, 250, drift_hz=0.08, shifts_hz=0.1)
    model = fit(signal.x, 250)
    assert model.frequency_hz == pytest.approx(0.25, rel=0.08)
    assert rho(signal.waveform, model.waveform) > 0.99


def test_gaze_shifts_go_to_the_trend_and_the_cycles_around_them_are_kept():
    gaze = 12.0 * (TIME_S > 4.1) - 20 * (TIME_S > 9.98) + np.sin(TIME_S)
    model = fit(JERK + gaze + NOISE, 500)
    assert np.quantile(np.abs(model.nystagmus - (JERK - JERK.mean())), 0.999) < 0.2
    assert np.abs(model.trend - (gaze + JERK.mean())).max() < 0.5


def test_gaps_stay_gaps_and_the_cycles_beside_them_are_kept():
    x = JERK + NOISE + 7 * (TIME_S > 5)
    x[2400:2700] = x[::41] = np.nan
    x[7000] = np.inf
    model = fit(x, 500)
    for part in (model.nystagmus, model.trend):
        np.testing.assert_array_equal(np.isnan(part), ~np.isfinite(x))
    assert np.nanmax(np.abs(model.nystagmus - (JERK - JERK.mean()))) < 0.3


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("gain", "offset"), [(-1, 0), (37, 500)])
def test_units_offset_and_mirroring_change_nothing_else(seed, gain, offset):
    x = irregular_signal(seed, duration_s=10).x
    plain, changed = fit(x, 1000), fit(gain * x + offset, 1000)
    assert changed.frequency_hz == pytest.approx(plain.frequency_hz, rel=1e-3)
    assert np.std(changed.nystagmus / gain - plain.nystagmus) < 0.01 * plain.nystagmus.std()


@pytest.mark.parametrize("stride", [2, 5, 16])
def test_another_rate_gives_the_same_answer(stride):
    x = irregular_signal(1).x
    fast, slow = fit(x, 1000), fit(x[::stride], 1000 / stride)
    assert slow.frequency_hz == pytest.approx(fast.frequency_hz, rel=0.02)
    assert slow.amplitude == pytest.approx(fast.amplitude, rel=0.04)
    assert len(slow.waveform) == pytest.approx(len(fast.waveform) / stride, abs=2)


@pytest.mark.parametrize("second", [PENDULAR, 4 - JERK], ids=["pendular", "reversed"])
def test_two_waveforms_are_told_apart(second):
    model = fit(np.where(TIME_S < 13, JERK, second) + NOISE, 500)
    assert len(model.waveforms) == 2
    assert rho(JERK[:167], model.waveforms[0]) > 0.99
    assert rho(second[:167], model.waveforms[1]) > 0.99
    np.testing.assert_array_equal(model.cycles.waveform, model.cycles.onset_s > 12.8)


def test_a_change_of_frequency_is_not_another_waveform():
    x = np.where(TIME_S < 10, JERK, 4 * shape(5 * TIME_S % 1, True))
    model = fit(x + NOISE, 500)
    assert len(model.waveforms) == 1
    assert np.std(model.nystagmus - x) < 0.1 * x.std()


@pytest.mark.parametrize("lost_share", [0, 0.1])
def test_a_quick_phase_within_one_sample_adds_no_amplitude(lost_share):
    x = 5 * (3 * TIME_S % 1) + NOISE
    x[np.random.default_rng(1).random(len(x)) < lost_share] = np.nan
    assert fit(x, 500).amplitude == pytest.approx(5, rel=0.025)


def test_no_beats_are_put_in_a_pause():
    model = fit(np.where((TIME_S > 6) & (TIME_S < 12), 0, JERK) + NOISE, 500)
    assert not model.nystagmus[(TIME_S > 6.4) & (TIME_S < 11.6)].any()
    assert model.amplitude == pytest.approx(4, rel=0.02)


@pytest.mark.parametrize("task", ["fixation", "scanning"])
def test_a_healthy_eye_has_no_waveform(task):
    behaviour = Behaviour(task, drift_deg=0.3, microsaccades_per_min=60, blinks_per_min=12)
    recording = simulate(Oscillation("none"), duration_s=20, seed=1, behaviour=behaviour).recording
    x = recording.trace("left", "x")
    model = fit(x, recording.sampling_rate_hz)
    assert (model.finding, len(model.waveform)) == ("absent", 0)
    assert np.nanmax(np.abs(model.nystagmus)) == 0
    np.testing.assert_array_equal(model.trend, x)


@pytest.mark.parametrize("x", [[], JERK[:400], np.zeros(5000), np.full(5000, np.nan)])
def test_a_trace_that_cannot_tell_gives_a_reason_and_no_numbers(x):
    model = fit(x, 500)
    assert model.finding == "not_assessable" and model.reason
    assert np.isnan([model.frequency_hz, *model.nystagmus]).all()


@pytest.mark.parametrize(("x", "rate_hz"), [(np.zeros((9, 2)), 500), (JERK, 0), (JERK, np.nan)])
def test_a_wrong_shape_or_rate_is_refused(x, rate_hz):
    with pytest.raises(InputError, match=r"shape|sampling rate"):
        fit(x, rate_hz)


def test_real_waveform_matches_its_authors_cycle(recordings):
    folder = recordings / "infantile-jerk"
    model = fit(io.loadmat(folder / "ts_example.mat")["ts"].ravel(), 200)
    (cycle,) = (v.ravel() for k, v in io.loadmat(folder / "target1.mat").items() if k[0] != "_")
    assert rho(cycle, model.waveform) > 0.99
    assert 3.4 < model.frequency_hz < 3.9
    assert model.amplitude == pytest.approx(5.3, rel=0.05)


def test_importing_the_plugins_loads_no_numpy():
    code = "import sys, nystkit_plugins.analysers.csc_pct_reference; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
