"""``nystkit inspect``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.reader_options import (
    Channels,
    ProfileFile,
    Rate,
    ReaderName,
    TimeUnit,
    Units,
    reader_options,
)


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tracker's file.")],
    reader: ReaderName = None,
    profile: ProfileFile = None,
    rate: Rate = None,
    units: Units = None,
    time_unit: TimeUnit = None,
    channel: Channels = None,
) -> None:
    """Show what a file holds, and draft its profile.

    The output is a valid profile: save it with `> rig.toml` and fill in what is marked as needed.
    """
    from nystkit.reading import inspect_file

    options = reader_options(reader, profile, rate, units, time_unit, channel)
    typer.echo(str(inspect_file(file, **options)), nl=False)
