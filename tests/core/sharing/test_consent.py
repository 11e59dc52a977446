import pytest

from nystkit import InputError


@pytest.fixture
def leaving(site):
    site.add("01", "pre")
    site.add("02", "pre")
    return lambda: sorted({stem[4:6] for stem in site.share(dry_run=True).leaving})


@pytest.mark.parametrize("yes", ["yes", "YES", " Y ", "True", "1", "1,0", "Ja"])
@pytest.mark.parametrize("other", ["No", "0", "n/a", "", "pending", "yes, but withdrawn", "?"])
def test_only_a_clear_yes_leaves(site, leaving, yes, other):
    site.write("participants.tsv", f"participant_id|Consent\nsub-01|{yes}\nsub-02|{other}\n")
    assert leaving() == ["01"]


@pytest.mark.parametrize(
    "table",
    [
        "participant_id|consent\nsub-01|yes\n",
        "participant_id|consent\nsub-01|yes\nsub-02|yes\nsub-02|no\n",
        "Participant ID;Consent to share\n1;yes\nSUB-02;no\n",
        "participant_id|consent|share\nsub-01|yes|yes\nsub-02|yes|no\n",
        "participant_id|consent|consent_date\nsub-01|yes|2024-01-01\nsub-02|no|2024-01-01\n",
        "participant_id|consent_withdrawn\nsub-01|no\nsub-02|yes\n",
        "participant_id|withdrawal_date\nsub-01|n/a\nsub-02|2024-01-01\n",
        "participant_id|Do not share\nsub-01|\nsub-02|x\n",
        "participant_id|Yes/No consent\nsub-01|yes\nsub-02|no\n",
        "participant_id|Toestemming\nsub-01|ja\nsub-02|nee\n",
        "participant_id|opt-out\nsub-01|0\nsub-02|1\n",
        "participant_id|notes\nsub-01|consent form filed\nsub-02|Mother withdrew consent\n",
        "participant_id|status\nsub-01|active\nsub-02|Withdrawn\n",
    ],
)
def test_ways_of_marking_a_refusal(site, leaving, table):
    site.write("participants.tsv", table)
    assert leaving() == ["01"]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("sub-02/sub-02_sessions.tsv", "session_id|consent\nses-pre|no\n"),
        ("sub-02/sub-02_sessions.tsv", "session_id|consent\nses-pre|yes\nses-post|withdrawn\n"),
        ("phenotype/enrolment.tsv", "participant_id|consent\nsub-01|yes\nsub-02|no\n"),
        ("participants.csv", "participant_id,consent\nsub-01,yes\nsub-02,no\n"),
    ],
)
def test_a_refusal_in_another_table_counts(site, leaving, name, table):
    site.write("sub-01/sub-01_sessions.tsv", "session_id|consent\nses-pre|yes\n")
    site.write("sub-02/sub-02_sessions.tsv", "session_id|consent\nses-pre|yes\n")
    site.write(name, table)
    assert leaving() == ["01"]


def test_where_consent_is_by_session_no_table_is_no_consent(site, leaving):
    site.write("sub-01/sub-01_sessions.tsv", "session_id|consent\nses-pre|yes\n")
    assert leaving() == ["01"]


def test_a_1_that_stands_for_no_is_no(site, leaving):
    site.write("participants.tsv", "participant_id|consent\nsub-01|yes\nsub-02|1\n")
    site.write("participants.json", '{"consent": {"Levels": {"1": "did not consent"}}}')
    assert leaving() == ["01"]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("participants.tsv", "participant_id|consent_date\nsub-01|2024-01-01\nsub-02|n/a\n"),
        ("participants.tsv", "name|consent\nsub-01|yes\nsub-02|no\n"),
        ("participants.tsv", "participant_id|withdrawn\nsub-01|no\nsub-O2|yes\n"),
        ("participants.tsv", "participant_id|Consent not withdrawn\nsub-01|yes\nsub-02|no\n"),
        ("participants.tsv", "participant_id|Consent given/refused\nsub-01|given\nsub-02|\n"),
        ("participants.tsv", "participant_id|consent\nsub-01|2\nsub-02|1\n"),
        ("participants.xlsx", "a spreadsheet"),
    ],
)
def test_unclear_consent_stops_the_share(site, leaving, name, table):
    site.write(name, table)
    with pytest.raises(InputError, match=name):
        leaving()


def test_codes_count_by_what_the_sidecar_says(site, leaving):
    site.write("participants.tsv", "participant_id|consent\nsub-01|2\nsub-02|1\n")
    site.write("participants.json", '{"consent": {"Levels": {"1": "No", "2": "Yes"}}}')
    assert leaving() == ["01"]


def test_without_a_consent_column_all_leave(leaving):
    assert leaving() == ["01", "02"]
