"""The gaze angle at which nystagmus is least."""

import attrs

from nystkit.plugin import Analyser, MeasureSpec, Needs, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class NullZoneParameters:
    """The settings of the ``null-zone`` analyser."""

    settling_s: float = parameter(
        0.5, "The time left out after each change of target, for the eye to arrive.", at_least=0
    )
    min_depth: float = parameter(
        0.25,
        "The least share by which intensity must fall for there to be a null.",
        above=0,
        at_most=1,
    )


MEASURES = (
    MeasureSpec(
        "null_zone",
        "Whether intensity has a minimum within the tested range, falls to its edge, or is level.",
        labels=("found", "at_edge", "none"),
    ),
    MeasureSpec(
        "gaze_axis",
        "The axis along which the target was moved.",
        labels=("horizontal", "vertical"),
        comparable=False,
    ),
    MeasureSpec(
        "null_position", "The gaze angle of least intensity.", "deg", headline=True, signed=True
    ),
    MeasureSpec("null_width", "The range of gaze in the lower half of the dip.", "deg"),
    MeasureSpec("null_depth", "How far intensity falls, as a share of its highest value."),
    MeasureSpec(
        "null_intensity", "The intensity at the null.", "deg/s", zero_without_nystagmus=True
    ),
    MeasureSpec(
        "mean_intensity",
        "The intensity, averaged over the gaze angles.",
        "deg/s",
        zero_without_nystagmus=True,
    ),
    MeasureSpec("null_nafx", "NAFX at the null."),
    MeasureSpec("mean_nafx", "NAFX, averaged over the gaze angles that have one."),
    MeasureSpec(
        "longest_foveation_domain",
        "The range of gaze over which NAFX stays within 10% of its peak.",
        "deg",
    ),
    MeasureSpec(
        "neutral_position", "The gaze angle at which the beat reverses.", "deg", signed=True
    ),
    MeasureSpec("gaze_angle_count", "The gaze angles measured.", comparable=False),
    MeasureSpec("cycle_count", "The cycles that they rest on.", comparable=False),
)


@hookimpl
def nystkit_analysers() -> list[Analyser]:
    """Register the analyser."""
    return [
        Analyser(
            name="null-zone",
            summary="Intensity and NAFX against gaze angle, with the null's position and width.",
            parameters=NullZoneParameters,
            measures=MEASURES,
            per_trace="nystkit_plugins.analysers.null_zone.analyser:analyse_trace",
            needs=Needs(analysers=("foveation",)),
        )
    ]
