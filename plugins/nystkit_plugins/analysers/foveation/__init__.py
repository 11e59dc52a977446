"""How long and how steadily the eye rests on the target: NAFX, NOFF, foveation time and BCEA."""

import attrs

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl, parameter

NYSTKIT_API_VERSION = 1

POSITION_LIMITS_DEG = (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0)
VELOCITY_LIMITS_DEG_S = (4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0)


@attrs.frozen
class FoveationParameters:
    """The settings of the ``foveation`` analyser."""

    position_limit_deg: float | None = parameter(
        None,
        "Fixes the NAFX window's position half-width at 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 3.5, "
        "4, 5 or 6. By default, the smallest that holds an epoch's foveations.",
    )
    velocity_limit_deg_s: float | None = parameter(
        None,
        "Fixes the NAFX window's velocity limit at a whole number from 4 to 10. By default, the "
        "smallest that gives the most cycles a foveation.",
    )
    tau_version: int = parameter(
        2, "The version of NAFX's table of time constants.", at_least=1, at_most=2
    )
    epoch_s: float = parameter(
        3.0,
        "NAFX is scored on epochs of about this length, as it is by hand, and averaged.",
        at_least=1,
        at_most=3600,
    )
    correct_noise: bool = parameter(
        True, "Takes the variance of the tracker's noise out of NAFX's spreads."
    )
    max_noise_error: float = parameter(
        0.016,
        "NAFX is withheld if noise gives it a larger error. The default keeps two "
        "trackers within about 0.03 of each other.",
        above=0,
    )
    noff_position_limit_deg: float = parameter(1.0, "NOFF's position half-width.", above=0)
    noff_velocity_limit_deg_s: float = parameter(6.0, "NOFF's velocity limit.", at_least=4)
    noff_on_median: bool = parameter(
        False,
        "Centres NOFF's window on the median position, not on the foveations. In a large "
        "waveform the median misses them.",
    )
    bcea_share: float = parameter(
        0.6827, "The share of a Gaussian's samples within the BCEA.", above=0, at_most=0.9999
    )

    def __attrs_post_init__(self) -> None:
        for name, allowed in (
            ("position_limit_deg", POSITION_LIMITS_DEG),
            ("velocity_limit_deg_s", VELOCITY_LIMITS_DEG_S),
        ):
            if getattr(self, name) not in (None, *allowed):
                raise ValueError(f"{name} must be one of {', '.join(f'{a:g}' for a in allowed)}")


MEASURES = (
    MeasureSpec(
        "nafx",
        "The expanded nystagmus acuity function, from 0 (no foveation) to 1 (a steady eye).",
        headline=True,
    ),
    MeasureSpec("nafx_position_only", "NAFX without the spread of velocity."),
    MeasureSpec("foveation_time", "The mean time a cycle spends within the NAFX window.", "s"),
    MeasureSpec("position_limit", "The NAFX window's half-width in the median epoch.", "deg"),
    MeasureSpec("velocity_limit", "The NAFX window's velocity limit in the median epoch.", "deg/s"),
    MeasureSpec(
        "tau_version",
        "The version of NAFX's table of time constants.",
        labels=("1", "2"),
        comparable=False,
    ),
    MeasureSpec("cycle_count", "The cycles that NAFX rests on.", comparable=False),
    MeasureSpec(
        "noff",
        "The nystagmus optimal fixation function: the log odds of foveating, in the best 4 s.",
    ),
    MeasureSpec("noff_share", "The share of the best 4 s that the eye spends foveating."),
    MeasureSpec(
        "bcea",
        "The bivariate contour ellipse area of all positions, tracker noise included.",
        "deg^2",
        scope="eye",
        comparable=False,
    ),
    MeasureSpec(
        "log_bcea", "The logarithm of the BCEA.", "log10(deg^2)", scope="eye", comparable=False
    ),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="foveation",
            summary="Automatic NAFX, NOFF, foveation time and BCEA.",
            citation="NAFX: Dell'Osso and Jacobs 2002, as coded in OMtools. NOFF: Felius et al. "
            "2011, IOVS 52:8724, as coded by Dunn and Felius.",
            parameters=FoveationParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.foveation.analyser:analyse_trace",
            per_recording="nystkit_plugins.analysers.foveation.analyser:analyse_eyes",
            needs=Needs(degrees=True, min_duration_s=1.0),
        )
    ]
