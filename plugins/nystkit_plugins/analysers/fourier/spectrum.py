"""Amplitude spectra of tapered, padded segments (Abadi 2021), averaged or over time."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import fft

from nystkit import Floats, NotAssessable

MIN_VALID_SHARE = 0.5
"""A column of a spectrogram with less of its taper on valid samples is left blank."""


@attrs.frozen(eq=False)
class Spectrum:
    """The root mean square of the segments' spectra, from 0 Hz to half the sampling rate.

    Parameters
    ----------
    amplitude
        A sinusoid's line is as high as its peak-to-peak size.
    density
        Variance a hertz, whose integral over a band is that band's variance.
    resolution_hz
        The half-width of a line's main lobe. The spacing of the frequencies is finer.
    """

    frequencies_hz: Floats
    amplitude: Floats
    density: Floats
    resolution_hz: float


def amplitude_spectrum(
    x: Floats, sampling_rate_hz: float, window_s: float = 20.0, padding_s: float = 5.0
) -> Spectrum:
    """Average the spectra of triangular segments that overlap by half and cover the trace.

    Missing samples get no weight, so a segment counts for as much as it holds.

    Parameters
    ----------
    x
        Shape (n,), NaN where missing.
    window_s, padding_s
        A segment's length, and that of the zeros at either end of it.
    """
    length = min(round(window_s * sampling_rate_hz), len(x))
    size = round((window_s + 2 * padding_s) * sampling_rate_hz)
    if length < 3 or np.isnan(x).all():
        raise NotAssessable("too few valid samples for a spectrum")
    taper, power, line_gain, noise_gain = _taper(length), np.zeros(size // 2 + 1), 0.0, 0.0
    for start in _starts(len(x), length, math.ceil(2 * len(x) / length) - 1):
        part, weights = _segment_power(x[start : start + length], taper, size)
        power += part
        line_gain += weights.sum() ** 2
        noise_gain += float(weights @ weights)
    return Spectrum(
        np.arange(len(power), dtype=np.float64) * sampling_rate_hz / size,
        4 * np.sqrt(power / line_gain),
        2 * power / (noise_gain * sampling_rate_hz),
        2 * sampling_rate_hz / length,
    )


def spectrogram(
    x: Floats, sampling_rate_hz: float, window_s: float, top_hz: float, max_columns: int
) -> tuple[Floats, Floats, Floats]:
    """The amplitude spectrum over time.

    Segments overlap by at least half. Where there are more than `max_columns`, neighbours are
    averaged, so that no part of a long trace is left out.

    Returns
    -------
    times_s, frequencies_hz, amplitude
        `amplitude` is peak to peak, of shape (frequencies, times); NaN where mostly missing.
    """
    length = min(round(window_s * sampling_rate_hz), len(x))
    size = fft.next_fast_len(length, real=True)
    rows = min(int(top_hz * size / sampling_rate_hz), size // 2) + 1
    starts = _starts(len(x), length, max(max_columns, math.ceil(2 * len(x) / length)))
    groups = np.array_split(starts, min(max_columns, len(starts)))
    taper, amplitude = _taper(length), np.full((rows, len(groups)), np.nan)
    for column, group in enumerate(groups):
        parts = [_segment_power(x[start : start + length], taper, size) for start in group]
        gains = np.array([weights.sum() for _, weights in parts])
        if gains.mean() >= MIN_VALID_SHARE * taper.sum():
            amplitude[:, column] = 4 * np.sqrt(sum(p[:rows] for p, _ in parts) / (gains @ gains))
    times_s = (np.array([group.mean() for group in groups]) + length / 2) / sampling_rate_hz
    return times_s, np.arange(rows, dtype=np.float64) * sampling_rate_hz / size, amplitude


def _taper(length: int) -> Floats:
    return np.bartlett(length + 2)[1:-1].astype(np.float64)


def _starts(total: int, length: int, count: int) -> NDArray[np.intp]:
    return np.unique(np.linspace(0, total - length, count).round().astype(np.intp))


def _segment_power(segment: Floats, taper: Floats, size: int) -> tuple[Floats, Floats]:
    """The squared transform of a segment less its weighted mean, and the weights used."""
    missing = np.isnan(segment)
    weights, known = np.where(missing, 0.0, taper), np.where(missing, 0.0, segment)
    mean = weights @ known / (weights.sum() or 1.0)
    transform = fft.rfft(weights * (known - mean), size)
    return transform.real**2 + transform.imag**2, weights
