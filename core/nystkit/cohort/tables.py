"""A data set's tables of participants and sessions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import attrs

from nystkit.cohort.cells import folded
from nystkit.errors import InputError
from nystkit.reading import read_table
from nystkit.storage.documents import read_json

Row: TypeAlias = dict[str, str]
"""The cells of one row that hold anything, by column."""

_ID_COLUMNS = {
    "sub": ("participant_id", "participantid", "participant", "subject_id", "subject"),
    "ses": ("session_id", "sessionid", "session"),
}


def column_name(title: str) -> str:
    """A column's title as `nystkit.reading.read_table` gives it: ``Age (y)`` is ``age_y``."""
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


@attrs.frozen
class Table:
    """One table, with its rows filed under the labels of the data set's folders.

    Parameters
    ----------
    rows
        For each label, every row that names it.
    described
        The entry of each column in the table's JSON sidecars.
    strays
        The rows that name no folder, each with its identifier.
    """

    file: Path
    columns: tuple[str, ...] = ()
    rows: Mapping[str, list[Row]] = attrs.field(factory=dict)
    described: Mapping[str, Mapping[str, Any]] = attrs.field(factory=dict)
    strays: tuple[tuple[str, Row], ...] = ()

    def row(self, label: str) -> Row:
        """All that the table says of a participant or session. Rows that disagree are an error."""
        cells: Row = {}
        for row in self.rows.get(label, ()):
            for column, cell in row.items():
                if folded(cells.setdefault(column, cell)) != folded(cell):
                    raise InputError(
                        f"{label} has two rows, which differ in {column}", "Keep one.", self.file
                    )
        return cells

    def meaning(self, column: str, cell: str) -> str | None:
        """What the sidecar's ``Levels`` say that a cell stands for."""
        levels = self.described.get(column, {}).get("Levels")
        meaning = levels.get(cell) if isinstance(levels, dict) else None
        if isinstance(meaning, dict):
            meaning = meaning.get("Description")
        return meaning if isinstance(meaning, str) else None


def _loosely(label: str, prefix: str) -> str:
    """A label without what typing and spreadsheets change: prefix, letter case, leading zeros."""
    return re.sub(rf"^(?:{prefix}[-_ ]?)?0*(?=.)", "", label.strip().casefold())


def read_rows(
    file: Path, prefix: str, labels: Collection[str], sidecars: Iterable[Path] = ()
) -> Table:
    """Read a table whose rows name participants (`prefix` ``sub``) or sessions (``ses``)."""
    if not (file.exists() or file.is_symlink()):
        return Table(file)
    table = read_table(file)
    key = next((name for name in _ID_COLUMNS[prefix] if name in table.columns), None)
    if key is None:
        raise InputError(f"it has no {_ID_COLUMNS[prefix][0]} column", "Add one.", file)
    alike = defaultdict(list)
    for label in labels:
        alike[_loosely(label, prefix)].append(label)
    rows, strays = defaultdict(list), []
    for cells in table.iter_rows(named=True):
        typed = cells.pop(key) or ""
        exact = typed.removeprefix(f"{prefix}-")
        named = [exact] if exact in labels else alike.get(_loosely(typed, prefix), [])
        if len(named) > 1:
            raise InputError(
                f"{typed!r} could be {prefix}-{named[0]} or {prefix}-{named[1]}",
                "Write it as its folder is named.",
                file,
            )
        row = {column: cell for column, cell in cells.items() if cell is not None}
        if named:
            rows[named[0]].append(row)
        else:
            strays.append((typed, row))
    described = {
        column_name(title): entry
        for sidecar in (*sidecars, file.with_suffix(".json"))
        if sidecar.is_file()
        for title, entry in read_json(sidecar).items()
        if isinstance(entry, dict)
    }
    columns = tuple(column for column in table.columns if column != key)
    return Table(file, columns, dict(rows), described, tuple(strays))


def _labels(folder: Path, prefix: str) -> set[str]:
    return {p.name.removeprefix(f"{prefix}-") for p in folder.glob(f"{prefix}-*") if p.is_dir()}


def read_participants(root: Path, file: Path | None = None) -> Table:
    """``participants.tsv``, or another table of participants. An absent one is empty."""
    return read_rows(file or root / "participants.tsv", "sub", _labels(root, "sub"))


def sessions_file(root: Path, subject: str) -> Path:
    """Where a participant's table of sessions belongs."""
    return root / f"sub-{subject}" / f"sub-{subject}_sessions.tsv"


def read_sessions(root: Path, subject: str) -> Table:
    """A participant's table of sessions. An absent one is empty."""
    file = sessions_file(root, subject)
    return read_rows(file, "ses", _labels(file.parent, "ses"), [root / "sessions.json"])
