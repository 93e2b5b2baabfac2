"""Views straight along the line of sight to some points, turned so that upright things point up.

A ball is round in them and a base keeps its width from any camera, so one network reads them all.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Camera, Floats
from vision.detection.sampling import Singles, sample_each
from vision.frame import Frame, Pixels

Point = tuple[float, float, float]


def bearings(camera: Camera, point: Point) -> tuple[Point, Point]:
    """Rightwards and downwards in the close-up of a point, as directions over the table."""
    x, y, z = (at - eye for at, eye in zip(point, camera.position_mm, strict=True))
    heading, length = math.atan2(y, x), math.hypot(x, y, z)
    cos, sin, drop = math.cos(heading), math.sin(heading), z / length
    return (sin, -cos, 0.0), (cos * drop, sin * drop, -math.hypot(x, y) / length)


def place_below(camera: Camera, point: Point, height_mm: float) -> tuple[float, float]:
    """The place of something at another height on the same line of sight."""
    (x, y, z), (eye_x, eye_y, eye_z) = point, camera.position_mm
    reach = (eye_z - height_mm) / (eye_z - z)
    return eye_x + (x - eye_x) * reach, eye_y + (y - eye_y) * reach


@dataclass(frozen=True, eq=False)
class CloseUps:
    centres_px: Floats  # (views, 2)
    axes_px: Floats  # (views, 2, 2): pixels per millimetre rightwards, and downwards
    tilts: Floats  # the sine of each line of sight's angle from the vertical

    @classmethod
    def at(cls, camera: Camera, places_mm: ArrayLike, heights_mm: ArrayLike) -> CloseUps:
        return cls.of(camera, [*map(tuple, np.column_stack([places_mm, heights_mm]).tolist())])

    @classmethod
    def of(cls, camera: Camera, points: list[Point]) -> CloseUps:
        probes = np.array([(point, *bearings(camera, point)) for point in points])
        tilts = -probes[:, 2, 2]
        probes[:, 1:] += probes[:, :1]
        pixels = camera.to_pixels(probes[..., :2], probes[..., 2])
        return cls(pixels[:, 0], pixels[:, 1:] - pixels[:, :1], tilts)

    def to_pixels(self, offsets_mm: Floats) -> Floats:
        """Where a point in each view, given rightwards and downwards from its middle, is in the picture."""
        return np.asarray(self.centres_px + (offsets_mm[:, None] @ self.axes_px)[:, 0])

    def to_offsets(self, pixels: Floats) -> Floats:
        return np.asarray(np.einsum("np,npk->nk", pixels - self.centres_px, np.linalg.inv(self.axes_px)))

    def cut(self, frame: Frame, size: int, cell_mm: float) -> Pixels:
        """The views as RGB (views, size, size, 3)."""
        to_picture = np.concatenate([self.axes_px, self.centres_px[:, None]], axis=1, dtype=np.float32)
        pixels = (_offsets(size, cell_mm) @ to_picture).reshape(-1, size, size, 2)
        steps = [min(math.hypot(*right), math.hypot(*down)) * cell_mm for right, down in self.axes_px.tolist()]
        if max(steps) < 1.3 * min(steps):
            return sample_each(frame, pixels, min(steps))
        return np.concatenate([sample_each(frame, each[None], step) for each, step in zip(pixels, steps, strict=True)])


@cache
def _offsets(size: int, cell_mm: float) -> Singles:
    steps = (np.arange(size) - (size - 1) / 2) * cell_mm
    return np.dstack([*np.meshgrid(steps, steps), np.ones((size, size))]).reshape(-1, 3).astype(np.float32)
