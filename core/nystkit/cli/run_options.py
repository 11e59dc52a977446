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


def report_problems(summary: "RunSummary") -> None:
    """Print what went wrong or is missing, and exit with 1 if anything failed."""
    for notice in summary.notices:
        typer.echo(notice, err=True)
    for name, errors in sorted(summary.failures.items()):
        for error in errors:
            typer.echo(f"Failed: {name}: {error}", err=True)
    if summary.failures:
        raise typer.Exit(1)
