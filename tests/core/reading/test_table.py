import pytest
from hypothesis import given
from hypothesis import strategies as st

from nystkit import InputError
from nystkit.reading import read_table

CLEAN = "file,subject,Onset (s)\nJosé.csv,01,\nb.csv,02,3\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace(",", " ; ").replace("\n", ";\r\n"), "cp1252"),
        ("Our files,,\n\n" + CLEAN.replace("file,", "FILE ,") + ",,\n", "utf-8"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "t").write_bytes(text.encode(encoding))
    assert read_table(tmp_path / "t").to_dict(as_series=False) == {
        "file": ["José.csv", "b.csv"],
        "subject": ["01", "02"],
        "onset_s": [None, "3"],
    }


def test_rows_know_their_lines(tmp_path):
    (tmp_path / "t").write_text("a,b\n\n1,2\n3,4\n")
    assert read_table(tmp_path / "t", line_column="line")["line"].to_list() == [3, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a,A\n1,2\n", "two columns"),
        ("a,b\n1,2\n1,2,3\n", "line 3 has 3 cells"),
        ('a,b\n1,"2\n3,4\n', "quotation mark"),
    ],
)
def test_refusals(tmp_path, text, cause):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "t")


@given(text=st.text('ab1 ,;\t"\n\r#', max_size=40))
def test_any_text_gives_a_table_of_text_or_an_error(tmp_path_factory, text):
    file = tmp_path_factory.mktemp("table") / "t"
    file.write_text(text)
    try:
        table = read_table(file)
    except InputError as error:
        assert error.file == file
    else:
        assert all(str(dtype) == "String" for dtype in table.dtypes)
