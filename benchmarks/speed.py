"""Every step at four lengths, through Python and through the command line.

    python -m benchmarks.speed [SECONDS ...]

The recording is an oblique jerk nystagmus of both eyes at 1000 Hz, with drift, gaze shifts, blinks
and targets. Times are CPU time on one thread. Memory through Python is the peak of what the step
allocates (tracemalloc, which does not see polars); through the command line, the process's peak.
"""

import collections
import functools
import itertools
import os
import statistics
import sys
import tempfile
import tracemalloc
from pathlib import Path

import attrs

import nystkit
from benchmarks.timing import cpu_seconds, print_table, run_command, run_process
from benchmarks.tracker_files import write_all
from nystkit.bids import read_recording, write_recording
from nystkit.pipeline.analysis import run_analyser
from nystkit.pipeline.context import Context
from nystkit.pipeline.protocol import make_plan
from nystkit.plugin.descriptor import resolve
from nystkit.plugin.registry import installed_plugins
from nystkit.report import write_recording_page
from nystkit.segmentation import segment_eye
from nystkit.simulation import EYEFANT, Behaviour, Oscillation, simulate

SEED = 9071
ENTITIES = nystkit.Entities("01")
PLAN = make_plan(nystkit.Protocol())


def recording_of(seconds):
    jerk = Oscillation("jerk", 3.3, 5.5, shape="accelerating", foveation_share=0.2, angle_deg=25)
    angles = itertools.islice(itertools.cycle(range(-20, 21, 10)), max(5, seconds // 6))
    behaviour = Behaviour(
        drift_deg=0.3, blinks_per_min=12, targets_deg=tuple((angle, 0.0) for angle in angles)
    )
    return simulate(jerk, EYEFANT, duration_s=seconds, seed=SEED, behaviour=behaviour).recording


def steps(folder, seconds):
    """Each step's name, its Python call, and the words of its command if it has one."""
    new = (folder / f"out{n}" for n in itertools.count())
    for reader, file, profile in write_all(folder, seconds):
        given = ["--profile", profile] if profile else []
        words = ["import", file, next(new), "--subject", "01", *given]
        yield f"read: {reader}", functools.partial(nystkit.read, file, profile=profile), words

    recording, raw = recording_of(seconds), folder / "raw"
    stored = write_recording(recording, raw, ENTITIES)
    yield "write BIDS", lambda: write_recording(recording, next(new), ENTITIES), None
    yield "read BIDS", lambda: read_recording(stored), ["inspect", stored.physio[0]]

    context = Context(recording, PLAN.cleaning)
    for name, plugin in installed_plugins().preprocessors.items():
        step, given = plugin.descriptor, recording if name == "blinks" else context.cleaned
        protocol = folder / f"{name}.toml"
        protocol.write_text(f'cleaning = [{{ step = "{name}" }}]\n[analysers.quality]\n')
        words = ["run", raw, next(new), "--no-report", "--protocol", protocol]
        yield name, functools.partial(resolve(step.run), given, step.parameters(), context), words
    yield "segmentation", lambda: [segment_eye(context.cleaned, e) for e in recording.eyes], None

    results = attrs.evolve(nystkit.analyse(recording), entities=ENTITIES)
    outputs = {name: results[name] for name in PLAN.analysers}
    for name in sorted(PLAN.analysers):
        words = ["run", raw, next(new), "--no-report", "--analyser", name]
        yield name, functools.partial(run_analyser, PLAN, name, context, outputs), words
    yield "report", lambda: write_recording_page(results, folder), None
    words = ["run", raw, next(new), "--no-report"]
    yield "**default protocol**", lambda: nystkit.analyse(recording), words
    words = ["run", raw, next(new)]
    yield "**a run, with report**", lambda: nystkit.run(raw, next(new)), words


def allocated_mb(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def print_steps(title, figures, lengths_s):
    """`figures` maps a step and a length to seconds and megabytes."""
    tenfold = [(a, 10 * a) for a in lengths_s if 10 * a in lengths_s]
    header = [title, *(f"{s} s" for s in lengths_s), *(f"{b} s / {a} s" for a, b in tenfold)]
    rows = []
    for name, by_length in figures.items():
        cells = [f"{1000 * t:,.0f} ms, {mb:,.0f} MB" for t, mb in by_length.values()]
        for short, long in ((by_length[a], by_length[b]) for a, b in tenfold):
            cells.append(f"{long[0] / short[0]:.1f}x, {long[1] / short[1]:.1f}x")
        rows.append([name, *cells])
    print_table(header, rows)


def start_up(folder):
    def wall_ms(run, *words):
        return 1000 * statistics.median(run(*words)[0] for _ in range(21))

    base = wall_ms(run_process, sys.executable, "-c", "import typer, rich, pluggy")
    rows = [('`python -c "import typer, rich, pluggy"`', base, 1.0)]
    for word in ("--help", "plugins"):
        rows.append((f"`nystkit {word}`", own := wall_ms(run_command, word), own / base))
    print_table(["Command", "Wall time (ms)", "Ratio"], rows)

    write_recording(recording_of(60), folder / "raw", ENTITIES)
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "empty-cache")
    first, second = (run_command("run", folder / "raw", folder / out)[1] for out in "ab")
    del os.environ["NUMBA_CACHE_DIR"]
    print(f"First-use compilation: {first - second:.1f} s\n")


def main(lengths_s):
    in_python, by_command = collections.defaultdict(dict), collections.defaultdict(dict)
    for seconds in lengths_s:
        with tempfile.TemporaryDirectory() as folder:
            for name, work, words in steps(Path(folder), seconds):
                work()  # Imports, compiled code and the work that steps share are ready after this.
                megabytes = allocated_mb(work)
                repeats = 5 if seconds <= 60 else 1 if seconds > 600 else 3
                in_python[name][seconds] = cpu_seconds(work, repeats, warm=False), megabytes
                if words:
                    by_command[name][seconds] = run_command(*words)[1:]
    print_steps("Through Python", in_python, lengths_s)
    print_steps("Through the command line", by_command, lengths_s)
    with tempfile.TemporaryDirectory() as folder:
        start_up(Path(folder))


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]] or [10, 60, 600, 3600])
