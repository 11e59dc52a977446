import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit import Entities
from nystkit.sharing.key import Key
from nystkit.sharing.labels import Labels, describes_a_study

KEY = Key(bytes(32), "North")


@pytest.mark.parametrize(
    "label",
    [
        *("pre", "PostOp", "baseline", "01", "001", "V2", "week12", "12weeks", "day180", "armB"),
        *("A", "follow-up 2", "Infantile nystagmus", "gazeholding", "left15deg", "1000Hz"),
        *("FRMD7", "OCA1", "OA1", "MS-APN", "gazeSteps", "preTx", "Gabapentin 2400 mg", "OKNup"),
    ],
)
def test_a_studys_labels_pass(label):
    assert describes_a_study(label)


@pytest.mark.parametrize(
    "label",
    [
        *("20240312", "0312", "312", "12Mar", "March2024", "2024", "visit0312", "12-03-24", "JS"),
        *("preSmith", "Preston", "pre 12 03", "day12month03", "MRN12345", "", "a" * 500),
        *("Moses", "MOSES", "nona", "Opa"),
    ],
)
def test_names_dates_and_numbers_do_not(label):
    assert not describes_a_study(label)


def test_a_word_gets_one_code_for_all_and_a_date_one_for_each_participant():
    labels = Labels(KEY, ())
    words, dates = (
        {labels.entities(Entities(subject, session)).session for subject in ("01", "02")}
        for session in ("nachher", "20240312")
    )
    assert (len(words), len(dates)) == (1, 2)
    assert labels.value("group", "Zorbix") == labels.value("group", " zorbix")


def test_a_site_can_vouch_for_a_label():
    assert Labels(KEY, ["NACHHER"]).entities(Entities("01", "nachher")).session == "nachher"


def test_pseudonyms_depend_on_secret_site_and_label():
    keys = (KEY, Key(bytes(31) + b"1", "North"), Key(bytes(32), "South"))
    assert len({key.pseudonym(label) for key in keys for label in ("01", "1", "a", "A")}) == 12
    assert Key(bytes(32), "NORTH").pseudonym("01") == KEY.pseudonym("01")


_LABEL = st.from_regex("[0-9a-zA-Z+]{1,12}", fullmatch=True)
_RUN = st.none() | st.from_regex("[0-9]{1,9}", fullmatch=True)


@given(st.sets(st.builds(Entities, _LABEL, st.none() | _LABEL, _LABEL, run=_RUN), max_size=6))
def test_names_stay_apart_and_do_not_depend_on_each_other(names):
    together = Labels(KEY, ())
    new = {name: together.entities(name) for name in names}
    assert len(set(new.values())) == len(names)
    assert new == {name: Labels(KEY, ()).entities(name) for name in names}
