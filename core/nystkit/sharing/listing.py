"""The tables of participants and sessions, as a bundle and a pool hold them."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from nystkit.cohort.tables import Row
from nystkit.errors import InputError
from nystkit.sharing.allowed_columns import describe_column
from nystkit.storage.documents import read_json, write_json
from nystkit.storage.tsv import read_tsv, write_tsv


def read_listing(file: Path, key: str) -> dict[str, dict[str, str | None]]:
    """Each row by its identifier, with every column as it is titled. An absent table has none."""
    if not file.exists():
        return {}
    table = read_tsv(file)
    if key not in table.columns or table[key].is_duplicated().any() or table[key].has_nulls():
        raise InputError(
            f"it needs a {key} column that names each row once",
            "Mend it, with tabs between the columns.",
            file,
        )
    return {row.pop(key): row for row in table.iter_rows(named=True)}


def write_listing(
    file: Path, key: str, rows: Mapping[str, Row | Mapping[str, str | None]], sidecar: Path
) -> None:
    """Write rows in the order of their identifiers, and describe new columns in `sidecar`."""
    names = sorted(rows)  # The site's own order could tell who is who.
    columns = list(dict.fromkeys(column for name in names for column in rows[name]))
    cells = {key: names} | {
        column: [rows[name].get(column) for name in names] for column in columns
    }
    write_tsv(file, pl.DataFrame(cells, schema=dict.fromkeys(cells, pl.String)))
    described = read_json(sidecar) if sidecar.exists() else {}
    if new := {column: describe_column(column) for column in columns if column not in described}:
        write_json(sidecar, described | new)
