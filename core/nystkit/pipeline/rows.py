"""Holds an analyser to its declaration, so that every measure has exactly one honest row."""

import math
import re
from collections.abc import Iterable

import attrs

from nystkit.errors import NystkitError
from nystkit.output import Measure, Output, Status
from nystkit.plugin import Analyser, MeasureSpec
from nystkit.recording import Recording

Place = tuple[str | None, str | None]
"""An eye and an axis."""

UNCALIBRATED = "the recording is not calibrated in degrees"


def places(spec: MeasureSpec, recording: Recording) -> list[Place]:
    """Where a measure has its rows."""
    if spec.scope == "trace":
        return list(recording.traces)
    if spec.scope == "eye":
        return [(eye, None) for eye in recording.eyes]
    if spec.scope == "binocular":
        axes = [axis for eye, axis in recording.traces if eye == "left"]
        return [("both", axis) for axis in axes if ("right", axis) in recording.traces]
    return [(recording.eyes[0] if len(recording.eyes) == 1 else "both", None)]


def blank_rows(analyser: Analyser, recording: Recording, status: Status, why: str) -> list[Measure]:
    """Every declared row, without a number."""
    return [
        Measure(spec.name, status=status, reason=why, eye=eye, axis=axis)
        for spec in analyser.measures
        for eye, axis in places(spec, recording)
    ]


def checked(output: object, analyser: Analyser, recording: Recording, place: Place) -> Output:
    """An analyser's output with its place filled in, and no number that the data cannot support."""
    if not isinstance(output, Output):
        raise _fault(analyser, f"returned a {type(output).__name__}, not an Output")
    for name in output.tables:
        if not re.fullmatch("[a-zA-Z0-9]+", name):
            raise _fault(analyser, f"named a table {name!r}, not with letters and digits only")
    if any(array.dtype.hasobject for array in output.arrays.values()):
        raise _fault(analyser, "returned an array of Python objects")
    return attrs.evolve(
        output, measures=[_checked(m, analyser, recording, place) for m in output.measures]
    )


def _checked(measure: Measure, analyser: Analyser, recording: Recording, place: Place) -> Measure:
    spec = next((spec for spec in analyser.measures if spec.name == measure.name), None)
    if spec is None:
        raise _fault(analyser, f"returned the undeclared measure {measure.name!r}")
    eye, axis = measure.eye or place[0], measure.axis or place[1]
    if spec.scope == "recording":
        eye, axis = places(spec, recording)[0]
    if (eye, axis) not in places(spec, recording):
        raise _fault(analyser, f"gave {spec.name!r} for eye {eye} and axis {axis}, not its scope")
    if measure.status != "ok":
        why = measure.reason or "no reason was given"
        return Measure(spec.name, status=measure.status, reason=why, eye=eye, axis=axis)
    if spec.labels and measure.label not in spec.labels:
        raise _fault(analyser, f"gave {spec.name!r} the undeclared label {measure.label!r}")
    if "deg" in spec.unit and recording.unit(axis or "x") != "deg":
        return Measure.not_assessable(spec.name, UNCALIBRATED, eye, axis)
    if measure.label is None and (measure.value is None or not math.isfinite(measure.value)):
        return Measure.not_assessable(spec.name, "the data give no finite value", eye, axis)
    ci = measure.ci if measure.ci and all(map(math.isfinite, measure.ci)) else None
    return attrs.evolve(measure, ci=ci, eye=eye, axis=axis)


def complete(blank: Iterable[Measure], given: Iterable[Measure]) -> list[Measure]:
    """The blank rows in their order, each replaced by the last given measure for it."""
    by_key = {(m.name, m.eye, m.axis): m for m in given}
    return [by_key.get((m.name, m.eye, m.axis), m) for m in blank]


def _fault(analyser: Analyser, what: str) -> NystkitError:
    return NystkitError(f"the analyser {analyser.name!r} {what}", "Tell the plugin's authors.")
