"""What two traces tell together: the plane of one eye's oscillation, and the eyes' conjugacy."""

import attrs
import numpy as np

from nystkit import Axis, Context, Eye, Measure, Output, Recording
from nystkit.segmentation import Cycles, Segmentation
from nystkit.signal.spans import SpanSamples
from nystkit_plugins.analysers.clinical import ClinicalParameters
from nystkit_plugins.analysers.clinical.coupling import Coupling, couple
from nystkit_plugins.analysers.clinical.intervals import MIN_CYCLES, Estimate, median_of

MINOR_SHARE = 0.3
"""A component under this share of the main one does not change the plane: it tilts it by 17 deg."""
CIRCULAR_SHARE = 0.8
"""The short axis of a circular path over its long one."""
CONJUGATE_RATIO = 0.75
"""Two eyes' calibrations alone can differ by a fifth."""
CONJUGATE_LAG_CYCLES = 0.06
_PLANES = {"x": "horizontal", "y": "vertical", "torsion": "torsional"}
_UNCALIBRATED = "sizes cannot be compared, as the recording is not calibrated in degrees"
_FEW_CYCLES = "too few cycles are whole in both traces"


def _size(found: Segmentation) -> float:
    return float(np.median(found.measured.amplitude)) if len(found.measured) >= MIN_CYCLES else 0.0


def _path(main: Axis, coupling: Coupling) -> tuple[str, float]:
    """The name and the angle of the ellipse that two axes trace."""
    gain, lag = coupling.gain.value, 2 * np.pi * coupling.lag_cycles.value
    x, y = (1, gain) if main == "x" else (gain, 1)
    spreads = np.array([[x * x, x * y * np.cos(lag)], [x * y * np.cos(lag), y * y]])
    short, long = np.sqrt(np.linalg.eigvalsh(spreads).clip(0))
    angle_deg = float(np.degrees(np.arctan2(2 * spreads[0, 1], x * x - y * y) / 2))
    if gain < MINOR_SHARE:
        return _PLANES[main], angle_deg
    if short > CIRCULAR_SHARE * long:
        return "circular", np.nan
    return "elliptical" if short > MINOR_SHARE * long else "oblique", angle_deg


def _is_minor(recording: Recording, eye: Eye, axis: Axis, main: Axis, cycles: Cycles) -> bool:
    """Whether an axis moves too little within the main one's cycles to change the plane."""
    spans_s = np.column_stack([cycles.onset_s, cycles.end_s])
    inside = SpanSamples.within(spans_s, recording.sampling_rate_hz, len(recording.times_s))
    traces = (recording.trace(eye, name)[inside.places] for name in (axis, main))
    small, large = (inside.means((x - inside.means(x)[inside.owners]) ** 2) for x in traces)
    seen = np.isfinite(small) & (large > 0)
    return bool(
        recording.units == "deg"
        and seen.sum() >= MIN_CYCLES
        and 0 < np.median(small[seen] / large[seen]) < MINOR_SHARE**2
    )


def _plane(recording: Recording, context: Context, eye: Eye) -> list[Measure]:
    def rows(why: str, label: str | None = None, angle_deg: float = np.nan) -> list[Measure]:
        plane, angle = (Measure.not_assessable(name, why, eye) for name in ("plane", "plane_angle"))
        return [
            Measure("plane", label=label, eye=eye) if label else plane,
            angle if np.isnan(angle_deg) else Measure("plane_angle", angle_deg, eye=eye),
        ]

    found = {axis: context.segmentation(e, axis) for e, axis in recording.traces if e == eye}
    sizes = {axis: _size(s) for axis, s in found.items() if s.finding == "present"}
    if not sizes:
        return rows(
            next((s.reason for s in found.values() if s.finding != "absent"), "no nystagmus")
        )
    main = max(sizes, key=lambda axis: sizes[axis])
    for axis in ("x", "y"):
        if axis not in found or (
            found[axis].finding == "not_assessable"
            and not _is_minor(recording, eye, axis, main, found[main].measured)
        ):
            return rows("it takes a usable horizontal and vertical trace")
    if len(sizes) > 1 and recording.units != "deg":
        return rows(_UNCALIBRATED)
    large = {axis for axis, size in sizes.items() if size >= MINOR_SHARE * sizes[main]}
    if "torsion" in large:
        return rows(
            "the eye also turns about its line of sight",
            "mixed" if large - {"torsion"} else "torsional",
        )
    other: Axis = "y" if main == "x" else "x"
    coupling = couple(
        recording.trace(eye, main),
        recording.trace(eye, other),
        recording.sampling_rate_hz,
        found[main].measured,
    )
    if coupling is None:
        return rows(_FEW_CYCLES, None if other in sizes else _PLANES[main])
    if other in large and not coupling.locked:
        return rows("the two axes oscillate independently", "mixed")
    if recording.units != "deg":
        return rows(_UNCALIBRATED, _PLANES[main])
    return rows("a circle has no long axis", *_path(main, coupling))


def _size_ratio(small: Segmentation, large: Segmentation) -> Estimate:
    ratio = median_of(small.measured.amplitude).times(median_of(large.measured.amplitude).inverse())
    return attrs.evolve(ratio, high=min(ratio.high, 1))


def _conjugacy(recording: Recording, context: Context, axis: Axis) -> list[Measure]:
    """Without eye and axis. A later row replaces an earlier one of its name."""

    def refused(why: str) -> list[Measure]:
        names = ("conjugacy", "amplitude_ratio", "phase_difference")
        return [Measure.not_assessable(name, why) for name in names]

    eyes: list[Eye] = ["left", "right"]
    found = {eye: context.segmentation(eye, axis) for eye in eyes}
    for eye in eyes:
        if found[eye].finding == "not_assessable":
            why = f"{eye} eye: {found[eye].reason}"
            return [Measure.not_assessable("laterality", why), *refused(why)]
    moving = [eye for eye in eyes if found[eye].finding == "present"]
    side = Measure("laterality", label="both" if len(moving) == 2 else [*moving, "none"][0])
    if not moving:
        return [side, *refused("no nystagmus")]
    small, large = sorted(eyes, key=lambda eye: _size(found[eye]))
    traces = recording.trace(large, axis), recording.trace(small, axis)
    coupling = couple(*traces, recording.sampling_rate_hz, found[large].measured)
    if coupling is None or not all(_size(found[eye]) for eye in moving):
        return [side, *refused(_FEW_CYCLES)]
    calibrated, lag = recording.unit(axis) == "deg", coupling.lag_cycles
    rows = [side, *refused(_UNCALIBRATED)]
    ratio = _size_ratio(found[small], found[large]) if len(moving) == 2 else coupling.gain
    if calibrated:
        rows.append(ratio.measure("amplitude_ratio"))
    if len(moving) == 1:
        still = Measure.not_assessable("phase_difference", "only one eye oscillates")
        return [*rows, still, Measure("conjugacy", label="monocular")]
    unlocked = Measure.not_assessable("phase_difference", "the eyes oscillate independently")
    rows.append(lag.measure("phase_difference") if coupling.locked else unlocked)
    if not coupling.locked or lag.value > CONJUGATE_LAG_CYCLES:
        rows.append(Measure("conjugacy", label="disconjugate"))
    elif calibrated:
        label = "conjugate" if ratio.value >= CONJUGATE_RATIO else "dissociated"
        rows.append(Measure("conjugacy", label=label))
    return rows


def measure_relations(
    recording: Recording, parameters: ClinicalParameters, context: Context
) -> Output:
    """The plane of each eye, and the conjugacy on each axis that both eyes have."""
    measures = [row for eye in recording.eyes for row in _plane(recording, context, eye)]
    for eye, axis in recording.traces:
        if eye == "left" and ("right", axis) in recording.traces:
            rows = _conjugacy(recording, context, axis)
            measures += [attrs.evolve(row, eye="both", axis=axis) for row in rows]
    return Output(measures)
