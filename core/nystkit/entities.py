"""The labels that name a recording in a BIDS data set."""

import re
from typing import Any

import attrs

from nystkit.errors import UsageError

_KEYS = {"subject": "sub", "session": "ses", "task": "task", "acquisition": "acq", "run": "run"}


def _label(_: object, field: "attrs.Attribute[Any]", label: str | None) -> None:
    digits = field.name == "run"
    if label is not None and not re.fullmatch("[0-9]+" if digits else "[0-9a-zA-Z+]+", label):
        raise UsageError(
            f"{label!r} is not a valid BIDS {field.name} label",
            "Use digits only." if digits else "Use only the letters a-z and A-Z, and digits.",
        )


@attrs.frozen
class Entities:
    """BIDS labels without their prefixes: ``Entities("01", task="fixation")``."""

    subject: str = attrs.field(validator=_label)
    session: str | None = attrs.field(default=None, validator=_label)
    task: str = attrs.field(default="fixation", validator=_label)
    acquisition: str | None = attrs.field(default=None, validator=_label)
    run: str | None = attrs.field(default=None, validator=_label)

    @property
    def participant_id(self) -> str:
        """The participant as BIDS tables name them: ``sub-01``."""
        return f"sub-{self.subject}"

    @property
    def stem(self) -> str:
        """The start of every file name of the recording: ``sub-01_ses-a_task-fixation``."""
        labels = attrs.asdict(self)
        return "_".join(f"{key}-{labels[name]}" for name, key in _KEYS.items() if labels[name])

    @property
    def folder(self) -> str:
        """The participant's folder, or the session's within it: ``sub-01/ses-a``."""
        return self.participant_id + (f"/ses-{self.session}" if self.session else "")
