"""The record of one step of work."""

from collections.abc import Mapping
from typing import Any

import attrs


@attrs.frozen
class Step:
    """A plugin as it ran: its name, its package and version, every parameter, and its source."""

    name: str
    version: str
    parameters: Mapping[str, Any] = attrs.field(factory=dict)
    summary: str = ""
    citation: str = ""
    title: str = ""
