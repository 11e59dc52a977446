"""Finds the null of one trace and turns it into rows, a table and figures."""

import attrs
import numpy as np
import polars as pl

from nystkit import Floats, Measure, NotAssessable, Output, Trace
from nystkit.figures import Figure, Line, Points, position_label
from nystkit.signal.targets import target_periods
from nystkit_plugins.analysers.null_zone import NullZoneParameters
from nystkit_plugins.analysers.null_zone.dip import below, find_dips, redrawn, smooth_curves
from nystkit_plugins.analysers.null_zone.gaze_angles import (
    MIN_ANGLES,
    GazeAngle,
    along_one_line,
    measure_angle,
    standard_errors,
)

Z_95 = 1.96
MIN_DEPTH_IN_ERRORS = 5.0
"""The range of twenty level values reaches this many standard errors once in twenty times."""
MIN_RIM_IN_ERRORS = 3.0
MIN_RIM_SHARE = 0.15
"""Of the dip's depth: how far intensity must rise again for the null to lie within the range."""
BETWEEN_ANGLES_ERROR = 0.025
"""Of the step between targets: the error of a position from not seeing the curve between them."""
FOVEATION_DOMAIN_SHARE = 0.9
AT_NULL = ("null_position", "null_width", "null_intensity", "null_nafx")


def _measured_angles(trace: Trace, parameters: NullZoneParameters) -> tuple[str, list[GazeAngle]]:
    axis, spans_s = along_one_line(target_periods(trace.recording))
    segmentation = trace.segmentation
    if segmentation.finding != "present":
        absent = segmentation.finding == "absent"
        raise NotAssessable("no nystagmus" if absent else segmentation.reason)
    scored, epochs = trace.context.result("foveation").tables.get("epochs"), np.empty((0, 3))
    if scored is not None:
        middle_s = pl.col("onset") + pl.col("duration") / 2
        own = scored.filter(eye=trace.eye, axis=trace.axis)
        epochs = own.select(middle_s, "cycles", "nafx").to_numpy()
    settled = np.array([parameters.settling_s, 0])
    found = (
        measure_angle(trace.samples, trace.sampling_rate_hz, segmentation, epochs, at, s + settled)
        for at, s in spans_s.items()
    )
    angles = [angle for angle in found if angle]
    if len(angles) < MIN_ANGLES:
        raise NotAssessable(f"fewer than {MIN_ANGLES} gaze angles have two cycles' worth of data")
    beats = [angle.beat for angle in angles if angle.beat]
    # Gaze reverses the beat once at most. One odd angle may be a neutral zone that wanders.
    if np.count_nonzero(np.diff(beats)) > 2 or sum(angle.reverses for angle in angles) > 1:
        raise NotAssessable(
            "the beat reverses with time and not only with gaze, as in periodic alternation"
        )
    return axis, angles


def _with_interval(
    name: str, values: Floats, low: float, high: float, unseen: float = 0.0
) -> Measure:
    """The first value, with the spread of the redrawn ones as its interval."""
    half = Z_95 * np.sqrt(np.mean((values[1:] - values[0]) ** 2) + unseen**2)
    return Measure(name, values[0], ci=np.clip([values[0] - half, values[0] + half], low, high))


def _null_measures(table: pl.DataFrame, min_depth: float) -> list[Measure]:
    at, intensity, errors = table.select("gaze_deg", "intensity", "intensity_se").to_numpy().T
    dips = find_dips(at, np.vstack([intensity, redrawn(intensity, errors)]))
    least = int(intensity.argmin())
    rims = [side[intensity[side].argmax()] for side in (np.r_[: least + 1], np.r_[least : len(at)])]
    rises = intensity[rims] - intensity[least]
    chance = np.hypot(errors[rims], errors[least]) / np.sqrt(2)
    depth = 1 - dips.lowest / np.maximum(dips.highest, 1e-12)
    measures = [_with_interval("null_depth", depth, 0, 1)]
    if not ((rises >= MIN_DEPTH_IN_ERRORS * chance).any() and depth[0] >= min_depth):
        label, why = "none", "intensity does not depend on gaze enough to have a null"
    elif (rises < np.maximum(MIN_RIM_IN_ERRORS * chance, MIN_RIM_SHARE * rises.max())).any():
        edge_deg = at[0] if rises[0] < rises[1] else at[-1]
        label, why = "at_edge", f"intensity falls to the edge of the tested range, {edge_deg:g} deg"
    else:
        step_error = BETWEEN_ANGLES_ERROR * np.ptp(at) / (len(at) - 1)
        return [
            *measures,
            Measure("null_zone", label="found"),
            _with_interval("null_position", dips.position_deg, at[0], at[-1], step_error),
            _with_interval("null_width", dips.width_deg, 0, np.ptp(at), 2 * step_error),
            _with_interval("null_intensity", dips.lowest, 0, np.inf),
            _nafx_at(table, float(dips.position_deg[0])),
        ]
    refused = [Measure.not_assessable(name, why) for name in AT_NULL]
    return [*measures, Measure("null_zone", label=label, reason=why), *refused]


def _nafx_at(table: pl.DataFrame, angle_deg: float) -> Measure:
    value = np.interp(angle_deg, table["gaze_deg"], table["nafx"].to_numpy())
    if np.isnan(value):
        return Measure.not_assessable("null_nafx", "the angles beside the null have no NAFX")
    return Measure("null_nafx", value)


def _nafx_measures(table: pl.DataFrame) -> list[Measure]:
    at, nafx = table.select("gaze_deg", "nafx").drop_nulls().to_numpy().T
    if len(at) < MIN_ANGLES:
        return []
    grid_deg, curve = smooth_curves(at, nafx[None])
    within = below(-curve, -FOVEATION_DOMAIN_SHARE * curve.max(axis=1))[0] > 0
    domain = Measure("longest_foveation_domain", within.sum() * (grid_deg[1] - grid_deg[0]))
    if within[0] or within[-1] or not within.any():
        domain = Measure.not_assessable(domain.name, "it reaches the edge of the tested range")
    return [Measure("mean_nafx", nafx.mean()), domain]


def _neutral_position(table: pl.DataFrame) -> Measure:
    at, beat, size = (
        table.filter(pl.col("beat") != 0).select("gaze_deg", "beat", "intensity").to_numpy().T
    )
    turns = np.flatnonzero(np.diff(beat))
    if len(turns) != 1:
        return Measure.not_assessable("neutral_position", "the beat has no single reversal")
    pair = slice(turns[0], turns[0] + 2)
    # Where the signed intensity passes through zero.
    position = np.average(at[pair], weights=size[pair][::-1])
    return Measure("neutral_position", position)


def _figures(table: pl.DataFrame, axis: str, unit: str) -> list[Figure]:
    at, intensity, errors = table.select("gaze_deg", "intensity", "intensity_se").to_numpy().T
    gaze = f"Gaze {position_label(axis, 'deg')}"
    bars = (intensity - Z_95 * errors).clip(0), intensity + Z_95 * errors
    layers = (
        Line(*smooth_curves(at, intensity), name="curve", role="second"),
        Points(at, intensity, *bars, name="median cycle"),
    )
    caption = "The null zone is the dip. Bars are 95% intervals."
    figures = [
        Figure(
            "intensity",
            "Intensity against gaze",
            layers,
            gaze,
            f"Intensity ({unit}/s)",
            caption=caption,
        )
    ]
    scored = table.drop_nulls("nafx")
    if len(scored):
        points = Points(scored["gaze_deg"], scored["nafx"], name="NAFX")
        caption = "Foveation is usually best at the null, but need not be."
        figures.append(Figure("nafx", "NAFX against gaze", [points], gaze, "NAFX", caption=caption))
    return figures


def analyse_trace(trace: Trace, parameters: NullZoneParameters) -> Output:
    """Intensity and NAFX against the target's angle, and the null if there is one."""
    axis, angles = _measured_angles(trace, parameters)
    errors = standard_errors(angles)
    table = pl.DataFrame([attrs.asdict(angle) for angle in angles]).select(
        gaze_deg="angle_deg",
        intensity="intensity",
        intensity_se=pl.Series(errors),
        cycles="cycles",
        beat="beat",
        nafx=pl.col("nafx").fill_nan(None),
    )
    mean, half = np.mean(table["intensity"].to_numpy()), Z_95 * np.linalg.norm(errors) / len(angles)
    measures = [
        Measure("gaze_axis", label="horizontal" if axis == "x" else "vertical"),
        Measure("gaze_angle_count", len(angles)),
        Measure("cycle_count", sum(angle.cycles for angle in angles)),
        Measure("mean_intensity", mean, ci=(mean - half, mean + half)),
        *_null_measures(table, parameters.min_depth),
        *_nafx_measures(table),
        _neutral_position(table),
    ]
    no_nafx = trace.context.result("foveation").measure("nafx", trace.eye, trace.axis).reason
    reason = no_nafx or f"fewer than {MIN_ANGLES} gaze angles have a NAFX"
    return Output(
        measures, {"gaze": table}, figures=_figures(table, axis, trace.unit), reason=reason
    )
