import json

import attrs
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nystkit import Entities, Event, InputError, Recording, Review
from nystkit.bids import find_recordings, read_recording, store_recording, write_recording
from nystkit.curation import curate, undo_curation

ONE = Entities("01")
RECORDING = Recording(100, "deg", {"left_x": np.sin(np.arange(500)), "right_x": np.ones(500)})
CURATION = {
    "format": "nystkit-curation",
    "format_version": 1,
    "recording": "sub-01_task-fixation",
    "samples_sha256": RECORDING.digest(),
    "reviewer": "AB",
    "decision": "accept",
    "note": "=good <b>é",
    "exclusions": [{"onset_s": 1, "duration_s": 0.5, "reason": "head moved"}],
}


@pytest.fixture
def raw(tmp_path):
    write_recording(RECORDING, tmp_path / "raw", ONE)
    return tmp_path / "raw"


@pytest.fixture
def saved(tmp_path):
    def save(name="curation.json", **changes):
        (tmp_path / name).write_text(json.dumps(CURATION | changes))
        return tmp_path / name

    return save


def read(raw):
    return read_recording(find_recordings(raw)[0])


def test_a_curation_is_stored_and_undone_to_the_byte(cli, raw, saved, snapshot):
    before = snapshot(raw)
    assert cli("curate", raw, saved()).exit_code == 0
    assert read(raw).review == Review("AB", "accept", "=good <b>é")
    assert read(raw).events == (Event(1, 0.5, "exclusion", text="head moved"),)
    changed = {raw / name for name, content in snapshot(raw).items() if content != before[name]}
    assert changed < set(find_recordings(raw)[0].inputs)
    assert {file.suffix for file in changed} == {".json"}
    assert cli("curate", raw, saved(), "--undo").exit_code == 0
    assert snapshot(raw) == before
    assert not undo_curation(raw, saved()).changed


def test_a_later_curation_replaces_the_earlier_until_it_is_undone(raw, saved):
    first, second = saved(), saved("second.json", reviewer="CD", decision="reject", exclusions=[])
    assert [curate(raw, file).changed for file in (first, second, second)] == [True, True, False]
    assert (read(raw).review.decision, read(raw).events) == ("reject", ())
    with pytest.raises(InputError, match="not the curation that is in force"):
        undo_curation(raw, first)
    assert undo_curation(raw, ONE.stem).reviewer == "AB"
    assert len(read(raw).events) == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"samples_sha256": "0" * 64}, "made for other samples"),
        ({"recording": "sub-02_task-fixation"}, "no recording"),
        ({"recording": "sub-01_task-gaze"}, "Did you mean 'sub-01_task-fixation'"),
        ({"format": "other"}, "not a curation file"),
        ({"format_version": 2, "new": 1}, "Upgrade nystkit"),
        ({"reviewer": " "}, "reviewer"),
        ({"decision": "maybe"}, "'accept', 'reject', 'undecided'"),
        ({"exclusion": []}, "Did you mean 'exclusions'"),
        ({"exclusions": [{"onset_s": 1, "duration_s": -1}]}, "duration_s is -1"),
        ({"exclusions": [{"onset_s": 1000, "duration_s": 500}]}, "after the end"),
    ],
)
def test_a_wrong_file_is_refused_with_nothing_changed(cli, raw, saved, snapshot, changes, cause):
    before = snapshot(raw)
    done = cli("curate", raw, saved(**changes))
    assert (done.exit_code, cause in done.stderr) == (1, True)
    assert snapshot(raw) == before


def test_it_outlasts_a_second_import_but_not_new_samples(raw, saved):
    curate(raw, saved())
    assert store_recording(RECORDING, raw, ONE, overwrite=True) == "unchanged"
    assert read(raw).review.reviewer == "AB"
    other = attrs.evolve(RECORDING, channels={"left_x": np.zeros(500)})
    store_recording(other, raw, ONE, overwrite=True)
    assert read(raw) == other


def test_samples_swapped_by_another_program_are_noticed(raw, saved):
    curate(raw, saved())
    left, right = find_recordings(raw)[0].physio
    left.write_bytes(right.read_bytes())
    with pytest.raises(InputError, match="changed since"):
        read(raw)
    undo_curation(raw, ONE.stem)
    assert read(raw).review is None


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
scalars |= st.sampled_from(["\ud800", "sub-\0", "sub-01/..", 10**400, 1e308, "sub-" + "a" * 999])
spans = st.fixed_dictionaries(
    {"onset_s": scalars, "duration_s": scalars}, optional={"reason": scalars}
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(key=st.sampled_from(list(CURATION)), value=scalars | st.lists(spans | scalars, max_size=2))
def test_any_file_is_stored_or_clearly_refused(raw, saved, key, value):
    try:
        curate(raw, saved(**{key: value}))
    except InputError as error:
        assert error.file and error.remedy
    else:
        assert read(raw).review.reviewer
        undo_curation(raw, ONE.stem)
    assert read(raw) == RECORDING
