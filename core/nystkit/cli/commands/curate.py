"""``nystkit curate``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.errors import InputError


def command(
    bids_dir: Annotated[Path, typer.Argument(help="The raw BIDS data set.")],
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Curation files, saved from the pages.")
    ],
    undo: Annotated[
        bool,
        typer.Option(
            "--undo",
            help="Take the curation back, and restore the one before it. A recording's name may "
            "stand in for its file.",
        ),
    ] = False,
) -> None:
    """Store a reviewer's verdict and exclusions, or undo that."""
    from nystkit.curation import curate, undo_curation

    failed = False
    for file in files:
        try:
            done = (undo_curation if undo else curate)(bids_dir, file)
        except InputError as error:
            typer.echo(f"Error: {error}", err=True)
            failed = True
            continue
        action = ("undone" if undo else "stored") if done.changed else "nothing to change"
        verdict = f"{done.decision} by {done.reviewer}" if done.reviewer else "no review"
        typer.echo(f"{done.recording}: {action}; now {verdict}, excluded spans: {done.exclusions}")
    raise typer.Exit(int(failed))
