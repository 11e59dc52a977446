"""The expanded nystagmus acuity function (NAFX) of Dell'Osso and Jacobs, as OMtools has it."""

import numpy as np
from numpy.typing import ArrayLike

from nystkit import Floats, UsageError
from nystkit_plugins.analysers.foveation import POSITION_LIMITS_DEG, VELOCITY_LIMITS_DEG_S

TAU_MS = {
    1: (
        (33.30, 32.00, 31.30, 31.07, 30.33, 29.77, 29.73, 29.88, 30.03, 30.22, 30.45, 30.59),
        (42.30, 41.00, 41.13, 40.53, 39.74, 39.09, 39.31, 39.55, 39.75, 39.99, 40.30, 40.48),
        (51.42, 50.53, 50.36, 50.58, 49.17, 48.12, 48.14, 47.93, 48.52, 48.85, 49.23, 49.44),
        (53.63, 55.60, 56.83, 56.97, 56.14, 55.07, 54.61, 54.94, 55.61, 55.99, 56.43, 56.68),
        (57.07, 59.36, 60.68, 60.88, 60.01, 58.88, 58.44, 58.80, 59.53, 59.95, 60.44, 60.72),
        (59.75, 63.93, 67.11, 66.83, 67.59, 66.66, 66.30, 66.80, 67.62, 68.09, 68.66, 68.97),
        (63.03, 66.59, 73.72, 77.30, 78.63, 77.71, 78.35, 79.00, 79.92, 80.44, 81.10, 81.45),
    ),
    2: (
        (33.30, 33.00, 33.00, 33.00, 33.00, 33.00, 33.00, 33.00, 33.00, 33.00, 33.00, 33.00),
        (38.92, 39.04, 39.17, 39.29, 39.41, 39.65, 39.88, 40.11, 40.33, 40.53, 40.87, 41.04),
        (47.14, 47.24, 47.33, 47.42, 47.52, 47.70, 47.88, 48.06, 48.24, 48.41, 48.75, 49.09),
        (54.01, 54.45, 54.76, 54.99, 55.17, 55.45, 55.68, 55.89, 56.10, 56.30, 56.72, 57.13),
        (61.45, 61.96, 62.35, 62.64, 62.88, 63.25, 63.54, 63.80, 64.03, 64.26, 64.72, 65.17),
        (63.76, 67.95, 69.26, 69.76, 70.02, 70.40, 70.75, 71.10, 71.45, 71.80, 72.50, 73.22),
        (61.96, 69.08, 73.20, 75.60, 77.02, 78.45, 79.10, 79.50, 79.82, 80.12, 80.69, 81.26),
    ),
}
"""For each version of the table, a row for each velocity limit and a column for each position."""


def tau_s(
    position_limit_deg: ArrayLike, velocity_limit_deg_s: ArrayLike, version: int = 2
) -> Floats:
    """The time constant of each window. It is looked up, never interpolated."""
    column = np.equal.outer(position_limit_deg, POSITION_LIMITS_DEG)
    row = np.equal.outer(velocity_limit_deg_s, VELOCITY_LIMITS_DEG_S)
    if version not in TAU_MS or not (column.any(axis=-1).all() and row.any(axis=-1).all()):
        raise UsageError(
            "NAFX has no time constant for that window and version",
            f"Use a position of {POSITION_LIMITS_DEG}, a velocity of 4 to 10, and version 1 or 2.",
        )
    return np.asarray(np.array(TAU_MS[version])[row.argmax(axis=-1), column.argmax(axis=-1)] / 1000)


def nafx(
    position_sd_deg: ArrayLike,
    velocity_sd_deg_s: ArrayLike | None,
    foveation_time_s: ArrayLike,
    position_limit_deg: ArrayLike,
    velocity_limit_deg_s: ArrayLike,
    version: int = 2,
) -> Floats:
    """NAFX from the statistics of the foveation samples, from 0 (none) to 1 (a steady eye).

    Parameters
    ----------
    position_sd_deg, velocity_sd_deg_s
        Pooled over all foveation samples. Without a velocity SD, the position-only variant.
    foveation_time_s
        The foveation time over the number of cycles, those without any foveation included.
    position_limit_deg, velocity_limit_deg_s
        The window's half-widths.
    version
        Of the table of time constants.
    """
    spread = np.divide(position_sd_deg, position_limit_deg)
    if velocity_sd_deg_s is not None:
        spread = np.hypot(spread, np.divide(velocity_sd_deg_s, velocity_limit_deg_s)) / np.sqrt(2)
    tau = tau_s(position_limit_deg, velocity_limit_deg_s, version)
    return np.asarray((1 - spread / 2) * -np.expm1(-np.divide(foveation_time_s, tau)))
