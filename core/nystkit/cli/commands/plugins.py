"""``nystkit plugins``."""

import typer


def command() -> None:
    """List the installed readers, preprocessors and analysers.

    A plugin that cannot be loaded is named with the cause, and the exit status is 1.
    """
    from nystkit.plugin.registry import installed_plugins

    registry = installed_plugins()
    for title, plugins in registry.by_kind.items():
        typer.secho(title.capitalize(), bold=True)
        for name, plugin in plugins.items():
            origin = "" if plugin.is_built_in else f" [{plugin.version}]"
            typer.echo(f"  {name:<18} {plugin.descriptor.summary}{origin}")
    for problem in registry.problems:
        typer.echo(problem, err=True)
    if registry.problems:
        raise typer.Exit(1)
