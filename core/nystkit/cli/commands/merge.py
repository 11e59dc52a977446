"""``nystkit merge``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.progress import progress_bar


def command(
    bundles: Annotated[
        list[Path], typer.Argument(metavar="BUNDLE...", help="Bundles made by 'nystkit share'.")
    ],
    bids_dir: Annotated[Path, typer.Argument(help="The pooled data set; made if there is none.")],
    update: Annotated[
        bool,
        typer.Option(
            "--update",
            help="Take the sites' changes to curation and to participants' data, which are "
            "otherwise conflicts. Samples, and curation done in the pool, are never replaced.",
        ),
    ] = False,
) -> None:
    """Verify bundles and pool them into one data set."""
    from nystkit.sharing import merge

    with progress_bar("Merging") as progress:
        outcomes = merge(bundles, bids_dir, update=update, progress=progress)
    for merged in outcomes:
        typer.echo(
            f"{merged.bundle} ({merged.site}): {len(merged.added)} added, "
            f"{len(merged.unchanged)} already in the pool"
        )
        for change in merged.updated:
            typer.echo(f"  Updated {change}")
        for conflict in merged.conflicts:
            typer.echo(f"  Conflict, left as it was: {conflict}", err=True)
        if merged.absent:
            title = (
                "  In the pool but not in this bundle. If it is the site's latest, ask whether "
                "they were rejected or consent was withdrawn:"
            )
            typer.echo("\n    ".join([title, *merged.absent]))
    raise typer.Exit(int(any(merged.conflicts for merged in outcomes)))
