"""The one segmentation into cycles and phases that every analyser shares."""

from nystkit.segmentation.model import Cycles, Segmentation
from nystkit.segmentation.parameters import SegmentationParameters
from nystkit.segmentation.segment import segment, segment_eye

__all__ = ["Cycles", "Segmentation", "SegmentationParameters", "segment", "segment_eye"]
