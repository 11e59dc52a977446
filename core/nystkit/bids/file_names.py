"""Keeps the name of an imported file, which is often a patient's, out of the data set."""

import re
from pathlib import Path
from typing import Any

import attrs

from nystkit.recording import Recording

_PLACEHOLDER = "[file]"
_DEVICE_KEYS = ("Manufacturer", "ManufacturersModelName", "PupilMeasure", "PupilUnits")
"""They describe the tracker, after which a file may well be named."""
_KINDS = (
    "blink",
    "artefact",
    "saccade",
    "fixation",
    "message",
    "pause",
    "saturation",
    "target",
    "exclusion",
)
_MIN_LETTERS = 3
"""A bare name with fewer letters, such as ``01`` or ``s2``, would match all sorts of other text."""


def without_file_name(recording: Recording, file: Path) -> Recording:
    """The recording with the file's name, and any path before it, taken out of all its text.

    Trackers repeat the name in their messages, often with another extension or none.
    """
    stem = file.name.partition(".")[0] or file.name
    stems = "|".join(re.escape(name) for name in (file.stem, stem))
    bare = "?" if sum(map(str.isalpha, stem)) >= _MIN_LETTERS else ""
    # A drive letter starts a path that may hold spaces; any other path is one word.
    path = r"(?:\b[a-z]:[\\/][^:]{0,260}[\\/]|(?<!\S)\S{0,260}[\\/])?"
    name = rf"(?<![^\W_])(?:{stems})(?:\.[a-z]\w*){bare}(?![^\W_])"
    named, with_path = (re.compile(p, re.IGNORECASE) for p in (name, path + name))

    def cleaned(value: Any) -> Any:
        if isinstance(value, str):
            return with_path.sub(_PLACEHOLDER, value) if named.search(value) else value
        if isinstance(value, dict):
            return {key: cleaned(member) for key, member in value.items()}
        return [cleaned(member) for member in value] if isinstance(value, list | tuple) else value

    metadata = {k: v if k in _DEVICE_KEYS else cleaned(v) for k, v in recording.metadata.items()}
    events = [
        attrs.evolve(e, text=cleaned(e.text), kind=e.kind if e.kind in _KINDS else cleaned(e.kind))
        for e in recording.events
    ]
    return attrs.evolve(recording, events=events, metadata=metadata)
