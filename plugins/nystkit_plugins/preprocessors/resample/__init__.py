"""Changes the sampling rate of every channel, without aliasing."""

import attrs

from nystkit.limits import MAX_SAMPLING_RATE_HZ, MIN_SAMPLING_RATE_HZ
from nystkit.plugin import Preprocessor, hookimpl, parameter

NYSTKIT_API_VERSION = 1


@attrs.frozen
class ResampleParameters:
    """The settings of the ``resample`` step."""

    sampling_rate_hz: float = parameter(
        200.0, "The new rate.", at_least=MIN_SAMPLING_RATE_HZ, at_most=MAX_SAMPLING_RATE_HZ
    )


@hookimpl
def nystkit_preprocessors() -> list[Preprocessor]:
    """Register the step."""
    return [
        Preprocessor(
            name="resample",
            summary="Changes the sampling rate of every channel, without aliasing.",
            parameters=ResampleParameters,
            run="nystkit_plugins.preprocessors.resample.step:run",
        )
    ]
