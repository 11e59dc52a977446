"""The amplitude spectrum of Abadi 2021, its peak and harmonics, and a spectrogram."""

import attrs

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class FourierParameters:
    """The settings of the ``fourier`` analyser."""

    window_s: float = parameter(
        20.0,
        "The length of each tapered segment: the paper's 4,000 samples at 200 Hz. A shorter "
        "recording is one segment.",
        at_least=1,
        at_most=600,
    )
    padding_s: float = parameter(
        5.0, "Zeros at either end of a segment: the paper's 1,000.", at_least=0, at_most=600
    )
    min_frequency_hz: float = parameter(0.2, "The lowest frequency of a peak.", above=0)
    max_frequency_hz: float = parameter(15.0, "The highest frequency of a peak.", above=0)

    def __attrs_post_init__(self) -> None:
        if self.min_frequency_hz >= self.max_frequency_hz:
            raise ValueError("min_frequency_hz must be below max_frequency_hz")


MEASURES = (
    MeasureSpec("peak_frequency", "The frequency of the spectrum's highest clear peak.", "Hz"),
    MeasureSpec(
        "peak_amplitude",
        "The peak-to-peak size of a sinusoid with the power of that peak.",
        "deg",
        zero_without_nystagmus=True,
    ),
    MeasureSpec(
        "peak_prominence",
        "The peak's height over that of the spectrum around it.",
        comparable=False,
    ),
    MeasureSpec(
        "second_harmonic",
        "The size of the second harmonic over the peak's: 0 for a sinusoid, 1/2 for a sawtooth.",
    ),
    MeasureSpec("third_harmonic", "The same for the third harmonic: 1/3 for a sawtooth."),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="fourier",
            title="Spectrum",
            summary="The amplitude spectrum, with its peak and harmonics.",
            citation="Abadi, Akman, Arblaster and Clement (2021). Analysing nystagmus waveforms: "
            "a computational framework.",
            parameters=FourierParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.fourier.analyser:analyse",
            preprocess=({"step": "saccades"}, {"step": "detrend"}),
            needs=Needs(min_duration_s=2),
        )
    ]
