"""Linear calibration from known targets, for eyes that never hold still."""

from nystkit.bids.linear_map import TraceMap, apply_maps
from nystkit.calibration.fitting import Calibration, fit_calibration
from nystkit.calibration.sessions import Calibrated, calibrate, undo_calibration

__all__ = [
    "Calibrated",
    "Calibration",
    "TraceMap",
    "apply_maps",
    "calibrate",
    "fit_calibration",
    "undo_calibration",
]
