import csv
import io
from pathlib import Path

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nystkit import InputError
from nystkit.storage.tsv import format_tsv, parse_tsv

FILE = Path("table.tsv")
awkward = st.text("=+-@'\"n/a1.e é,", min_size=1).map(str.strip).filter(bool)


@given(st.lists(awkward, min_size=1))
@example(["n/a", "'n/a", "'=1", "''", '"', "-3", "-3+cmd"])
def test_text_comes_back_as_it_was(cells):
    table = pl.DataFrame({"=name": cells})
    assert parse_tsv(format_tsv(table), FILE).equals(table)


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@x", " =1", "\t=1", "\r=1"])
def test_a_formula_is_stored_as_text(text):
    written = format_tsv(pl.DataFrame({text: [text]})).decode()
    assert [row[0][0] for row in csv.reader(io.StringIO(written), delimiter="\t")] == ["'", "'"]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_numbers_keep_every_bit(numbers):
    cells = parse_tsv(format_tsv(pl.DataFrame({"x": numbers})), FILE)["x"]
    assert [float(cell) for cell in cells] == numbers


def test_what_is_missing_is_written_as_na():
    table = pl.DataFrame({"x": [float("nan"), float("inf"), None], "y": ["", None, "a\tb\nc"]})
    assert format_tsv(table) == b"x\ty\nn/a\tn/a\nn/a\tn/a\nn/a\ta b c\n"


def test_a_byte_order_mark_empty_rows_and_trailing_tabs_are_passed_over():
    table = parse_tsv(b"\xef\xbb\xbfa\tb\t\r\n\r\n1\t\t\r\n\t\r\n2\r\n", FILE)
    assert table.to_dict(as_series=False) == {"a": ["1", "2"], "b": [None, None]}


def test_a_row_that_is_too_long_is_named():
    with pytest.raises(InputError, match=r"table\.tsv: line 3 has 3 cells for 2 columns"):
        parse_tsv(b"a\tb\n1\t2\n1\t2\t3\n", FILE)


@given(st.binary() | st.text('ab*^$\t\n\r"\0').map(str.encode))
def test_any_bytes_give_a_table_of_text_or_a_clear_error(content):
    try:
        assert set(parse_tsv(content, FILE).dtypes) <= {pl.String}
    except InputError as error:
        assert error.file == FILE
