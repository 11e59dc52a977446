"""``nystkit import``."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.progress import progress_bar
from nystkit.cli.reader_options import (
    Channels,
    ProfileFile,
    Rate,
    ReaderName,
    TimeUnit,
    Units,
    reader_options,
)
from nystkit.errors import InputError, UsageError


def command(
    file: Annotated[Path, typer.Argument(help="A tracker's file, or with --table a folder.")],
    bids_dir: Annotated[Path, typer.Argument(help="The data set. It is made if need be.")],
    subject: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The participant, such as 01.")
    ] = None,
    session: Annotated[str | None, typer.Option(metavar="LABEL", help="The visit.")] = None,
    task: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The task. By default, fixation.")
    ] = None,
    acquisition: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Tells set-ups of one task apart.")
    ] = None,
    run: Annotated[str | None, typer.Option(metavar="N", help="Tells repeats apart.")] = None,
    date: Annotated[
        str | None,
        typer.Option(
            "--date", metavar="DATE", help="When it was recorded: 2024-03-28 or 2024-03-28T14:30."
        ),
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Import the folder's files as this table lists them, in the columns file, subject "
            "and any of session, task, acquisition, run, date and profile. Options fill its "
            "empty cells.",
        ),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite",
            help="Replace a different recording of the same name, with its curation and "
            "calibration.",
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Read and check every file, but write nothing.")
    ] = False,
    reader: ReaderName = None,
    profile: ProfileFile = None,
    rate: Rate = None,
    units: Units = None,
    time_unit: TimeUnit = None,
    channel: Channels = None,
) -> None:
    """Store a tracker's file, or a folder, in a BIDS data set."""
    if table is None and (subject is None or file.is_dir()):
        raise UsageError(
            "it is a folder" if file.is_dir() else "the participant is not named",
            "Give --subject LABEL for one file, or a folder and --table FILE for many.",
            file,
        )
    from nystkit.bids import entities_from, import_file, import_folder, parse_date

    options = reader_options(reader, profile, rate, units, time_unit, channel)
    options |= {"overwrite": overwrite, "dry_run": dry_run}
    labels = {"subject": subject, "session": session, "task": task, "acquisition": acquisition}
    labels |= {"run": run, "date": date}
    try:
        acq_time = None if date is None else parse_date(date)
    except InputError as error:
        raise UsageError(error.cause, error.remedy) from error
    if table is None:
        outcomes = [
            import_file(file, bids_dir, entities_from(labels), acq_time=acq_time, **options)
        ]
    else:
        defaults = {column: value for column, value in labels.items() if value is not None}
        with progress_bar("Importing") as progress:
            outcomes = import_folder(
                file, bids_dir, table, defaults=defaults, progress=progress, **options
            )

    for done in outcomes:
        if done.action == "failed":
            typer.echo(f"Error: {done.entities.stem}: {done.detail}", err=True)
        else:
            action = f"would be {done.action}" if dry_run else done.action
            typer.echo(f"{done.file.name} -> {done.entities.stem}: {action} ({done.detail})")
    counts = Counter(done.action for done in outcomes)
    if table:
        summary = ", ".join(f"{count} {action}" for action, count in sorted(counts.items()))
        typer.echo(f"Dry run, nothing written: {summary}." if dry_run else f"{summary}.")
    raise typer.Exit(1 if counts["failed"] else 0)
