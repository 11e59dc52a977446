"""Whether a trace oscillates and how fast, also where it is too irregular to cut into cycles."""

import numpy as np
from scipy import fft, ndimage

from nystkit.errors import NotAssessable
from nystkit.recording import Floats
from nystkit.segmentation import Segmentation
from nystkit.signal.cycle_scale import bin_means, smooth

NO_OSCILLATION = "no oscillation stands out from the noise and drift"

BAND_HZ = (0.15, 20.0)
"""A little wider than the 0.2 to 15 Hz that nystagmus spans."""
SMOOTHING_OCTAVES = 0.25
TILT, SHARPNESS = 0.5, 4
"""A band's weight is (variance * frequency**TILT)**SHARPNESS. No tilt would let drift pull the
centre down, and a tilt of 1 would let a sawtooth's harmonics pull it up."""
MIN_SIGNAL_TO_NOISE = 4.0
"""Variance within an octave of the typical frequency, over the noise's there."""
LARGE_RMS_DEG, LARGE_ABOVE_HZ = 0.25, 0.2
"""Sustained movement of this size and speed is no fixation: a healthy eye holds within about
10 minutes of arc."""
MIN_FAR_FALL = 16.0
"""It must also have this many times the variance two octaves further up. Random drift has 12 at
most, however wide it is."""
MIN_FALL = 20.0
"""A hump in the spectrum has this many times the variance of the next octave up. Drift that
wanders at random has 6."""
HUMP_RMS_DEG, HUMP_ABOVE_HZ = 0.1, 0.4
"""A smaller hump is within healthy fixation, and a slower one may be what detrending left."""
MIN_SWINGS, MIN_SWINGS_PER_CYCLE = 6, 0.6
"""A sinusoid has two a cycle. Pursuit, and what saccades and blinks leave behind, have a spectrum
too, but seldom turn back between two gaps."""
MIN_WHOLE_CYCLES = 4
"""Runs of three swings without a gap. With fewer, the movement may be the lid's at blinks."""
SMOOTH_BAND, JERK_BAND = (0.2, np.inf), (0.6, 1.6)
"""Of the nystagmus's frequency. Smooth swings may ride on a slower rhythm, but quick phases leave
no doubt about the rate, however widely the beats wander."""
MAX_QUICK_S = 0.2
"""A longer quick phase may be just the steeper swing of a smooth, irregular oscillation."""

_RATE_HZ = 100.0
_CELLS_PER_OCTAVE = 12
_PADDED_S = 200.0
"""Gives the lowest cells a frequency of their own."""


def oscillation_frequency(
    x: Floats, sampling_rate_hz: float, segmentation: Segmentation, *, degrees: bool = False
) -> float | None:
    """The typical frequency of a trace's oscillation, or None if it does not oscillate.

    This is a weighted centre of the spectrum. Unlike the highest peak or the median cycle, it
    does not jump with the tracker's noise where there are several rhythms or none is regular.

    A trace oscillates if it has nystagmus. It also does if it keeps swinging to and fro, either
    too widely for a fixating eye or with a hump in its spectrum that drift cannot make.

    Parameters
    ----------
    x
        Shape (n,), without drift or gaze shifts, NaN where missing.
    segmentation
        Of the same trace. It gives the finding and the noise.
    degrees
        Whether `x` is in degrees, so that its size can count.

    Raises
    ------
    NotAssessable
        If the data can show neither an oscillation nor its absence.
    """
    rate_hz = min(sampling_rate_hz, _RATE_HZ)
    y = bin_means(x, sampling_rate_hz, rate_hz)
    known = y[~np.isnan(y)]
    if not len(known) or np.isnan(segmentation.noise):
        raise NotAssessable(segmentation.reason or "gaps leave only short pieces of the trace")
    edges_hz, total = _variance_by_cell(np.nan_to_num(y - known.mean()), len(known), rate_hz)
    noise = 2 * segmentation.noise**2 / sampling_rate_hz * np.diff(edges_hz)
    octaves = np.log2(edges_hz[1:] * edges_hz[:-1]) / 2
    low_hz, high_hz = rhythm_band_hz(segmentation)
    own = np.where((edges_hz[1:] > low_hz) & (edges_hz[:-1] < high_hz), total - noise, 0.0)
    smoothing = SMOOTHING_OCTAVES * _CELLS_PER_OCTAVE
    bands = ndimage.gaussian_filter1d(own * np.exp2(TILT * octaves), smoothing, mode="constant")

    if bands.max() > 0:
        centre = np.average(octaves, weights=(bands.clip(0) / bands.max()) ** SHARPNESS)
        frequency_hz = float(2**centre)
        if segmentation.finding == "present":
            return frequency_hz
        near, above = np.abs(octaves - centre) <= 1, np.abs(octaves - centre - 1.5) <= 0.5
        variance = own[near].sum()
        rms = np.sqrt(abs(variance))
        large = degrees and rms >= LARGE_RMS_DEG and frequency_hz >= LARGE_ABOVE_HZ
        large = (
            large and variance >= MIN_FAR_FALL * own[np.abs(octaves - centre - 2.5) <= 0.5].sum()
        )
        hump = above.any() and variance >= MIN_FALL * total[above].sum()
        hump = hump and frequency_hz >= HUMP_ABOVE_HZ and (not degrees or rms >= HUMP_RMS_DEG)
        clear = (large or hump) and variance >= MIN_SIGNAL_TO_NOISE * noise[near].sum()
        if clear and _keeps_swinging(y, frequency_hz / rate_hz, rms):
            return frequency_hz
    if segmentation.finding != "absent":
        raise NotAssessable(segmentation.reason or "the tracker's noise hides the waveform")
    return None


def rhythm_band_hz(segmentation: Segmentation) -> tuple[float, float]:
    """Where the oscillation's own frequency may lie: above its baseline, below its harmonics."""
    # A frequency that no whole cycle bears out is too doubtful to bind.
    if not len(segmentation.cycles):
        return BAND_HZ
    quick_s = np.diff(segmentation.quick_phases)
    jerk = segmentation.family == "jerk" and len(quick_s) and np.median(quick_s) <= MAX_QUICK_S
    low, high = JERK_BAND if jerk else SMOOTH_BAND
    return low * segmentation.frequency_hz, min(high * segmentation.frequency_hz, BAND_HZ[1])


def _keeps_swinging(y: Floats, frequency: float, rms: float) -> bool:
    """Whether `y` often passes from one side of its mean to the other without a gap."""
    smoothed = smooth(y, 3 * frequency) - np.nanmean(y)
    sides = np.sign(smoothed[~(np.abs(smoothed) < rms / 2)])
    swings = np.flatnonzero(sides[1:] * sides[:-1] < 0)
    cycles = np.count_nonzero(~np.isnan(y)) * frequency
    if len(swings) < max(MIN_SWINGS, MIN_SWINGS_PER_CYCLE * cycles):
        return False
    stretches = np.cumsum(np.isnan(sides))[swings]
    if np.count_nonzero(stretches[2:] == stretches[:-2]) < MIN_WHOLE_CYCLES:
        raise NotAssessable("the eye moves, but gaps leave too few whole cycles to tell how")
    return True


def _variance_by_cell(y: Floats, valid_count: int, rate_hz: float) -> tuple[Floats, Floats]:
    """The edges of cells a semitone wide, and the variance in each. `y` is 0 where missing."""
    size = fft.next_fast_len(max(len(y), round(_PADDED_S * rate_hz)), real=True)
    cumulated = np.cumsum(2 * np.abs(fft.rfft(y, size)) ** 2 / (size * valid_count))
    octaves = np.arange(np.log2(BAND_HZ[0]), np.log2(rate_hz / 2), 1 / _CELLS_PER_OCTAVE)
    edges_hz = np.exp2(octaves, dtype=np.float64)
    return edges_hz, np.diff(np.interp(edges_hz, fft.rfftfreq(size, 1 / rate_hz), cumulated))
