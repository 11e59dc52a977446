"""Blanks blinks and artefacts, whether or not the tracker marked them."""

import attrs

from nystkit.plugin import Preprocessor, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class BlinkParameters:
    """The settings of the ``blinks`` step."""

    margin_s: float = parameter(
        0.04,
        "Time blanked on each side of a blink, beyond the disturbance found.",
        at_least=0,
        at_most=2,
    )
    use_pupil: bool = parameter(True, "Also blank where the pupil is lost or half covered.")


@hookimpl
def nystkit_preprocessors() -> list[Preprocessor]:
    """Register the step."""
    return [
        Preprocessor(
            name="blinks",
            summary="Blanks blinks, spikes and held values, also where the tracker marks none.",
            parameters=BlinkParameters,
            run="nystkit_plugins.preprocessors.blinks.clean:clean",
        )
    ]
