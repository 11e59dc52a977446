import gzip
import json
import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nystkit
from nystkit import Event, InputError, UsageError
from nystkit.bids import find_recordings, read_recording

STEM = "sub-01/beh/sub-01_task-a"
EYE1, EYE2 = f"{STEM}_recording-eye1", f"{STEM}_recording-eye2"
IN_MS = {"rows": [(5000 + 10 * i, i, -i) for i in range(200)], "timestamp": {"Units": "ms"}}
SCREEN = {
    "ScreenDistance": 0.6,
    "ScreenOrigin": ["top", "left"],
    "ScreenResolution": [1920, 1080],
    "ScreenSize": [0.48, 0.27],
}


def read(foreign):
    (stored,) = find_recordings(foreign.root)
    return read_recording(stored)


def tracker_events(foreign, rows, name=EYE1, **keys):
    columns = ["onset", "duration", "trial_type", "message"]
    foreign.put(
        f"{name}_physioevents.json", {"Columns": columns, "OnsetSource": "timestamp"} | keys
    )
    foreign.put(f"{name}_physioevents.tsv.gz", rows)


def test_sidecars_and_events_are_inherited_in_any_datatype_folder(foreign):
    name = "sub-01/ses-1/func/sub-01_ses-1_task-a_run-1_recording-eye1"
    foreign.eye(name=name, SamplingFrequency=None, PhysioType=None, RecordedEye="Right", Lab="own")
    top = foreign.put("task-a_physio.json", {"SamplingFrequency": 100, "Lab": "top", "Room": 1})
    foreign.put("task-b_physio.json", {"SamplingFrequency": 5})
    events = foreign.put("task-a_events.tsv", "\ufeffonset\tduration\ttrial_type\n0.5\t1\tcue\n")
    foreign.put("sub-01/ses-1/func/sub-01_ses-1_task-a_run-1_physio.tsv.gz", "1\n")
    (stored,) = find_recordings(foreign.root)
    found = read_recording(stored)
    assert (stored.datatype, stored.entities.stem) == ("func", "sub-01_ses-1_task-a_run-1")
    assert {top, events} < set(stored.inputs)
    assert (found.sampling_rate_hz, found.eyes) == (100, ("right",))
    assert found.metadata == {"Lab": "own", "Room": 1}
    assert found.events == (Event(0.5, 1, "cue"),)


def test_eye_tracking_is_told_by_physio_type(foreign):
    foreign.eye(name=f"{STEM}_recording-gaze")
    foreign.eye(name=f"{STEM}_recording-cardiac", PhysioType="generic")
    (stored,) = find_recordings(foreign.root)
    assert [file.name for file in stored.physio] == ["sub-01_task-a_recording-gaze_physio.tsv.gz"]


def test_recordings_keep_different_names(foreign):
    for name in ["beh/sub-01_task-a", "eeg/sub-01_task-a", "func/sub-01_task-a_dir-AP"]:
        foreign.eye(name=f"sub-01/{name}_recording-eye1")
    labels = [stored.entities.acquisition for stored in find_recordings(foreign.root)]
    assert labels == [None, "dirAP", "eeg"]


def test_participants_are_chosen_by_label(foreign):
    foreign.eye()
    foreign.eye(name="sub-02/beh/sub-02_task-a_recording-eye1")
    assert [s.entities.subject for s in find_recordings(foreign.root, ["sub-02"])] == ["02"]
    with pytest.raises(UsageError, match="no participant '03'"):
        find_recordings(foreign.root, ["03"])


def test_a_misnamed_recording_is_listed_and_refused(foreign):
    foreign.eye(name="sub-01/beh/sub-02_task-a-b_recording-eye1")
    with pytest.raises(InputError, match="not a valid BIDS name"):
        read(foreign)


@pytest.mark.parametrize("stated", [{"Units": "ms"}, None])
def test_milliseconds_since_start_up(foreign, stated):
    foreign.eye(**IN_MS | {"timestamp": stated})
    tracker_events(foreign, [(5500, 0.1, "blink", "n/a")])
    found = read(foreign)
    assert found.trace("left", "x").tolist() == list(range(200))
    assert found.events == (Event(0.5, 0.1, "blink", "left"),)


def test_durations_in_milliseconds_as_in_the_specification(foreign):
    foreign.eye(**IN_MS)
    tracker_events(foreign, [(5000, 400, "fixation", "n/a"), (5400, 80, "blink", "n/a")])
    assert [event.duration_s for event in read(foreign).events] == [0.4, 0.08]


def test_onsets_as_row_numbers(foreign):
    foreign.eye(**IN_MS)
    tracker_events(foreign, [(-10, "n/a", "n/a", "a"), (30, 0, "n/a", "b")], OnsetSource="n/a")
    assert [(e.onset_s, e.kind) for e in read(foreign).events] == [
        (-0.1, "message"),
        (0.3, "message"),
    ]


@pytest.mark.parametrize(("start_s", "onset_s"), [(-0.5, 0.25), (0, 5.75)])
def test_task_events_follow_start_time_or_else_the_trackers_clock(foreign, start_s, onset_s):
    foreign.eye(**IN_MS, StartTime=start_s)
    foreign.put(f"{STEM}_events.tsv", f"onset\tduration\n{onset_s}\t1\nn/a\t1\n")
    assert [event.onset_s for event in read(foreign).events] == [0.75]


def test_empty_event_files_are_no_events(foreign):
    foreign.eye()
    foreign.put(f"{STEM}_events.tsv", "onset\tduration\t\n")
    foreign.put(f"{EYE1}_physioevents.tsv.gz", "")
    assert read(foreign).events == ()


@pytest.mark.parametrize(
    ("changes", "corner"),
    [
        ({}, (1920, 0)),
        ({"ScreenResolution": [1919, 1079], "ScreenDistance": [0, 0, 0.6]}, (1920, 0)),
        ({"ScreenOrigin": ["bottom", "left"]}, (1920, 1080)),
        ({"ScreenOrigin": ["center", "center"]}, (960, 540)),
    ],
)
def test_the_top_right_pixel_is_right_and_up(foreign, changes, corner):
    foreign.eye([(0, *corner)], units="pixel", SampleCoordinateSystem="gaze-on-screen")
    foreign.put("task-a_events.json", {"StimulusPresentation": SCREEN | changes})
    found = read(foreign)
    assert found.units == "deg"
    assert found.trace("left", "x") == pytest.approx(math.degrees(math.atan(0.24 / 0.6)))
    assert found.trace("left", "y") == pytest.approx(math.degrees(math.atan(0.135 / 0.6)))


def test_pixels_without_geometry_stay_pixels_with_up_positive(foreign):
    foreign.eye([(0, 10, 20)], units="pixel", SampleCoordinateSystem="gaze-on-screen")
    foreign.put("task-a_events.json", {"StimulusPresentation": SCREEN | {"ScreenSize": "n/a"}})
    found = read(foreign)
    assert (found.units, found.trace("left", "y")[0]) == ("px", -20)


def test_y_on_a_screen_without_an_origin_is_withheld_with_its_reason(foreign):
    foreign.eye([(0, 10, 20)], units="pixel", SampleCoordinateSystem="gaze-on-screen")
    foreign.put("task-a_events.json", {"StimulusPresentation": SCREEN | {"ScreenOrigin": "n/a"}})
    found = read(foreign)
    assert (found.units, found.trace("left", "x")[0]) == ("px", 10)
    assert np.isnan(found.trace("left", "y")).all()
    assert [(e.kind, "ScreenOrigin" in e.text) for e in found.events] == [("withheld", True)]
    foreign.put("task-a_events.json", {"EnvironmentCoordinates": "top-left"})
    assert (read(foreign).trace("left", "y")[0], read(foreign).events) == (-20, ())


@pytest.mark.parametrize(("units", "y"), [("rad", -90), ("a.u.", -math.pi / 2)])
def test_y_grows_downward_from_a_top_origin_in_any_unit(foreign, units, y):
    foreign.eye([(0, 0, math.pi / 2)], units=units, SampleCoordinateSystem="gaze-on-screen")
    foreign.put("task-a_events.json", {"StimulusPresentation": SCREEN})
    assert read(foreign).trace("left", "y")[0] == y


def test_onsets_in_seconds_without_a_source_are_not_row_numbers(foreign):
    name = "sub-01/beh/sub-01_task-a_recording-eye1_physioevents"
    foreign.eye([(50 + i / 100, i, i) for i in range(200)])
    foreign.put(f"{name}.json", {"Columns": ["onset", "duration"], "onset": {"Units": "s"}})
    foreign.put(f"{name}.tsv.gz", [(1.5, 0.1)])
    assert [event.onset_s for event in read(foreign).events] == [1.5]


@pytest.mark.parametrize(
    ("units", "ours", "x"), [("rad", "deg", 90), ("arbitrary", "a.u.", math.pi / 2)]
)
def test_unit_spellings(foreign, units, ours, x):
    foreign.eye([(0, math.pi / 2, 0)], units=units)
    assert (read(foreign).units, read(foreign).trace("left", "x")[0]) == (ours, x)


def test_pupil_and_further_columns(foreign):
    columns = ["timestamp", "x_coordinate", "y_coordinate", "pupil_size", "label"]
    pupil = {"Description": "Pupil AREA", "Units": "a.u."}
    foreign.eye([(0, 1, "n/a", 900, "text")], Columns=columns, pupil_size=pupil, label={})
    found = read(foreign)
    assert list(found.channels) == ["left_x", "left_pupil"]
    assert found.metadata == {"PupilUnits": "a.u.", "PupilMeasure": "area"}


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff0\t1\t2\n0.01\tn/a\t2\n0.02\t2.5\t2\n",
        "0\t1\t2\r\n0.01\tn/a\t2\r\n0.02\t2.5\t2",
        "0\t1\t2\r0.01\tn/a\t2\r0.02\t2.5\t2\r",
        "timestamp\tx_coordinate\ty_coordinate\n0\t1\t2\n\n0.01\tNaN\t2\t\n0.02\t 2.5 \t2\n\n",
    ],
)
def test_spellings_of_one_table(foreign, text):
    foreign.eye(text)
    np.testing.assert_array_equal(read(foreign).trace("left", "x"), [1, np.nan, 2.5])


def test_a_pause_becomes_a_gap(foreign):
    foreign.eye([(i / 100, i, 0) for i in [*range(100), *range(150, 250)]])
    found = read(foreign)
    expected = np.where((np.arange(250) < 100) | (np.arange(250) >= 150), np.arange(250), np.nan)
    np.testing.assert_array_equal(found.trace("left", "x"), expected)
    assert found.events == (Event(1, 0.5, "pause"),)


def test_whole_milliseconds_at_2000_hz_keep_every_sample(foreign):
    rows = [(7000 + i // 2, i, 0) for i in range(400)]
    foreign.eye(rows, SamplingFrequency=2000, timestamp={"Units": "ms"})
    assert read(foreign).trace("left", "x").tolist() == list(range(400))


def test_eyes_are_aligned_and_share_messages(foreign):
    foreign.eye([(1 + i / 100, i, 0) for i in range(5)], MaximalCalibrationError=1)
    foreign.eye([(1 + i / 100, i, 0) for i in range(2, 7)], EYE2, RecordedEye="right")
    for name in (EYE1, EYE2):
        tracker_events(foreign, [(1.03, 0, "n/a", "go")], name)
    found = read(foreign)
    np.testing.assert_array_equal(found.trace("left", "x"), [0, 1, 2, 3, 4, np.nan, np.nan])
    np.testing.assert_array_equal(found.trace("right", "x"), [np.nan, np.nan, 2, 3, 4, 5, 6])
    assert found.events == (Event(0.03, 0, "message", text="go"),)
    assert found.metadata["PerEye"]["left"] == {"MaximalCalibrationError": 1}


def test_a_target_at_a_rate_of_its_own(foreign):
    foreign.eye()
    sidecar = {"SamplingFrequency": 2, "StartTime": 0.5, "Columns": ["target_x"]}
    foreign.put(f"{STEM}_stim.json", sidecar | {"target_x": {"Units": "deg"}})
    foreign.put(f"{STEM}_stim.tsv.gz", "5\n-5\n")
    target = read(foreign).trace("target", "x")[[0, 50, 100, 150]]
    np.testing.assert_array_equal(target, [np.nan, 5, -5, np.nan])


def test_a_pair_of_files_opens_outside_a_data_set(foreign):
    assert nystkit.read(foreign.eye(name="sub-01_task-a_recording-eye1")).sample_count == 200


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rows": ""}, "holds no samples"),
        ({"rows": b""}, "holds no samples"),
        ({"rows": b"/annex/objects/MD5E-s1"}, "not a gzip"),
        ({"rows": gzip.compress(b"0\t1\t2\n" * 99)[:-9]}, "truncated"),
        ({"rows": "0\t1\t2\n0.01\tlost\t2\n"}, "line 2 has 'lost' for x_coordinate"),
        ({"rows": "0\t1\t2\n0.01\t2\n"}, "line 2 has 2 cells"),
        ({"rows": "0\t1\t2\t3\n"}, "line 1 has 4 cells"),
        ({"rows": "0\t1\t2\n0.02\t1\t2\n0.01\t1\t2\n"}, "time runs backwards"),
        ({"SamplingFrequency": None}, "SamplingFrequency is missing"),
        ({"SamplingFrequency": 0}, "0 Hz"),
        ({"SamplingFrequency": 500}, "timestamps show 100 Hz"),
        ({"Columns": ["timestamp", "gaze_x", "gaze_y"]}, "Columns is"),
        ({"RecordedEye": "both"}, "RecordedEye is 'both'"),
        ({"units": "furlong"}, "Units 'furlong'"),
        ({"x_coordinate": None}, "x_coordinate has the Units 'n/a'"),
        ({"x_coordinate": {"Units": "V"}}, "mix V and deg"),
        ({"NystkitFormatVersion": 99}, "Upgrade nystkit"),
    ],
)
def test_a_fault_is_named_with_its_file(foreign, changes, cause):
    foreign.eye(**changes)
    with pytest.raises(InputError, match=cause) as caught:
        read(foreign)
    assert caught.value.file.name.startswith("sub-01_task-a_recording-eye1_physio.")


@pytest.mark.parametrize(
    ("lost", "cause"), [(".json", "no JSON sidecar"), (".tsv.gz", "no such file")]
)
def test_a_recording_that_lost_a_file_is_not_read_as_one_eyed(foreign, lost, cause):
    foreign.eye()
    foreign.eye(name=EYE2, RecordedEye="right")
    (foreign.root / f"{EYE2}_physio{lost}").unlink()
    with pytest.raises(InputError, match=cause):
        read(foreign)


def test_a_dangling_annex_link_is_named(foreign):
    file = foreign.eye()
    file.unlink()
    try:
        file.symlink_to("absent")
    except OSError:
        pytest.skip("this account cannot make links")
    with pytest.raises(InputError, match="link to a file that is not there"):
        read(foreign)


@pytest.mark.parametrize("file", ["physio", "physioevents"])
@pytest.mark.parametrize("row", [b"0", b"0\t0\t0\n"])
def test_a_gzip_bomb_meets_the_limit(foreign, file, row):
    foreign.eye()
    foreign.put(f"{EYE1}_{file}.tsv.gz", gzip.compress(row * 2**20) * 5000)
    with pytest.raises(InputError, match="past the limit"):
        read(foreign)


def test_too_many_rows_are_refused(foreign, monkeypatch):
    monkeypatch.setattr("nystkit.bids.samples._ROWS_ON_TRUST", 10)
    foreign.eye()
    assert read(foreign).sample_count == 200
    monkeypatch.setattr("nystkit.bids.samples.MAX_SAMPLES", 199)
    with pytest.raises(InputError, match="more rows than the limit"):
        read(foreign)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
    | st.sampled_from(["n/a", "ms", "pixel", "top", "left", "onset", "timestamp", 1e299, 10**400]),
    lambda inner: st.lists(inner, max_size=3)
    | st.dictionaries(st.sampled_from(["Units", "FormatVersion", "Name"]), inner, max_size=2),
    max_leaves=4,
)  # fmt: skip
cells = st.sampled_from(
    ["0", "1", "0.01", "-5", "1e308", "-1e308", "nan", "inf", "n/a", "", '"', "blink"]
)
tables = st.lists(st.lists(cells, min_size=2, max_size=4), max_size=5)
KEYS = [
    *["SamplingFrequency", "StartTime", "RecordedEye", "Columns", "timestamp", "x_coordinate"],
    *["OnsetSource", "duration", "StimulusPresentation", *SCREEN, "NystkitFormatVersion"],
    *["NystkitAbsentColumns", "NystkitCalibration", "NystkitCuration", "NystkitHistory"],
]
fuzzing = settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])


def sound_data_set(foreign):
    for name, eye in ((EYE1, "left"), (EYE2, "right")):
        foreign.eye(
            name=name, RecordedEye=eye, units="pixel", SampleCoordinateSystem="gaze-on-screen"
        )
    tracker_events(foreign, [(0.5, 0.1, "blink", "n/a")])
    foreign.put(f"{STEM}_events.tsv", "onset\tduration\n1\t1\n")
    foreign.put(f"{STEM}_events.json", {"StimulusPresentation": SCREEN})


def ends_in_a_recording_or_a_clear_error(foreign):
    try:
        assert read(foreign).sample_count > 0
    except InputError as error:
        assert error.file and error.remedy


@fuzzing
@given(key=st.sampled_from(KEYS), value=values)
def test_fuzzed_sidecars(foreign, key, value):
    sound_data_set(foreign)
    for file in foreign.root.rglob("*.json"):
        keys = json.loads(file.read_text())
        screen = keys.get("StimulusPresentation", {})
        (screen if key in screen else keys)[key] = value
        if "eye2" not in file.name:
            file.write_text(json.dumps(keys))
    ends_in_a_recording_or_a_clear_error(foreign)


@fuzzing
@given(
    name=st.sampled_from(
        [f"{EYE1}_physio.tsv.gz", f"{EYE1}_physioevents.tsv.gz", f"{STEM}_events.tsv"]
    ),
    content=tables | st.binary(max_size=30) | st.text(max_size=30),
)
def test_fuzzed_tables(foreign, name, content):
    sound_data_set(foreign)
    if name.endswith(".tsv") and isinstance(content, list):
        content = [["onset", "duration", "trial_type"], *content]
    foreign.put(name, content)
    ends_in_a_recording_or_a_clear_error(foreign)
