"""Three sites with different trackers, from exported files to the pooled comparison."""

import polars as pl
import pytest


@pytest.fixture(scope="module")
def study(tmp_path_factory, repository, run_doc):
    folder = tmp_path_factory.mktemp("study")
    run_doc(repository / "docs" / "multi-site-tutorial.md", folder)
    return folder


def _table(study, name):
    return pl.read_csv(study / "results/comparisons" / name, separator="\t", null_values="n/a")


def test_the_planted_fall_in_intensity_is_recovered(study):
    effects = _table(study, "by-session.tsv").filter(analyser="clinical")
    (intensity,) = effects.filter(measure="intensity").to_dicts()
    assert (intensity["reference"], intensity["n_level"]) == ("pre", 12)
    assert intensity["percent_change"] == pytest.approx(-25, abs=2)
    assert intensity["p_holm"] < 0.001
    assert abs(effects.filter(measure="frequency")["percent_change"].item()) < 2


@pytest.mark.parametrize(
    ("measure", "column", "bound"),
    [
        ("frequency", "percent_change", 2),
        ("amplitude", "percent_change", 5),
        ("permutation_entropy", "difference", 0.03),
    ],
)
def test_no_site_has_an_effect(study, measure, column, bound):
    effects = _table(study, "by-site.tsv").filter(measure=measure, status="ok")
    assert effects.height == 6  # Three pairs of sites, at two sessions.
    assert effects[column].abs().max() < bound


def test_repeated_runs_give_reliability(study):
    repeats = _table(study, "by-session_reliability.tsv").filter(measure="intensity")
    assert repeats["n_participants"].item() == 12
    assert repeats["icc"].item() > 0.9
