"""Puts rows with timestamps on one uniform time grid, with gaps where the tracker gave nothing."""

from collections.abc import Iterable

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from nystkit.errors import InputError
from nystkit.events import Event
from nystkit.limits import require_grid
from nystkit.reading.clock import (
    STRAIGHT_PERIODS,
    Runs,
    even_period,
    find_gaps,
    jitter_is_in_signals,
    late_rows,
    measure_period,
    resolution,
    rounded_runs,
)
from nystkit.recording import Floats

RATE_TOLERANCE = 0.03
"""How far timestamps may be from the stated rate. Cameras sold as 250 Hz run at 246."""
CLOCK_TOLERANCE = 5e-4
"""Rates this close are one rate, timed by two quartz clocks."""
STEADY_SCATTER_PERIODS = 0.01
"""Timestamps that scatter less than this, beyond their rounding, belong to even samples."""
STEADY_TILT = 0.002
"""How far the rate of a short run may be from the grid's for its samples to be kept as they are."""
MIN_PAUSE_S = 0.1
"""A gap in the timestamps from this length up is marked as a pause."""
_JUDGED_ROWS = 16
_JUDGED_TILT = 0.02
_BURST_ROWS = 32


@attrs.frozen(eq=False)
class TimeGrid:
    """Where the rows of a file lie on a uniform grid. `time_grid` makes one.

    Parameters
    ----------
    sampling_rate_hz
        The grid's rate.
    measured_rate_hz
        The rate that the timestamps show.
    start_s, period_s
        The time of the grid's first sample and its step, on the file's clock.
    rows
        The rows that are used.
    positions
        The place of each of them, in samples of the grid.
    gaps
        For each step from one of them to the next, whether frames were lost in it.
    """

    sampling_rate_hz: float
    measured_rate_hz: float
    start_s: float
    period_s: float
    rows: NDArray[np.intp] | slice
    positions: Floats
    gaps: NDArray[np.bool_]
    _between: bool = attrs.field(init=False)

    @_between.default
    def _any_between(self) -> bool:
        return bool((self.positions != np.rint(self.positions)).any())

    @property
    def sample_count(self) -> int:
        """The grid's length."""
        return int(self.positions[-1]) + 1

    def place(self, values: ArrayLike) -> Floats:
        """A column on the grid. Gaps are NaN, and nothing is interpolated next to a NaN."""
        x = np.asarray(values, dtype=np.float64)[self.rows]
        if self._between:
            return _interpolate(x, self.positions, self.gaps, self.sample_count)
        if len(x) == self.sample_count:
            return x
        placed = np.full(self.sample_count, np.nan)
        placed[self.positions.astype(np.intp)] = x
        return placed

    def seconds(self, time_s: float) -> float:
        """A time on the file's clock, as seconds from the grid's first sample."""
        return round((time_s - self.start_s) / self.period_s / self.sampling_rate_hz, 9)

    def pauses(self) -> list[Event]:
        """A ``pause`` event for each long gap in the timestamps."""
        steps = np.flatnonzero(self.gaps)
        onsets_s = (np.floor(self.positions[steps]) + 1) / self.sampling_rate_hz
        durations_s = np.ceil(self.positions[steps + 1]) / self.sampling_rate_hz - onsets_s
        long = durations_s > MIN_PAUSE_S - 1e-9
        spans = zip(onsets_s[long], durations_s[long].round(9), strict=True)
        return [Event(onset_s, duration_s, "pause") for onset_s, duration_s in spans]


def time_grid(
    times_s: ArrayLike, sampling_rate_hz: float | None = None, signals: Iterable[Floats] = ()
) -> TimeGrid:
    """Fit one uniform grid to timestamps.

    Rows of a steady tracker keep their values: each stretch moves as a whole to the nearest
    samples. Rows at uneven times are interpolated within their stretch, so velocity stays true.

    Parameters
    ----------
    times_s
        The time of each row in seconds. A row whose time is NaN is left out.
    sampling_rate_hz
        The stated rate, if any. Without it, the rate comes from the timestamps.
    signals
        Eye positions, one for each row. They show whether slightly uneven timestamps belong to
        uneven samples. Without them, the timestamps are taken at their word.

    Raises
    ------
    InputError
        If time runs backwards, contradicts the stated rate, or spans more than the limits.
    """
    stamps = np.asarray(times_s, dtype=np.float64)
    rows = np.flatnonzero(np.isfinite(stamps))
    if not len(rows):
        raise InputError("no row has a time", "Check the time column and the export.")
    start_s = float(stamps[rows[0]])
    with np.errstate(over="ignore"):
        times = (stamps if len(rows) == len(stamps) else stamps[rows]) - start_s
    _require_forward(times, rows, start_s, sampling_rate_hz)
    if len(rows) == 1 and sampling_rate_hz is not None:
        rate = sampling_rate_hz
        return TimeGrid(rate, rate, start_s, 1 / rate, rows, np.zeros(1), np.zeros(0, np.bool_))

    tick = resolution(np.diff(times))
    used = slice(None) if len(rows) == len(stamps) else rows
    if measured := even_period(times):
        rate, period = _grid_rate(measured, sampling_rate_hz, tick / times[-1])
        if period == measured:
            require_grid(len(times), rate)
            positions = np.arange(len(times), dtype=np.float64)
            gaps = np.zeros(len(times) - 1, np.bool_)
            return TimeGrid(rate, _shown_hz(measured), start_s, period, used, positions, gaps)

    runs = rounded_runs(times, tick, 1 / sampling_rate_hz if sampling_rate_hz else None)
    if runs is None:
        times, rows, gaps = _trusted_rows(times, rows, tick)
        runs = Runs.fit(times, gaps)
        measured = measure_period(times, gaps, runs)
        _require_no_bursts(runs, times[-1] / measured)
    else:
        measured = runs.slope
        gaps = np.zeros(len(times) - 1, np.bool_)
        gaps[runs.starts[1:] - 1] = True
        within = np.arange(len(times)) - np.repeat(
            runs.starts + (runs.lengths - 1) / 2, runs.lengths
        )
        times = np.repeat(runs.middles, runs.lengths) + within * measured
        runs = Runs.fit(times, gaps)

    rate, period = _grid_rate(measured, sampling_rate_hz, tick / times[-1])
    require_grid(times[-1] / period + 1, rate)
    used = slice(None) if len(rows) == len(stamps) else rows
    steady = _steady_runs(times, runs, period, tick, (x[used] for x in signals))
    positions = _positions(times, runs, period, steady)
    return TimeGrid(rate, _shown_hz(measured), start_s, period, used, positions, gaps)


def _shown_hz(period_s: float) -> float:
    return float(f"{1 / period_s:.7g}")


def _require_forward(
    times: Floats, rows: NDArray[np.intp], start_s: float, stated_hz: float | None
) -> None:
    back = np.flatnonzero(times[1:] < times[:-1])
    if len(back):
        before, after = times[back[0] : back[0] + 2] + start_s
        raise InputError(
            f"time runs backwards at sample {rows[back[0] + 1] + 1}, "
            f"from {before:.12g} s to {after:.12g} s",
            "Sort the rows by time or, if the clock starts again, save each part as its own file.",
        )
    if times[-1] < 1e-9 and not (len(rows) == 1 and stated_hz):
        raise InputError(
            "time does not advance",
            "Check the time column, or leave it out (--channel time=none) and give --rate.",
        )
    require_grid(times[-1], 1.0)


def _trusted_rows(
    times: Floats, rows: NDArray[np.intp], tick: float
) -> tuple[Floats, NDArray[np.intp], NDArray[np.bool_]]:
    """Leave out rows that are repeated or stamped late, and find the gaps between the rest."""
    last_copy = np.append(times[1:] > times[:-1], True)
    if not last_copy.all():
        if last_copy.mean() < 1 / 3:
            raise _bursts()
        times, rows = times[last_copy], rows[last_copy]
    steps = np.diff(times)
    gaps = find_gaps(steps)
    if gaps.any():
        late = late_rows(steps, gaps, tick)
        times, rows, gaps = times[~late], rows[~late], gaps[~late[:-1]]
        if gaps.all():
            raise _bursts()
    return times, rows, gaps


def _bursts() -> InputError:
    return InputError(
        "the timestamps come in bursts, so they do not show when each sample was taken",
        "If the tracker sampled evenly, leave them out (--channel time=none) and give --rate.",
    )


def _require_no_bursts(runs: Runs, span_samples: float) -> None:
    short = len(runs.lengths) >= 8 and runs.lengths.max() <= _BURST_ROWS
    if short and runs.lengths.sum() < span_samples / 3:
        raise _bursts()


def _grid_rate(measured_s: float, stated_hz: float | None, doubt: float) -> tuple[float, float]:
    """The grid's rate, and its period on the file's clock."""
    measured_hz = 1 / measured_s
    if stated_hz is not None and abs(measured_hz / stated_hz - 1) > RATE_TOLERANCE + doubt:
        raise InputError(
            f"the timestamps show {measured_hz:.5g} Hz, but the stated rate is {stated_hz:g} Hz",
            f"If the timestamps are right, give --rate {measured_hz:.4g}. If not, check their unit "
            "(--time-unit) or leave them out (--channel time=none).",
        )
    rate = stated_hz or float(round(measured_hz))
    if rate and abs(measured_hz / rate - 1) <= CLOCK_TOLERANCE + min(doubt, RATE_TOLERANCE):
        return rate, measured_s
    return (stated_hz, 1 / stated_hz) if stated_hz else (float(f"{measured_hz:.6g}"), measured_s)


def _steady_runs(
    times: Floats, runs: Runs, period: float, tick: float, signals: Iterable[Floats]
) -> NDArray[np.bool_]:
    """The runs whose samples were taken evenly at the grid's rate."""
    allowed = np.hypot(STEADY_SCATTER_PERIODS * period, 0.35 * tick if tick < 0.9 * period else 0)
    tilt = np.abs(runs.slopes / period - 1)
    steady: NDArray[np.bool_] = (runs.scatter_about(period) <= allowed) | (
        (runs.scatter <= allowed) & (tilt <= STEADY_TILT) & (tilt * runs.lengths <= 1)
    )
    jittery = ~steady & (runs.scatter_about(period) < STRAIGHT_PERIODS * period)
    jittery &= (runs.lengths >= _JUDGED_ROWS) & (tilt <= _JUDGED_TILT)
    rows = np.repeat(jittery, runs.lengths)
    if jittery.any() and not jitter_is_in_signals(times / period, rows, signals):
        steady |= jittery
    return steady


def _positions(times: Floats, runs: Runs, period: float, steady: NDArray[np.bool_]) -> Floats:
    """The place of each row on the grid: whole numbers throughout a steady run."""
    firsts = runs.middles / period - (runs.lengths - 1) / 2
    origin = firsts[0] if steady[0] else times[0] / period
    positions = np.arange(len(times), dtype=np.float64)
    positions += np.repeat(np.rint(firsts - origin) - runs.starts, runs.lengths)
    if not steady.all():
        positions = np.where(np.repeat(steady, runs.lengths), positions, times / period - origin)
    # Moving to the nearest samples must not close a gap: push later runs on until each is open.
    later = runs.starts[1:]
    lack = np.cumsum(np.floor(positions[later - 1]) + 2 - np.ceil(positions[later]))
    pushes = lack - np.minimum.accumulate(np.minimum(lack, 0))
    if pushes.any():
        positions += np.repeat(np.append(0, pushes), runs.lengths)
    return positions


def _interpolate(x: Floats, positions: Floats, gaps: NDArray[np.bool_], count: int) -> Floats:
    """Cubic pieces between neighbouring rows, limited so that they never overshoot a saccade."""
    steps = np.diff(positions)
    secants = np.where(gaps, np.nan, np.diff(x) / steps)
    before, after = np.append(np.nan, secants), np.append(secants, np.nan)
    before = np.where(np.isnan(before), after, before)
    after = np.where(np.isnan(after), before, after)
    share = np.concatenate([[0.5], steps[1:] / (steps[1:] + steps[:-1]), [0.5]])
    limit = 3 * np.minimum(np.abs(before), np.abs(after)) * (before * after > 0)
    slopes = np.clip(share * before + (1 - share) * after, -limit, limit)

    samples = np.arange(count)
    left = np.searchsorted(positions, samples, side="right") - 1
    piece = np.minimum(left, len(steps) - 1)
    past = samples - positions[left]
    u, secant = past / steps[piece], secants[piece]
    bend = (slopes[piece] - secant) * (1 - u) - (slopes[piece + 1] - secant) * u
    return np.where(past == 0, x[left], x[left] + past * (secant + (1 - u) * bend))
