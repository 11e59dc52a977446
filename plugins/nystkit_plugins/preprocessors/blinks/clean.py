"""Applies the artefact detector to each eye of a recording."""

import numpy as np

from nystkit import Context, Event, Recording
from nystkit.signal.blinks import find_artefacts
from nystkit.signal.gaps import true_runs
from nystkit_plugins.preprocessors.blinks import BlinkParameters


def clean(recording: Recording, parameters: BlinkParameters, _: Context) -> Recording:
    """The recording with blinks and artefacts missing, and an event for each."""
    rate_hz, found = recording.sampling_rate_hz, []
    for eye in recording.eyes:
        x = np.column_stack([recording.trace(e, a) for e, a in recording.traces if e == eye])
        bad = find_artefacts(
            x, rate_hz, degrees=recording.units == "deg", margin_s=parameters.margin_s
        )
        found += [
            Event(a / rate_hz, (b - a) / rate_hz, "blink", eye) for a, b in true_runs(bad).tolist()
        ]
    return recording.blanked(found).with_events(found)
