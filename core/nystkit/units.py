"""The units of eye position, and the spellings that files and people use for them."""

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
