"""Splits an .asc file into its blocks of samples and its other lines."""

import contextlib
import re
from pathlib import Path

import attrs
import numpy as np
import polars as pl

from nystkit import Floats, InputError
from nystkit.reading import parse_numbers, read_text
from nystkit_plugins.readers.eyelink.model import Block, Contents

_KINDS = ("GAZE", "HREF", "PUPIL")
_LOST = [" " * spaces + "." for spaces in range(8)]
_FLAGS = r"^[.ICR]{3,5}$"


@attrs.define
class _OpenBlock:
    """A block as its lines come in. Each piece is a stretch of rows with its line numbers."""

    eyes: tuple[str, ...]
    kind: str = "GAZE"
    sampling_rate_hz: float | None = None
    event_eyes: set[str] = attrs.field(factory=set)
    pieces: list[tuple[range, bytes | memoryview]] = attrs.field(factory=list)


def _eyes(words: list[str]) -> tuple[str, ...]:
    return tuple(eye for eye in ("left", "right") if eye.upper() in words)


def _rate(words: list[str]) -> float | None:
    stated = re.search(r"RATE (\d+(?:[.,]\d*)?)", " ".join(words))
    return (float(stated[1].replace(",", ".")) or None) if stated else None


def _regular_values(rows: bytes, width: int) -> Floats | None:
    """The first columns of rows as the converter writes them, or None if they are not so."""
    first = rows[: rows.find(b"\n")].count(b"\t") + 1
    with contextlib.suppress(pl.exceptions.PolarsError):
        table = pl.read_csv(
            rows,
            has_header=False,
            separator="\t",
            schema={str(i): pl.Float64 if i < width else pl.String for i in range(first)},
            columns=list(range(width)),
            null_values=_LOST,
            quote_char=None,
            truncate_ragged_lines=True,
        )
        return table.to_numpy().T
    return None


def _any_values(block: _OpenBlock, rows: bytes) -> tuple[tuple[str, ...], Floats]:
    """The eyes and values of rows with any spacing and any number of cells."""
    lines = pl.Series([line for numbers, _ in block.pieces for line in numbers])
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


def _closed(block: _OpenBlock) -> Block:
    rows = b"".join(piece for _, piece in block.pieces)
    eyes, width = block.eyes, 1 + 3 * len(block.eyes)
    values = _regular_values(rows, width) if rows else np.empty((width, 0))
    # The last column is a pupil size, which is 0 when lost. Without it, a row was short.
    if values is None or np.isnan(values[-1]).any():
        eyes, values = _any_values(block, rows)
    return Block(block.kind, eyes, block.sampling_rate_hz, values)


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
    data = _without_cut_row(read_text(path).encode())
    octets = np.frombuffer(data, np.uint8)
    starts = np.append(0, np.flatnonzero(octets == ord("\n")) + 1)
    is_row = (octets[starts[:-1]] - np.uint8(ord("0"))) < 10
    blocks: list[_OpenBlock] = []
    log = []
    block, previous = None, -1
    for index in [*np.flatnonzero(~is_row).tolist(), len(is_row)]:
        if block and index > previous + 1:
            rows = memoryview(data)[starts[previous + 1] : starts[index]]
            block.pieces.append((range(previous + 2, index + 1), rows))
        previous = index
        if index == len(is_row):
            break
        line = data[starts[index] : starts[index + 1]].decode()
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
            block.pieces.append((range(index + 1, index + 2), line.lstrip().encode()))
    return Contents([_closed(block) for block in blocks if block.eyes], "".join(log))
