"""Turns the final estimate into a model in the trace's own units and rate."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

from nystkit import Floats
from nystkit.signal.gaps import true_runs
from nystkit_plugins.analysers.csc_pct.model import FittedCycles, Model
from nystkit_plugins.analysers.csc_pct.refit import Estimate
from nystkit_plugins.analysers.csc_pct.samples import Grid
from nystkit_plugins.analysers.csc_pct.trains import PHASES, Trains, Waveform

MIN_SEEN_SHARE = 0.8
"""Of a cycle's samples, for it to be measured. The rest take their size from their neighbours."""
MIN_CYCLES = 3
"""Fewer have no median that one odd cycle cannot move."""


def no_nystagmus(x: Floats, finding: Literal["absent", "not_assessable"], reason: str) -> Model:
    """The model of a trace without nystagmus, or of one that cannot tell."""
    known = x if finding == "absent" else np.full(len(x), np.nan)
    return Model(np.where(np.isnan(known), np.nan, 0.0), known.copy(), finding, reason)


def summarise(x: Floats, clean: Floats, grid: Grid, estimate: Estimate) -> Model:
    """Render the two parts at the trace's rate, and measure the cycles that were seen."""
    trains = estimate.trains
    assert estimate.trend is not None
    first = _seen_cycles(trains, ~np.isnan(estimate.trend))
    if len(first) < MIN_CYCLES:
        return no_nystagmus(x, "not_assessable", "too few cycles are free of gaps and gaze shifts")
    kinds, counts = np.unique(trains.kinds[first], return_counts=True)
    kinds = kinds[np.argsort(-counts, kind="stable")]

    onsets, turns, ends = (trains.times[first + step] for step in range(3))
    # The mean of the two limbs does not depend on the side at which a cycle is cut.
    swings = np.abs(np.diff(trains.levels[first[:, None] + np.arange(3)])).mean(axis=1)
    reach = np.array([_reach(waveform) for waveform in trains.waveforms])
    cycles = FittedCycles(
        grid.to_seconds(onsets),
        (ends - onsets) / grid.rate_hz,
        grid.scale * swings * reach[trains.kinds[first]],
        (trains.kinds[first, None] == kinds).argmax(axis=1),
    )
    waveforms = []
    for index, kind in enumerate(kinds):
        own = cycles.waveform == index
        period = np.median((ends - onsets)[own])
        out = period * np.median(((turns - onsets) / (ends - onsets))[own])
        typical = Waveform(
            trains.waveforms[kind].shape,
            np.copysign(np.median(swings[own]), trains.waveforms[kind].swing),
            (out, period - out),
        )
        cycle = typical.cycle(max(round(period * grid.trace_rate_hz / grid.rate_hz), 2))
        waveforms.append(grid.scale * (cycle - cycle.mean()))

    times = grid.from_seconds(np.arange(len(x)) / grid.trace_rate_hz)
    bins = np.arange(len(estimate.trend), dtype=np.float64)
    gaze = estimate.trend + trains.render(bins) - trains.render(bins, centred=True)
    trend = grid.offset + grid.scale * np.interp(times, bins, gaze)
    used = ~np.isnan(trend + clean)
    # A beat that no sample shows is timed by the two beside it, so to 1 / sqrt(2) of the spread.
    doubt = estimate.timing_spread * len(waveforms[0]) / 2**0.5
    nystagmus = _blurred(grid.scale * trains.render(times, centred=True), ~used, doubt)
    nystagmus[np.isnan(x)] = np.nan

    period_error, swing_error = estimate.standard_errors(kinds[0])
    period_s, period_ci = median_interval(cycles.duration_s, period_error / grid.rate_hz)
    amplitude, amplitude_ci = median_interval(cycles.amplitude, swing_error * grid.scale)
    return Model(
        nystagmus,
        np.where(used, trend, x - nystagmus),
        waveforms=tuple(waveforms),
        cycles=cycles,
        frequency_hz=1 / period_s,
        frequency_ci=period_ci and (1 / period_ci[1], 1 / period_ci[0]),
        amplitude=amplitude,
        amplitude_ci=amplitude_ci,
        variance_explained=variance_explained(clean - trend, nystagmus),
    )


def variance_explained(rest: Floats, nystagmus: Floats) -> float:
    """The nystagmus' share of the variance of what the trend leaves, where that is not NaN."""
    known = ~np.isnan(rest)
    total = float(rest[known].var())
    return max(1 - float((rest - nystagmus)[known].var()) / total, 0.0) if total else 0.0


def median_interval(values: Floats, error: float) -> tuple[float, tuple[float, float] | None]:
    """The median of positive values and its 95% interval, from the standard error of their mean."""
    median = float(np.median(values))
    # The fit's error takes the limbs as independent, and the values' scatter is shrunk: each can
    # only fall short. For normal values a median's variance is pi / 2 times the mean's.
    variance = np.pi / 2 * max(error**2, values.var(ddof=1) / len(values))
    half = float(special.stdtrit(len(values) - 1, 0.975) * np.sqrt(variance))
    return median, (median - half, median + half) if half < median else None


def _blurred(nystagmus: Floats, hidden: NDArray[np.bool_], sd_samples: float) -> Floats:
    """Where the eye was hidden, the mean over the timings that the cycles may have had."""
    runs, at = true_runs(hidden), np.flatnonzero(hidden)
    first, stop = np.repeat(runs, runs[:, 1] - runs[:, 0], axis=0).T
    half = np.minimum(np.minimum(at - first, stop - 1 - at), int(3**0.5 * sd_samples))
    totals = np.append(0, np.cumsum(nystagmus))
    nystagmus[at] = (totals[at + half + 1] - totals[at - half]) / (2 * half + 1)
    return nystagmus


def _seen_cycles(trains: Trains, used: NDArray[np.bool_]) -> NDArray[np.int64]:
    first = trains.cycles
    onsets, ends = trains.times[first], trains.times[first + 2]
    before = np.append(0, np.cumsum(used))
    seen = np.diff(before.take(np.ceil([onsets, ends]).astype(np.int64), mode="clip"), axis=0)[0]
    return np.asarray(first[seen >= MIN_SEEN_SHARE * (ends - onsets)])


def _reach(waveform: Waveform) -> float:
    """Peak to peak, over the swing between the turning points: above 1 if it overshoots them."""
    return float(np.ptp(waveform.sample(PHASES, 1.0, 2.0)) / abs(waveform.swing))
