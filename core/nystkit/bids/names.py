"""BIDS file names, and the rule by which one file applies to another."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from nystkit.entities import Entities

TABLE = ".tsv.gz"
_FIELDS = {"sub": "subject", "ses": "session", "task": "task", "acq": "acquisition", "run": "run"}
_EYE_LABEL = re.compile(r"eye\d+")


class Name(NamedTuple):
    """A file name in its parts. `labels` maps ``sub`` to ``01``, and so on, in the name's order."""

    text: str
    labels: Mapping[str, str]
    suffix: str
    extension: str

    def applies_to(self, other: "Name") -> bool:
        """Whether `other` inherits from this file, given that it lies in or below its folder."""
        return self.labels.items() <= other.labels.items()

    @property
    def stem(self) -> str:
        """What the files of all eyes of a recording start with."""
        return "_".join(f"{k}-{v}" for k, v in self.labels.items() if k != "recording")

    @property
    def names_an_eye(self) -> bool:
        """Whether it has the ``recording`` label that BIDS keeps for eye tracking."""
        return _EYE_LABEL.fullmatch(self.labels.get("recording", "")) is not None


def parse_name(text: str) -> Name:
    """Split a file name. Any text is taken; `entities_of` judges it."""
    base, dot, extension = text.partition(".")
    *pairs, suffix = base.split("_")
    return Name(text, dict(pair.partition("-")[::2] for pair in pairs), suffix, dot + extension)


def entities_of(name: Name, datatype: str = "") -> tuple[Entities, bool]:
    """The labels of a file's recording, and whether all were valid as they stood.

    Entities that nystkit's tables have no column for, such as ``dir-AP``, join the acquisition
    label, as does `datatype`, so that different recordings keep different names.
    """
    given = {field: name.labels[key] for key, field in _FIELDS.items() if key in name.labels}
    others = [k + v for k, v in name.labels.items() if k not in _FIELDS and k != "recording"]
    if others or datatype:
        parts = [given.get("acquisition"), *others, datatype]
        given["acquisition"] = "+".join(filter(None, parts))
    labels = {
        field: re.sub("[^0-9]" if field == "run" else "[^0-9a-zA-Z+]", "", label) or "0"
        for field, label in given.items()
    }
    entities = Entities(**{"subject": "unknown", "task": "unknown", **labels})
    return entities, labels == given and "subject" in given


def unfinished_marker(stem: str) -> str:
    """The hidden file that stands beside a recording while its files are being swapped in."""
    return f".nystkit-{stem}.unfinished"
