"""The clinical measures of one eye on one axis."""

import attrs
import numpy as np

from nystkit import Floats, Measure, NotAssessable, Output, Trace
from nystkit.figures import DIRECTIONS
from nystkit.segmentation import Cycles
from nystkit.signal.gaps import true_runs
from nystkit_plugins.analysers.clinical import ClinicalParameters, figures
from nystkit_plugins.analysers.clinical.alternation import alternation_measures, find_stretches
from nystkit_plugins.analysers.clinical.intervals import MIN_CYCLES, median_of, variability_of
from nystkit_plugins.analysers.clinical.intrusions import find_intrusions, intrusion_measures
from nystkit_plugins.analysers.clinical.position import position_measures
from nystkit_plugins.analysers.clinical.slow_phases import (
    fit_slow_phases,
    peak_velocity,
    shape_measures,
)
from nystkit_plugins.analysers.clinical.waveform import cycle_shapes, waveform_class

ALTERNATING_SHARE = 0.15
"""With more of its beats the other way, a jerk has no one direction."""
MIN_CYCLE_SAMPLES = 8
SMOOTH_NOISE_SHARE = 0.15
"""With fewer, a jerk looks like a skewed sinusoid, or like one with this much noise."""
MIN_VARIABILITY_CYCLES = 8
"""Two in each quarter."""


def _refused(why: str, *names: str) -> list[Measure]:
    return [Measure.not_assessable(name, why) for name in names]


def _valid_s(trace: Trace) -> float:
    return int(np.count_nonzero(~np.isnan(trace.samples))) / trace.sampling_rate_hz


def _own_movement(trace: Trace) -> Floats:
    """The trace without the smooth movement, if any, on which its nystagmus rides."""
    carrier = trace.segmentation.carrier
    return trace.samples if carrier is None else trace.samples - carrier


def _intrusions(trace: Trace, least_deg: float) -> Output:
    found, names = trace.segmentation, ("intrusion_rate", "intrusion_amplitude")
    if trace.unit != "deg":
        return Output(_refused("the recording is not calibrated in degrees", *names))
    if found.smallest_saccade > least_deg:
        hider = "the nystagmus" if found.finding == "present" else "noise"
        why = f"{hider} hides saccades under {found.smallest_saccade:.1f} deg"
        return Output(_refused(why, *names))
    table = find_intrusions(found.gaze_shifts, found.gaze_shift_sizes, least_deg)
    return Output(intrusion_measures(table, _valid_s(trace)), {"intrusions": table})


def _cycles(trace: Trace, cycles: Cycles) -> Output:
    found = trace.segmentation
    frequency = median_of(cycles.lengths_s).inverse()
    amplitude = median_of(cycles.amplitude).widened(found.amplitude_error)
    amplitude = attrs.evolve(amplitude, low=max(amplitude.low, 0))
    measures = [
        frequency.measure("frequency"),
        amplitude.measure("amplitude"),
        amplitude.times(frequency).measure("intensity"),
        Measure("oscillating_share", min(cycles.lengths_s.sum() / _valid_s(trace), 1)),
    ]
    spreads = {"period_variability": cycles.lengths_s, "amplitude_variability": cycles.amplitude}
    if len(cycles) >= MIN_VARIABILITY_CYCLES:
        measures += [variability_of(values).measure(name) for name, values in spreads.items()]
    else:
        measures += _refused(f"fewer than {MIN_VARIABILITY_CYCLES} cycles", *spreads)
    return Output(measures, figures=[figures.amplitude_over_time(cycles, trace.unit)])


def _shape(trace: Trace) -> Output:
    found = trace.segmentation
    shapes = cycle_shapes(_own_movement(trace), trace.sampling_rate_hz, found.cycles)
    if len(shapes) < MIN_CYCLES:
        return Output(_refused("nearly every cycle is interrupted", "waveform_class"))
    mean, ways = shapes.mean(axis=0), found.cycles.direction
    label = waveform_class(str(found.family), mean, np.sign(ways.sum() or ways[0]))
    samples = trace.sampling_rate_hz / found.frequency_hz
    smooth = label == "pendular" and found.noise < SMOOTH_NOISE_SHARE * np.ptp(mean)
    if found.family == "pendular" and not smooth and samples < MIN_CYCLE_SAMPLES:
        why = f"{samples:.0f} samples to a cycle cannot show a quick phase; use a faster tracker"
        return Output(_refused(why, "waveform", "waveform_class"))
    return Output(
        [Measure("waveform_class", label=label)],
        arrays={"average_cycle": mean.astype(np.float32)},
        figures=[figures.average_cycle(shapes, found.frequency_hz, trace.axis, trace.unit)],
    )


def _beats(trace: Trace, parameters: ClinicalParameters) -> Output:
    found, x, rate_hz = trace.segmentation, trace.samples, trace.sampling_rate_hz
    names, ways = DIRECTIONS[trace.axis], found.measured.direction
    one_way = found.family == "jerk" and abs(ways.mean()) > 1 - 2 * ALTERNATING_SHARE
    direction = names[int(ways.sum() > 0)] if one_way else "alternating"
    measures = [Measure("beat_direction", label=direction)]
    breaks_s = np.vstack([found.gaze_shifts, (true_runs(np.isnan(x)) - 0.5) / rate_hz])
    # Sorting each column keeps the breaks in order even where a shift and a gap overlap.
    breaks_s = np.sort(breaks_s, axis=0)
    phases = fit_slow_phases(_own_movement(trace), rate_hz, found.measured_slow_phases, breaks_s)
    if len(phases.velocities) < MIN_CYCLES:
        return Output(measures, reason="the slow phases have too few samples; use a faster tracker")
    measures += shape_measures(phases, parameters.curvature_limit)
    tables = {"slowphases": phases.table()}
    figure = figures.velocity_over_time(phases, trace.axis, trace.unit)
    if found.family != "jerk":
        return Output(
            measures, tables, figures=[figure], reason="successive beats go opposite ways"
        )
    if one_way:
        velocities = phases.velocities[phases.velocities * ways.sum() < 0]
        if len(velocities) >= MIN_CYCLES:
            measures.append(median_of(velocities).measure("slow_phase_velocity"))
    stretches = find_stretches(phases)
    if len(stretches.reversals_s):
        tables["alternation"] = stretches.table(names)
    measures.append(peak_velocity(phases))
    measures += alternation_measures(
        stretches,
        x,
        rate_hz,
        float(np.median(found.measured.amplitude)),
        degrees=trace.unit == "deg",
        watch_s=parameters.alternation_watch_s,
    )
    return Output(measures, tables, figures=[figure], reason="the beat direction changes")


def measure_trace(trace: Trace, parameters: ClinicalParameters) -> Output:
    """Every measure of one trace. The last part gives the reason for those that are left out."""
    found = trace.segmentation
    if found.finding == "not_assessable":
        raise NotAssessable(found.reason)
    position = position_measures(trace.samples, trace.sampling_rate_hz, found)
    parts = [
        Output([Measure("nystagmus", label=found.finding), *position]),
        _intrusions(trace, parameters.min_intrusion_deg),
    ]
    if found.finding == "absent":
        parts.append(Output(reason="no nystagmus"))
    else:
        kind = [
            Measure("waveform", label=found.family),
            Measure("cycle_count", len(found.measured)),
        ]
        parts.append(Output(kind, reason="gaps and gaze shifts leave fewer than two cycles"))
    if len(found.measured) >= MIN_CYCLES:
        pendular = Output(reason="a pendular nystagmus has no quick phases")
        beats = pendular if found.family == "pendular" else _beats(trace, parameters)
        parts += [_shape(trace), _cycles(trace, found.measured), beats]
    return Output(
        [measure for part in parts for measure in part.measures],
        {name: table for part in parts for name, table in part.tables.items()},
        {name: array for part in parts for name, array in part.arrays.items()},
        [figure for part in parts for figure in part.figures],
        parts[-1].reason,
    )
