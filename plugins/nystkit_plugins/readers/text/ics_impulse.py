"""ICS Impulse raw data: for each test a line of tags, a line of titles in brackets, and rows."""

import re
from pathlib import Path

from nystkit import InputError
from nystkit.reading import Source, TextTable, read_text
from nystkit_plugins.readers.text import ICS_TITLE, IcsImpulseParameters

_CHANNELS = {"time": "Time", "right_x": "AbsEyePosXR", "right_y": "AbsEyePosYR"}


def read(path: Path, parameters: IcsImpulseParameters) -> Source:
    """One test. The goggles film the right eye."""
    text = read_text(path)
    tests = list(re.finditer(rf"(?im)^[^\w\n]*?{ICS_TITLE}.*\n", text))
    number = parameters.test or 1
    if number > len(tests) or (len(tests) > 1 and parameters.test is None):
        raise InputError(
            f"it holds {len(tests)} tests",
            "Choose one by its number under [parameters] in a profile, as in test = 1.",
        )
    titles = tests[number - 1]
    following = re.compile(r"(?m)^[^\w\n]*<").search(text, titles.end())
    table = TextTable(
        text[titles.end() : following.start() if following else None],
        names=re.findall(r"<([^<>/]+)>", titles[0]),
        first_line=text.count("\n", 0, titles.end()) + 1,
    )
    return Source(
        table,
        channels={channel: column for channel, column in _CHANNELS.items() if column in table},
        units="a.u.",
        time_unit="100ns",
        signs_known=False,
        metadata={"ManufacturersModelName": "ICS Impulse"},
        notes=["The unit and direction of AbsEyePos are not documented."],
    )
