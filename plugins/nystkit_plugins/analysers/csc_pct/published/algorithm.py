"""The alternation of Algorithm 1, over any solver of its three steps."""

from collections.abc import Callable

import attrs
import numpy as np
from numpy.typing import ArrayLike

from nystkit import Floats, InputError, UsageError
from nystkit.signal.gaps import map_runs, valid_runs
from nystkit_plugins.analysers.csc_pct.parameters import PublishedParameters
from nystkit_plugins.analysers.csc_pct.published.dictionary import chunk_atoms, update_atoms
from nystkit_plugins.analysers.csc_pct.published.sparse_coding import (
    convolve,
    correlate,
    sparse_code,
)
from nystkit_plugins.analysers.csc_pct.published.total_variation import prox_total_variation
from nystkit_plugins.analysers.csc_pct.samples import as_trace

PAPER_TREND_RATIO = 0.05


@attrs.frozen
class Solver:
    """The three steps. Each has the arguments of its default."""

    prox_total_variation: Callable[[Floats, float], Floats] = prox_total_variation
    sparse_code: Callable[[Floats, Floats, float, Floats], Floats] = sparse_code
    update_atoms: Callable[[Floats, Floats, Floats, bool], Floats] = update_atoms


@attrs.frozen(eq=False)
class Solution:
    """What Algorithm 1 returns, in the units of the signal and with the penalties' shrinkage.

    Parameters
    ----------
    atoms, activations
        Shapes (atoms, length) and (atoms, n - length + 1). An activation marks an atom's start.
    nystagmus, trend
        Shape (n,). NaN in gaps, and in stretches shorter than an atom.
    sparsity_weight, trend_weight
        The two penalties that were used.
    objective
        Equation 4 of the paper after each iteration.
    """

    atoms: Floats
    activations: Floats
    nystagmus: Floats
    trend: Floats
    sparsity_weight: float
    trend_weight: float
    objective: Floats


def fit_published(
    x: ArrayLike,
    sampling_rate_hz: float,
    parameters: PublishedParameters,
    *,
    start: Floats | None = None,
    solver: Solver | None = None,
) -> Solution:
    """Algorithm 1 of Lalanne et al. (2020): learn atoms, their activations and a trend.

    Parameters
    ----------
    x
        Positions, shape (n,). The stretches between NaN share the atoms and nothing else.
    parameters
        They must give `atom_length_s`, unless `start` does.
    start
        The first atoms, shape (atoms, length). By default, chunks of the detrended signal.
    solver
        Another implementation of the three steps.
    """
    x, solver = as_trace(x, sampling_rate_hz), solver or Solver()
    length = _atom_length(parameters, sampling_rate_hz, start)
    x = map_runs(x, lambda run: run, length)
    runs = valid_runs(x).tolist()
    if not runs or np.nanmin(x) == np.nanmax(x):
        raise InputError(
            f"the trace is flat or has no stretch of {length / sampling_rate_hz:g} s without a gap",
            "Shorten atom_length_s, or give a trace with more signal.",
        )
    trend_weight = parameters.trend_weight or _authors_weight(x, parameters.trend_ratio)

    def fit_trend(rest: Floats) -> Floats:
        return map_runs(rest, lambda run: solver.prox_total_variation(run, trend_weight))

    trend = 0 * x if parameters.mode == "none" else fit_trend(x)
    target = np.nan_to_num(x - trend)
    pieces = [target[first:stop] for first, stop in runs]
    if start is None:
        start = chunk_atoms(pieces, parameters.atoms, length, parameters.window, parameters.seed)
    atoms = start / np.linalg.norm(start, axis=1, keepdims=True)
    weight = parameters.sparsity_ratio * max(abs(correlate(p, atoms).max()) for p in pieces)

    activations = np.zeros((len(atoms), len(x) - length + 1))
    objective = []
    for _ in range(parameters.max_iterations):
        previous = activations.copy()
        for first, stop in runs:
            within = activations[:, first : stop - length + 1]
            within[:] = solver.sparse_code(target[first:stop], atoms, weight, within)
        if parameters.mode == "joint":
            trend = fit_trend(x - convolve(activations, atoms))
            target = np.nan_to_num(x - trend)
        atoms = solver.update_atoms(target, activations, atoms, parameters.window)
        nystagmus = convolve(activations, atoms)
        objective.append(
            0.5 * np.sum((target - nystagmus) ** 2)
            + weight * activations.sum()
            + trend_weight * np.nansum(np.abs(np.diff(trend)))
        )
        if np.abs(activations - previous).max() <= parameters.tolerance * activations.max():
            break
    return Solution(
        atoms, activations, nystagmus + 0 * x, trend, weight, trend_weight, np.array(objective)
    )


def _atom_length(
    parameters: PublishedParameters, sampling_rate_hz: float, start: Floats | None
) -> int:
    if start is not None:
        if start.ndim != 2 or not (np.linalg.norm(start, axis=1) > 0).all():
            raise UsageError("start is not a table of atoms", "Give one atom a row, none all zero.")
        return int(start.shape[1])
    length = round((parameters.atom_length_s or 0) * sampling_rate_hz)
    if length < 3:
        raise UsageError(
            f"atom_length_s is {parameters.atom_length_s}, under three samples",
            "Set it to about 1.5 periods of the nystagmus.",
        )
    return length


def _authors_weight(x: Floats, ratio: float | None) -> float:
    """The authors scale the ratio by the raw signal's largest step, then divide `x` by its SD."""
    return float((ratio or PAPER_TREND_RATIO) * np.nanmax(np.abs(np.diff(x))) * np.nanstd(x))
