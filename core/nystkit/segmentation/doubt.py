"""Decides whether finding no nystagmus in a trace shows that there is none."""

import numpy as np
from scipy import fft, ndimage, special

from nystkit.recording import Floats
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.saccades import Saccades
from nystkit.segmentation.samples import Samples, median
from nystkit.signal.filters import gaussian, running_median
from nystkit.signal.gaps import true_runs

SHORT_PIECES = "gaps leave only short pieces of the trace"

LEAST_SEEN_S = 2.0
MIN_STRETCH_S = 0.5
MOST_MISSING_SHARE = 0.1
"""Where more than this share is missing, only stretches that long can show there is no cycle."""
HIDING_NOISE_DEG = 0.5
HIDING_SD_S = 0.02
"""Noise that is still this large after smoothing of that SD could hide a typical nystagmus."""
GLIDE_SD_S = 0.06
GLIDE_DEG_PER_S = 1.3
GLIDE_NOISE_RATIO = 3.0
"""Between saccades, a healthy eye's median speed after that smoothing stays under the first, plus
what noise adds. In other units, only a speed that many times the noise's tells of a movement."""
GLIDE_TRAVEL_SHARE = 0.4
"""Slow phases travel as far as saccades or further. A healthy eye that looks around glides too, as
a tracker sees it, but for less than this share of its saccades' travel."""
CUT_SHARE = 0.15
CUT_STRETCH_S = 3.0
"""With that much missing and most of the rest in shorter pieces, gaps can break every cycle."""
SLOW_SD_CYCLES = 0.25
"""Of the longest cycle of interest. What this smoothing keeps is drift."""
LINE_WIDTH_HZ = 0.3
FLOOR_WIDTH_HZ = 4.0
LINE_ABOVE_HZ = 1.5
"""A line in the spectrum is that narrow, over a floor that wide. Below this, drift makes lines."""
LINE_CHANCE = 1e-8
"""At one frequency. It is so low because there are many, and the floor is an estimate too."""
HIDDEN_LINE_NOISE_SD = 4.0
"""Larger cycles would have been seen one by one."""


def _mean_in_view(values: Floats, seen: Floats, sd: float) -> Floats:
    mean: Floats = gaussian(values * seen, sd) / gaussian(seen, sd).clip(0.05)
    return mean


def _glides(samples: Samples, saccades: Saccades, longest: float | None, degrees: bool) -> bool:
    """Whether the eye moves between saccades as a healthy one does not.

    Movement in cycles of over `longest` samples is set aside.
    """
    rate_hz, sd = samples.rate_hz, GLIDE_SD_S * samples.rate_hz
    seen = ~(samples.missing | saccades.mask(len(samples.x)))
    seen = seen[1:] & seen[:-1]
    # Smoothing repeats the end samples, whose noise would then outweigh all the rest.
    seen[[0, -1]] = False
    velocity, weights = np.diff(samples.x) * rate_hz, seen.astype(np.float64)
    glide = _mean_in_view(velocity, weights, sd)
    speed = median(np.abs(glide[seen]))
    noise = samples.noise_left(sd) / (np.sqrt(2) * GLIDE_SD_S)
    least = max(
        GLIDE_DEG_PER_S + noise if degrees else GLIDE_NOISE_RATIO * noise,
        GLIDE_TRAVEL_SHARE * np.abs(saccades.steps).sum() * rate_hz / max(seen.sum(), 1),
    )
    if longest and speed > least:
        glide -= _mean_in_view(velocity, weights, SLOW_SD_CYCLES * longest)
        speed = median(np.abs(glide[seen]))
    return bool(speed > least)


def _line_hz(samples: Samples, saccades: Saccades, highest_hz: float, least: float) -> float | None:
    """The frequency of a rhythm of `least` size or more that shows only in the spectrum."""
    velocity = np.diff(saccades.taken_from(samples.x)) * ~samples.missing[1:]
    length = fft.next_fast_len(len(velocity), real=True)
    bin_hz = samples.rate_hz / length
    power = np.abs(fft.rfft(velocity, length)[1 : int((highest_hz + FLOOR_WIDTH_HZ) / bin_hz)]) ** 2
    frequencies_hz = bin_hz * np.arange(1, len(power) + 1)
    # As the variance of position, in which white noise is flat.
    power /= 2 * np.sin(np.pi * frequencies_hz / samples.rate_hz) ** 2 * length * len(velocity)
    width = 2 * round(LINE_WIDTH_HZ / bin_hz / 2) + 1
    near = ndimage.uniform_filter1d(power, width)
    floor = running_median(near, 2 * round(FLOOR_WIDTH_HZ / bin_hz / 2) + 1)
    sizes = np.sqrt(8 * width * (near - floor).clip(0))
    lines = (
        (near > floor * special.gammainccinv(width, LINE_CHANCE) / special.gammaincinv(width, 0.5))
        & (frequencies_hz > LINE_ABOVE_HZ)
        & (frequencies_hz <= highest_hz)
    )
    if not lines.any() or not least < sizes[lines].max() < HIDDEN_LINE_NOISE_SD * samples.noise:
        return None
    return float(frequencies_hz[lines][np.argmax(power[lines])])


def hidden_by(samples: Samples, *, degrees: bool) -> str | None:
    """What would hide a nystagmus in this trace, whatever the eye did."""
    pieces_s = np.diff(true_runs(~samples.missing)) / samples.rate_hz
    seen_s = pieces_s[pieces_s >= MIN_STRETCH_S].sum()
    if seen_s < LEAST_SEEN_S and samples.missing.mean() > MOST_MISSING_SHARE:
        return SHORT_PIECES
    if degrees and samples.noise_left(HIDING_SD_S * samples.rate_hz) > HIDING_NOISE_DEG:
        return f"noise of {samples.noise:.2g} deg could hide a nystagmus"
    return None


def unexplained(
    samples: Samples, saccades: Saccades, parameters: SegmentationParameters, *, degrees: bool
) -> str | None:
    """A movement that is not a healthy eye's, though it could not be cut into cycles."""
    pieces_s = np.diff(true_runs(~samples.missing)) / samples.rate_hz
    short_s = pieces_s[pieces_s < CUT_STRETCH_S].sum()
    if samples.missing.mean() > CUT_SHARE and short_s > pieces_s.sum() / 2:
        if _glides(samples, saccades, None, degrees):
            return "the eye glides, but gaps leave too few whole cycles to judge"
    elif degrees and _glides(
        samples, saccades, samples.rate_hz / parameters.min_frequency_hz, True
    ):
        return "the eye glides to and fro, but too few cycles are alike; record for longer"
    least = parameters.min_amplitude_deg if degrees else 0.0
    line_hz = _line_hz(samples, saccades, parameters.max_frequency_hz, least)
    if line_hz and line_hz >= parameters.min_frequency_hz:
        return f"the spectrum shows a rhythm of {line_hz:.2g} Hz, but noise hides its cycles"
    return None
