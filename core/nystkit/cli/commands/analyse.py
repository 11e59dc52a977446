"""``nystkit analyse``."""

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
from nystkit.cli.run_options import Analysers, NoReport, OutDir, ProtocolFile, report_problems


def command(
    file: Annotated[Path, typer.Argument(help="The tracker's file.")],
    out_dir: OutDir,
    reader: ReaderName = None,
    profile: ProfileFile = None,
    rate: Rate = None,
    units: Units = None,
    time_unit: TimeUnit = None,
    channel: Channels = None,
    subject: Annotated[
        str, typer.Option(metavar="LABEL", help="The participant's label in the results.")
    ] = "01",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace another recording under that label.")
    ] = False,
    analysers: Analysers = None,
    protocol: ProtocolFile = None,
    no_report: NoReport = False,
) -> None:
    """Analyse one tracker file, straight to results and a report.

    The recording is kept as a BIDS data set in OUT_DIR/sourcedata/raw, where it can be curated.
    """
    from nystkit import Entities
    from nystkit.report import findings
    from nystkit.runner import analyse_file, read_group

    entities = Entities(subject)
    with progress_bar("Analysing") as progress:
        summary = analyse_file(
            file,
            out_dir,
            entities,
            overwrite=overwrite,
            analysers=analysers or (),
            protocol=protocol,
            report=not no_report,
            progress=progress,
            **reader_options(reader, profile, rate, units, time_unit, channel),
        )
    measures = read_group(out_dir).measures.filter(participant_id=entities.participant_id)
    if "clinical" in measures["analyser"]:
        typer.echo(f"Findings: {findings(measures)}")
    typer.echo(f"Measures: {out_dir / 'measures.tsv'}")
    if not no_report:
        typer.echo(f"Report:   {out_dir / entities.stem}.html")
    report_problems(summary)
