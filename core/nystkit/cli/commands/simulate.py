"""``nystkit simulate``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.progress import progress_bar


def command(
    bids_dir: Annotated[
        Path, typer.Argument(help="A new or empty folder, or an earlier copy of the example.")
    ],
) -> None:
    """Write a small simulated BIDS data set to try nystkit on."""
    from nystkit.simulation.example import write_example

    with progress_bar("Simulating") as progress:
        count = write_example(bids_dir, progress)
    typer.echo(f"Wrote {count} simulated recordings to {bids_dir}.")
