"""One analyser's result on disk: a JSON record, its arrays, and its tables as BIDS files."""

import zipfile
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

import attrs
import numpy as np
import polars as pl
from numpy.typing import NDArray

from nystkit.errors import InputError
from nystkit.figures import Figure, Layer
from nystkit.output import Measure, Output
from nystkit.plugin import MeasureSpec
from nystkit.provenance import Step
from nystkit.results import Result
from nystkit.runner.layout import Place
from nystkit.storage.atomic import atomic_write
from nystkit.storage.documents import write_json
from nystkit.storage.records import read_record
from nystkit.storage.tsv import read_tsv
from nystkit.versions import FORMAT_VERSION

_LAYERS = {kind.__name__: kind for kind in get_args(Layer)}


@attrs.frozen
class StoredTable:
    """A table's file, in the record's folder, and which of its columns hold numbers."""

    file: str
    integers: tuple[str, ...]
    floats: tuple[str, ...]


@attrs.frozen
class StoredLayer:
    """A layer of a figure: its plain fields, and for each array field its name in the .npz file."""

    kind: Literal["Series", "Line", "Points", "Bars", "Band", "Heatmap"]
    fields: dict[str, Any]
    arrays: dict[str, str]


@attrs.frozen
class StoredFigure:
    """A figure's texts, and its layers."""

    fields: dict[str, Any]
    layers: tuple[StoredLayer, ...]


@attrs.frozen
class ResultRecord:
    """One analyser's result on one recording, with all that went into it."""

    format_version: int
    inputs: dict[str, str | None]
    method: str
    analyser: Step
    chain: tuple[Step, ...]
    specs: tuple[MeasureSpec, ...]
    measures: tuple[Measure, ...]
    tables: dict[str, StoredTable]
    arrays: tuple[str, ...]
    figures: tuple[StoredFigure, ...]

    def parts(self, file: Path) -> list[Path]:
        """The files that belong to the record, which is stored as `file`."""
        tables = [file.with_name(Path(table.file).name) for table in self.tables.values()]
        arrays = [file.with_suffix(".npz")] if self.arrays or self.figures else []
        return [*arrays, *tables, *(table.with_suffix(".json") for table in tables)]


def write_result(
    result: Result, place: Place, inputs: Mapping[str, str | None], method: str
) -> ResultRecord:
    """Store a result. The record comes last, so a result with a record is whole."""
    name, output = result.step.name, result.output
    file = place.result(name)
    tables = {
        title: StoredTable(
            place.write_table(
                f"{name}-{title}", table, f"The {title} table of {name}.", inputs
            ).name,
            tuple(column for column, dtype in table.schema.items() if dtype.is_integer()),
            tuple(column for column, dtype in table.schema.items() if dtype.is_float()),
        )
        for title, table in output.tables.items()
    }
    arrays = {f"array_{title}": array for title, array in output.arrays.items()}
    figures = tuple(_stored_figure(figure, arrays) for figure in output.figures)
    if arrays or figures:
        with atomic_write(file.with_suffix(".npz")) as stream:
            np.savez(stream, allow_pickle=False, **arrays)
    record = ResultRecord(
        FORMAT_VERSION,
        dict(inputs),
        method,
        result.step,
        result.chain,
        result.specs,
        output.measures,
        tables,
        tuple(output.arrays),
        figures,
    )
    write_json(file, attrs.asdict(record))
    return record


def _stored_figure(figure: Figure, arrays: dict[str, NDArray[Any]]) -> StoredFigure:
    texts = attrs.asdict(figure, recurse=False)
    layers = []
    for layer in texts.pop("layers"):
        fields, names = attrs.asdict(layer, recurse=False), {}
        for field in [field for field, value in fields.items() if isinstance(value, np.ndarray)]:
            values = fields.pop(field)
            same = (name for name, known in arrays.items() if known is values)
            names[field] = next(same, f"figure_{len(arrays)}")
            arrays[names[field]] = values
        layers.append(StoredLayer(type(layer).__name__, fields, names))  # type: ignore[arg-type]
    return StoredFigure(texts, tuple(layers))


def read_result(file: str | PathLike[str]) -> Result:
    """Open a stored ``*_result.json`` with its tables, arrays and figures."""
    path = Path(file)
    record = read_record(ResultRecord, path)
    try:
        arrays: dict[str, NDArray[Any]] = {}
        if record.arrays or record.figures:
            with path.with_suffix(".npz").open("rb") as stream:
                arrays = dict(np.load(stream, allow_pickle=False))
        output = Output(
            record.measures,
            {name: _table(table, path) for name, table in record.tables.items()},
            {name: arrays[f"array_{name}"] for name in record.arrays},
            [_figure(figure, arrays) for figure in record.figures],
        )
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        zipfile.BadZipFile,
        pl.exceptions.PolarsError,
    ) as error:
        raise InputError(
            f"its tables or arrays are damaged ({error})", "Run the analysis again.", path
        ) from error
    return Result(record.analyser, record.chain, record.specs, output)


def _table(table: StoredTable, record: Path) -> pl.DataFrame:
    text = read_tsv(record.with_name(Path(table.file).name))
    return text.with_columns(
        pl.col(table.integers).cast(pl.Int64), pl.col(table.floats).cast(pl.Float64)
    )


def _figure(figure: StoredFigure, arrays: Mapping[str, NDArray[Any]]) -> Figure:
    layers = [
        _LAYERS[layer.kind](**layer.fields, **{f: arrays[name] for f, name in layer.arrays.items()})
        for layer in figure.layers
    ]
    return Figure(layers=layers, **figure.fields)
