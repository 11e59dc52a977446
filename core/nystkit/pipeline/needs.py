"""Tests a trace against what an analyser needs."""

import numpy as np

from nystkit.errors import NotAssessable
from nystkit.pipeline.context import Trace
from nystkit.pipeline.rows import UNCALIBRATED
from nystkit.plugin import Needs


def require(needs: Needs, trace: Trace) -> None:
    """Raise `NotAssessable` with the first need that the trace does not meet."""
    samples, rate_hz = trace.samples, trace.sampling_rate_hz
    valid_s = np.count_nonzero(~np.isnan(samples)) / rate_hz
    if needs.signal and not valid_s:
        why = trace.recording.withheld.get((trace.eye, trace.axis), "every sample is missing")
        raise NotAssessable(why)
    if needs.signal and np.fmin.reduce(samples) == np.fmax.reduce(samples):
        raise NotAssessable("the trace is flat: the tracker recorded no signal")
    if needs.degrees and trace.unit != "deg":
        raise NotAssessable(UNCALIBRATED)
    if rate_hz < needs.min_sampling_rate_hz:
        raise NotAssessable(
            f"sampled at {rate_hz:g} Hz; it takes {needs.min_sampling_rate_hz:g} Hz or more"
        )
    if valid_s < needs.min_duration_s:
        raise NotAssessable(
            f"only {valid_s:.1f} s of valid data; it takes {needs.min_duration_s:g} s or more"
        )
    if needs.nystagmus and trace.segmentation.finding != "present":
        absent = trace.segmentation.finding == "absent"
        raise NotAssessable("no nystagmus" if absent else trace.segmentation.reason)
