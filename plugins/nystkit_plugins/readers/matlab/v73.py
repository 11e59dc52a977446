"""MATLAB v7.3 files, which are HDF5."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np

from nystkit import InputError
from nystkit.limits import MAX_NESTING
from nystkit_plugins.readers.matlab.refusals import damaged, require_room

MAX_VARIABLES = 100_000
"""References can repeat one part of a small file without end."""
_NUMBERS = ("double", "single", "logical", "int", "uint")


class _Walk:
    """Reads the variables within our limits, and nothing that lies in another file."""

    def __init__(self, file: Any, file_bytes: int) -> None:
        self._file_bytes = file_bytes
        self._file = file
        self._bytes = 0
        self._variables = 0

    def value(self, node: Any, depth: int = 0) -> Any:
        self._variables += 1
        self._bytes += getattr(node, "nbytes", 0)
        require_room(self._bytes, self._file_bytes)
        if self._variables > MAX_VARIABLES or depth > MAX_NESTING:
            raise InputError(
                f"it is past the limit of {MAX_NESTING} levels or {MAX_VARIABLES:,} variables",
                "Save one recording's signals as vectors in a file of their own.",
            )
        if isinstance(node, h5py.Group):
            own = (n for n in node if isinstance(node.get(n, getlink=True), h5py.HardLink))
            return {n: self.value(node[n], depth + 1) for n in own if not n.startswith("#")}
        if node.external or node.is_virtual or "MATLAB_empty" in node.attrs:
            return None
        # HDF5 holds MATLAB's dimensions in reverse order.
        if h5py.check_ref_dtype(node.dtype):
            members = [self.value(self._file[link], depth + 1) for link in node[()].ravel()]
            return members[0] if len(members) == 1 else members
        kind = np.bytes_(node.attrs.get("MATLAB_class", "double")).decode()
        if kind == "char":
            lines = ["".join(map(chr, line)) for line in np.atleast_2d(node[()].T).tolist()]
            return lines[0] if len(lines) == 1 else lines
        return np.asarray(node[()]).T.squeeze() if kind.startswith(_NUMBERS) else None


def load(path: Path) -> dict[str, Any]:
    """The variables by name: structs as dicts, cells as lists and text as str."""
    try:
        with h5py.File(path, "r") as file:
            variables: dict[str, Any] = _Walk(file, path.stat().st_size).value(file)
    except InputError:
        raise
    except Exception as error:  # h5py has no one kind of error for a damaged file.
        raise damaged() from error
    return variables
