"""Finds the camera and measures the pitch from a picture, and keeps that calibration true as the camera moves."""

from calibration.camera import Camera
from calibration.fit.calibrate import calibrate
from calibration.fit.rescale import rescale
from calibration.monitor.mapping import extend_map
from calibration.monitor.movement import MovementDetector
from calibration.monitor.pose_filter import Pose, PoseFilter
from calibration.monitor.refit import refit
from calibration.table import Hints, NoPitchFound, Table

__all__ = [
    "Camera",
    "Hints",
    "MovementDetector",
    "NoPitchFound",
    "Pose",
    "PoseFilter",
    "Table",
    "calibrate",
    "extend_map",
    "refit",
    "rescale",
]
