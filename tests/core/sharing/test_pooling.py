import datetime
import json
import shutil
import stat
import zipfile

import attrs
import bagit
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nystkit import Event, InputError, Review, UsageError
from nystkit.bids import find_recordings, read_recording, validate, write_recording
from nystkit.sharing import bag, merge
from nystkit.storage.tsv import read_tsv


@pytest.fixture
def pool(tmp_path):
    return tmp_path / "the pool"


def _state(folder):
    files = (file for file in folder.rglob("*") if file.suffix != ".lock")
    return {f: f.is_file() and (f.read_bytes(), f.stat().st_mtime_ns) for f in files}


def _only(pool):
    (stored,) = find_recordings(pool)
    return read_recording(stored)


def test_sites_pool_into_a_valid_data_set_and_one_label_stays_two_people(
    site, other_site, pool, cli
):
    for each in (site, other_site):
        each.add("01", "pre", acq_time=datetime.datetime(2024, 1, 1))
    site.write("participants.tsv", "participant_id|age\nsub-01|30\n")
    first = site.bundle(licence="CC-BY-4.0")
    shutil.copy(site.key, other_site.key)
    assert cli("merge", first, other_site.bundle(), pool).exit_code == 0
    table = read_tsv(pool / "participants.tsv")
    assert set(table.select("site", "age").rows()) == {("North", "30"), ("Süd Hosp.", None)}
    assert len(find_recordings(pool)) == 2
    assert not validate(pool).errors
    description = json.loads((pool / "dataset_description.json").read_text())
    assert description["License"] == "CC-BY-4.0 AND LicenseRef-Restricted"


def test_a_newer_bundle_adds_and_merging_again_changes_nothing(site, pool):
    site.add("01", "post", acq_time=datetime.datetime(2024, 1, 11))
    old = site.bundle("old.zip")
    merge(old, pool)
    site.add("01", "pre", seed=1, acq_time=datetime.datetime(2024, 1, 1))
    site.add("02", "pre", seed=2)
    site.write("participants.tsv", "participant_id|age\nsub-01|30\n")
    new = site.bundle("new.zip")
    (merged,) = merge(new, pool)
    assert (len(merged.added), len(merged.unchanged), merged.conflicts) == (2, 1, [])
    days = {read_tsv(file).write_csv() for file in pool.glob("sub-*/*_sessions.tsv")}
    assert "session_id,days_since_first_visit\nses-post,10\nses-pre,0\n" in days
    assert "30" in read_tsv(pool / "participants.tsv")["age"]
    before = _state(pool)
    assert not any(m.added or m.conflicts for m in merge([new, old], pool))
    assert _state(pool) == before


def test_other_samples_are_a_conflict_even_with_update(site, pool, cli):
    site.add("01")
    merge(site.bundle(), pool)
    before = _state(pool)
    site.add("01", seed=1)
    result = cli("merge", site.bundle(), pool, "--update")
    assert result.exit_code == 1
    assert "samples differ" in result.output
    assert _state(pool) == before


def test_changed_curation_and_cells_are_conflicts_until_updated(site, pool):
    site.add("01")
    site.write("participants.tsv", "participant_id|group\nsub-01|control\n")
    merge(site.bundle(), pool)
    before = _state(pool)
    site.add("01", events=[Event(0.1, 0.1, "exclusion")])
    site.write("participants.tsv", "participant_id|group\nsub-01|patient\n")
    assert len(merge(site.bundle(), pool)[0].conflicts) == 2
    assert _state(pool) == before
    assert len(merge(site.bundle(), pool, update=True)[0].updated) == 2
    assert _only(pool).events == (Event(0.1, 0.1, "exclusion"),)
    assert read_tsv(pool / "participants.tsv")["group"].item() == "patient"


def test_the_pools_own_curation_is_never_replaced(site, pool):
    site.add("01")
    merge(site.bundle(), pool)
    central = attrs.evolve(_only(pool), review=Review("Centre", "reject"))
    write_recording(central, pool, find_recordings(pool)[0].entities, overwrite=True)
    assert merge(site.bundle(), pool, update=True)[0].unchanged
    site.add("01", review=Review("Site", "accept"))
    assert "both" in merge(site.bundle(), pool, update=True)[0].conflicts[0]
    assert _only(pool) == central


def test_a_withdrawal_is_reported(site, pool):
    site.add("01")
    site.add("02", seed=1)
    names = site.share().leaving
    merge(site.folder / "bundle.zip", pool)
    site.write("participants.tsv", "participant_id|consent\nsub-01|yes\nsub-02|withdrawn\n")
    assert merge(site.bundle(), pool)[0].absent == [names["sub-02_task-fixation"]]


def test_a_renamed_recording_is_not_counted_twice(site, pool):
    site.add("01", "nachher")
    merge(site.bundle(), pool)
    (merged,) = merge(site.bundle(keep_labels=["nachher"]), pool)
    assert "the pool has its samples" in merged.conflicts[0]
    assert len(find_recordings(pool)) == 1


def test_a_site_with_a_new_key_is_refused(other_site, pool):
    site = other_site
    site.add("01")
    merge(site.bundle(), pool)
    before = _state(pool)
    site.key.unlink()
    with pytest.raises(InputError, match="another key"):
        merge(site.bundle(), pool)
    assert _state(pool) == before


def test_a_folder_of_other_things_is_no_pool(site):
    site.add("01")
    for target in (site.folder, site.folder / "second.zip"):
        with pytest.raises(UsageError):
            merge(site.bundle(), target)


def _rezipped(bundle, change):
    with zipfile.ZipFile(bundle) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def _with(name, content=b"x"):
    return lambda bundle: _rezipped(bundle, lambda files: files.update({name: content}))


def _replaced(name, old, new):
    def change(files):
        files[name] = files[name].replace(old, new)

    return lambda bundle: _rezipped(bundle, change)


def _rebagged(pattern, content):
    """A fault behind sound checksums."""

    def change(bundle):
        folder = bundle.with_name("rebagged")
        shutil.unpack_archive(bundle, folder)
        next(folder.glob(pattern)).write_bytes(content)
        bagit.Bag(str(folder)).save(manifests=True)
        shutil.make_archive(bundle.with_suffix(""), "zip", folder)

    return change


def _link():
    entry = zipfile.ZipInfo("data/sub-a/sub-a_sessions.tsv")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def _twice(files):
    files["data/sub-a/sub-a.tsv"] = files["data/sub-A/sub-A.tsv"] = b""


FAULTS = {
    "cut short": (lambda b: b.write_bytes(b.read_bytes()[:-200]), "damaged"),
    "changed payload": (_replaced("data/participants.tsv", b"North", b"South"), "damaged"),
    "changed site": (_replaced("bag-info.txt", b"North", b"South"), "damaged"),
    "unlisted file": (_with("data/sub-a/sub-a.tsv"), "damaged"),
    "missing file": (lambda b: _rezipped(b, lambda files: files.pop("data/README")), "damaged"),
    "no tag sums": (_with("tagmanifest-sha256.txt", b""), "does not state"),
    "parent path": (_with("../outside.txt"), "path"),
    "backslashes": (_with("data\\..\\..\\outside.txt"), "path"),
    "absolute path": (_with("/outside.txt"), "path"),
    "fetch list": (_with("fetch.txt"), "path"),
    "link": (_with(_link(), b"README"), "link"),
    "duplicate": (lambda b: _rezipped(b, _twice), "twice"),
    "expansion": (_with("data/README", bytes(20 * 2**20)), "unpacks to"),
    "newer version": (_replaced("bag-info.txt", b"Version: 1", b"Version: 2"), "Upgrade"),
    "no bundle": (lambda b: _rezipped(b, dict.clear), "not a nystkit bundle"),
    "bad samples": (_rebagged("data/sub-*/beh/*.gz", b"x"), "physio"),
    "bad table": (_rebagged("data/participants.tsv", b"name\nx\n"), "participant_id"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_refused_bundle_leaves_all_as_it_was(site, other_site, pool, tmp_path, fault):
    site.add("01")
    merge(site.bundle(), pool)
    site.add("02", seed=1)
    other_site.add("01")
    sound, faulty = other_site.bundle(), site.bundle()
    spoil, message = FAULTS[fault]
    spoil(faulty)
    before = _state(tmp_path)
    for target in (pool, tmp_path / "new" / "pool"):
        with pytest.raises(InputError, match=message):
            merge([sound, faulty], target)
    assert _state(tmp_path) == before


def test_the_limit_on_files_holds_both_ways(site, pool, monkeypatch):
    site.add("01")
    bundle = site.bundle()
    monkeypatch.setattr(bag, "MAX_BUNDLE_FILES", 5)
    for call in (lambda: merge(bundle, pool), site.share):
        with pytest.raises(InputError, match="over the limit"):
            call()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.integers(0, 2**20), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(site, pool, position, flip):
    if not pool.exists():
        site.add("01")
        merge(site.bundle(), pool)
    content, before = bytearray((site.folder / "bundle.zip").read_bytes()), _state(pool)
    content[-(position * 37 % len(content))] ^= flip
    (site.folder / "changed.zip").write_bytes(content)
    try:
        assert merge(site.folder / "changed.zip", pool)[0].unchanged
    except InputError as error:
        assert error.file.name == "changed.zip"
    assert _state(pool) == before


def test_an_endless_index_is_refused_before_it_is_parsed(tmp_path, pool, monkeypatch):
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        for number in range(20):
            archive.writestr(str(number), "")
    monkeypatch.setattr(bag, "MAX_BUNDLE_FILES", 10)
    monkeypatch.delattr(zipfile, "ZipInfo")
    with pytest.raises(InputError, match="its index is over the limit"):
        merge(tmp_path / "many.zip", pool)
