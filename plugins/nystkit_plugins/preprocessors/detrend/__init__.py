"""Subtracts a moving average, which takes out drift and gaze position."""

import attrs

from nystkit.plugin import Preprocessor, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class DetrendParameters:
    """The settings of the ``detrend`` step."""

    window_s: float | None = parameter(
        None,
        "The length of the moving average. By default, a whole number of cycles of the "
        "oscillation, which leaves its size and shape alone.",
        above=0,
        at_most=3600,
    )


@hookimpl
def nystkit_preprocessors() -> list[Preprocessor]:
    """Register the step."""
    return [
        Preprocessor(
            name="detrend",
            summary="Subtracts a moving average, which takes out drift and gaze position.",
            parameters=DetrendParameters,
            run="nystkit_plugins.preprocessors.detrend.step:run",
        )
    ]
