"""The order of labels, where no date gives one."""

import re
from typing import Any

from nystkit.cohort.cells import folded, parse_age_years

_STARTS = (
    "screen",
    "base",
    "pre(?!dniso|gabalin|sent)|before",
    "control|ctrl|healthy|normal|placebo|sham|untreated|(?:off|no|none|hc)$",
)
"""Labels that others are measured from, the earliest first."""
_ENDS = re.compile(r"follow|fu(?![a-z])|final|end|last|eot")
_UNIT = "(?P<unit>day|week|wk|month|mo|year)s?"
_ELAPSED = (rf"{_UNIT}\W?(?P<count>\d+)", rf"(?P<count>\d+)\W?{_UNIT}")


def natural_key(label: str) -> list[Any]:
    """Sorts ``visit2`` before ``visit10``."""
    return [int(p) if i % 2 else p for i, p in enumerate(re.split("([0-9]{1,18})", folded(label)))]


def is_reference(label: str) -> bool:
    """Whether a label is one that others are measured from, such as ``pre`` or ``placebo``."""
    return usual_order(label)[0] < len(_STARTS)


def usual_order(label: str) -> tuple[int, float, list[Any]]:
    """Sorts ``baseline``, ``week12``, ``month6``, ``followup``."""
    text = folded(label)
    ranks = (rank for rank, start in enumerate(_STARTS) if re.match(start, text))
    rank = next(ranks, len(_STARTS) + bool(_ENDS.match(text)))
    found = next(filter(None, (re.search(spelling, text) for spelling in _ELAPSED)), None)
    elapsed = found and parse_age_years(found["count"], found["unit"])
    return rank, elapsed or 0.0, natural_key(label)
