"""The dictionary step, and the atoms that it starts from."""

import numpy as np
from scipy import fft, signal

from nystkit import Floats
from nystkit.signal.kernel import kernel

MAX_STEPS = 300
"""Gradient steps in one update, as in alphacsc."""
MIN_CHANGE = 1e-6
"""Atoms have unit norm, so a step that moves them less than this changes nothing that shows."""


def taper(length: int, window: bool) -> Floats:
    """The Tukey window that fades an atom in and out, or ones."""
    return np.maximum(signal.windows.tukey(length), 1e-9) if window else np.ones(length)


def chunk_atoms(runs: list[Floats], count: int, length: int, window: bool, seed: int) -> Floats:
    """Atoms of unit norm cut from random places in the runs, shape (count, length)."""
    rng = np.random.default_rng(seed)
    places = np.array([len(run) - length + 1 for run in runs])
    atoms = np.empty((count, length))
    for atom in atoms:
        run = runs[rng.choice(len(runs), p=places / places.sum())]
        start = rng.integers(len(run) - length + 1)
        # A chunk that the trend took whole would have no direction.
        chunk = run[start : start + length]
        atom[:] = (chunk if chunk.any() else rng.standard_normal(length)) * taper(length, window)
    return np.asarray(atoms / np.linalg.norm(atoms, axis=1, keepdims=True))


def update_atoms(x: Floats, activations: Floats, atoms: Floats, window: bool) -> Floats:
    """Lower ``sum((convolve(activations, atoms) - x)**2)`` over atoms of norm 1 or less.

    The descent is on the atoms before their window, so their ends barely move.
    """
    count, length = atoms.shape
    products, overlaps = np.zeros((count, length)), np.zeros((count, count, 2 * length - 1))
    places, which = np.nonzero(activations.T)
    events = np.array([places, which, activations[which, places]], dtype=np.float64)
    _gather(x, events, products, overlaps)
    size = fft.next_fast_len(2 * length - 1, real=True)
    spectra = fft.rfft(overlaps, size)

    def cost_and_gradient(trial: Floats) -> tuple[float, Floats]:
        mixed = fft.irfft((spectra * fft.rfft(trial, size)).sum(axis=1), size)
        gradient = mixed[:, length - 1 : 2 * length - 1] - products
        return 0.5 * float(np.vdot(trial, gradient - products)), gradient

    freedom = taper(length, window) ** 2
    cost, gradient = cost_and_gradient(atoms)
    step = 1 / max(float(overlaps.max()), np.finfo(float).tiny)
    for _ in range(MAX_STEPS):
        trial = atoms - step * freedom * gradient
        trial /= np.maximum(np.linalg.norm(trial, axis=1, keepdims=True), 1)
        if np.linalg.norm(trial - atoms) < MIN_CHANGE:
            break
        trial_cost, trial_gradient = cost_and_gradient(trial)
        if trial_cost < cost:
            atoms, cost, gradient = trial, trial_cost, trial_gradient
            step *= 1.5
        else:
            step /= 3
    return atoms


@kernel
def _gather(x: Floats, events: Floats, products: Floats, overlaps: Floats) -> None:
    """Sum the signal after each activation, and the products of activations at each lag.

    The rows of `events` are place, atom and size, in order of place.
    """
    length = products.shape[1]
    for i in range(events.shape[1]):
        place, atom, size = int(events[0, i]), int(events[1, i]), events[2, i]
        for lag in range(length):
            products[atom, lag] += size * x[place + lag]
        for j in range(i, events.shape[1]):
            lag, other = int(events[0, j]) - place, int(events[1, j])
            if lag >= length:
                break
            overlaps[atom, other, length - 1 + lag] += size * events[2, j]
            if j > i:
                overlaps[other, atom, length - 1 - lag] += size * events[2, j]
