import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import pytest

import nystkit
from nystkit.runner import read_group
from tests import lab

PROBE = """
def per_trace(trace, parameters):
    from nystkit import Measure, Output
    hz = round(trace.segmentation.frequency_hz)
    {action}
    return Output([Measure("hz", hz)])

@hookimpl
def nystkit_analysers():
    measures = (MeasureSpec("hz", ""),)
    return [Analyser(name="probe", summary="", measures=measures, per_trace=per_trace)]
"""
# The first process to reach the 3 Hz recording says who it is, and waits to be killed.
STALL = """pid = pathlib.Path(__file__).with_name("pid")
    if hz == 3 and not pid.exists():
        pid.write_text(str(os.getpid()))
        time.sleep(120)"""
OPTIONS = ("--analyser", "probe", "--analyser", "fourier", "--no-report")


def probed(out):
    return read_group(out).measures.filter(analyser="probe").select("value", "status").rows()


def text_of(file):
    deadline = time.monotonic() + 120
    while not (file.exists() and file.read_text()):
        assert time.monotonic() < deadline, f"{file.name} never came"
        time.sleep(0.05)
    return file.read_text()


@contextlib.contextmanager
def started(site, words):
    process = subprocess.Popen(words, env=lab.environment(site), cwd=site)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


def test_any_number_of_workers_in_any_order_gives_the_same_table(site, raw, tmp_path):
    nystkit.run(raw, tmp_path / "one", report=False)
    assert lab.nystkit(site, "run", raw, tmp_path / "two", "--jobs", 2).returncode == 0
    side_by_side = [
        subprocess.Popen(lab.command("run", raw, tmp_path / "apart", "participant", *labels))
        for labels in (
            ["--participant-label=04"],
            ["--participant_label=03", "--participant-label=sub-02"],
        )
    ]
    assert [process.wait() for process in side_by_side] == [0, 0]
    nystkit.run(raw, tmp_path / "apart", "group")
    assert len({(tmp_path / n / "measures.tsv").read_bytes() for n in ("one", "two", "apart")}) == 1


def test_a_plugin_that_crashes_its_process_costs_one_recording(site, raw, out):
    lab.install(site, "probe", PROBE.format(action="hz == 3 and os._exit(9)"))
    done = lab.nystkit(site, "run", raw, out, *OPTIONS, "--jobs", 2)
    assert done.returncode == 1
    assert "sub-03_task-fixation: its worker process died" in done.stderr
    assert probed(out) == [(2, "ok"), (None, "failed"), (4, "ok")]


def test_a_killed_run_goes_on_and_a_changed_plugin_runs_again(site, raw, out):
    lab.install(site, "probe", PROBE.format(action=STALL))
    with started(site, lab.command("run", raw, out, *OPTIONS)):
        text_of(site / "pid")
    assert "2 analysed, 1 up to date" in lab.nystkit(site, "run", raw, out, *OPTIONS).stdout
    assert probed(out) == [(2, "ok"), (3, "ok"), (4, "ok")]
    lab.install(site, "probe", PROBE.format(action=STALL), version="1.1")
    assert "3 analysed" in lab.nystkit(site, "run", raw, out, *OPTIONS).stdout
    lab.install(site, "probe", PROBE.format(action="hz = 6 / (hz - 3)"), version="1.1")
    assert lab.nystkit(site, "run", raw, out, *OPTIONS).returncode == 1
    assert probed(out) == [(-6, "ok"), (None, "failed"), (6, "ok")]


def test_a_cluster_that_loses_a_worker_gives_the_same_table(site, raw, tmp_path):
    pytest.importorskip("distributed", reason="needs the extra 'cluster'")
    lab.install(site, "probe", PROBE.format(action=STALL))
    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with contextlib.ExitStack() as stack:
        scheduler = [*dask, "scheduler", *local, "--port", "0", "--scheduler-file", "address"]
        stack.enter_context(started(site, scheduler))
        address = json.loads(text_of(site / "address"))["address"]
        worker = [*dask, "worker", address, *local, "--nthreads", "1", "--no-nanny"]
        workers = [stack.enter_context(started(site, worker)) for _ in range(2)]
        words = lab.command("run", raw, tmp_path / "cluster", *OPTIONS, "--scheduler", address)
        client = stack.enter_context(started(site, words))
        stalled = int(text_of(site / "pid"))
        assert stalled in [process.pid for process in workers]
        os.kill(stalled, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert client.wait(120) == 0
    assert lab.nystkit(site, "run", raw, tmp_path / "local", *OPTIONS).returncode == 0
    assert len({(tmp_path / n / "measures.tsv").read_bytes() for n in ("cluster", "local")}) == 1
    assert probed(tmp_path / "cluster") == [(2, "ok"), (3, "ok"), (4, "ok")]
