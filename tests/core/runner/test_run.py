import hashlib
import json
import shutil

import numpy as np
import pytest

import nystkit
from nystkit import Entities, Protocol
from nystkit.bids import find_recordings, read_recording
from nystkit.runner import read_group, read_result

FOURIER = {"analysers": ["fourier"], "report": False}
HEADER = (
    "participant_id session task acquisition run eye axis analyser measure value label unit "
    "ci_low ci_high status reason"
)


def peaks(out):
    rows = read_group(out).measures.filter(measure="peak_frequency", status="ok")
    return {name: round(hz) for name, hz in rows.select("participant_id", "value").rows()}


def contents(root):
    return {f.relative_to(root): f.read_bytes() for f in root.rglob("*") if f.is_file()}


def identity(file):
    return file.stat().st_ino, file.stat().st_mtime_ns


def record(out, analyser, subject="02"):
    return out / f"sub-{subject}/beh/sub-{subject}_task-fixation_desc-{analyser}_result.json"


def test_a_run_gives_the_table_and_pages_and_leaves_the_raw_data(cli, raw, out):
    before = contents(raw)
    assert cli("run", raw, out).exit_code == 0
    assert contents(raw) == before
    assert (out / "measures.tsv").read_text("utf-8").partition("\n")[0].split(
        "\t"
    ) == HEADER.split()
    assert peaks(out) == {"sub-02": 2, "sub-03": 3, "sub-04": 4}
    assert len(list(out.glob("*.html"))) == 4
    assert read_group(out).source == raw


def test_a_stored_result_is_what_python_gives_and_says_how_it_came_about(raw, out):
    nystkit.run(raw, out, participants="02", analysers="csc-pct", report=False)
    stored = find_recordings(raw)[0]
    direct = nystkit.analyse(read_recording(stored), ["csc-pct"]).by_analyser["csc-pct"]
    opened = read_result(record(out, "csc+pct"))
    assert opened.step.parameters.keys() == direct.step.parameters.keys()
    assert opened.step.version == f"nystkit {nystkit.__version__}"
    values = [[m.value for m in r.output.measures] for r in (opened, direct)]
    assert values[0] == pytest.approx(values[1])
    assert opened.output.arrays.keys() == direct.output.arrays.keys() != set()
    for name, array in direct.output.arrays.items():
        np.testing.assert_allclose(opened.output.arrays[name], array, atol=1e-6)
    assert [f.title for f in opened.output.figures] == [f.title for f in direct.output.figures]
    document = json.loads(record(out, "csc+pct").read_bytes())
    assert document["format_version"] == 1
    assert hashlib.sha256(stored.physio[0].read_bytes()).hexdigest() in document["inputs"].values()


def test_a_bad_recording_costs_only_its_own_rows(cli, raw, out):
    samples = find_recordings(raw)[1].physio[0]
    samples.write_bytes(samples.read_bytes()[:500])
    result = cli("run", raw, out, "--analyser", "fourier")
    assert result.exit_code == 1
    assert samples.name in result.output
    assert peaks(out) == {"sub-02": 2, "sub-04": 4}
    rows = read_group(out).measures.filter(participant_id="sub-03")
    assert set(rows["status"]) == {"failed"}
    assert str(raw) not in rows["reason"][0]
    assert cli("run", raw, out, "group").exit_code == 1


def test_only_what_changed_is_done_again(raw, out, add_recording):
    def run():
        return nystkit.run(raw, out, **FOURIER).analysed

    assert [run(), run()] == [3, 0]
    add_recording(raw, Entities("03"), 5)
    assert run() == 1
    assert peaks(out)["sub-03"] == 5
    (raw / "task-fixation_physio.json").write_text('{"Manufacturer": "inherited"}')
    assert run() == 3
    record(out, "fourier").with_suffix(".npz").write_bytes(b"damaged")
    assert run() == 1
    assert read_result(record(out, "fourier")).output.figures


def test_a_changed_parameter_redoes_its_own_analyser(raw, out):
    def run(entropy):
        protocol = Protocol(analysers={"fourier": {}, "entropy": entropy})
        nystkit.run(raw, out, participants="02", protocol=protocol, report=False)
        return identity(record(out, "fourier")), identity(record(out, "entropy"))

    first, second = run({}), run({"preprocess": [{"step": "lowpass"}]})
    assert first[0] == second[0]
    assert first[1] != second[1]


def test_pages_are_added_from_stored_results_and_never_left_stale(raw, out, add_recording):
    page = out / "sub-02_task-fixation.html"
    nystkit.run(raw, out, **FOURIER)
    before = identity(record(out, "fourier"))
    assert not list(out.glob("*.html"))
    nystkit.run(raw, out, analysers="fourier")
    assert page.exists()
    assert identity(record(out, "fourier")) == before
    add_recording(raw, Entities("02"), 5)
    nystkit.run(raw, out, **FOURIER)
    assert not page.exists()
    assert not (out / "index.html").exists()


def test_rows_stay_while_they_hold(raw, out):
    def analysers():
        return set(read_group(out).measures["analyser"])

    nystkit.run(raw, out, participants="02", **FOURIER)
    nystkit.run(raw, out, participants="02", analysers="quality", report=False)
    assert analysers() == {"fourier", "quality"}
    nystkit.run(raw, out, participants="02", protocol=Protocol(cleaning=()), **FOURIER)
    assert analysers() == {"fourier"}
    assert not list(out.rglob("*quality*"))
    summary = nystkit.run(raw, out, participants="03", **FOURIER)
    assert "current results: sub-04_task-fixation." in summary.notices[0]
    assert "rows of fourier come from more than one protocol" in summary.notices[1]


def test_removed_and_outdated_recordings_lose_their_rows(raw, out, add_recording):
    nystkit.run(raw, out, analysers="fourier")
    shutil.rmtree(raw / "sub-03")
    add_recording(raw, Entities("04"), 5)
    assert "sub-04_task-fixation" in nystkit.run(raw, out, "group").notices[0]
    assert peaks(out) == {"sub-02": 2}
    assert not list(out.rglob("sub-03*"))


@pytest.mark.parametrize("folder", [".", "results", "sub-02"])
def test_the_output_never_goes_into_the_raw_data(cli, raw, folder):
    before = contents(raw)
    assert cli("run", raw, raw / folder).exit_code == 2
    assert contents(raw) == before


def test_the_output_may_go_under_derivatives(raw):
    nystkit.run(raw, raw / "derivatives" / "nystkit", **FOURIER)
    assert len(peaks(raw / "derivatives" / "nystkit")) == 3


def test_others_files_and_results_are_not_overwritten(cli, raw, study, out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    assert "index.html" in cli("run", raw, out).output
    assert (out / "index.html").read_text() == "mine"
    (out / "index.html").unlink()
    nystkit.run(raw, out, **FOURIER)
    assert "another data set" in cli("run", study, out).output
    assert "holds no nystkit results" in cli("run", study, raw).output


@pytest.mark.parametrize(
    "options",
    [("--analyser", "furier"), ("--participant-label", "99"), ("--jobs", 0), ("both",)],
)
def test_a_wrong_call_is_refused_before_any_work(cli, raw, out, options):
    assert cli("run", raw, out, *options).exit_code == 2
    assert not out.exists()


def test_comparisons_go_when_the_table_changes(raw, out):
    nystkit.run(raw, out, **FOURIER)
    (out / "comparisons").mkdir()
    made = [out / "compare_by-group.html", out / "comparisons/by-group.tsv"]
    for file in made:
        file.touch()
    nystkit.run(raw, out, **FOURIER)
    assert all(file.exists() for file in made)
    shutil.rmtree(raw / "sub-03")
    nystkit.run(raw, out, **FOURIER)
    assert not any(file.exists() for file in made)
