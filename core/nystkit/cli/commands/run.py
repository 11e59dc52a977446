"""``nystkit run``."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nystkit.cli.progress import progress_bar
from nystkit.cli.run_options import Analysers, NoReport, OutDir, ProtocolFile, report_problems


def command(
    bids_dir: Annotated[Path, typer.Argument(help="The BIDS data set. It is never changed.")],
    out_dir: OutDir,
    level: Annotated[
        Literal["participant", "group"] | None,
        typer.Argument(help="Only analyse recordings, or only gather their results."),
    ] = None,
    participants: Annotated[
        list[str] | None,
        typer.Option(
            "--participant-label",
            "--participant_label",
            metavar="LABEL",
            help="Analyse this participant only. Repeatable.",
        ),
    ] = None,
    analysers: Analysers = None,
    protocol: ProtocolFile = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Worker processes to use.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this dask scheduler's workers.")
    ] = None,
    no_report: NoReport = False,
) -> None:
    """Analyse a BIDS data set.

    Writes measures.tsv, a page for each recording and one for the data set. Results that still
    hold are reused, so a run that was interrupted goes on where it stopped.
    """
    from nystkit.runner import run

    with progress_bar("Analysing") as progress:
        summary = run(
            bids_dir,
            out_dir,
            level,
            participants=participants or (),
            analysers=analysers or (),
            protocol=protocol,
            jobs=jobs,
            scheduler=scheduler,
            report=not no_report,
            progress=progress,
        )
    if level != "group":
        typer.echo(f"Recordings: {summary.analysed} analysed, {summary.reused} up to date")
    if level != "participant":
        typer.echo(f"Measures:   {out_dir / 'measures.tsv'}")
        if not no_report:
            typer.echo(f"Report:     {out_dir / 'index.html'}")
    report_problems(summary)
