"""Puts quick phases where the trace shows them.

The refit cannot: a quick phase that is out of place looks like a gaze shift, and once the trend
has a break there, no sample is left to pull it back.
"""

import attrs
import numpy as np
from scipy import ndimage

from nystkit import Floats
from nystkit_plugins.analysers.csc_pct.trains import Trains

BEAT_SIZES = (0.45, 1.7)
"""A fast movement between these multiples of the local amplitude may be a quick phase."""


def snap(trains: Trains, x: Floats, sizes: Floats, reach: float) -> Trains:
    """Move each quick phase to the steepest beat-sized movement within `reach` samples, if any."""
    times = trains.times.copy()
    offsets = np.arange(-round(reach) - 1, round(reach) + 2)
    for kind, waveform in enumerate(trains.waveforms):
        if not waveform.has_quick_phase:
            continue
        turns = np.flatnonzero((trains.kinds == kind) & (trains.sides == 1))
        middles = (times[turns] + times[turns + 1]) / 2
        places = np.rint(middles).astype(np.int64)[:, None] + offsets
        half = max(round(waveform.durations[1] / 2), 1)
        falls = x.take(places - half, mode="clip") - x.take(places + half, mode="clip")
        falls *= np.sign(waveform.swing) / sizes.take(places, mode="clip")
        # A level top would leave the choice to noise.
        smooth = ndimage.convolve1d(falls, np.full(half | 1, 1 / (half | 1)), mode="nearest")
        best = np.nan_to_num(smooth).argmax(axis=1)
        rows = np.arange(len(best))
        inside = ~np.isnan(smooth[rows, best - 1] + smooth[rows, (best + 1) % len(offsets)])
        found = inside & (np.abs(offsets[best]) <= round(reach))
        found &= (falls[rows, best] > BEAT_SIZES[0]) & (falls[rows, best] < BEAT_SIZES[1])
        moves = np.where(found, places[rows, best] - middles, 0.0)
        times[turns] += moves
        times[turns + 1] += moves
    return attrs.evolve(trains, times=np.maximum.accumulate(times))
