"""The verdict on a trace, and the measures that it cannot support."""

from nystkit.signal.foveal import foveation_obstacle
from nystkit_plugins.analysers.quality import VERDICTS
from nystkit_plugins.analysers.quality.facts import Facts

# The least for a verdict of good, fair and poor. They are this project's own conventions.
USABLE_SHARE = (0.8, 0.5, 0.1)
USABLE_S = (8.0, 4.0, 2.0)
RATE_HZ = (100.0, 50.0, 10.0)
SIGNAL_TO_NOISE = (20.0, 5.0, 0.0)
# The most.
NOISE_DEG = (0.15, 0.5, 5.0)
SATURATED_SHARE = (0.01, 0.1, 0.9)

SAMPLES_FOR_FREQUENCY = 4
SAMPLES_FOR_WAVEFORM = 12
"""In a cycle. With fewer, a quick phase and its slow phase cannot both be drawn."""
MIN_CYCLES = 3
PEAK_VELOCITY_RATE_HZ = 250.0
ALTERNATION_S = 300.0
"""Alternation can take four minutes to come round."""
UNCALIBRATED = "not calibrated in degrees"


def verdict(facts: Facts) -> tuple[str, str | None]:
    """The verdict, and what kept it from being better."""
    if not facts.usable_s:
        return VERDICTS[-1], "every sample is missing"
    if facts.flat:
        return VERDICTS[-1], "the trace is flat"
    noise_deg = facts.noise if facts.degrees else 0.0
    # A limit that NaN meets is one that does not apply, such as signal to noise without nystagmus.
    misses = {
        f"{facts.usable_share:.0%} is usable": sum(facts.usable_share < n for n in USABLE_SHARE),
        f"{facts.usable_s:.1f} s are usable": sum(facts.usable_s < n for n in USABLE_S),
        f"it has only {facts.update_rate_hz:.0f} positions a second": sum(
            facts.update_rate_hz < n for n in RATE_HZ
        ),
        f"the amplitude is {facts.signal_to_noise:.0f} times the noise": sum(
            facts.signal_to_noise < n for n in SIGNAL_TO_NOISE
        ),
        f"the noise is {noise_deg:.2f} deg": sum(noise_deg > n for n in NOISE_DEG),
        f"{facts.saturated_share:.0%} is saturated": sum(
            facts.saturated_share > n for n in SATURATED_SHARE
        ),
    }
    worst = max(misses.values())
    why = "; ".join(text for text, count in misses.items() if count == worst)
    return VERDICTS[worst], why if worst else None


def _first(*checks: tuple[bool, str]) -> str | None:
    return next((why for failed, why in checks if failed), None)


def obstacles(facts: Facts) -> dict[str, str | None]:
    """For each kind of measure, why the trace cannot support it, or None if it can."""
    label, why = verdict(facts)
    per_cycle = facts.update_rate_hz / facts.frequency_hz
    coarse = f"a cycle has only {per_cycle:.0f} samples"
    timing = _first(
        (label == VERDICTS[-1], why or ""),
        (per_cycle < SAMPLES_FOR_FREQUENCY, coarse),
        (facts.usable_s * facts.frequency_hz < MIN_CYCLES, f"fewer than {MIN_CYCLES} cycles"),
    )
    calibrated = timing or _first((not facts.degrees, UNCALIBRATED))
    saturated = (facts.saturated_share > SATURATED_SHARE[1], "the largest movements saturate")
    return {
        "supports_frequency": timing,
        "supports_waveform": timing
        or _first(
            (per_cycle < SAMPLES_FOR_WAVEFORM, coarse),
            (
                facts.signal_to_noise < SIGNAL_TO_NOISE[1],
                "the oscillation is small beside the noise",
            ),
            saturated,
        ),
        "supports_amplitude": calibrated or _first(saturated),
        "supports_foveation": calibrated
        or foveation_obstacle(facts.update_rate_hz, facts.velocity_noise),
        "supports_peak_velocity": calibrated
        or _first(
            (
                facts.update_rate_hz < PEAK_VELOCITY_RATE_HZ,
                f"it takes {PEAK_VELOCITY_RATE_HZ:g} Hz or more",
            )
        ),
    }


def alternation_obstacle(usable_s: float) -> str | None:
    """Why periodic alternation cannot be ruled out, or None if it can."""
    return f"it takes {ALTERNATION_S / 60:g} usable minutes" if usable_s < ALTERNATION_S else None
