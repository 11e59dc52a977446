"""Reads a stored recording."""

from nystkit.bids.event_tables import read_own_events
from nystkit.bids.layout import StoredRecording
from nystkit.bids.review import curated
from nystkit.bids.samples import read_samples
from nystkit.bids.sidecars import ABSENT_KEY, COLUMNS, EYE_COLUMNS, TARGET_COLUMNS, Sidecar
from nystkit.recording import Recording


def read_recording(stored: StoredRecording) -> Recording:
    """Read a recording, with its curation."""
    sidecars = [Sidecar.required(eye.sidecars, eye.samples) for eye in stored.eyes]
    channels, events = {}, []
    for eye, s in zip(stored.eyes, sidecars, strict=True):
        c = read_samples(eye.samples, s.columns, set(COLUMNS) - set(s.keys.get(ABSENT_KEY, ())))
        channels |= {f"{s.eye}_{p}": c[n] for p, n in EYE_COLUMNS.items() if n in c}
        channels |= {n: c[n] for n in TARGET_COLUMNS if n in c}
        events += read_own_events(eye)
    s = sidecars[0]
    rate = s.number("SamplingFrequency", "the rate in Hz")
    recording = Recording(rate, s.units("x_coordinate"), channels, events, s.metadata)
    return curated(recording, sidecars, recording.digest())
