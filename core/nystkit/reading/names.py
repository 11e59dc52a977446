"""What a column's name says: its channel and its unit."""

import functools
import re
import unicodedata
from collections.abc import Sequence

import attrs

from nystkit.errors import InputError, suggest
from nystkit.units import POSITION_UNITS, TIME_UNITS

_OWNERS = {
    "left": ("left", "l", "le", "os"),
    "right": ("right", "r", "re", "od"),
    "cyclopean": ("cyclopean",),
    "target": ("target",),
}
_PARTS = {
    "x": ("x", "h", "hor", "horiz", "horizontal"),
    "y": ("y", "v", "ver", "vert", "vertical"),
    "torsion": ("torsion", "torsional"),
    "pupil": ("pupil",),
}
_FILLERS = re.compile("eye|gaze|position|pos|por|angle|diameter|size|area")
_CHANNELS = {
    joined: f"{owner}_{part}"
    for owner, owners in _OWNERS.items()
    for part, parts in _PARTS.items()
    for a in owners
    for b in parts
    for joined in (a + b, b + a)
    if owner != "target" or part in "xy"
} | dict.fromkeys(("t", "time", "times", "timestamp", "timestamps", "elapsedtime"), "time")
_UNITS = POSITION_UNITS | TIME_UNITS
_BRACKETED = re.compile(r"(.*)[\[({]([^\[({]*)[\])}]")
_LAST_WORD = re.compile(r"(.*?)[\s_/,.-]+(?:in[\s_])?([^\s_/,.-]+)")
_LAST_CAPITAL = re.compile(r"(.*[a-zXYHV])([A-Z][a-z]+)")


@attrs.frozen
class Meaning:
    """The channel and the unit that a name states, and the name without that unit."""

    stem: str
    channel: str | None = None
    unit: str | None = None


def simplified(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _channel(stem: str) -> str | None:
    return _CHANNELS.get(_FILLERS.sub("", simplified(stem)))


@functools.lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning:
    """Read a name such as ``left_x_deg``, ``Right eye horizontal (°)`` or ``Time [ms]``.

    A name with any further word, such as ``left_x_velocity``, states no channel.
    """
    name = name.strip()[:200]
    if (unit := TIME_UNITS.get(name.casefold())) and len(name) > 1 and unit != "min":
        return Meaning(name, None if unit == "samples" else "time", unit)
    parts = (
        _BRACKETED.fullmatch(name) or _LAST_WORD.fullmatch(name) or _LAST_CAPITAL.fullmatch(name)
    )
    if parts and (spelling := parts[2].strip().casefold()) in _UNITS:
        channel = _channel(parts[1])
        # In "left_v" or "gaze_m", the last letter need not be a unit.
        if channel or spelling not in "vm" or parts.re is _BRACKETED:
            return Meaning(parts[1].strip(), channel, _UNITS[spelling])
    return Meaning(name, _channel(name))


def find_column(wanted: str, names: Sequence[str]) -> str | None:
    """The column that a user means: by its name, whatever the case and unit, or by its number."""
    if wanted in names:
        return wanted
    # Whether "pos[4]" counts from 0 or from 1 is anyone's guess.
    key = "" if re.search(r"\d\]$", wanted) else simplified(wanted)
    for spell in (str, lambda name: meaning(name).stem):
        found = [name for name in names if key and simplified(spell(name)) == key]
        if len(found) > 1:
            raise InputError(
                f"{wanted!r} fits the columns {', '.join(map(repr, found[:5]))}",
                "Give one of these names exactly.",
            )
        if found:
            return found[0]
    if re.fullmatch("[0-9]{1,6}", wanted) and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    return None


def unknown_column(wanted: str, names: Sequence[str]) -> InputError:
    """The error for a column that a file lacks."""
    return InputError(f"there is no column {wanted!r}", suggest(wanted, names[:60]))
