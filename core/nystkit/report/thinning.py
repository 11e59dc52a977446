"""Cuts a long layer down to what a figure can show."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.figures import Band, Heatmap, Layer, Line, Points

MAX_SERIES_POINTS = 6_000
"""Two points for each pixel of a wide figure, with room to zoom threefold."""
MAX_LINE_POINTS = 30_000
MAX_MARKERS = 6_000
"""Each marker is an element of the page; more make it sluggish."""
MAX_HEATMAP_SIDE = 400
_STRETCHES = 20


def _blocks(values: NDArray[Any], size: int) -> NDArray[Any]:
    """The last axis cut into blocks, with the last value repeated to fill the last block."""
    padding = [(0, 0)] * (values.ndim - 1) + [(0, -values.shape[-1] % size)]
    return np.pad(values, padding, mode="edge").reshape(*values.shape[:-1], -1, size)


def peak_indices(y: NDArray[Any], max_points: int) -> NDArray[np.intp]:
    """The lowest and highest sample of each stretch in time order, and one sample of each gap."""
    if len(y) <= max_points:
        return np.arange(len(y))
    size = -(-2 * len(y) // max_points)
    blocks = _blocks(y, size)
    missing = ~np.isfinite(blocks)
    starts = np.arange(len(blocks)) * size
    kept = (
        starts + np.where(missing, np.inf, blocks).argmin(axis=1),
        starts + np.where(missing, -np.inf, blocks).argmax(axis=1),
        (starts + missing.argmax(axis=1))[missing.any(axis=1)],
    )
    return np.unique(np.concatenate(kept))


def _taken(layer: Line | Points, kept: NDArray[np.intp]) -> dict[str, Any]:
    fields = attrs.asdict(layer, recurse=False)
    return {name: v[kept] for name, v in fields.items() if isinstance(v, np.ndarray)}


def _thinned_line(line: Line) -> tuple[Line, bool]:
    if line.z is None and not (np.diff(line.x[np.isfinite(line.x)]) < 0).any():
        return attrs.evolve(line, **_taken(line, peak_indices(line.y, MAX_LINE_POINTS))), False
    # Skipping points would cut the corners of a curve that doubles back, so keep whole stretches.
    length = MAX_LINE_POINTS // _STRETCHES
    starts = np.linspace(0, len(line.x) - length, _STRETCHES).astype(np.intp)
    fields = _taken(line, (starts[:, None] + np.arange(length)).ravel())
    fields["y"][length - 1 :: length] = np.nan
    return attrs.evolve(line, **fields), True


def _thinned_heatmap(heatmap: Heatmap) -> Heatmap:
    rows, columns = (-(-side // MAX_HEATMAP_SIDE) for side in heatmap.z.shape)
    z = np.fmax.reduce(_blocks(heatmap.z, columns), axis=-1)
    z = np.fmax.reduce(_blocks(z.T, rows), axis=-1).T
    x, y = _blocks(heatmap.x, columns).mean(axis=-1), _blocks(heatmap.y, rows).mean(axis=-1)
    return attrs.evolve(heatmap, x=x, y=y, z=z)


def _thinned_band(band: Band) -> Band:
    size = -(-len(band.x) // MAX_SERIES_POINTS)
    low = np.fmin.reduce(_blocks(band.low, size), axis=-1)
    high = np.fmax.reduce(_blocks(band.high, size), axis=-1)
    return attrs.evolve(band, x=band.x[::size], low=low, high=high)


def thinned(layer: Layer) -> tuple[Layer, bool]:
    """A layer of bounded size, and whether it is a sample rather than an outline of the whole."""
    if isinstance(layer, Line) and len(layer.x) > MAX_LINE_POINTS:
        return _thinned_line(layer)
    if isinstance(layer, Points) and len(layer.x) > MAX_MARKERS:
        kept = np.linspace(0, len(layer.x) - 1, MAX_MARKERS).astype(np.intp)
        return attrs.evolve(layer, **_taken(layer, kept)), True
    if isinstance(layer, Heatmap) and layer.z.size > MAX_HEATMAP_SIDE**2:
        return _thinned_heatmap(layer), False
    if isinstance(layer, Band) and len(layer.x) > MAX_SERIES_POINTS:
        return _thinned_band(layer), False
    return layer, False
