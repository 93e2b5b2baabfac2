"""A camera as a vector of parameters, for fitting."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera, Floats

# The parameters are chosen so that the picture hardly changes with the focal length alone, which the lines cannot
# always fix.
ROTATION = slice(0, 3)
ANCHOR_OFFSET = slice(3, 5)  # from the camera's axis, in mm
LOG_SCALE = 5  # of mm per pixel at the anchor's depth
LOG_FOCAL = 6
DISTORTION, K1 = slice(7, 9), 7  # k1 and k2, as they act at the picture's corner
OFF_CENTRE = slice(9, 11)  # the principal point's offset, in half diagonals
STRETCH, WIDENING = slice(11, 13), 11
CAMERA_PARAMETERS = 13
USUAL_FOCAL = 1.3  # in half diagonals: a phone's main camera
FOCAL_SPREAD = 0.4  # of its logarithm: from an ultra-wide lens to a short zoom
STEPS = np.array([1e-6] * 3 + [1e-3] * 2 + [1e-6] * 8)  # for finite differences


@dataclass(frozen=True)
class CameraParameters:
    """Converts between cameras and vectors. The anchor is any place in view: the camera turns about it."""

    size_px: tuple[int, int]
    anchor_mm: tuple[float, float]

    @classmethod
    def around(cls, camera: Camera, places: Floats) -> CameraParameters:
        x, y = np.median(places, axis=0).tolist() if len(places) else (0.0, 0.0)
        return cls(camera.size_px, (x, y))

    def camera(self, state: Floats) -> Camera:
        values = state[:CAMERA_PARAMETERS].tolist()
        rx, ry, rz, right, down, log_scale, log_focal, k1, k2, off_x, off_y, wider, shear = values
        (width, height), focal = self.size_px, float(np.exp(log_focal))
        radius, axes = float(np.hypot(width, height)) / 2, cv2.Rodrigues(state[ROTATION].copy())[0]
        x, y, z = ((*self.anchor_mm, 0) - axes.T @ (right, down, focal * np.exp(log_scale))).tolist()
        centre = ((width - 1) / 2 + off_x * radius, (height - 1) / 2 + off_y * radius)
        distortion = (k1 * (focal / radius) ** 2, k2 * (focal / radius) ** 4)
        return Camera(self.size_px, focal, centre, (rx, ry, rz), (x, y, z), distortion, (wider, shear))

    def state(self, camera: Camera) -> Floats:
        radius, focal = np.hypot(*camera.size_px) / 2, camera.focal_px
        right, down, depth = camera.axes @ np.subtract((*self.anchor_mm, 0), camera.position_mm)
        distortion = np.array(camera.distortion) * (radius / focal) ** np.array([2, 4])
        off_centre = (np.array(camera.centre_px) - (np.array(camera.size_px) - 1) / 2) / radius
        logs = np.log([max(depth, 1.0) / focal, focal])
        return np.array([*camera.rotation, right, down, *logs, *distortion, *off_centre, *camera.stretch])

    def place_jacobian(self, state: Floats, pixels: Floats, height_mm: float = 0.0) -> tuple[Floats, Floats]:
        """Return the places that pixels show, and their Jacobian (parameters, points, 2) by finite differences."""
        places = self.camera(state).to_cloth(pixels, height_mm)
        moved = [self.camera(state[:CAMERA_PARAMETERS] + step).to_cloth(pixels, height_mm) for step in np.diag(STEPS)]
        return places, (np.array(moved) - places) / STEPS[:, None, None]

    def log_height(self, state: Floats) -> tuple[float, Floats]:
        """Return the logarithm of the camera's height, and its gradient, which is as long as `state`."""
        states = state[:CAMERA_PARAMETERS] + np.vstack([np.zeros(CAMERA_PARAMETERS), np.diag(STEPS)])
        logs = np.log([max(self.camera(one).height_mm, 1.0) for one in states])
        return float(logs[0]), np.pad((logs[1:] - logs[0]) / STEPS, (0, len(state) - CAMERA_PARAMETERS))
