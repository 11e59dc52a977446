"""A recording as an ``mne.io.Raw``, and back. In MNE, gaze is in radians and y grows downward."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import mne
import numpy as np
from mne.io.constants import FIFF

from nystkit import Event, Floats, Recording
from nystkit.limits import require_grid
from nystkit.reading import Screen, Source, column_meaning, to_recording
from nystkit_plugins.readers.mne.annotations import to_annotations, to_events

_EYES = {-1: "left", 1: "right"}
_AXES = {-1: "x", 1: "y"}
_UNITS = {FIFF.FIFF_UNIT_RAD: "rad", FIFF.FIFF_UNIT_PX: "px"}


class Signals(Mapping[str, Floats]):
    """Named signals, each read when it is first looked up."""

    def __init__(self, names: Iterable[str], load: Callable[[str], Floats]) -> None:
        self._names = list(names)
        self._load = functools.cache(load)

    def __getitem__(self, name: str) -> Floats:
        if name not in self._names:
            raise KeyError(name)
        return self._load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def samples_of(raw: Any, name: str, events: Iterable[Event]) -> Floats:
    """One channel, missing in pauses, which MNE fills with zeros or with the last value."""
    rate = raw.info["sfreq"]
    require_grid(raw.n_times, rate)
    x: Floats = raw.get_data(picks=[raw.ch_names.index(name)], verbose="error")[0]
    for event in events:
        if event.kind == "pause":
            x[max(round(event.onset_s * rate), 0) : max(round(event.end_s * rate), 0)] = np.nan
    return x


def _channel(info: dict[str, Any]) -> str | None:
    """Our name for one of MNE's eye-tracking channels."""
    eye = _EYES.get(info["loc"][3])
    part = (
        "pupil"
        if info["coil_type"] == FIFF.FIFFV_COIL_EYETRACK_PUPIL
        else _AXES.get(info["loc"][4])
    )
    return f"{eye}_{part}" if eye and part else column_meaning(info["ch_name"]).channel


def raw_source(raw: Any) -> Source:
    """The channels of a Raw, and what its eye-tracking channel types say of them."""
    channels: dict[str, str] = {}
    units = {}
    for info in raw.info["chs"]:
        name = info["ch_name"]
        tracked = info["kind"] == FIFF.FIFFV_EYETRACK_CH
        channel = _channel(info) if tracked else column_meaning(name).channel
        if tracked:
            units[name] = _UNITS.get(info["unit"]) or column_meaning(name).unit or "a.u."
        elif info["unit"] == FIFF.FIFF_UNIT_V and not column_meaning(name).unit:
            units[name] = "V"
        if channel and channel != "time":
            # Pixels are turned by the screen's origin.
            downward = tracked and channel.endswith("_y") and units[name] != "px"
            channels.setdefault(channel, f"-{name}" if downward else name)
    eye_of = {name.removeprefix("-"): c.partition("_")[0] for c, name in channels.items()}
    events = list(to_events(raw, eye_of))
    return Source(
        Signals(raw.ch_names, lambda name: samples_of(raw, name, events)),
        channels=channels,
        column_units=units,
        sampling_rate_hz=raw.info["sfreq"],
        screen=Screen(origin="top-left"),
        events=events,
    )


def from_raw(raw: Any, **options: Any) -> Recording:
    """A recording from an ``mne.io.Raw``, with its annotations as events.

    Channels of type ``eyegaze`` and ``pupil`` are taken without being named. For any others, and
    for the screen's geometry, it takes the options of `nystkit.read`.
    """
    return to_recording(raw_source(raw), **options)


def to_raw(recording: Recording) -> Any:
    """An ``mne.io.RawArray`` with the recording's channels, and its events as annotations.

    Eye positions are ``eyegaze`` channels, in radians if calibrated, with y downward. Torsion and
    the target are ``misc`` channels in degrees. Missing samples stay NaN.
    """
    unit = {"deg": FIFF.FIFF_UNIT_RAD, "px": FIFF.FIFF_UNIT_PX}.get(recording.units)
    names, types, rows = [], [], []
    for channel, x in recording.channels.items():
        owner, _, part = channel.partition("_")
        if owner == "target" or part == "torsion":
            names.append(f"{channel}_deg")
            types.append("misc")
        elif part == "pupil":
            names.append(channel)
            types.append("pupil")
        else:
            # MNE has no gaze in other units, so the name holds them.
            names.append(channel if unit else f"{channel} ({recording.units})")
            types.append("eyegaze")
            x = (np.radians(x) if recording.units == "deg" else x) * (-1 if part == "y" else 1)
        rows.append(x)
    info = mne.create_info(names, recording.sampling_rate_hz, types)
    for channel, kind, entry in zip(recording.channels, types, info["chs"], strict=True):
        entry["unit"] = unit if unit and kind == "eyegaze" else FIFF.FIFF_UNIT_NONE
        owner, _, part = channel.partition("_")
        if kind != "misc":
            entry["loc"][3] = {"left": -1, "right": 1}.get(owner, np.nan)
            entry["loc"][4] = {"x": -1, "y": 1}.get(part, np.nan)
    raw = mne.io.RawArray(np.array(rows), info, verbose="error")
    return raw.set_annotations(to_annotations(recording.events, names), verbose="error")
