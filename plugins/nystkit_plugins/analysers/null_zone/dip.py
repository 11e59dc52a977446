"""The position and width of the dip in a curve of intensity against gaze, with no model of it."""

import attrs
import numpy as np
from scipy.interpolate import CubicSpline

from nystkit import Floats

GRID_POINTS = 181
BOTTOM_SHARE = 1 / 3
"""The null is the centroid of this lowest part of the dip, which is steadier than its minimum."""
DRAWS = 120
SEED = 0


@attrs.frozen(eq=False)
class Dips:
    """The dips of several curves. Each array has one value for each curve.

    Parameters
    ----------
    lowest, rim, highest
        The curve's minimum; the lower of its maxima on the two sides of that; and its maximum.
    """

    position_deg: Floats
    width_deg: Floats
    lowest: Floats
    rim: Floats
    highest: Floats


def smooth_curves(angles_deg: Floats, values: Floats) -> tuple[Floats, Floats]:
    """A fine grid of angles, and a spline through each row of `values` on it."""
    grid_deg = np.linspace(angles_deg[0], angles_deg[-1], GRID_POINTS, dtype=np.float64)
    spline = CubicSpline(angles_deg, values, axis=-1, bc_type="natural")
    return grid_deg, np.maximum(spline(grid_deg), 0)


def below(curves: Floats, levels: Floats) -> Floats:
    """How far each curve lies below its level, in the one stretch around its minimum."""
    depth = levels[:, None] - curves
    stretch = np.cumsum(depth < 0, axis=1)
    own = np.take_along_axis(stretch, curves.argmin(axis=1)[:, None], axis=1)
    return np.where(stretch == own, depth.clip(0), 0)


def find_dips(angles_deg: Floats, intensities: Floats) -> Dips:
    """The dip of each row of `intensities`, which has shape (curves, angles)."""
    grid_deg, curves = smooth_curves(angles_deg, intensities)
    lowest, at = curves.min(axis=1), curves.argmin(axis=1)
    left = np.arange(GRID_POINTS) <= at[:, None]
    sides = [np.where(side, curves, lowest[:, None]).max(axis=1) for side in (left, ~left)]
    rim = np.minimum(*sides)
    bottom = below(curves, lowest + BOTTOM_SHARE * (rim - lowest))
    mass = bottom.sum(axis=1)
    position = np.divide(bottom @ grid_deg, mass, out=grid_deg[at], where=mass > 0)
    width = np.count_nonzero(below(curves, (lowest + rim) / 2), axis=1) * (
        grid_deg[1] - grid_deg[0]
    )
    return Dips(position, width, lowest, rim, np.maximum(*sides))


def redrawn(intensities: Floats, errors: Floats) -> Floats:
    """Other curves that the same eye might have given, shape (draws, angles)."""
    draws = np.random.default_rng(SEED).standard_normal((DRAWS, len(errors)))
    # Each draw also serves in reverse, so that mirrored gaze gets the mirrored interval.
    return intensities + errors * np.vstack([draws, draws[:, ::-1]])
