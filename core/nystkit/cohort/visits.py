"""When each session took place, as days since the participant's first visit."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from nystkit.bids.dates import day_comes_first, parse_date
from nystkit.cohort.cells import parse_number
from nystkit.cohort.tables import Table
from nystkit.errors import InputError
from nystkit.reading import read_table

DAYS_COLUMN = "days_since_first_visit"
DATE_COLUMNS = ("acq_time", "acq_date", "date", "visit_date", "session_date", "recording_date")
_MAX_DAYS = 15_000
"""Forty years. A larger number is a date in disguise."""


@attrs.frozen
class Visits:
    """The day of each (participant, session) that has one, and the files with unreadable dates."""

    days: Mapping[tuple[str, str], int]
    unreadable: tuple[Path, ...]


def _day(text: str, day_first: bool | None) -> int | None:
    with contextlib.suppress(InputError):
        return parse_date(text, day_first).toordinal()
    return None


def _days(files: Mapping[str, Path]) -> dict[str, int | None]:
    """The day that each text names, or None if it is no date. One that could be two is an error."""
    day_first = day_comes_first(files)
    days: dict[str, int | None] = {}
    for text, file in files.items():
        try:
            days[text] = parse_date(text, day_first).toordinal()
        except InputError as error:
            if _day(text, day_first=True):
                raise InputError(error.cause, error.remedy, file) from error
            days[text] = None
    return days


def _day_in_label(label: str) -> int | None:
    """``20240312`` or ``12Mar2024``."""
    return _day(label, None) or _day(" ".join(re.findall(r"\d+|[a-zA-Z]+", label)), None)


def _date_cells(folder: Path, sessions: Table) -> Iterator[tuple[int, str, Path]]:
    """The texts that may date a session, each with its rank as a source and its file."""
    row = sessions.row(folder.name.removeprefix("ses-"))
    for rank, column in enumerate(DATE_COLUMNS):
        if column in row:
            yield rank, row[column], sessions.file
    for file in folder.glob("*_scans.tsv"):
        scans = read_table(file)
        for text in scans["acq_time"].drop_nulls() if "acq_time" in scans.columns else ():
            yield len(DATE_COLUMNS), text, file


def read_visits(sessions: Mapping[str, Table]) -> Visits:
    """Date each session by its row, else by its earliest scan, else by a label that is a date.

    Parameters
    ----------
    sessions
        The table of sessions of each participant.
    """
    cells = {
        (subject, folder.name.removeprefix("ses-")): list(_date_cells(folder, table))
        for subject, table in sessions.items()
        for folder in sorted(table.file.parent.glob("ses-*"))
    }
    files = {text: file for found in cells.values() for _, text, file in found}
    dates = _days(files)
    days: dict[str, dict[str, int]] = {subject: {} for subject in sessions}
    for (subject, session), found in cells.items():
        ranked = sorted((rank, day) for rank, text, _ in found if (day := dates[text]))
        if day := ranked[0][1] if ranked else _day_in_label(session):
            days[subject][session] = day
    since_first = {
        (subject, session): day - min(own.values())
        for subject, own in days.items()
        for session, day in own.items()
    }
    for subject, session in cells:
        stated = parse_number(sessions[subject].row(session).get(DAYS_COLUMN, ""))
        if stated is not None and abs(stated) <= _MAX_DAYS and not days[subject]:
            since_first[subject, session] = round(stated)
    unreadable = sorted({file for text, file in files.items() if dates[text] is None})
    return Visits(since_first, tuple(unreadable))
