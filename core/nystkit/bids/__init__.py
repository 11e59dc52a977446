"""BIDS 1.11 eye-tracking data sets: finding, reading, writing and checking their recordings."""

from nystkit.bids.dataset import BIDS_VERSION, ensure_dataset, read_description, write_description
from nystkit.bids.layout import StoredRecording, find_recordings, recording_at
from nystkit.bids.reading import read_recording
from nystkit.bids.writing import write_recording

__all__ = [
    "BIDS_VERSION",
    "StoredRecording",
    "ensure_dataset",
    "find_recordings",
    "read_description",
    "read_recording",
    "recording_at",
    "write_description",
    "write_recording",
]
