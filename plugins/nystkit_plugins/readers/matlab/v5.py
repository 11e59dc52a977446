"""MATLAB files up to v7, through scipy.

scipy trusts a file's type codes, sizes and depth, and a damaged file can crash the interpreter.
So the elements are unpacked and checked here first, within our limits.
"""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
from isal import isal_zlib

from nystkit import InputError
from nystkit.limits import MAX_NESTING
from nystkit_plugins.readers.matlab.refusals import damaged, require_room

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 5, 16, 17
_COMPLEX = 0x800


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each element in a row of them."""
    at = 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(order + "II", data, at)
        start, step = at + 8, 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:  # A small element holds its size and up to four bytes within its tag.
            kind, size, start, step = kind & 0xFFFF, kind >> 16, at + 4, 8
        if start + size > min(len(data), at + step):
            raise damaged()
        yield kind, data[start : start + size]
        at += step


def _check_matrix(data: memoryview, order: str, depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(
            f"it is nested more than {MAX_NESTING} levels deep", "Save the signals as vectors."
        )
    parts = list(_elements(data, order))
    if not data:
        return
    if len(parts) < 3 or len(parts[0][1]) != 8:
        raise damaged()
    (flags,) = struct.unpack_from(order + "I", parts[0][1])
    kind = flags & 0xFF
    # The flags, shape and name come first, then what the class needs, then any members.
    numbers = (3 if kind == _SPARSE else 1) + bool(flags & _COMPLEX)
    plain = 3 + {_CELL: 0, _STRUCT: 2, _OBJECT: 3, _FUNCTION: 0, _OPAQUE: 1}.get(kind, numbers)
    types = [part_type for part_type, _ in parts]
    if len(types) < plain or not _DATA_TYPES.issuperset(types[:plain]):
        raise damaged()
    if set(types[plain:]) - {_MATRIX}:
        raise damaged()
    if kind not in (_OPAQUE, _SPARSE):
        shape = np.frombuffer(parts[1][1], order + "i4").tolist()
        if min(shape, default=-1) < 0 or math.prod(shape) > len(data):
            raise damaged()
    for _, member in parts[plain:]:
        _check_matrix(member, order, depth + 1)


def _unpacked(packed: memoryview, order: str, used_bytes: int, file_bytes: int) -> memoryview:
    try:
        tag = isal_zlib.decompressobj().decompress(packed[:4096], 8)
        _, size = struct.unpack(order + "II", tag)
        require_room(used_bytes + size, file_bytes)
        stream = isal_zlib.decompressobj()
        element = stream.decompress(packed, size + 16)
    except (isal_zlib.error, struct.error) as error:  # type: ignore[misc]
        raise damaged() from error
    if not stream.eof:
        raise damaged()
    return memoryview(element)[8:]


def _simplified(value: Any) -> Any:
    """Structs as dicts, cells as lists and text as str, without dimensions of length one."""
    if not isinstance(value, np.ndarray) or isinstance(value, scipy.io.matlab.MatlabOpaque):
        return None
    if value.dtype.names:
        members = [{n: _simplified(v[n]) for n in value.dtype.names} for v in value.ravel("F")]
    elif value.dtype.kind == "O":
        members = [_simplified(member) for member in value.ravel("F")]
    elif value.dtype.kind == "U":
        members = value.ravel().tolist()
    else:
        return value.squeeze()
    return members[0] if len(members) == 1 else members


def load(path: Path) -> dict[str, Any]:
    """The variables by name."""
    content = memoryview(path.read_bytes())
    order = {b"IM": "<", b"MI": ">"}.get(bytes(content[_HEADER_BYTES - 2 : _HEADER_BYTES]))
    if order is None:
        raise InputError("it is not a MATLAB file of v5 or later", "Save it again with save -v7.")
    variables: dict[str, Any] = {}
    used_bytes = 0
    for kind, data in _elements(content[_HEADER_BYTES:], order):
        if kind == _COMPRESSED:
            data = _unpacked(data, order, used_bytes, len(content))
        used_bytes += len(data)
        _check_matrix(data, order, 1)
        # One variable at a time, so that the same memory serves each.
        tag = struct.pack(order + "II", _MATRIX, len(data))
        checked = io.BytesIO(b"".join([content[:_HEADER_BYTES], tag, data]))
        try:
            with warnings.catch_warnings(action="ignore"):
                variables |= scipy.io.loadmat(checked)  # type: ignore[arg-type]
        except Exception as error:  # scipy has no one kind of error for a damaged file.
            raise damaged() from error
    return {name: _simplified(v) for name, v in variables.items() if not name.startswith("__")}
