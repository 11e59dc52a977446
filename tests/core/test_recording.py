import attrs
import numpy as np
import pytest

from nystkit import Event, InputError, Recording


def make(**changes):
    given = {"sampling_rate_hz": 10, "units": "deg", "left_x": np.arange(20), **changes}
    return Recording.from_arrays(**given)


def test_it_keeps_its_own_read_only_copy():
    x = np.array([1.0, np.inf, 3.0])
    recording = make(left_x=x)
    x[0] = 9
    np.testing.assert_array_equal(recording.trace("left", "x"), [1, np.nan, 3])
    with pytest.raises(ValueError, match="read-only"):
        recording.trace("left", "x")[0] = 0
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        recording.units = "px"


def test_masked_samples_are_missing():
    recording = make(left_x=np.ma.masked_equal([1, -999, 3], -999))
    np.testing.assert_array_equal(recording.trace("left", "x"), [1, np.nan, 3])


def test_radians_become_degrees():
    recording = make(units="Radians", left_x=[np.pi], left_pupil=[4.0], target_x=[10.0])
    assert recording.units == "deg"
    assert [c[0] for c in recording.channels.values()] == pytest.approx([180, 4, 10])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"left_z": np.arange(20)}, "Did you mean 'left_"),
        ({"right_x": np.arange(3)}, "differ in length"),
        ({"left_x": []}, "no samples"),
        ({"left_x": np.ones((2, 2))}, "one-dimensional"),
        ({"left_x": ["a"]}, "not numeric"),
        ({"units": "furlong"}, "not a unit"),
        ({"sampling_rate_hz": 0}, "sampling rate"),
        ({"sampling_rate_hz": np.nan}, "sampling rate"),
        ({"sampling_rate_hz": 1, "left_x": np.zeros(90_000)}, "24 hours"),
    ],
)
def test_bad_arrays_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        make(**changes)


def test_blanking_takes_the_span_of_the_events_eye():
    recording = make(right_x=np.arange(20))
    blanked = recording.blanked([Event(0.3, 0.3, "blink", "left"), Event(1.9, 5, "exclusion")])
    assert np.flatnonzero(np.isnan(blanked.trace("left", "x"))).tolist() == [3, 4, 5, 19]
    assert np.flatnonzero(np.isnan(blanked.trace("right", "x"))).tolist() == [19]


def test_equality_and_digest_follow_the_samples():
    same = [make(left_x=[0.0, np.nan]), make(left_x=[-0.0, -np.nan])]
    assert same[0] == same[1]
    assert same[0].digest() == same[1].digest()
    for other in (make(left_x=[0.0, 0.0]), make(left_x=[0.0, np.nan], sampling_rate_hz=11)):
        assert other != same[0]
        assert other.digest() != same[0].digest()
