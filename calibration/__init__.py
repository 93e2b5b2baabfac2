"""A picture in; the camera and the measured pitch out."""

from calibration.calibrate import calibrate
from calibration.camera import Camera
from calibration.table import Hints, NoPitchFound, Table

__all__ = ["Camera", "Hints", "NoPitchFound", "Table", "calibrate"]
