"""The largest input that nystkit takes. Each limit lies well above what labs record."""

from pathlib import Path

from nystkit.errors import InputError

MAX_FILE_BYTES = 4 * 2**30
"""A tracker's file. An hour of binocular EyeLink text at 2000 Hz is about 0.5 GiB."""
MAX_UNPACKED_BYTES = 4 * 2**30
"""One compressed file, once unpacked."""
MAX_DOCUMENT_BYTES = 16 * 2**20
"""A sidecar, protocol, profile or curation file."""
MAX_TABLE_BYTES = 2**30
"""A table of events, participants or measures."""
MAX_NESTING = 32
"""Levels within a JSON, TOML or MATLAB file."""
MAX_DURATION_S = 24 * 3600.0
MIN_SAMPLING_RATE_HZ = 1.0
MAX_SAMPLING_RATE_HZ = 50_000.0
MAX_SAMPLES = 50_000_000
"""Samples in one channel, gaps included: nearly seven hours at 2000 Hz."""


def require_size(file: Path, max_bytes: int = MAX_FILE_BYTES) -> None:
    """Refuse a file that is missing or too large, before any of it is read."""
    if not file.is_file():
        cause = "it is a folder, not a file" if file.is_dir() else "there is no such file"
        if file.is_symlink():
            cause = "it is a link to a file that is not there"
        raise InputError(cause, "Check the path, or fetch the file's content.", file)
    size = file.stat().st_size
    if size > max_bytes:
        raise InputError(
            f"it holds {size / 2**20:,.0f} MiB, over the limit of {max_bytes / 2**20:,.0f} MiB",
            "Check that it is the right file, or split it.",
            file,
        )


def require_grid(sample_count: float, sampling_rate_hz: float) -> None:
    """Refuse a time grid past the limits. Call it before allocating the grid."""
    if not MIN_SAMPLING_RATE_HZ <= sampling_rate_hz <= MAX_SAMPLING_RATE_HZ:
        raise InputError(
            f"the sampling rate is {sampling_rate_hz:g} Hz, outside "
            f"{MIN_SAMPLING_RATE_HZ:g} to {MAX_SAMPLING_RATE_HZ:g} Hz",
            "Check the rate and the unit of time.",
        )
    duration_s = sample_count / sampling_rate_hz
    if not (duration_s <= MAX_DURATION_S and sample_count <= MAX_SAMPLES):
        raise InputError(
            f"the recording spans {duration_s / 3600:,.1f} hours in {sample_count:,.0f} samples, "
            f"over the limit of {MAX_DURATION_S / 3600:g} hours or {MAX_SAMPLES:,} samples",
            "Check the rate and the unit of time, or split the recording.",
        )
