"""The highest clear peak of a spectrum, and its harmonics."""

import math

import attrs
import numpy as np

from nystkit import Floats
from nystkit_plugins.analysers.fourier.spectrum import Spectrum

MIN_PROMINENCE = 3.0
"""In amplitude, over the median of the surroundings. Chance peaks of noise reach about 2.5."""
MIN_SIDE_PROMINENCE = 2.0
"""The same for either side alone, which a ripple on the slope of drift's spectrum fails."""
MIN_HEIGHT_SHARE = 0.25
"""Of the highest point in the band. A lower peak is a detail, and not the oscillation."""
SURROUNDINGS_LOBES = 4.0
"""The surroundings reach an octave to either side, and at least this many main lobes."""
HARMONIC_HALF_WIDTH = 0.25
"""Of the peak's frequency. Jitter broadens a harmonic and lowers it, but leaves its power here."""


@attrs.frozen
class Peak:
    """A clear peak.

    Parameters
    ----------
    prominence
        Its height over the median of its surroundings.
    amplitudes
        The peak-to-peak size of a sinusoid with the power of the peak, and of its second and
        third harmonic. NaN for one that the sampling rate cannot show.
    """

    frequency_hz: float
    prominence: float
    amplitudes: tuple[float, ...]


def find_peak(
    spectrum: Spectrum, low_hz: float = 0.2, high_hz: float = 15.0, noise_density: float = 0.0
) -> Peak | None:
    """The highest peak between two frequencies that stands clear of its surroundings, if any.

    `noise_density` is the tracker's noise in variance a hertz, which is kept out of the sizes.
    """
    frequencies_hz, height = spectrum.frequencies_hz, spectrum.amplitude
    step_hz = frequencies_hz[1]
    # A peak within one main lobe of 0 Hz cannot be told from a trend.
    first = max(round(max(low_hz, spectrum.resolution_hz) / step_hz), 1)
    band = np.arange(first, min(round(high_hz / step_hz) + 1, len(height) - 1))
    tops = band[(height[band] > height[band - 1]) & (height[band] >= height[band + 1])]
    tops = tops[height[tops] >= MIN_HEIGHT_SHARE * height[band].max(initial=0)]
    lobe = max(round(spectrum.resolution_hz / step_hz), 1)
    reach = round(SURROUNDINGS_LOBES * lobe)
    for top in tops[np.argsort(-height[tops])].tolist():
        below = height[max(min(top // 2, top - reach), 0) : max(top - lobe, 0) + 1]
        above = height[min(top + lobe, len(height) - 1) : max(2 * top, top + reach)]
        background = np.median(np.concatenate([below, above]))
        steeper = max(np.median(below), np.median(above))
        if height[top] >= max(MIN_PROMINENCE * background, MIN_SIDE_PROMINENCE * steeper):
            frequency_hz = (top + _vertex(height[top - 1 : top + 2])) * step_hz
            sizes = (_size(spectrum, frequency_hz, n, noise_density) for n in (1, 2, 3))
            return Peak(float(frequency_hz), float(height[top] / background), tuple(sizes))
    return None


def _vertex(three: Floats) -> float:
    """Where a parabola through three points peaks, from the middle one."""
    return float((three[0] - three[2]) / (2 * (three[0] - 2 * three[1] + three[2])))


def _size(spectrum: Spectrum, frequency_hz: float, harmonic: int, noise_density: float) -> float:
    frequencies_hz = spectrum.frequencies_hz
    half_width_hz = max(HARMONIC_HALF_WIDTH * frequency_hz, spectrum.resolution_hz)
    if harmonic * frequency_hz + half_width_hz > frequencies_hz[-1]:
        return math.nan
    near = np.abs(frequencies_hz - harmonic * frequency_hz) <= half_width_hz
    variance = (spectrum.density[near] - noise_density).sum() * frequencies_hz[1]
    return math.sqrt(8 * max(variance, 0.0))
