"""The columns of numbers in a ``physio.tsv.gz``."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from nystkit.bids.packed import Oversized, pack, unpack
from nystkit.errors import InputError
from nystkit.limits import MAX_SAMPLES, MAX_UNPACKED_BYTES
from nystkit.recording import Floats

_ROWS_AT_A_TIME = 100_000
_ROWS_ON_TRUST = 8_000_000
"""An hour at 2000 Hz. A longer file is measured first, so that refusing it takes no memory."""


def format_samples(columns: Mapping[str, Floats]) -> bytes:
    """The gzipped table. Each number has the fewest digits that give it back exactly."""

    def blocks() -> Iterator[bytes]:
        for rows in pl.DataFrame(columns, nan_to_null=True).iter_slices(_ROWS_AT_A_TIME):
            text = io.BytesIO()
            rows.write_csv(text, separator="\t", null_value="n/a", include_header=False)
            yield text.getvalue()

    return pack(blocks())


def _numbers(block: bytes, columns: Sequence[str], wanted: Collection[str]) -> pl.DataFrame | None:
    """A block's rows, or None unless each is as wide as `columns` and holds numbers."""
    try:
        table = pl.read_csv(
            block,
            has_header=False,
            separator="\t",
            quote_char=None,
            null_values="n/a",
            schema={name: pl.Float64 if name in wanted else pl.String for name in columns},
            encoding="utf8-lossy",
        )
    except pl.exceptions.PolarsError:
        return None
    # polars pads a short row, which would move its numbers to other columns unnoticed.
    tabs = np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\t"))
    return table if tabs == table.height * (len(columns) - 1) else None


def _tidied(
    block: bytes, columns: Sequence[str], wanted: Collection[str], file: Path, first_line: int
) -> pl.DataFrame:
    """The slow way: passes over empty lines and a header row, and names the line of any fault."""
    rows = []
    for line, text in enumerate(block.splitlines(), first_line):
        cells = [cell.strip() for cell in text.decode(errors="replace").split("\t")]
        if not any(cells) or (line == 1 and cells == list(columns)):
            continue
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            raise InputError(
                f"line {line} has {len(cells)} cells, and the sidecar names {len(columns)} Columns",
                "Name every column in the sidecar, and separate cells with tabs.",
                file,
            )
        row = []
        for name, cell in zip(columns, cells, strict=False):
            try:
                row.append(float(cell) if name in wanted and cell not in ("", "n/a") else None)
            except ValueError:
                raise InputError(
                    f"line {line} has {cell[:40]!r} for {name}, which is not a number",
                    "Write numbers with a decimal point, and n/a for a missing sample.",
                    file,
                ) from None
        rows.append(row)
    return pl.DataFrame(rows, schema=dict.fromkeys(columns, pl.Float64), orient="row")


def _require_within_limits(file: Path) -> None:
    rows = 0
    for block in unpack(file, MAX_UNPACKED_BYTES):
        rows += max(block.count(b"\n"), block.count(b"\r"))
        if rows > MAX_SAMPLES:
            raise Oversized(
                f"it has more rows than the limit of {MAX_SAMPLES:,}", "Split the recording.", file
            )


def read_samples(file: Path, columns: Sequence[str], wanted: Collection[str]) -> dict[str, Floats]:
    """Those of the file's `columns` that are `wanted`, with NaN for a missing sample."""
    names = [name for name in columns if name in wanted]
    parts: dict[str, list[Floats]] = {name: [] for name in names}
    rows = 0
    for block in unpack(file, MAX_UNPACKED_BYTES):
        table = _numbers(block, columns, wanted)
        if table is None:
            table = _tidied(block, columns, wanted, file, rows + 1)
        if rows <= _ROWS_ON_TRUST < rows + table.height:
            _require_within_limits(file)
        rows += table.height
        for name in names:
            parts[name].append(table[name].to_numpy())
    if not rows:
        raise InputError(
            "it holds no samples", "If it is a placeholder, fetch the data set's content.", file
        )
    samples = {name: np.concatenate(parts.pop(name)) for name in names}
    for column in samples.values():
        column.flags.writeable = False  # So that a recording need not copy it.
    return samples
