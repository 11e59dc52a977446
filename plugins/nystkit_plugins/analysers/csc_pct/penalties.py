"""The penalties of the refit. Each holds down differences, never a size, and learns its weight."""

import functools

import attrs
import numpy as np

from nystkit import Floats
from nystkit_plugins.analysers.csc_pct.design import Columns
from nystkit_plugins.analysers.csc_pct.least_squares import Rows
from nystkit_plugins.analysers.csc_pct.trains import KNOTS, LIMB_STARTS, Indices, Trains

SPREADS = np.array(
    [
        # least, first, most
        [2e-4, 0.08, 0.5],  # duration of the first limb, in periods
        [2e-4, 0.02, 0.5],  # duration of the second
        [1e-3, 0.1, 2.0],  # level at which a cycle starts, in amplitudes
        [1e-3, 0.1, 2.0],  # level at which it turns back
        [1e-5, 0.003, 0.2],  # third difference along the first limb's shape
        [1e-5, 0.01, 0.2],  # along the second's
        [1e-4, 0.2, 20.0],  # second difference of the trend's spline, in amplitudes
    ]
).T
"""The SD of what each penalty holds down. It starts at a patient's usual variation; the bounds
only keep the equations well conditioned."""
FIRM_WITHIN = (0.05, 0.05, np.inf, np.inf, 0.0, 0.0, 0.0)
"""The least SD by which a difference is judged odd enough to be let go. A cycle may be far out of
step, but its levels never give way: they would swallow a gaze shift before it could be found."""
PROBES = 3
"""Random right-hand sides for each penalty, whose misfit counts the freedom that it leaves."""
OUTLIER_SDS = 3.0
"""A difference this large counts half, so one odd cycle neither is forced into line nor loosens
the rest."""


@attrs.frozen(eq=False)
class Penalty:
    """Differences that should be small: ``present + sum(values * unknowns[columns])``."""

    columns: Indices
    values: Floats
    present: Floats

    def differences(self, unknowns: Floats) -> Floats:
        """Their values after a refit."""
        return np.asarray(self.present + unknowns[self.columns] @ self.values)


def penalties(trains: Trains, columns: Columns, period: float) -> list[Penalty]:
    """The penalties, in the order of `SPREADS`."""
    timing, levels, shapes = [], [], []
    all_shapes = np.array([waveform.shape for waveform in trains.waveforms])
    for side in (0, 1):
        at = np.flatnonzero((trains.sides == side) & trains.joined)
        mean = columns.durations[trains.kinds[at], side]
        timing.append(
            Penalty(
                np.array([columns.times[at], columns.times[at + 1], mean]).T,
                np.array([-1, 1, -1]) / period,
                (trains.times[at + 1] - trains.times[at]) / period,
            )
        )
        at = np.flatnonzero(trains.sides == side)
        pairs = np.array([columns.levels[at], columns.swings[trains.kinds[at]]]).T
        levels.append(Penalty(pairs, np.array([1, 0.5 - side]), trains.levels[at]))
        fours = LIMB_STARTS[side] + np.arange(KNOTS[side] - 3)[:, None] + np.arange(4)
        third = np.array([-1.0, 3, -3, 1])
        present = all_shapes[:, fours].reshape(-1, 4) @ third
        shapes.append(Penalty(columns.shapes[:, fours].reshape(-1, 4), third, present))
    threes = columns.spline[np.arange(len(columns.spline) - 2)[:, None] + np.arange(3)]
    trend = Penalty(threes, np.array([1.0, -2, 1]), np.zeros(len(threes)))
    return [*timing, *levels, *shapes, trend]


def penalty_rows(penalty: Penalty, roots: Floats, target: int, first_probe: int) -> Rows:
    """The equations of a penalty, given the square root of each difference's weight."""
    count, entries = penalty.columns.shape
    shape = count, entries + 1 + PROBES
    rows = Rows(np.empty(shape, np.int64), np.empty(shape))
    rows.columns[:, :entries] = penalty.columns
    rows.columns[:, entries:] = [target, *range(first_probe, first_probe + PROBES)]
    rows.values[:, :entries] = roots[:, None] * penalty.values
    rows.values[:, entries] = -roots * penalty.present
    rows.values[:, entries + 1 :] = _signs(count.bit_length())[:count]
    return rows


def trust(differences: Floats, spread: float) -> Floats:
    """The share of its weight that each difference keeps."""
    return 1 / (1 + (differences / (OUTLIER_SDS * spread)) ** 2)


def learn_spreads(squares: Floats, misfits: Floats) -> Floats:
    """The SDs that make the data most likely: each sum of squares over its degrees of freedom."""
    freedom = np.maximum(misfits.reshape(-1, PROBES).mean(axis=1), 0.1)
    return np.asarray(np.clip(np.sqrt(squares / freedom), SPREADS[0], SPREADS[2]))


@functools.cache
def _signs(bits: int) -> Floats:
    return np.sign(np.random.default_rng(0).random((2**bits, PROBES)) - 0.5)
