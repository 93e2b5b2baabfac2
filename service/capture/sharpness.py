"""Finds the sharpest lens position of a focus sweep, from small patches of the picture."""

from __future__ import annotations

from collections.abc import Mapping

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.table import Table
from service.reports.drawing import shapes
from vision.frame import Frame

HALF_PATCH_PX = 24  # a line stays inside its patch while focusing changes the picture's scale
MAX_LINE_PATCHES = 96
GRID = (20, 12)
MIN_VOTES = 8
MIN_PEAK = 1.5  # a patch votes only if its sharpest reading is this many times its dullest


def patches_on_lines(table: Table) -> Floats:
    """Return the centres of patches that are spread along the painted lines in view."""
    pixels = table.camera.to_pixels(np.concatenate([middle for middle, _ in shapes.painted_lines(table.pitch)]))
    pixels = pixels[table.camera.shows(pixels)]
    return pixels[:: len(pixels) // MAX_LINE_PATCHES + 1]


def patches_on_grid(size_px: tuple[int, int]) -> Floats:
    """Return the centres of patches over the middle of the picture, where a pitch is most likely."""
    shares = np.stack(np.meshgrid(*(np.linspace(0.15, 0.85, count) for count in GRID)), axis=-1)
    return np.asarray(shares.reshape(-1, 2) * size_px, np.float64)


def sharpness(frame: Frame, centres: Floats) -> Floats:
    """Return each patch's gradient energy, relative to its brightness so that flicker does not count."""
    side = 2 * HALF_PATCH_PX
    corners = np.clip(np.round(centres).astype(int) - HALF_PATCH_PX, 0, np.subtract(frame.size_px, side))
    stack = np.concatenate([frame.y[y : y + side, x : x + side] for x, y in corners])
    energy = np.asarray(sum(cv2.Sobel(stack, cv2.CV_32F, *order) ** 2 for order in ((1, 0), (0, 1))))
    energy = energy.reshape(-1, side, side)[:, 1:-1].mean(axis=(1, 2))  # without the rows where patches meet
    return np.asarray(energy / (stack.reshape(len(corners), -1).mean(axis=1) + 1) ** 2, np.float64)


def sharpest(readings: Mapping[float, Floats], agree_dioptres: float, min_peak: float = MIN_PEAK) -> float | None:
    """Return the position at which the patches peak, or None unless most agree to within `agree_dioptres`.

    Each patch has one vote, so neither a hand nor a brightly printed border can decide the result.
    """
    positions = np.array(sorted(readings))
    curves = np.array([readings[each] for each in positions]).T
    votes = np.array([_peak(positions, curve) for curve in curves if curve.max() > min_peak * curve.min() > 0])
    if len(votes) < MIN_VOTES:
        return None
    median = float(np.median(votes))
    return median if (np.abs(votes - median) <= agree_dioptres).mean() > 0.5 else None


def _peak(positions: Floats, curve: Floats) -> float:
    """Return the vertex of a parabola through the highest reading and its neighbours."""
    best = int(curve.argmax())
    if best in (0, len(curve) - 1):
        return float(positions[best])
    square, linear, _ = np.polyfit(positions[best - 1 : best + 2], np.log(curve[best - 1 : best + 2]), 2)
    return float(-linear / (2 * square)) if square < 0 else float(positions[best])
