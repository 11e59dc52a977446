"""What a validation finds."""

from typing import Literal

import attrs


@attrs.frozen(order=True)
class Issue:
    """One finding. nystkit's own codes start with ``NYSTKIT_``. `file` is relative to the root."""

    severity: Literal["error", "warning"]
    code: str
    file: str
    message: str

    def __str__(self) -> str:
        where = f"{self.file}: " if self.file else ""
        return f"{self.severity} {self.code}: {where}{self.message}"


@attrs.frozen
class Validation:
    """All findings for a data set."""

    issues: tuple[Issue, ...]

    @property
    def errors(self) -> list[Issue]:
        """What makes the data set invalid."""
        return [issue for issue in self.issues if issue.severity == "error"]

    @property
    def warnings(self) -> list[Issue]:
        """What BIDS only recommends."""
        return [issue for issue in self.issues if issue.severity == "warning"]

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return not self.errors
