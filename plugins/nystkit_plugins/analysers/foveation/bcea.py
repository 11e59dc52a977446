"""The bivariate contour ellipse area (BCEA)."""

import math

import numpy as np
from scipy import special

from nystkit import Floats

BLOCKS = 8
"""Positions are far from independent, so the interval leaves out long blocks in turn."""


def _centred(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    lost = np.isnan(x) | np.isnan(y)
    if lost.any():
        x, y = x[~lost], y[~lost]
    return (x - x.mean(), y - y.mean()) if len(x) else (x, y)


def _area(xx: Floats, yy: Floats, xy: Floats, count: Floats | int, share: float) -> Floats:
    root: Floats = np.sqrt(np.maximum(xx * yy - xy * xy, 0))
    return -2 * math.log1p(-share) * math.pi * root / (count - 1)


def bcea(x_deg: Floats, y_deg: Floats, share: float = 0.6827) -> float:
    """The area in deg² of the ellipse that would hold `share` of Gaussian positions.

    Samples that lack either axis are left out. With fewer than three, it is NaN.
    """
    x, y = _centred(x_deg, y_deg)
    return float(_area(x @ x, y @ y, x @ y, len(x), share)) if len(x) > 2 else math.nan


def log_bcea_half_width(x_deg: Floats, y_deg: Floats) -> float:
    """The half-width of the 95% interval of log10 BCEA, by a block jackknife."""
    blocks = zip(*(np.array_split(v, BLOCKS) for v in _centred(x_deg, y_deg)), strict=True)
    sums = np.array([(len(x), x.sum(), y.sum(), x @ x, y @ y, x @ y) for x, y in blocks])
    count, x, y, xx, yy, xy = (sums.sum(axis=0) - sums).T
    areas = _area(xx - x * x / count, yy - y * y / count, xy - x * y / count, count, 0.5)
    if not (areas > 0).all():
        return math.nan
    return float(
        special.stdtrit(BLOCKS - 1, 0.975) * math.sqrt((BLOCKS - 1) * np.log10(areas).var())
    )
