"""What is known about a recording besides its samples: events, and a reviewer's verdict."""

import math
from typing import Any, Literal

import attrs

from nystkit.errors import InputError


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _finite(_: object, field: "attrs.Attribute[Any]", value: float) -> None:
    if not math.isfinite(value) or (field.name == "duration_s" and value < 0):
        raise InputError(
            f"an event's {field.name} is {value}",
            "Give finite times in seconds, and a duration of 0 or more.",
        )


@attrs.frozen
class Event:
    """Something that happened during a recording.

    Parameters
    ----------
    onset_s, duration_s
        Seconds from the first sample, and length in seconds (0 for an instant).
    kind
        ``blink``, ``artefact``, ``saccade``, ``fixation``, ``message``, ``pause``, ``saturation``,
        ``target`` (a fixation target at `x_deg`, `y_deg`), ``exclusion`` (a span that a reviewer
        took out), ``withheld`` (a trace that reading had to blank, with the text ``AXIS: why``), or
        a lab's own word.
    eye
        The eye that it concerns, or None for all.
    text
        Free text on one line, such as a tracker's message or the reason for an exclusion.
    """

    onset_s: float = attrs.field(converter=float, validator=_finite)
    duration_s: float = attrs.field(converter=float, validator=_finite)
    kind: str = attrs.field(converter=_one_line)
    eye: str | None = None
    text: str = attrs.field(default="", converter=_one_line)
    x_deg: float | None = None
    y_deg: float | None = None

    @property
    def end_s(self) -> float:
        """When it ended."""
        return self.onset_s + self.duration_s


@attrs.frozen
class Review:
    """A reviewer's verdict on a whole recording. Excluded spans are ``exclusion`` events."""

    reviewer: str = attrs.field(converter=_one_line)
    decision: Literal["accept", "reject", "undecided"] = "undecided"
    note: str = attrs.field(default="", converter=_one_line)
