import numpy as np
import pytest

from benchmarks.plain_signals import sawtooth, sine, steps
from nystkit import Context, Recording
from nystkit.plugin import NoParameters
from nystkit_plugins.preprocessors.saccades.step import run

TIMES_S = np.arange(30 * 250) / 250
NOISE = 0.03 * np.random.default_rng(0).standard_normal(len(TIMES_S))
MOVEMENTS = {
    "jerk": 3 * sawtooth(3 * TIMES_S, "accelerating"),
    "pendular": 3 * sine(4 * TIMES_S),
    "slow pendular": 3 * sine(0.4 * TIMES_S),
    "rest": 0 * TIMES_S,
}


def levelled(x):
    recording = Recording.from_arrays(sampling_rate_hz=250, units="deg", left_x=x)
    return run(recording, NoParameters(), Context(recording)).trace("left", "x")


@pytest.mark.parametrize("name", MOVEMENTS)
def test_gaze_shifts_go_and_the_oscillation_stays(name):
    x = MOVEMENTS[name] + NOISE + steps(TIMES_S, [4.1, 9.45, 15.15, 24.8], [15, -6, 20, -25])
    blink = (TIMES_S > 15) & (TIMES_S < 15.3)
    x[blink] = np.nan
    rest = levelled(x) - MOVEMENTS[name]
    assert np.isnan(rest[blink]).all()
    assert np.isnan(rest).mean() < 0.025
    # A slow eye's own movement within the blink cannot be told from the gaze shift there.
    assert np.nanmax(np.abs(rest)) < (1.5 if name == "slow pendular" else 0.5)


@pytest.mark.parametrize("name", MOVEMENTS)
def test_a_steady_gaze_is_left_as_it_is(name):
    x = MOVEMENTS[name] + NOISE
    x[1000:1050] = np.nan
    np.testing.assert_array_equal(levelled(x), x)
