import math
import tomllib

import numpy as np
import pytest

import nystkit
from nystkit import InputError, UsageError
from nystkit.reading import Profile, Screen, Source, column_meaning, load_profile, to_recording

X = np.array([0.0, 1.0, -2.0, 3.0, 4.0])
SCREEN = {"distance_m": 0.5, "width_m": 1, "height_m": 0.5, "width_px": 2000, "height_px": 1000}


def recording(columns, source=None, **profile):
    return to_recording(
        Source(columns, **source or {}), profile={"sampling_rate_hz": 100} | profile
    )


@pytest.mark.parametrize(
    ("name", "channel", "unit"),
    [
        ("time_s", "time", "s"),
        ("Time [ms]", "time", "ms"),
        ("timestamp (µs)", "time", "us"),
        ("Seconds", "time", "s"),
        ("time", "time", None),
        ("left_x_deg", "left_x", "deg"),
        ("RightEyeVerticalDeg", "right_y", "deg"),
        ("L POR X [px]", "left_x", "px"),
        ("left_v", "left_y", None),
        ("left_x_V", "left_x", "V"),
        ("rh", "right_x", None),
        ("Pupil diameter left [mm]", "left_pupil", "mm"),
        ("x_deg", None, "deg"),
        ("left_x_velocity", None, None),
        ("left_x [deg/s]", None, None),
        ("head_left_x", None, None),
    ],
)
def test_what_a_name_says(name, channel, unit):
    assert (column_meaning(name).channel, column_meaning(name).unit) == (channel, unit)


@pytest.mark.parametrize(
    ("columns", "profile", "cause"),
    [
        ({"x": X}, {"units": "deg"}, "which eye and axis"),
        ({"left_x": X}, {}, "does not give the unit"),
        ({"left_x_deg": X}, {"sampling_rate_hz": None}, "does not give the sampling rate"),
        ({"left_x_deg": X, "time": X}, {"sampling_rate_hz": None}, "unit of the time column"),
        ({"left_x_px": X}, {"units": "deg"}, "in px, but the units are set to deg"),
        ({"left_x_deg": X, "time_ms": X}, {"time_unit": "s"}, "in ms, but the time unit"),
        ({"left_x_deg": X, "left_y_px": X}, {}, "different units"),
        ({"left_x_deg": X, "lh_deg": X}, {}, "could each be left_x"),
        ({"left_x_deg": X, "left_y_deg": X[1:]}, {}, "differ in length"),
        ({"trace": X}, {"channels": {"left_x": "trase"}}, "Did you mean 'trace'"),
        ({"pos:4": X}, {"channels": {"left_x": "pos[4]"}}, "no column"),
        ({"left_x_px": X}, {"screen": SCREEN}, "origin is not known"),
        ({"left_x_px": X}, {"screen": {"width_m": 0.8, "origin": "centre"}}, "is not known"),
        ({"left_x_deg": X}, {"signs": {"right_x": -1}}, "signs names right_x"),
    ],
)
def test_nothing_is_guessed(columns, profile, cause):
    with pytest.raises(InputError, match=cause):
        recording(columns, **profile)


def test_a_rate_leaves_one_unit_for_the_time_column():
    found = recording({"left_x_deg": X, "t": [0, 10, 20, 30, 50]})
    np.testing.assert_array_equal(found.trace("left", "x"), [0, 1, -2, 3, np.nan, 4])
    assert found.metadata["MeasuredSamplingFrequency"] == 100


def test_channels_by_name_number_and_sign():
    columns = {"Eye H [deg]": X, "b": 2 * X, "right_x": X}
    found = recording(columns, units="deg", channels={"left_x": "-eye h", "left_y": 2})
    assert found.traces == (("left", "x"), ("left", "y"))
    np.testing.assert_array_equal([found.trace("left", axis) for axis in "xy"], [-X, 2 * X])


def test_radians_become_degrees():
    found = recording({"left_x_rad": X / 10})
    np.testing.assert_allclose(found.trace("left", "x"), np.degrees(X / 10))


@pytest.mark.parametrize(
    ("origin", "x", "y"),
    [("top-left", 2000, 0), ("bottom-left", 2000, 1000), ("centre", 1000, 500)],
)
def test_the_top_right_corner_of_a_screen_by_the_arctangent(origin, x, y):
    found = recording({"left_x_px": [x], "left_y_px": [y]}, screen=SCREEN | {"origin": origin})
    assert found.units == "deg"
    assert found.trace("left", "x")[0] == pytest.approx(45)
    assert found.trace("left", "y")[0] == pytest.approx(math.degrees(math.atan(0.5)))


def test_pixels_without_geometry_still_point_up():
    found = recording({"left_y_px": X}, {"screen": Screen(origin="top-left")})
    assert found.units == "px"
    np.testing.assert_array_equal(found.trace("left", "y"), -X)


def test_gains_codes_and_saturation():
    found = recording(
        {"left_x": [1.0, 2, 0, -99, 5, 5, 3]},
        missing=[-99],
        saturation=[-5, 5],
        calibration={"left_x": {"offset": 1, "gain": 10, "gain_below": 8}},
    )
    np.testing.assert_array_equal(found.trace("left", "x"), [0, 10, -8, *[np.nan] * 3, 20])
    (event,) = found.events
    assert (event.kind, event.eye) == ("saturation", "left")
    assert (event.onset_s, event.duration_s) == pytest.approx((0.04, 0.02))


def test_only_both_axes_at_the_origin_are_lost():
    found = recording({"left_x_px": [0, 0, 1], "left_y_px": [0, 1, 0]}, missing_at_origin=True)
    np.testing.assert_array_equal(found.trace("left", "x"), [np.nan, 0, 1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sampling_rate = 200", "Did you mean 'sampling_rate_hz'"),
        ('units = "dgr"', "not a unit"),
        ("[channels]\nleft_h = 'a'", "not a channel"),
        ("channels = 3", "channels is 3"),
        ("[signs]\nleft_x = 2", "expected one of"),
        ("[screen]\ndistance_m = 60", "distance_m"),
        ("[calibration.left_x]\ngain = 0", "gain is 0"),
        ("[calibration.left_x]\noffset = 1", "gain"),
        ("missing = -999", "a list"),
        ("saturation = [5]", "lowest, highest"),
        ("[metadata]\nDay = 2024-01-01", "sidecar cannot"),
        ("format_version = 2", "Upgrade"),
    ],
)
def test_a_wrong_profile_is_refused_by_name(tmp_path, text, cause):
    (tmp_path / "rig.toml").write_text(text)
    with pytest.raises(nystkit.NystkitError, match=cause) as raised:
        load_profile(tmp_path / "rig.toml")
    assert raised.value.file == tmp_path / "rig.toml"


def test_every_example_profile_loads(repository):
    profiles = [load_profile(f) for f in (repository / "examples" / "profiles").glob("*.toml")]
    assert {"eyefant", "iris6500", "chronos", "eyelink"} <= {p.reader for p in profiles}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "Jane Doe.csv").write_text("Name,Jane Doe\n\nJane,b\n1.5,2\n2.5,3\n3.5,4\n")
    return tmp_path / "Jane Doe.csv"


def test_options_override_the_profile_and_no_name_is_kept(file):
    profile = Profile(sampling_rate_hz=50, units="V", channels={"left_x": "Jane", "left_y": "b"})
    found = nystkit.read(file, profile=profile, sampling_rate_hz=200, channel={"left_y": "none"})
    assert (found.sampling_rate_hz, found.units, found.traces) == (200, "V", (("left", "x"),))
    assert found.history[0].name == "text"
    assert "Jane" not in repr((found.metadata, found.history))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)), "no reader recognises"), (None, "no such file")],
)
def test_files_that_hold_no_recording(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        nystkit.read(tmp_path / "f")


@pytest.mark.parametrize("options", [{"reader": "txt"}, {"rate": 0}, {"time_unit": "days"}])
def test_wrong_options(file, options):
    with pytest.raises(UsageError):
        nystkit.read(file, **options)


def test_the_draft_is_a_profile_that_works_once_filled_in(cli, file, tmp_path):
    result = cli("inspect", file)
    assert result.exit_code == 0
    assert "3 values, 1.5 to 3.5" in result.output
    assert tomllib.loads(result.output)["reader"] == "text"
    filled = result.output.replace('# left_x = "COLUMN"', "left_x = 2")
    filled = filled.replace("# sampling_rate_hz", "sampling_rate_hz").replace("# units", "units")
    (tmp_path / "rig.toml").write_text(filled)
    assert nystkit.read(file, profile=tmp_path / "rig.toml").trace("left", "x").tolist() == [
        2,
        3,
        4,
    ]
    again = cli("inspect", file, "--profile", tmp_path / "rig.toml").output
    assert "It opens as" in again
    assert tomllib.loads(again)["channels"] == {"left_x": "2"}


def test_a_channel_option_needs_its_column(cli, file):
    assert cli("inspect", file, "--channel", "left_x").exit_code == 2
