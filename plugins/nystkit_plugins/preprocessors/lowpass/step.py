"""Filters each trace."""

from nystkit import Context, Recording
from nystkit.signal.filters import lowpass
from nystkit_plugins.preprocessors.lowpass import LowpassParameters


def run(recording: Recording, parameters: LowpassParameters, _: Context) -> Recording:
    """The recording with its eye positions smoothed. The pupil and the target are left alone."""
    rate_hz = recording.sampling_rate_hz
    return recording.map_traces(
        lambda x, *_: lowpass(x, rate_hz, parameters.cutoff_hz, parameters.order)
    )
