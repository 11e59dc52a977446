"""A page's data as JSON, with long arrays packed. ``static/packing.js`` reverses it."""

import base64
import zlib
from typing import Any

import attrs
import numpy as np
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup
from numpy.typing import NDArray

_SHORT = 32
"""An array up to this length is smaller as plain JSON."""
_LEVELS = 2**14
"""Rounding steps across the bulk of an array: a tenth of a pixel at a tenfold zoom."""
_FINEST_LEVELS = 2**24
"""With 32 bits to a level, this leaves room for outliers a hundred times the bulk's span."""
_MISSING = -(2**31)


@attrs.frozen(eq=False)
class Rounded:
    """An array that is stored to the nearest multiple of `step`."""

    values: NDArray[Any]
    step: float


def _step(values: NDArray[np.float64]) -> float:
    """A rounding that neither an outlier nor a long drift makes visible."""
    stride = max(1, len(values) // 2048)
    some = values[::stride]
    some = np.sort(some[np.isfinite(some)])
    outliers = len(some) // 100
    span = some[-1 - outliers] - some[outliers] if len(some) else 0.0
    if not span:
        finite = values[np.isfinite(values)]
        span = np.abs(finite).max(initial=0.0) or 1.0
    moves = np.abs(values[1::stride] - values[:-1:stride])
    moves = np.sort(moves[moves > 0])
    usual_move = moves[len(moves) // 2] if len(moves) else span
    step = max(np.clip(usual_move / 8, span / _FINEST_LEVELS, span / _LEVELS), 1e-300)
    # A round step keeps zeros, counts and other round numbers as they are.
    decade = 10.0 ** np.floor(np.log10(step))
    return float(decade * (5 if step >= 5 * decade else 2 if step >= 2 * decade else 1))


def pack(values: NDArray[Any], step: float | None = None) -> dict[str, Any]:
    """Round to multiples of a step, and deflate the differences between neighbours."""
    flat = np.asarray(values, dtype=np.float64).ravel()
    valid = np.isfinite(flat)
    with np.errstate(invalid="ignore", over="ignore"):
        step = step or _step(flat)
        some = flat[valid][:: max(1, len(flat) // 64)]
        origin = float(np.rint(np.sort(some)[len(some) // 2] / step)) if len(some) else 0.0
        levels = np.rint(flat / step - origin).clip(_MISSING + 1, -_MISSING - 1)
    levels[~valid] = _MISSING
    moves = np.diff(levels.astype(np.int32), prepend=np.int32(0))
    # With the sign in the lowest bit and the bytes sorted by rank, most of them are runs of zeros.
    ranked = ((moves << 1) ^ (moves >> 31)).astype("<i4").view(np.uint8).reshape(-1, 4).T
    deflate = zlib.compressobj(1, strategy=zlib.Z_RLE)
    packed = deflate.compress(ranked.tobytes()) + deflate.flush()
    return {
        "packed": base64.b64encode(packed).decode(),
        "origin": origin,
        "step": step,
        "shape": values.shape,
    }


def _jsonable(value: object) -> object:
    if isinstance(value, Rounded):
        return pack(value.values, value.step)
    if not isinstance(value, np.ndarray):
        raise TypeError(f"a page cannot hold a {type(value).__name__}")
    if value.size > _SHORT:
        return pack(value)
    return np.where(np.isfinite(value), value.astype(object), np.array(None)).tolist()


def page_json(data: object) -> Markup:
    """JSON that is safe inside a ``script`` element, whatever text it holds."""
    return htmlsafe_json_dumps(data, default=_jsonable, separators=(",", ":"), allow_nan=False)
