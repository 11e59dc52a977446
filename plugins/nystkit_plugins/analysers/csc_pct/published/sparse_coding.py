"""The coding step: non-negative activations by locally greedy coordinate descent."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from nystkit import Floats
from nystkit.signal.kernel import kernel

TOLERANCE = 1e-3
"""The smallest change of an activation worth making, in SDs of the signal, as in alphacsc."""


def correlate(x: Floats, atoms: Floats) -> Floats:
    """The product of each atom with the signal at each place, shape (atoms, n - length + 1)."""
    return np.array([signal.oaconvolve(x, atom[::-1], mode="valid") for atom in atoms])


def convolve(activations: Floats, atoms: Floats) -> Floats:
    """The signal that activations of shape (atoms, n - length + 1) stand for, shape (n,)."""
    x = np.zeros(activations.shape[1] + atoms.shape[1] - 1)
    _add_atoms(x, np.ascontiguousarray(activations), np.ascontiguousarray(atoms))
    return x


def sparse_code(x: Floats, atoms: Floats, weight: float, start: Floats) -> Floats:
    """The `z` >= 0 that minimises ``0.5 * sum((convolve(z, atoms) - x)**2) + weight * sum(z)``.

    Parameters
    ----------
    x, atoms, start
        Shapes (n,), (atoms, length) and (atoms, n - length + 1). The descent begins at `start`.
    """
    activations = start.copy()
    overlaps = np.array([[signal.correlate(moved, other) for other in atoms] for moved in atoms])
    pull = correlate(x - convolve(start, atoms), atoms) - weight
    awake = np.ones(-(-pull.shape[1] // atoms.shape[1]), dtype=np.bool_)
    _descend(activations, pull, overlaps, awake, TOLERANCE * float(x.std()))
    return activations


@kernel
def _add_atoms(x: Floats, activations: Floats, atoms: Floats) -> None:
    for k in range(activations.shape[0]):
        for t in range(activations.shape[1]):
            if activations[k, t] != 0:
                for lag in range(atoms.shape[1]):
                    x[t + lag] += activations[k, t] * atoms[k, lag]


@kernel
def _descend(
    activations: Floats, pull: Floats, overlaps: Floats, awake: NDArray[np.bool_], tolerance: float
) -> None:
    """Make the best single change in each block of one atom's length, until no block has one.

    `pull` is minus the objective's gradient. A change moves it only in the neighbouring blocks.
    """
    count, places = activations.shape
    reach = overlaps.shape[2] // 2
    changed = True
    while changed:
        changed = False
        for block in range(len(awake)):
            if not awake[block]:
                continue
            best, atom, place = 0.0, 0, 0
            for k in range(count):
                inverse_energy = 1 / overlaps[k, k, reach]
                for t in range(block * (reach + 1), min((block + 1) * (reach + 1), places)):
                    step = max(pull[k, t] * inverse_energy, -activations[k, t])
                    if abs(step) > abs(best):
                        best, atom, place = step, k, t
            if abs(best) <= tolerance:
                awake[block] = False
                continue
            activations[atom, place] += best
            low, high = max(place - reach, 0), min(place + reach + 1, places)
            for k in range(count):
                near, overlap = pull[k, low:high], overlaps[atom, k, low - place + reach :]
                for t in range(high - low):
                    near[t] -= best * overlap[t]
            awake[max(block - 1, 0)] = awake[min(block + 1, len(awake) - 1)] = changed = True
