"""The version of the package, and of the formats that it writes."""

from os import PathLike

from nystkit.errors import InputError

__version__ = "0.1.0"

FORMAT_VERSION = 1
"""The version of ``specs/``. Everything that nystkit writes carries it."""

BIDS_VERSION_KEY = "NystkitFormatVersion"
"""Where a BIDS JSON file holds the format version. Our own files use ``format_version``."""


def require_readable(found: object, file: str | PathLike[str] | None) -> None:
    """Refuse a file whose stated format version this release cannot read."""
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise InputError(
            f"the format version is {found!r}, not a whole number from 1 up",
            f"Set it to {FORMAT_VERSION} if the file follows the current specification.",
            file,
        )
    if found > FORMAT_VERSION:
        raise InputError(
            f"it has format version {found}, and nystkit {__version__} reads up to "
            f"version {FORMAT_VERSION}",
            "Upgrade nystkit to open it.",
            file,
        )
