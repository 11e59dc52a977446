"""An EyeFant export: a count of signals, a line about each, then rows of a stamp and the values."""

import re
from pathlib import Path

import numpy as np

from nystkit import Floats, InputError
from nystkit.reading import Source, TextTable, read_text
from nystkit_plugins.readers.eyefant import SIGNAL_COUNT, EyefantParameters

SAMPLING_RATE_HZ = 1000.0
"""The tracker's rate, from Lalanne et al. 2020."""
FAST_ROWS = 8
"""A seventh signal is sampled this many times as fast, and the export has a row for each."""
_MIN_CHANGES = 20
_MILLISECONDS = (1e-3, 1.0, 1e3, 1e4, 1e6)
"""One millisecond in s, ms, us, 100 ns and ns."""
_NOTE = (
    "EyeFant's order of signals, their units and their signs are not documented. With six or seven "
    "signals, the third to the sixth are likely to be the eyes."
)


def _held_from(signals: list[Floats]) -> int | None:
    """The first row of a sample, if most signals change only in every eighth row."""
    phases = []
    for x in signals:
        rows = np.flatnonzero(~np.isnan(x))
        changes = rows[1:][np.diff(x[rows]) != 0]
        if len(changes) >= _MIN_CHANGES:
            counts = np.bincount(changes % FAST_ROWS)
            phases.append(int(counts.argmax()) if counts.max() == len(changes) else -1)
    return max(phases) if phases and 2 * phases.count(-1) <= len(phases) else None


def _names(preamble: str, count: int) -> list[str]:
    """Each signal's name from the line about it, or failing that from its number."""
    described = [re.split(r"\s*[\t;]\s*", line.strip()) for line in preamble.split("\n")]
    described = [fields for fields in described if len(fields) > 1 and fields[1]]
    if described and len(described[-1]) == count + 1 and len(described) > count:
        titles = described[-1][1:]
        if not any(re.fullmatch(r"[-\d.,]*", title) for title in titles):
            described = [["", title] for title in titles]
    names = [fields[1] for fields in described[-count:]]
    worded = len(set(names)) == count and all(re.search(r"[^\W\d]", name) for name in names)
    return names if worded else [f"signal {number}" for number in range(1, count + 1)]


def _sample_numbers(stamps: Floats) -> tuple[Floats, float] | None:
    """The first field may be a time or a counter. Either shows lost samples, given its step."""
    steps = np.diff(stamps)
    if not len(steps) or not (steps > 0).all():
        return None
    step = float(np.median(steps))
    numbers: Floats = np.rint((stamps - stamps[0]) / step)
    return (numbers, step) if (np.diff(numbers) > 0).all() else None


def read(path: Path, parameters: EyefantParameters) -> Source:
    """The signals, at one row for each sample of eye position."""
    text = read_text(path)
    stated = SIGNAL_COUNT.search(text[:1024])
    if stated is None:
        raise InputError(
            "it does not open with 'Number of signals'", "Give an EyeFant text export."
        )
    table = TextTable(text, names=())
    if len(table) - 1 != int(stated[1]) or len(table) < 2:
        raise InputError(
            f"it announces {stated[1]} signals, but its rows have {len(table) - 1}",
            "Export it again.",
        )
    signals = table.load(list(table)[1:])
    try:
        stamps = table["1"]
    except InputError:
        stamps = np.full(len(signals[0]), np.nan)  # A time of day, which tells nothing more.
    filled = ~np.isnan([stamps, *signals]).all(axis=0)
    stamps, *signals = (x[filled] for x in (stamps, *signals))

    first = _held_from(signals)
    fast = first is not None or len(signals) == 7
    step = parameters.rows_per_sample or (FAST_ROWS if fast else 1)
    rows = slice((first or 0) % step, None, step)
    names = _names(table.preamble[stated.end() :], len(signals))
    columns = {name: x[rows] for name, x in zip(names, signals, strict=True)}
    channels, notes = {}, [_NOTE]
    rate: float | None = SAMPLING_RATE_HZ
    if counted := _sample_numbers(stamps[rows]):
        columns["sample number"], stamp_step = counted
        channels["time"] = "sample number"
        if not np.isclose(stamp_step, [step, *_MILLISECONDS], rtol=0.03).any():
            rate = None
            notes = [
                f"Its first field steps by {stamp_step:.6g} for each sample of {step} row(s), "
                "which is neither a count of rows nor the usual millisecond.",
                *notes,
            ]
    return Source(
        columns,
        channels=channels,
        time_unit="samples",
        sampling_rate_hz=rate,
        signs_known=False,
        metadata={"Manufacturer": "Ober Consulting", "ManufacturersModelName": "EyeFant"},
        notes=notes,
    )
