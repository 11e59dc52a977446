"""``nystkit plugins``."""

import sys


def command() -> None:
    """List the installed readers, preprocessors and analysers.

    A plugin that cannot be loaded is named with the cause, and the exit status is 1.
    """
    from nystkit.plugin.registry import installed_plugins

    registry = installed_plugins()
    for title, plugins in registry.by_kind.items():
        print(title.capitalize())
        for name, plugin in plugins.items():
            origin = "" if plugin.is_built_in else f" [{plugin.version}]"
            print(f"  {name:<18} {plugin.descriptor.summary}{origin}")
    if registry.problems:
        print(*registry.problems, sep="\n", file=sys.stderr)
        sys.exit(1)
