"""The units of eye position and of time, and the spellings that files and people use for them."""

import math

from nystkit.errors import InputError, suggest

_SPELLINGS = {
    "deg": ("degree", "degrees", "degs", "°", "º", "dva"),
    "rad": ("radian", "radians"),
    "arcmin": ("arcminute", "arcminutes", "minarc"),
    "px": ("pixel", "pixels", "pix"),
    "mm": ("millimetre", "millimetres", "millimeter", "millimeters"),
    "cm": ("centimetre", "centimetres", "centimeter", "centimeters"),
    "m": ("metre", "metres", "meter", "meters"),
    "V": ("volt", "volts"),
    "mV": ("millivolt", "millivolts"),
    "uV": ("microvolt", "microvolts", "µv"),
    "counts": ("count", "adc"),
    "a.u.": ("au", "a.u", "arbitrary", "arbitrary units", "uncalibrated", "raw"),
}
POSITION_UNITS = {
    spelling.casefold(): unit for unit, others in _SPELLINGS.items() for spelling in (unit, *others)
}
"""Each known spelling, case-folded, and the unit that it stands for."""


def canonical_unit(spelling: str) -> str:
    """The unit that a spelling stands for: ``Degrees`` gives ``deg``."""
    unit = POSITION_UNITS.get(str(spelling).strip().casefold())
    if unit is None:
        raise InputError(
            f"{spelling!r} is not a unit of eye position", suggest(str(spelling), _SPELLINGS)
        )
    return unit


DEGREES_PER_UNIT = {"deg": 1.0, "rad": 180 / math.pi, "arcmin": 1 / 60}
"""The angles among the units of eye position."""

SECONDS_PER_UNIT = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "100ns": 1e-7, "ns": 1e-9, "min": 60.0}
"""The units of a time column. There is also ``samples``, for a counter of samples or frames."""

_TIME_SPELLINGS = {
    "s": ("sec", "secs", "second", "seconds"),
    "ms": ("msec", "msecs", "millis", "millisecond", "milliseconds"),
    "us": ("µs", "usec", "µsec", "microsecond", "microseconds"),
    "100ns": ("100 ns",),
    "ns": ("nsec", "nanosecond", "nanoseconds"),
    "min": ("minute", "minutes"),
    "samples": ("sample", "frame", "frames"),
}
TIME_UNITS = {
    spelling.casefold(): unit
    for unit, others in _TIME_SPELLINGS.items()
    for spelling in (unit, *others)
}
"""Each known spelling of a unit of time, case-folded, and the unit that it stands for."""


def canonical_time_unit(spelling: str) -> str:
    """The unit of time that a spelling stands for: ``msec`` gives ``ms``."""
    unit = TIME_UNITS.get(str(spelling).strip().casefold())
    if unit is None:
        raise InputError(
            f"{spelling!r} is not a unit of time", suggest(str(spelling), _TIME_SPELLINGS)
        )
    return unit
