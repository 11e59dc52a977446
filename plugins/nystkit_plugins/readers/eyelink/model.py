"""What an EyeLink file holds, in either of its forms."""

import attrs

from nystkit import Floats


@attrs.frozen
class Block:
    """The samples from one start of recording to its end.

    Parameters
    ----------
    kind
        ``GAZE`` for screen pixels, ``HREF`` for head-referenced units, ``PUPIL`` for the camera's.
    values
        Time in milliseconds, then x, y and pupil size for each of `eyes`: shape (columns, rows).
    """

    kind: str
    eyes: tuple[str, ...]
    sampling_rate_hz: float | None
    values: Floats


@attrs.frozen
class Contents:
    """The blocks, and every other line of the file as an .asc words it."""

    blocks: list[Block]
    log: str
