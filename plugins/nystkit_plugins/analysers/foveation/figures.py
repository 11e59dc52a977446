"""What NAFX saw: the window in the phase plane, and the score of each epoch."""

import numpy as np

from nystkit.figures import Band, Figure, Line, Points, position_label
from nystkit.signal.foveal import RATE_HZ
from nystkit_plugins.analysers.foveation.automatic import Nafx

MAX_POINTS = 1000
CLOSE_UP_WINDOWS = (1.5, 4.0)
"""How far the close-up reaches, in half-widths of the window: position, then velocity."""
MAX_EPOCHS_SHOWN = 400


def typical_epoch(found: Nafx) -> int:
    """Of the epochs nearest the reported window, the one whose NAFX is nearest the mean."""
    position, velocity = found.window
    score = found.score
    differences = (score.velocity_limits_deg_s != velocity, score.position_limits_deg != position)
    return int(np.lexsort((np.abs(score.values[0] - found.means[0]), *differences))[0])


def phase_plane(found: Nafx, axis: str, close_up: bool) -> Figure:
    """Velocity against position in a typical epoch: whole cycles, or what lies near the window."""
    epoch, layout, score = typical_epoch(found), found.layout, found.score
    own = np.flatnonzero(layout.epoch[layout.cycle] == epoch)
    p, limit = score.position_limits_deg[epoch], score.velocity_limits_deg_s[epoch]
    onset_s, end_s = layout.samples[own[[0, -1]]] / RATE_HZ
    x, v = found.motion.position[own] - score.centres_deg[epoch], found.motion.velocity[own]
    shown = np.ones(len(own), dtype=np.bool_)
    if close_up:
        shown = (np.abs(x) <= CLOSE_UP_WINDOWS[0] * p) & (np.abs(v) <= CLOSE_UP_WINDOWS[1] * limit)
    step = int(shown.sum()) // MAX_POINTS + 1
    kept = np.flatnonzero(shown)[::step]
    breaks = np.flatnonzero(np.diff(layout.samples[own[kept]]) > step) + 1
    inside = np.where(score.foveating[own], v, np.nan)
    x, v, inside = (np.insert(values[kept], breaks, np.nan) for values in (x, v, inside))
    return Figure(
        "closeup" if close_up else "window",
        "The foveation window, close up" if close_up else "The foveation window",
        [
            Band([-p, p], [-limit] * 2, [limit] * 2, f"±{p:g} deg, ±{limit:g} deg/s"),
            Line(x, v, name="eye", role="data"),
            Line(x, inside, name="foveation"),
        ],
        position_label(axis, "deg"),
        "Velocity (deg/s)",
        caption="What NAFX counted. Brief exits from the window count too."
        if close_up
        else f"A typical epoch, from {onset_s:.1f} to {end_s:.1f} s. Each loop is a cycle; the "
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
