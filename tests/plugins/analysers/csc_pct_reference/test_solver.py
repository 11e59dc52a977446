import sys

import numpy as np
import pytest

import nystkit
from benchmarks.csc_pct_signals import paper_signal, shape
from nystkit_plugins.analysers.csc_pct import PublishedParameters, fit_published
from nystkit_plugins.analysers.csc_pct.published.total_variation import prox_total_variation
from nystkit_plugins.analysers.csc_pct_reference.solver import reference_solver

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:alphacsc")


@pytest.fixture
def reference():
    pytest.importorskip("alphacsc")
    pytest.importorskip("prox_tv")
    return reference_solver()


def frequency():
    time_s = np.arange(800) / 100
    x = 4 * shape(3 * time_s % 1, False) + np.random.default_rng(0).normal(0, 0.03, 800)
    recording = nystkit.Recording.from_arrays(sampling_rate_hz=100, units="deg", left_x=x)
    name = "csc-pct-reference"
    return nystkit.analyse(recording, [name])[name].measure("frequency")


@pytest.mark.parametrize("weight", [1e-3, 0.5, 50, 1e7])
def test_total_variation_step_matches_prox_tv(reference, weight):
    x = paper_signal(0).x
    expected = reference.prox_total_variation(x, weight)
    np.testing.assert_allclose(prox_total_variation(x, weight), expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("mode", "atoms"), [("joint", 1), ("joint", 2), ("initial", 1)])
def test_our_objective_is_within_a_thousandth_of_the_references(reference, mode, atoms):
    signal = paper_signal(2, duration_s=4, rate_hz=250)
    parameters = PublishedParameters(
        mode=mode, atoms=atoms, atom_length_s=1.5 * signal.period_s, trend_weight=12
    )
    ours, theirs = (fit_published(signal.x, 250, parameters, solver=s) for s in (None, reference))
    assert ours.objective[-1] <= 1.001 * theirs.objective[-1]
    assert theirs.objective[-1] < theirs.objective[0]


def test_the_analyser_finds_the_frequency(reference):
    assert frequency().value == pytest.approx(3, rel=0.02)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "prox_tv", None)
    measure = frequency()
    assert measure.status == "failed"
    assert "extra 'reference'" in measure.reason
