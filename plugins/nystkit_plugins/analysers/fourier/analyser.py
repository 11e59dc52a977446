"""The spectrum of one trace, its peak and harmonics, and its course over time."""

import numpy as np

from nystkit import Measure, Output, Trace
from nystkit.figures import Figure, Heatmap, Layer, Line, Points
from nystkit.signal.cycle_scale import bin_means
from nystkit.signal.rhythm import NO_OSCILLATION, oscillation_frequency, rhythm_band_hz
from nystkit_plugins.analysers.fourier import FourierParameters
from nystkit_plugins.analysers.fourier.peak import Peak, find_peak
from nystkit_plugins.analysers.fourier.spectrum import Spectrum, amplitude_spectrum, spectrogram

SHOWN_HARMONICS = 4.5
SPECTRUM_POINTS = 1500
SPECTROGRAM_CYCLES = 10
"""A window resolves a tenth of the frequency, and still follows changes within seconds."""
SPECTROGRAM_COLUMNS = 80
SPECTROGRAM_OVERSAMPLING = 8
"""Points a period of the highest frequency shown. Averaging down to this costs it 3%."""


def analyse(trace: Trace, parameters: FourierParameters) -> Output:
    """A trace without a clear peak still gets its spectrum."""
    x, rate_hz, segmentation = trace.samples, trace.sampling_rate_hz, trace.segmentation
    spectrum = amplitude_spectrum(x, rate_hz, parameters.window_s, parameters.padding_s)
    typical_hz = oscillation_frequency(x, rate_hz, segmentation, degrees=trace.unit == "deg")
    peak, reason = None, f"no clear peak: {NO_OSCILLATION}"
    if typical_hz:
        low_hz = max(parameters.min_frequency_hz, rhythm_band_hz(segmentation)[0])
        noise_density = 2 * segmentation.noise**2 / rate_hz
        peak = find_peak(spectrum, low_hz, parameters.max_frequency_hz, noise_density)
        reason = "the spectrum has no clear peak"
    scale_hz = peak.frequency_hz if peak else typical_hz
    top_hz = SHOWN_HARMONICS * scale_hz if scale_hz else parameters.max_frequency_hz
    kept = spectrum.frequencies_hz <= max(top_hz, parameters.max_frequency_hz)
    arrays = {
        "frequencies_hz": spectrum.frequencies_hz[kept].astype(np.float32),
        "amplitude": spectrum.amplitude[kept].astype(np.float32),
    }
    figures = [_spectrum_figure(spectrum, peak, top_hz, trace.unit)]
    if scale_hz:
        figures.append(_spectrogram_figure(trace, SPECTROGRAM_CYCLES / scale_hz, top_hz))
    return Output(_measures(peak) if peak else (), arrays=arrays, figures=figures, reason=reason)


def _measures(peak: Peak) -> list[Measure]:
    size, *harmonics = peak.amplitudes
    measures = [
        Measure("peak_frequency", peak.frequency_hz),
        Measure("peak_amplitude", size),
        Measure("peak_prominence", peak.prominence),
    ]
    for name, harmonic in zip(("second_harmonic", "third_harmonic"), harmonics, strict=True):
        measures.append(
            Measure.not_assessable(name, "it lies beyond half the sampling rate")
            if np.isnan(harmonic)
            else Measure(name, harmonic / size if size else np.nan)
        )
    return measures


def _spectrum_figure(spectrum: Spectrum, peak: Peak | None, top_hz: float, unit: str) -> Figure:
    count = int(np.searchsorted(spectrum.frequencies_hz, top_hz))
    # Thinning keeps the highest of each group, so that no line is lost.
    starts = np.arange(0, count, count // SPECTRUM_POINTS + 1)
    heights = np.maximum.reduceat(spectrum.amplitude[:count], starts)
    layers: list[Layer] = [Line(spectrum.frequencies_hz[starts], heights, name="spectrum")]
    if peak:
        marks_hz = peak.frequency_hz * (1 + np.flatnonzero(~np.isnan(peak.amplitudes)))
        marks = np.interp(marks_hz, spectrum.frequencies_hz, spectrum.amplitude)
        layers.append(Points(marks_hz, marks, name="peak and harmonics", role="second"))
    return Figure(
        "spectrum",
        "Amplitude spectrum",
        layers,
        "Frequency (Hz)",
        f"Peak to peak ({unit})",
        caption="A pendular waveform gives one line, and a jerk adds harmonics at its multiples. "
        "Irregular cycles broaden the lines.",
    )


def _spectrogram_figure(trace: Trace, window_s: float, top_hz: float) -> Figure:
    rate_hz = min(trace.sampling_rate_hz, SPECTROGRAM_OVERSAMPLING * top_hz)
    x = bin_means(trace.samples, trace.sampling_rate_hz, rate_hz)
    window_s = min(window_s, trace.recording.duration_s / 2)
    times_s, frequencies_hz, amplitude = spectrogram(
        x, rate_hz, window_s, top_hz, SPECTROGRAM_COLUMNS
    )
    return Figure(
        "spectrogram",
        "Spectrum over time",
        [Heatmap(times_s, frequencies_hz, amplitude, f"Peak to peak ({trace.unit})")],
        "Time (s)",
        "Frequency (Hz)",
        caption="A level stripe is a steady rhythm. Blank columns are mostly missing data.",
    )
