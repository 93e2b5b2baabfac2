"""Cameras placed as people place them."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Camera, Floats
from simulation.scene.solids import turn


def aimed(
    size_px: tuple[int, int],
    px_per_mm: float,
    distance_mm: float,
    tilt: float = 0.0,
    bearing: float = 0.0,
    roll: float = 0.0,
    barrel: float = 0.0,
) -> Camera:
    """Aim a camera at the centre spot. `tilt` is from straight down; at `bearing` 0 it is beyond the -y touchline."""
    axes = (turn(bearing, 0, tilt) @ np.diag([1.0, -1.0, -1.0]) @ turn(roll)).T
    rx, ry, rz = cv2.Rodrigues(axes)[0].ravel().tolist()
    x, y, z = (-axes[2] * distance_mm).tolist()
    centre = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
    return Camera(size_px, px_per_mm * distance_mm, centre, (rx, ry, rz), (x, y, z), (-barrel, barrel / 4))


def random_camera(rng: Generator, px_per_mm: float) -> Camera:
    kind = rng.random()
    tilt = np.radians(
        rng.uniform(0, 10) if kind < 0.55 else rng.uniform(10, 42) if kind < 0.88 else rng.uniform(42, 68)
    )
    distance = rng.uniform(650 if kind < 0.55 else 900, 1650)
    bearing = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1 if rng.random() < 0.9 else 0.6)
    size = (round(1750 * px_per_mm), round(1450 * px_per_mm))
    return aimed(size, px_per_mm, distance, tilt, bearing, rng.normal(0, 0.04), 0.12 * rng.random() ** 2)


def close_camera(rng: Generator, px_per_mm: float, focus_mm: Floats) -> Camera:
    """Place a phone's camera over part of the table. It shows `focus_mm`, though seldom in the middle."""
    tilt, height = np.radians(rng.uniform(0, 35) if rng.random() < 0.55 else rng.uniform(35, 65)), rng.uniform(280, 650)
    distance = height / np.cos(tilt)
    size = (round(distance * px_per_mm * rng.uniform(0.7, 1.4)), round(distance * px_per_mm * rng.uniform(0.7, 1.4)))
    camera = aimed(size, px_per_mm, distance, tilt, rng.uniform(0, 6.3), rng.normal(0, 0.3), 0.06 * rng.random() ** 2)
    x, y = (focus_mm + camera.position_mm[:2] + rng.uniform(-0.3, 0.3, 2) * height).tolist()
    return replace(camera, position_mm=(x, y, camera.height_mm))
