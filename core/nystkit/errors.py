"""The errors that reach a user as a message, never as a traceback."""

import difflib
from collections.abc import Iterable
from os import PathLike


class NystkitError(Exception):
    """A problem that the user can mend: its cause, its remedy and the file that it concerns."""

    exit_status = 1

    def __init__(self, cause: str, remedy: str, file: str | PathLike[str] | None = None) -> None:
        super().__init__(cause, remedy, file)
        self.cause = cause
        self.remedy = remedy
        self.file = file

    def __str__(self) -> str:
        where = "" if self.file is None else f"{self.file}: "
        return f"{where}{self.cause.rstrip('.')}. {self.remedy}"


class InputError(NystkitError, ValueError):
    """A file or an array that cannot be used as it is."""


class UsageError(NystkitError, ValueError):
    """A wrong call: an unknown name, a bad option value or an invalid protocol."""

    exit_status = 2


class NotAssessable(Exception):
    """Raised by a plugin when the data cannot support its measures. The message is the reason."""


def suggest(name: str, allowed: Iterable[str]) -> str:
    """Word the remedy for an unknown name: the nearest allowed one, then all of them."""
    choices = sorted(allowed)
    if not choices:
        return "Remove it: none is allowed here."
    nearest = difflib.get_close_matches(name.lower(), choices, n=1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choose from: {', '.join(choices)}."


def describe(error: BaseException) -> str:
    """Put any error on one line, for a table cell or a terminal."""
    text = str(error) if isinstance(error, NystkitError) else f"{type(error).__name__}: {error}"
    return " ".join(text.split())
