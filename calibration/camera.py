"""A camera with lens distortion: from millimetres at any height to pixels, and back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

UNDISTORT_STEPS = 8  # Newton steps; a wide lens settles in four
CONVERGED = 1e-6  # of the focal length; the error left after such a step is about its square


@dataclass(frozen=True)
class Camera:
    """A pinhole camera with radial distortion. z points up; pixel (0, 0) is the middle of the top left pixel."""

    size_px: tuple[int, int]  # width, height
    focal_px: float
    centre_px: tuple[float, float]
    rotation: tuple[float, float, float]  # Rodrigues vector, table to camera (x right, y down, z ahead)
    position_mm: tuple[float, float, float]
    distortion: tuple[float, float] = (0.0, 0.0)  # k1 and k2 of the radial model r(1 + k1 r^2 + k2 r^4)
    # How much wider than it should be the picture is, and how far it shears to the right for each pixel down. A file
    # may be stretched, and a rolling shutter or a stabiliser shears the picture of a camera that moves.
    stretch: tuple[float, float] = (0.0, 0.0)

    @cached_property
    def axes(self) -> Floats:
        """The camera's right, down and ahead directions in table coordinates, one to a row."""
        return np.asarray(cv2.Rodrigues(np.array(self.rotation, dtype=np.float64))[0], dtype=np.float64)

    @property
    def height_mm(self) -> float:
        return self.position_mm[2]

    @property
    def cos_tilt(self) -> float:
        """The cosine of the angle between the optical axis and straight down."""
        return float(-self.axes[2, 2])

    @property
    def widening(self) -> float:
        """The share by which the picture is too wide."""
        return self.stretch[0]

    @cached_property
    def _rows(self) -> list[list[float]]:
        return list(self.axes.tolist())

    @cached_property
    def _max_r2(self) -> float:
        """The r^2 at which the lens model folds back, which would put far-off points inside the picture."""
        k1, k2 = self.distortion
        discriminant = 9 * k1 * k1 - 20 * k2  # of 1 + 3 k1 r^2 + 5 k2 r^4, whose first positive root it is
        return float(2 / max(discriminant**0.5 - 3 * k1, 2e-4)) if discriminant >= 0 else 1e4

    def to_pixels(self, place_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """Project places (..., 2) at a height into the picture. Those behind the camera land far outside it."""
        place = np.asarray(place_mm, dtype=np.float64)
        in_camera = (place - self.position_mm[:2]) @ self.axes[:, :2].T
        in_camera += (np.asarray(height_mm, dtype=np.float64) - self.height_mm)[..., None] * self.axes[:, 2]
        normalised = in_camera[..., :2] / np.maximum(in_camera[..., 2:], 1e-3)
        r2 = np.minimum(normalised[..., :1] ** 2 + normalised[..., 1:] ** 2, self._max_r2)
        k1, k2 = self.distortion
        offsets = normalised * (self.focal_px * (1 + r2 * (k1 + k2 * r2)))
        if any(self.stretch):
            offsets[..., 0] += offsets @ self.stretch
        return np.asarray(offsets + self.centre_px)

    def pixel_of(self, x: float, y: float, height_mm: float) -> tuple[float, float]:
        """Project one point, as `to_pixels` does. Plain numbers are many times quicker than arrays for that."""
        (eye_x, eye_y, eye_z), (k1, k2) = self.position_mm, self.distortion
        x, y, z = x - eye_x, y - eye_y, height_mm - eye_z
        right, down, ahead = [a * x + b * y + c * z for a, b, c in self._rows]
        right, down = right / max(ahead, 1e-3), down / max(ahead, 1e-3)
        r2 = min(right * right + down * down, self._max_r2)
        scale, (wider, shear) = self.focal_px * (1 + r2 * (k1 + k2 * r2)), self.stretch
        return (right * (1 + wider) + down * shear) * scale + self.centre_px[0], down * scale + self.centre_px[1]

    def sees(self, x: float, y: float, height_mm: float) -> bool:
        column, row = self.pixel_of(x, y, height_mm)
        return -0.5 <= column <= self.size_px[0] - 0.5 and -0.5 <= row <= self.size_px[1] - 0.5

    def rays(self, pixels: ArrayLike) -> Floats:
        """Return the directions (..., 3), not of unit length, in which pixels (..., 2) look."""
        distorted = (np.asarray(pixels, dtype=np.float64) - self.centre_px) / self.focal_px
        if any(self.stretch):
            wider, shear = self.stretch
            distorted[..., 0] = (distorted[..., 0] - shear * distorted[..., 1]) / (1 + wider)
        k1, k2 = self.distortion
        if k1 or k2:
            target = np.maximum(np.hypot(distorted[..., :1], distorted[..., 1:]), 1e-12)
            limit = 0.999 * np.sqrt(self._max_r2)
            r = np.minimum(target, limit)
            for _ in range(UNDISTORT_STEPS):
                r2 = r * r
                step = (r * (1 + r2 * (k1 + k2 * r2)) - target) / (1 + r2 * (3 * k1 + 5 * k2 * r2))
                r = np.minimum(np.maximum(r - step, 0), limit)
                if np.abs(step).max(initial=0) < CONVERGED:
                    break
            distorted = distorted * (r / target)
        return np.asarray(distorted @ self.axes[:2] + self.axes[2])

    def to_cloth(self, pixels: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """Return the places (..., 2) below what pixels show at a height. Above the horizon they are far away."""
        rays = self.rays(pixels)
        drop = self.height_mm - np.asarray(height_mm, dtype=np.float64)
        reach = drop / np.maximum(-rays[..., 2], 1e-6)
        return np.asarray(rays[..., :2] * reach[..., None] + self.position_mm[:2])

    def parallax(self, place_mm: ArrayLike) -> Floats:
        """Return the apparent shift (..., 2) across the cloth of a point over a place, for each mm that it rises."""
        return np.asarray((np.asarray(place_mm, dtype=np.float64) - self.position_mm[:2]) / self.height_mm)

    def shows(self, pixels: ArrayLike) -> NDArray[np.bool_]:
        """Return which pixels (..., 2) are inside the picture."""
        at = np.asarray(pixels)
        return np.asarray(((at >= -0.5) & (at <= np.subtract(self.size_px, 0.5))).all(axis=-1))

    def px_per_mm(self, place_mm: ArrayLike) -> Floats:
        """Return how finely the picture shows places (..., 2), in the direction that is most foreshortened."""
        place = np.asarray(place_mm, dtype=np.float64)
        squares = ((place - self.position_mm[:2]) ** 2).sum(axis=-1) + self.height_mm**2
        depth = (place - self.position_mm[:2]) @ self.axes[2, :2] - self.height_mm * self.axes[2, 2]
        return np.asarray(self.focal_px * self.height_mm / np.sqrt(squares) / np.maximum(depth, 1.0))

    def posed(self, axes: Floats, position_mm: ArrayLike) -> Camera:
        """Return the same lens in another pose."""
        rx, ry, rz = cv2.Rodrigues(axes)[0].ravel().tolist()
        x, y, z = np.asarray(position_mm, dtype=np.float64).tolist()
        return replace(self, rotation=(rx, ry, rz), position_mm=(x, y, z))

    def turned(self) -> Camera:
        """Return the camera that takes the same picture of a pitch whose ends are swapped."""
        return self.posed(self.axes * (-1, -1, 1), np.multiply(self.position_mm, (-1, -1, 1)))
