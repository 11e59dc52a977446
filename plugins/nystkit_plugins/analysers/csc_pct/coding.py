"""Sparse coding with stretch: the best way to lay cycles end to end, by dynamic programming.

It works on velocity, where the trend is small and a gap or gaze shift is only a lack of evidence.
Scores are in units of one clean cycle's energy, so they do not depend on the size of the trace.
"""

import numpy as np

from nystkit import Floats
from nystkit.signal.cycle_scale import bin_means
from nystkit.signal.kernel import kernel
from nystkit.signal.noise import MAD_TO_SD
from nystkit_plugins.analysers.csc_pct.trains import Indices, Trains, Waveform

CELLS = 24
"""Places in a typical cycle at which another may start. The refit then moves them freely."""
LENGTHS = np.arange(9, 61)
"""The lengths that a cycle may have, in cells: from 0.4 to 2.5 periods."""
MIN_VARIATION = 1 / CELLS
"""Cycle lengths come in whole cells, so even regular ones seem to vary by this share."""
MIN_DOUBT = 0.08
"""The variance of a cycle's gain on a trace without noise. It makes a clean cycle worth six
log-likelihoods, about the odds against a gaze shift of just that size and time."""
START_COST = 2.0
"""Of a train. Two saccades that happen to look like beats cannot pay it."""
CARRY_ON = 0.02
"""Gained for each period, so that a train runs on where the data neither show nor deny it."""
MAX_GAIN = 1.2
"""A larger movement scores no better, since it may as well be a gaze shift."""
DENIAL = 3.0
"""A cycle that the data deny loses this many times its score: a beat that is seen might be a gaze
shift, but nothing hides a missing one."""
SPEED_MARGIN = 0.75
"""A velocity this far outside the waveforms' range, as a share of it, is not nystagmus."""


def code(
    x: Floats, sizes: Floats, waveforms: tuple[Waveform, ...], period: float, variation: float
) -> Trains | None:
    """Find the cycles of each waveform in `x`, or None if there are none.

    Parameters
    ----------
    x, sizes
        Positions, NaN in gaps and gaze shifts, and the rough amplitude around each. Shape (n,).
    period, variation
        The usual length of a cycle in samples, and its SD as a share of that.
    """
    cell, longest = period / CELLS, int(LENGTHS[-1])
    steps = np.diff(x, prepend=x[0]) / sizes
    seen = ~np.isnan(steps)
    path = np.cumsum(np.where(seen, steps, 0.0))
    velocity = np.diff(bin_means(path, cell, 1))
    weight = np.diff(bin_means(np.cumsum(seen, dtype=np.float64), cell, 1)) / cell

    atoms = np.array([_atoms(waveform, cell) for waveform in waveforms])
    stretch = LENGTHS * cell / np.array([[waveform.period] for waveform in waveforms])
    typical = atoms[np.arange(len(atoms)), :, np.abs(stretch - 1).argmin(axis=1)]
    units = (typical**2).sum(axis=1)
    noise = np.median(np.abs(np.diff(velocity, 2)[weight[1:-1] > 0.5])) * MAD_TO_SD / 20**0.5
    doubt = MIN_DOUBT + noise**2 * (np.diff(typical) ** 2).sum(axis=1) / units**2
    # Lengths follow Student's t with 4 degrees of freedom; a score is 2 * doubt log-likelihoods.
    oddness = 2.5 * np.log1p((np.log(stretch) / max(variation, MIN_VARIATION)) ** 2 / 4)
    priors = CARRY_ON * stretch - 2 * doubt[:, None] * oddness
    margin = SPEED_MARGIN * np.ptp(typical) + 5 * noise
    plausible = (velocity > typical.min() - margin) & (velocity < typical.max() + margin)
    # The padding lets cycles reach past both ends.
    evidence = np.zeros((2, len(velocity) + longest + 2 * CELLS))
    evidence[:, longest + CELLS : -CELLS] = np.array([velocity, 1 - weight]) * plausible
    evidence[1, longest + CELLS : -CELLS] += ~plausible
    evidence[1, : longest + CELLS] = evidence[1, -CELLS:] = 1

    states = (len(waveforms) + 1, evidence.shape[1] + 1)
    choices = np.zeros((2, *states), dtype=np.int64)
    _search(
        evidence,
        atoms,
        np.array([(atoms**2).sum(axis=1), priors]),
        np.array([units, START_COST + 20 * (doubt - MIN_DOUBT)]),
        np.zeros(states),
        choices,
        np.zeros((2, len(LENGTHS))),
    )
    cycles = _trace_back(choices)
    onsets, ends = (cycles[:, :2].T - longest - CELLS + 0.5) * cell - 0.5
    inside = (ends > 0) & (onsets < len(x) - 1)
    if not inside.any():
        return None
    return _trains(onsets[inside], ends[inside], cycles[inside, 2], waveforms, sizes)


def _second_limb(waveform: Waveform, lengths: Floats) -> Floats:
    """How long it lasts in cycles of these lengths. The briefer it is, the less it stretches."""
    back = waveform.durations[1]
    stretched = back * (lengths / waveform.period) ** min(2 * back / waveform.period, 1)
    return np.asarray(np.minimum(stretched, 0.9 * lengths))


def _atoms(waveform: Waveform, cell: float) -> Floats:
    """Velocities for unit swing, shape (longest, lengths), counted back from the cycle's end."""
    lengths = LENGTHS * cell
    back = np.arange(LENGTHS[-1] + 1)[:, None]
    times = (lengths - (back + np.array([-1, 0, 1])[:, None, None] / 3) * cell) % lengths
    positions = waveform.sample(times, lengths - _second_limb(waveform, lengths), lengths)
    velocities = -np.diff(positions.mean(axis=0), axis=0) / abs(waveform.swing)
    return np.where(back[:-1] < LENGTHS, velocities, 0.0)


@kernel
def _search(
    evidence: Floats,
    atoms: Floats,
    tables: Floats,
    units: Floats,
    scores: Floats,
    choices: Indices,
    sums: Floats,
) -> None:
    """Score each cell as the end of a cycle of each waveform, and (last state) as outside a train.

    `evidence` holds each cell's velocity and unseen share; `tables` the energy and the prior score
    of each waveform and length. `choices` gets the best length, and the state before it.
    """
    count, longest, options = atoms.shape
    shortest = longest - options + 1
    products, energies = sums[0], sums[1]
    for end in range(longest, scores.shape[1]):
        scores[count, end] = scores[count, end - 1]
        choices[0, count, end], choices[1, count, end] = 1, count
        for kind in range(count):
            unit = units[0, kind]
            for option in range(options):
                products[option], energies[option] = unit, unit + tables[0, kind, option]
            for back in range(longest):
                velocity, unseen = evidence[0, end - 1 - back], evidence[1, end - 1 - back]
                for option in range(options):
                    products[option] += velocity * atoms[kind, back, option]
                if unseen > 1e-6:
                    for option in range(options):
                        energies[option] -= unseen * atoms[kind, back, option] ** 2
            best = -np.inf
            for option in range(options):
                # The best gain, drawn towards 1 as by one more cycle, is in this closed form.
                product = min(max(products[option], 0.0), MAX_GAIN * energies[option])
                score = product**2 / energies[option] - unit
                score = min(score, DENIAL * score) + unit * tables[1, kind, option]
                onset = end - shortest - option
                going = scores[kind, onset] if onset >= longest else -np.inf
                fresh = scores[count, onset] - unit * units[1, kind]
                if score + max(going, fresh) > best:
                    best = score + max(going, fresh)
                    choices[0, kind, end] = shortest + option
                    choices[1, kind, end] = kind if going >= fresh else count
            scores[kind, end] = best
            if best > scores[count, end]:
                scores[count, end] = best
                choices[0, count, end], choices[1, count, end] = 0, kind


def _trace_back(choices: Indices) -> Indices:
    """The onset, end and waveform of each cycle on the best path, shape (n, 3)."""
    outside = state = choices.shape[1] - 1
    end, cycles = choices.shape[2] - 1, []
    while end >= LENGTHS[-1]:
        length, before = choices[:, state, end].tolist()
        if state != outside:
            cycles.append((end - length, end, state))
        end, state = end - length, before
    return np.array(cycles[::-1], dtype=np.int64).reshape(-1, 3)


def _trains(
    onsets: Floats,
    ends: Floats,
    kinds: Indices,
    waveforms: tuple[Waveform, ...],
    sizes: Floats,
) -> Trains:
    used, kinds = np.unique(kinds, return_inverse=True)
    waveforms = tuple(waveforms[kind] for kind in used)
    starts = np.append(True, (onsets[1:] != ends[:-1]) | (np.diff(kinds) != 0))
    turns = np.empty(len(ends))
    for kind, waveform in enumerate(waveforms):
        own = kinds == kind
        turns[own] = ends[own] - _second_limb(waveform, (ends - onsets)[own])

    kept = np.column_stack([starts, np.ones((len(ends), 2), dtype=np.bool_)])
    times = np.column_stack([onsets, turns, ends])[kept]
    cycle, place = np.nonzero(kept)
    sides = place % 2
    swings = np.sign([waveform.swing for waveform in waveforms])[kinds[cycle]]
    levels = swings * (sides - 0.5) * sizes[times.astype(np.int64).clip(0, len(sizes) - 1)]
    return Trains(waveforms, times, levels, kinds[cycle], sides, np.append(place[1:] > 0, False))
