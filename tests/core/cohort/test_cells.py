import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit.cohort.cells import parse_age_years, parse_number, parse_sex


@pytest.mark.parametrize(
    ("text", "years"),
    [
        *(("34", 34), ("34,5", 34.5), ("34 Years", 34), ("34y", 34), ("18 months", 1.5)),
        *(("89+", 89), (">90", 90), ("18+", None), ("1987", None), ("-3", None), ("30-40", None)),
        *(("34 cats", None), ("nan", None)),
    ],
)
def test_ages(text, years):
    assert parse_age_years(text) == years


def test_sexes():
    assert [parse_sex(text) for text in ("Female", " m", "OTHER", "1")] == ["F", "M", "O", None]


@given(st.decimals(-1000, 1000, places=3), st.sampled_from(".,"))
def test_numbers_take_either_decimal_mark(number, mark):
    assert parse_number(str(number).replace(".", mark)) == float(number)


@given(st.text("0123456789.,+->≥ ym", max_size=6))
def test_any_text_is_an_age_or_none(text):
    years = parse_age_years(text)
    assert years is None or 0 <= years <= 130
