"""``nystkit compare``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.errors import UsageError


def command(
    out_dir: Annotated[Path, typer.Argument(help="The output folder of 'nystkit run'.")],
    by: Annotated[
        str,
        typer.Option(
            metavar="COLUMN",
            help="session, visit_number, task, acquisition, or a column of the participants or "
            "sessions tables, such as site or group.",
        ),
    ],
    reference: Annotated[
        str | None,
        typer.Option(metavar="LEVEL", help="Compare each level with this one, and not all pairs."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Test this measure alone, such as clinical.intensity, so that p values are "
            "corrected for fewer tests. Repeatable.",
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=LEVEL", help="Use only these recordings. Repeatable."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="SESSION", help="Compare groups by their change since this session."),
    ] = None,
) -> None:
    """Compare groups, sites or sessions."""
    from nystkit.comparison import compare

    chosen = dict(text.partition("=")[::2] for text in where or ())
    if not all(chosen.values()) or len(chosen) < len(where or ()):
        raise UsageError(
            "--where takes one level for each column", "Write it as in --where group=treated."
        )
    found = compare(
        out_dir, by, reference=reference, measures=measure or (), where=chosen, baseline=baseline
    )
    for note in found.notes:
        typer.echo(note)
    tested = found.effects.filter(status="ok")
    typer.echo(f"Tests: {tested.height}. Not assessable: {found.effects.height - tested.height}.")
    if tested.is_empty():
        typer.echo(f"There is no number, as {found.effects['reason'][0]}.")
    typer.echo(f"Table: {found.table}\nPage: {found.page}")
