"""Numbers as people and programs write them."""

import re
from collections.abc import Sequence

import polars as pl

from nystkit.errors import InputError

MISSING = frozenset(
    ("", ".", "-", "--", "na", "n/a", "#n/a", "#nv", "nan", "-nan", "null", "none", "missing")
)
"""The spellings of a missing value, in lower case."""

_SPACE_GROUPS = "[ '’\u00a0\u202f]"  # noqa: RUF001
_NUMBER = re.compile(
    rf"[-+\u2212]?(?:\d+(?:(?:[.,]|{_SPACE_GROUPS})\d{{3}}(?=\D|$))*(?:[.,]\d*)?|[.,]\d+)"
    r"(?:[eE][-+]?\d+)?(?<!,)|[-+]?(?i:inf|infinity)"
)
_CLOCK_TIME = (
    r"(?:(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})[ T])?(?:(?P<hours>[0-9]+):)?"
    r"(?P<minutes>[0-9]+):(?P<seconds>[0-9]{2}(?:[.,][0-9]+)?)Z?"
)
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}(?:{mark}\d{{3}})+(?:{decimal}\d*)?$"


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    return len(cell) < 50 and _NUMBER.fullmatch(cell) is not None


def has_decimal_commas(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the commas in some rows' numbers mark decimals. ``1,234`` alone may not."""
    numbers = [cell for row in rows for cell in row if is_number(cell)]
    commas = [cell for cell in numbers if "," in cell]
    if not all(re.match(_GROUPED.format(mark=",", decimal=r"\."), cell) for cell in commas):
        return True
    return bool(commas) and len(commas) == len(numbers) and not any("." in cell for cell in commas)


def is_missing(cell: str) -> bool:
    """Whether a cell stands for a missing value."""
    return cell.lower() in MISSING


def _refuse(cells: pl.Series, wrong: pl.Series, lines: pl.Series, why: str, remedy: str) -> None:
    if wrong.any():
        row = wrong.arg_true()[0]
        raise InputError(
            f"line {lines[row]} has {cells[row][:40]!r} in column {cells.name!r}, {why}", remedy
        )


def parse_numbers(cells: pl.Series, lines: pl.Series, decimal_comma: bool) -> pl.Series:
    """A column of text as numbers, null where missing. Anything else is an error with its line.

    Parameters
    ----------
    lines
        The line number of each cell.
    decimal_comma
        Whether the file's decimal mark is a comma. A column whose numbers fit either mark, such
        as ``1,234``, is refused if it has the other one.
    """
    text = cells.str.strip_chars(' \t"\u00a0')
    numbers = text.cast(pl.Float64, strict=False)
    unread = text.filter(numbers.is_null()).drop_nulls().unique()
    if unread.str.to_lowercase().is_in(list(MISSING)).all() and not decimal_comma:
        return numbers

    text = text.set(text.str.to_lowercase().is_in(list(MISSING)).fill_null(False), None)
    text = text.str.replace("\u2212", "-", literal=True)
    spaced = text.str.contains(_GROUPED.format(mark=_SPACE_GROUPS, decimal="[.,]"))
    text = text.str.replace_all(_SPACE_GROUPS, "").zip_with(spaced.fill_null(False), text)
    by_commas = text.str.contains(_GROUPED.format(mark=",", decimal=r"\."))
    by_points = text.str.contains(_GROUPED.format(mark=r"\.", decimal=","))
    commas = text.str.contains(r"^[-+]?\d*,\d+(?:[eE][-+]?\d+)?$") & ~by_commas
    commas |= by_points & text.str.contains(r",|\..*\.")
    points = text.str.contains(r"^[-+]?\d*\.\d+(?:[eE][-+]?\d+)?$") & ~by_points
    points |= by_commas & text.str.contains(r"\.|,.*,")
    remedy = "Save the file with one decimal mark and no thousands separator."
    if commas.any() and points.any():
        rarer = commas if commas.sum() < points.sum() else points
        _refuse(cells, rarer, lines, "whose other numbers have the other decimal mark", remedy)
    if not points.any() and (commas.any() or decimal_comma):
        lone = by_points & ~commas
        _refuse(cells, lone, lines, "where the point may mark decimals or thousands", remedy)
    else:
        lone = by_commas & ~points
        _refuse(cells, lone, lines, "where the comma may mark decimals or thousands", remedy)
    grouped, mark = (by_commas, ",") if points.any() else (by_points, ".")
    if commas.any() or points.any():
        text = text.str.replace_all(mark, "", literal=True).zip_with(grouped.fill_null(False), text)
    numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    _refuse(
        cells,
        numbers.is_null() & text.is_not_null(),
        lines,
        "which is not a number",
        "Correct it, or leave the cell empty if the sample was lost.",
    )
    return numbers


def parse_clock_times(cells: pl.Series) -> pl.Series | None:
    """Seconds from times such as ``14:05:09.017``, after an ISO date or not. None for others."""
    parts = cells.str.extract_groups(f"^{_CLOCK_TIME}$").struct.unnest()
    if (parts["seconds"].is_null() & (cells.str.len_bytes() > 0)).any():
        return None
    days = parts["date"].str.to_date("%Y-%m-%d", strict=False).cast(pl.Float64).fill_null(0)
    hours = 24 * (days - days.max()) + parts["hours"].cast(pl.Float64).fill_null(0)
    minutes = 60 * hours + parts["minutes"].cast(pl.Float64)
    return 60 * minutes + parts["seconds"].str.replace(",", ".").cast(pl.Float64)
