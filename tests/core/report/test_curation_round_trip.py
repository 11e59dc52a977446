"""From the page to the data set and back: mark, save, ``nystkit curate``, run again, undo."""

import numpy as np
import pytest

from nystkit import Entities, Recording
from nystkit.bids import write_recording
from nystkit.storage.tsv import read_tsv

NAME = "sub-01_task-fixation"


def sawtooth(seed):
    """Right-beating jerk: 3 Hz for 8 s, then 5 Hz for 12 s."""
    times_s = np.arange(10_000) / 500
    phase = np.where(times_s < 8, times_s * 3, times_s * 5) % 1
    x = np.where(phase < 0.88, -4 * phase / 0.88, -4 * (1 - phase) / 0.12)
    noise = np.random.default_rng(seed).normal(0, 0.01, len(x))
    return Recording.from_arrays(sampling_rate_hz=500, units="deg", left_x=x + noise)


def test_a_review_made_on_the_page_changes_the_next_run_and_can_be_undone(visit, cli, tmp_path):
    raw, other, out = tmp_path / "raw", tmp_path / "other", tmp_path / "out"
    write_recording(sawtooth(1), raw, Entities("01"))
    write_recording(sawtooth(2), other, Entities("01"))
    samples = {file: file.read_bytes() for file in raw.rglob("*_physio.tsv.gz")}

    def run():
        assert cli("run", raw, out, "--analyser", "clinical").exit_code == 0
        return read_tsv(out / "measures.tsv").filter(measure="frequency").row(0, named=True)

    def save(page, name):
        with page.expect_download() as saving:
            page.click("#save-curation")
        saving.value.save_as(tmp_path / name)
        return tmp_path / name

    assert float(run()["value"]) == pytest.approx(5, rel=0.02)
    page = visit(out / "index.html")
    page.get_by_role("link", name=NAME).click()
    page.wait_for_selector("body[data-ready] #review")
    assert page.inner_text("h1").startswith("Right-beating jerk, 5.0 Hz")
    page.click("#exclude-view")
    page.fill("[name=onset]", "8")
    page.fill("[name=reason]", "=looked <away>")
    page.fill("[name=reviewer]", "reviewer é")
    page.get_by_label("Accept").check()
    accepted = save(page, "accepted.json")

    assert cli("curate", other, accepted).exit_code == 1
    assert cli("curate", raw, accepted).exit_code == 0
    assert float(run()["value"]) == pytest.approx(3, rel=0.02)
    page = visit(out / f"{NAME}.html")
    assert page.inner_text("h1").startswith("Right-beating jerk, 3.0 Hz")
    assert "Accepted by reviewer é" in page.inner_text("header")
    shown = [page.input_value(f"[name={name}]") for name in ("onset", "end", "reason")]
    assert shown == ["8", "20", "=looked <away>"]

    page.get_by_role("button", name="Remove").click()
    page.get_by_label("Reject").check()
    rejected = save(page, "rejected.json")
    assert cli("curate", raw, rejected).exit_code == 0
    assert run()["status"] == "not_assessable"
    assert "Rejected by reviewer é" in visit(out / f"{NAME}.html").inner_text("header")
    assert "rejected in curation" in (out / "index.html").read_text("utf-8")

    assert cli("curate", raw, rejected, "--undo").exit_code == 0
    assert float(run()["value"]) == pytest.approx(3, rel=0.02)
    assert samples
    assert all(file.read_bytes() == content for file, content in samples.items())
