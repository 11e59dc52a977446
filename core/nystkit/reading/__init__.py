"""From a tracker's file to a recording, and the parts that readers are built from."""

from nystkit.reading.delimited import TextTable, read_columns
from nystkit.reading.encoding import read_text
from nystkit.reading.grid import TimeGrid, time_grid
from nystkit.reading.opening import read
from nystkit.reading.profile import Gain, Profile, load_profile
from nystkit.reading.screen import Screen, screen_to_degrees
from nystkit.reading.source import Source
from nystkit.reading.table import read_table

__all__ = [
    "Gain",
    "Profile",
    "Screen",
    "Source",
    "TextTable",
    "TimeGrid",
    "load_profile",
    "read",
    "read_columns",
    "read_table",
    "read_text",
    "screen_to_degrees",
    "time_grid",
]
