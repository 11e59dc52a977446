"""What a reader declares."""

import attrs

from nystkit.plugin.descriptor import Code, Descriptor


@attrs.frozen(kw_only=True)
class Reader(Descriptor):
    """Turns one kind of tracker file into a recording.

    Parameters
    ----------
    recognises
        ``recognises(head: bytes) -> bool``, given the start of a file.
    read
        ``read(path, profile, parameters) -> Recording``.
    """

    recognises: Code
    read: Code
