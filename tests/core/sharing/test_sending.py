import datetime
import json
import unicodedata

import attrs
import pytest

from nystkit import InputError, Review, UsageError
from nystkit.bids import find_recordings, read_recording
from nystkit.storage.tsv import read_tsv


def _days(data):
    table = read_tsv(next(data.glob("sub-*/*_sessions.tsv")))
    return dict(table.select("session_id", "days_since_first_visit").rows())


def test_the_same_data_and_key_give_the_same_bytes(site):
    site.add("01", "20240312")
    site.add("02", "pre")
    assert site.bundle("a.zip").read_bytes() == site.bundle("b.zip").read_bytes()


def test_names_stay_when_visits_and_participants_are_added(site):
    site.add("05", "20240312")
    first = site.share().leaving
    site.add("05", "20240101")
    site.add("01", "20240101")
    assert first.items() < site.share().leaving.items()


def test_rejected_and_damaged_recordings_stay(site, cli):
    site.add("01")
    site.add("02", review=Review("A", "reject"))
    site.add("03").physio[0].write_bytes(b"damaged")
    bundle = site.folder / "b.zip"
    result = cli("share", site.root, bundle, "--site", "North", "--key", site.key)
    assert result.exit_code == 1
    assert "sub-02_task-fixation: rejected" in result.output
    assert "sub-03_task-fixation" in result.output
    assert read_tsv(site.unpacked() / "participants.tsv").height == 1


def test_a_dry_run_lists_and_writes_nothing(site, cli):
    site.add("01", "nachher", metadata={"DeviceSerialNumber": "7"})
    site.add("02")
    site.write("participants.tsv", "participant_id|consent|town\nsub-01|yes|X\nsub-02|no|X\n")
    site.write("sourcedata/a.edf", "")
    options = ("--site", "North", "--key", site.key, "--dry-run")
    result = cli("share", site.root, site.folder / "b.zip", *options)
    leaves, _, stays = result.output.partition("Stays:")
    assert result.exit_code == 0
    assert "sub-01_ses-nachher" in leaves
    for text in ("sub-02", "column town", "DeviceSerialNumber", "sourcedata", "'nachher' as x"):
        assert text in stays
    assert [file.name for file in site.folder.iterdir()] == ["raw"]


def test_a_bundle_of_nothing_is_refused(site):
    site.add("01", review=Review("A", "reject"))
    with pytest.raises(InputError, match="no recording may leave"):
        site.share()
    assert not (site.folder / "bundle.zip").exists()


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-02-03", "2024-03-14T09:00:00"),
        ("03/02/2024", "14/03/2024"),
        ("02/03/2024", "03/14/2024"),
        ("3.2.2024", "14 March 2024"),
    ],
)
def test_dates_become_days(site, dates):
    site.add("01", "pre")
    site.add("01", "post")
    table = f"session_id|Date\nses-pre|{dates[0]}\nses-post|{dates[1]}\n"
    site.write("sub-01/sub-01_sessions.tsv", table)
    assert _days(site.unpacked()) == {"ses-pre": "0", "ses-post": "40"}


def test_days_come_from_scans_and_labels_too(site):
    site.add("01", "pre", acq_time=datetime.datetime(2024, 2, 3, 23, 0))
    site.add("01", "20240314")
    site.add("01", "15Mar2024")
    assert sorted(_days(site.unpacked()).values()) == ["0", "40", "41"]


def test_an_ambiguous_date_stops_the_share(site):
    site.add("01", "pre")
    site.write("sub-01/sub-01_sessions.tsv", "session_id|acq_time\nses-pre|03/02/2024\n")
    with pytest.raises(InputError, match="03/02/2024"):
        site.share()


def test_cells_leave_in_one_spelling(site):
    site.add("01")
    site.write(
        "participants.tsv",
        "participant_id|Age|Sex|Group|logMAR|IOP\nsub-01|18,7|2|1|-0,1|15,5\n",
    )
    levels = {"sex": {"Levels": {"2": "Female"}}, "group": {"Levels": {"1": "placebo"}}}
    site.write("participants.json", json.dumps(levels | {"Age": {"Units": "months"}}))
    row = read_tsv(site.unpacked(keep_columns=["IOP"]) / "participants.tsv").row(0)
    assert row[1:] == ("North", "1.5", "F", "placebo", "-0.1", "15.5")


@pytest.mark.parametrize(
    ("stated", "shared"),
    [("CC0", "CC0-1.0"), ("CC BY 4.0", "CC-BY-4.0"), ("CC0, but ask me", "LicenseRef-Restricted")],
)
def test_only_a_known_licence_is_passed_on(site, stated, shared):
    site.add("01")
    site.write("dataset_description.json", json.dumps({"Name": "a", "License": stated}))
    assert site.share(dry_run=True).origin.licence == shared


def test_wrong_calls(site):
    site.add("01")
    for options in ({"licence": "ask\nme"}, {"keep_columns": ["town"]}, {"participants": ["09"]}):
        with pytest.raises(UsageError):
            site.share(**options)
    site.key.write_text("my password")
    with pytest.raises(InputError, match="not a nystkit key"):
        site.share()
    assert site.key.read_text() == "my password"


@pytest.mark.parametrize("name", ["Leeds (LGI)", "Ho\N{COMBINING CIRCUMFLEX ACCENT}pital, Lyon"])
def test_a_sites_name_may_be_written_as_on_its_letterhead(site, name):
    site.add("01", metadata={"Simulated": True})
    root = attrs.evolve(site, name=name).unpacked()
    assert unicodedata.normalize("NFC", name) in (root / "participants.tsv").read_text("utf-8")
    assert read_recording(find_recordings(root)[0]).metadata["Simulated"] is True


def test_a_dose_that_may_be_in_thousands_stays(site):
    site.add("01")
    site.write("participants.tsv", "participant_id|dose_mg|logmar\nsub-01|1,200|1,200\n")
    assert "dose_mg '1,200', which is not understood" in site.share(dry_run=True).left_out
    assert read_tsv(site.unpacked() / "participants.tsv").row(0)[1:] == ("North", "1.2")
