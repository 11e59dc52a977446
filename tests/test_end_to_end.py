"""The whole way, as a user goes it."""

import bids
import numpy as np
import pytest

import nystkit
from nystkit.runner import read_group


@pytest.fixture(scope="module")
def example_results(cli, repository, tmp_path_factory):
    out = tmp_path_factory.mktemp("example") / "out"
    assert cli("run", repository / "example_bids", out).exit_code == 0
    return out


def test_the_results_are_a_valid_derivative(cli, example_results):
    result = cli("validate", example_results)
    assert result.exit_code == 0, result.output


def test_pybids_indexes_the_example_and_its_results(repository, example_results):
    raw = bids.BIDSLayout(repository / "example_bids")
    derived = bids.BIDSLayout(example_results, is_derivative=True)
    beats = derived.get(suffix="events", desc="beats", extension=".tsv")
    assert len(beats) == len(raw.get(suffix="physio", recording="eye1", extension=".tsv.gz")) >= 4
    assert derived.get_subjects() == raw.get_subjects()
    assert "quick_phase" in {kind for file in beats for kind in file.get_df()["trial_type"]}


def test_the_real_infantile_jerk(cli, recordings, tmp_path):
    file, raw, out = (
        recordings / "infantile-jerk/ts_example.mat",
        tmp_path / "raw",
        tmp_path / "out",
    )
    options = ("--subject", "01", "--rate", 200, "--units", "deg", "--channel", "left_x=ts")
    assert cli("import", file, raw, *options).exit_code == 0
    assert cli("run", raw, out).exit_code == 0
    rows = read_group(out).measures.select("analyser", "measure", "value").rows()
    found = {(analyser, measure): value for analyser, measure, value in rows}
    for key in [("fourier", "peak_frequency"), ("upo", "frequency"), ("csc-pct", "frequency")]:
        assert 3.4 <= found[key] <= 3.9


@pytest.mark.parametrize(
    "samples",
    [np.full(5000, np.nan), np.full(5000, 3.0), np.sin(np.arange(500) * 2 * np.pi * 3 / 500)],
    ids=["all missing", "flat", "one second"],
)
def test_a_trace_that_supports_nothing_gets_reasons_and_no_finding(samples):
    recording = nystkit.Recording.from_arrays(sampling_rate_hz=500, units="deg", left_x=samples)
    measures = nystkit.analyse(recording).measures
    main = {"nystagmus", "frequency", "amplitude", "nafx", "peak_frequency", "class"}
    rows = [row for row in measures.to_dicts() if row["measure"] in main]
    assert "failed" not in measures["status"]
    assert {row["status"] for row in rows} == {"not_assessable"}
    assert all(row["reason"] and row["value"] is None for row in rows)
