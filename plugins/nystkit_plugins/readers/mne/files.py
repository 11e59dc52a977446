"""Opens the files that MNE reads, in the units and at the rates that they state."""

import contextlib
import io
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import mne

from nystkit import Floats, InputError
from nystkit.reading import Source, column_meaning, read_text
from nystkit_plugins.readers.mne import file_format
from nystkit_plugins.readers.mne.annotations import to_events
from nystkit_plugins.readers.mne.raw import Signals, raw_source, samples_of

_PER_VOLT = {"uV": 1e6, "mV": 1e3}
_FORMATS = {"edf": "European Data Format", "bdf": "BDF", "brainvision": "BrainVision", "fif": "FIF"}
_EDF_FIELD_BYTES = 256
_FIF_TAG = struct.Struct(">4i")


def _unit(spelling: str) -> str | None:
    return column_meaning(f"signal [{spelling}]").unit


def _in_file_units(x: Floats, raw: Any, name: str, unit: str | None) -> Floats:
    """MNE turns voltages into volts, but a profile's gains are for the file's own numbers."""
    if unit not in _PER_VOLT:
        return x
    in_volts = raw._orig_units.get(name) in ("µV", "mV")
    return x * _PER_VOLT[unit] if in_volts else x


def _edf_signals(content: bytes) -> list[tuple[str, float]]:
    """The unit and rate of each signal. MNE keeps only voltage units, and only the top rate."""
    if content[192:197] in (b"EDF+D", b"BDF+D"):
        raise InputError(
            "it is a discontinuous recording (EDF+D), whose gaps would be lost",
            "Convert it to continuous EDF+C files, as EDFbrowser does.",
        )
    count, record_s = int(content[252:256]), float(content[244:252])

    def field(bytes_before: int, width: int, index: int) -> str:
        start = _EDF_FIELD_BYTES + bytes_before * count + width * index
        return content[start : start + width].decode("latin-1").strip()

    if not 0 < _EDF_FIELD_BYTES * (count + 1) == int(content[184:192]) <= len(content):
        raise ValueError("the header's length does not fit its signals")
    samples = [int(field(216, 8, index)) for index in range(count)]
    record_bytes = sum(samples) * (3 if content.startswith(b"\xff") else 2)
    # A recorder that was cut off leaves -1 for the number of records.
    declared = max(int(content[236:244]), 1) * record_bytes
    if min(samples) < 1 or declared > len(content) - _EDF_FIELD_BYTES * (count + 1):
        raise ValueError("it holds fewer samples than its header declares")
    return [
        (field(96, 8, index), samples[index] / record_s)
        for index in range(count)
        if field(0, 16, index) not in ("EDF Annotations", "BDF Annotations")
    ]


def _read_edf(path: Path, kind: str) -> Source:
    content = path.read_bytes()
    signals = _edf_signals(content)

    def opened(**options: Any) -> Any:
        # From memory, since MNE goes by a path's extension.
        read_raw = mne.io.read_raw_edf if kind == "edf" else mne.io.read_raw_bdf
        return read_raw(
            io.BytesIO(content),
            preload=True,
            stim_channel=None,
            exclude_after_unique=True,
            encoding="latin-1",
            verbose="error",
            **options,
        )

    whole = opened()
    # The standard asks for UTF-8, but a stray byte in a note must not cost the recording.
    notes = set(whole.annotations.description)
    decoded = {note: note.encode("latin-1").decode(errors="replace") for note in notes}
    whole.annotations.rename(decoded, verbose="error")
    events = list(to_events(whole, {}))
    stated = dict(zip(whole.ch_names, signals, strict=True))
    units = {name: unit for name, (spelling, _) in stated.items() if (unit := _unit(spelling))}

    def load(name: str) -> Floats:
        # Read alone, a slower signal keeps its own rate and is not resampled.
        raw = whole if stated[name][1] == whole.info["sfreq"] else opened(include=[name])
        return _in_file_units(samples_of(raw, name, events), raw, name, units.get(name))

    rates = {name: rate for name, (_, rate) in stated.items()}
    return Source(
        Signals(stated, load),
        column_units=units,
        sampling_rate_hz=whole.info["sfreq"],
        column_rates_hz=rates,
        events=events,
    )


def _read_brainvision(path: Path) -> Source:
    raw = mne.io.read_raw_brainvision(path, verbose="error")
    events = list(to_events(raw, {}))
    lines = re.findall(r"(?m)^Ch\d+=[^,\n]*,[^,\n]*,[^,\n]*(?:,([^,\n]*))?", read_text(path))
    spellings = dict(zip(raw.ch_names, lines, strict=False))
    units = {name: unit for name, text in spellings.items() if (unit := _unit(text or "µV"))}
    return Source(
        Signals(
            raw.ch_names,
            lambda name: _in_file_units(samples_of(raw, name, events), raw, name, units.get(name)),
        ),
        column_units=units,
        sampling_rate_hz=raw.info["sfreq"],
        events=events,
    )


def _require_forward_tags(path: Path) -> None:
    """Each tag of a FIF file says where the next is. MNE would follow a circle for ever."""
    file_bytes = path.stat().st_size
    with path.open("rb") as stream:
        while len(tag := stream.read(_FIF_TAG.size)) == _FIF_TAG.size:
            _, _, size, following = _FIF_TAG.unpack(tag)
            if not 0 <= size <= file_bytes - stream.tell() or 0 < following < stream.tell():
                raise ValueError("a tag points outside the file, or backward")
            if following < 0:
                return
            stream.seek(following or stream.tell() + size)


@contextlib.contextmanager
def _wording_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(
            f"a file that belongs to it is not there ({error.filename or error})",
            "Keep a recording's files in one folder, under the names that they were saved with.",
        ) from error
    except Exception as error:  # MNE has no one kind of error for a damaged file.
        raise InputError(
            f"it is a damaged or incomplete {_FORMATS[kind]} file ({str(error)[:200]})",
            "Copy it from the recorder again, or export it again.",
        ) from error


def read(path: Path, parameters: object) -> Source:
    """The signals and annotations. What the header says of the patient is left out."""
    with path.open("rb") as stream:
        kind = file_format(stream.read(_EDF_FIELD_BYTES))
    if kind is None:
        raise InputError(
            "it is not a European Data Format, BrainVision or FIF file",
            "For BrainVision, give the .vhdr file.",
        )
    with _wording_damage(kind):
        if kind == "fif":
            _require_forward_tags(path)
            source = raw_source(mne.io.read_raw_fif(path, verbose="error"))
        else:
            source = _read_brainvision(path) if kind == "brainvision" else _read_edf(path, kind)

    def load(name: str) -> Any:
        with _wording_damage(kind):  # Samples are read only when they are looked up.
            return source.columns[name]

    return attrs.evolve(source, columns=Signals(source.columns, load))
