"""The columns that recordings can be compared and chosen by, and the order of their levels."""

import functools
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import polars as pl

from nystkit.cohort.cells import folded, parse_sex
from nystkit.cohort.order import is_reference, usual_order
from nystkit.cohort.tables import Table, read_participants, read_sessions
from nystkit.cohort.visits import read_visits
from nystkit.comparison.values import RECORDING
from nystkit.errors import InputError, UsageError, suggest

VISIT = "visit_number"
"""Counts a participant's visits by date, for studies whose session labels are dates or codes."""
_LABELS = ("session", "task", "acquisition", "run")


@attrs.frozen(slots=False)
class Factors:
    """What is known about each recording from its name and from the raw data set's tables.

    Parameters
    ----------
    recordings
        One row for each, with the columns that name it.
    """

    recordings: pl.DataFrame
    source: Path | None

    @functools.cached_property
    def _tables(self) -> tuple[Table, Mapping[str, Table]]:
        if self.source is None:
            raise InputError(
                "the raw data set, whose tables give this column, is no longer where it was",
                "Run 'nystkit run BIDS_DIR OUT_DIR group' again.",
            )
        subjects = {p.removeprefix("sub-") for p in self.recordings["participant_id"]}
        sessions = {subject: read_sessions(self.source, subject) for subject in sorted(subjects)}
        return read_participants(self.source), sessions

    @functools.cached_property
    def _visits(self) -> list[tuple[str, str]]:
        """The participant's and the session's label of each recording."""
        pairs = self.recordings.select("participant_id", "session").rows()
        return [(participant.removeprefix("sub-"), session) for participant, session in pairs]

    @functools.cached_property
    def _days(self) -> Mapping[tuple[str, str], int]:
        return read_visits(self._tables[1]).days

    def of_participants(self, column: str) -> bool:
        """Whether the table of participants is at hand, and has a column."""
        try:
            return column in self._tables[0].columns
        except InputError:
            return False

    def _cells(self, column: str) -> list[str | None]:
        if column in _LABELS:
            labels = self.recordings[column]
            return [str(int(label)) if label.isdecimal() else label for label in labels]
        people, sessions = self._tables
        columns = {c for table in (people, *sessions.values()) for c in table.columns}
        if column in columns:
            cells = [(people.row(s) | sessions[s].row(ses)).get(column) for s, ses in self._visits]
            return [c and (parse_sex(c) or c) for c in cells] if column == "sex" else cells
        if column != VISIT:
            known = {*columns, *_LABELS, VISIT}
            raise UsageError(f"no table has a column {column!r}", suggest(column, known))
        own: dict[str, set[int]] = {}
        for (subject, _), day in self._days.items():
            own.setdefault(subject, set()).add(day)
        return [
            str(sorted(own[visit[0]]).index(self._days[visit]) + 1) if visit in self._days else None
            for visit in self._visits
        ]

    def levels(self, column: str) -> pl.Series:
        """Each recording's level, or null. Spellings that differ in case are one level."""
        cells = self._cells(column)
        spellings = {folded(cell): cell for cell in sorted(filter(None, cells))}
        return pl.Series([spellings[folded(c)] if c else None for c in cells], dtype=pl.String)

    def level_named(self, column: str, typed: str) -> str:
        """The level that a user means."""
        levels = self.levels(column).drop_nulls().unique().to_list()
        text = typed.removeprefix("ses-") if column == "session" else typed
        if column in _LABELS and text.isdecimal():
            text = str(int(text))
        wanted = folded((column == "sex" and parse_sex(text)) or text)
        for level in levels:
            if folded(level) == wanted:
                return str(level)
        raise UsageError(f"no recording has the {column} {typed!r}", suggest(typed, levels))

    def in_order(self, column: str) -> list[str]:
        """The levels, the likely reference first: by such words as ``pre``, by date, by name."""
        try:
            days = self._days
        except InputError:  # The order only sets the sign, and each row names its reference.
            days = {}
        dated: dict[str, list[int]] = {}
        seen: dict[str, set[str]] = {}
        for visit, level in zip(self._visits, self.levels(column), strict=True):
            if level:
                dated.setdefault(level, []).extend([days[visit]] if visit in days else [])
                seen.setdefault(visit[0], set()).add(level)
        by_date = all(dated.values()) and any(len(levels) > 1 for levels in seen.values())

        def rank(level: str) -> tuple[Any, ...]:
            day = statistics.median(dated[level]) if by_date else 0
            return not is_reference(level), day, usual_order(level)

        return sorted(dated, key=rank)

    def labelled(self, values: pl.DataFrame, by: str, where: Mapping[str, str]) -> pl.DataFrame:
        """The rows of the chosen recordings, with a ``level`` and one spelling of each label."""
        chosen = pl.Series([True] * self.recordings.height)
        for column, typed in where.items():
            chosen &= self.levels(column).eq_missing(self.level_named(column, typed))
        spelt = {f"_{label}": self.levels(label).fill_null("") for label in _LABELS}
        recordings = self.recordings.with_columns(level=self.levels(by), **spelt).filter(chosen)
        joined = values.join(recordings, RECORDING, maintain_order="left")
        return joined.drop(_LABELS).rename({name: name[1:] for name in spelt})
