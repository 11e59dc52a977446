"""Sparse least squares in linear time, for unknowns that are either local in time or global."""

import attrs
import numpy as np

from nystkit import Floats
from nystkit.signal.kernel import kernel
from nystkit_plugins.analysers.csc_pct.trains import Indices


@attrs.frozen(eq=False)
class Rows:
    """Weighted equations: the column and value of each entry, both with shape (rows, entries).

    No column comes twice in a row, unless one of its values is 0.
    """

    columns: Indices
    values: Floats


def solve(
    equations: list[Rows], local: int, shared: int, targets: int
) -> tuple[Floats, Floats, Floats]:
    """Fit the first target by least squares, and find how much of every target cannot be fitted.

    Parameters
    ----------
    local, shared, targets
        The numbers of columns, in this order: unknowns sorted by time, each meeting only its
        neighbours in a row; unknowns that may meet any other; right-hand sides.

    Returns
    -------
    unknowns
        Shape (local + shared,).
    misfits
        The least sum of squares for each target.
    precision
        The inverse covariance of the shared unknowns.
    """
    size = local + shared + targets
    # Each row of the normal matrix is stored from its first entry to the diagonal.
    first = np.where(np.arange(size) < local, np.arange(size), 0)
    for rows in equations:
        _widen(first, rows.columns)
    ends = np.cumsum(np.arange(size) - first + 1)
    base = ends - 1 - np.arange(size)
    matrix = np.zeros(ends[-1])
    for rows in equations:
        _accumulate(matrix, base, rows.columns, rows.values)

    border = np.ascontiguousarray(matrix[base[local:] + np.arange(local)[:, None]])
    _eliminate(matrix, base, first, border)
    rest = np.arange(local, size)
    corner = matrix[base[np.maximum.outer(rest, rest)] + np.minimum.outer(rest, rest)]
    corner -= border.T @ border

    precision, pulls = corner[:shared, :shared], corner[:shared, shared:]
    fitted = np.linalg.solve(precision, pulls)
    misfits = np.diag(corner)[shared:] - (pulls * fitted).sum(axis=0)
    unknowns = border[:, shared] - border[:, :shared] @ fitted[:, 0]
    _substitute(matrix, base, first, unknowns)
    return np.concatenate([unknowns, fitted[:, 0]]), misfits, precision


@kernel
def _widen(first: Indices, columns: Indices) -> None:
    for row in range(columns.shape[0]):
        lowest = columns[row, 0]
        for entry in range(columns.shape[1]):
            lowest = min(lowest, columns[row, entry])
        for entry in range(columns.shape[1]):
            first[columns[row, entry]] = min(first[columns[row, entry]], lowest)


@kernel
def _accumulate(matrix: Floats, base: Indices, columns: Indices, values: Floats) -> None:
    for row in range(columns.shape[0]):
        for a in range(columns.shape[1]):
            i, value = columns[row, a], values[row, a]
            for b in range(a + 1):
                j = columns[row, b]
                matrix[np.uint64(base[max(i, j)] + min(i, j))] += value * values[row, b]


@kernel
def _eliminate(matrix: Floats, base: Indices, first: Indices, border: Floats) -> None:
    """Replace the local block by its Cholesky factor L, and `border` by L's inverse times it."""
    for i in range(border.shape[0]):
        for j in range(first[i], i + 1):
            entry = matrix[base[i] + j]
            rest = entry
            for k in range(max(first[i], first[j]), j):
                rest -= matrix[base[i] + k] * matrix[base[j] + k]
            if j < i:
                rest /= matrix[base[j] + j]
                for column in range(border.shape[1]):
                    border[i, column] -= rest * border[j, column]
            else:
                # Rounding can use up the whole pivot of an unknown that the data leave open.
                rest = np.sqrt(max(rest, 1e-12 * entry))
                for column in range(border.shape[1]):
                    border[i, column] /= rest
            matrix[base[i] + j] = rest


@kernel
def _substitute(matrix: Floats, base: Indices, first: Indices, unknowns: Floats) -> None:
    for i in range(len(unknowns) - 1, -1, -1):
        unknowns[i] /= matrix[base[i] + i]
        for j in range(first[i], i):
            unknowns[j] -= matrix[base[i] + j] * unknowns[i]
