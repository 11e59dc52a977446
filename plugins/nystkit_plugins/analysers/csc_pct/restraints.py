"""Equations of fixed weight, for what neither the samples nor the learned penalties settle."""

import numpy as np

from nystkit_plugins.analysers.csc_pct.design import Columns
from nystkit_plugins.analysers.csc_pct.least_squares import Rows
from nystkit_plugins.analysers.csc_pct.trains import KNOTS, PHASES, SHAPE_SIZE, Trains

MAX_OVERSHOOT = 0.05
"""A shape that passes its turning points by this share has slid as far as it should."""
CORNER_SD = 0.3
"""The jump of velocity to expect where a waveform without a quick phase turns, in amplitudes a
period. A triangle has 4, which any fair recording of one can overrule."""


def restraints(trains: Trains, columns: Columns, noise: float) -> list[Rows]:
    """The equations, weighted against samples whose SD is `noise`."""
    return [
        _damping(trains, columns, noise),
        _anchoring(trains, columns),
        *(
            _rounding(trains, columns, noise, kind)
            for kind, waveform in enumerate(trains.waveforms)
            if not waveform.has_quick_phase
        ),
    ]


def _damping(trains: Trains, columns: Columns, noise: float) -> Rows:
    """Pins the ends of each shape and any abrupt limb, and damps what the data leave open."""
    roots = np.full(columns.target, 1e-4)
    shorter = np.array([min(waveform.durations) for waveform in trains.waveforms])
    roots[columns.times] = noise / shorter[trains.kinds]
    roots[columns.levels] = roots[columns.shapes] = noise
    roots[columns.durations] = 1e-6 / shorter[:, None]
    roots[columns.shapes[:, [0, KNOTS[0] - 1, KNOTS[0], -1]]] = 1e8
    roots[columns.shapes[[waveform.is_abrupt for waveform in trains.waveforms], KNOTS[0] :]] = 1e8
    return Rows(np.arange(columns.target)[:, None], roots[:, None])


def _anchoring(trains: Trains, columns: Columns) -> Rows:
    """Keeps each shape from sliding along its cycles, which fits the samples just as well.

    Only a waveform with a quick phase may slide, until its turning points sit on the corners.
    """
    second = np.arange(SHAPE_SIZE) >= KNOTS[0]
    nearness = np.array([np.abs(1 - PHASES), 1 - np.abs(1 - PHASES)])
    values = []
    for waveform in trains.waveforms:
        shape = waveform.shape
        slopes = np.where(second, np.roll(shape, -1) - shape, shape - np.roll(shape, 1))
        slopes[[0, -1]] = 0
        sliding = waveform.has_quick_phase and np.ptp(shape) < 1 + MAX_OVERSHOOT
        values.append(nearness * slopes * (0 if sliding else 1e3))
    return Rows(np.repeat(columns.shapes, 2, axis=0), np.concatenate(values))


def _rounding(trains: Trains, columns: Columns, noise: float, kind: int) -> Rows:
    """Keeps noise from putting a cusp, and so extra amplitude, where smooth limbs meet."""
    waveform = trains.waveforms[kind]
    out, back = (np.array(KNOTS) - 1) * waveform.period / np.array(waveform.durations)
    # The slope at the first of three points, exact for a parabola.
    slope, inward = np.array([-1.5, 2, -0.5]), np.arange(3)
    points = np.array(
        [[*inward, *(SHAPE_SIZE - 1 - inward)], [*(KNOTS[0] - 1 - inward), *(KNOTS[0] + inward)]]
    )
    values = np.concatenate([out * slope, -back * slope]) * noise / CORNER_SD
    return Rows(
        np.column_stack([columns.shapes[kind, points], np.full(2, columns.target)]),
        np.column_stack([[values, values], -waveform.shape[points] @ values]),
    )
