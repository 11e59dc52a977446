"""A table of samples from no tracker in particular."""

import re
from pathlib import Path

from nystkit.reading import Source, read_columns

_STATED_RATE = re.compile(
    r'(?im)^\W{0,9}sampl(?:e|ing)[ _]?(?:rate|frequency)[ _(\[]*(?:hz)?[)\] \t:=,;"]+'
    r'(\d+(?:\.\d{1,2})?)(?: ?hz)?[ \t,;"]*$'
)


def read(path: Path, parameters: object) -> Source:
    """The table's columns, and its rate if a line above them reads ``Sampling rate: 500 Hz``."""
    table = read_columns(path)
    stated = _STATED_RATE.search(table.preamble)
    return Source(table, sampling_rate_hz=float(stated[1]) or None if stated else None)
