"""The curation file that a recording's page saves."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import attrs

from nystkit.errors import InputError
from nystkit.events import Event, Review
from nystkit.storage.documents import read_json
from nystkit.storage.settings import structure
from nystkit.versions import require_readable

FORMAT = "nystkit-curation"


def _described(description: str, default: Any = attrs.NOTHING, **schema: Any) -> Any:
    """A field whose JSON Schema keywords ``minimum`` and ``pattern`` are also enforced."""

    def check(_: object, field: "attrs.Attribute[Any]", value: Any) -> None:
        unmatched = "pattern" in schema and not re.search(schema["pattern"], value)
        if unmatched or ("minimum" in schema and value < schema["minimum"]):
            wanted = description[0].lower() + description[1:]
            raise ValueError(f"{field.name} is {value!r:.80}, but must be {wanted}")
        # JSON can spell half of a character, which no UTF-8 file can hold.
        if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            raise ValueError(f"{field.name} holds a broken character")

    metadata = {"description": description, **schema}
    return attrs.field(default=default, validator=check, metadata=metadata)


@attrs.frozen
class Exclusion:
    """A span that no analysis may use, in any eye."""

    onset_s: float = _described("Seconds from the first sample, 0 or more.", minimum=0)
    duration_s: float = _described("A length in seconds, 0 or more.", minimum=0)
    reason: str = _described("Why it is excluded.", "")


@attrs.frozen
class Curation:
    """The whole curation of one recording. Storing it takes the place of any earlier one."""

    format: Literal["nystkit-curation"] = _described("What kind of file this is.")
    format_version: int = _described("The version of the specification, from 1.", minimum=1)
    recording: str = _described("The recording's name, such as sub-01_task-fixation.")
    samples_sha256: str = _described(
        "The digest of the reviewed samples, in 64 hexadecimal digits.", pattern="^[0-9a-f]{64}$"
    )
    reviewer: str = _described("The name or initials of whoever reviewed it.", pattern=r"\S")
    decision: Literal["accept", "reject", "undecided"] = _described(
        "A rejected recording is neither analysed nor shared.", "undecided"
    )
    note: str = _described("The reason for the decision, or any remark.", "")
    exclusions: tuple[Exclusion, ...] = _described("The spans to leave out.", ())

    @property
    def review(self) -> Review:
        """The verdict, as a recording carries it."""
        return Review(self.reviewer, self.decision, self.note)

    @property
    def events(self) -> list[Event]:
        """The exclusions, as a recording carries them."""
        return [Event(s.onset_s, s.duration_s, "exclusion", text=s.reason) for s in self.exclusions]


def read_curation(file: str | PathLike[str]) -> Curation:
    """Read and check a curation file."""
    file = Path(file)
    document = read_json(file)
    if document.get("format") != FORMAT:
        raise InputError(
            f'it is not a curation file: it lacks "format": "{FORMAT}"',
            "Give the file that a recording's page saved.",
            file,
        )
    require_readable(document.get("format_version"), file)
    return structure(Curation, document, "the file", file, InputError)
