"""What format version 1 wrote still opens whole, and a newer version is refused.

The files in ``stored/`` are never made again. Their recording is the closed form below.
"""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import nystkit
from nystkit import Event, Review
from nystkit.bids import find_recordings, read_recording
from nystkit.curation import read_curation
from nystkit.pipeline.protocol import make_plan
from nystkit.runner import read_group, read_result

STORED = Path(__file__).parent / "stored" / "version-1"
TIME_S = np.arange(800) / 100
X = np.where((TIME_S >= 3) & (TIME_S < 3.2), np.nan, (-4 * (2.5 * TIME_S % 1)).round(2))
EXCLUSION = Event(6, 0.5, "exclusion", text="looked away")


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_the_data_set_opens_with_its_curation():
    (found,) = find_recordings(STORED / "raw")
    recording = read_recording(found)
    assert found.entities.stem == "sub-01_ses-pre_task-fixation"
    assert (recording.sampling_rate_hz, recording.units) == (100, "deg")
    np.testing.assert_array_equal(recording.trace("left", "x"), X)
    np.testing.assert_array_equal(recording.trace("right", "x"), X / 2)
    assert recording.events == (Event(3, 0.2, "blink", "left"), EXCLUSION)
    assert recording.metadata["Manufacturer"] == "Simulated"
    assert recording.review == Review("reviewer 1", "accept", "steady")


def test_the_derivatives_open():
    group = read_group(STORED / "out")
    frequencies = group.measures.filter(analyser="clinical", measure="frequency")["value"]
    assert frequencies.to_list() == pytest.approx([2.5, 2.5], rel=0.01)
    assert group.source == STORED / "raw"
    results = [read_result(file) for file in (STORED / "out").rglob("*_result.json")]
    assert {result.step.name for result in results} == set(group.specs) == {"clinical", "fourier"}
    assert sum(len(result.output.measures) for result in results) == len(group.measures)
    assert all(result.output.figures for result in results)
    assert any(len(table) for result in results for table in result.output.tables.values())


def test_a_run_goes_on_in_the_stored_derivatives(stored):
    assert not nystkit.run(
        stored / "raw", stored / "out", protocol=stored / "protocol.toml"
    ).failures
    assert (stored / "out/sub-01_ses-pre_task-fixation.html").exists()


def test_the_protocol_and_profile_open():
    plan = make_plan(nystkit.load_protocol(STORED / "protocol.toml"))
    assert list(plan.analysers) == ["clinical", "fourier"]
    assert plan.chains["fourier"][0].parameters.window_s == 2
    recording = nystkit.read(STORED / "export.csv", profile=STORED / "profile.toml")
    assert (recording.sampling_rate_hz, recording.units) == (100, "deg")
    np.testing.assert_allclose(recording.trace("left", "x"), [-2, np.nan, 4])


def test_the_curation_file_opens_and_still_fits_its_recording(cli, stored):
    assert read_curation(stored / "curation.json").events == [EXCLUSION]
    assert cli("curate", stored / "raw", stored / "curation.json").exit_code == 0


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("raw/dataset_description.json", "run raw new"),
        ("raw/sub-01/ses-pre/beh/*eye1_physio.json", "run raw new"),
        ("out/dataset_description.json", "run raw out"),
        ("out/measures.json", "compare out --by session"),
        ("protocol.toml", "run raw new --protocol protocol.toml"),
        ("profile.toml", "analyse export.csv new --profile profile.toml"),
        ("curation.json", "curate raw curation.json"),
    ],
)
def test_a_newer_format_version_is_refused(cli, stored, monkeypatch, file, words):
    (path,) = stored.glob(file)
    version = r'((?:format_version|NystkitFormatVersion)"?\s*[:=] )1'
    path.write_text(re.sub(version, r"\g<1>99", path.read_text("utf-8")), "utf-8")
    monkeypatch.chdir(stored)
    result = cli(*words.split())
    assert result.exit_code != 0
    assert "format version 99" in result.output
    assert "Upgrade nystkit" in result.output


def test_a_newer_result_is_refused(tmp_path):
    (tmp_path / "result.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(nystkit.InputError, match="Upgrade nystkit"):
        read_result(tmp_path / "result.json")
