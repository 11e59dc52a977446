"""The Typer app, and the place where errors become messages."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from nystkit.errors import NystkitError
from nystkit.versions import __version__

COMMANDS = (
    "analyse",
    "run",
    "import",
    "inspect",
    "calibrate",
    "validate",
    "curate",
    "compare",
    "share",
    "merge",
    "simulate",
    "plugins",
    "new-plugin",
)


class _Commands(TyperGroup):
    """Imports a command's module only when it is called or listed."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name)(importlib.import_module(f"nystkit.cli.commands.{module}").command)
        return typer.main.get_command(single)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except NystkitError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(error.exit_status) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            remedy = "Check the path, its permissions and the room on the disk."
            problem = NystkitError(error.strerror or str(error), remedy, error.filename)
            typer.echo(f"Error: {problem}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"nystkit {__version__}")
        raise typer.Exit


@app.callback()
def _nystkit(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Measure nystagmus in eye-tracker recordings, the same way at every site."""


def overview() -> str:
    """The text of ``nystkit --help``."""
    group = typer.main.get_command(app)
    return group.get_help(typer.Context(group, info_name="nystkit"))
