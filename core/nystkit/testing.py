"""The contract that every plugin keeps, as checks for its tests. Each takes an installed name."""

import json
import shutil
import tempfile
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from nystkit.bids import read_recording, write_recording
from nystkit.entities import Entities
from nystkit.errors import NotAssessable
from nystkit.pipeline.analysis import execute
from nystkit.pipeline.context import Context
from nystkit.pipeline.protocol import Protocol, make_plan
from nystkit.plugin.descriptor import Descriptor, resolve
from nystkit.plugin.reader import Head
from nystkit.plugin.registry import installed_plugins
from nystkit.reading import read
from nystkit.reading.opening import choose_reader
from nystkit.recording import Recording
from nystkit.report import write_recording_page
from nystkit.runner.layout import Place
from nystkit.runner.stored_result import read_result, write_result
from nystkit.simulation import Behaviour, Oscillation, Tracker, simulate

__all__ = ["check_analyser", "check_preprocessor", "check_reader", "preprocess"]

_USUAL = "a binocular jerk nystagmus"
_GAP_S = (4.0, 5.0)


def _require(holds: object, broken: str) -> None:
    if not holds:
        raise AssertionError(broken)


def _check_descriptor(descriptor: Descriptor) -> None:
    _require(descriptor.summary, "the descriptor has no summary")
    for field in attrs.fields(descriptor.parameters):
        _require(field.metadata.get("description"), f"{field.name} was not made with parameter()")
    json.dumps(attrs.asdict(descriptor.parameters()), allow_nan=False)


def _cases() -> dict[str, Recording]:
    """A usual recording with a gap, and the awkward ones that every lab meets."""
    tracker = Tracker(250, eyes=("left", "right"), axes=("x", "y"))
    targets = Behaviour(targets_deg=tuple((angle, 0.0) for angle in range(-20, 21, 10)))
    jerk = Oscillation("jerk", 3, 4, shape="accelerating", foveation_share=0.3, null_deg=0)
    usual = simulate(jerk, tracker, duration_s=30, seed=1, behaviour=targets).recording
    gap = (usual.times_s >= _GAP_S[0]) & (usual.times_s < _GAP_S[1])
    usual = usual.map_traces(lambda x, *_: np.where(gap, np.nan, x))
    x = usual.trace("left", "x")[:2500]
    awkward = {
        "one second": x[:250],
        "one sample": x[:1],
        "all missing": x * np.nan,
        "flat": np.zeros_like(x),
        "every other sample missing": np.where(np.arange(len(x)) % 2, np.nan, x),
        "noise": np.random.default_rng(1).normal(0, 0.05, len(x)),
    }
    return {
        _USUAL: usual,
        "uncalibrated": Recording(250, "counts", {"cyclopean_x": 2048 + 40 * x}),
        "torsion at 50 Hz": Recording(50, "deg", {"right_torsion": x[::5]}),
        **{case: Recording(250, "deg", {"left_x": samples}) for case, samples in awkward.items()},
    }


def check_reader(name: str, sample: str | PathLike[str], **options: Any) -> Recording:
    """Check a reader on one of its files, read with the options of `nystkit.read`.

    It must be chosen by the file's content and leave prose alone, give the same recording each
    time, keep the file's name out of it, and give one that BIDS holds whole. Returns it.
    """
    descriptor, file = installed_plugins().reader(name).descriptor, Path(sample)
    _check_descriptor(descriptor)
    content = file.read_bytes()
    recording = read(file, reader=name, **options)
    _require(file.read_bytes() == content, "reading changed the file")
    _require(read(file, reader=name, **options) == recording, "a second reading differs")
    _require(file.name not in repr(recording.metadata), "the file's name is in the metadata")
    _require(
        any(np.isfinite(recording.trace(*trace)).any() for trace in recording.traces),
        "every sample is missing",
    )
    prose = "Dear colleague\nThe tracker is due for its service.\n"
    with tempfile.TemporaryDirectory() as folder:
        renamed = Path(shutil.copyfile(file, Path(folder, "renamed.bin")))
        chosen = choose_reader(renamed).descriptor.name
        _require(chosen == name, f"under another name, the file goes to the reader {chosen!r}")
        letter = Head(renamed.with_name("letter" + file.suffix), prose.encode(), prose)
        claimed = resolve(descriptor.recognises)(letter)
        _require(descriptor.general or not claimed, "it recognises a file of prose")
        stored = write_recording(recording, Path(folder, "raw"), Entities("01"))
        _require(read_recording(stored) == recording, "it does not come back whole from BIDS")
    return recording


def preprocess(recording: Recording, name: str, **parameters: Any) -> Recording:
    """Run one preprocessor alone."""
    chain = make_plan(Protocol(cleaning=({"step": name, **parameters},))).cleaning
    return Context(recording).prepared(chain)


def check_preprocessor(name: str, **parameters: Any) -> None:
    """Check a preprocessor on usual and awkward recordings.

    It must keep the channels, units and length, fill no gap, and give the same result each time.
    """
    _check_descriptor(installed_plugins().preprocessor(name).descriptor)
    for case, before in _cases().items():
        try:
            after = preprocess(before, name, **parameters)
        except NotAssessable:
            _require(case != _USUAL, f"it refuses {case}")
            continue
        _require(after.channels.keys() == before.channels.keys(), f"{case}: channels changed")
        _require(after.units == before.units, f"{case}: the units changed")
        step_s = 1 / min(before.sampling_rate_hz, after.sampling_rate_hz)
        _require(abs(after.duration_s - before.duration_s) <= step_s, f"{case}: the length changed")
        _require(preprocess(before, name, **parameters) == after, f"{case}: a second run differs")
        if case == _USUAL:
            gap = after.samples_within(*_GAP_S)
            for trace in (after.trace(*trace) for trace in after.traces):
                _require(np.isnan(trace[gap]).all(), "it fills a gap")
                _require(np.isfinite(trace).mean() > 0.5, "it loses most of the samples")


def check_analyser(name: str, **parameters: Any) -> None:
    """Check an analyser on usual and awkward recordings.

    It must never fail, measure something in a usual recording, give the same result each time, and
    return what the core can store and show.
    """
    _check_descriptor(installed_plugins().analyser(name).descriptor)
    plan = make_plan(Protocol(analysers={name: parameters}))
    entities = Entities("01")
    for case, recording in _cases().items():
        results = execute(plan, recording, entities)
        result = results.by_analyser[name]
        _require(not result.errors, f"{case}: {'; '.join(result.errors)}")
        measures = result.output.measures
        for m in measures:
            _require(not m.ci or m.ci[0] <= m.ci[1], f"{case}: {m.name}'s interval is reversed")
        if case != _USUAL:
            continue
        _require(any(m.status == "ok" for m in measures), f"it measures nothing in {case}")
        _require(execute(plan, recording)[name].measures == measures, "a second run differs")
        with tempfile.TemporaryDirectory() as folder:
            place = Place(Path(folder), entities)
            write_result(result, place, {}, "")
            stored = read_result(place.result(name))
            _require(stored.output.measures == measures, "its measures change in storage")
            write_recording_page(attrs.evolve(results, by_analyser={name: stored}), place.out_dir)
