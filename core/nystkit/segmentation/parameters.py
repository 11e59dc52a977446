"""The settings of the segmentation."""

import attrs

from nystkit.plugin import parameter


@attrs.frozen
class SegmentationParameters:
    """The ``[segmentation]`` table of a protocol."""

    min_frequency_hz: float = parameter(0.2, "The slowest oscillation to look for.", above=0)
    max_frequency_hz: float = parameter(15.0, "The fastest oscillation to look for.", above=0)
