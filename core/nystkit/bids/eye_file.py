"""One eye's sample file, on a uniform time grid and still in its stored units."""

import attrs
import numpy as np

from nystkit.bids.layout import EyeFiles
from nystkit.bids.samples import read_samples
from nystkit.bids.sidecars import ABSENT_KEY, COLUMNS, Sidecar
from nystkit.errors import InputError
from nystkit.limits import require_grid
from nystkit.reading.clock import deduced_time_unit
from nystkit.reading.grid import TimeGrid, time_grid
from nystkit.recording import Floats
from nystkit.units import SECONDS_PER_UNIT

_POSITIONS = ("x_coordinate", "y_coordinate")
_EVEN_PERIODS = 0.01
"""Timestamps this close to the stated grid are that grid, rounded."""


@attrs.frozen(eq=False)
class EyeFile:
    """The known columns of a file, and its clock.

    Parameters
    ----------
    stamps_s
        The time of each of the file's rows, in seconds on its own clock.
    unit_s
        Seconds for one unit of the file's timestamps.
    grid
        Where the rows lie, unless they are the grid as they stand.
    """

    sidecar: Sidecar
    columns: dict[str, Floats]
    sampling_rate_hz: float
    stamps_s: Floats
    unit_s: float
    grid: TimeGrid | None

    @property
    def start_s(self) -> float:
        """The first sample's time on the file's clock."""
        return self.grid.start_s if self.grid else float(self.stamps_s[0])

    @property
    def task_start_s(self) -> float:
        """The first sample's time on the clock of the task's events."""
        return self.sidecar.number("StartTime", "a time in seconds", 0)

    @property
    def sample_count(self) -> int:
        """The grid's length."""
        return self.grid.sample_count if self.grid else len(self.stamps_s)

    def seconds(self, time_s: float) -> float:
        """A time on the file's clock, as seconds from the first sample."""
        if self.grid:
            return self.grid.seconds(time_s)
        return round(time_s - self.start_s, 9) if self.start_s else time_s


def _recorded(columns: dict[str, Floats], sidecar: Sidecar) -> dict[str, Floats]:
    """Without the columns that only hold the place of an axis, since BIDS demands both."""
    empty = [name for name in _POSITIONS if name in columns and np.isnan(columns[name]).all()]
    if sidecar.is_ours:
        stated = sidecar.keys.get(ABSENT_KEY)
        empty = [name for name in empty if isinstance(stated, list) and name in stated]
    elif len(empty) == len(columns.keys() & set(_POSITIONS)):
        empty = []  # The tracker never found the eye.
    return {name: column for name, column in columns.items() if name not in empty}


def read_eye_file(files: EyeFiles, sidecar: Sidecar) -> EyeFile:
    """Read an eye's samples. Pauses and lost frames become gaps."""
    if not set(_POSITIONS).issubset(sidecar.columns):
        raise sidecar.fault("Columns", "timestamp, x_coordinate, y_coordinate, then any others")
    rate_hz = sidecar.number("SamplingFrequency", "the sampling rate in Hz")
    columns = _recorded(read_samples(files.samples, sidecar.columns, COLUMNS), sidecar)
    stamps = columns.pop("timestamp", None)
    count = len(stamps if stamps is not None else next(iter(columns.values()), ()))
    try:
        require_grid(count, rate_hz)
        even_s = np.arange(count, dtype=np.float64) / rate_hz
        if stamps is None or np.isnan(stamps).all():
            return EyeFile(sidecar, columns, rate_hz, even_s, 1.0, None)
        # BIDS need not state the unit.
        unit_s = sidecar.seconds_per_unit("timestamp")
        unit_s = unit_s or SECONDS_PER_UNIT[deduced_time_unit(stamps, rate_hz) or "s"]
        stamps_s = stamps if unit_s == 1 else stamps * unit_s
        even_s -= stamps_s
        if np.ptp(even_s) < _EVEN_PERIODS / rate_hz:
            return EyeFile(sidecar, columns, rate_hz, stamps_s, unit_s, None)
        grid = time_grid(stamps_s, rate_hz)
    except InputError as error:
        remedy = "Check the timestamps, their Units and SamplingFrequency against the source."
        raise InputError(error.cause, remedy, files.samples) from error
    columns = {name: grid.place(column) for name, column in columns.items()}
    return EyeFile(sidecar, columns, grid.sampling_rate_hz, stamps_s, unit_s, grid)
