"""What NAFX saw: the window in the phase plane, and the score of each epoch."""

import numpy as np

from nystkit.figures import Band, Figure, Line, Points, position_label
from nystkit.signal.foveal import RATE_HZ
from nystkit_plugins.analysers.foveation.automatic import Nafx

MAX_POINTS = 1200
MAX_EPOCHS_SHOWN = 400


def typical_epoch(found: Nafx) -> int:
    """The epoch whose NAFX is nearest the mean, short epochs aside."""
    counts = found.layout.cycle_counts
    distance = np.abs(found.score.values[0] - found.means[0])
    return int(np.argmin(np.where(counts >= np.median(counts), distance, np.inf)))


def phase_plane(found: Nafx, axis: str) -> Figure:
    """Velocity against position in a typical epoch, with its window."""
    epoch, layout, score = typical_epoch(found), found.layout, found.score
    own = np.flatnonzero(layout.epoch[layout.cycle] == epoch)
    own = own[:: len(own) // MAX_POINTS + 1]
    x = found.motion.position[own] - score.centres_deg[epoch]
    v = found.motion.velocity[own].copy()
    v[1:][np.diff(layout.samples[own]) > np.diff(own)] = np.nan
    p, limit = score.position_limits_deg[epoch], score.velocity_limits_deg_s[epoch]
    onset_s, end_s = layout.samples[own[[0, -1]]] / RATE_HZ
    return Figure(
        "window",
        "The foveation window",
        [
            Band([-p, p], [-limit] * 2, [limit] * 2, f"±{p:g} deg, ±{limit:g} deg/s"),
            Line(x, v, name="eye", role="data"),
            Line(x, np.where(score.foveating[own], v, np.nan), name="foveation"),
        ],
        position_label(axis, "deg"),
        "Velocity (deg/s)",
        caption=f"A typical epoch, from {onset_s:.1f} to {end_s:.1f} s. Each loop is a cycle; the "
        "longer it stays within the window, the higher NAFX.",
    )


def over_time(found: Nafx) -> Figure:
    """Each epoch's NAFX, and their mean."""
    shown = slice(None, None, len(found.layout.firsts) // MAX_EPOCHS_SHOWN + 1)
    onsets_s = found.spans_s[found.layout.firsts, 0]
    return Figure(
        "epochs",
        "NAFX over time",
        [
            Points(onsets_s[shown], found.score.values[0, shown], name="epoch"),
            Line(
                found.spans_s[[0, -1], [0, 1]], [found.means[0]] * 2, name="mean", role="reference"
            ),
        ],
        "Time (s)",
        "NAFX",
        caption="Each epoch is scored in a window of its own. A trend suggests fatigue, a change "
        "of gaze or alternating nystagmus.",
    )
