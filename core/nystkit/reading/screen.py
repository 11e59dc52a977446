"""A flat screen, and the angles of places on it."""

from typing import Literal, TypeAlias

import attrs
import numpy as np

from nystkit.errors import InputError
from nystkit.plugin.descriptor import parameter
from nystkit.recording import Floats

Origin: TypeAlias = Literal["top-left", "bottom-left", "centre"]
METRES_PER_UNIT = {"mm": 1e-3, "cm": 1e-2, "m": 1.0}
SCREEN_UNITS = ("px", *METRES_PER_UNIT)


@attrs.frozen(kw_only=True)
class Screen:
    """A flat screen whose centre lies straight ahead of the eyes."""

    # The upper bounds catch centimetres and millimetres given for metres.
    distance_m: float | None = parameter(
        None, "From the eyes to the screen's centre, in metres.", above=0, at_most=10
    )
    width_m: float | None = parameter(None, "The picture's width in metres.", above=0, at_most=10)
    height_m: float | None = parameter(None, "The picture's height in metres.", above=0, at_most=10)
    width_px: float | None = parameter(None, "The picture's width in pixels.", above=0)
    height_px: float | None = parameter(None, "The picture's height in pixels.", above=0)
    origin: Origin | None = parameter(
        None, "Where x and y are 0. From top-left y grows downward; from the others, upward."
    )

    def overridden_by(self, other: "Screen") -> "Screen":
        """This screen, with every value that `other` gives in place of its own."""
        return attrs.evolve(self, **attrs.asdict(other, filter=lambda _, value: value is not None))


def screen_to_degrees(position: Floats, axis: str, screen: Screen, units: str = "px") -> Floats:
    """The angle from the screen's centre, by the arctangent. Positive is right and up.

    Each axis is converted alone, so that a lost or absent axis costs the other nothing.

    Parameters
    ----------
    position
        Places on the screen, measured from `screen.origin`.
    axis
        ``x`` or ``y``.
    units
        Of `position`: ``px``, ``mm``, ``cm`` or ``m``.
    """
    side = "width" if axis == "x" else "height"

    def given(key: str) -> float:
        value: float | None = getattr(screen, key)
        if value is None:
            raise InputError(
                f"the screen's {key} is not known",
                "Give distance_m, width_m, height_m, width_px, height_px and origin (top-left, "
                "bottom-left or centre) under [screen] in the profile.",
            )
        return value

    given("origin")
    scale = given(f"{side}_m") / given(f"{side}_px") if units == "px" else METRES_PER_UNIT[units]
    metres = position * scale
    if screen.origin != "centre":
        metres -= given(f"{side}_m") / 2
    downward = axis == "y" and screen.origin == "top-left"
    metres /= -given("distance_m") if downward else given("distance_m")
    degrees: Floats = np.degrees(np.arctan(metres, out=metres), out=metres)
    return degrees
