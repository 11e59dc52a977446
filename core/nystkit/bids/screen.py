"""From the units and axes of a stored column to ours: degrees where possible, right and up."""

import math
from typing import Any, Literal

from nystkit.bids.sidecars import Sidecar, is_number
from nystkit.errors import InputError
from nystkit.reading.screen import SCREEN_UNITS, Screen, screen_to_degrees
from nystkit.recording import Floats
from nystkit.units import DEGREES_PER_UNIT

_GEOMETRY = ("ScreenDistance", "ScreenOrigin", "ScreenResolution", "ScreenSize")
_ORIGINS: dict[str, Literal["top-left", "bottom-left", "centre"]] = {
    "left top": "top-left",
    "bottom left": "bottom-left",
    "center center": "centre",
}


def is_on_screen(sidecar: Sidecar) -> bool:
    """Whether an eye's samples are places on a screen."""
    return sidecar.keys.get("SampleCoordinateSystem") == "gaze-on-screen"


def _presentation(task: Sidecar) -> dict[str, Any]:
    stated = task.keys.get("StimulusPresentation")
    return {k: v for k, v in stated.items() if v != "n/a"} if isinstance(stated, dict) else {}


def missing_geometry(task: Sidecar) -> list[str]:
    """The keys of the screen's geometry that the sidecar of the task's events lacks."""
    return [key for key in _GEOMETRY if key not in _presentation(task)]


def _screen(task: Sidecar) -> Screen:
    stated = Sidecar(_presentation(task), task.file)

    def numbers(key: str, counts: tuple[int, ...], wanted: str) -> list[Any]:
        value = stated.keys.get(key)
        values = value if isinstance(value, list) else [value]
        if value is not None and not (len(values) in counts and all(map(is_number, values))):
            raise stated.fault(key, wanted)
        return [] if value is None else values

    distance = numbers("ScreenDistance", (1, 3), "the distance from the eyes in metres")
    size = numbers("ScreenSize", (2,), "[width, height] in metres") or [None, None]
    pixels = numbers("ScreenResolution", (2,), "[width, height] in pixels")
    if pixels and all(count % 2 == 1 for count in pixels):
        pixels = [count + 1 for count in pixels]  # 1919 x 1079 names the last pixel.
    # Without an origin no angle is worked out, but screens count their rows from the top.
    corner = stated.keys.get("ScreenOrigin", ["top", "left"])
    origin = _ORIGINS.get(" ".join(sorted(map(str, corner)))) if isinstance(corner, list) else None
    if origin is None:
        wanted = '["top", "left"], ["bottom", "left"] or ["center", "center"]'
        raise stated.fault("ScreenOrigin", wanted)
    try:
        return Screen(
            distance_m=math.hypot(*distance)
            if distance and "ScreenOrigin" in stated.keys
            else None,
            width_m=size[0],
            height_m=size[1],
            width_px=pixels[0] if pixels else None,
            height_px=pixels[1] if pixels else None,
            origin=origin,
        )
    except ValueError as error:
        raise InputError(
            f"the screen's geometry is impossible ({error})",
            "Give ScreenDistance and ScreenSize in metres.",
            task.file,
        ) from error


def converted(
    samples: Floats, axis: str, units: str, sidecar: Sidecar, task: Sidecar
) -> tuple[Floats, str]:
    """One column in degrees if the sidecars allow, else in its own `units`; and which it is."""
    if units in DEGREES_PER_UNIT:
        return (samples if units == "deg" else samples * DEGREES_PER_UNIT[units]), "deg"
    if units not in SCREEN_UNITS or axis == "torsion" or not is_on_screen(sidecar):
        return samples, units
    screen = _screen(task)
    if screen.distance_m and screen.width_m and (screen.width_px or units != "px"):
        return screen_to_degrees(samples, axis, screen, units), "deg"
    return (-samples if axis == "y" and screen.origin == "top-left" else samples), units
