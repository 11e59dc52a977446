"""Delimited text: any table of samples, and the exports of trackers that write one."""

import re

from nystkit.plugin import Reader, hookimpl
from nystkit.plugin.reader import Head

NYSTKIT_API_VERSION = 1


def _is_table(head: Head) -> bool:
    return bool(re.search(r"\d", head.text)) and not re.match(r"\s*[{<]", head.text)


@hookimpl
def nystkit_readers() -> list[Reader]:
    """The reader of plain tables, and one for each tracker's export."""
    return [
        Reader(
            name="text",
            summary="A table of samples: CSV, or text with tabs, semicolons or spaces.",
            recognises=_is_table,
            read=f"{__name__}.plain:read",
            general=True,
        ),
    ]
