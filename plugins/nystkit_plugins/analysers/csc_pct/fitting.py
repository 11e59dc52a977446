"""The tuning-free fit: code the cycles, find the trend's breaks, refit, and go round again."""

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from nystkit import Floats
from nystkit.segmentation import Segmentation, segment
from nystkit.signal.blinks import find_artefacts
from nystkit.signal.filters import running_median
from nystkit.signal.gaps import runs_to_mask
from nystkit.signal.noise import MAD_TO_SD
from nystkit_plugins.analysers.csc_pct.breaks import break_times, find_shifts, joined_up
from nystkit_plugins.analysers.csc_pct.coding import CELLS, code
from nystkit_plugins.analysers.csc_pct.model import Model
from nystkit_plugins.analysers.csc_pct.quick_phases import snap
from nystkit_plugins.analysers.csc_pct.refit import Estimate, refit
from nystkit_plugins.analysers.csc_pct.samples import DIGITS, Grid, as_trace
from nystkit_plugins.analysers.csc_pct.seeds import first_waveforms
from nystkit_plugins.analysers.csc_pct.summary import no_nystagmus, summarise
from nystkit_plugins.analysers.csc_pct.trains import Trains, Waveform

MIN_RATE_HZ = 250.0
MIN_SAMPLES_A_CYCLE = 48
"""A trace is averaged down to the higher of these two rates, which resolves a quick phase."""
SIZE_WINDOW_CYCLES = 7
"""The median over this many cycles follows a change of amplitude with gaze, not one odd beat."""
USUAL_SDS = 2.0
"""Levels within this many SDs of their median raise no suspicion."""
FIRST_NOISE = 0.1
"""In amplitudes: what the first step expects the coded cycles to miss by."""
CODING_ROUNDS = ((0.8, 2), (0.5, 2))
LAST_ROUND = (0.15, 3)
"""For each round, the share by which the nystagmus may still be wrong, and the steps of refitting.
The count is fixed, so no result hangs on which side of a stopping rule it fell."""


def fit(x: ArrayLike, sampling_rate_hz: float) -> Model:
    """Split one trace into its nystagmus and a trend of gaze shifts, drift and blinks.

    This is the model of Lalanne et al. (2020), with a length and a size for each cycle and no
    shrinkage. It takes the period, the penalties and the number of waveforms from the trace.

    Parameters
    ----------
    x
        One eye's position on one axis, in any unit, with shape (n,). It may hold NaN and blinks.
    sampling_rate_hz
        Samples a second.
    """
    x = as_trace(x, sampling_rate_hz)
    clean = np.where(find_artefacts(x, sampling_rate_hz), np.nan, x) if len(x) else x
    return fit_segmented(x, clean, sampling_rate_hz, segment(clean, sampling_rate_hz))


def fit_segmented(
    x: Floats, clean: Floats, sampling_rate_hz: float, segmentation: Segmentation
) -> Model:
    """As `fit`, given the trace with its artefacts blanked and the segmentation of that."""
    if segmentation.finding != "present":
        return no_nystagmus(x, segmentation.finding, segmentation.reason)
    cycles = segmentation.measured
    grid = Grid(
        sampling_rate_hz,
        min(sampling_rate_hz, max(MIN_RATE_HZ, MIN_SAMPLES_A_CYCLE * segmentation.frequency_hz)),
        float(np.nanmean(clean)),
        float(np.median(cycles.amplitude)),
    )
    y = grid.average(clean)
    spans = grid.from_seconds(np.column_stack([cycles.onset_s, cycles.end_s]))
    period = round(grid.rate_hz / segmentation.frequency_hz, DIGITS)
    typical = running_median(cycles.amplitude / grid.scale, SIZE_WINDOW_CYCLES)
    problem = _Problem(
        y,
        grid.rate_hz,
        period,
        _variation(np.diff(spans) / period),
        np.interp(np.arange(len(y)), spans.mean(axis=1), typical.round(DIGITS)),
    )
    shift_spans = np.rint(grid.from_seconds(segmentation.gaze_shifts)).astype(np.intp)
    shifts = runs_to_mask(shift_spans + np.array([0, 1]), len(y))
    # A cycle with a beat each way has no one quick phase to cut at.
    directions = cycles.direction * (segmentation.family != "bidirectional_jerk")
    waveforms = first_waveforms(joined_up(y, shifts, grid.rate_hz), spans, directions)
    estimate = problem.solve(waveforms, shifts)
    if estimate is None:
        return no_nystagmus(x, "not_assessable", "the cycles share no repeating waveform")
    return summarise(x, clean, grid, estimate)


@attrs.frozen(eq=False)
class _Problem:
    """A trace on the fit's grid, with its cycles' length, its variation, and their local size."""

    x: Floats
    rate_hz: float
    period: float
    variation: float
    sizes: Floats

    def solve(self, waveforms: tuple[Waveform, ...], shifts: NDArray[np.bool_]) -> Estimate | None:
        noise = FIRST_NOISE
        for tolerance, steps in CODING_ROUNDS:
            steady = np.where(shifts, np.nan, self.x)
            trains = code(steady, self.sizes, waveforms, self.period, self.variation)
            if trains is None:
                return None
            trains = snap(trains, self.x, self.sizes, self.period / CELLS)
            estimate, shifts = self._round(Estimate(trains, noise), tolerance, steps)
            waveforms, noise = estimate.trains.waveforms, estimate.noise
        least, steps = LAST_ROUND
        tolerance = min(max(least, USUAL_SDS * estimate.level_spread), tolerance)
        return self._round(estimate, tolerance, steps)[0]

    def _round(
        self, estimate: Estimate, tolerance: float, steps: int
    ) -> tuple[Estimate, NDArray[np.bool_]]:
        nystagmus = _tamed(estimate.trains).render(np.arange(len(self.x), dtype=np.float64))
        shifts = find_shifts(self.x, nystagmus, self.rate_hz, tolerance)
        breaks = break_times(np.isnan(self.x), shifts, self.rate_hz)
        steady = np.where(shifts, np.nan, self.x)
        for _ in range(steps):
            estimate = refit(steady, breaks, self.period, estimate)
        return estimate, shifts


def _variation(stretches: Floats) -> float:
    """Their SD, were they log-normal. A high quantile also sees a spell at another frequency."""
    return float(np.quantile(np.abs(np.log(stretches)), 0.85)) / 1.44


def _tamed(trains: Trains) -> Trains:
    """The trains with odd levels pulled in, which lays bare any gaze shift that they absorbed."""
    halves = np.array([waveform.swing for waveform in trains.waveforms])[trains.kinds]
    halves *= trains.sides - 0.5
    usual = halves * running_median(trains.levels / halves, 2 * SIZE_WINDOW_CYCLES - 1)
    reach = USUAL_SDS * np.median(np.abs(trains.levels - usual)) * MAD_TO_SD
    return attrs.evolve(trains, levels=np.clip(trains.levels, usual - reach, usual + reach))
