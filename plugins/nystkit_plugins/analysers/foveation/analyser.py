"""Turns the foveation measures of each trace and eye into rows, a table and figures."""

import math

import numpy as np
import polars as pl

from nystkit import Context, Eye, Floats, Measure, NotAssessable, Output, Recording, Trace
from nystkit.signal.foveal import RATE_HZ, foveal_position, foveation_obstacle, velocity_noise
from nystkit.signal.targets import target_moves, target_periods
from nystkit_plugins.analysers.foveation import FoveationParameters
from nystkit_plugins.analysers.foveation.automatic import Nafx, automatic_nafx
from nystkit_plugins.analysers.foveation.bcea import bcea, log_bcea_half_width
from nystkit_plugins.analysers.foveation.figures import over_time, phase_plane
from nystkit_plugins.analysers.foveation.noff import best_foveation_share
from nystkit_plugins.analysers.foveation.scoring import spreads

MIN_BCEA_S = 1.0


def _nafx_measures(found: Nafx, version: int) -> list[Measure]:
    measures = []
    ceilings = {"nafx": 1, "nafx_position_only": 1, "foveation_time": math.inf}
    for name, mean, half in zip(ceilings, found.means, found.half_widths, strict=True):
        value, low, high = np.clip([mean, mean - half, mean + half], 0, ceilings[name])
        measures.append(Measure(name, value, ci=(low, high)))
    position, velocity = found.window
    return [
        *measures,
        Measure("position_limit", position),
        Measure("velocity_limit", velocity),
        Measure("tau_version", label=str(version)),
        Measure("cycle_count", len(found.spans_s)),
    ]


def _epoch_table(found: Nafx) -> pl.DataFrame:
    firsts, counts, score = found.layout.firsts, found.layout.cycle_counts, found.score
    position_sd, velocity_sd = spreads(
        np.add.reduceat(score.sums, firsts, axis=1), found.motion.noise_deg_s
    )
    onset_s = found.spans_s[firsts, 0]
    return pl.DataFrame(
        {
            "onset": onset_s,
            "duration": found.spans_s[firsts + counts - 1, 1] - onset_s,
            "cycles": counts,
            "centre_deg": score.centres_deg,
            "position_limit_deg": score.position_limits_deg,
            "velocity_limit_deg_s": score.velocity_limits_deg_s,
            "position_sd_deg": position_sd,
            "velocity_sd_deg_s": velocity_sd,
            "foveation_time_s": score.values[2],
            "nafx": score.values[0],
        }
    )


def _noff_measures(position: Floats, p: FoveationParameters) -> list[Measure]:
    limits = p.noff_position_limit_deg, p.noff_velocity_limit_deg_s
    try:
        share = best_foveation_share(position, *limits, p.noff_on_median)
    except NotAssessable as refusal:
        return [Measure.not_assessable(name, str(refusal)) for name in ("noff", "noff_share")]
    if 0 < share < 1:
        return [Measure("noff_share", share), Measure("noff", math.log(share / (1 - share)))]
    why = f"the eye {'always' if share else 'never'} foveates in its best 4 s, so NOFF is infinite"
    return [Measure("noff_share", share), Measure.not_assessable("noff", why)]


def analyse_trace(trace: Trace, parameters: FoveationParameters) -> Output:
    """NAFX and NOFF of one trace. NOFF needs no cycles, so a steady eye gets it too."""
    if trace.axis == "torsion":
        raise NotAssessable("torsion does not move the image off the fovea")
    noise = velocity_noise(trace.samples, trace.sampling_rate_hz)
    if obstacle := foveation_obstacle(trace.sampling_rate_hz, noise):
        raise NotAssessable(obstacle)
    position, segmentation = (
        foveal_position(trace.samples, trace.sampling_rate_hz),
        trace.segmentation,
    )
    if segmentation.finding != "present":
        why = "no nystagmus" if segmentation.finding == "absent" else segmentation.reason
        return Output(_noff_measures(position, parameters), reason=why)
    changes_s = target_periods(trace.recording)[:, :2].ravel()
    inner_s = changes_s[(changes_s > 0) & (changes_s < (len(position) - 1) / RATE_HZ)]
    try:
        found = automatic_nafx(position, segmentation, noise, parameters, inner_s)
    except NotAssessable as refusal:
        return Output(_noff_measures(position, parameters), reason=str(refusal))
    return Output(
        _nafx_measures(found, parameters.tau_version) + _noff_measures(position, parameters),
        {"epochs": _epoch_table(found)},
        figures=[
            *(phase_plane(found, trace.axis, close) for close in (False, True)),
            over_time(found),
        ],
    )


def _bcea_measures(recording: Recording, eye: Eye, share: float) -> list[Measure]:
    if not {(eye, "x"), (eye, "y")} <= set(recording.traces):
        raise NotAssessable("it takes both the horizontal and the vertical position")
    if target_moves(recording):
        raise NotAssessable("the target moves, so the spread of gaze is not that of fixation")
    x, y = recording.trace(eye, "x"), recording.trace(eye, "y")
    if np.count_nonzero(~np.isnan(x + y)) < max(MIN_BCEA_S * recording.sampling_rate_hz, 24):
        raise NotAssessable(f"it takes {MIN_BCEA_S:g} s with both axes")
    area = bcea(x, y, share)
    if not area > 1e-12:
        raise NotAssessable("the positions lie on one line")
    log, half = math.log10(area), log_bcea_half_width(x, y)
    return [
        Measure("bcea", area, ci=(10 ** (log - half), 10 ** (log + half)), eye=eye),
        Measure("log_bcea", log, ci=(log - half, log + half), eye=eye),
    ]


def analyse_eyes(recording: Recording, parameters: FoveationParameters, _: Context) -> Output:
    """The BCEA of each eye."""
    measures = []
    for eye in recording.eyes:
        try:
            measures += _bcea_measures(recording, eye, parameters.bcea_share)
        except NotAssessable as refusal:
            measures += [Measure.not_assessable(n, str(refusal), eye) for n in ("bcea", "log_bcea")]
    return Output(measures)
