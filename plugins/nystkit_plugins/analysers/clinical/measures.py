"""What the clinical analyser measures."""

from nystkit.plugin import MeasureSpec

_FINDINGS = ("present", "absent")

MEASURES = (
    MeasureSpec(
        "nystagmus",
        "Whether the eye oscillates, with slow phases.",
        labels=_FINDINGS,
        headline=True,
    ),
    MeasureSpec("frequency", "One over the median length of a cycle.", "Hz", headline=True),
    MeasureSpec(
        "amplitude",
        "The median cycle's size, peak to peak: the mean of its way out and its way back.",
        "deg",
        zero_without_nystagmus=True,
        headline=True,
    ),
    MeasureSpec(
        "intensity",
        "Amplitude times frequency.",
        "deg/s",
        headline=True,
        zero_without_nystagmus=True,
    ),
    MeasureSpec(
        "waveform",
        "The family of the waveform: no quick phases, quick phases, or one each way in turn.",
        labels=("pendular", "jerk", "bidirectional_jerk"),
        headline=True,
    ),
    MeasureSpec(
        "waveform_class",
        "The finer class of the average cycle. It describes a shape and is no diagnosis.",
        labels=(
            "pendular",
            "asymmetric_pendular",
            "triangular",
            "jerk",
            "jerk_extended_foveation",
            "pseudo_cycloid",
            "bidirectional_jerk",
        ),
    ),
    MeasureSpec(
        "beat_direction",
        "The direction of the quick phases, from the participant's side.",
        labels=(
            "left",
            "right",
            "down",
            "up",
            "upper pole left",
            "upper pole right",
            "alternating",
        ),
        headline=True,
    ),
    MeasureSpec(
        "slow_phase_velocity",
        "The median slope of the slow phases. Positive is right or up, so against the beat.",
        "deg/s",
        signed=True,
        zero_without_nystagmus=True,
        headline=True,
    ),
    MeasureSpec(
        "peak_slow_phase_velocity",
        "The mean slope of the slow phases over the 10 s in which it is greatest, with its sign.",
        "deg/s",
        signed=True,
        zero_without_nystagmus=True,
    ),
    MeasureSpec(
        "slow_phase_shape",
        "Whether the slow phases keep, gain or lose speed.",
        labels=("linear", "accelerating", "decelerating"),
    ),
    MeasureSpec(
        "slow_phase_curvature",
        "Half the change of speed over the median slow phase, as a share of its mean speed.",
    ),
    MeasureSpec("cycle_count", "The cycles that the summaries rest on.", comparable=False),
    MeasureSpec(
        "oscillating_share",
        "The share of the valid time that lies in those cycles.",
        comparable=False,
    ),
    MeasureSpec(
        "period_variability",
        "Regularity in time: the robust SD of the cycles' lengths over their median.",
    ),
    MeasureSpec(
        "amplitude_variability",
        "Regularity in size: the robust SD of the cycles' amplitudes over their median.",
    ),
    MeasureSpec("position_mean", "The mean position of the eye.", "deg", comparable=False),
    MeasureSpec("position_sd", "The SD of the eye's position, gaze shifts included.", "deg"),
    MeasureSpec(
        "drift",
        "The mean velocity of the gaze apart from the oscillation and from saccades.",
        "deg/s",
        signed=True,
    ),
    MeasureSpec(
        "periodic_alternation",
        "Whether the beat direction reverses again and again while the gaze stays put.",
        labels=_FINDINGS,
    ),
    MeasureSpec("reversal_count", "How often a jerk changed its beat direction.", comparable=False),
    MeasureSpec("alternation_period", "The median time to beat one way and then the other.", "s"),
    MeasureSpec(
        "intrusion_rate",
        "Square-wave intrusions a minute: a saccade away and one back, 50 to 500 ms later.",
        "1/min",
    ),
    MeasureSpec("intrusion_amplitude", "The median size of those intrusions.", "deg"),
    MeasureSpec(
        "plane",
        "The path of the oscillating eye.",
        labels=(
            "horizontal",
            "vertical",
            "torsional",
            "oblique",
            "elliptical",
            "circular",
            "mixed",
        ),
        scope="eye",
    ),
    MeasureSpec(
        "plane_angle",
        "The long axis of that path: 0 is horizontal, 45 runs up to the right, 90 is vertical.",
        "deg",
        comparable=False,
        scope="eye",
    ),
    MeasureSpec(
        "laterality",
        "Which eyes have nystagmus on this axis.",
        labels=("both", "left", "right", "none"),
        scope="binocular",
    ),
    MeasureSpec(
        "conjugacy",
        "Whether the eyes move alike, differ in size (dissociated), differ in timing or direction "
        "(disconjugate), or only one moves.",
        labels=("conjugate", "dissociated", "disconjugate", "monocular"),
        scope="binocular",
    ),
    MeasureSpec(
        "amplitude_ratio",
        "The smaller eye's oscillation over the larger's: 1 if equal, 0 if one eye is still.",
        scope="binocular",
    ),
    MeasureSpec(
        "phase_difference",
        "How far the eyes are out of step: 0 together, 0.5 in opposite directions.",
        "cycles",
        scope="binocular",
    ),
)
