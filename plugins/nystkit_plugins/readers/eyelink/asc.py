"""Splits an .asc file into its blocks of samples and its other lines."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs
import numpy as np
import polars as pl
from numpy.typing import NDArray

from nystkit import Floats, InputError
from nystkit.reading import parse_numbers, read_utf8
from nystkit_plugins.readers.eyelink.model import Block, Contents

_KINDS = ("GAZE", "HREF", "PUPIL")
_LOST = [" " * spaces + "." for spaces in range(8)]
_FLAGS = r"^[.ICR]{3,5}$"
_OTHER_LINE = re.compile(rb"\n(?![0-9])")
_BATCH_BYTES = 2**22
"""Rows are joined and parsed about this much at a time, so that the same memory serves again."""


@attrs.define
class _OpenBlock:
    """A block as its lines come in. Each piece is where a stretch of rows starts and stops."""

    eyes: tuple[str, ...]
    kind: str = "GAZE"
    sampling_rate_hz: float | None = None
    event_eyes: set[str] = attrs.field(factory=set)
    pieces: list[tuple[int, int]] = attrs.field(factory=list)


def _eyes(words: list[str]) -> tuple[str, ...]:
    return tuple(eye for eye in ("left", "right") if eye.upper() in words)


def _rate(words: list[str]) -> float | None:
    stated = re.search(r"RATE (\d+(?:[.,]\d*)?)", " ".join(words))
    return (float(stated[1].replace(",", ".")) or None) if stated else None


def _rows(data: bytes, pieces: Iterable[tuple[int, int]]) -> bytes:
    view = memoryview(data)
    return b"".join(view[start:stop] for start, stop in pieces)


def _regular_table(rows: bytes, width: int) -> pl.DataFrame | None:
    """The first columns of rows as the converter writes them, or None if they are not so."""
    first = rows[: rows.find(b"\n")].count(b"\t") + 1
    with contextlib.suppress(pl.exceptions.PolarsError):
        return pl.read_csv(
            rows,
            has_header=False,
            separator="\t",
            schema={str(i): pl.Float64 if i < width else pl.String for i in range(first)},
            columns=list(range(width)),
            null_values=_LOST,
            quote_char=None,
            truncate_ragged_lines=True,
        )
    return None


def _regular_values(data: bytes, pieces: list[tuple[int, int]], width: int) -> Floats | None:
    parts = [np.empty((width, 0))]
    for _, batch in itertools.groupby(pieces, lambda piece: piece[0] // _BATCH_BYTES):
        if (table := _regular_table(_rows(data, batch), width)) is None:
            return None
        parts.append(table.to_numpy().T)
    return np.concatenate(parts, axis=1)


def _any_values(
    block: _OpenBlock, data: bytes, line_starts: NDArray[np.intp]
) -> tuple[tuple[str, ...], Floats]:
    """The eyes and values of rows with any spacing and any number of cells."""
    rows = _rows(data, block.pieces)
    spans = np.searchsorted(line_starts, block.pieces, side="right")
    lines = pl.Series(np.concatenate([np.arange(*span) for span in spans]))
    cells = pl.Series(rows.decode().split("\n")[:-1]).str.extract_all(r"\S+")
    flags = cells.list.eval(pl.element().str.contains(_FLAGS))
    counts = flags.list.arg_max().zip_with(flags.list.any(), cells.list.len()).to_numpy()
    eyes = block.eyes
    if len(eyes) == 2 and counts.max() < 7 and len(counts) > 1:
        if len(block.event_eyes) != 1:
            raise InputError(
                f"the rows from line {lines[0]} hold one eye, but their block names both",
                "Convert the .edf file again, or correct the SAMPLES line.",
            )
        eyes = tuple(block.event_eyes)
    width = 1 + 3 * len(eyes)
    names = ["time", *(f"{eye} {part}" for eye in eyes for part in ("x", "y", "pupil"))]
    # In a row that lacks cells, which cell is which is unknown: only its time is used.
    whole = pl.Series(counts >= min(width, max(counts.max(), 3)))
    columns = []
    for index, name in enumerate(names):
        column = cells.list.get(index, null_on_oob=True).alias(name)
        column = column.set(~whole | pl.Series(counts <= index), None) if index else column
        columns.append(parse_numbers(column, lines, decimal_comma=b"," in rows).to_numpy())
    return eyes, np.array(columns)


def _closed(blocks: list[_OpenBlock], data: bytes) -> Iterator[Block]:
    line_starts = None
    for block in blocks:
        eyes = block.eyes
        values = _regular_values(data, block.pieces, 1 + 3 * len(eyes))
        # The last column is a pupil size, which is 0 when lost. Without it, a row was short.
        if values is None or np.isnan(values[-1]).any():
            if line_starts is None:
                ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
                line_starts = np.append(0, ends + 1)
            eyes, values = _any_values(block, data, line_starts)
        yield Block(block.kind, eyes, block.sampling_rate_hz, values)


def _without_cut_row(data: bytes) -> bytes:
    """The lines, each with its line feed. A last row may have been cut within a number."""
    if data.endswith(b"\n"):
        return data
    last = data.rfind(b"\n") + 1
    before = data[data.rfind(b"\n", 0, max(last - 1, 0)) + 1 : last]
    cut = data[last:][:1].isdigit() and len(data[last:].split()) < len(before.split())
    return data[:last] if cut else data + b"\n"


def read_asc(path: Path) -> Contents:
    """Read an .asc file. A block without an END line closes at the next START."""
    data = _without_cut_row(read_utf8(path))
    blocks: list[_OpenBlock] = []
    log = []
    block, stop = None, 0
    # The last line feed counts as the start of another line, which closes the last stretch.
    for start in (0, *(found.end() for found in _OTHER_LINE.finditer(data))):
        if block and start > stop:
            block.pieces.append((stop, start))
        stop = data.find(b"\n", start) + 1
        line = data[start:stop].decode()
        log.append(line)
        key, *words = line.split() or [""]
        if key == "START" or (key == "SAMPLES" and (block is None or block.pieces)):
            blocks.append(block := _OpenBlock(_eyes(words)))
        if block is None:
            continue
        if key == "END":
            block = None
        elif key == "SAMPLES":
            block.eyes = _eyes(words) or block.eyes
            block.kind = next((kind for kind in _KINDS if kind in words), block.kind)
            block.sampling_rate_hz = _rate(words)
        elif key in ("SFIX", "SSACC", "SBLINK") and words:
            block.event_eyes.add("left" if words[0] == "L" else "right")
        elif key.isdecimal() and len(words) > 2:
            block.pieces.append((stop - len(line.lstrip().encode()), stop))
    return Contents(list(_closed([block for block in blocks if block.eyes], data)), "".join(log))
