"""Turns the swings of a nystagmus into its cycles, phases and foveation periods."""

import attrs
import numpy as np
from numpy.typing import NDArray

from nystkit.recording import Floats
from nystkit.segmentation.amplitude import shared_error, swing_sizes
from nystkit.segmentation.model import Cycles, Segmentation
from nystkit.segmentation.oscillation import MAX_LENGTH_RATIO, Oscillation
from nystkit.segmentation.samples import Samples, median, robust_sd, share_within
from nystkit.segmentation.shifts import least_shift
from nystkit.signal.gaps import runs_to_mask, true_runs

MAIN_SEQUENCE_POWER = 0.3
"""A saccade's duration grows with about this power of its size."""
LEAST_IMBALANCE = 0.35
IMBALANCE_SD = 4.0
"""A cycle that ends this share of its size from where it began, and this many SD further than the
others do, holds a gaze shift too small or too slow to have been seen."""
MIN_WHOLE_CYCLES = 8
MOST_HIDDEN_SHARE = 0.2
"""With fewer whole cycles than that, summaries also use those hidden for up to this share."""
LONE_BEAT_SHARE = 0.5
PAUSE_SHARE = 0.03
"""Of the typical quick phase's peak velocity: what marks one outside a cycle, and what is none."""
FOVEATION_SHARE = 0.1
"""The slowest tenth of a slow phase is its foveation (Dunn et al. 2019)."""
LATENESS_COST = 0.4
"""Of the mean speed. Where no part is clearly slowest, foveation follows the quick phase."""
CAP_SHARE = 0.25
"""A pendular turning point is the centre of this share of the swing nearest to it."""
FLATTER_RATIO = 1.1
"""The eye foveates at the turning point where it dwells this much longer."""


@attrs.frozen(eq=False)
class _Cut:
    """Cycles of two swings each, and their beats. Times are in samples.

    Parameters
    ----------
    swings
        The first swing of each cycle.
    marks
        A row for each cycle: its onset, then the start and end of each quick phase, or its end.
    lead_ins
        The movement that fixes each cycle's onset, and must be seen too: the quick phase before.
    """

    swings: NDArray[np.intp]
    marks: Floats
    lead_ins: Floats
    directions: Floats


def _cut_jerk(found: Oscillation, sizes: Floats) -> _Cut:
    swings, quick = found.swings, found.is_quick
    edges = np.where(quick[:, None], found.quick.quick_phase(), found.slow.quick_phase())
    stretch = (sizes / median(sizes[found.averaged])).clip(0.1, 10) ** MAIN_SEQUENCE_POWER
    spans = swings.centres[:, None] + edges * stretch[:, None]
    first = np.flatnonzero(quick[:-2] & ~quick[1:-1] & quick[2:])
    between = [spans[first + 1]] if found.family == "bidirectional_jerk" else []
    marks = np.column_stack([spans[first, 1], *between, spans[first + 2]])
    return _Cut(first + 1, marks, spans[first], np.sign(swings.sizes[first]))


def _cut_pendular(found: Oscillation) -> _Cut:
    swings, y = found.swings, found.smooth
    near = np.abs(np.concatenate([swings.sizes[:1], swings.sizes, swings.sizes[-1:]]))
    depth = CAP_SHARE * np.minimum(near[:-1], near[1:])
    bounds = np.ceil(swings.middles).astype(np.intp).clip(swings.turns[:-1] + 1, swings.turns[1:])
    outer = (2 * swings.turns[[0, -1]] - bounds[[0, -1]] + 1).clip(0, len(y))
    bounds = np.concatenate([np.minimum(outer[:1], swings.turns[0]), bounds, outer[1:]])
    places = np.arange(bounds[0], bounds[-1])
    owner = np.repeat(np.arange(len(depth)), np.diff(bounds))
    weights = (1 - np.abs(y[places] - y[swings.turns][owner]) / depth[owner]).clip(0)
    dwells = np.bincount(owner, weights).astype(np.float64)
    turns = np.bincount(owner, weights * places) / dwells
    flatter = median(dwells[1::2]) > FLATTER_RATIO * median(dwells[::2])
    first = np.arange(int(flatter), len(turns) - 2, 2)
    marks = np.column_stack([turns[first], turns[first + 2]])
    return _Cut(first, marks, marks[:, :1] - np.array([found.sd, 0]), np.zeros(len(first)))


def _foveations(found: Oscillation, slow_phases: Floats) -> Floats:
    lengths = np.diff(slow_phases)
    if found.family == "pendular" or not len(slow_phases):
        around: Floats = slow_phases[:, :1] + lengths * np.array([-0.5, 0.5]) * FOVEATION_SHARE
        return around
    phases = np.linspace(0, 1, 51)
    paths = found.level[np.round(slow_phases[:, :1] + lengths * phases).astype(np.intp)]
    ways = np.sign(paths[:, 25:].sum(axis=1) / 26 - paths[:, :25].mean(axis=1))
    mean = np.polynomial.Polynomial.fit(phases, ways @ paths, 4)
    starts = np.linspace(0, 1 - FOVEATION_SHARE, 19)
    travel = np.abs(mean(starts + FOVEATION_SHARE) - mean(starts))
    start = starts[np.argmin(travel + LATENESS_COST * travel.mean() * starts)]
    spans: Floats = slow_phases[:, :1] + lengths * np.array([start, start + FOVEATION_SHARE])
    return spans


def _phases(marks: Floats) -> tuple[Floats, Floats]:
    """The slow and the quick phases between the marks of some cycles."""
    spans = np.stack([marks[:, :-1], marks[:, 1:]], axis=-1)
    return spans[:, ::2].reshape(-1, 2), spans[:, 1::2].reshape(-1, 2)


def _with_lone_beats(beats: Floats, found: Oscillation) -> Floats:
    """Add the quick phases of a jerk that end no sound cycle, as at the ends of a trace."""
    swings, velocity = found.swings, np.diff(found.smooth)
    ways = np.sign(swings.sizes) * np.where(found.is_quick, 1, -1)
    along = velocity * np.repeat(ways, np.diff([0, *swings.turns[1:-1], len(velocity)]))
    usual = median(np.maximum.reduceat(along, swings.turns)[found.averaged])
    runs = true_runs(along > LONE_BEAT_SHARE * usual).astype(np.float64)
    marked = runs_to_mask(np.round(beats).astype(np.intp), len(velocity))
    runs = runs[share_within(marked, runs[:, 0], runs[:, 1] - 1) == 0]
    spans = runs.mean(axis=1)[:, None] + found.quick.quick_phase()
    spans = spans[(spans[:, 0] >= found.sd) & (spans[:, 1] <= len(velocity) - found.sd)]
    # Two saccades in one swing put its centre on the pause between them.
    paused = along[beats.mean(axis=1).astype(np.intp).clip(0, len(along) - 1)] < PAUSE_SHARE * usual
    both: Floats = np.unique(np.vstack([beats[~paused], spans]), axis=0)
    return both[both[:, 0] >= np.append(-np.inf, both[:-1, 1])]


def with_cycles(result: Segmentation, found: Oscillation, samples: Samples) -> Segmentation:
    """The segmentation with the cycles and phases of its nystagmus."""
    sizes = swing_sizes(found, samples)
    cut = _cut_pendular(found) if found.family == "pendular" else _cut_jerk(found, sizes)
    one, two = sizes[cut.swings], sizes[cut.swings + 1]
    lengths = cut.marks[:, -1] - cut.marks[:, 0]
    imbalance = (one - two) / ((one + two) / 2)
    imbalance -= median(imbalance)
    sound = (
        (np.abs(np.log(lengths.clip(1) / found.length)) < np.log(MAX_LENGTH_RATIO))
        & (np.diff(cut.marks) > 0).all(axis=1)
        & (np.abs(imbalance) <= max(LEAST_IMBALANCE, IMBALANCE_SD * robust_sd(imbalance)))
        & (cut.marks[:, 0] >= FOVEATION_SHARE / 2 * lengths)
        & (cut.marks[:, -1] <= len(samples.x) - 1)
    )
    hidden = share_within(found.hidden, cut.lead_ins[:, 0] - found.sd, cut.marks[:, -1] + found.sd)
    whole = sound & (hidden == 0)
    measured = whole if whole.sum() >= MIN_WHOLE_CYCLES else sound & (hidden <= MOST_HIDDEN_SHARE)
    slow_phases, quick_phases = _phases(cut.marks[whole])
    if found.family != "pendular":
        beats = np.unique(np.vstack([cut.lead_ins[sound], _phases(cut.marks[sound])[1]]), axis=0)
        if found.family == "jerk":
            beats = _with_lone_beats(beats, found)
        seen = share_within(found.hidden, beats[:, 0] - found.sd, beats[:, 1] + found.sd) == 0
        quick_phases = beats[seen]
    rate_hz = samples.rate_hz
    cycles = Cycles(
        cut.marks[:, 0] / rate_hz, cut.marks[:, -1] / rate_hz, (one + two) / 2, cut.directions
    )
    return attrs.evolve(
        result,
        family=found.family,
        carrier=found.gaze_shifts.taken_from(samples.x) - found.level if found.riding else None,
        frequency_hz=rate_hz / (median(lengths[measured]) if measured.any() else found.length),
        amplitude_error=shared_error(found, samples),
        # A saccade must outrun the oscillation to be told from it.
        smallest_saccade=max(result.smallest_saccade, least_shift(found.quick, samples.rate_hz)),
        measured_slow_phases=_phases(cut.marks[measured])[0] / rate_hz,
        cycles=cycles[whole],
        measured=cycles[measured],
        slow_phases=slow_phases / rate_hz,
        quick_phases=quick_phases / rate_hz,
        foveations=_foveations(found, slow_phases) / rate_hz,
    )
