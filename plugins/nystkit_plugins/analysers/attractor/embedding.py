"""Delay embedding, and its projection on three principal components (Abadi 2021)."""

import numpy as np

from nystkit import Floats


def delay_vectors(x: Floats, starts: Floats, dimension: int, lag: float) -> Floats:
    """The vectors ``x[s], x[s + lag], ...`` for each start s, interpolated between samples.

    Returns
    -------
    numpy.ndarray
        Shape (len(starts), dimension). A vector that spans a gap or passes an end is all NaN.
    """
    places = starts[:, None] + lag * np.arange(dimension)
    vectors: Floats = np.interp(places, np.arange(len(x)), x, left=np.nan, right=np.nan)
    gaps = np.flatnonzero(np.isnan(x))
    broken = np.searchsorted(gaps, places[:, 0]) != np.searchsorted(gaps, places[:, -1])
    vectors[broken | np.isnan(vectors).any(axis=1)] = np.nan
    return vectors


def principal_components(vectors: Floats, basis: Floats) -> Floats:
    """Project `vectors` on the first three principal components of the valid rows of `basis`.

    Returns
    -------
    numpy.ndarray
        Shape (len(vectors), 3), in the units of the trace.
    """
    known = basis[~np.isnan(basis[:, 0])]
    mean = known.mean(axis=0)
    axes = np.linalg.eigh((known - mean).T @ (known - mean))[1][:, :-4:-1]
    # An eigenvector's sign is arbitrary, and would differ between machines.
    axes *= np.where(axes[0] < 0, -1, 1)
    projected: Floats = (vectors - mean) @ axes
    return projected
