import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nystkit_plugins.analysers.csc_pct.least_squares import Rows, solve


@given(st.integers(0, 1000), st.integers(4, 30), st.integers(1, 4))
def test_solution_equals_dense_least_squares(seed, local, shared):
    rng = np.random.default_rng(seed)
    size, count = local + shared, 6 * local
    near = rng.integers(local - 2, size=count)
    columns = np.column_stack(
        [near + 2, near, rng.integers(local, size, count), np.tile([size, size + 1], (count, 1))]
    )
    equations = [
        Rows(columns, rng.standard_normal(columns.shape)),
        Rows(np.arange(size)[:, None], np.full((size, 1), 0.1)),
        Rows(np.array([[0, local - 1]]), np.array([[1.0, -1.0]])),
    ]
    blocks = [np.zeros((len(rows.columns), size + 2)) for rows in equations]
    for block, rows in zip(blocks, equations, strict=True):
        np.put_along_axis(block, rows.columns, rows.values, axis=1)
    design, targets = np.hsplit(np.vstack(blocks), [size])
    expected, squares, _, _ = np.linalg.lstsq(design, targets)

    unknowns, misfits, precision = solve(equations, local, shared, 2)
    np.testing.assert_allclose(unknowns, expected[:, 0], atol=1e-8)
    np.testing.assert_allclose(misfits, squares)
    covariance = np.linalg.inv(design.T @ design)[local:, local:]
    np.testing.assert_allclose(np.linalg.inv(precision), covariance, atol=1e-8)
