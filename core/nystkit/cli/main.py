"""Starts the program."""

import atexit
import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's usual 700, the collector runs hundreds of times while the libraries load."""


def main() -> None:
    """Run the command line."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Spares a last search of all that those libraries hold.
    # A console that cannot show a character of a path or a note must not end the run.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # These two have nothing to parse, and typer's parser takes longer to load than they to run.
    if sys.argv[1:] == ["plugins"]:
        from nystkit.cli.commands.plugins import command

        command()
        return
    from nystkit.cli.app import app, overview

    if sys.argv[1:] == ["--help"]:
        print(overview())
    else:
        app(prog_name="nystkit")
