"""BIDS 1.11 eye-tracking data sets: finding, reading, writing and checking their recordings."""

from nystkit.bids.dataset import BIDS_VERSION, ensure_dataset, read_description, write_description
from nystkit.bids.dates import parse_date
from nystkit.bids.file_names import without_file_name
from nystkit.bids.import_table import entities_from
from nystkit.bids.importing import Imported, import_file, import_folder, store_recording
from nystkit.bids.layout import StoredRecording, find_recordings, recording_at, recording_named
from nystkit.bids.reading import read_recording
from nystkit.bids.validation import Issue, Validation, validate
from nystkit.bids.writing import write_recording

__all__ = [
    "BIDS_VERSION",
    "Imported",
    "Issue",
    "StoredRecording",
    "Validation",
    "ensure_dataset",
    "entities_from",
    "find_recordings",
    "import_file",
    "import_folder",
    "parse_date",
    "read_description",
    "read_recording",
    "recording_at",
    "recording_named",
    "store_recording",
    "validate",
    "without_file_name",
    "write_description",
    "write_recording",
]
