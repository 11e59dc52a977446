import datetime
import gzip
import itertools
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import nystkit
from nystkit import Entities, Event, InputError, NystkitError, Recording, Review
from nystkit.bids import find_recordings, read_recording, write_recording
from nystkit.recording import CHANNELS
from nystkit.testing import check_reader

ONE = Entities("01", "a")
numbers = st.floats(allow_nan=False, allow_infinity=False)
texts = st.text(st.characters(codec="utf-8")) | st.sampled_from(["n/a", "=1", "'", '"a', "-3"])
events = st.builds(
    Event,
    numbers,
    st.floats(0, 1e9),
    texts | st.sampled_from(["blink", "message"]),
    st.sampled_from([None, "left", "right"]),
    texts,
    st.none() | numbers,
    st.none() | numbers,
)


@st.composite
def recordings(draw):
    names = {draw(st.sampled_from(["left_x", "right_y", "cyclopean_torsion"]))}
    names |= draw(st.sets(st.sampled_from(CHANNELS), max_size=4))
    samples = arrays(np.float64, draw(st.integers(1, 12)))
    keys = texts | st.sampled_from(["TaskName", "Columns", "timestamp", "NystkitCuration"])
    return Recording(
        draw(st.floats(1, 50_000)),
        draw(st.sampled_from(["deg", "px", "V", "a.u."])),
        {name: draw(samples) for name in sorted(names)},
        draw(st.lists(events, max_size=4)),
        draw(
            st.dictionaries(keys, texts | numbers | st.none() | st.lists(st.integers()), max_size=3)
        ),
        review=draw(st.none() | st.builds(Review, texts, st.just("reject"), texts)),
    )


@settings(max_examples=100)
@given(original=recordings())
def test_any_recording_reads_back_equal_bit_for_bit(tmp_path_factory, original):
    back = read_recording(write_recording(original, tmp_path_factory.mktemp("raw"), ONE))
    assert back == original
    for name, samples in original.channels.items():
        valid = ~np.isnan(samples)
        assert back.channels[name][valid].tobytes() == samples[valid].tobytes()


def test_a_recording_of_several_blocks_reads_back_equal(tmp_path):
    x = np.random.default_rng(1).normal(size=320_000)
    original = Recording(333.3, "deg", {"left_x": x})
    assert read_recording(write_recording(original, tmp_path, ONE)) == original


def test_review_and_exclusions_read_back(tmp_path, recording):
    spans = [Event(1, 0.5, "exclusion", text="moved"), Event(2, 0.1, "exclusion", "left")]
    original = attrs.evolve(recording.with_events(spans), review=Review("AB", "accept", "fine"))
    assert read_recording(write_recording(original, tmp_path, ONE)) == original


def test_the_files_are_plain_bids(tmp_path):
    original = Recording(200, "V", {"right_x": [0.1, np.nan]})
    (file,) = write_recording(original, tmp_path, ONE).physio
    assert file.name == "sub-01_ses-a_task-fixation_recording-eye1_physio.tsv.gz"
    assert gzip.decompress(file.read_bytes()) == b"0.0\t0.1\tn/a\n0.005\tn/a\tn/a\n"
    assert file.read_bytes()[3:8] == bytes(5), "the gzip header holds neither a name nor a time"
    sidecar = json.loads(file.with_suffix("").with_suffix(".json").read_text())
    assert (sidecar["RecordedEye"], sidecar["x_coordinate"]["Units"]) == ("right", "V")


def test_equal_recordings_give_equal_bytes(tmp_path, recording, snapshot):
    write_recording(recording, tmp_path / "a", ONE)
    reordered = attrs.evolve(recording, metadata=dict(reversed(recording.metadata.items())))
    write_recording(reordered, tmp_path / "b é", ONE)
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b é")


@pytest.mark.parametrize("entities", [ONE, Entities("01", "A"), Entities("01", "a", "FIXATION")])
def test_nothing_is_overwritten_unasked(tmp_path, recording, snapshot, entities):
    write_recording(recording, tmp_path, ONE)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=r"--overwrite|letter case"):
        write_recording(attrs.evolve(recording, units="V"), tmp_path, entities)
    assert snapshot(tmp_path) == before


def test_overwriting_leaves_nothing_of_the_old_recording(tmp_path, recording):
    old = attrs.evolve(recording, review=Review("AB", "reject"))
    write_recording(old, tmp_path, ONE, acq_time=datetime.datetime(2024, 3, 28))
    neighbour = write_recording(old, tmp_path, attrs.evolve(ONE, run="1"))
    new = Recording(50, "px", {"right_x": [1, 2]})
    stored = write_recording(new, tmp_path, ONE, overwrite=True)
    assert read_recording(stored) == new
    assert read_recording(neighbour) == old
    scans = (tmp_path / "sub-01/ses-a/sub-01_ses-a_scans.tsv").read_text()
    assert f"{ONE.stem}_recording-eye2" not in scans
    assert "2024" not in scans


def test_a_run_inherits_nothing_from_the_recording_without_a_run(tmp_path, recording):
    write_recording(attrs.evolve(recording, review=Review("AB", "reject")), tmp_path, ONE)
    run = Recording(50, "px", {"right_x": [1, 2]})
    assert read_recording(write_recording(run, tmp_path, attrs.evolve(ONE, run="2"))) == run


def test_another_programs_recording_is_in_the_way_and_its_pulse_is_not(foreign, recording):
    foreign.eye(name="sub-01/beh/sub-01_task-a_recording-gaze")
    pulse = foreign.eye(name="sub-01/beh/sub-01_task-a_recording-pulse", PhysioType="generic")
    entities = Entities("01", task="a")
    with pytest.raises(InputError, match="--overwrite"):
        write_recording(recording, foreign.root, entities)
    stored = write_recording(recording, foreign.root, entities, overwrite=True)
    assert (read_recording(stored), pulse.exists()) == (recording, True)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("overwriting", [False, True])
def test_a_write_stopped_at_any_step_never_reads_as_another_recording(
    tmp_path, recording, monkeypatch, overwriting
):
    old = Recording(100, "deg", dict.fromkeys(["left_x", "right_x", "cyclopean_x"], np.ones(300)))
    refusals = 0
    for steps in itertools.count():
        root, left = tmp_path / str(steps), iter(range(steps))
        if overwriting:
            write_recording(old, root, ONE)

        def stopping(method, left=left):
            def call(*args, **keywords):
                if next(left, None) is None:
                    raise Killed
                return method(*args, **keywords)

            return call

        with monkeypatch.context() as patch:
            for name in ("replace", "unlink", "touch"):
                patch.setattr(Path, name, stopping(getattr(Path, name)))
            try:
                write_recording(recording, root, ONE, overwrite=overwriting)
                break
            except Killed:
                pass
        for stored in find_recordings(root):
            try:
                assert read_recording(stored) == old
            except InputError as error:
                assert "interrupted" in str(error)
                refusals += 1
        again = write_recording(recording, root, ONE, overwrite=overwriting)
        assert read_recording(again) == recording
    assert refusals > 3


def test_a_full_disk_costs_nothing(tmp_path, recording, monkeypatch, snapshot):
    write_recording(recording, tmp_path, ONE)
    before, write_bytes = snapshot(tmp_path), Path.write_bytes

    def full(file, content):
        write_bytes(file, content[:1000])
        if len(content) > 5000:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    for entities in (ONE, Entities("02")):
        with pytest.raises(NystkitError, match="No space left"):
            write_recording(attrs.evolve(recording, units="V"), tmp_path, entities, overwrite=True)
    assert snapshot(tmp_path) == before
    assert not (tmp_path / "sub-02").exists()


def test_tables_gain_rows_and_keep_what_people_typed(tmp_path, recording):
    write_recording(recording, tmp_path, ONE)
    participants, sessions = tmp_path / "participants.tsv", tmp_path / "sub-01/sub-01_sessions.tsv"
    participants.write_text("participant_id\tnote\nsub-01\t+ve\n")
    sessions.write_text("session_id\tdose\nses-a\t5\n")
    for entities in (Entities("02"), Entities("01", "b")):
        write_recording(recording, tmp_path, entities)
    assert participants.read_text() == "participant_id\tnote\nsub-01\t+ve\nsub-02\tn/a\n"
    assert sessions.read_text() == "session_id\tdose\nses-a\t5\nses-b\tn/a\n"


def test_writers_side_by_side_lose_no_participant(tmp_path, recording):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: write_recording(recording, tmp_path, Entities(str(n))), range(8)))
    listed = (tmp_path / "participants.tsv").read_text().split()[1:]
    assert sorted(listed) == [f"sub-{n}" for n in range(8)]


def test_metadata_that_json_cannot_hold_is_refused_before_any_write(tmp_path, recording):
    with pytest.raises(InputError, match="metadata"):
        write_recording(attrs.evolve(recording, metadata={"a": np.nan}), tmp_path / "raw", ONE)
    assert not (tmp_path / "raw").exists()


def test_a_stored_recording_goes_to_workers_and_names_all_its_files(tmp_path, recording):
    stored = write_recording(recording, tmp_path, ONE)
    assert pickle.loads(pickle.dumps(stored)) == stored == find_recordings(tmp_path)[0]
    assert set(stored.inputs) == set(stored.physio[0].parent.iterdir())


def test_read_opens_either_eyes_file(tmp_path, recording):
    for file in write_recording(recording, tmp_path, ONE).physio:
        assert nystkit.read(file) == recording
    check_reader("bids", file)


def test_the_manuals_example_runs(tmp_path, repository, run_doc):
    run_doc(repository / "docs" / "datasets.md", tmp_path)
    assert len(find_recordings(tmp_path / "study")) == 1


def test_pybids_indexes_it(tmp_path, recording):
    bids = pytest.importorskip("bids")
    write_recording(recording, tmp_path, ONE)
    (file,) = bids.BIDSLayout(tmp_path).get(suffix="physio", recording="eye2", extension=".tsv.gz")
    assert file.get_metadata()["RecordedEye"] == "right"
    assert file.get_df()["x_coordinate"].tolist() == pytest.approx(recording.trace("right", "x"))
