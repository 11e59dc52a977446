"""Which samples are foveation, by NAFX's rules and by NOFF's, at the foveal rate."""

import math

import numpy as np
from numpy.typing import NDArray

from nystkit import Floats
from nystkit.signal.foveal import RATE_HZ
from nystkit.signal.kernel import kernel

MAX_BRIDGE_S = 0.035
MIN_PERIOD_S = 0.007
SACCADE_JERK_DEG_S3 = 100_000.0
NAFX_BRIDGE = math.ceil(MAX_BRIDGE_S * RATE_HZ) + 1
NAFX_SHORTEST = math.ceil(MIN_PERIOD_S * RATE_HZ) + 1
ALWAYS_BRIDGED = 5
NOFF_BRIDGE = round(MAX_BRIDGE_S * RATE_HZ)
NOFF_SHORTEST = round(MIN_PERIOD_S * RATE_HZ)


@kernel
def _bridge(inside: NDArray[np.bool_], barred: NDArray[np.bool_], apart: int, always: int) -> None:
    """Fill between samples up to `apart`; past `always` samples, only if none is barred."""
    last, blocked = -1, False
    for now in range(len(inside)):
        blocked = blocked or barred[now]
        if inside[now]:
            if last >= 0 and now - last <= apart and (not blocked or now - last < always):
                for between in range(last + 1, now):
                    inside[between] = True
            last, blocked = now, barred[now]


@kernel
def _prune(inside: NDArray[np.bool_], shortest: int) -> None:
    length = 0
    for now in range(len(inside) + 1):
        if now < len(inside) and inside[now]:
            length += 1
            continue
        if length < shortest:
            for earlier in range(now - length, now):
                inside[earlier] = False
        length = 0


def nafx_periods(in_window: NDArray[np.bool_], jerk_deg_s3: Floats) -> NDArray[np.bool_]:
    """Bridge brief exits from the window unless they hold a saccade, then drop brief visits.

    Jerk is NaN near a gap, which no bridge crosses either.
    """
    inside = in_window.copy()
    _bridge(inside, ~(np.abs(jerk_deg_s3) < SACCADE_JERK_DEG_S3), NAFX_BRIDGE - 1, ALWAYS_BRIDGED)
    _prune(inside, NAFX_SHORTEST)
    return inside


def noff_periods(in_window: NDArray[np.bool_], missing: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Drop brief visits to the window, then bridge brief exits unless data are missing in them."""
    inside = in_window.copy()
    _prune(inside, NOFF_SHORTEST)
    _bridge(inside, missing, NOFF_BRIDGE, 0)
    return inside
