"""Joins the blocks of an EyeLink file into one set of columns."""

from pathlib import Path

import numpy as np

from nystkit import Floats, InputError
from nystkit.reading import Screen, Source
from nystkit_plugins.readers.eyelink import EDF_MAGIC, EyelinkParameters, log
from nystkit_plugins.readers.eyelink.asc import read_asc
from nystkit_plugins.readers.eyelink.edf import read_edf
from nystkit_plugins.readers.eyelink.model import Block

HREF_DISTANCE = 15000.0
"""Head-referenced positions lie in a plane this many of their units from the eye."""
_UNITS = {"GAZE": "px", "HREF": "deg", "PUPIL": "a.u."}
_LOST_FROM = 1e8
"""What the converter writes for a lost position when it is told to write a number."""


def _chosen(blocks: list[Block], numbers: tuple[int, ...]) -> list[Block]:
    remedy = "Choose blocks under [parameters] in a profile, as in blocks = [1, 2]."
    if numbers and not 1 <= min(numbers) <= max(numbers) <= len(blocks):
        raise InputError(f"it has {len(blocks)} blocks, and {list(numbers)} are asked for", remedy)
    wanted = {n: b for n, b in enumerate(blocks, 1) if b.values.size and n in (numbers or (n,))}
    if not wanted:
        raise InputError(
            "it holds no samples",
            "Convert the .edf file again with samples as well as events, or open it directly.",
        )
    first, model = next(iter(wanted.items()))
    for number, block in wanted.items():
        if (block.kind, block.sampling_rate_hz) != (model.kind, model.sampling_rate_hz):
            raise InputError(
                f"block {first} is {model.kind} at {model.sampling_rate_hz} Hz, but block {number} "
                f"is {block.kind} at {block.sampling_rate_hz} Hz",
                remedy,
            )
    return list(wanted.values())


def _times_ms(block: Block) -> Floats:
    """At 2000 Hz whole milliseconds come twice, and the second is half a millisecond later."""
    times: Floats = block.values[0]
    if block.sampling_rate_hz != 2000 or (times % 1).any():
        return times
    steps = np.diff(times, prepend=-np.inf, append=np.inf)
    # A stamp that comes once, straight after a gap, is the second of its millisecond.
    second = (steps[:-1] == 0) | ((steps[:-1] > 1) & (steps[1:] == 1))
    return np.where(second, times + 0.5, times)


def _column(blocks: list[Block], eye: str, part: int) -> Floats:
    x: Floats = np.concatenate(
        [
            block.values[1 + 3 * block.eyes.index(eye) + part]
            if eye in block.eyes
            else np.full(block.values.shape[1], np.nan)
            for block in blocks
        ]
    )
    x[(x <= 0) if part == 2 else (np.abs(x) >= _LOST_FROM)] = np.nan
    return x


def read(path: Path, parameters: EyelinkParameters) -> Source:
    """Every sample of every block. An eye is missing in the blocks that lack it."""
    with path.open("rb") as stream:
        binary = stream.read(len(EDF_MAGIC)) == EDF_MAGIC
    contents = read_edf(path) if binary else read_asc(path)
    blocks = _chosen(contents.blocks, parameters.blocks)
    kind, rate = blocks[0].kind, blocks[0].sampling_rate_hz
    left, top, width, height = log.screen_box(contents.log) or (0, 0, None, None)

    columns = {"time": np.concatenate([_times_ms(block) for block in blocks])}
    for eye in sorted({eye for block in blocks for eye in block.eyes}):
        x, y, pupil = (_column(blocks, eye, part) for part in range(3))
        if kind == "HREF":
            x, y = (np.degrees(np.arctan(along / HREF_DISTANCE)) for along in (x, -y))
        elif kind == "GAZE":
            x -= left
            y -= top
        columns |= {f"{eye}_x": x, f"{eye}_y": y, f"{eye}_pupil": pupil}

    events = list(log.blinks(contents.log, 1000 / rate if rate else 0))
    if parameters.messages:
        events += log.messages(contents.log, path.stem)
    first_s, last_s = columns["time"][[0, -1]] / 1000
    return Source(
        columns,
        channels={name: name for name in columns},
        units=_UNITS[kind],
        time_unit="ms",
        sampling_rate_hz=rate,
        screen=Screen(width_px=width, height_px=height, origin="top-left"),
        signs_known=kind != "PUPIL",
        events=[event for event in events if first_s <= event.onset_s <= last_s],
        metadata=log.metadata(contents.log),
    )
