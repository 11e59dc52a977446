"""Tables of samples in text files, however they were saved."""

import contextlib
import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

from nystkit.errors import InputError
from nystkit.reading.encoding import read_utf8
from nystkit.reading.layout import SPACES, find_layout
from nystkit.reading.names import find_column, unknown_column
from nystkit.reading.numbers import parse_clock_times, parse_numbers
from nystkit.recording import Floats

_LINE = "line"
_COMMENT = r"^[#%](?: |$)"
_USUAL_MISSING = ["", "NA", "n/a", "N/A", "."]


class TextTable(Mapping[str, Floats]):
    """The columns of a table in a text, each parsed as numbers when it is first looked up.

    It finds the separator, the decimal mark and the header. Columns without a title are named
    ``1``, ``2`` and so on. A name may be looked up in any letter case, with or without its unit.

    Parameters
    ----------
    text
        With a line feed at each line end, as `read_text` or `read_utf8` gives it.
    title
        A regular expression that only the header line holds, for a table that is mostly words.
    names
        The names of the first columns, for a table without a header. It may be empty.
    first_line
        The number of the text's first line in its file, for messages.

    Attributes
    ----------
    preamble
        The text above the first row, the header included.
    """

    def __init__(
        self,
        text: str | bytes,
        *,
        title: str | None = None,
        names: Sequence[str] | None = None,
        first_line: int = 1,
    ) -> None:
        data = text if isinstance(text, bytes) else text.encode(errors="replace")
        self._layout = find_layout(data, title, names)
        start = 0
        for _ in range(self._layout.lines_above):
            start = data.find(b"\n", start) + 1 or len(data)
        self.preamble = data[:start].decode()
        self._data, self._start = data, start
        self._first_line = first_line + self._layout.lines_above
        self._numbers: dict[str, Floats] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout.names)

    def __len__(self) -> int:
        return len(self._layout.names)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and find_column(name, self._layout.names) is not None

    def __getitem__(self, name: str) -> Floats:
        return self.load([name])[0]

    def load(self, names: Iterable[str]) -> list[Floats]:
        """Several columns as numbers, in one pass over the text."""
        wanted = [self.title(name) for name in names]
        self.preload(wanted)
        for name in (name for name in wanted if name not in self._numbers):
            cells = self.words(name)
            regular = self._is_plain and self._has_full_rows
            lines = (
                pl.Series(np.arange(len(cells)) + self._first_line)
                if regular
                else self._cells[_LINE]
            )
            self._numbers[name] = parse_numbers(cells, lines, self._layout.decimal_comma).to_numpy()
        return [self._numbers[name] for name in wanted]

    def preload(self, names: Iterable[str]) -> None:
        """Parse columns together if the table is regular, so that looking them up is quick."""
        wanted = {self.title(name) for name in names} - self._numbers.keys()
        new = [name for name in self if name in wanted]
        # The parser would take a point for a decimal mark too, where it may group thousands.
        pointed = self._layout.decimal_comma and self._holds(b".")
        pointed = pointed and re.compile(rb"\.\d").search(self._data, self._start) is not None
        table = self._read_plainly(new, pl.Float64) if new and not pointed else None
        for column in () if table is None else table.iter_columns():
            self._numbers[column.name] = column.to_numpy()

    def clock_times(self, name: str) -> Floats | None:
        """A column of times such as ``14:05:09.017`` in seconds, or None if it holds others."""
        if (
            self.title(name) in self._numbers
            or b":" not in self._data[self._start : self._start + 4096]
        ):
            return None
        seconds = parse_clock_times(self.words(name))
        return None if seconds is None else seconds.to_numpy()

    def words(self, name: str) -> pl.Series:
        """A column as text, without quotes and outer spaces."""
        name = self.title(name)
        if (table := self._read_plainly([name], pl.String)) is not None:
            return table[name].str.strip_chars(" \t").fill_null("")
        cells = self._cells["cells"].list.get(self._layout.names.index(name), null_on_oob=True)
        return cells.str.strip_chars(' \t"').fill_null("").alias(name)

    def title(self, name: str) -> str:
        """A column's name as the table spells it."""
        found = find_column(name, self._layout.names)
        if found is None:
            raise unknown_column(name, self._layout.names)
        return found

    def _holds(self, part: bytes) -> bool:
        return self._data.find(part, self._start) >= 0

    @property
    def _body(self) -> bytes:
        """The rows. It is a copy, which a regular table is read without."""
        return self._data[self._start :]

    def _read_plainly(self, names: list[str], dtype: type[pl.DataType]) -> pl.DataFrame | None:
        """Columns at the parser's full speed, or None unless the table is entirely regular."""
        layout = self._layout
        whole = len(names) == len(self) and dtype is pl.Float64
        # The parser finds rows that are too long only if it reads every column.
        if not self._is_plain or not (whole or self._has_full_rows):
            return None
        with contextlib.suppress(pl.exceptions.PolarsError):
            table = pl.read_csv(
                self._data,
                skip_lines=layout.lines_above,
                has_header=False,
                separator=layout.separator,
                schema={name: dtype if name in names else pl.String for name in self},
                columns=None if whole else [layout.names.index(name) for name in names],
                decimal_comma=layout.decimal_comma,
                null_values=_USUAL_MISSING if dtype is pl.Float64 else None,
                quote_char=None,
            )
            if not table[:, -1].has_nulls() or self._has_full_rows:
                return table
        return None

    @functools.cached_property
    def _is_plain(self) -> bool:
        """Whether there are no quotes or comments, and the last line is a row with a value."""
        data = self._data
        last_line = data[max(data.rfind(b"\n", 0, -1) + 1, self._start) :]
        commented = any(
            self._holds(mark) and (data.startswith(mark, self._start) or self._holds(b"\n" + mark))
            for mark in (b"#", b"%")
        )
        return bool(last_line.strip(b" \t\n,;|")) and not self._holds(b'"') and not commented

    @functools.cached_property
    def _has_full_rows(self) -> bool:
        """Whether every line is a row with all of its cells."""
        body, width, line_end = self._body, len(self), ord("\n")
        # Among single values or spaces, an empty cell may as well be a stray line or space.
        loose = width == 1 or self._layout.separator == SPACES
        if loose and (
            body[:1].isspace() or any(s in body for s in (b"  ", b"\n\n", b"\n ", b"\n\t", b" \n"))
        ):
            return False
        octets = np.frombuffer(body, np.uint8)
        marks = octets[(octets == line_end) | (octets == ord(self._layout.separator))]
        ends = np.flatnonzero(marks == line_end)
        ends = ends if body.endswith(b"\n") else np.append(ends, len(marks))
        return bool((np.diff(ends, prepend=-1) == width).all())

    @functools.cached_property
    def _cells(self) -> pl.DataFrame:
        """The line number of each row, and its cells as a list of text."""
        separator, width = self._layout.separator, len(self)
        line = pl.col("text")
        lines = (
            pl.Series("text", [self._body.decode()])
            .str.split("\n")
            .explode()
            .to_frame()
            .with_row_index(_LINE, self._first_line)
            .filter(~line.str.contains(_COMMENT))
        )
        filled = lines["text"].str.contains(r'[^\s,;|"]').arg_true()
        if not len(filled):
            raise InputError(
                "it has no rows under its header", "Check that the export is complete."
            )
        lines = lines.head(filled[-1] + 1)
        # A line of separators, or an empty line among single values, is a row of lost samples.
        blank = line.str.contains(r"^\s*$" if separator != "\t" else r"^ *$")
        double_spaced = 2 * lines.select(blank.sum()).item() + 1 >= lines.height
        lines = lines.filter(~blank if width > 1 or double_spaced else ~blank | (line == ""))

        if separator == SPACES:
            cells = line.str.extract_all(r'"[^"]*"|\S+')
        elif self._holds(b'"'):
            mark = rf"\x{ord(separator):02x}"
            cells = (line + separator).str.extract_all(
                rf' *"(?:[^"]|"")*" *{mark}|[^{mark}]*{mark}'
            )
            cells = cells.list.eval(pl.element().str.strip_suffix(separator))
        else:
            cells = line.str.split(separator)
        return self._whole_rows(lines.select(_LINE, cells=cells))

    def _whole_rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Refuse rows whose cells cannot be matched to columns, and drop a last one cut short."""
        width, cells = len(self), pl.col("cells")
        counts = rows["cells"].list.len()
        if len(rows) > 1 and counts[-1] < min(width, counts[-2]) and self._data[-1:] != b"\n":
            rows = rows.head(-1)
        wrong = cells.list.slice(width).list.join("").str.contains(r'[^\s"]')
        if self._layout.separator == SPACES:
            wrong |= cells.list.len().is_between(1, width - 1)
        for line, found in rows.filter(cells.list.len() != width).filter(wrong).head(1).iter_rows():
            raise InputError(
                f"line {line} has {len(found)} cells for {width} columns",
                "Mend that line. If commas mark decimals, separate the cells with semicolons.",
            )
        return rows


def read_columns(path: str | PathLike[str], *, title: str | None = None) -> TextTable:
    """The columns of a delimited text file. See `TextTable`."""
    return TextTable(read_utf8(Path(path)), title=title)
