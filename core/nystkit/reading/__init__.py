"""From a tracker's file to a recording, and the parts that readers are built from."""

from nystkit.reading.delimited import TextTable, read_columns
from nystkit.reading.encoding import read_text, read_utf8
from nystkit.reading.grid import TimeGrid, time_grid
from nystkit.reading.inspection import Inspection, inspect_file
from nystkit.reading.names import meaning as column_meaning
from nystkit.reading.numbers import parse_numbers
from nystkit.reading.opening import read, read_source, to_recording
from nystkit.reading.profile import Gain, Profile, load_profile
from nystkit.reading.screen import Screen, screen_to_degrees
from nystkit.reading.source import Source
from nystkit.reading.table import read_table

__all__ = [
    "Gain",
    "Inspection",
    "Profile",
    "Screen",
    "Source",
    "TextTable",
    "TimeGrid",
    "column_meaning",
    "inspect_file",
    "load_profile",
    "parse_numbers",
    "read",
    "read_columns",
    "read_source",
    "read_table",
    "read_text",
    "read_utf8",
    "screen_to_degrees",
    "time_grid",
    "to_recording",
]
