"""Decides which column holds which channel, from what the user and the file say."""

import re

import attrs

from nystkit.errors import InputError
from nystkit.reading.names import find_column, meaning, simplified, unknown_column
from nystkit.reading.profile import Profile
from nystkit.reading.source import Source
from nystkit.recording import EYES

LEFT_OUT = "none"
"""In place of a column, for a channel that is not wanted."""


@attrs.frozen
class Mapped:
    """A channel's column, the sign to give it, and the unit that the file states for it."""

    column: str
    sign: int
    unit: str | None


def is_eye_position(channel: str) -> bool:
    """Whether a channel is the horizontal, vertical or torsional position of an eye."""
    return channel != "time" and not channel.startswith("target") and not channel.endswith("pupil")


def stated_channels(source: Source) -> dict[str, list[str]]:
    """The columns that the format, or failing that their own names, give for each channel."""
    found: dict[str, list[str]] = {}
    fixed_eyes = any(map(is_eye_position, source.channels))
    for name in source.columns:
        channel = meaning(name).channel
        if channel and not (fixed_eyes and channel != "time"):
            found.setdefault(channel, []).append(name)
    for name in source.columns:
        first, repeat, _ = name.partition(" #")
        for columns in found.values() if repeat else ():
            columns.extend([name] * (first in columns))
    return found | {channel: [column] for channel, column in source.channels.items()}


def _mapped(source: Source, wanted: str) -> Mapped:
    names = list(source.columns)
    turned = wanted.startswith("-") and wanted not in names
    column = find_column(wanted[turned:].strip(), names)
    if column is None:
        raise unknown_column(wanted[turned:], names)
    unit = source.column_units.get(column) or meaning(column).unit
    return Mapped(column, -1 if turned else 1, unit)


def _has_direction(channel: str, mapped: Mapped, source: Source, profile: Profile) -> bool:
    """Rows of pixels mostly count downward, so a title such as ``L POR Y [px]`` gives no sign."""
    in_rows = channel.endswith("_y") and (mapped.unit or profile.units) == "px"
    as_ours = simplified(meaning(mapped.column).stem).endswith(simplified(channel))
    origin = profile.screen.origin or source.screen.origin
    return source.signs_known and bool(origin or as_ours or not in_rows)


def _option(channel: str, mapped: Mapped) -> str:
    """The option that names a column, quoted in the way that every shell takes."""
    pair = f"{channel}={'-' * (mapped.sign < 0)}{mapped.column}"
    return f"--channel {pair}" if re.fullmatch(r"[\w=.:-]+", pair) else f'--channel "{pair}"'


def map_channels(source: Source, profile: Profile) -> dict[str, Mapped]:
    """The column of each channel. If the user names any eye position, only those are taken."""
    chosen = {
        channel: _mapped(source, column)
        for channel, column in profile.channels.items()
        if column.lower() != LEFT_OUT
    }
    taken = {mapped.column for mapped in chosen.values()}
    own_eyes = any(map(is_eye_position, chosen))
    for channel, columns in stated_channels(source).items():
        replaced = own_eyes and channel != "time" and not channel.startswith("target")
        if channel in profile.channels or replaced or taken.issuperset(columns):
            continue
        if len(columns) > 1:
            raise InputError(
                f"the columns {' and '.join(map(repr, columns[:4]))} could each be {channel}",
                f"Choose one, as in {_option(channel, _mapped(source, columns[0]))}.",
            )
        chosen[channel] = _mapped(source, columns[0])

    notes = "".join(f" {note}" for note in source.notes)
    if not any(map(is_eye_position, chosen)):
        names = list(source.columns)
        listed = ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")
        raise InputError(
            f"it does not say which eye and axis its columns hold ({listed})",
            "Name them, as in --channel left_x=COLUMN, or in a profile: `nystkit inspect FILE` "
            f"drafts one.{notes}",
        )
    for table, keys in (("signs", profile.signs), ("calibration", profile.calibration)):
        # A rig's profile may cover an eye that this recording lacks, but not miss every channel.
        if keys and not chosen.keys() & keys:
            raise InputError(
                f"the profile's {table} names {', '.join(keys)}, and the channels are "
                f"{', '.join(chosen)}",
                "Correct the profile.",
            )
    stated = {*profile.channels, *profile.signs, *profile.calibration}
    eyes = {channel: mapped for channel, mapped in chosen.items() if is_eye_position(channel)}
    unsigned = [
        channel
        for channel, mapped in eyes.items()
        if channel not in stated and not _has_direction(channel, mapped, source, profile)
    ]
    if unsigned:
        options = " ".join(_option(c, m) for c, m in chosen.items() if c.startswith(EYES))
        raise InputError(
            f"the direction of {', '.join(unsigned)} depends on the set-up, and is not given",
            f"If each grows to the right or upward, give {options}; if not, put a minus before "
            "its column. Or state each under [signs] in a profile: `nystkit inspect FILE` drafts "
            f"one.{notes}",
        )
    return {
        channel: attrs.evolve(mapped, sign=mapped.sign * profile.signs.get(channel, 1))
        for channel, mapped in chosen.items()
    }
