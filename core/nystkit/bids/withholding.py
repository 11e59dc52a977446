"""Traces whose stored samples cannot be used, and the reason that goes with each."""

from collections.abc import Iterable

import attrs
import numpy as np

from nystkit.events import Event
from nystkit.recording import Axis, Eye, Recording


def withheld(recording: Recording, traces: Iterable[tuple[Eye, Axis]], reason: str) -> Recording:
    """The recording with these traces missing, and a ``withheld`` event that says why.

    The event's text is the axis, a colon and the reason.
    """
    traces = list(traces)
    if not traces:
        return recording
    missing = {f"{eye}_{axis}": np.full(recording.sample_count, np.nan) for eye, axis in traces}
    events = [Event(0, recording.duration_s, "withheld", e, f"{a}: {reason}") for e, a in traces]
    return attrs.evolve(recording, channels={**recording.channels, **missing}).with_events(events)
