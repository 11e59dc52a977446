import attrs
import numpy as np
import pytest

import nystkit
from nystkit import Event, Recording
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate
from nystkit.testing import check_analyser


def made(tracker=Tracker(), **behaviour):  # noqa: B008
    return simulate(Oscillation(), tracker, duration_s=20, seed=1, behaviour=Behaviour(**behaviour))


def quality(recording):
    measures = nystkit.analyse(recording, ["quality"])["quality"].measures
    assert all(measure.status != "failed" for measure in measures)
    return {measure.name: measure for measure in measures}


def from_x(x, rate_hz=500, **more):
    return Recording.from_arrays(sampling_rate_hz=rate_hz, units="deg", left_x=x, **more)


X = made().recording.trace("left", "x")


def test_a_good_recording():
    simulation = made(Tracker(500, 0.06, 0.1), blinks_per_min=15)
    found, blinks = quality(simulation.recording), simulation.truth.blinks
    assert found["verdict"].label == "good"
    assert found["noise"].value == pytest.approx(np.hypot(0.06, 0.029), rel=0.06)
    assert found["resolution"].value == pytest.approx(0.1)
    assert found["signal_to_noise"].value == pytest.approx(4 / 0.0666, rel=0.1)
    assert found["blink_rate"].value == 3 * len(blinks)
    assert 0 < 1 - np.diff(blinks).sum() / 20 - found["usable_share"].value < 0.05
    assert found["missing_share"].value == pytest.approx(
        np.diff(simulation.truth.marked_blinks).sum() / 20, abs=0.001
    )
    assert (found["saturated_share"].value, found["update_rate"].value) == (0, 500)
    assert [name for name, m in found.items() if m.label == "no"] == ["supports_alternation"]


@pytest.mark.parametrize(
    ("tracker", "verdict", "unsupported", "why"),
    [
        (Tracker(500, 0.3), "fair", "supports_foveation", "noise"),
        (Tracker(500, 1), "poor", "supports_waveform", "noise"),
        (Tracker(30), "poor", "supports_waveform", "9 samples"),
        (Tracker(200), "good", "supports_peak_velocity", "250 Hz"),
        (Tracker(units="V"), "good", "supports_amplitude", "not calibrated"),
        (Tracker(range_deg=3), "poor", "supports_amplitude", "saturate"),
    ],
)
def test_what_a_tracker_cannot_support(tracker, verdict, unsupported, why):
    found = quality(made(tracker).recording)
    assert (found["verdict"].label, found[unsupported].label) == (verdict, "no")
    assert why in found[unsupported].reason


@pytest.mark.parametrize(
    ("x", "why"), [(np.nan * X, "missing"), (0 * X, "flat"), (X[:500], "1.0 s"), (X[:1], "flat")]
)
def test_unusable_traces(x, why):
    found = quality(from_x(x))
    assert found["verdict"].label == "unusable"
    assert why in found["verdict"].reason
    assert found["supports_frequency"].label == "no"


def test_saturation_whether_marked_or_not():
    beyond = np.mean(X <= -3)
    assert quality(from_x(X.clip(-3)))["saturated_share"].value == pytest.approx(beyond)
    x = np.where(np.arange(len(X)) < 1000, np.nan, X)
    marked = from_x(x, events=[Event(0, 2, "saturation", "left", "x")])
    assert quality(marked)["saturated_share"].value == 0.1


def test_a_pause_does_not_count_against_a_recording():
    paused = from_x(np.where(np.arange(len(X)) < 5000, np.nan, X), events=[Event(0, 10, "pause")])
    assert quality(paused)["usable_share"].value == 1
    assert quality(attrs.evolve(paused, events=()))["usable_share"].value < 0.5


def test_the_real_rate():
    found = quality(from_x(np.repeat(X[::4], 4), metadata={"MeasuredSamplingFrequency": 499.2}))
    assert (found["sampling_rate"].value, found["update_rate"].value) == (499.2, 125)
    assert found["noise"].value == pytest.approx(0.02, rel=0.2)
    assert found["supports_peak_velocity"].label == "no"


@pytest.mark.parametrize("step", [0.05, 0.1, 0.5])
def test_rounding_is_neither_repetition_nor_saturation(step):
    found = quality(made(Tracker(1000, 0, step)).recording)
    assert (found["update_rate"].value, found["saturated_share"].value) == (1000, 0)


def test_the_contract():
    check_analyser("quality")
