"""Puts every channel on a new time grid."""

import attrs
import numpy as np

from nystkit import Context, Recording
from nystkit.signal.resampling import new_positions, resample
from nystkit_plugins.preprocessors.resample import ResampleParameters


def run(recording: Recording, parameters: ResampleParameters, _: Context) -> Recording:
    """The recording at the new rate. Events keep their times."""
    old_hz, new_hz = recording.sampling_rate_hz, parameters.sampling_rate_hz
    nearest = np.rint(new_positions(recording.sample_count, old_hz, new_hz)).astype(np.intp)
    channels = {
        # A target jumps; filtering would show it at places where it never was.
        name: x[nearest] if name.startswith("target") else resample(x, old_hz, new_hz)
        for name, x in recording.channels.items()
    }
    return attrs.evolve(recording, sampling_rate_hz=new_hz, channels=channels)
