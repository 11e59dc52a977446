"""Segments one trace."""

import math

import attrs
import numpy as np
from numpy.typing import ArrayLike

from nystkit.errors import UsageError
from nystkit.segmentation.choice import Choice
from nystkit.segmentation.cycles import with_cycles
from nystkit.segmentation.doubt import SHORT_PIECES, hidden_by, unexplained
from nystkit.segmentation.finding import BELOW_BAND, NO_RHYTHM, ONLY_SACCADES, TOO_FEW_CYCLES
from nystkit.segmentation.levels import with_hidden_shifts
from nystkit.segmentation.model import Segmentation
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.saccades import Saccades, find_saccades
from nystkit.segmentation.samples import Samples, share_within

MIN_DURATION_S = 2.0
MIN_SAMPLES = 40
"""Less than either cannot tell a repeated movement from chance."""
MOST_UNSEEN_SHIFT_SHARE = 0.5
"""A gaze shift with more of it missing than this shows only as a jump across a gap."""


def with_shifts(result: Segmentation, shifts: Saccades, samples: Samples) -> Segmentation:
    """The segmentation with these gaze shifts, those that a gap hides set apart."""
    spans = np.column_stack([shifts.starts, shifts.ends]).astype(np.float64)
    seen = share_within(samples.missing, spans[:, 0], spans[:, 1]) <= MOST_UNSEEN_SHIFT_SHARE
    return attrs.evolve(
        result,
        gaze_shifts=spans[seen] / samples.rate_hz,
        gaze_shift_sizes=shifts.steps[seen],
        hidden_shifts=spans[~seen] / samples.rate_hz,
        hidden_shift_sizes=shifts.steps[~seen],
    )


def segment(
    x: ArrayLike,
    sampling_rate_hz: float,
    parameters: SegmentationParameters | None = None,
    *,
    degrees: bool = False,
) -> Segmentation:
    """Find the cycles, phases and gaze shifts of one trace.

    Parameters
    ----------
    x
        Positions of shape (samples,), in any unit, NaN where missing.
    degrees
        Whether they are in degrees, so that a least amplitude applies.
    """
    x = np.asarray(x, dtype=np.float64)
    if x.ndim != 1 or not 0 < sampling_rate_hz < math.inf:
        raise UsageError(
            f"the trace has shape {x.shape} and a rate of {sampling_rate_hz} Hz",
            "Give a one-dimensional array and a rate above 0.",
        )
    parameters, rate_hz = parameters or SegmentationParameters(), float(sampling_rate_hz)
    finite = np.isfinite(x)
    if finite.sum() < max(MIN_DURATION_S * rate_hz, MIN_SAMPLES):
        needed_s = max(MIN_DURATION_S, MIN_SAMPLES / rate_hz)
        seen = f"only {finite.sum() / rate_hz:.1f} s of valid data"
        return Segmentation("not_assessable", f"{seen}; it takes {needed_s:g} s or more")
    x = np.where(finite, x, np.nan)
    samples = Samples.of(x, rate_hz, degrees=degrees)
    if not samples.x.any():
        return Segmentation("not_assessable", "the trace is flat: the tracker recorded no signal")
    if math.isnan(samples.noise):
        return Segmentation("not_assessable", SHORT_PIECES)

    saccades, smallest = find_saccades(samples)
    result = Segmentation("present", noise=samples.noise, smallest_saccade=smallest)
    least_size = parameters.min_amplitude_deg if degrees else 0.0
    choice = Choice(samples, saccades, parameters, least_size)
    if found := choice.nystagmus():
        return with_shifts(with_cycles(result, found, samples), found.gaze_shifts, samples)
    objections = choice.objections
    why = TOO_FEW_CYCLES if TOO_FEW_CYCLES in objections else hidden_by(samples, degrees=degrees)
    if not why and not {BELOW_BAND, ONLY_SACCADES} & set(objections):
        why = unexplained(samples, saccades, parameters, degrees=degrees)
    if why:
        result = attrs.evolve(result, finding="not_assessable", reason=why)
    else:
        result = attrs.evolve(result, finding="absent", reason=[*objections, NO_RHYTHM][0])
    return with_shifts(result, with_hidden_shifts(saccades, samples), samples)
