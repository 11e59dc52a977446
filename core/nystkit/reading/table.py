"""Tables that people type: lists of files, participants or targets."""

import csv
import io
import re
from collections import Counter
from os import PathLike
from pathlib import Path

import polars as pl

from nystkit.errors import InputError
from nystkit.limits import MAX_DOCUMENT_BYTES
from nystkit.reading.encoding import read_text

_Rows = list[tuple[int, list[str]]]


def _rows(text: str, separator: str) -> _Rows:
    """Each row that holds anything, with its line number, without empty cells at its end."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("#") and not re.fullmatch("sep=.?", cells[0]):
            rows.append((reader.line_num, cells))
    return rows


def _header_index(rows: _Rows) -> int:
    """The first row that has a title over each column in use. Titles of the table have fewer."""
    used = Counter(column for _, cells in rows for column, cell in enumerate(cells) if cell)
    usual = {column for column, count in used.items() if 2 * count > len(rows)}
    for index, (_, cells) in enumerate(rows):
        titled = {column for column, cell in enumerate(cells) if cell}
        if titled >= usual - {0} and len(titled) >= min(2, len(usual)):
            return index
    return 0


def read_table(path: str | PathLike[str], *, line_column: str | None = None) -> pl.DataFrame:
    """Read a small table with a header row, however it was saved.

    Cells may be set apart by tabs, semicolons, commas or bars. Empty rows, comments and a title
    above the header are passed over.

    Parameters
    ----------
    line_column
        The name of a column to add, with the line number of each row, for messages.

    Returns
    -------
    polars.DataFrame
        Every column as text without outer spaces, null for an empty cell or ``n/a``. Column names
        are in lower case with ``_`` between words: ``Onset (s)`` becomes ``onset_s``.
    """
    file = Path(path)
    text = read_text(file, MAX_DOCUMENT_BYTES)
    try:
        split = {mark: sum(len(cells) > 1 for _, cells in _rows(text, mark)) for mark in "\t;,|"}
        rows = _rows(text, max(split, key=lambda mark: split[mark]))
    except csv.Error as error:
        raise InputError(f"it is not a table ({error})", "Save it as CSV.", file) from error
    if not rows:
        raise InputError("it is empty", "Give a header row, then one row for each entry.", file)
    (_, titles), *rows = rows[_header_index(rows) :]
    names = [re.sub(r"[\W_]+", "_", title.casefold()).strip("_") for title in titles]
    for name, count in Counter([*names, line_column]).items():
        if name and count > 1:
            raise InputError(f"two columns are named {name!r}", "Rename or remove one.", file)
    for line, cells in rows:
        if len(cells) > len(names):
            raise InputError(
                f"line {line} has {len(cells)} cells for {len(names)} columns",
                "Put quotes around a cell that holds the separator, or name the extra column.",
                file,
            )
        if any(cell.count("\n") and text.count('"') % 2 for cell in cells):
            raise InputError(f"a quotation mark is open up to line {line}", "Close it.", file)
    padded = [[*cells, *[""] * (len(names) - len(cells))] for _, cells in rows]
    columns = {
        name: [None if row[index].lower() in ("", "n/a") else row[index] for row in padded]
        for index, name in enumerate(names)
        if name
    }
    table = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    if line_column is None:
        return table
    return table.with_columns(pl.Series(line_column, [line for line, _ in rows], pl.Int64))
