"""Opens the recording that a sample file belongs to."""

from pathlib import Path

from nystkit import Recording
from nystkit.bids import read_recording, recording_at


def read(path: Path, _: object) -> Recording:
    """Read all eyes of the recording."""
    return read_recording(recording_at(path))
