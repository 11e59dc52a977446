"""NAFX of a whole trace, with the tracker's noise allowed for, and its 95% interval."""

import math

import attrs
import numpy as np
from scipy import special

from nystkit import Floats, NotAssessable
from nystkit.segmentation import Segmentation
from nystkit.signal.filters import lowpass
from nystkit.signal.foveal import CUTOFF_HZ, RATE_HZ, VELOCITY_NOISE_GAIN
from nystkit.signal.gaps import true_runs
from nystkit_plugins.analysers.foveation import FoveationParameters
from nystkit_plugins.analysers.foveation.epochs import MIN_CYCLES, MIN_EPOCH_S, epoch_numbers
from nystkit_plugins.analysers.foveation.scoring import (
    LEVELS,
    Layout,
    Motion,
    Score,
    score,
    values_from,
)

MIN_EPOCHS_FOR_INTERVAL = 2
NOISE_SHARE_IN_WINDOW = 0.7
"""Of the noise's variance. The window turns away the samples that noise has moved most."""
NOISE_BIAS = (0.008, 0.008, 0.0015)
"""How far noise may bias each of the three values, for each deg/s of it. It widens the intervals,
since no length of recording averages it away."""
BIASING_NOISE_DEG_S = 1.3
"""A third of the narrowest velocity limit. Past it, noise also lengthens marginal foveations, by
its variance, and the scatter alone understates the error."""
NOISE_SEED = 0


@attrs.frozen(eq=False)
class Nafx:
    """The automatic NAFX of one trace.

    Parameters
    ----------
    spans_s
        The scored cycles, shape (cycles, 2).
    score
        The epochs' windows and values.
    half_widths
        Of the 95% intervals of the `means`.
    """

    spans_s: Floats
    layout: Layout
    motion: Motion
    score: Score
    half_widths: Floats

    @property
    def means(self) -> Floats:
        """NAFX, its position-only variant and the foveation time, each cycle counting once."""
        return _means(self.score.values, self.layout)

    @property
    def window(self) -> tuple[float, float]:
        """The position and velocity limits of the median cycle."""
        limits = self.score.position_limits_deg, self.score.velocity_limits_deg_s
        position, velocity = (
            np.quantile(w[self.layout.epoch], 0.5, method="lower") for w in limits
        )
        return float(position), float(velocity)


def _means(values: Floats, layout: Layout) -> Floats:
    means: Floats = values @ layout.cycle_counts / len(layout.epoch)
    return means


def _half_widths(scored: Score, layout: Layout, version: int, noise_deg_s: float) -> Floats:
    """From the scatter of the epochs, or of the cycles within them if that is more.

    A few epochs can agree by chance, but their mean is no surer than their cycles allow.
    """
    counts, epochs = layout.cycle_counts, len(layout.firsts)
    weights = counts / counts.sum()
    pooled = np.add.reduceat(scored.sums, layout.firsts, axis=1)
    windows = scored.position_limits_deg[layout.epoch], scored.velocity_limits_deg_s[layout.epoch]
    others = counts[layout.epoch] - 1
    # A jackknife: each epoch's values without each of its cycles in turn.
    without = values_from(
        pooled[:, layout.epoch] - scored.sums, others, *windows, version, noise_deg_s
    )
    without -= (np.add.reduceat(without, layout.firsts, axis=1) / counts)[:, layout.epoch]
    within = without**2 @ (weights**2 * (counts - 1) / counts)[layout.epoch]
    half_widths: Floats = special.stdtrit(counts.sum() - epochs, 0.975) * np.sqrt(within)
    means = _means(scored.values, layout)
    if epochs >= MIN_EPOCHS_FOR_INTERVAL:
        between = (scored.values - means[:, None]) ** 2 @ (weights**2 / (1 - weights))
        half_widths = np.maximum(half_widths, special.stdtrit(epochs - 1, 0.975) * np.sqrt(between))
    return half_widths


def _like_noise(count: int, velocity_noise_deg_s: float) -> Floats:
    """Noise as strong as the tracker's, as it comes through the filter."""
    sd = velocity_noise_deg_s * math.sqrt(RATE_HZ) / VELOCITY_NOISE_GAIN
    return lowpass(np.random.default_rng(NOISE_SEED).normal(0, sd, count), RATE_HZ, CUTOFF_HZ)


def automatic_nafx(
    position_deg: Floats,
    segmentation: Segmentation,
    velocity_noise_deg_s: float,
    parameters: FoveationParameters,
    breaks_s: Floats,
) -> Nafx:
    """Score a trace epoch by epoch, at the level of the waveform that foveates best.

    The variance of the noise is taken out of the spreads. What noise does to the choice of samples
    cannot be undone, so the trace is scored again with as much noise added, and gets no NAFX if
    that moves it much.

    Parameters
    ----------
    position_deg
        From `nystkit.signal.foveal.foveal_position`.
    breaks_s
        Times that no epoch may span besides the gaze shifts, such as changes of target.
    """
    cycles, missing = segmentation.cycles, np.isnan(position_deg)
    spans_s = np.column_stack([cycles.onset_s, cycles.end_s])
    spans = np.ceil(spans_s * RATE_HZ - 1e-6).astype(np.intp).clip(0, len(position_deg))
    lost = np.concatenate([[0], np.cumsum(missing)])
    whole = np.flatnonzero((lost[spans[:, 0]] == lost[spans[:, 1]]) & (spans[:, 1] > spans[:, 0]))
    shifts_s = np.concatenate([segmentation.gaze_shifts.mean(axis=1), breaks_s])
    epoch = epoch_numbers(cycles[whole], shifts_s, true_runs(missing) / RATE_HZ, parameters.epoch_s)
    scored = whole[epoch >= 0]
    if not len(scored):
        raise NotAssessable(
            f"no {MIN_EPOCH_S:g} s and {MIN_CYCLES} cycles pass without a blink or a gaze shift"
        )
    layout = Layout.of(spans[scored], epoch[epoch >= 0])
    allowed = parameters.correct_noise * math.sqrt(NOISE_SHARE_IN_WINDOW) * velocity_noise_deg_s
    motion = Motion.of(position_deg, layout, allowed)
    # Where no level foveates they tie, and the side that quick phases land on is taken.
    levels = LEVELS[:: -1 if np.nansum(motion.velocity * motion.velocity**2) > 0 else 1]
    level, best = max(
        ((level, score(motion, layout, level, parameters)) for level in levels),
        key=lambda tried: _means(tried[1].values, layout)[0],
    )
    noise = _like_noise(len(position_deg), velocity_noise_deg_s)
    # Both signs, so that a mirrored trace gets the same answer.
    noisier = (Motion.of(position_deg + s * noise, layout, math.sqrt(2) * allowed) for s in (1, -1))
    changes = [score(m, layout, level, parameters).values[0] - best.values[0] for m in noisier]
    error = math.sqrt(np.square(changes).mean(axis=0) @ layout.cycle_counts**2) / len(scored)
    error *= max(1, velocity_noise_deg_s / BIASING_NOISE_DEG_S) ** 2
    if error > parameters.max_noise_error:
        raise NotAssessable(
            f"the foveations lie so near the window's edge that noise moves NAFX by {error:.3f}; "
            "it takes a longer or less noisy recording"
        )
    half_widths = np.hypot(
        _half_widths(best, layout, parameters.tau_version, allowed),
        np.multiply(NOISE_BIAS, velocity_noise_deg_s),
    )
    return Nafx(spans_s[scored], layout, motion, best, half_widths)
