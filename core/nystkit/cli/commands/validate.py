"""``nystkit validate``."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.progress import progress_bar

_SHOWN_OF_A_KIND = 10


def command(
    bids_dir: Annotated[Path, typer.Argument(help="A raw or derivative BIDS data set.")],
    show_all: Annotated[
        bool, typer.Option("--all", help="List every error, and the warnings too.")
    ] = False,
) -> None:
    """Check a data set with the official BIDS validator, and more."""
    from nystkit.bids import validate

    with progress_bar("Validating") as progress:
        found = validate(bids_dir, progress=progress)
    shown = found.issues if show_all else found.errors
    for (_, code), kind in itertools.groupby(shown, lambda issue: (issue.severity, issue.code)):
        for issue in itertools.islice(kind, None if show_all else _SHOWN_OF_A_KIND):
            typer.echo(issue)
        if more := len(list(kind)):
            typer.echo(f"... and {more} more of {code}")
    hint = " (--all lists them)" if found.warnings and not show_all else ""
    counts = f"Errors: {len(found.errors)}. Warnings: {len(found.warnings)}{hint}."
    typer.echo(f"{bids_dir} is {'valid' if found.ok else 'not valid'}. {counts}")
    raise typer.Exit(0 if found.ok else 1)
