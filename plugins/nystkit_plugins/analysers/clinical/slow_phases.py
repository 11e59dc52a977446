"""The velocity and shape of each slow phase."""

import attrs
import numpy as np
import polars as pl

from nystkit import Floats, Measure
from nystkit.signal.spans import SpanSamples
from nystkit_plugins.analysers.clinical.intervals import MIN_CYCLES, median_of

TRIM_S = 0.02
TRIM_SHARE = 0.1
"""The lesser is left out at each end of a slow phase, where the quick phases still show."""
MIN_SAMPLES = 4
"""One more than a parabola takes."""
PEAK_WINDOW_S = 10.0


@attrs.frozen(eq=False)
class SlowPhases:
    """Slow phases in time order. Each array has shape (n,).

    Parameters
    ----------
    velocities
        The least-squares slope, in the trace's units a second.
    curvatures
        ``c * T / b`` of the parabola ``a + b t + c t**2`` over a phase of length ``T``.
    """

    onsets_s: Floats
    ends_s: Floats
    velocities: Floats
    curvatures: Floats

    @property
    def middles_s(self) -> Floats:
        """The time to which each velocity belongs."""
        return (self.onsets_s + self.ends_s) / 2

    def table(self) -> pl.DataFrame:
        """As BIDS events."""
        return pl.DataFrame(
            {
                "onset": self.onsets_s,
                "duration": self.ends_s - self.onsets_s,
                "velocity": self.velocities,
                "curvature": self.curvatures,
            },
            nan_to_null=True,
        )


def fit_slow_phases(
    x: Floats, sampling_rate_hz: float, spans_s: Floats, breaks_s: Floats
) -> SlowPhases:
    """Fit the longest piece of each span that none of the sorted `breaks_s` cuts into.

    Both are onsets and ends, of shape (n, 2).
    """
    spans_s = spans_s.copy()
    first = np.searchsorted(breaks_s[:, 1], spans_s[:, 0], side="right")
    stop = np.searchsorted(breaks_s[:, 0], spans_s[:, 1])
    for k in np.flatnonzero(stop > first).tolist():
        cuts = breaks_s[first[k] : stop[k]].ravel()
        pieces = np.concatenate([spans_s[k, :1], cuts, spans_s[k, 1:]]).reshape(-1, 2)
        spans_s[k] = pieces[np.argmax(np.diff(pieces))]
    trims_s = np.minimum(TRIM_S, TRIM_SHARE * np.diff(spans_s)) * np.array([1, -1])
    inside = SpanSamples.within(spans_s + trims_s, sampling_rate_hz, len(x))
    # About the middle of a span, the terms of a parabola can be fitted one at a time.
    positions, squares = x[inside.places], inside.times_s**2
    slopes = inside.along(positions, inside.times_s)
    bends = inside.along(positions, squares - inside.means(squares)[inside.owners])
    bends[inside.counts < MIN_SAMPLES] = np.nan
    kept = np.isfinite(slopes) & (slopes != 0)
    curvatures = bends[kept] * inside.counts[kept] / sampling_rate_hz / slopes[kept]
    return SlowPhases(spans_s[kept, 0], spans_s[kept, 1], slopes[kept], curvatures)


def peak_velocity(phases: SlowPhases) -> Measure:
    """The mean velocity over the window in which it is greatest, as in a caloric test."""
    times_s = phases.middles_s
    stops = np.searchsorted(times_s, times_s + PEAK_WINDOW_S)
    counts = stops - np.arange(len(times_s))
    totals = np.append(0, np.cumsum(phases.velocities))
    means = (totals[stops] - totals[:-1]) / counts
    # A window that holds few beats, as at the end, would win by chance.
    full = np.flatnonzero(
        counts >= max(MIN_CYCLES, 0.7 * np.median(counts[: len(counts) // 2 + 1]))
    )
    if not len(full):
        return Measure.not_assessable("peak_slow_phase_velocity", "too few beats within 10 s")
    best = full[np.argmax(np.abs(means[full]))]
    spread = median_of(phases.velocities[best : stops[best]])
    half = (spread.high - spread.low) / 2
    return Measure(
        "peak_slow_phase_velocity", means[best], ci=(means[best] - half, means[best] + half)
    )


def shape_measures(phases: SlowPhases, limit: float) -> list[Measure]:
    """The median curvature, and the shape that it stands for."""
    curvatures = phases.curvatures[np.isfinite(phases.curvatures)]
    if len(curvatures) < MIN_CYCLES:
        why = f"the slow phases have fewer than {MIN_SAMPLES} samples; use a faster tracker"
        return [
            Measure.not_assessable(n, why) for n in ("slow_phase_shape", "slow_phase_curvature")
        ]
    curvature = median_of(curvatures)
    # An interval may touch the next shape, but not reach well into two.
    if curvature.low < limit / 2 < 2 * limit < curvature.high or (
        curvature.low < -2 * limit < -limit / 2 < curvature.high
    ):
        shape = Measure.not_assessable("slow_phase_shape", "noise or variety hides the shape")
    elif abs(curvature.value) <= limit:
        shape = Measure("slow_phase_shape", label="linear")
    else:
        label = "accelerating" if curvature.value > 0 else "decelerating"
        shape = Measure("slow_phase_shape", label=label)
    return [shape, curvature.measure("slow_phase_curvature")]
