"""The profile: what a lab knows about its rig and its files do not say."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import attrs

from nystkit.errors import InputError, UsageError, suggest
from nystkit.limits import MAX_SAMPLING_RATE_HZ, MIN_SAMPLING_RATE_HZ
from nystkit.plugin.descriptor import parameter
from nystkit.reading.screen import Screen
from nystkit.recording import CHANNELS
from nystkit.storage.documents import read_toml
from nystkit.storage.settings import structure
from nystkit.units import canonical_time_unit, canonical_unit
from nystkit.versions import FORMAT_VERSION, require_readable

POSITIONS = tuple(name for name in CHANNELS if not name.endswith("_pupil"))
"""The channels that have a direction."""


def _table(description: str) -> Any:
    return parameter(attrs.Factory(dict), description)


def _require_keys(table: str, keys: Iterable[str], allowed: tuple[str, ...]) -> None:
    for key in keys:
        if key not in allowed:
            raise UsageError(f"{key!r} in {table} is not a channel", suggest(key, allowed))


@attrs.frozen(kw_only=True)
class Gain:
    """Turns one channel into degrees: (value - offset) * gain."""

    gain: float = attrs.field(
        metadata={
            "description": "Degrees for one unit of the file. Negative if the value falls as the "
            "eye turns right or up."
        }
    )
    offset: float = parameter(0.0, "The file's value when the eye looks straight ahead.")
    gain_below: float | None = parameter(
        None, "The gain for values below the offset, where the two sides differ."
    )

    def __attrs_post_init__(self) -> None:
        if self.gain * (self.gain if self.gain_below is None else self.gain_below) <= 0:
            raise UsageError(
                "a gain is 0, or gain and gain_below differ in sign",
                "Give both in degrees for one unit of the file, with the same sign.",
            )


@attrs.frozen(kw_only=True)
class Profile:
    """How to read the files of one rig."""

    format_version: int = parameter(FORMAT_VERSION, "The version of the profile format.")
    reader: str | None = parameter(None, "The reader's name. By default, chosen by content.")
    sampling_rate_hz: float | None = parameter(
        None,
        "Samples a second. It must agree with the file's timestamps or, if there are none, with "
        "the rate that the file states.",
        at_least=MIN_SAMPLING_RATE_HZ,
        at_most=MAX_SAMPLING_RATE_HZ,
    )
    units: str | None = parameter(
        None, "The unit of horizontal and vertical eye position in the file, before any gain."
    )
    time_unit: str | None = parameter(
        None, "The unit of the time column: s, ms, us, 100ns, ns, min, or samples for a counter."
    )
    missing: tuple[float, ...] = parameter((), "Values that stand for a lost sample.")
    missing_at_origin: bool = parameter(False, "Whether x = 0 with y = 0 is a lost sample.")
    saturation: tuple[float, ...] = parameter(
        (),
        "The lowest and highest eye position that the rig can record, in the file's units. "
        "Samples at or past them become missing.",
    )
    channels: dict[str, str] = _table(
        "The column, by name or by number from 1, for time, left_x, right_y and so on. A minus "
        "before it turns the sign; none leaves the channel out."
    )
    signs: dict[str, Literal[1, -1]] = _table(
        "For each channel, 1 if it grows to the participant's right, upward, or as the upper pole "
        "turns to the participant's right; else -1."
    )
    calibration: dict[str, Gain] = _table("For each channel, the gain that gives degrees.")
    screen: Screen = parameter(Screen(), "The geometry that turns places on a screen into degrees.")
    metadata: dict[str, Any] = _table("BIDS sidecar keys to store, such as Manufacturer.")
    parameters: dict[str, Any] = _table("The reader's own parameters.")

    def __attrs_post_init__(self) -> None:
        _require_keys("channels", self.channels, ("time", *CHANNELS))
        _require_keys("signs", self.signs, POSITIONS)
        _require_keys("calibration", self.calibration, POSITIONS)
        if self.saturation and not (
            len(self.saturation) == 2 and self.saturation[0] < self.saturation[1]
        ):
            raise UsageError(
                f"saturation is {list(self.saturation)}", "Give it as [lowest, highest]."
            )
        try:
            if self.units is not None:
                object.__setattr__(self, "units", canonical_unit(self.units))
            if self.time_unit is not None:
                object.__setattr__(self, "time_unit", canonical_time_unit(self.time_unit))
            json.dumps(self.metadata, allow_nan=False)
        except InputError as error:
            raise UsageError(error.cause, error.remedy) from error
        except (TypeError, ValueError) as error:
            raise UsageError(
                f"metadata holds a value that a sidecar cannot ({error})", "Put it in quotes."
            ) from error

    def as_table(self) -> dict[str, Any]:
        """What it sets, as the tables of a profile file."""
        table = attrs.asdict(self, filter=lambda field, value: value is not None)
        return {key: value for key, value in table.items() if value not in ({}, [], (), False)}


def profile_from_table(table: Mapping[str, Any], where: str, file: Path | None = None) -> Profile:
    """A profile from its keys and values, or a `UsageError` that names each one that is wrong."""
    channels = table.get("channels")
    if isinstance(channels, Mapping):
        columns = {
            str(name).strip().lower(): str(column) if type(column) is int else column
            for name, column in channels.items()
        }
        table = {**table, "channels": columns}
    for key in ("channels", "signs", "calibration", "screen", "metadata", "parameters"):
        if not isinstance(table.get(key, {}), Mapping):
            raise UsageError(f"{key} is {table[key]!r}", "Give a table of keys and values.", file)
    return structure(Profile, table, where, file)


def load_profile(path: str | PathLike[str]) -> Profile:
    """Read a profile from a TOML file. An unknown key is refused, with a suggestion."""
    file = Path(path)
    table = read_toml(file)
    require_readable(table.get("format_version", FORMAT_VERSION), file)
    return profile_from_table(table, "profile", file)
