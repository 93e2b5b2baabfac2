"""The cloth: its weave, print and wandering lines, and the floor beyond it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numba import njit
from numpy.random import Generator

from calibration.camera import Floats
from simulation.scene import colours
from simulation.scene.lettering import Badge, stamp
from simulation.scene.raycast import Singles
from simulation.scene.solids import Colour
from vision.frame import Pixels

CORNER_ARC_MM = 25.0
NOISE_TILE = 509
PRINT_REACH_MM = (850, 620)  # half the size of the printed layer, at a texel a millimetre


@cache
def _noise_tile() -> Singles:
    return np.pad(np.random.default_rng(0).standard_normal((NOISE_TILE,) * 2, dtype=np.float32), (0, 2), "wrap")


def noise(x: Singles, y: Singles, grain_mm: float, shift: float) -> Singles:
    """Return smooth noise that is fixed to the cloth."""
    across, down = (x + 0.3 * y) / grain_mm + shift, (y - 0.3 * x) / grain_mm + 2 * shift
    for along in (across, down):
        along -= np.floor(along / NOISE_TILE) * NOISE_TILE
    return np.asarray(cv2.remap(_noise_tile(), across, down, cv2.INTER_LINEAR), np.float32)


@dataclass(frozen=True, eq=False)
class Cloth:
    length_mm: float
    width_mm: float
    line_mm: float
    surround_mm: float
    colour: Colour
    paint: Colour
    ink: Colour
    floor: Colour
    circle_mm: float
    penalty_area_mm: tuple[float, float]  # depth and width
    goal_area_mm: tuple[float, float]
    spot_mm: tuple[float, float]  # from the goal line, and radius
    mowing: tuple[float, float, float]  # band width in mm, and strength along x and y
    grains: tuple[tuple[float, float], ...]  # size in mm and strength
    wear: float  # of the paint
    waves: Floats  # (2 axes, amplitude in mm / radians per mm / phase): how the cloth is stretched
    printed: Pixels
    seed: float
    mown_rings: float = 0.0  # the strength of bands that run round the centre spot
    badges: tuple[Badge, ...] = ()

    def bow(self, axis: int, along: Singles | float) -> Singles:
        """Return how far the lines that cross an axis have wandered along it."""
        size, rate, phase = (float(value) for value in self.waves[axis])
        return np.asarray(size * np.sin(along * rate) * np.sin(along * rate * 0.37 + phase), np.float32)

    def print_at(self, place: Floats, rng: Generator) -> None:
        stamp(self.printed, (PRINT_REACH_MM[0] + place[0], PRINT_REACH_MM[1] - place[1]), rng)

    def albedo(self, x: Singles, y: Singles, sample_mm: float) -> Singles:
        tone = np.ones_like(x)
        for n, (grain, strength) in enumerate(self.grains):
            tone += noise(x, y, grain, self.seed + 31 * n) * (strength * min(1.0, grain / sample_mm))
        band, *strengths = self.mowing
        for along, strength in zip((x, y), strengths, strict=True):
            if strength:
                tone *= 1 + strength * np.clip(np.sin(along * (np.pi / band)) * (band / 3), -1, 1)
        if self.mown_rings:
            tone *= 1 + self.mown_rings * np.clip(np.sin(np.hypot(x, y) * (np.pi / band)) * (band / 3), -1, 1)
        paint = np.clip((self.line_mm / 2 - self._from_lines(x, y)) / sample_mm + 0.5, 0, self.line_mm / sample_mm)
        paint = np.minimum(paint, 1) * np.clip(1 - self.wear * np.abs(noise(x, y, 7, self.seed)), 0, 1)
        ink = cv2.remap(self.printed, x + PRINT_REACH_MM[0], PRINT_REACH_MM[1] - y, cv2.INTER_LINEAR) / np.float32(255)
        off = np.maximum(np.abs(x) - self.length_mm / 2, np.abs(y) - self.width_mm / 2) > self.surround_mm + 3
        shares = cv2.merge([np.maximum(tone, 0.1) * (1 - paint) * (1 - ink), paint, ink * (1 - paint)])
        albedo = np.asarray(cv2.transform(shares, np.array([self.colour, self.paint, self.ink]).T), np.float32)
        for badge in self.badges:
            badge.print_on(albedo, x, y)
        if off.any():
            albedo[off] = np.exp(0.3 * noise(x, y, 15 + self.seed, 3))[off, None] * np.array(self.floor, np.float32)
        return albedo

    def _from_lines(self, x: Singles, y: Singles) -> Singles:
        sizes = (self.length_mm, self.width_mm, self.line_mm, self.circle_mm, *self.spot_mm)
        packed = np.array([*sizes, *self.penalty_area_mm, *self.goal_area_mm], np.float32)
        return np.asarray(_from_lines((x - self.bow(0, y)).ravel(), (y - self.bow(1, x)).ravel(), packed)).reshape(
            x.shape
        )


@njit(cache=True, fastmath=True, error_model="numpy")
def _from_lines(x: Singles, y: Singles, sizes: Singles) -> Singles:
    """Distance to the middle of the nearest line."""
    length, width, line, circle, spot, spot_radius, area_depth, area_width, box_depth, box_width = sizes
    goal, touch, dot = (length - line) / 2, (width - line) / 2, spot_radius - line / 2
    distances = np.empty_like(x)
    for n in range(len(x)):
        a, b = abs(x[n]), abs(y[n])
        depth = goal - a
        from_centre, from_spot = math.sqrt(a * a + b * b), math.sqrt((depth - spot) ** 2 + b * b)
        outside = max(-depth, b - touch)
        nearest = min(
            abs(outside),
            a,
            abs(a - length / 4),
            abs(from_centre - circle),
            min(from_centre, from_spot) - dot,
            max(abs(from_spot - circle), area_depth - depth),
            abs(math.sqrt(depth * depth + (touch - b) ** 2) - CORNER_ARC_MM),
            abs(max(depth - area_depth, b - area_width / 2)),
            abs(max(depth - box_depth, b - box_width / 2)),
        )
        distances[n] = max(nearest, outside)
    return distances


def _print(rng: Generator, length: float, width: float, busy: bool) -> Pixels:
    """Draw lettering, badges, scuffs and lint."""
    layer = np.zeros((2 * PRINT_REACH_MM[1], 2 * PRINT_REACH_MM[0]), np.uint8)
    for _ in range(rng.integers(0, 16 if busy else 1)):
        x, y = rng.uniform(-0.55, 0.45) * length, rng.choice([-1, 1]) * (width / 2 + rng.uniform(25, 45)) + 10
        y = rng.uniform(-0.5, 0.5) * width if rng.random() < 0.35 else y
        stamp(layer, (PRINT_REACH_MM[0] + x, PRINT_REACH_MM[1] - y), rng)
    for _ in range(rng.integers(0, 150)):
        start = rng.integers(0, layer.shape[::-1])
        stop = start + rng.normal(0, 2 if rng.random() < 0.9 else 40, 2).astype(int)
        cv2.line(layer, start.tolist(), stop.tolist(), (int(rng.integers(20, 160)),), 1, cv2.LINE_AA)
    return layer


def varied_cloth(rng: Generator) -> Cloth:
    """Return any cloth from a shop or a club, beyond the plain tournament ones of `random_cloth`."""
    cloth, length = random_cloth(rng), float(rng.integers(90, 141) * 10)
    rings = rng.uniform(0.05, 0.3) if rng.random() < 0.15 else 0.0
    return replace(
        cloth,
        length_mm=length,
        width_mm=float(round(length * rng.uniform(0.62, 0.7), -1)),
        line_mm=cloth.line_mm * (rng.uniform(1, 1.4) if rng.random() < 0.2 else 1),
        surround_mm=rng.uniform(25, 110),
        colour=colours.dimmed(cloth.colour, rng.uniform(0.3, 1) if rng.random() < 0.3 else 1),
        mowing=(cloth.mowing[0], 0.0, 0.0) if rings else cloth.mowing,
        mown_rings=rings,
    )


def random_cloth(rng: Generator, busy: bool = True) -> Cloth:
    length = float(rng.integers(100, 134) * 10)
    width = float(round(length * rng.uniform(0.62, 0.69), -1))
    colour = colours.baize(rng)
    strength = 1.0 if rng.random() < 0.55 else rng.uniform(0.08, 0.7)
    red, green, blue = np.add(colour, np.subtract(colours.white(rng), colour) * strength).tolist()
    mown = rng.uniform(0.03, 0.3) if rng.random() < 0.45 else 0.0
    return Cloth(
        length,
        width,
        line_mm=rng.uniform(1.1, 3.3),
        surround_mm=rng.uniform(45, 110),
        colour=colour,
        paint=(red, green, blue),
        ink=colours.white(rng) if rng.random() < 0.7 else colours.plastic(rng),
        floor=colours.dimmed(colours.plastic(rng) if rng.random() < 0.5 else colours.skin(rng), rng.uniform(0.2, 1)),
        circle_mm=rng.uniform(65, 110),
        penalty_area_mm=(rng.uniform(145, 180), rng.uniform(340, 485)),
        goal_area_mm=(rng.uniform(50, 70), rng.uniform(220, 260)),
        spot_mm=(rng.uniform(100, 130), 1.5 + 6 * rng.random() ** 2),
        mowing=(rng.uniform(30, 130), mown, mown * float(rng.random() < 0.5)),
        grains=tuple((2 ** rng.uniform(low, low + 2.5), 0.2 * rng.random() ** 2.2) for low in (-1.5, 1.5, 5)),
        wear=0.7 * rng.random() ** 3,
        waves=np.column_stack([rng.uniform(0, 1.2, 2), rng.uniform(0.004, 0.012, 2), rng.uniform(0, 6.3, 2)]),
        printed=_print(rng, length, width, busy),
        seed=rng.uniform(0, 200),
    )
