import attrs
import numpy as np
import pytest

import nystkit
from nystkit import Recording
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate
from nystkit.testing import check_analyser

ROW = tuple((x, 0) for x in range(-30, 31, 5))
JERK = Oscillation("jerk", 4, 6, shape="accelerating", foveation_share=0.25, null_width_deg=16)


def recorded(targets=ROW, units="deg", **changes):
    behaviour = Behaviour(blinks_per_min=8, targets_deg=targets)
    tracker, oscillation = Tracker(250, units=units), attrs.evolve(JERK, **changes)
    return simulate(oscillation, tracker, duration_s=52, seed=2, behaviour=behaviour).recording


def analysed(recording):
    return nystkit.analyse(recording, ["null-zone"])["null-zone"]


def by_hand(signed_amplitude):
    """A 3 Hz jerk whose size and direction are a function of gaze."""
    t = np.arange(65 * 250) / 250
    gaze = t // 5 * 5 - 30
    x = gaze + signed_amplitude(gaze) * np.interp(3 * t % 1, [0, 0.88, 1], [0, -1, 0])
    x += np.random.default_rng(0).normal(0, 0.02, len(t))
    return Recording.from_arrays(sampling_rate_hz=250, units="deg", left_x=x, target_x=gaze)


@pytest.mark.parametrize("null_gain", [0, 0.3])
def test_position_width_and_intensity(null_gain):
    output = analysed(recorded(null_deg=-9, null_gain=null_gain))
    assert output.measure("null_zone").label == "found"
    assert output.measure("null_position").value == pytest.approx(-9, abs=0.5)
    assert output.measure("null_width").value == pytest.approx(16, abs=1.5)
    assert output.measure("null_intensity").value == pytest.approx(24 * null_gain, abs=1)
    assert output.tables["gaze"]["gaze_deg"].to_list() == list(range(-30, 31, 5))


def test_foveation_is_best_at_the_null():
    output = analysed(recorded(null_deg=5))
    assert output.measure("null_nafx").value > output.measure("mean_nafx").value + 0.05
    assert 3 < output.measure("longest_foveation_domain").value < 30
    assert [figure.name for figure in output.figures] == ["intensity", "nafx"]


def test_events_and_the_channel_agree_and_a_mirror_mirrors():
    recording = recorded(null_deg=7)
    x, target = recording.trace("left", "x"), recording.trace("target", "x")
    events = attrs.evolve(recording, channels={"left_x": x})
    mirrored = attrs.evolve(
        recording,
        channels={"left_x": -x, "target_x": -target},
        events=[e for e in recording.events if e.kind != "target"],
    )
    one, other = (analysed(r).measure("null_position") for r in (events, mirrored))
    assert (one.value, *one.ci) == pytest.approx(
        (-other.value, -other.ci[1], -other.ci[0]), abs=1e-3
    )


def test_a_v_shaped_null_where_the_beat_reverses():
    output = analysed(by_hand(lambda gaze: 0.25 * (gaze - 7)))
    assert output.measure("null_position").value == pytest.approx(7, abs=0.5)
    assert output.measure("neutral_position").value == pytest.approx(7, abs=0.5)


def test_a_parabola():
    output = analysed(by_hand(lambda gaze: 1.5 + ((gaze + 12) / 15) ** 2))
    assert output.measure("null_position").value == pytest.approx(-12, abs=0.5)


@pytest.mark.parametrize(("null_deg", "label"), [(None, "none"), (34, "at_edge")])
def test_no_position_without_a_null_in_range(null_deg, label):
    output = analysed(recorded(null_deg=null_deg))
    assert output.measure("null_zone").label == label
    assert output.measure("null_position").status == "not_assessable"


def test_a_cross_of_targets_uses_its_longer_arm():
    output = analysed(recorded((*ROW[2:-2], (0, 10), (0, -10)), null_deg=0))
    assert output.measure("gaze_axis").label == "horizontal"
    assert output.measure("gaze_angle_count").value == 9


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"targets": ()}, "no still target"),
        ({"targets": ((0, 0), (10, 0))}, "3 or more angles"),
        ({"kind": "none"}, "no nystagmus"),
        ({"alternation_period_s": 24}, "periodic alternation"),
    ],
)
def test_reasons(changes, why):
    assert why in analysed(recorded(**changes)).measure("null_zone").reason


def test_the_contract():
    check_analyser("null-zone")
