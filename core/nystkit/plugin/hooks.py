"""The three hooks through which every plugin, built in or not, registers."""

from collections.abc import Iterable

import pluggy

from nystkit.plugin.analyser import Analyser
from nystkit.plugin.preprocessor import Preprocessor
from nystkit.plugin.reader import Reader

API_VERSION = 1
"""A plugin module states the version that it was written for as ``NYSTKIT_API_VERSION``."""

hookspec = pluggy.HookspecMarker("nystkit")
hookimpl = pluggy.HookimplMarker("nystkit")


@hookspec
def nystkit_readers() -> Iterable[Reader]:
    """Return the readers that this plugin provides."""
    return ()


@hookspec
def nystkit_preprocessors() -> Iterable[Preprocessor]:
    """Return the preprocessors that this plugin provides."""
    return ()


@hookspec
def nystkit_analysers() -> Iterable[Analyser]:
    """Return the analysers that this plugin provides."""
    return ()
