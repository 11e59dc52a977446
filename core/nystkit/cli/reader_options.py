"""The options of every command that opens a tracker's file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from nystkit.errors import UsageError

ReaderName = Annotated[
    str | None,
    typer.Option("--reader", metavar="NAME", help="The reader. By default, chosen by content."),
]
ProfileFile = Annotated[
    Path | None,
    typer.Option(
        "--profile", metavar="FILE", help="The rig's profile. The other options override it."
    ),
]
Rate = Annotated[
    float | None,
    typer.Option("--rate", metavar="HZ", help="The sampling rate, if the file does not give it."),
]
Units = Annotated[
    str | None,
    typer.Option(
        "--units",
        metavar="UNIT",
        help="The unit of eye position in the file: deg, rad, arcmin, px, mm, V, counts, a.u.",
    ),
]
TimeUnit = Annotated[
    str | None,
    typer.Option(
        "--time-unit", metavar="UNIT", help="The unit of the time column: s, ms, us, ns, samples."
    ),
]
Channels = Annotated[
    list[str] | None,
    typer.Option(
        "--channel",
        metavar="CHANNEL=COLUMN",
        help="The column, by name or number, that holds a channel: left_x, left_y, right_x, "
        "cyclopean_x, ..., time. Positive is right and up; left_y=-COLUMN turns the sign. "
        "Repeatable.",
    ),
]


def reader_options(
    reader: str | None,
    profile: Path | None,
    rate: float | None,
    units: str | None,
    time_unit: str | None,
    channel: list[str] | None,
) -> dict[str, Any]:
    """The keywords for `nystkit.read`. Options that were not given are left out."""
    channels: dict[str, str] = {}
    for pair in channel or ():
        name, _, column = (part.strip() for part in pair.partition("="))
        if not name or not column:
            raise UsageError(
                f"--channel is {pair!r}", "Write it as CHANNEL=COLUMN, such as left_x=ts."
            )
        if channels.setdefault(name, column) != column:
            raise UsageError(f"--channel gives two columns for {name}", "Give one.")
    options = {
        "reader": reader,
        "profile": profile,
        "rate": rate,
        "units": units,
        "time_unit": time_unit,
        "channels": channels or None,
    }
    return {key: value for key, value in options.items() if value is not None}
