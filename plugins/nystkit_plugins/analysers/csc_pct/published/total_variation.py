"""The trend step: the exact proximal operator of total variation, in linear time."""

import numpy as np

from nystkit import Floats
from nystkit.signal.kernel import kernel


def prox_total_variation(x: Floats, weight: float) -> Floats:
    """The `y` that minimises ``0.5 * sum((y - x)**2) + weight * sum(abs(diff(y)))``.

    Parameters
    ----------
    x
        Shape (n,), without NaN.
    weight
        Zero or more, in the units of `x`.
    """
    y = np.array(x, dtype=np.float64)
    if len(y) > 1 and weight > 0:
        # The kernel sums samples, so an offset would cost digits.
        offset = y.mean()
        y -= offset
        _solve(y, float(weight), np.empty((3, 2 * len(y))), np.empty((2, len(y))))
        y += offset
    return y


@kernel
def _solve(y: Floats, weight: float, knots: Floats, limits: Floats) -> None:
    """Dynamic programming on the derivative of the best cost so far, in place.

    That derivative is piecewise linear and increasing in the newest value. Each sample clips it
    to plus or minus `weight`, then adds a line. `knots` is a queue of its corners: their place and
    the change of slope and intercept there. `limits` keeps where each clip fell.
    """
    n = len(y)
    first, last = n, n - 1
    edge = 0.0
    for i in range(n):
        level = -weight if i < n - 1 else 0.0
        slope, intercept = 1.0, -y[i] - edge
        while first <= last and slope * knots[0, first] + intercept < level:
            slope += knots[1, first]
            intercept += knots[2, first]
            first += 1
        limits[0, i] = (level - intercept) / slope
        if i == n - 1:
            break
        first -= 1
        knots[0, first], knots[1, first], knots[2, first] = limits[0, i], slope, intercept + weight

        slope, intercept = 1.0, -y[i] + edge
        while last > first and slope * knots[0, last] + intercept > weight:
            slope -= knots[1, last]
            intercept -= knots[2, last]
            last -= 1
        limits[1, i] = (weight - intercept) / slope
        last += 1
        knots[0, last], knots[1, last], knots[2, last] = limits[1, i], -slope, weight - intercept
        edge = weight

    y[n - 1] = limits[0, n - 1]
    for i in range(n - 2, -1, -1):
        y[i] = min(max(y[i + 1], limits[0, i]), limits[1, i])
