"""Calibrates one recording from its own targets."""

import contextlib
from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from nystkit.bids.linear_map import TraceMap
from nystkit.calibration.points import find_points
from nystkit.calibration.regression import Fit, fit_map
from nystkit.calibration.targets import (
    AXES,
    MIN_VIEWING_S,
    SETTLING_S,
    WORTHWHILE_ERROR_RATIO,
    Targets,
    find_targets,
)
from nystkit.errors import NotAssessable
from nystkit.recording import Axis, Eye, Recording

_UNSEEN = ("blink", "artefact", "saturation", "exclusion")


@attrs.frozen
class Calibration:
    """What a recording's targets give. `apply_maps` turns a recording into degrees with `maps`.

    Parameters
    ----------
    refusals
        Why, for each trace (``left_x``) whose target varies but that has no map.
    bases
        For each eye, the positions that were taken to be on target, such as foveation periods.
    """

    maps: tuple[TraceMap, ...] = ()
    refusals: Mapping[str, str] = attrs.field(factory=dict)
    bases: Mapping[str, str] = attrs.field(factory=dict)


def _maps(eye: Eye, axes: Sequence[Axis], fit: Fit) -> dict[Axis, TraceMap]:
    maps = {}
    for index, axis in enumerate(axes):
        gains = dict(zip(axes, fit.gains[:, index].tolist(), strict=True))
        maps[axis] = TraceMap(
            eye,
            "x" if axis == "x" else "y",
            gains.get("x", 0.0),
            gains.get("y", 0.0),
            float(fit.offsets[index]),
            float(fit.errors_deg[index]),
            int(fit.used.sum()),
            int((~fit.used).sum()),
        )
    return maps


def _fit_eye(recording: Recording, eye: Eye, targets: Targets) -> Calibration:
    rate_hz = recording.sampling_rate_hz
    recorded = [axis for axis in AXES if (eye, axis) in recording.traces]
    axes = [axis for axis in recorded if not np.isnan(recording.trace(eye, axis)).all()]
    refusals = {
        a: "it has no valid samples" for a in recorded if a not in axes and a in targets.axes
    }
    if not (shared := [axis for axis in axes if axis in targets.axes]):
        return Calibration((), {f"{eye}_{axis}": why for axis, why in refusals.items()})
    positions = np.column_stack([recording.trace(eye, axis) for axis in axes])
    points = find_points(positions, targets, rate_hz, recording.units == "deg")
    seen = targets.degrees[points.samples - targets.lag(points.samples, points.positions, rate_hz)]

    def fit(chosen: Sequence[Axis]) -> dict[Axis, TraceMap]:
        own, aimed = ([among.index(axis) for axis in chosen] for among in (axes, targets.axes))
        return _maps(eye, chosen, fit_map(seen[:, aimed], points, own))

    maps: dict[Axis, TraceMap] = {}
    for axis in shared:
        try:
            maps |= fit([axis])
        except NotAssessable as refusal:
            refusals[axis] = str(refusal)
    if len(shared) == 2:
        with contextlib.suppress(NotAssessable):
            for axis, joint in fit(shared).items():
                alone = maps.get(axis)
                if (
                    alone is None
                    or joint.missed < alone.missed
                    or joint.error_deg < WORTHWHILE_ERROR_RATIO * alone.error_deg
                ):
                    maps[axis] = joint
    refused = {f"{eye}_{axis}": why for axis, why in refusals.items() if axis not in maps}
    return Calibration(tuple(maps[a] for a in AXES if a in maps), refused, {eye: points.basis})


def fit_calibration(recording: Recording) -> Calibration:
    """Fit a linear map to degrees for each eye, on each axis along which the target varies.

    The target comes from the channels ``target_x`` and ``target_y`` or from ``target`` events, and
    may jump or move. The eye is taken to be on it during its foveation periods (Dunn et al. 2019,
    Behavior Research Methods 51:2074). A recording whose target never varies gives no maps.
    """
    targets = find_targets(recording)
    if targets is None:
        return Calibration()
    if not len(targets.viewings):
        why = f"no target is in view for {SETTLING_S + MIN_VIEWING_S:g} s without a jump"
        return Calibration((), {f"{e}_{a}": why for e, a in recording.traces if a in targets.axes})
    recording = recording.blanked(event for event in recording.events if event.kind in _UNSEEN)
    eyes = [_fit_eye(recording, eye, targets) for eye in recording.eyes]
    return Calibration(
        tuple(one for eye in eyes for one in eye.maps),
        {trace: why for eye in eyes for trace, why in eye.refusals.items()},
        {name: basis for eye in eyes for name, basis in eye.bases.items()},
    )
