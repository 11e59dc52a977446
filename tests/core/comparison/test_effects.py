import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from nystkit import NotAssessable
from nystkit.comparison.effects import compare_means, compare_shares, holm
from nystkit.comparison.reliability import reliability


@pytest.mark.parametrize("paired", [True, False])
def test_tests_and_intervals_are_scipys(paired):
    rng = np.random.default_rng(0)
    a, b = rng.normal(10, 1, 8), rng.normal(9, 3, 8 if paired else 13)
    expected = stats.ttest_rel(b, a) if paired else stats.ttest_ind(b, a, equal_var=False)
    effect = compare_means(a, b, paired=paired)
    assert effect.p_value == pytest.approx(expected.pvalue)
    assert effect.difference[1:] == pytest.approx(tuple(expected.confidence_interval()))


def test_the_per_cent_interval_ends_where_the_t_test_turns():
    rng = np.random.default_rng(1)
    a = rng.uniform(5, 20, 9)
    b = a * rng.normal(0.75, 0.1, 9)
    change = compare_means(a, b, paired=True).percent_change
    assert change.value == pytest.approx(100 * (b.sum() / a.sum() - 1))
    for end in change[1:]:
        assert stats.ttest_rel(b, a * (1 + end / 100)).pvalue == pytest.approx(0.05)


@pytest.mark.parametrize("paired", [True, False])
def test_intervals_cover_the_truth(paired):
    rng = np.random.default_rng(2)
    truth = {"percent_change": -25, "standardised": -5 / np.sqrt(10 if paired else 5)}
    effects = [
        compare_means(rng.normal(20, 1, 8), rng.normal(15, 3, 8), paired=paired) for _ in range(500)
    ]
    for name, value in truth.items():
        found = np.array([getattr(effect, name) for effect in effects])
        assert 0.92 < np.mean((found[:, 1] < value) & (value < found[:, 2])) < 0.98
        assert found[:, 0].mean() == pytest.approx(value, rel=0.05)


def test_no_per_cent_without_a_scale():
    assert (
        compare_means(np.array([-1.0, 2, 3]), np.arange(3.0), paired=False).percent_change[0]
        is None
    )
    unbounded = compare_means(np.array([0.0, 0, 9]), np.arange(3.0), paired=False).percent_change
    assert unbounded == (pytest.approx(-200 / 3), None, None)


def test_no_number_from_too_few_or_from_constants():
    for a, b in ((np.arange(2.0), np.arange(2.0) ** 3), (np.arange(5.0), np.arange(5.0) + 0.1)):
        with pytest.raises(NotAssessable):
            compare_means(a, b, paired=True)


@given(st.integers(0, 1000), st.floats(1e-7, 1), st.booleans())
def test_swapping_the_levels_mirrors_the_effect(seed, noise, paired):
    a, b = np.random.default_rng(seed).normal([[10], [12]], noise, (2, 4))
    there, back = compare_means(a, b, paired=paired), compare_means(b, a, paired=paired)
    assert there.p_value == pytest.approx(back.p_value)
    assert there.standardised.low == pytest.approx(-back.standardised.high, rel=1e-3, abs=1e-3)
    assert there.standardised.low < there.standardised.value < there.standardised.high


def test_shares_and_holm_agree_with_statsmodels():
    multitest = pytest.importorskip("statsmodels.stats.multitest")
    proportion = pytest.importorskip("statsmodels.stats.proportion")
    tables = pytest.importorskip("statsmodels.stats.contingency_tables")
    p_values = np.random.default_rng(3).uniform(size=20) ** 4
    assert holm(p_values) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])
    a, b = np.arange(12) < 10, np.arange(12) % 5 == 1
    assert compare_shares(a, b, paired=False).difference[1:] == pytest.approx(
        proportion.confint_proportions_2indep(3, 12, 10, 12, method="newcomb")
    )
    expected = tables.mcnemar([[2, 8], [1, 1]]).pvalue
    assert compare_shares(a, b, paired=True).p_value == pytest.approx(expected)


def test_the_interval_of_paired_shares_covers_the_truth():
    rng = np.random.default_rng(4)
    cells = rng.choice(4, (400, 20), p=[0.25, 0.05, 0.3, 0.4])  # Neither, gained, lost, both.
    found = [compare_shares(c >= 2, c % 2 == 1, paired=True).difference for c in cells]
    assert 0.92 < np.mean([low < -0.25 < high for _, low, high in found]) < 0.99


def test_the_icc_follows_from_the_one_way_anova():
    runs = np.random.default_rng(5).normal(np.arange(6)[:, None], 1, (6, 3))
    f = stats.f_oneway(*runs).statistic
    found = reliability(runs.tolist())
    assert found.icc.value == pytest.approx((f - 1) / (f + 2))
    error = np.sqrt(runs.var(axis=1, ddof=1).mean())
    assert found.detectable_change.value == pytest.approx(2.772 * error, rel=1e-3)


def test_reliability_intervals_cover_the_truth_with_unequal_runs():
    rng = np.random.default_rng(6)
    found = [
        reliability([rng.normal(rng.normal(0, 2), 1, 2 + i % 3) for i in range(10)])
        for _ in range(400)
    ]
    for name, truth in (("icc", 0.8), ("detectable_change", 2.772)):
        ends = [getattr(one, name)[1:] for one in found]
        assert 0.92 < np.mean([low < truth < high for low, high in ends]) < 0.98
