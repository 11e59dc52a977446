"""How good a recording is, and which measures it cannot support."""

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl

NYSTKIT_API_VERSION = 1

VERDICTS = ("good", "fair", "poor", "unusable")
SUPPORTS = {
    "supports_frequency": "frequency and cycle timing",
    "supports_waveform": "waveform and slow-phase shape",
    "supports_amplitude": "amplitude and intensity",
    "supports_foveation": "NAFX and NOFF",
    "supports_peak_velocity": "the peak velocity of saccades",
}


def _number(name: str, description: str, unit: str = "", headline: bool = False) -> MeasureSpec:
    return MeasureSpec(name, description, unit, headline=headline, comparable=False)


MEASURES = (
    MeasureSpec(
        "verdict",
        "The trace's quality: the worst of its usable share, length, noise, saturation and rate.",
        labels=VERDICTS,
        headline=True,
        comparable=False,
    ),
    _number(
        "usable_share", "The share of the recording left after cleaning, pauses aside.", "", True
    ),
    _number("usable_time", "The time left after cleaning.", "s"),
    _number("longest_stretch", "The longest time without a gap, after cleaning.", "s"),
    _number("missing_share", "The share that had no position before cleaning, pauses aside."),
    _number("saturated_share", "The share spent at the tracker's limit."),
    _number("noise", "The SD of the tracker's sample-to-sample noise, rounding included.", "deg"),
    _number("velocity_noise", "The SD of a still eye's velocity after a 20 Hz low-pass.", "deg/s"),
    _number("resolution", "The step that positions are rounded to; 0 if none shows.", "deg"),
    _number("signal_to_noise", "The median cycle's amplitude over the noise, in any unit."),
    _number("update_rate", "New positions a second: less than the rate if samples repeat.", "Hz"),
    *(
        MeasureSpec(
            name, f"Whether the trace allows {what}.", labels=("yes", "no"), comparable=False
        )
        for name, what in SUPPORTS.items()
    ),
    MeasureSpec(
        "supports_alternation",
        "Whether the recording is long enough to rule out periodic alternation.",
        labels=("yes", "no"),
        scope="recording",
        comparable=False,
    ),
    MeasureSpec("blink_rate", "Blinks found or marked.", "1/min", scope="eye", comparable=False),
    MeasureSpec(
        "sampling_rate",
        "The rate that the timestamps show or, without any, the stated one.",
        "Hz",
        scope="recording",
        comparable=False,
    ),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="quality",
            summary="Usable share, noise, saturation, real rate, and the measures that they allow.",
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.quality.analyser:analyse_trace",
            per_recording="nystkit_plugins.analysers.quality.analyser:analyse_recording",
            needs=Needs(signal=False),
        )
    ]
