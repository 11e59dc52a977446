"""What the lines between the samples say: the screen, the tracker, blinks and messages."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from nystkit import Event

_NUMBER = r"(-?\d{1,12}(?:[.,]\d+)?)"
_SETTINGS = re.compile(r"!|VALIDATE|DRIFTCORRECT|RECCFG|ELCL|\w+_COORDS|THRESHOLDS|PUPIL_|CAMERA_")
_PERSONAL = re.compile(r"(?i)name|patient|participant|subject|birth|\bdob\b|\.edf|\w[\\/]\w+[\\/]")
_SHORTEST_NAME = 3


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def screen_box(log: str) -> tuple[float, float, float, float] | None:
    """The left, top, width and height of the screen in the pixels of the samples."""
    for key in ("GAZE_COORDS", "DISPLAY_COORDS"):
        if found := re.findall(key + r"[ \t=]+" + r"[ \t]+".join([_NUMBER] * 4), log):
            left, top, right, bottom = map(_number, found[-1])
            # The last pixel is meant, as in 1023, but many programs give the size, as in 1024.
            width, height = (span + span % 2 for span in (right - left, bottom - top))
            if min(width, height) > 0:
                return left, top, width, height
    return None


def metadata(log: str) -> dict[str, Any]:
    """BIDS keys for what the file states. Its name, date and serial number are left out."""
    found: dict[str, Any] = {"Manufacturer": "SR Research"}
    if version := re.search(
        r"(?m)^\*\* (EYELINK [\w ]{1,20} v[\d.]+)(?:.*\((EyeLink [\w ]+)\))?", log
    ):
        found["SoftwareVersions"] = version[1]
        found |= {"ManufacturersModelName": version[2]} if version[2] else {}
    if fits := re.findall(r"ELCL_PROC\s+(CENTROID|ELLIPSE)", log):
        found["PupilFitMethod"] = {"CENTROID": "centre-of-mass", "ELLIPSE": "ellipse"}[fits[-1]]
    if kinds := re.findall(r"!CAL CALIBRATION (HV?\d+)", log):
        found["CalibrationType"] = kinds[-1]
    checks = re.findall(
        rf"!CAL VALIDATION \w+ \w+ (LEFT|RIGHT) +\w+ ERROR {_NUMBER} avg\. {_NUMBER} max", log
    )
    if latest := {eye: errors for eye, *errors in checks}:
        # One sidecar serves both eyes, so it gets the worse of their last validations.
        found["AverageCalibrationError"] = max(_number(errors[0]) for errors in latest.values())
        found["MaximalCalibrationError"] = max(_number(errors[1]) for errors in latest.values())
    return found


def blinks(log: str, period_ms: float) -> Iterator[Event]:
    """Each blink, from its first lost sample to the end of its last."""
    for eye, start, end in re.findall(rf"(?m)^EBLINK\s+([LR])\s+{_NUMBER}\s+{_NUMBER}", log):
        duration_ms = max(_number(end) - _number(start), 0) + period_ms
        side = "left" if eye == "L" else "right"
        yield Event(_number(start) / 1000, duration_ms / 1000, "blink", side)


def messages(log: str, file_stem: str) -> Iterator[Event]:
    """The experiment's messages, but for settings and any that may name a person or a file."""
    originals = re.findall(r"CONVERTED FROM (.*?)\.edf", log, re.IGNORECASE)
    stems = [file_stem, *(PureWindowsPath(name).name for name in originals)]
    names = [word for stem in stems for word in re.findall(r"[^\W\d_]+", stem.casefold())]
    names = [name for name in names if len(name) >= _SHORTEST_NAME]
    # A number before the text says how many milliseconds earlier the thing happened.
    pattern = rf"(?m)^MSG[ \t]+{_NUMBER}[ \t]+(?:(-?\d{{1,6}})[ \t]+(?=\S))?(\S.*)"
    for time, offset, text in re.findall(pattern, log):
        named = not set(names).isdisjoint(re.findall(r"[^\W\d_]+", text.casefold()))
        if not (named or _SETTINGS.match(text) or _PERSONAL.search(text)):
            yield Event((_number(time) - int(offset or 0)) / 1000, 0, "message", text=text)
