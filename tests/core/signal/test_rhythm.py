import numpy as np
import pytest

from nystkit import NotAssessable
from nystkit.segmentation import Cycles, Segmentation
from nystkit.signal.filters import moving_average
from nystkit.signal.rhythm import oscillation_frequency

TIMES_S = np.arange(8000) / 200
NOISE = np.random.default_rng(0).normal(0, 0.02, 8000)
ABSENT = Segmentation("absent", noise=0.02)


@pytest.mark.parametrize("degrees", [True, False])
@pytest.mark.parametrize("frequency_hz", [0.5, 3, 9])
def test_an_oscillation_is_found_without_the_segmentation(frequency_hz, degrees):
    x = np.sin(2 * np.pi * frequency_hz * TIMES_S) + NOISE
    found = oscillation_frequency(x, 200, ABSENT, degrees=degrees)
    assert found == pytest.approx(frequency_hz, rel=0.03)


@pytest.mark.parametrize("family", ["jerk", "pendular"])
def test_harmonics_hardly_move_the_frequency(family):
    cycles = Cycles(np.arange(0.0, 38, 2), np.arange(2.0, 40, 2))
    present = Segmentation("present", family=family, frequency_hz=0.52, noise=0.02, cycles=cycles)
    found = oscillation_frequency(TIMES_S * 0.5 % 1 + NOISE, 200, present)
    assert found == pytest.approx(0.5, rel=0.08)


@pytest.mark.parametrize("degrees", [True, False])
def test_noise_drift_and_a_jump_are_no_oscillation(degrees):
    drift = np.cumsum(np.random.default_rng(1).normal(0, 0.005, 8000))
    for x in (
        NOISE,
        NOISE + drift,
        NOISE + 8 * (drift - moving_average(drift, 200, 5)),
        NOISE + 8.0 * (TIMES_S > 20),
    ):
        assert oscillation_frequency(x, 200, ABSENT, degrees=degrees) is None


def test_absence_is_not_claimed_where_the_segmentation_cannot_tell():
    with pytest.raises(NotAssessable, match="too noisy"):
        oscillation_frequency(NOISE, 200, Segmentation("not_assessable", "too noisy", noise=0.02))
