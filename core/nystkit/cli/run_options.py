"""The options that ``run`` and ``analyse`` share, and the summary that both print."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from nystkit.runner import RunSummary

OutDir = Annotated[Path, typer.Argument(help="The folder for results and reports.")]
Analysers = Annotated[
    list[str] | None,
    typer.Option("--analyser", metavar="NAME", help="Run this analyser only. Repeatable."),
]
ProtocolFile = Annotated[
    Path | None,
    typer.Option("--protocol", metavar="FILE", help="A TOML file of steps and parameters to use."),
]
NoReport = Annotated[bool, typer.Option("--no-report", help="Write no HTML pages.")]

_NAMES_SHOWN = 5


def report_problems(summary: "RunSummary") -> None:
    """Print what went wrong or is missing, and exit with 1 if anything failed."""
    if summary.left_out:
        shown = ", ".join(summary.left_out[:_NAMES_SHOWN])
        more = ", ..." if len(summary.left_out) > _NAMES_SHOWN else ""
        typer.echo(
            f"Not in the table, as they have no current results ({len(summary.left_out)}): "
            f"{shown}{more}. Run the participant level on them.",
            err=True,
        )
    if summary.mixed:
        typer.echo(
            f"The rows of {', '.join(summary.mixed)} come from more than one protocol or version. "
            "Run all participants with one before you pool them.",
            err=True,
        )
    for name, errors in sorted(summary.failures.items()):
        for error in errors:
            typer.echo(f"Failed: {name}: {error}", err=True)
    if summary.failures:
        raise typer.Exit(1)
