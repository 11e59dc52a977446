"""A table of samples from no tracker in particular."""

import contextlib
import re
from pathlib import Path

import numpy as np

from nystkit import InputError
from nystkit.reading import Source, TextTable, column_meaning, read_columns

_STATED_RATE = re.compile(
    r'(?im)^\W{0,9}sampl(?:e|ing)[ _]?(?:rate|frequency)[ _(\[]*(?:hz)?[)\] \t:=,;"]+'
    r'(\d+(?:\.\d{1,2})?)(?: ?hz)?[ \t,;"]*$'
)
_COUNTER = re.compile(r"(?i)(?:frame|sample)s?[\W_]*(?:n[or]|num|number|index|id|count(?:er)?)?\W*")


def _counter(table: TextTable) -> str | None:
    """In a table without times, a count of frames that shows which were lost."""
    if any(column_meaning(name).channel == "time" for name in table):
        return None
    for name in filter(_COUNTER.fullmatch, table):
        with contextlib.suppress(InputError):
            steps = np.diff(table[name])
            if (steps > 1).any() and (steps >= 1).all() and np.median(steps) == 1:
                return name
    return None


def read(path: Path, parameters: object) -> Source:
    """The table's columns, and its rate if a line above them reads ``Sampling rate: 500 Hz``."""
    table = read_columns(path)
    stated = _STATED_RATE.search(table.preamble)
    counter = _counter(table)
    return Source(
        table,
        channels={"time": counter} if counter else {},
        column_units={counter: "samples"} if counter else {},
        sampling_rate_hz=float(stated[1]) or None if stated else None,
    )
