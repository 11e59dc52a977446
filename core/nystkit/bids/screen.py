"""From the units and axes of a stored column to ours: degrees where possible, right and up."""

import math
from typing import Any

from nystkit.bids.sidecars import Sidecar, is_number
from nystkit.errors import InputError
from nystkit.reading.screen import SCREEN_UNITS, Origin, Screen, screen_to_degrees
from nystkit.recording import Floats
from nystkit.units import DEGREES_PER_UNIT

NO_DIRECTION = (
    "the data set does not say whether y grows upward or downward; add ScreenOrigin to "
    "StimulusPresentation in the sidecar of its events"
)
_GEOMETRY = ("ScreenDistance", "ScreenOrigin", "ScreenResolution", "ScreenSize")
_ORIGINS: dict[str, Origin] = {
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


def _origin(sidecar: Sidecar, task: Sidecar) -> Origin | None:
    stated = Sidecar(_presentation(task), task.file)
    if "ScreenOrigin" not in stated.keys:
        # Before BIDS 1.11 settled on ScreenOrigin, converters wrote this key.
        drafts = [one.keys.get("EnvironmentCoordinates") for one in (sidecar, task)]
        return "top-left" if "top-left" in drafts else None
    corner = stated.keys["ScreenOrigin"]
    origin = _ORIGINS.get(" ".join(sorted(map(str, corner)))) if isinstance(corner, list) else None
    if origin is None:
        wanted = '["top", "left"], ["bottom", "left"] or ["center", "center"]'
        raise stated.fault("ScreenOrigin", wanted)
    return origin


def lacks_direction(units: str, sidecar: Sidecar, task: Sidecar) -> bool:
    """Whether y is a place on a screen whose rows may count either way."""
    return is_on_screen(sidecar) and units not in DEGREES_PER_UNIT and not _origin(sidecar, task)


def _screen(task: Sidecar, origin: Origin) -> Screen:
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
    try:
        return Screen(
            distance_m=math.hypot(*distance) if distance else None,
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
    origin = _origin(sidecar, task) if is_on_screen(sidecar) and axis != "torsion" else None
    if origin and units in SCREEN_UNITS:
        screen = _screen(task, origin)
        if screen.distance_m and screen.width_m and (screen.width_px or units != "px"):
            return screen_to_degrees(samples, axis, screen, units), "deg"
    if axis == "y" and origin == "top-left":
        samples = -samples
    if units in DEGREES_PER_UNIT:
        return (samples if units == "deg" else samples * DEGREES_PER_UNIT[units]), "deg"
    return samples, units
