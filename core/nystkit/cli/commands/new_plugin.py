"""``nystkit new-plugin``."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def command(
    name: Annotated[str, typer.Argument(help="The plugin's name, such as my-tracker.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    kind: Annotated[
        Literal["reader", "preprocessor", "analyser"], typer.Option(help="What it does.")
    ] = "reader",
) -> None:
    """Write a package with a working plugin and its test."""
    from nystkit.scaffold import new_plugin

    for file in new_plugin(name, folder, kind):
        typer.echo(f"Wrote {file}")
    typer.echo('In that folder, install it with: pip install -e ".[test]"\nThen test it: pytest')
