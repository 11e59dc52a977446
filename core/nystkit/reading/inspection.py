"""What a file holds, and a draft of its profile."""

import textwrap
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import tomli_w

from nystkit.errors import NystkitError
from nystkit.reading.assembly import assemble
from nystkit.reading.channel_map import is_eye_position, stated_channels
from nystkit.reading.delimited import TextTable
from nystkit.reading.names import meaning
from nystkit.reading.opening import as_source, blaming, open_source, settle_profile
from nystkit.reading.profile import Profile
from nystkit.reading.screen import SCREEN_UNITS
from nystkit.reading.source import Source
from nystkit.recording import Recording

MAX_LISTED_COLUMNS = 120
_SCREEN_EXAMPLE = {
    "distance_m": 0.6,
    "width_m": 0.53,
    "height_m": 0.3,
    "width_px": 1920,
    "height_px": 1080,
    "origin": "top-left",
}


@attrs.frozen
class Inspection:
    """What a reader found in a file.

    Parameters
    ----------
    summary
        For people: the reader, each column's range, and the recording or what it still needs.
    draft
        A profile in TOML. What the file does not say is left as comments to fill in.
    recording
        None if the file does not open with the options given.
    """

    summary: str
    draft: str
    recording: Recording | None

    def __str__(self) -> str:
        """The summary as comments above the draft, which together are a valid profile."""
        comments = (f"# {_printable(line)}".rstrip() for line in self.summary.split("\n"))
        return "\n".join([*comments, "", self.draft])


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _column_lines(source: Source) -> Iterator[str]:
    names = list(source.columns)
    listed = names[:MAX_LISTED_COLUMNS]
    width = min(max(map(len, listed), default=0), 40)
    if isinstance(source.columns, TextTable):
        source.columns.preload(listed)
    for number, name in enumerate(listed, 1):
        try:
            x = np.asarray(source.columns[name], dtype=np.float64)
        except NystkitError:
            holds = "text"  # It may be a person's name, so it is not shown.
        else:
            valid = x[np.isfinite(x)]
            holds = f"{x.size:,} values"
            holds += f", {valid.min():.6g} to {valid.max():.6g}" if valid.size else ""
            holds += f", {x.size - valid.size:,} missing" if valid.size < x.size else ""
        yield f"{number:>4}  {name:<{width}}  {holds}"
    if len(names) > len(listed):
        yield f"      and {len(names) - len(listed)} more"


def _described(recording: Recording) -> str:
    missing = np.mean([np.isnan(recording.trace(*pair)).mean() for pair in recording.traces])
    return (
        f"It opens as {recording.duration_s:.1f} s at {recording.sampling_rate_hz:g} Hz in "
        f"{recording.units}: {', '.join(recording.channels)}; {missing:.1%} missing."
    )


def _lines(table: dict[str, Any], commented: bool = False) -> list[str]:
    return [f"# {line}" if commented else line for line in tomli_w.dumps(table).splitlines()]


def _draft(source: Source, profile: Profile, reader: str, opens: bool) -> str:
    given = profile.as_table() | {"reader": reader}
    stated = {channel: columns[0] for channel, columns in stated_channels(source).items()}
    if any(map(is_eye_position, profile.channels)):
        stated = {channel: column for channel, column in stated.items() if channel == "time"}
    channels = stated | profile.channels
    eyes = [channel for channel in channels if is_eye_position(channel)]

    def unit_of(channel: str) -> str | None:
        column = channels[channel].removeprefix("-")
        return source.column_units.get(column) or meaning(column).unit

    units = profile.units or source.units or (unit_of(eyes[0]) if eyes else None)
    lines = _lines({k: v for k, v in given.items() if not isinstance(v, dict)})
    counted = "time" not in channels or source.time_unit == "samples"
    if counted and not (opens or profile.sampling_rate_hz or source.sampling_rate_hz):
        lines.append("# sampling_rate_hz = 500  # needed unless a column holds the time")
    if not units:
        lines.append('# units = "deg"  # needed: deg, rad, px, V, counts, a.u., ...')
    if not (opens or source.time_unit or profile.time_unit) and (counted or not unit_of("time")):
        lines.append('# time_unit = "ms"  # of the time column: s, ms, us, ns or samples')

    lines += ["", "[channels]"]
    # The columns of a file with one eye would not fit the same rig's files with the other.
    own = profile.channels if source.channels else channels
    lines += _lines(own) + _lines({c: v for c, v in channels.items() if c not in own}, True)
    if not eyes:
        lines.append("# Needed: a column's name or number. Also right_x, cyclopean_x, time, ...")
        lines += _lines({"left_x": "COLUMN", "left_y": "COLUMN"}, commented=True)
    if not source.signs_known and not profile.signs and not opens:
        lines += ["", "[signs]", "# Needed: 1 if it grows to the right or upward, else -1."]
        lines += _lines(dict.fromkeys(eyes or ["left_x", "left_y"], 1), commented=True)
    if units in SCREEN_UNITS and source.signs_known and "screen" not in given:
        known = attrs.asdict(source.screen)
        needed = {key: example for key, example in _SCREEN_EXAMPLE.items() if known[key] is None}
        lines += ["", "# For degrees, measure the rig:", *_lines({"screen": needed}, True)] * bool(
            needed
        )
    elif units != "deg" and not profile.calibration and "screen" not in given:
        example = {(eyes or ["left_x"])[0]: {"gain": 1.0, "offset": 0.0}}
        lines += [
            "",
            "# If it is not in degrees, they are (value - offset) * gain, for each channel:",
        ]
        lines += _lines({"calibration": example}, commented=True)
    rest = {k: v for k, v in given.items() if isinstance(v, dict) and k != "channels"}
    return "\n".join([*lines, "", *_lines(rest)]).rstrip() + "\n"


def inspect_file(path: str | PathLike[str], **options: Any) -> Inspection:
    """Describe a tracker's file and draft its profile. It takes the options of `read`."""
    file = Path(path)
    profile = settle_profile(options.pop("profile", None), **options)
    with blaming(file):
        found, step = open_source(file, profile)
        source = found if isinstance(found, Source) else as_source(found)
        lines = [f"Reader: {step.name}. {step.summary}", "Columns:", *_column_lines(source)]
        if source.sampling_rate_hz:
            lines.append(f"Stated rate: {source.sampling_rate_hz:g} Hz")
        recording = None
        try:
            recording = assemble(source, profile)
            verdict = _described(recording)
        except NystkitError as error:
            verdict = f"It does not open yet: {error.cause}. {error.remedy}"
        remarks = [*(note for note in source.notes if note not in verdict), verdict]
        lines += [line for remark in remarks for line in textwrap.wrap(remark, 96)]
        draft = _draft(source, profile, step.name, recording is not None)
    return Inspection("\n".join(lines), draft, recording)
