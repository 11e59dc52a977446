"""Finds the table in a text file: its separator, its header and its first row of numbers."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

import attrs

from nystkit.errors import InputError
from nystkit.reading.names import meaning, simplified
from nystkit.reading.numbers import has_decimal_commas, is_missing, is_number
from nystkit.units import POSITION_UNITS, TIME_UNITS

SPACES = " "
"""The separator of a table whose cells are set apart by any run of spaces and tabs."""
MAX_COLUMNS = 2000
"""Wide exports have a few hundred columns. More means that signals lie along the rows."""
_LOOKED_AT_LINES = 400
_LOOKED_AT_BYTES = 2**20
_BODY_LINES = 30
_DIGIT = re.compile(r"\d")
_NUMBER_FIRST = re.compile(r'[\s"]*([-+.,\d]|nan)', re.IGNORECASE)
# A spreadsheet's #N/A or #DIV/0! is a cell.
_COMMENT = re.compile(r"\s*[#%](?!N/?[AV]\b|[A-Z/0]+[!?])")
_CELL_LIKE = r"\d[.,]\d|#[A-Z/0]+[!?]"


@attrs.frozen
class Layout:
    """Where a table lies: its column names, and the number of lines above its first row."""

    separator: str
    names: tuple[str, ...]
    lines_above: int
    decimal_comma: bool


def split_line(line: str, separator: str) -> list[str]:
    """The cells of one line, without quotes and outer spaces."""
    if separator == SPACES:
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def _is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def _separator(body: Sequence[str], first_line: str) -> str:
    unquoted = [re.sub(r'"[^"]*"', "0", line) for line in body]

    def usual(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in unquoted) > len(unquoted)

    for separator in ";|":
        if usual(re.escape(separator)):
            return separator
    if usual(r"[^\s,]\s*\t") and not usual(r",\t"):
        return "\t"
    spaced = [cells for line in unquoted if len(cells := line.split()) > 1]
    numeric = sum(all(is_number(cell) or is_missing(cell) for cell in cells) for cells in spaced)
    if 2 * numeric > len(body) or (usual(r"\S\s+\S") and not usual(",")):
        return SPACES
    # One column with decimal commas shows in its title, or in decimals that start with a zero.
    lone = all(re.fullmatch(r"[^,.]*(,\d+([eE].*)?)?\s*", line) for line in unquoted)
    titled = "," not in first_line and not is_number(first_line.strip())
    if lone and (titled or any(re.search(r",0\d", line) for line in unquoted)):
        return ";"
    return ","


def _is_unit_row(cells: Sequence[str]) -> bool:
    units = [cell.strip("[]() ").casefold() for cell in cells if not is_missing(cell)]
    known = 2 * sum(unit in POSITION_UNITS or unit in TIME_UNITS for unit in units) > len(units)
    bracketed = all(cell.startswith(("[", "(")) for cell in cells if not is_missing(cell))
    short = all(len(unit) < 13 and not re.search(r"\d", unit) for unit in units)
    # A title such as "ms" or "frame" is also a unit, but no row of units names a channel.
    named = any(meaning(unit).channel not in (None, "time") for unit in units)
    return bool(units) and (known or bracketed) and short and not named


def _with_units(titles: Sequence[str], units: Sequence[str]) -> list[str]:
    return [
        title if is_missing(unit) or meaning(title).unit else f"{title} [{unit.strip('[]() ')}]"
        for title, unit in zip(titles, [*units, *[""] * len(titles)], strict=False)
    ]


def _named(titles: Sequence[str], width: int) -> tuple[str, ...]:
    """A name for each column: its number if it has no title, and a count if the title repeats."""
    seen: Counter[str] = Counter()
    names = []
    for number, title in enumerate([*titles, *[""] * (width - len(titles))], 1):
        name = " ".join(title.split()) or str(number)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{number}")
    return tuple(names)


def _titles(line: str, separator: str, width: int) -> list[str]:
    line = line.lstrip("#% ") if _is_comment(line) else line
    if separator == SPACES:
        # Titles may hold spaces of their own: before a unit, or where wider spaces part them.
        for pattern in (r"\t+", r"\s{2,}", r"\s+(?![\s\[(])"):
            if len(titles := re.split(pattern, line.strip())) == width:
                return [title.strip('"') for title in titles]
    return split_line(line, separator)


def _header(
    above: Sequence[str], separator: str, numeric: Sequence[int], width: int
) -> tuple[int, list[str]] | None:
    """The last line of the header among the lines above the numbers, and the titles."""
    found: list[tuple[int, list[str]]] = []
    for index, line in enumerate(above):
        titles = _titles(line, separator, width)
        # A column of row numbers often has no title.
        needed = [titles[c] if c < len(titles) else "" for c in numeric if c or len(numeric) < 2]
        worded = all(map(simplified, needed)) and not (found and re.search(_CELL_LIKE, line))
        fits = separator != SPACES or len(titles) == width
        # Titles that name channels are the header even if too few, so that the rows are refused.
        speaking = sum(meaning(title).channel is not None for title in titles) > 1
        if found and _is_unit_row(cells := split_line(line, separator)):
            found.append((index, _with_units(found[-1][1], cells)))
        elif ((worded and fits) or speaking) and not any(map(is_number, titles)):
            found.append((index, titles))
    return found[-1] if found else None


def find_layout(
    text: bytes, title: str | None = None, names: Sequence[str] | None = None
) -> Layout:
    """Find the table of numbers in UTF-8 text. `TextTable` describes the parameters."""
    lines = text[:_LOOKED_AT_BYTES].decode(errors="ignore").split("\n", _LOOKED_AT_LINES)
    if len(lines) > _LOOKED_AT_LINES or (len(text) > _LOOKED_AT_BYTES and len(lines) > 1):
        lines.pop()
    filled = [line for line in lines if line.strip(' \t,;|"') and not _is_comment(line)]
    body = list(filter(_DIGIT.search, filled))[-_BODY_LINES:]
    if not body:
        raise InputError("it holds no rows of numbers", "Check that the export is complete.")
    body = body[len(body) // 2 :] if len(body) < _BODY_LINES else body
    worded = [line for line in filled if not _NUMBER_FIRST.match(line)]
    separator = _separator(body, worded[-1] if worded else "0")
    rows = [split_line(line, separator) for line in body]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise InputError(
            f"its rows have {width:,} cells, over the limit of {MAX_COLUMNS:,} columns",
            "Save it with one sample in each row and one signal in each column.",
        )
    commas = has_decimal_commas(rows)
    for index, line in enumerate(lines if title else ()):
        if title and re.search(title, line, re.IGNORECASE):
            titles = _titles(line, separator, width)
            return Layout(separator, _named(titles, width), index + 1, commas)

    counts = Counter(c for row in rows for c, cell in enumerate(row[:width]) if is_number(cell))
    words = Counter(c for row in rows for c, cell in enumerate(row) if not is_missing(cell))
    numeric = sorted(column for column, count in counts.items() if 2 * count > words[column])
    if not numeric:
        raise InputError(
            "it holds no column of numbers",
            "Save it with one sample in each row, and a comma, semicolon or tab between cells.",
        )

    def cells_of(line: str) -> list[str]:
        cells = split_line(line, separator)
        return [cells[c] for c in numeric] if len(cells) > numeric[-1] else []

    def is_row(line: str) -> bool:
        cells = cells_of(line)
        return any(map(is_number, cells)) and all(is_number(c) or is_missing(c) for c in cells)

    first = next((i for i, line in enumerate(lines) if is_row(line) and not _is_comment(line)), 0)
    while first and any(cells := cells_of(lines[first - 1])) and all(map(is_missing, cells)):
        first -= 1
    if names is None and (header := _header(lines[:first], separator, numeric, width)):
        return Layout(separator, _named(header[1], len(header[1])), header[0] + 1, commas)
    # With no header, a line that is a row but for one cell is a row, so that its text is reported.
    while first and len(cells := cells_of(lines[first - 1])) > 1 and is_number(cells[0]):
        if sum(not is_number(cell) and not is_missing(cell) for cell in cells) > 1:
            break
        first -= 1
    used = max(c for row in rows for c, cell in enumerate(row) if cell) + 1
    return Layout(separator, _named(names or (), max(used, width - 1)), first, commas)
