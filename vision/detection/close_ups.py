"""Cuts views straight along the line of sight to some points, turned so that upright things point up.

A ball is round in them and a base keeps its width from any camera, so one network reads them all.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Camera, Floats
from vision.detection.sampling import Patch, sample_patches
from vision.frame import Frame, Pixels

Point = tuple[float, float, float]


def bearings(camera: Camera, point: Point) -> tuple[Point, Point]:
    """Return the rightward and downward axes of a point's close-up, as directions over the table."""
    eye = camera.position_mm
    x, y, z = point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]
    heading, length = math.atan2(y, x), math.hypot(x, y, z)
    cos, sin, drop = math.cos(heading), math.sin(heading), z / length
    return (sin, -cos, 0.0), (cos * drop, sin * drop, -math.hypot(x, y) / length)


def place_below(camera: Camera, point: Point, height_mm: float) -> tuple[float, float]:
    """Return the place of something at another height on the same line of sight."""
    (x, y, z), (eye_x, eye_y, eye_z) = point, camera.position_mm
    reach = (eye_z - height_mm) / (eye_z - z)
    return eye_x + (x - eye_x) * reach, eye_y + (y - eye_y) * reach


@dataclass(frozen=True, eq=False)
class CloseUps:
    patches: list[Patch]  # with a millimetre to each cell
    tilts: Floats  # the sine of each line of sight's angle from the vertical

    @classmethod
    def at(cls, camera: Camera, places_mm: ArrayLike, heights_mm: ArrayLike) -> CloseUps:
        return cls.of(camera, [*map(tuple, np.column_stack([places_mm, heights_mm]).tolist())])

    @classmethod
    def of(cls, camera: Camera, points: list[Point]) -> CloseUps:
        patches, tilts = [], []
        for x, y, z in points:
            middle, (right, down) = complex(*camera.pixel_of(x, y, z)), bearings(camera, (x, y, z))
            rightwards = complex(*camera.pixel_of(x + right[0], y + right[1], z)) - middle
            downwards = complex(*camera.pixel_of(x + down[0], y + down[1], z + down[2])) - middle
            patches.append(Patch(middle, rightwards, downwards))
            tilts.append(-down[2])
        return cls(patches, np.array(tilts))

    def to_pixels(self, offsets_mm: Floats) -> Floats:
        """Return where a point in each view, given rightwards and downwards from its middle, is in the picture."""
        vectors = self._vectors()
        return np.asarray(vectors[:, 0] + (offsets_mm[:, None] @ vectors[:, 1:])[:, 0])

    def to_offsets(self, pixels: Floats) -> Floats:
        vectors = self._vectors()
        return np.asarray(np.einsum("np,npk->nk", pixels - vectors[:, 0], np.linalg.inv(vectors[:, 1:])))

    def cut(self, frame: Frame, size: int, cell_mm: float) -> Pixels:
        """Return the views as RGB (views, size, size, 3)."""
        return sample_patches(
            frame, [Patch(at, right * cell_mm, down * cell_mm) for at, right, down in self.patches], size
        )

    def _vectors(self) -> Floats:
        return np.array(self.patches, complex).view(float).reshape(-1, 3, 2)
