"""BIDS tables: tab-separated UTF-8 with ``n/a`` for an empty cell.

Text that a spreadsheet would run as a formula is stored behind an apostrophe, which reading takes
off again. So is text that would otherwise be taken for an empty cell or for that guard.
"""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from nystkit.errors import InputError
from nystkit.limits import MAX_TABLE_BYTES, require_size
from nystkit.storage.atomic import write_bytes

_GUARDED = r"'*(?:\s*[=+@-]|n/a$)"
_UNGUARD = f"^'({_GUARDED})"
_PLAIN_NUMBER = r"^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$"


def _guarded(text: pl.Expr) -> pl.Expr:
    text = text.str.replace_all(r"[\t\r\n]+", " ")
    risky = text.str.contains(f"^{_GUARDED}") & ~text.str.contains(_PLAIN_NUMBER)
    return pl.when(risky).then("'" + text).when(text != "").then(text)


def _unguarded(text: pl.Expr) -> pl.Expr:
    return text.str.replace(_UNGUARD, "${1}")


def format_tsv(table: pl.DataFrame, *, header: bool = True) -> bytes:
    """The bytes of a table. NaN, infinity and empty text become ``n/a``."""
    cells = []
    for index, dtype in enumerate(table.dtypes):
        cell = pl.nth(index)
        if dtype.is_float():
            cell = pl.when(cell.is_finite()).then(cell)
        elif not dtype.is_numeric():
            cell = _guarded(cell.cast(pl.String))
        cells.append(cell.alias(str(index)))
    stream = io.BytesIO()
    parts = [table.select(cells)]
    if header:
        names = pl.DataFrame([table.columns], orient="row")
        parts.insert(0, names.select(_guarded(pl.nth(i)).alias(str(i)) for i in range(table.width)))
    for part in parts:
        part.write_csv(stream, separator="\t", null_value="n/a", include_header=False)
    return stream.getvalue()


def write_tsv(file: Path, table: pl.DataFrame) -> None:
    """Write a table atomically."""
    write_bytes(file, format_tsv(table))


def parse_tsv(content: bytes, file: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    """A table with every column as text and null for an empty cell.

    Parameters
    ----------
    file
        Named in errors.
    columns
        The column names, for a table without a header row.
    """
    try:
        text = io.StringIO(content.decode("utf-8-sig"), newline="")
        reader = csv.reader(text, delimiter="\t", strict=True)
        rows = [(reader.line_num, row) for row in reader if any(cell.strip() for cell in row)]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(
            f"it is not a tab-separated UTF-8 table ({error})",
            "Save it as tab-separated text in UTF-8, and close any open quotation mark.",
            file,
        ) from error
    if columns is None:
        names = [re.sub(_UNGUARD, r"\1", name.strip()) for name in rows.pop(0)[1]] if rows else []
        while names and not names[-1]:
            names.pop()
        columns = names
    if len(set(columns)) < len(columns):
        raise InputError("two columns have the same name", "Rename or remove one.", file)
    width = len(columns)
    for line, row in rows:
        if any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"line {line} has {len(row)} cells for {width} columns",
                "Remove the stray tab, or name the extra column.",
                file,
            )
    padded = [(row + [""] * width)[:width] for _, row in rows]
    table = pl.DataFrame(padded, schema=dict.fromkeys(columns, pl.String), orient="row")
    if not width:
        return table
    cells = pl.all().str.strip_chars().replace(["", "n/a"], [None, None])
    return table.select(_unguarded(cells))


def read_tsv(file: Path) -> pl.DataFrame:
    """Read a table with a header row. Every column is text, and an empty cell is null."""
    require_size(file, MAX_TABLE_BYTES)
    return parse_tsv(file.read_bytes(), file)


def scan_own_tsv(file: Path) -> pl.LazyFrame:
    """A large table that nystkit wrote, as text. Only the rows asked for are held in memory."""
    table = pl.scan_csv(file, separator="\t", null_values="n/a", infer_schema=False, glob=False)
    return table.select(_unguarded(pl.all()))
