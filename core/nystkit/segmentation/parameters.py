"""The settings of the segmentation."""

import attrs

from nystkit.errors import UsageError
from nystkit.plugin import parameter


@attrs.frozen
class SegmentationParameters:
    """The ``[segmentation]`` table of a protocol."""

    min_frequency_hz: float = parameter(0.2, "The slowest oscillation to look for.", above=0)
    max_frequency_hz: float = parameter(15.0, "The fastest oscillation to look for.", above=0)
    min_amplitude_deg: float = parameter(
        0.25,
        "The smallest nystagmus, peak to peak. An irregular or slow one must be twice as large, "
        "because healthy fixation also wanders. It does not apply to uncalibrated data.",
        at_least=0,
    )

    def __attrs_post_init__(self) -> None:
        if self.min_frequency_hz >= self.max_frequency_hz:
            raise UsageError(
                f"the segmentation's min_frequency_hz is {self.min_frequency_hz:g} and its "
                f"max_frequency_hz {self.max_frequency_hz:g}",
                "Give a minimum below the maximum.",
            )
