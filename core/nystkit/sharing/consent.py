"""Who may leave. Where the tables speak of consent at all, only a clear yes counts."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from nystkit.cohort.cells import folded, parse_number
from nystkit.cohort.tables import Row, Table, read_participants
from nystkit.errors import InputError
from nystkit.reading import read_table

_YES = {"yes", "y", "true", "given", "granted", "obtained", "consented", "agreed"}
_YES |= {"ja", "oui", "si", "sí", "sì", "sim", "wahr", "vrai"}
_NO = {"no", "n", "false", "nein", "nee", "non", "falsch", "faux"}

_REFUSAL = "withdr|revok|opt(?:ed)?[_ -]?out|refus|declined"
_TOPIC = "consent|shar(?:e|ing)|permission|einwillig|einverst|consenso|toestemming|samty[ck]k"
_NOT = "(?:^|(?<!yes)(?<!yes_or)_)(?:no|not|non|never|dont|don_t|donot)"
_AGAINST = re.compile(rf"{_REFUSAL}|{_NOT}_?(?:to_)?(?:{_TOPIC})")
"""A column in which a yes, a date or any remark is a refusal."""
_TWO_WAYS = re.compile(rf"(?:{_NOT}|given|granted|obtained)_(?:or_)?(?:{_REFUSAL})")
"""A title such as ``not_withdrawn``, under which a no or an empty cell may be the refusal."""
_FOR = re.compile(_TOPIC)
_DETAIL = re.compile(r"date|version|_by$|_on$|note|comment|witness|name|file")
"""A column about the consent form, which gives no verdict."""
_NEGATED = re.compile(rf"\b(?:no|not|non|never|without)\b|n't|{_REFUSAL}")
_REMARK = re.compile(
    rf"^(?:withdrawn|withdrew)$|opt(?:ed)?[ -]?out|(?:{_NEGATED.pattern}).{{0,20}}(?:{_TOPIC})"
    rf"|(?:{_TOPIC}).{{0,20}}(?:{_NEGATED.pattern})"
)


def consent_columns(columns: Sequence[str]) -> list[str]:
    """The columns that give a verdict, for or against."""
    return [c for c in columns if _AGAINST.search(c) or (_FOR.search(c) and not _DETAIL.search(c))]


def consent_tables(root: Path, participants: Table) -> list[Table]:
    """The tables of participants that may speak of consent: the main one, then any others."""
    others = [*root.glob("phenotype/*.tsv"), *root.glob("phenotype/*.csv")]
    for file in root.iterdir():
        name = file.name.casefold()
        if file.is_dir() or file.name in ("participants.tsv", "participants.json"):
            continue
        if name.startswith(("participant", "consent")) and name.endswith((".tsv", ".csv")):
            others.append(file)
        elif name.startswith("participants") and not participants.columns:
            raise InputError(
                "it may say who has consented, and nystkit cannot read it",
                "Put a consent column in participants.tsv, or move this file out of the data set.",
                file,
            )
    tables = [participants]
    for file in sorted(others):
        if any(_FOR.search(c) or _AGAINST.search(c) for c in read_table(file).columns):
            tables.append(read_participants(root, file))
    details = [(t.file, c) for t in tables for c in t.columns if _FOR.search(c)]
    if details and not any(_asks_for_a_yes(table) for table in tables):
        file, column = details[0]
        if not all(_AGAINST.search(column) for _, column in details):
            raise InputError(
                f"the column {column} speaks of consent, but none says who gave it",
                "Add a column named consent, with yes or no for each participant.",
                file,
            )
    return tables


def objections(tables: Sequence[Table], sessions: Mapping[str, Table]) -> dict[str, str]:
    """Why each participant who must stay does so. A doubt about one session keeps all of them.

    Parameters
    ----------
    sessions
        The table of sessions of each participant in question.
    """
    for table in (*tables, *sessions.values()):
        _require_one_reading(table)
    by_session = any(map(_asks_for_a_yes, sessions.values()))
    by_session &= not any(map(_asks_for_a_yes, tables))
    found = {}
    for subject, own in sessions.items():
        if why := _objection(subject, tables, own):
            found[subject] = why
        elif by_session and not (_asks_for_a_yes(own) and own.rows):
            found[subject] = f"others have their consent by session, and {own.file.name} has none"
    _require_no_lost_refusal(tables, sessions.keys() - found.keys())
    return found


def _require_one_reading(table: Table) -> None:
    """Stop at a column whose yes could be read as no."""
    for column in consent_columns(table.columns):
        cells = {row[column] for rows in table.rows.values() for row in rows if column in row}
        unexplained = {parse_number(cell) for cell in cells if not table.meaning(column, cell)}
        if _TWO_WAYS.search(column) or {1, 2} <= unexplained:
            raise InputError(
                f"the title or the codes of the column {column} leave it unclear who has consented",
                "Name it consent, with yes or no for each participant.",
                table.file,
            )


def _objection(subject: str, tables: Sequence[Table], sessions: Table) -> str | None:
    rows = [(table, row) for table in tables for row in table.rows.get(subject) or [{}]]
    visited = (p.name.removeprefix("ses-") for p in sorted(sessions.file.parent.glob("ses-*")))
    rows += [(sessions, row) for label in visited for row in sessions.rows.get(label) or [{}]]
    # A visit without a recording counts for what it says, not for what it leaves empty.
    verdicts = set(consent_columns(sessions.columns))
    rows += [(sessions, row) for _, row in sessions.strays if verdicts & row.keys()]
    return next((f"{why} in {t.file.name}" for t, row in rows for why in _doubts(t, row)), None)


def _require_no_lost_refusal(tables: Sequence[Table], leaving: Collection[str]) -> None:
    """Stop if a refusal names no folder and someone without a row would leave: it may be theirs."""
    for table in tables:
        unlisted = sorted(s for s in leaving if not any(table.rows.get(s, ())))
        for typed, row in table.strays if unlisted else ():
            if any(_doubts(table, row)):
                raise InputError(
                    f"the row of {typed!r} withholds consent but names no participant's folder, "
                    f"and sub-{unlisted[0]} has no entry",
                    "Correct the label, or fill in a row for each participant.",
                    table.file,
                )


def _asks_for_a_yes(table: Table) -> bool:
    return any(not _AGAINST.search(column) for column in consent_columns(table.columns))


def _doubts(table: Table, row: Row) -> Iterator[str]:
    verdicts = consent_columns(table.columns)
    for column in table.columns:
        cell = row.get(column)
        if column not in verdicts:
            if cell and _REMARK.search(folded(cell)):
                yield f"{column} is {cell!r}"
        elif _AGAINST.search(column):
            if cell and not (folded(cell) in _NO or parse_number(cell) == 0):
                yield f"{column} is {cell!r}"
        elif not cell:
            yield f"{column} is not filled in"
        elif parse_number(cell) is not None and folded(table.meaning(column, cell) or "") in _YES:
            continue
        elif not (folded(cell) in _YES or parse_number(cell) == 1):
            yield f"{column} is {cell!r}, not yes,"
        elif _NEGATED.search(folded(meaning := table.meaning(column, cell) or "")):
            yield f"{column} is {cell!r}, which stands for {meaning!r},"
