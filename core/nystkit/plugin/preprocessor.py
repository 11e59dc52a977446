"""What a preprocessor declares."""

import attrs

from nystkit.plugin.descriptor import Code, Descriptor


@attrs.frozen(kw_only=True)
class Preprocessor(Descriptor):
    """A step that changes a recording before it is analysed.

    Parameters
    ----------
    run
        ``run(recording, parameters, context) -> Recording``. Times keep their meaning, and what
        is missing stays missing.
    """

    run: Code
