"""Finds the signals among the variables of a MATLAB file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

from nystkit.reading import Source


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for key, member in value.items():
            yield from _leaves(member, f"{name}.{key}" if name else key)
    else:
        yield name, value


def read(path: Path, parameters: object) -> Source:
    """Every vector, and every column of every matrix."""
    columns = {}
    for name, value in _leaves(scipy.io.loadmat(path, simplify_cells=True), ""):
        if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
            if value.ndim == 1:
                columns[name] = value
            elif value.ndim == 2:
                columns |= {f"{name}:{i}": column for i, column in enumerate(value.T, 1)}
    return Source(columns)
