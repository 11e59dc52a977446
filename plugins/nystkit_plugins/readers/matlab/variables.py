"""Finds the signals among the variables of a MATLAB file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from nystkit import InputError
from nystkit.reading import Source, column_meaning
from nystkit_plugins.readers.matlab import lund, v5

MAX_COLUMNS = 20_000
_RATE = re.compile(
    r"(?i)(?:fs|srate|sfreq|rate|sampl?(?:e|ing)?_?(?:rate|freq|frequency))(?:_?hz)?"
)
_TITLES = re.compile(r"(?i)\w*(?:names|labels?)|colheaders|columns|channels")
_NOTE = (
    "Tables and other objects in a MATLAB file cannot be read: save their columns as vectors, or "
    "use writetable."
)


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each array, text and list of texts, named as MATLAB would index it."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _leaves(member, f"{name}.{key}" if name else key)
    elif isinstance(value, list) and not all(isinstance(member, str) for member in value):
        for number, member in enumerate(value, 1):
            yield from _leaves(member, f"{name}({number})")
    else:
        yield name, value


def _is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _title_lists(variables: dict[str, Any]) -> dict[tuple[str, int], list[str]]:
    """Lists such as DataNames, which name the columns of a matrix, by their struct and length."""
    return {
        (name.rpartition(".")[0], len(value)): [title.strip() for title in value]
        for name, value in variables.items()
        if isinstance(value, list) and len(value) == len(set(value))
        if _TITLES.fullmatch(name.rpartition(".")[2])
    }


def _columns(variables: dict[str, Any]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    title_lists = _title_lists(variables)
    for name, value in variables.items():
        if not _is_numeric(value) or value.size < 2 or value.ndim > 2:
            continue
        if len(columns) + min(value.shape) * (value.ndim - 1) > MAX_COLUMNS:
            raise InputError(
                f"it holds over {MAX_COLUMNS:,} vectors", "Save one recording in a file of its own."
            )
        if value.ndim == 1:
            columns[name] = value
            continue
        # Time runs along the longer side.
        signals = value.T if value.shape[0] >= value.shape[1] else value
        titles = title_lists.get(
            (name.rpartition(".")[0], len(signals)), range(1, len(signals) + 1)
        )
        columns |= {f"{name}:{title}": x for title, x in zip(titles, signals, strict=True)}
    return columns


def _named_parts(columns: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    """The channels and units that names state within a struct or a matrix: ``data.left_x_deg``."""
    candidates: dict[str, list[str]] = {}
    units = {}
    for name in columns:
        inner = name.partition(":")[2] or name.partition(".")[2] or name
        said = column_meaning(name) if column_meaning(name).channel else column_meaning(inner)
        if said.channel:
            candidates.setdefault(said.channel, []).append(name)
        if said.unit:
            units[name] = said.unit
    return {channel: names[0] for channel, names in candidates.items() if len(names) == 1}, units


def read(path: Path, parameters: object) -> Source:
    """Every vector, every column of every matrix, and the rate if a variable such as fs has it."""
    with path.open("rb") as stream:
        is_hdf5 = stream.read(128)[124:] in (b"\0\2IM", b"\2\0MI")
    if is_hdf5:
        from nystkit_plugins.readers.matlab import v73

        variables = dict(_leaves(v73.load(path), ""))
    else:
        variables = dict(_leaves(v5.load(path), ""))
    columns = _columns(variables)
    if not columns:
        raise InputError("it holds no vector or matrix of numbers", _NOTE)
    rates = {
        float(value.item())
        for name, value in variables.items()
        if _is_numeric(value) and value.size == 1 and _RATE.fullmatch(name.rpartition(".")[2])
    }
    channels, units = _named_parts(columns)
    rate = rates.pop() if len(rates) == 1 else 0
    source = Source(columns, channels=channels, column_units=units)
    return lund.described(
        attrs.evolve(source, sampling_rate_hz=rate if rate > 0 else None), variables
    )
