"""Lamps and the shadows that they throw."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from simulation.scene import raycast
from simulation.scene import solids as s
from simulation.scene.raycast import Singles

LOW_MM = 66.0  # pieces and goals are below this and throw crisp shadows; arms are above and throw soft ones
SHADOW_MARGIN_MM = 25.0  # room for a shadow's blur to reach in from outside the view
SHADOW_TEXELS = 1100  # along the longer side, at most


@dataclass(frozen=True)
class Lamp:
    slant: tuple[float, float]  # across the cloth towards the lamp, for each millimetre up
    power: tuple[float, float, float]  # on flat cloth
    size: float  # radians; sets how soft its shadows are

    @property
    def direction(self) -> Singles:
        towards = np.array([*self.slant, 1], np.float32)
        return np.asarray(towards / np.linalg.norm(towards), np.float32)


@dataclass(frozen=True, eq=False)
class Lighting:
    lamps: tuple[Lamp, ...]
    ambient: float
    falloff: tuple[float, float]  # per millimetre along x and y
    patchiness: float
    contact: float  # how much ambient light the cloth loses right beside a piece
    room: Singles | None = None  # what shiny things reflect: an equirectangular light map whose mean is 1

    def reflected(self, directions: Singles) -> Singles:
        """Return the light (n, 3) that comes from some directions (n, 3): the room's, and the lamps' own faces."""
        light = np.full(directions.shape, self.ambient, np.float32)
        if self.room is not None:
            rows, columns = self.room.shape[:2]
            down = np.arccos(np.clip(directions[:, 2], -1, 1)) / np.pi * (rows - 1)
            across = (np.arctan2(directions[:, 1], directions[:, 0]) / np.pi + 1) / 2 * (columns - 1)
            light *= self.room[down.astype(np.intp), across.astype(np.intp)]
        for lamp in self.lamps:
            radius = max(lamp.size, 0.06)
            off = np.arccos(np.clip(directions @ lamp.direction, -1, 1)) / radius
            face = np.clip(3 - 2.5 * off, 0, 1) * min(0.6 / radius**2, 25)
            light += face[:, None] * np.array(lamp.power, np.float32)
        return light


def random_lighting(rng: Generator) -> Lighting:
    count, ambient = int(rng.choice([1, 1, 2, 3])), rng.uniform(0.1, 0.75)
    lamps = []
    for share in rng.dirichlet([3] * count):
        angle, slant = rng.uniform(0, 6.3), np.tan(np.radians(rng.uniform(0, 66)))
        red, green, blue = (share * (1 - ambient) * np.exp(rng.normal(0, 0.06, 3))).tolist()
        size = 2 ** rng.uniform(-6, -1.5)
        lamps.append(Lamp((float(slant * np.cos(angle)), float(slant * np.sin(angle))), (red, green, blue), size))
    falloff = rng.normal(0, 4e-4, 2).tolist()
    return Lighting(tuple(lamps), ambient, (falloff[0], falloff[1]), 0.25 * rng.random() ** 3, rng.uniform(0, 0.9))


class Shadows:
    """What stands between one lamp and a region of the cloth."""

    def __init__(self, solids: Floats, back: Floats, corners: Floats, lamp: Lamp, region: Floats, texel_mm: float):
        self._slant = np.array(lamp.slant, np.float32)
        self._origin = (region[0] - SHADOW_MARGIN_MM).astype(np.float32)
        extent = region[1] - region[0] + 2 * SHADOW_MARGIN_MM
        self._texel = max(texel_mm, float(extent.max()) / SHADOW_TEXELS)
        columns, rows = np.ceil(extent / self._texel).astype(int)
        feet = np.dstack(np.meshgrid(np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32)))
        feet = feet * np.float32(self._texel) + self._origin
        thrown = (corners[..., :2] - corners[..., 2:] * self._slant - self._origin) / self._texel
        slants = np.empty_like(feet)
        slants[:] = self._slant
        hit, self._height = raycast.cast(solids, back, raycast.boxes(thrown, columns, rows), feet, slants)
        high = (self._height > LOW_MM) | (raycast.owners(solids, hit) == s.PERSON)
        self._crisp = self._soften((hit >= 0) & ~high, 0.4 + 12 * lamp.size)
        self._soft = self._soften(high, 1 + 70 * lamp.size)
        self._height[high] = 0

    def _soften(self, mask: np.typing.NDArray[np.bool_], sigma_mm: float) -> Singles:
        width = 2 * round(sigma_mm / self._texel * 1.2) + 1
        soft = cv2.blur(mask.astype(np.float32), (width, width))
        return np.asarray(cv2.GaussianBlur(cv2.blur(soft, (width, width)), (3, 3), 0.6), np.float32)

    def _look_up(self, layer: Singles, x: Singles, y: Singles) -> Singles:
        across, down = (x - self._origin[0]) / self._texel, (y - self._origin[1]) / self._texel
        return np.asarray(cv2.remap(layer, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float32)

    def of_people(self, x: Singles, y: Singles) -> Singles:
        """Return the share of the lamp that arms and heads leave to places on the cloth."""
        return 1 - self._look_up(self._soft, x, y)

    def on_cloth(self, x: Singles, y: Singles) -> Singles:
        return self._look_up(np.maximum(1 - self._soft - self._crisp, 0), x, y)

    def on_solids(self, points: Singles, people: np.typing.NDArray[np.bool_]) -> Singles:
        texels = np.rint((points[:, :2] - points[:, 2:] * self._slant - self._origin) / self._texel).astype(np.intp)
        column, row = np.clip(texels, 0, np.subtract(self._height.shape[::-1], 1)).T
        behind = np.clip((self._height[row, column] - points[:, 2] - 2.5) / 3, 0, 0.8)
        return np.asarray(np.where(people, 1, (1 - behind) * (1 - self._soft[row, column])), np.float32)
