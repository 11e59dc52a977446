"""``nystkit calibrate``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.progress import progress_bar
from nystkit.errors import UsageError


def command(
    bids_dir: Annotated[Path, typer.Argument(help="The raw BIDS data set.")],
    participant_label: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="Calibrate only this participant. Repeatable."),
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option(
            "--from",
            metavar="NAME",
            help="Calibrate only this recording's session, and from it, such as "
            "sub-01_task-calibration_run-2. Repeatable.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Fit and report, but store nothing.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Remove the stored maps.")] = False,
) -> None:
    """Fit and store a linear map to degrees from known targets."""
    if undo and (sources or dry_run):
        raise UsageError("--undo goes with neither --from nor --dry-run", "Leave them out.")
    from nystkit.calibration import calibrate, undo_calibration

    participants = participant_label or ()
    if undo:
        removed = undo_calibration(bids_dir, participants=participants)
        typer.echo("\n".join(f"{stem}: map removed" for stem in removed) or "No map was stored.")
        return
    with progress_bar("Calibrating") as progress:
        outcomes = calibrate(
            bids_dir,
            participants=participants,
            sources=sources or (),
            dry_run=dry_run,
            progress=progress,
        )
    for outcome in outcomes:
        typer.echo(f"{outcome.recording}: {outcome.status}")
        for one in outcome.maps:
            missed = f" ({one.missed} more left out)" if one.missed else ""
            source = "" if one.source == outcome.recording else f" of {one.source}"
            typer.echo(
                f"  {one.eye}_{one.axis} = {one.gain_x:.5g} x {one.gain_y:+.5g} y "
                f"{one.offset_deg:+.5g}; error {one.error_deg:.2f} deg at {one.points} points"
                f"{missed}{source}"
            )
        for note in outcome.notes:
            typer.echo(f"  {note}")
    if not any(outcome.maps for outcome in outcomes):
        typer.echo(
            "Nothing was calibrated. It takes a recording whose eye follows a target that varies: "
            "import it with --channel target_x=COLUMN, or with target events.",
            err=True,
        )
        raise typer.Exit(1)
    if dry_run:
        typer.echo("Dry run, nothing stored.")
    raise typer.Exit(int(any(outcome.status == "failed" for outcome in outcomes)))
