"""Brings the values of a file to degrees where that is possible, and to our signs."""

import numpy as np

from nystkit.errors import InputError
from nystkit.reading.channel_map import Mapped
from nystkit.reading.profile import Profile
from nystkit.reading.screen import SCREEN_UNITS, screen_to_degrees
from nystkit.reading.source import Source
from nystkit.recording import Floats
from nystkit.units import DEGREES_PER_UNIT, canonical_unit

ARBITRARY = "a.u."


def _file_unit(channel: str, mapped: Mapped, source: Source, profile: Profile) -> str:
    """The unit of a channel's column. The user may supply it, but not contradict the file."""
    gaze = channel.endswith(("_x", "_y")) and not channel.startswith("target")
    stated = mapped.unit or source.units
    stated = stated and canonical_unit(stated)
    if not gaze:
        own = mapped.unit and stated
        return own or profile.units or stated or ARBITRARY
    if len({stated, profile.units} - {None, ARBITRARY}) > 1:
        raise InputError(
            f"the file gives {mapped.column!r} in {stated}, but the units are set to "
            f"{profile.units}",
            "Leave the units out. To convert to degrees, give [screen] or [calibration] in a "
            "profile.",
        )
    unit = profile.units or stated
    if unit is None:
        raise InputError(
            f"it does not give the unit of {mapped.column!r}",
            "Give --units: deg, rad, px, V and so on, or a.u. if it is not calibrated.",
        )
    return unit


def _scale(
    x: Floats, channel: str, mapped: Mapped, source: Source, profile: Profile
) -> tuple[Floats, str]:
    if gain := profile.calibration.get(channel):
        x = x - gain.offset
        below = gain.gain if gain.gain_below is None else gain.gain_below
        return x * np.where(x < 0, below, gain.gain), "deg"
    unit = _file_unit(channel, mapped, source, profile)
    if unit in DEGREES_PER_UNIT:
        return (x if unit == "deg" else x * DEGREES_PER_UNIT[unit]), "deg"
    axis = channel.partition("_")[2]
    if unit in SCREEN_UNITS and axis != "torsion":
        screen = source.screen.overridden_by(profile.screen)
        if screen.distance_m or profile.screen.width_m or profile.screen.height_m:
            return screen_to_degrees(x, axis, screen, unit), "deg"
        if axis == "y" and screen.origin == "top-left":
            return -x, unit
    return x, unit


def scale_channels(
    values: dict[str, Floats], mapping: dict[str, Mapped], source: Source, profile: Profile
) -> tuple[dict[str, Floats], str]:
    """The channels with our signs, and the unit of horizontal and vertical eye position."""
    scaled: dict[str, Floats] = {}
    units: dict[str, str] = {}
    for channel, x in values.items():
        if channel.endswith("_pupil"):
            scaled[channel] = x
            continue
        x, unit = _scale(x, channel, mapping[channel], source, profile)
        if channel.startswith("target") or channel.endswith("_torsion"):
            if unit != "deg" and channel not in profile.channels:
                continue  # A recording holds these only in degrees, and nobody asked for it.
            if unit != "deg":
                raise InputError(
                    f"{channel} is in {unit}, and can only be kept in degrees",
                    f"Give its gain under [calibration.{channel}] in a profile (1 if it is in "
                    "degrees already), or leave it out.",
                )
        else:
            units[channel] = unit
        scaled[channel] = x if mapping[channel].sign > 0 else -x
    if len(set(units.values())) > 1:
        raise InputError(
            "the channels end in different units: "
            + ", ".join(f"{channel} in {unit}" for channel, unit in units.items()),
            "Give a gain for each of them in the profile, or take only those in one unit.",
        )
    return scaled, next(iter(units.values()), "deg")
