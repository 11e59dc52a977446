"""The one segmentation into cycles and phases that every analyser shares.

Names load on first use, so that checking a protocol loads neither scipy nor numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
