"""Identifying text is planted in every place that a data set can hold it."""

import datetime
import gzip
import io
import json
import os
import zipfile

import bagit
import numpy as np
import pytest

from nystkit import Event, Review, UsageError
from nystkit.bids import find_recordings, read_recording, validate
from nystkit.provenance import Step
from nystkit.sharing import share
from nystkit.storage.tsv import read_tsv

NAME = "Zyxwold"
NUMBER = 48151623
CLOCK_S = 1710253800  # 12 March 2024
PLANTED = (NAME, str(NUMBER), str(CLOCK_S)[:7], "20240312", "2024-03", "1931-", "12mar")


def _gzip(file, text):
    stream = io.BytesIO()
    with gzip.GzipFile(f"{NAME}.tsv", "wb", fileobj=stream, mtime=CLOCK_S) as packed:
        packed.write(text.encode())
    file.write_bytes(stream.getvalue())


def _plant_foreign_recording(site):
    """Files as another program writes them: clock times, inherited sidecars, a task's events."""
    stem = "sub-02/ses-12Mar2024/beh/sub-02_ses-12Mar2024_task-gaze"
    column = {"Units": "deg", "Description": NAME}
    sidecar = {
        "TaskName": NAME,
        "TaskDescription": NAME,
        "PhysioType": "eyetrack",
        "SamplingFrequency": 100,
        "StartTime": CLOCK_S,
        "SampleCoordinateSystem": "eye-in-head",
        "SampleCoordinateSystemDescription": NAME,
        "Columns": ["timestamp", "x_coordinate", "y_coordinate", "pupil_size", NAME],
        "timestamp": {"Units": "s", "Origin": NAME},
        "x_coordinate": column,
        "y_coordinate": column,
        "pupil_size": {"Units": NAME, "Description": f"diameter {NAME}"},
    }
    site.write("task-gaze_physio.json", json.dumps(sidecar))
    site.write(f"{stem}_recording-eye1_physio.json", '{"RecordedEye": "right"}')
    rows = (f"{CLOCK_S + i / 100:.2f}\t{i % 7}\t{i % 3}\t4\t{NUMBER}\n" for i in range(50))
    _gzip(site.root / f"{stem}_recording-eye1_physio.tsv.gz", "".join(rows))
    events = {"Columns": ["onset", "duration", "trial_type", "message"], "OnsetSource": "timestamp"}
    site.write(f"{stem}_recording-eye1_physioevents.json", json.dumps(events | {NAME: NAME}))
    _gzip(
        site.root / f"{stem}_recording-eye1_physioevents.tsv.gz",
        f"{CLOCK_S}.1\t0.1\tblink\t{NAME}\n{CLOCK_S}.2\t0\t{NAME}\t{NAME}\n",
    )
    site.write(f"{stem}_events.tsv", f"onset|duration|trial_type|{NAME}\n0.1|0.1|{NAME}|{NAME}\n")
    site.write(f"{stem}_events.json", json.dumps({"InstitutionName": NAME}))


@pytest.fixture
def planted(site):
    texts = ["Manufacturer", "ManufacturersModelName", "EyeTrackingMethod", "PupilFitMethod"]
    texts += ["CalibrationType", "DeviceSerialNumber", "SoftwareVersions", "PupilUnits", NAME]
    metadata = dict.fromkeys(texts, f"SR Research EyeLink 1000 of {NAME}")
    metadata |= {"EyeTrackerDistance": NUMBER, "AverageCalibrationError": NAME, "TaskName": NAME}
    metadata |= {"Nested": {NAME: [NAME]}, "MeasuredSamplingFrequency": CLOCK_S}
    site.add(
        NAME,
        "20240312",
        labels={"task": f"fixation{NAME}", "acquisition": NAME, "run": str(NUMBER)},
        acq_time=datetime.datetime(2024, 3, 12, 14, 30),
        metadata=metadata,
        history=(Step(NAME, NAME, {"file": NAME}),),
        review=Review(NAME, "accept", NAME),
        events=[
            Event(0.1, 0, "message", text=NAME),
            Event(0.1, 0.1, "exclusion", text=NAME),
            Event(0.2, 0.1, "blink", "left", NAME),
            Event(0.3, 0.1, f"target {NAME}"),
            Event(0.3, 0.1, "target", x_deg=NUMBER, y_deg=0),
            Event(CLOCK_S, 0, "blink"),
            Event(0.4, CLOCK_S, "fixation"),
        ],
    )
    site.add(NAME, NAME, seed=1)
    _plant_foreign_recording(site)
    known = "participant_id|age|sex|handedness|group|diagnosis|logmar|site|birthday"
    site.write(
        "participants.tsv",
        f"{known}|{NAME}\nsub-{NAME}|93|{NAME}|{NAME}|{NAME}|albinism {NAME}|{NUMBER}|{NAME}|"
        f"1931-01-02|{NAME}\nsub-02|{NUMBER}|f|left|{NUMBER}|1|{NAME}|x|x|x\nsub-{NAME}2|1\n",
    )
    described = {"Description": NAME, "LongName": NAME, "Levels": {"1": NAME, "f": NAME}}
    site.write("participants.json", json.dumps(dict.fromkeys(("sex", "diagnosis"), described)))
    site.write(
        f"sub-{NAME}/sub-{NAME}_sessions.tsv",
        "session_id|acq_time|age|treatment|visit|notes|days_since_first_visit\n"
        f"ses-20240312|2024-03-12T14:30:00|93|{NAME}|2024-03-12|{NAME}|{NUMBER}\n"
        f"ses-{NAME}|2024-03-30|{NAME}|on|12Mar|{NAME}|{NUMBER}\n",
    )
    keys = ("Name", "License", "Acknowledgements", "HowToAcknowledge", "DatasetDOI", NAME)
    about = dict.fromkeys(keys, NAME) | {"Authors": [NAME], "GeneratedBy": [{"Name": NAME}]}
    site.write("dataset_description.json", json.dumps(about | {"BIDSVersion": "1.11.1"}))
    for name in ("README", "CHANGES", "LICENSE", "CITATION.cff", ".bidsignore", ".git/config"):
        site.write(name, NAME)
    for folder in ("sourcedata", "derivatives/a", "code", "stimuli", "phenotype", "sub-02/anat"):
        site.write(f"{folder}/{NAME}.txt", NAME)
    return site


def test_no_planted_text_is_in_the_bundle(planted, all_bytes):
    shared = planted.share()
    assert len(shared.leaving) == 3, shared
    content = all_bytes(planted.folder / "bundle.zip").lower()
    secret = json.loads(planted.key.read_text())["secret"]
    for text in (*PLANTED, secret, "nörth", "sub-02"):
        assert text.lower().encode() not in content, text
    assert bytes.fromhex(secret).lower() not in content


def test_headers_hold_no_name_or_time(planted):
    with zipfile.ZipFile(planted.bundle()) as archive:
        assert not archive.comment
        for entry in archive.infolist():
            assert (entry.date_time, entry.extra, entry.comment) == (
                (1980, 1, 1, 0, 0, 0),
                b"",
                b"",
            )
            if entry.filename.endswith(".gz"):
                assert archive.read(entry)[3:8] == bytes(5)  # No flags, and no time.
        assert b"Date" not in archive.read("bag-info.txt")


def test_the_bundle_is_a_valid_bag_and_data_set_with_the_same_samples(planted):
    data = planted.unpacked()
    bag = bagit.Bag(str(data.parent))
    bag.validate()
    assert bag.info["Source-Organization"] == "North"
    assert not validate(data).errors
    assert json.loads((data / "dataset_description.json").read_text())["License"]
    sent = {s.entities.stem: read_recording(s) for s in find_recordings(data)}
    leaving = planted.share(dry_run=True).leaving
    for stored in find_recordings(planted.root):
        own, theirs = read_recording(stored), sent[leaving[stored.entities.stem]]
        assert own.channels.keys() == theirs.channels.keys()
        for name, samples in own.channels.items():
            np.testing.assert_array_equal(theirs.channels[name], samples)
    curated = next(r for r in sent.values() if r.review)
    assert curated.review.decision == "accept"
    assert Event(0.1, 0.1, "exclusion") in curated.events
    assert Event(0.2, 0.1, "blink", "left") in curated.events
    assert curated.metadata["ManufacturersModelName"] == "EyeLink 1000"
    assert sorted(read_tsv(data / "participants.tsv")["age"].drop_nulls()) == ["89"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_links_stay_behind_unless_they_lead_into_the_annex(site, tmp_path):
    site.add("01")
    places = {"02": tmp_path / "elsewhere.gz", "03": site.root / ".git/annex/objects/content"}
    for subject, place in places.items():
        file = site.add(subject).physio[0]
        place.parent.mkdir(parents=True, exist_ok=True)
        file.symlink_to(file.rename(place))
    site.add("04")
    (site.root / "sub-04").symlink_to((site.root / "sub-04").rename(tmp_path / "folder"))
    shared = site.share()
    assert [stem[:6] for stem in shared.leaving] == ["sub-01", "sub-03"]
    assert len(shared.staying) == 2
    assert all("link" in why for why in shared.staying.values())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_the_key_is_for_its_owner_alone(site):
    site.add("01")
    site.share()
    assert site.key.stat().st_mode & 0o777 == 0o600
    site.key.chmod(0o644)
    site.share()
    assert site.key.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("bundle", "key"),
    [("b.zip", "raw/code/k"), ("raw/b.zip", "k"), ("same", "same"), ("raw/../notes.txt", "k")],
)
def test_key_and_bundle_are_kept_out_of_harms_way(site, bundle, key):
    site.add("01")
    site.write("../notes.txt", "mine")
    with pytest.raises(UsageError):
        share(site.root, site.folder / bundle, site="North", key=site.folder / key)
    assert sorted(file.name for file in site.folder.iterdir()) == ["notes.txt", "raw"]
    assert (site.folder / "notes.txt").read_text() == "mine"
