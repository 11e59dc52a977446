import numpy as np
import pytest
from scipy.io import loadmat

from benchmarks.nonlinear_signals import logistic_map, movement, record
from nystkit import Protocol, Recording, UsageError, analyse
from nystkit_plugins.analysers.upo.intervals import find_crossings


def upo(recording, **parameters):
    return analyse(recording, protocol=Protocol(analysers={"upo": parameters}))["upo"]


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"signal": "position"},
        {"signal": "velocity", "threshold": 35},
        {"signal": "velocity", "threshold": 70},
    ],
)
def test_real_infantile_jerk_at_any_threshold(recordings, parameters):
    x = loadmat(recordings / "infantile-jerk" / "ts_example.mat")["ts"].ravel()
    found = upo(Recording.from_arrays(sampling_rate_hz=200, units="deg", left_x=x), **parameters)
    assert found.measure("period").value == pytest.approx(0.27, abs=0.02)
    assert 3.4 <= found.measure("frequency").value <= 3.9


@pytest.mark.parametrize("kind", ["sine", "sawtooth", "foveating jerk"])
@pytest.mark.parametrize("frequency_hz", [0.5, 4.3])
def test_a_periodic_signal_gets_its_frequency(kind, frequency_hz):
    found = upo(record(movement(kind, frequency_hz, 60, 4, disturbed=True), 500, 0.1))
    assert found.measure("frequency").value == pytest.approx(frequency_hz, rel=0.03)
    assert len(found.tables["representative"]) == 3


def test_chaotic_cycle_lengths_give_the_maps_fixed_point():
    ends_s = np.cumsum(0.25 + 0.1 * logistic_map(200))
    phase = np.interp(np.arange(ends_s[0], ends_s[-1], 1 / 2000), ends_s, np.arange(200)) % 1
    found = upo(record(4 * np.minimum(phase / 0.9, (1 - phase) / 0.1), 1000, 0.02))
    assert found.measure("period").value == pytest.approx(0.25 + 0.07449, abs=0.003)
    assert found.measure("p_value").value == found.tables["orbits"]["p_value"][0] <= 0.01


def test_crossings_are_timed_between_samples_and_none_spans_a_gap():
    t = np.arange(1200) / 60
    x = np.sin(2 * np.pi * 1.3 * t) + 0.3 * np.sin(4 * np.pi * 1.3 * t)
    x[600:603] = np.nan
    crossings = find_crossings(x, 60, 1.3, threshold=0)
    cycles = crossings.times_s * 1.3
    np.testing.assert_allclose(cycles, np.round(cycles), atol=0.005)
    broken = np.isnan(crossings.intervals_s)
    assert broken.sum() == 1
    assert crossings.times_s[:-1][broken] < 10.02 < crossings.times_s[1:][broken]


@pytest.mark.parametrize("kind", ["jerk", "pendular"])
def test_mirroring_changes_nothing(kind):
    x = record(movement(kind, 2, 30, 5)).trace("left", "x")
    recording = Recording.from_arrays(sampling_rate_hz=200, units="deg", left_x=x, right_x=-x)
    values = [m.value for m in upo(recording).measures]
    assert values[::2] == pytest.approx(values[1::2])


def test_fixation_has_no_orbit():
    found = upo(record(movement("fixation", 1, 30, 0, disturbed=True)))
    assert {m.status for m in found.measures} == {"not_assessable"}


def test_a_threshold_must_say_what_crosses_it():
    with pytest.raises(UsageError, match="needs signal"):
        upo(record(movement("sine", 2, 10, 0)), threshold=70)
