from .eye import segment_eye as segment_eye
from .model import Cycles as Cycles
from .model import Segmentation as Segmentation
from .parameters import SegmentationParameters as SegmentationParameters
from .trace import segment as segment
