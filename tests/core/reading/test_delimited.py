import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nystkit
from nystkit import InputError
from nystkit.reading import TextTable

T = np.arange(120) / 200
X = np.round(3 * np.sin(25 * T) + 0.1, 4)
Y = np.round(np.cos(9 * T), 3)
HEADER = "time_s,left_x_deg,left_y_deg\n"
ROWS = [f"{t:.3f},{x},{y}\n" for t, x, y in zip(T, X, Y, strict=True)]
CLEAN = HEADER + "".join(ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
IN_MS = "Time [ms],Left X (°),Left eye vertical (°)\n" + "".join(
    f"{i * 5},{x},{y}\n" for i, (x, y) in enumerate(zip(X, Y, strict=True))
)

SAVED = {
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "quoted decimal commas": re.sub(r"[^;\n]+", r'"\g<0>"', EUROPEAN).replace(";", ","),
    "every cell quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "a space after each comma": CLEAN.replace(",", ", "),
    "CR": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRCRLF": CLEAN.replace("\n", "\r\r\n"),
    "CR and LF mixed": CLEAN.replace("\n", "\r", 9),
    "a DOS end mark": CLEAN + "\x1a",
    "no last line end": CLEAN.rstrip(),
    "a title": "Gaze holding, visit 2\n\nRate,200,Hz\n" + CLEAN,
    "a padded title": "Gaze holding;;\n;;\n" + EUROPEAN,
    "a separator line": "sep=;\n" + EUROPEAN,
    "a commented header": "# made by a script\n# " + CLEAN,
    "a comment among the rows": HEADER + "".join([*ROWS[:50], "# trial 2\n", *ROWS[50:]]),
    "a row of units": CLEAN.replace(HEADER, "time,left_x,left_y\ns,deg,deg\n"),
    "empty rows": HEADER + "\n" + "".join([*ROWS[:9], "\n,,\n", *ROWS[9:]]) + ",,\n\n",
    "capitals and spaces": CLEAN.replace(HEADER, " TIME_S , Left_X_Deg ,LEFT Y DEG\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators under the header": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "row numbers": "," + HEADER + "".join(f"{i},{row}" for i, row in enumerate(ROWS)),
    "a column of words": CLEAN.replace("\n", ',"look, left"\n'),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "milliseconds": IN_MS,
    "times of day": "time" + re.sub(r"\n0\.", "\n2024-03-01 14:05:09.", CLEAN[6:]),
    "a last row cut short": CLEAN + "0.600,1.2",
}


def read(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "é 1.dat").write_bytes(text.encode(encoding))
    return nystkit.read(tmp_path / "é 1.dat", **options)


def assert_clean(recording):
    assert (recording.sampling_rate_hz, recording.units) == (200, "deg")
    np.testing.assert_array_equal(recording.trace("left", "x"), X)
    np.testing.assert_array_equal(recording.trace("left", "y"), Y)


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it(tmp_path, how):
    assert_clean(read(tmp_path, SAVED[how]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", [CLEAN, IN_MS, IN_MS + "\n" * 70_000], ids=["ascii", "°", "long"])
def test_encodings(tmp_path, encoding, text):
    assert_clean(read(tmp_path, text, encoding))


@pytest.mark.parametrize("cell", ["abc", "#DIV/0!", "1.5 deg", "1.2.3", '"1,5"', '"1,234"'])
@pytest.mark.parametrize("row", [0, 1, 70, 119])
@pytest.mark.parametrize("column", [0, 1])
def test_text_in_a_number_column_is_an_error_with_its_line(tmp_path, cell, row, column):
    rows = [line.split(",") for line in ROWS]
    rows[row][column] = cell
    with pytest.raises(InputError, match=f"line {row + 3} has"):
        read(tmp_path, "A title\n" + HEADER + "".join(map(",".join, rows)))


@pytest.mark.parametrize("cell", ["", "NaN", "nan", "NA", "n/a", "#N/A", " . ", "inf"])
def test_missing_values_are_gaps(tmp_path, cell):
    recording = read(tmp_path, CLEAN.replace(f"0.025,{X[5]},", f"0.025,{cell},"))
    assert np.flatnonzero(np.isnan(recording.trace("left", "x"))).tolist() == [5]


def test_unquoted_decimal_commas_between_commas_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 2 has 6 cells for 3 columns"):
        read(tmp_path, CLEAN.replace(".", ","))


def test_a_rate_above_the_header_counts_unless_it_is_overruled(tmp_path):
    text = "Sampling rate (Hz):,200\nleft_x_deg,left_y_deg\n" + "".join(row[6:] for row in ROWS)
    assert_clean(read(tmp_path, text))
    with pytest.raises(InputError, match="states 200 Hz, but the rate is set to 500"):
        read(tmp_path, text, rate=500)
    assert read(tmp_path, text, rate=500, channels={"time": "none"}).sampling_rate_hz == 500


@pytest.mark.parametrize("channels", [None, {"left_x": 2}])
def test_a_row_with_a_cell_too_many_is_refused_even_beside_one_too_few(tmp_path, channels):
    rows = [*ROWS[:5], "0.025,1,5,2\n", "0.030,1\n", *ROWS[7:]]
    with pytest.raises(InputError, match="line 7 has 4 cells"):
        read(tmp_path, HEADER + "".join(rows), channels=channels)


def test_a_mark_that_may_be_thousands_is_refused(tmp_path):
    text = "time_ms;left_x_deg\n" + "".join(f"{900 + 5 * i:,};{x}\n" for i, x in enumerate(X))
    with pytest.raises(InputError, match=r"line 22 has '1,000'.*decimals or thousands"):
        read(tmp_path, text)


@pytest.mark.parametrize("title", ["", "position\n"])
@pytest.mark.parametrize("mark", ".,")
def test_one_column(title, mark):
    table = TextTable(title + "".join(f"{x}\n" for x in X).replace(".", mark))
    np.testing.assert_array_equal(table["1"], X)


def test_quoted_numbers_alone_are_recognised(tmp_path):
    options = {"rate": 200, "units": "deg", "channels": {"left_x": 1, "left_y": 2}}
    rows = "".join(f'"{x}","{y}"\n' for x, y in zip(X, Y, strict=True))
    assert_clean(read(tmp_path, rows, **options))


def test_without_times_an_empty_row_keeps_its_place():
    np.testing.assert_array_equal(TextTable("a,b\n1,2\n,\n\n3,4\n,\n")["a"], [1, np.nan, 3])
    np.testing.assert_array_equal(TextTable("a\n1\n\n3\n4\n5\n\n")["a"], [1, np.nan, 3, 4, 5])
    np.testing.assert_array_equal(TextTable("a\n1\n   \n3\n4\n5\n")["a"], [1, 3, 4, 5])
    np.testing.assert_array_equal(TextTable("NaN,NaN\n1.5,2\n3,4\n")["1"], [np.nan, 1.5, 3])


@given(
    values=st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2), min_size=3, max_size=20),
    marks=st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_any_numbers_come_back_exactly(values, marks):
    rows = "".join(f"{a!r}|{b!r}\n" for a, b in values).replace(".", marks[1])
    table = TextTable(("a|b\n" + rows).replace("|", marks[0]))
    np.testing.assert_array_equal(np.transpose(table.load(["a", "b"])), values)
