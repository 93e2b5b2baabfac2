"""A picture in; the camera and the measured pitch out."""

from calibration.camera import Camera
from calibration.fit.calibrate import calibrate
from calibration.fit.rescale import rescale
from calibration.monitor.follower import Pose, PoseFilter
from calibration.monitor.mapping import extend_map
from calibration.monitor.refit import refit
from calibration.monitor.watch import LineWatch
from calibration.table import Hints, NoPitchFound, Table

__all__ = [
    "Camera",
    "Hints",
    "LineWatch",
    "NoPitchFound",
    "Pose",
    "PoseFilter",
    "Table",
    "calibrate",
    "extend_map",
    "refit",
    "rescale",
]
