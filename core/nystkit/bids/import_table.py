"""The table that says which file of a folder is which recording."""

import datetime
import difflib
import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import attrs

from nystkit.bids.dates import day_comes_first, parse_date
from nystkit.entities import Entities
from nystkit.errors import InputError, NystkitError
from nystkit.reading.table import read_table

_LINE = "#line"
_TITLES = {
    "file": ("file", "filename", "file_name", "path"),
    "subject": ("subject", "subject_id", "sub", "participant", "participant_id"),
    "session": ("session", "session_id", "ses", "visit"),
    "task": ("task",),
    "acquisition": ("acquisition", "acq"),
    "run": ("run",),
    "date": ("date", "acq_time", "acquisition_date"),
    "profile": ("profile",),
}
_PREFIXES = {"subject": "sub", "session": "ses", "task": "task", "acquisition": "acq", "run": "run"}
_TYPO_LIKENESS = 0.85
"""Other columns are passed over, but one this like a known name would be missed."""
_SHOWN_FAULTS = 10


@attrs.frozen
class Entry:
    """One file to import, under what name, and with which date and profile, if any."""

    file: Path
    entities: Entities
    acq_time: datetime.datetime | None = None
    profile: Path | None = None


def entities_from(labels: Mapping[str, str | None]) -> Entities:
    """Labels as people type them, with or without a prefix such as ``sub-``."""
    bare = {}
    for field, prefix in _PREFIXES.items():
        if (label := labels.get(field)) is not None:
            prefixed = label.lower().startswith(f"{prefix}-")
            label = label[len(prefix) + 1 :] if prefixed else label
            # Programs that hold a column with empty cells as floats write 1 as 1.0.
            bare[field] = label.removesuffix(".0") if field == "run" else label
    return Entities(**bare)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _path(folder: Path, typed: str) -> Path:
    """A table made on Windows has backslashes, and letter case and accents may be stored apart."""
    # os.path, since pathlib raises on a name that is too long.
    path = folder
    for part in Path(typed.replace("\\", "/")).parts:
        if os.path.exists(path / part):  # noqa: PTH110
            path /= part
            continue
        near = path.iterdir() if os.path.isdir(path) else ()  # noqa: PTH112
        alike = [other for other in near if _folded(other.name) == _folded(part)]
        path = alike[0] if len(alike) == 1 else path / part
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"there is no file {typed!r} in {folder}", "Correct its name.")
    return path


def _rows(table: Path) -> dict[int, dict[str, str | None]]:
    """The known columns of each row, by line."""
    cells = read_table(table, line_column=_LINE)
    titles: dict[str, str] = {}
    for field, spellings in _TITLES.items():
        found = [title for title in cells.columns if title in spellings]
        if len(found) > 1:
            cause = f"the columns {' and '.join(found)} both give the {field}"
            raise InputError(cause, "Keep one.", table)
        if not found and field in ("file", "subject"):
            remedy = f"Give it a header row with some of: {', '.join(_TITLES)}."
            raise InputError(f"it has no column named {field}", remedy, table)
        unknown = [t for t in cells.columns if not any(t in known for known in _TITLES.values())]
        if not found and (near := difflib.get_close_matches(field, unknown, 1, _TYPO_LIKENESS)):
            remedy = f"Name it {field}, or something quite different if it is to be passed over."
            raise InputError(f"the column {near[0]!r} may be a misspelt {field!r}", remedy, table)
        titles |= dict.fromkeys(found, field)
    rows = {row[_LINE]: {f: row[t] for t, f in titles.items()} for row in cells.to_dicts()}
    rows = {line: row for line, row in rows.items() if any(row.values())}
    if not rows:
        raise InputError("it lists no file", "Add a row for each file.", table)
    return rows


def read_import_table(table: Path, folder: Path, defaults: Mapping[str, str]) -> list[Entry]:
    """Read and check the whole table, so that a mistake in it is found before any import.

    Parameters
    ----------
    defaults
        The value for each empty cell of a column, such as ``task``.
    """
    rows = _rows(table)
    day_first = day_comes_first(row.get("date") or "" for row in rows.values())
    entries: list[Entry] = []
    faults: list[str] = []
    lines: dict[object, int] = {}
    spellings: dict[str, str] = {}
    for line, row in rows.items():
        cells = {**defaults, **{field: cell for field, cell in row.items() if cell}}
        try:
            if lacking := [field for field in ("file", "subject") if field not in cells]:
                raise InputError(f"the {lacking[0]} is empty", "Fill it in.")
            entry = Entry(
                _path(folder, cells["file"]),
                entities_from(cells),
                parse_date(cells["date"], day_first) if "date" in cells else None,
                _path(table.parent, cells["profile"]) if "profile" in cells else None,
            )
            stem = entry.entities.stem
            if (first := lines.setdefault(stem.casefold(), line)) != line:
                raise InputError(f"{stem} is on line {first} too", "Give each a run of its own.")
            if (first := lines.setdefault((entry.file.resolve(), entry.profile), line)) != line:
                raise InputError(f"its file is on line {first} too", "List each file once.")
            for part in stem.split("_"):
                if (other := spellings.setdefault(part.lower(), part)) != part:
                    raise InputError(f"{part} is {other} on an earlier line", "Spell them alike.")
            entries.append(entry)
        except NystkitError as error:
            faults.append(f"line {line}: {error}")
    if faults:
        more = [f"and {len(faults) - _SHOWN_FAULTS} more"] if len(faults) > _SHOWN_FAULTS else []
        cause = "\n  ".join([*faults[:_SHOWN_FAULTS], *more])
        raise InputError(cause, "Nothing was imported.", table)
    return entries
