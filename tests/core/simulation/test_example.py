import gzip
import shutil

import attrs
import pytest

from nystkit import Entities, Recording, Review, bids


def contents(root):
    return {file.relative_to(root): file.read_bytes() for file in root.rglob("*") if file.is_file()}


def unpacked(root):
    """Builds of zlib pack the same text differently."""
    return {f: gzip.decompress(c) if f.suffix == ".gz" else c for f, c in contents(root).items()}


@pytest.fixture
def example(repository, tmp_path):
    return shutil.copytree(repository / "example_bids", tmp_path / "an éxample")


def test_the_command_rebuilds_the_stored_example(cli, repository, tmp_path):
    assert cli("simulate", tmp_path).exit_code == 0
    first = contents(tmp_path)
    assert sum(map(len, first.values())) < 3e6
    stored, built = unpacked(repository / "example_bids"), unpacked(tmp_path)
    stale = [file for file in stored | built if stored.get(file) != built.get(file)]
    assert not stale, "run `nystkit simulate example_bids`"
    assert cli("simulate", tmp_path).exit_code == 0
    assert contents(tmp_path) == first


def test_the_example_is_valid_and_says_that_it_is_simulated(repository):
    assert not bids.validate(repository / "example_bids").errors
    assert (repository / "example_bids" / "README").read_text().startswith("Simulated")


def real_data_set(root, recording):
    shutil.rmtree(root)
    bids.write_recording(recording, root, Entities("01"))


def other_files(root, _):
    (root / "dataset_description.json").unlink()


def added_recording(root, recording):
    bids.write_recording(recording, root, Entities("77"))


def replaced_recording(root, recording):
    bids.write_recording(recording, root, Entities("01"), overwrite=True)


def curated_recording(root, _):
    stored = bids.find_recordings(root)[0]
    reviewed = attrs.evolve(bids.read_recording(stored), review=Review("reviewer", "reject"))
    bids.write_recording(reviewed, root, stored.entities, overwrite=True)


@pytest.mark.parametrize(
    "change", [real_data_set, other_files, added_recording, replaced_recording, curated_recording]
)
def test_nobody_s_data_are_overwritten(cli, example, change):
    change(example, Recording.from_arrays(sampling_rate_hz=100, units="deg", left_x=range(200)))
    before = contents(example)
    result = cli("simulate", example)
    assert result.exit_code == 1
    assert "Give a new or empty folder" in result.output
    assert contents(example) == before
