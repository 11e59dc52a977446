"""One eye's file: a header, lists of blocks, then a row for each frame.

A row holds the frame number, horizontal and vertical position, a value of unknown meaning, and
then torsion and correlation for each segment of the iris.
"""

import re
from pathlib import Path

import attrs
import numpy as np

from nystkit import Floats, InputError
from nystkit.reading import TextTable, read_utf8
from nystkit_plugins.readers.chronos import RECORDED_BLOCKS, ChronosParameters

NOT_RECORDED = -777
LOWEST_ANGLE_DEG = -100
"""Below this lie the codes: -999 for no pupil found, and -777 for a frame not recorded."""
MAX_REPEATED_SHARE = 1 / 3
"""The count steps back briefly after lost frames. More repeats mean that it started again."""
_EYES = {"1": "right", "2": "left", "right": "right", "left": "left"}
_EYE_LINE = 6


@attrs.frozen
class EyeFile:
    """The eye that a file states, its frame numbers in order, and its traces in degrees."""

    eye: str | None
    frames: Floats
    traces: dict[str, Floats]


def _words(text: str) -> list[list[str]]:
    return [words for line in text.lower().split("\n") if (words := line.split())]


def _eye(header: str, segments: int) -> str | None:
    """The eye's code is the fifth word of a line that is known only by its surroundings."""
    lines = _words(header)
    votes = dict.fromkeys(_EYES.values(), 0)
    for index, words in enumerate(lines):
        named = bool(re.search(r"\beye\b", " ".join(words)))
        fifth = words[4] if len(words) > 4 else ""
        code = words[-1] if named and fifth not in _EYES else fifth
        before_segments = any(later[4:5] == [str(segments)] for later in lines[index + 2 :][:1])
        if code in _EYES:
            signs = 2 * named + before_segments + (index == _EYE_LINE)
            votes[_EYES[code]] = max(votes[_EYES[code]], signs)
    best = max(votes, key=lambda eye: votes[eye])
    return best if votes[best] >= 2 and votes["left"] != votes["right"] else None


def _first_frame(header: str, skip_blocks: int) -> float:
    """Where the first block that is wanted starts."""
    divider = RECORDED_BLOCKS.search(header)
    starts = []
    for words in _words(header[divider.end() :]) if divider else ():
        if len(words) < 8 or not words[4].isdecimal():
            break
        starts.append(float(words[4]))
    if skip_blocks >= len(starts):
        raise InputError(
            f"it lists {len(starts)} recorded blocks, and skip_blocks is {skip_blocks}",
            "Skip fewer.",
        )
    return starts[skip_blocks]


def _torsion(angles: Floats, correlations: Floats, min_correlation: float) -> Floats:
    usable = (correlations > min_correlation) & (angles > LOWEST_ANGLE_DEG)
    weights = np.where(usable, correlations, 0.0)
    mean: Floats = np.where(usable, angles * weights, 0.0).sum(axis=0) / weights.sum(axis=0)
    return mean


def read_eye_file(path: Path, parameters: ChronosParameters) -> EyeFile:
    """Read one file. Of a frame that occurs twice, the later copy is kept."""
    table = TextTable(read_utf8(path), names=())
    if len(table) < 4 or len(table) % 2:
        raise InputError(
            f"its rows have {len(table)} numbers, not four and then two for each iris segment",
            "Give the text file that the Chronos software wrote.",
        )
    values = np.array(table.load(table))
    values = values[:, ~np.isnan(values[0])]
    _, from_end = np.unique(values[0, ::-1], return_index=True)
    if len(from_end) < (1 - MAX_REPEATED_SHARE) * values.shape[1] or (values[0] % 1).any():
        raise InputError(
            "its first column does not count frames through the whole recording",
            "Give the text file that the Chronos software wrote, with one recording in it.",
        )
    values = values[:, values.shape[1] - 1 - from_end]
    if parameters.skip_blocks:
        values = values[:, values[0] >= _first_frame(table.preamble, parameters.skip_blocks)]
    # Frames that were not recorded are pauses. The first and last rows still mark the span.
    kept = values[1] != NOT_RECORDED
    kept[:1] = kept[-1:] = True
    frames, x, y = values[:3, kept]
    traces = {"x": x, "y": y}
    if len(values) > 4:
        angles, correlations = values[4::2, kept], values[5::2, kept]
        traces["torsion"] = _torsion(angles, correlations, parameters.min_correlation)
    lost = (x < LOWEST_ANGLE_DEG) | (y < LOWEST_ANGLE_DEG)
    traces = {axis: np.where(lost, np.nan, trace) for axis, trace in traces.items()}
    return EyeFile(_eye(table.preamble, (len(values) - 4) // 2), frames, traces)
