"""A camera as a vector of unknowns, for fitting."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.camera import Camera, Floats

# The camera's unknowns are chosen so that the picture hardly changes with the focal length alone, which the lines
# cannot always fix: rotation (3), the centre spot's offset from the axis in mm (2), log of mm per pixel at its depth,
# log of the focal length, distortion at the picture's corner (2), the principal point's offset in half diagonals (2).
CAMERA_PARAMETERS = 11
LOG_FOCAL = 6
USUAL_FOCAL = 1.3  # in half diagonals: a phone's main camera
FOCAL_SPREAD = 0.4  # of its logarithm: from an ultra-wide lens to a short zoom
NUDGES = np.array([1e-6, 1e-6, 1e-6, 1e-3, 1e-3, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6])


def place_jacobian(state: Floats, size_px: tuple[int, int], pixels: Floats) -> tuple[Floats, Floats]:
    """The places that pixels show, and how they move (unknowns, points, 2) with each unknown of the camera."""
    state = state[:CAMERA_PARAMETERS]
    places = camera_of(state, size_px).to_cloth(pixels)
    nudged = np.array([camera_of(state + nudge, size_px).to_cloth(pixels) for nudge in np.diag(NUDGES)])
    return places, (nudged - places) / NUDGES[:, None, None]


def log_height_of(state: Floats, size_px: tuple[int, int]) -> tuple[float, Floats]:
    """The logarithm of the camera's height, and how it changes with each unknown."""
    states = state[:CAMERA_PARAMETERS] + np.vstack([np.zeros(CAMERA_PARAMETERS), np.diag(NUDGES)])
    logs = np.log([max(camera_of(one, size_px).position_mm[2], 1.0) for one in states])
    return float(logs[0]), np.pad((logs[1:] - logs[0]) / NUDGES, (0, len(state) - CAMERA_PARAMETERS))


def camera_of(state: Floats, size_px: tuple[int, int]) -> Camera:
    rx, ry, rz, right, down, log_scale, log_focal, first, second, off_x, off_y = state[:CAMERA_PARAMETERS].tolist()
    radius, focal = float(np.hypot(*size_px)) / 2, float(np.exp(log_focal))
    x, y, z = (-cv2.Rodrigues(state[:3].copy())[0].T @ (right, down, focal * np.exp(log_scale))).tolist()
    centre = ((size_px[0] - 1) / 2 + off_x * radius, (size_px[1] - 1) / 2 + off_y * radius)
    distortion = (first * (focal / radius) ** 2, second * (focal / radius) ** 4)
    return Camera(size_px, focal, centre, (rx, ry, rz), (x, y, z), distortion)


def parameters_of(camera: Camera) -> Floats:
    radius, focal = np.hypot(*camera.size_px) / 2, camera.focal_px
    right, down, depth = -camera.axes @ camera.position_mm
    distortion = np.array(camera.distortion) * (radius / focal) ** np.array([2, 4])
    off_centre = (np.array(camera.centre_px) - (np.array(camera.size_px) - 1) / 2) / radius
    return np.array([*camera.rotation, right, down, np.log(depth / focal), np.log(focal), *distortion, *off_centre])
