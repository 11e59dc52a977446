"""Opens a tracker's file: settles the options, chooses the reader by content, and calls it."""

import contextlib
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from nystkit.errors import InputError, NystkitError, UsageError, describe
from nystkit.limits import require_size
from nystkit.plugin.descriptor import resolve
from nystkit.plugin.reader import Head, Reader
from nystkit.plugin.registry import Installed, installed_plugins
from nystkit.provenance import Step
from nystkit.reading.assembly import assemble
from nystkit.reading.encoding import as_utf8
from nystkit.reading.profile import Profile, load_profile, profile_from_table
from nystkit.reading.source import Source
from nystkit.recording import Recording
from nystkit.storage.settings import structure

HEAD_BYTES = 2**16
_ALIASES = {"rate": "sampling_rate_hz", "channel": "channels"}


def read_head(file: Path) -> Head:
    """The start of a file, as readers are shown it."""
    with file.open("rb") as stream:
        data = stream.read(HEAD_BYTES)
    return Head(file, data, (as_utf8(data) or b"").decode())


def choose_reader(file: Path) -> Installed[Reader]:
    """The one reader that recognises a file's content."""
    registry, head = installed_plugins(), read_head(file)
    if not head.data:
        raise InputError("it is empty", "Export it again.")
    problems = list(registry.problems)
    for general in (False, True):
        found = []
        for name, reader in registry.readers.items():
            try:
                if reader.descriptor.general == general and resolve(reader.descriptor.recognises)(
                    head
                ):
                    found.append(name)
            except Exception as error:
                problems.append(f"The reader {name!r} could not look at it: {describe(error)}")
        if len(found) > 1:
            raise InputError(
                f"the readers {' and '.join(found)} each recognise it", "Choose one with --reader."
            )
        if found:
            return registry.readers[found[0]]
    remedy = f"Export it as CSV, or name one with --reader: {', '.join(sorted(registry.readers))}."
    raise InputError("no reader recognises its content", " ".join([remedy, *problems]))


@contextlib.contextmanager
def blaming(file: Path) -> Iterator[None]:
    """Name the file in any error, and word what a format's library raises on a damaged file."""
    try:
        # Absurd values overflow to infinity, which is a missing sample.
        with np.errstate(all="ignore"):
            yield
    except NystkitError as error:
        if error.file is not None:
            raise
        raise type(error)(error.cause, error.remedy, file) from error
    except OSError as error:
        raise InputError(
            f"it could not be read ({error.strerror or error})",
            "Check that it is complete and that you may read it.",
            file,
        ) from error
    except Exception as error:
        raise InputError(
            f"the reader failed on it ({describe(error)[:300]})",
            "Check that the file is complete and of the kind that this reader takes.",
            file,
        ) from error


def settle_profile(
    profile: Profile | Mapping[str, Any] | str | PathLike[str] | None, **options: Any
) -> Profile:
    """The profile, with each option that is not None in place of its own value."""
    if isinstance(profile, str | PathLike):
        profile = load_profile(profile)
    table = profile.as_table() if isinstance(profile, Profile) else dict(profile or {})
    given = {_ALIASES.get(key, key): value for key, value in options.items() if value is not None}
    if isinstance(given.get("channels"), Mapping):
        given["channels"] = {**table.get("channels", {}), **given["channels"]}
    return profile_from_table(table | given, "the reader options")


def open_source(file: Path, profile: Profile) -> tuple[Source | Recording, Step]:
    """What the reader finds in a file, and the record of that step."""
    require_size(file)
    reader = installed_plugins().reader(profile.reader) if profile.reader else choose_reader(file)
    descriptor = reader.descriptor
    parameters: Any = structure(descriptor.parameters, profile.parameters, "parameters")
    found = resolve(descriptor.read)(file, parameters)
    if not isinstance(found, Source | Recording):
        raise UsageError(
            f"the reader {descriptor.name!r} returned a {type(found).__name__}",
            "A reader returns a nystkit.reading.Source.",
        )
    # Column names and a reader's parameters can hold a file's or a person's name.
    private = ("format_version", "reader", "channels", "metadata", "parameters")
    settings = {key: value for key, value in profile.as_table().items() if key not in private}
    return found, attrs.evolve(reader.step(parameters), parameters=settings)


def read_source(path: str | PathLike[str]) -> Source:
    """A file's columns as the reader that recognises it finds them, for a reader to build on."""
    found, _ = open_source(Path(path), Profile())
    return found if isinstance(found, Source) else as_source(found)


def to_recording(source: Source, **options: Any) -> Recording:
    """A recording from columns that are in memory. It takes the options of `read`."""
    return assemble(source, settle_profile(options.pop("profile", None), **options))


def as_source(recording: Recording) -> Source:
    """A finished recording as columns, so that a profile can act on it."""
    degrees = [c for c in recording.channels if c.startswith("target") or c.endswith("torsion")]
    return Source(
        recording.channels,
        units=recording.units,
        column_units=dict.fromkeys(degrees, "deg"),
        sampling_rate_hz=recording.sampling_rate_hz,
        events=recording.events,
        metadata=recording.metadata,
    )


def read(
    path: str | PathLike[str],
    *,
    reader: str | None = None,
    profile: Profile | Mapping[str, Any] | str | PathLike[str] | None = None,
    rate: float | None = None,
    units: str | None = None,
    time_unit: str | None = None,
    channels: Mapping[str, str | int] | None = None,
    sampling_rate_hz: float | None = None,
    channel: Mapping[str, str | int] | None = None,
) -> Recording:
    """Read a tracker's file. What the file does not say must be given: nothing is guessed.

    Parameters
    ----------
    path
        The file.
    reader
        The reader's name. By default it is chosen by the file's content.
    profile
        The rig's profile: a TOML file, its tables, or a `Profile`. The other options override it.
    rate, sampling_rate_hz
        Samples a second, under either name.
    units
        Of horizontal and vertical eye position in the file: ``deg``, ``px``, ``V``, ``a.u.``, ...
    time_unit
        Of the time column: ``s``, ``ms``, ``us``, ``ns``, or ``samples`` for a counter.
    channels, channel
        The column, by name or by number from 1, for ``time``, ``left_x``, ``right_y`` and so on.
        ``"-name"`` turns a column's sign, and ``"none"`` leaves a channel out.

    Raises
    ------
    InputError
        With the cause and the remedy, if the file cannot be read as it is.
    UsageError
        If an option or the profile is wrong.
    """
    file = Path(path)
    settled = settle_profile(
        profile,
        reader=reader,
        sampling_rate_hz=sampling_rate_hz,
        rate=rate,
        units=units,
        time_unit=time_unit,
        channel=channel,
        channels=channels,
    )
    with blaming(file):
        found, step = open_source(file, settled)
        if isinstance(found, Source):
            return attrs.evolve(assemble(found, settled), history=(step,))
        if attrs.evolve(settled, reader=None, parameters={}) != Profile():
            changed = assemble(as_source(found), settled)
            found = attrs.evolve(changed, history=found.history, review=found.review)
        return found if found.history else attrs.evolve(found, history=(step,))
