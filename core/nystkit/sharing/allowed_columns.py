"""What may leave of the tables of participants and sessions."""

import math
import re
from collections import Counter

import attrs

from nystkit.cohort.cells import folded, parse_age_years, parse_number, parse_sex
from nystkit.cohort.tables import Row, Table
from nystkit.cohort.visits import DATE_COLUMNS, DAYS_COLUMN
from nystkit.sharing.labels import Labels

MAX_AGE_YEARS = 89
CATEGORIES = (
    *("group", "arm", "cohort", "diagnosis", "treatment", "condition"),
    *("timepoint", "visit", "phase", "period"),
)
"""Columns whose cells leave as labels do."""
NUMBERS = {
    **dict.fromkeys(("logmar", "logmar_left", "logmar_right", "visual_acuity"), 5),
    "dose_mg": 10_000,
}
"""Columns of numbers, and the size up to which a number is a measurement."""
_LARGEST_KEPT_NUMBER = 10_000
_THOUSANDS = re.compile("[1-9][.,][0-9]{3}")
_HANDS = {"l": "L", "left": "L", "r": "R", "right": "R", "a": "A", "ambidextrous": "A"}
_AGE = re.compile(r"age(?:_in)?(?:_(y|yrs?|years?|months?|weeks?|days?))?")

DESCRIPTIONS: dict[str, dict[str, object]] = {
    "site": {"Description": "The site that recorded the participant"},
    "age": {"Description": f"Age, capped at {MAX_AGE_YEARS}", "Units": "year"},
    "sex": {"Description": "Sex", "Levels": {"F": "female", "M": "male", "O": "other"}},
    "handedness": {
        "Description": "Handedness",
        "Levels": {"L": "left", "R": "right", "A": "ambidextrous"},
    },
    DAYS_COLUMN: {"Description": "Days since the participant's first visit", "Units": "day"},
}


def describe_column(column: str) -> dict[str, object]:
    """The sidecar entry of a column that has left its site."""
    usual = {"Description": f"The site's column {column}; a label that starts with x may be a code"}
    return dict(DESCRIPTIONS.get(column, usual))


@attrs.frozen
class Columns:
    """Rewrites rows to the columns and values that may leave.

    Parameters
    ----------
    kept
        Further columns that the site asks for. Their cells leave as small numbers or as labels.
    left_out
        Counts what is dropped.
    """

    labels: Labels
    kept: frozenset[str]
    left_out: Counter[str]

    def row(self, table: Table, label: str) -> Row:
        """The row of a participant or session, as it leaves."""
        allowed: Row = {}
        for column, cell in table.row(label).items():
            name = "age" if _AGE.fullmatch(column) else column
            if name in ("age", "sex", "handedness", *CATEGORIES, *NUMBERS, *self.kept):
                if (value := self._value(table, column, cell)) is None:
                    self.left_out[f"{column} {cell!r}, which is not understood"] += 1
                else:
                    allowed.setdefault(name, value)
            elif column not in (*DATE_COLUMNS, DAYS_COLUMN):
                self.left_out[f"column {column}"] += 1
        return allowed

    def _value(self, table: Table, column: str, cell: str) -> str | None:
        meaning = table.meaning(column, cell)
        if named := _AGE.fullmatch(column):
            unit = named[1] or table.described.get(column, {}).get("Units", "years")
            years = parse_age_years(cell, str(unit))
            # Tenths suit infants. More digits would give away a birthday.
            return (
                None
                if years is None
                else f"{min(math.floor(years * 10 + 1e-9) / 10, MAX_AGE_YEARS):g}"
            )
        if column == "sex":
            return parse_sex(meaning or "") or parse_sex(cell)
        if column == "handedness":
            return _HANDS.get(folded(meaning or "")) or _HANDS.get(folded(cell))
        number = parse_number(folded(cell).removesuffix("mg") if column == "dose_mg" else cell)
        limit = NUMBERS.get(column, _LARGEST_KEPT_NUMBER)
        if number and _THOUSANDS.fullmatch(cell) and 1000 * number <= limit:
            # 1,200 mg may be 1.2 or 1200. A column that the site asked for leaves as it is typed.
            return cell if column in self.kept else None
        if column in NUMBERS:
            return f"{number:g}" if number is not None and abs(number) <= limit else None
        # One site's group 1 may be another's group 2, so what a code stands for leaves instead.
        if (
            meaning
            and self.labels.passes(meaning)
            and (len(cell) <= 2 or not self.labels.passes(cell))
        ):
            return self.labels.value(column, meaning)
        if column not in CATEGORIES and number is not None and abs(number) < _LARGEST_KEPT_NUMBER:
            return f"{number:g}"
        return self.labels.value(column, cell)
