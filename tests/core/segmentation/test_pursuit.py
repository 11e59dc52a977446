import numpy as np
import pytest

from benchmarks.plain_signals import sawtooth, sine
from nystkit import Recording, analyse
from nystkit.segmentation import segment_eye

T = np.arange(10_000) / 250


def found(target_hz, nystagmus):
    target = 10 * np.sin(2 * np.pi * target_hz * T)
    eye = 0.9 * np.roll(target, 10) + nystagmus + np.random.default_rng(0).normal(0, 0.03, len(T))
    recording = Recording(250, "deg", {"left_x": eye, "target_x": target})
    return segment_eye(recording, "left")["x"]


@pytest.mark.parametrize("target_hz", [0.3, 0.5, 1.0])
def test_following_a_swinging_target_is_not_nystagmus(target_hz):
    result = found(target_hz, 0)
    assert (result.finding, result.reason) == ("absent", "the eye follows the moving target")


@pytest.mark.parametrize("target_hz", [0.3, 1.0])
@pytest.mark.parametrize("nystagmus", [4 * (3.5 * T % 1), 2 * np.sin(2 * np.pi * 3.5 * T)])
def test_nystagmus_during_pursuit_is_found(nystagmus, target_hz):
    result = found(target_hz, nystagmus)
    assert result.frequency_hz == pytest.approx(3.5, rel=0.02)
    assert np.median(result.cycles.amplitude) == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize(("swing_hz", "swing"), [(0.15, 30), (0.3, 18), (0.5, 25)])
@pytest.mark.parametrize("size", [1, 4])
def test_without_a_target_the_swing_stays_out_of_the_slow_phases(swing_hz, swing, size):
    x = size * sawtooth(3.5 * T, quick_share=0.125) + swing * sine(swing_hz * T)
    x += np.random.default_rng(0).normal(0, 0.03, len(T))
    output = analyse(Recording(250, "deg", {"left_x": x}), ["clinical"])["clinical"]
    assert output.measure("beat_direction").label == "right"
    assert output.measure("amplitude").value == pytest.approx(size, rel=0.05)
    assert output.measure("slow_phase_velocity").value == pytest.approx(-4 * size, rel=0.03)
    assert output.measure("reversal_count").value == 0


@pytest.mark.parametrize("gain", [0.6, 0.8])
def test_catch_up_saccades_are_no_jerk(gain):
    target = 10 * np.sin(2 * np.pi * 0.3 * T)
    eye = gain * target + (1 - gain) * np.repeat(target[::80], 80)
    eye += np.random.default_rng(0).normal(0, 0.03, len(T))
    recording = Recording(250, "deg", {"left_x": eye, "target_x": target})
    assert segment_eye(recording, "left")["x"].finding == "absent"
