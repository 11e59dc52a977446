"""The linear map from the tracker's units to degrees, and whether the points support it."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.calibration.points import Points
from nystkit.calibration.targets import MIN_SPAN_DEG
from nystkit.errors import NotAssessable
from nystkit.recording import Floats

MAX_ERROR_DEG = 2.0
"""Beyond this, the eye was not on the targets or the tracker is not linear."""
MAX_GAIN_ERROR = 0.05
"""The standard error of a gain, as a share of it. Every amplitude inherits it."""
MAX_UNREST_DEG = 1.0
"""An eye that moves more is no steady gaze, and its mean may lie well off the target."""
MOST_MISSED_SHARE = 0.25
MISS_DEG = 1.0
MISS_SD = 4.0
"""A point this far off, in degrees and in SD of the others, is a target that was not looked at."""
_TRIMMING_ROUNDS = 8


@attrs.frozen(eq=False)
class Fit:
    """``degrees = positions @ gains + offsets``, with the error on each axis."""

    gains: Floats
    offsets: Floats
    errors_deg: Floats
    used: NDArray[np.bool_]


def _least_squares(targets: Floats, positions: Floats, used: NDArray[np.bool_]) -> Fit:
    """The error lies in the positions, so they are regressed on the targets, and that inverted."""
    mean_target, mean_position = targets[used].mean(axis=0), positions[used].mean(axis=0)
    forward = np.linalg.lstsq(targets[used] - mean_target, positions[used] - mean_position)[0]
    if np.linalg.matrix_rank(forward) < len(forward):
        raise NotAssessable("the eye's position does not change with the target's")
    gains = np.linalg.inv(forward)
    offsets = mean_target - mean_position @ gains
    misses = (positions @ gains + offsets - targets)[used]
    freedom = used.sum() - targets.shape[1] - 1
    return Fit(gains, offsets, np.sqrt((misses**2).sum(axis=0) / freedom), used)


def _without_misses(targets: Floats, positions: Floats) -> Fit:
    """Trims the worst points, then takes back all that agree with the rest."""
    count, axes = targets.shape
    spare = min(int(MOST_MISSED_SHARE * count), count - axes - 3)
    design = np.column_stack([targets, np.ones(count)])
    fit = _least_squares(targets, positions, np.ones(count, dtype=np.bool_))
    if spare <= 0:
        return fit

    def distances(fit: Fit) -> Floats:
        """Scaled for leverage, or a missed outer target would pull the line to itself."""
        leverage = (design @ np.linalg.pinv(design[fit.used].T @ design[fit.used]) * design).sum(1)
        variance = np.where(fit.used, 1 - leverage, 1 + leverage).clip(1e-6)
        misses = np.linalg.norm(positions @ fit.gains + fit.offsets - targets, axis=1)
        scaled: Floats = misses / np.sqrt(variance)
        return scaled

    for trimmed in np.unique(np.ceil(np.linspace(0, spare, _TRIMMING_ROUNDS + 1)[1:])):
        order = np.argsort(np.where(fit.used, -distances(fit), -np.inf), kind="stable")
        used = np.ones(count, dtype=np.bool_)
        used[order[: int(trimmed)]] = False
        fit = _least_squares(targets, positions, used)
    limit = max(MISS_DEG, MISS_SD * float(np.linalg.norm(fit.errors_deg)))
    return _least_squares(targets, positions, fit.used | (distances(fit) <= limit))


def _narrowest_spread(targets: Floats) -> float:
    """The root sum of squares of the targets, in the direction in which they vary least."""
    return float(np.linalg.svd(targets - targets.mean(axis=0), compute_uv=False)[-1])


def fit_map(targets: Floats, points: Points, columns: list[int]) -> Fit:
    """Fit the map for one axis, or for two with their cross-talk.

    Parameters
    ----------
    targets
        Shape (points, axes), in degrees.
    columns
        The axes of `points` that go with those of `targets`.

    Raises
    ------
    NotAssessable
        If the points do not support it.
    """
    count, axes = targets.shape
    if count < axes + 2:
        raise NotAssessable(
            f"it takes {axes + 2} targets to check a fit, and the eye was found on {count}"
        )
    if _narrowest_spread(targets) < MIN_SPAN_DEG / 2:
        raise NotAssessable("the targets on which the eye was found lie too close together")
    fit = _without_misses(targets, points.positions[:, columns])
    error_deg = float(fit.errors_deg.max())
    wander_deg, unrest_deg = (
        float(np.median(spread[fit.used][:, columns] @ np.abs(fit.gains), axis=0).max())
        for spread in (points.scatter, points.unrest)
    )
    if error_deg > MAX_ERROR_DEG or wander_deg > MAX_ERROR_DEG:
        raise NotAssessable(
            f"the eye does not keep to the targets: the best map leaves it "
            f"{max(error_deg, wander_deg):.1f} deg off, and {MAX_ERROR_DEG:g} is the limit"
        )
    if unrest_deg > MAX_UNREST_DEG:
        raise NotAssessable(
            f"the eye keeps moving by {unrest_deg:.1f} deg, but no cycles show where it foveates; "
            "show each target for longer"
        )
    if (doubt := error_deg / _narrowest_spread(targets[fit.used])) > MAX_GAIN_ERROR:
        raise NotAssessable(
            f"the gain is uncertain by {doubt:.0%}, and {MAX_GAIN_ERROR:.0%} is the limit; "
            "it takes more targets, or wider ones"
        )
    return fit
