import datetime
import gzip
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit import Event, InputError, Recording
from nystkit.bids import find_recordings, parse_date, read_recording, without_file_name
from nystkit.bids.dates import day_comes_first


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "clinic é"
    (folder / "more").mkdir(parents=True)
    for offset, name in enumerate(["Surname A.csv", "b.csv", "more/c.csv"]):
        rows = "".join(f"{i / 100},{offset + i % 7}\n" for i in range(50))
        (folder / name).write_text("time_s,left_x_deg\n" + rows)
    return folder


@pytest.fixture
def raw(tmp_path):
    return tmp_path / "raw"


def first_samples(raw):
    return {s.entities.stem: read_recording(s).trace("left", "x")[0] for s in find_recordings(raw)}


def from_table(cli, folder, raw, text, *options):
    (folder / "table.csv").write_text(text)
    return cli("import", folder, raw, "--table", folder / "table.csv", *options)


def test_one_file(cli, folder, raw, snapshot):
    labels = ["--subject", "sub-01", "--session", "a", "--task", "gaze", "--run", "2"]
    done = cli("import", folder / "Surname A.csv", raw, *labels, "--date", "28 March 2024 14:30")
    assert done.exit_code == 0
    assert first_samples(raw) == {"sub-01_ses-a_task-gaze_run-2": 0}
    assert "\t2024-03-28T14:30:00\n" in (raw / "sub-01/ses-a/sub-01_ses-a_scans.tsv").read_text()
    for name, content in snapshot(raw).items():
        text = gzip.decompress(content) if name.endswith(".gz") else content
        assert b"surname" not in text.lower()


def test_another_file_replaces_a_recording_only_when_told_to(cli, folder, raw):
    cli("import", folder / "Surname A.csv", raw, "--subject", "01")
    again = ["import", folder / "b.csv", raw, "--subject", "01"]
    for dry in ([], ["--dry-run"]):
        refused = cli(*again, *dry)
        assert (refused.exit_code, "--overwrite" in refused.stderr) == (1, True)
    assert "would be replaced" in cli(*again, "--overwrite", "--dry-run").stdout
    assert first_samples(raw) == {"sub-01_task-fixation": 0}
    assert cli(*again, "--overwrite").exit_code == 0
    assert first_samples(raw) == {"sub-01_task-fixation": 1}


def test_a_date_can_follow_later_but_not_change_unasked(cli, folder, raw):
    call = ["import", folder / "b.csv", raw, "--subject", "01"]
    cli(*call)
    assert "dated" in cli(*call, "--date", "2024-03-28").stdout
    assert cli(*call, "--date", "2024-03-29").exit_code == 1
    assert "2024-03-28T00:00:00" in (raw / "sub-01/sub-01_scans.tsv").read_text()


TABLE = "My files\n\nFile;Subject;Session;Task;Date\nSurname A.csv;01;a;;28/03/2024\nB.CSV;sub-01;b;gaze;01/04/2024\nmore\\c.csv;02;a;;\n"  # noqa: E501


def test_accents_and_case_may_be_stored_otherwise_at_every_level(cli, folder, raw):
    (folder / "Zoe\u0308").mkdir()
    (folder / "b.csv").rename(folder / "Zoe\u0308" / "Rene\u0301.csv")
    assert from_table(cli, folder, raw, "file,subject\nzo\xeb/Ren\xe9.csv,01\n").exit_code == 0
    assert first_samples(raw) == {"sub-01_task-fixation": 1}


def test_a_folder_and_its_second_import(cli, folder, raw, snapshot):
    assert "3 imported" in from_table(cli, folder, raw, TABLE, "--dry-run").stdout
    assert not raw.exists()
    assert from_table(cli, folder, raw, TABLE, "--task", "rest").exit_code == 0
    expected = {
        "sub-01_ses-a_task-rest": 0,
        "sub-01_ses-b_task-gaze": 1,
        "sub-02_ses-a_task-rest": 2,
    }
    assert first_samples(raw) == expected
    assert "2024-04-01" in (raw / "sub-01/ses-b/sub-01_ses-b_scans.tsv").read_text()

    for file in raw.rglob("*"):
        os.utime(file, (1e9, 1e9))
    before = snapshot(raw)
    again = from_table(cli, folder, raw, TABLE, "--task", "rest", "--overwrite")
    assert (again.exit_code, "3 unchanged" in again.stdout) == (0, True)
    assert snapshot(raw) == before
    assert {file.stat().st_mtime for file in raw.rglob("*")} == {1e9}


def test_a_bad_file_costs_only_itself(cli, folder, raw):
    (folder / "b.csv").write_text("")
    done = from_table(cli, folder, raw, TABLE)
    assert (done.exit_code, "b.csv" in done.stderr) == (1, True)
    assert sorted(first_samples(raw).values()) == [0, 2]


def test_each_row_may_name_its_profile(cli, folder, raw):
    (folder / "rig.toml").write_text("[signs]\nleft_x = -1\n")
    from_table(cli, folder, raw, "file,subject,profile\nb.csv,01,rig.toml\nmore/c.csv,02,\n")
    assert list(first_samples(raw).values()) == [-1, 2]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("more/c.csv,A,", "line 3: sub-A_task-fixation is on line 2 too"),
        ("b.csv,c,", "line 3: its file is on line 2 too"),
        ("d.csv,c,", "line 3: there is no file 'd.csv'"),
        ("more/c.csv,,", "line 3: the subject is empty"),
        ("more/c.csv,c_1,", "line 3: 'c_1' is not a valid BIDS subject label"),
        ("more/c.csv,c,01/02/2024", "line 3: the date '01/02/2024' is ambiguous"),
    ],
)
def test_a_mistake_in_the_table_stops_the_whole_import(cli, folder, raw, row, cause):
    done = from_table(cli, folder, raw, f"file,subject,date\nb.csv,a,\n{row}\n")
    assert (done.exit_code, cause in done.stderr, raw.exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,subject,sesion\nb.csv,1,pre\n", "misspelt 'session'"),
        ("file,subject,session\nb.csv,1,pre\nmore/c.csv,2,PRE\n", "ses-PRE is ses-pre"),
    ],
)
def test_a_typo_never_splits_or_drops_sessions(cli, folder, raw, table, cause):
    assert cause in from_table(cli, folder, raw, table).stderr


@pytest.mark.parametrize("options", [[], ["--subject", "a b"], ["--subject", "1", "--date", "x"]])
def test_a_wrong_call(cli, folder, raw, options):
    assert cli("import", folder / "b.csv", raw, *options).exit_code == 2


def test_the_files_name_is_taken_out_of_messages_and_metadata(tmp_path):
    said = [
        r"FROM C:\My Data\Surname.EDF using",
        "open /data/x/surname.edf",
        "SURNAME ready",
        "surnames",
    ]
    events = [Event(i, 0, "message", text=text) for i, text in enumerate(said)]
    original = Recording(1, "deg", {"left_x": np.zeros(5)}, events, {"Notes": [{"a": "Surname_1"}]})
    cleaned = without_file_name(original, tmp_path / "Surname.asc")
    texts = [event.text for event in cleaned.events]
    assert texts == ["FROM [file] using", "open [file]", "[file] ready", "surnames"]
    assert cleaned.metadata == {"Notes": [{"a": "[file]_1"}]}


@pytest.mark.parametrize(
    "text",
    [
        *["2024-03-28", "2024/3/28", "20240328", "28.03.2024", "28/03/2024", "3/28/2024"],
        *["28-Mar-24", "28th March 2024", "March 28, 2024", "3/28/2024 12:00:00 AM"],
    ],
)
def test_spellings_of_one_day(text):
    assert parse_date(text) == datetime.datetime(2024, 3, 28)


def test_a_column_shows_the_order_of_day_and_month_only_if_it_agrees():
    assert day_comes_first(["01/02/2024", "02/13/2024"]) is False
    assert day_comes_first(["13/02/2024", "02/13/2024"]) is None


@given(st.text("0123456789-/.: TZ+apmMar", max_size=22))
def test_any_text_is_a_date_or_a_clear_error(text):
    try:
        assert parse_date(text).year >= 1900
    except InputError as error:
        assert "2024-03-28" in error.remedy
