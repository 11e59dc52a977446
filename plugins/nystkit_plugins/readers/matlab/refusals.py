"""The refusals that both kinds of MATLAB file share."""

from nystkit import InputError
from nystkit.limits import MAX_UNPACKED_BYTES

MAX_PACKING_RATIO = 100
"""Coarse samples pack about 20 to 1. Only arrays that hold no signal pack much further."""
ALWAYS_ALLOWED_BYTES = 2**28
"""Room for the unused buffers of zeros that scripts save along with a recording."""


def damaged() -> InputError:
    """The error for a file that does not hold what it declares."""
    return InputError("it is a damaged or incomplete MATLAB file", "Save or copy it again.")


def require_room(unpacked_bytes: int, file_bytes: int) -> None:
    """Refuse what a file declares, before any memory is taken for it."""
    room = min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_PACKING_RATIO * file_bytes))
    if unpacked_bytes > room:
        raise InputError(
            f"it unpacks past the limit of {room / 2**20:,.0f} MiB for a file of its size",
            "Save one recording's signals in a file of their own.",
        )
