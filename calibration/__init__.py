"""A picture in; the camera and the measured pitch out."""

from calibration.calibrate import calibrate
from calibration.camera import Camera
from calibration.refit import refit
from calibration.rescale import rescale
from calibration.sway import Sway
from calibration.table import Hints, NoPitchFound, Table
from calibration.watch import LineWatch

__all__ = ["Camera", "Hints", "LineWatch", "NoPitchFound", "Sway", "Table", "calibrate", "refit", "rescale"]
