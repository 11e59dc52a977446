"""One Gauss-Newton step on the waveforms, each cycle's timing and size, and the trend, together."""

import attrs
import numpy as np

from nystkit import Floats
from nystkit.signal.noise import MAD_TO_SD
from nystkit_plugins.analysers.csc_pct import penalties
from nystkit_plugins.analysers.csc_pct.design import (
    TREND_ENTRIES,
    Columns,
    number_columns,
    sample_rows,
    shared_columns,
)
from nystkit_plugins.analysers.csc_pct.least_squares import solve
from nystkit_plugins.analysers.csc_pct.restraints import restraints
from nystkit_plugins.analysers.csc_pct.trains import KNOTS, Trains, Waveform

KNOT_SPACING_CYCLES = 0.65
"""The trend's spline follows up to about half the nystagmus' frequency, and cannot reach it."""
PARTS_A_CYCLE = 8
STRAY_LIMITS = (0.004, 0.025)
"""Real cycles stray from their waveform by some share of the amplitude in each of their parts.
It counts as noise. Otherwise, on a clean trace, trend and levels run far apart to imitate it."""
STRAY_HIDDEN = 3.0
"""The fit absorbs most of that straying, so its SD is about this many times what is left."""
OUTLIER_SDS = 4.0
OUTLIER_AMPLITUDES = 0.25
"""A sample counts half when it misses by this much more than the noise allows. It is large, so
that a quick phase which is not yet in place still pulls."""
MAX_MOVE = 0.5
"""The furthest that a turning point moves in a step, as a share of its cycle's shorter limb."""


@attrs.frozen(eq=False)
class Estimate:
    """The state of the fit, in amplitudes and samples.

    Parameters
    ----------
    noise
        The SD of what is left of the samples.
    spreads
        What sets the weights of the penalties: see `penalties.SPREADS`.
    trend, residual
        At each sample that the last step used, and NaN elsewhere.
    precision
        The inverse covariance of the shapes, mean durations and swings, for noise of SD 1.
    """

    trains: Trains
    noise: float
    spreads: Floats = penalties.SPREADS[1]
    trend: Floats | None = None
    residual: Floats | None = None
    precision: Floats | None = None

    @property
    def timing_spread(self) -> float:
        """The SD of a cycle's length, in periods."""
        return float(np.hypot(*self.spreads[:2]))

    @property
    def level_spread(self) -> float:
        """The SD of the more variable turning point, in amplitudes."""
        return float(self.spreads[2:4].max())

    def standard_errors(self, kind: int) -> Floats:
        """Of one waveform's mean period and mean swing."""
        assert self.precision is not None
        _, durations, swings = shared_columns(len(self.trains.waveforms))
        sums = np.zeros((len(self.precision), 2))
        sums[durations[kind], 0] = sums[swings[kind], 1] = 1
        variances = (sums * np.linalg.solve(self.precision, sums)).sum(axis=0)
        return np.asarray(self.noise * np.sqrt(np.abs(variances)))


def refit(x: Floats, breaks: Floats, period: float, estimate: Estimate) -> Estimate:
    """Improve an estimate of `x`, whose trend may jump at `breaks`. NaN samples are left out."""
    trains = estimate.trains
    weights = np.where(np.isnan(x), 0.0, 1.0)
    if estimate.residual is not None:
        scale = OUTLIER_SDS * estimate.noise + OUTLIER_AMPLITUDES
        weights /= 1 + (np.fmax(np.abs(estimate.residual), 0) / scale) ** 2
    breaks = np.sort(np.concatenate([breaks, trains.edges]))
    spacing = KNOT_SPACING_CYCLES * period
    columns = number_columns(trains, breaks, len(x), spacing)
    samples = sample_rows(x, weights, trains, breaks, spacing, columns)

    terms = penalties.penalties(trains, columns, period)
    unchanged = np.zeros(columns.target)
    unchanged[columns.durations] = [waveform.durations for waveform in trains.waveforms]
    unchanged[columns.swings] = [waveform.swing for waveform in trains.waveforms]
    equations = [samples, *restraints(trains, columns, estimate.noise)]
    trusts = []
    for index, (term, spread) in enumerate(zip(terms, estimate.spreads, strict=True)):
        differences = term.differences(unchanged)
        trusts.append(penalties.trust(differences, spread))
        give = penalties.trust(differences, max(spread, penalties.FIRM_WITHIN[index]))
        roots = np.sqrt(give) * (estimate.noise / spread)
        probe = columns.target + 1 + index * penalties.PROBES
        equations.append(penalties.penalty_rows(term, roots, columns.target, probe))
    unknowns, misfits, precision = solve(
        equations, columns.local, columns.target - columns.local, 1 + len(terms) * penalties.PROBES
    )

    squares = [t @ term.differences(unknowns) ** 2 for t, term in zip(trusts, terms, strict=True)]
    trains = _moved(trains, columns, unknowns)
    parts = samples.values[:, :TREND_ENTRIES], unknowns[samples.columns[:, :TREND_ENTRIES]]
    used = weights > 0
    trend = np.full(len(x), np.nan)
    trend[used] = np.einsum("ij,ij->i", *parts) / np.sqrt(weights[used])
    residual = x - trend - trains.render(np.arange(len(x), dtype=np.float64))
    noise = _noise(residual[used] * np.sqrt(weights[used]), period)
    spreads = penalties.learn_spreads(np.array(squares), misfits[1:])
    return Estimate(trains, noise, spreads, trend, residual, precision)


def _noise(residual: Floats, period: float) -> float:
    """The SD of white noise that would mislead the fit as much as this residual does."""
    variance = float(np.mean(residual**2))
    part = min(max(round(period / PARTS_A_CYCLE), 2), len(residual))
    means = residual[: len(residual) // part * part].reshape(-1, part).mean(axis=1)
    excess = max((np.median(np.abs(means)) * MAD_TO_SD) ** 2 - variance / part, 0.0)
    stray = np.clip(STRAY_HIDDEN * np.sqrt(excess), *STRAY_LIMITS)
    return float(np.sqrt(variance + part * stray**2))


def _moved(trains: Trains, columns: Columns, unknowns: Floats) -> Trains:
    shorter = np.array([min(waveform.durations) for waveform in trains.waveforms])[trains.kinds]
    times = trains.times + np.clip(unknowns[columns.times], -MAX_MOVE * shorter, MAX_MOVE * shorter)
    # No limb may turn inside out, nor shrink until it holds no sample.
    least = np.cumsum(np.roll(np.maximum(shorter / 4, 0.5) * trains.joined, 1))
    times = np.maximum.accumulate(times - least) + least
    lengths = np.diff(times, append=np.inf)
    waveforms = []
    for kind, waveform in enumerate(trains.waveforms):
        limbs = (trains.kinds == kind) & trains.joined
        out, back = lengths[limbs].reshape(-1, 2).mean(axis=0)
        shape = waveform.shape + unknowns[columns.shapes[kind]]
        waveforms.append(Waveform(shape, unknowns[columns.swings[kind]], (out, back)))
        if waveforms[-1].is_abrupt:
            shape[KNOTS[0] :] = np.linspace(0, 1, KNOTS[1])
    levels = trains.levels + unknowns[columns.levels]
    return attrs.evolve(trains, waveforms=tuple(waveforms), times=times, levels=levels)
