import datetime
import gzip

import attrs
import pytest

from nystkit import Entities, Recording, Review
from nystkit.bids import ensure_dataset, validate, write_description, write_recording
from nystkit.bids.validation.own import own_issues

STEM = "sub-01/beh/sub-01_task-a"


def codes(root):
    return [issue.code for issue in own_issues(root, None)]


def test_the_official_validator_passes_what_is_written(cli, tmp_path, recording):
    root = tmp_path / "my données"
    reviewed = attrs.evolve(recording, review=Review("AB", "accept"))
    write_recording(reviewed, root, Entities("01", "a"), acq_time=datetime.datetime(2024, 3, 28))
    tiny = Recording(60, "px", {"cyclopean_y": [1e-300, -1e300]})
    write_recording(tiny, root, Entities("02", "a", "x", "b+c", "01"))
    write_recording(tiny, root, Entities("01", "a", run="2"))
    done = cli("validate", root)
    assert (done.exit_code, "is valid. Errors: 0" in done.stdout) == (0, True)


def test_late_rows_and_nested_derivatives_are_checked(foreign):
    ensure_dataset(foreign.root)
    foreign.eye([(i / 100, "NaN" if i == 1400 else 0, 0) for i in range(1500)])
    write_description(foreign.root / "derivatives/nystkit", "x", dataset_type="derivative")
    foreign.put("derivatives/nystkit/stray.txt", "x")
    assert {(issue.code, issue.file) for issue in validate(foreign.root).errors} == {
        ("TSV_VALUE_INCORRECT_TYPE", f"{STEM}_recording-eye1_physio.tsv.gz"),
        ("NOT_INCLUDED", "derivatives/nystkit/stray.txt"),
    }


def test_the_cause_is_named_where_the_official_validator_stops(cli, foreign):
    ensure_dataset(foreign.root)
    foreign.eye(units="pixel", SampleCoordinateSystem="gaze-on-screen")
    done = cli("validate", foreign.root)
    assert (done.exit_code, "lacks an events.tsv" in done.stdout) == (1, True)


def test_a_gzip_bomb_never_reaches_the_official_validator(foreign):
    ensure_dataset(foreign.root)
    foreign.eye(gzip.compress(b"0" * 2**20) * 100, PhysioType=None, name=STEM)
    assert [issue.code for issue in validate(foreign.root).issues] == ["NYSTKIT_OVERSIZED"]


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"units": "furlong"}, "NYSTKIT_UNREADABLE"),
        ({"y_coordinate": None}, "NYSTKIT_UNREADABLE"),
        ({"rows": [(0.01, 0, 0), (0, 0, 0)]}, "NYSTKIT_UNREADABLE"),
        ({"rows": ""}, "NYSTKIT_UNREADABLE"),
        ({"name": STEM}, "NYSTKIT_NO_RECORDING_LABEL"),
        ({"SampleCoordinateSystem": "gaze-on-screen"}, "NYSTKIT_NO_SCREEN"),
    ],
)
def test_faults_that_the_official_validator_misses(foreign, changes, code):
    ensure_dataset(foreign.root)
    foreign.put(f"{STEM}_events.tsv", "onset\tduration\n")
    foreign.put(f"{STEM}_events.json", {"StimulusPresentation": {"ScreenOrigin": ["top", "left"]}})
    foreign.eye(**changes)
    assert codes(foreign.root) == [code]


def test_what_is_left_of_a_recording_is_reported(foreign):
    ensure_dataset(foreign.root)
    foreign.eye().unlink()
    foreign.put("sub-01/beh/.nystkit-sub-01_task-b.unfinished", "")
    assert sorted(codes(foreign.root)) == ["NYSTKIT_NO_SAMPLES", "NYSTKIT_UNFINISHED"]


def test_a_derivative_names_its_maker_and_sources_that_exist(foreign):
    foreign.put("raw data/there.tsv", "")
    links = {"DatasetLinks": {"raw": "../raw%20data", "far": "doi:10.1/x"}}
    foreign.put("out/dataset_description.json", {"DatasetType": "derivative"} | links)
    sources = ["bids:raw:there.tsv", "bids:far:a.tsv", "bids:raw:gone.tsv", "bids:other:there.tsv"]
    foreign.put(f"out/{STEM}_beh.json", {"Sources": sources})
    made, *missing = own_issues(foreign.root / "out", None)
    assert made.code == "NYSTKIT_NO_GENERATED_BY"
    assert [issue.message.split()[2] for issue in missing] == sources[2:]
