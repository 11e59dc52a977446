"""How one trace follows the cycles of another."""

import attrs
import numpy as np

from nystkit import Floats
from nystkit.segmentation import Cycles
from nystkit.signal.spans import SpanSamples
from nystkit_plugins.analysers.clinical.intervals import MIN_CYCLES, Estimate, median_of

LOCKED = 0.6
"""The length of the mean of the cycles' phase lags, as unit vectors, from which two traces keep
step. Lags that scatter by a sixth of a cycle give this."""
MAX_CYCLES = 400


@attrs.frozen
class Coupling:
    """The fundamental of a second trace over that of the first.

    Parameters
    ----------
    gain
        Of the part that keeps step. Noise and unrelated movement add nothing to it.
    lag_cycles
        From 0 (together) to 0.5 (opposed).
    """

    gain: Estimate
    lag_cycles: Estimate
    locked: bool


def couple(
    first: Floats, second: Floats, sampling_rate_hz: float, cycles: Cycles
) -> Coupling | None:
    """Compare two traces over the cycles of the first; None if too few are whole in both."""
    cycles = cycles[np.arange(0, len(cycles), 1 + len(cycles) // MAX_CYCLES)]
    spans_s = np.column_stack([cycles.onset_s, cycles.end_s])
    inside = SpanSamples.within(spans_s, sampling_rate_hz, len(first))
    angles = 2 * np.pi * inside.times_s * sampling_rate_hz / inside.counts[inside.owners]
    cosines, sines = np.cos(angles), np.sin(angles)
    a, b = (
        inside.means(x * cosines) - 1j * inside.means(x * sines)
        for x in (first[inside.places], second[inside.places])
    )
    usable = np.isfinite(a) & np.isfinite(b) & (a != 0)
    if np.count_nonzero(usable) < MIN_CYCLES:
        return None
    ratios = b[usable] / a[usable]
    resultant = np.mean(np.exp(1j * np.angle(ratios)))
    turned = ratios * np.exp(-1j * np.angle(resultant))
    gain = median_of(turned.real)
    lag = median_of((np.angle(turned) + np.angle(resultant)) / (2 * np.pi))
    value, half = abs(lag.value - round(lag.value)), (lag.high - lag.low) / 2
    return Coupling(
        Estimate(max(gain.value, 0), max(gain.low, 0), max(gain.high, 0)),
        Estimate(value, max(value - half, 0), min(value + half, 0.5)),
        bool(abs(resultant) > LOCKED),
    )
