import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import linalg, optimize

from benchmarks.csc_pct_signals import atom_rho, paper_signal
from nystkit import InputError, UsageError
from nystkit_plugins.analysers.csc_pct import PublishedParameters, fit_published
from nystkit_plugins.analysers.csc_pct.published.dictionary import update_atoms
from nystkit_plugins.analysers.csc_pct.published.sparse_coding import sparse_code
from nystkit_plugins.analysers.csc_pct.published.total_variation import prox_total_variation

SIGNAL = paper_signal(0, duration_s=5)


def solve(x=SIGNAL.x, **settings):
    settings = {"atom_length_s": 1.5 * SIGNAL.period_s, "trend_weight": 50} | settings
    return fit_published(x, 1000, PublishedParameters(**settings))


@given(arrays(float, st.integers(1, 40), elements=st.floats(-100, 100)), st.floats(0, 300))
def test_total_variation_step_meets_the_conditions_of_optimality(x, weight):
    y = prox_total_variation(x, weight)
    dual, steps = np.cumsum(y - x), np.diff(y)
    assert dual[-1] == pytest.approx(0, abs=1e-8)
    assert np.all(np.abs(dual) <= weight + 1e-8)
    jumps = np.abs(steps) > 1e-8
    np.testing.assert_allclose(dual[:-1][jumps], weight * np.sign(steps[jumps]), atol=1e-8)


def test_sparse_coding_reaches_the_minimum_of_a_general_solver():
    rng = np.random.default_rng(0)
    x, atoms = rng.standard_normal(60), rng.standard_normal((2, 9)) / 3
    matrix = np.hstack([linalg.convolution_matrix(atom, 52) for atom in atoms])

    def cost(z):
        rest = matrix @ z - x
        return 0.5 * rest @ rest + 0.4 * z.sum(), matrix.T @ rest + 0.4

    best = optimize.minimize(cost, np.zeros(104), jac=True, bounds=[(0, None)] * 104)
    found = sparse_code(x, atoms, 0.4, np.zeros((2, 52)))
    assert found.min() >= 0
    assert cost(found.ravel())[0] == pytest.approx(best.fun, rel=1e-4)


def test_dictionary_step_recovers_two_overlapping_atoms():
    rng = np.random.default_rng(1)
    atoms = rng.standard_normal((2, 12)) / 6
    activations = rng.random((2, 300)) * (rng.random((2, 300)) < 0.1)
    x = sum(map(np.convolve, activations, atoms))
    found = update_atoms(x, activations, np.zeros((2, 12)), window=False)
    np.testing.assert_allclose(found, atoms, atol=1e-4)


def test_fitting_the_trend_jointly_recovers_the_waveform_and_leaving_it_out_does_not():
    def score(mode, seed):
        signal = paper_signal(seed, 0)
        found = solve(signal.x, mode=mode, atom_length_s=1.5 * signal.period_s, max_iterations=20)
        return atom_rho(signal.waveform, found.atoms[0])

    joint, none = (np.median([score(m, seed) for seed in range(7)]) for m in ("joint", "none"))
    assert joint > 0.95 > none


def test_modes_treat_the_trend_as_the_paper_says():
    first = prox_total_variation(SIGNAL.x, 50)
    assert not solve(mode="none", max_iterations=2).trend.any()
    np.testing.assert_array_equal(solve(mode="initial", max_iterations=2).trend, first)
    assert np.abs(solve(max_iterations=2).trend - first).max() > 0.1


def test_objective_is_equation_4_and_never_rises():
    found = solve(atoms=3, max_iterations=15)
    nystagmus = sum(map(np.convolve, found.activations, found.atoms))
    expected = (
        0.5 * np.sum((nystagmus + found.trend - SIGNAL.x) ** 2)
        + found.sparsity_weight * found.activations.sum()
        + 50 * np.abs(np.diff(found.trend)).sum()
    )
    assert found.objective[-1] == pytest.approx(expected)
    assert np.all(np.diff(found.objective) <= 0)
    assert np.all(np.linalg.norm(found.atoms, axis=1) <= 1 + 1e-12)


def test_a_sparsity_ratio_of_one_leaves_no_activation():
    assert not solve(sparsity_ratio=1).activations.any()
    assert solve(sparsity_ratio=0.9).activations.any()


def test_trend_ratio_follows_the_authors_rule():
    found = solve(trend_weight=None, trend_ratio=0.1, max_iterations=1)
    expected = 0.1 * np.abs(np.diff(SIGNAL.x)).max() * SIGNAL.x.std()
    assert found.trend_weight == pytest.approx(expected)


def test_no_atom_spans_a_gap():
    x = SIGNAL.x.copy()
    x[2000:2100] = np.nan
    found = solve(x)
    np.testing.assert_array_equal(np.isnan(found.nystagmus + found.trend), np.isnan(x))
    assert not found.activations[:, 2001 - found.atoms.shape[1] : 2100].any()


@pytest.mark.parametrize("x", [np.ones(5000), np.full(5000, np.nan), np.arange(50.0)])
def test_a_trace_without_room_for_an_atom_is_refused(x):
    with pytest.raises(InputError, match="flat or has no stretch"):
        solve(x)


@pytest.mark.parametrize("wrong", [{"mode": "both"}, {"atom_length_s": None}, {"trend_ratio": 1}])
def test_wrong_settings_are_named(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        solve(**wrong)
