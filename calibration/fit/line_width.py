"""Measures the width of the paint, from the shape of the lines' profiles."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from calibration.fit.profiles import OFFSETS, LineProfiles

USUAL_MM = (2.2, 0.6)  # and its sigma: what is left when the picture is too soft to tell
WIDTHS_MM = 0.7 * 1.06 ** np.arange(42)  # to 7.6
BLURS_PX = 0.35 * 1.08 ** np.arange(26)  # to 2.4
GROUPS = 3  # by the size of a pixel, which tells width from blur in an oblique view
GAMMA = 2.2
SHAPE_ERROR = 0.008  # of the peak: how far a real lens and codec depart from a blurred bar


def measure_width(readings: list[LineProfiles]) -> tuple[float, float]:
    """Estimate the paint's width in mm and its sigma, by fitting a blurred bar to the profiles."""
    if sum(len(one.profiles) for one in readings) < 3 * GROUPS:
        return USUAL_MM
    light = (np.maximum(np.vstack([one.profiles for one in readings]), 0) / 255) ** GAMMA
    spreads = np.concatenate([one.spreads_mm for one in readings])
    pixels = np.concatenate([one.pixels_mm for one in readings])
    cloth = np.hstack([light[:, :3], light[:, -3:]]).mean(axis=1, keepdims=True)
    shapes = light - cloth
    squared_error = np.zeros((len(WIDTHS_MM), len(BLURS_PX)))
    for group in np.array_split(np.argsort(pixels), GROUPS):
        shape = shapes[group].mean(axis=0)
        shape = (shape + shape[::-1]) / 2 / max(shape.max(), 1e-9)
        x, blur = OFFSETS * spreads[group].mean(), BLURS_PX[:, None] * pixels[group].mean()
        half = WIDTHS_MM[:, None, None] / 2
        bars = _normal_share((x + half) / blur) - _normal_share((x - half) / blur)
        bars -= bars.mean(axis=2, keepdims=True)
        shape -= shape.mean()
        squared_error += (shape @ shape - (bars @ shape) ** 2 / ((bars**2).sum(axis=2) + 1e-12)) / len(OFFSETS) / GROUPS
    costs = 4 * squared_error / (squared_error.min() + SHAPE_ERROR**2)
    off_usual = (WIDTHS_MM[:, None] - USUAL_MM[0]) / USUAL_MM[1]
    posterior = (np.exp(-(costs - costs.min()) / 2) * (1 + off_usual**2 / 6) ** -3.5).sum(axis=1) * WIDTHS_MM
    width = float(np.average(WIDTHS_MM, weights=posterior))
    return width, float(np.sqrt(np.average((WIDTHS_MM - width) ** 2, weights=posterior) + 0.05**2))


def _normal_share(z: Floats) -> Floats:
    """Return the normal distribution's integral, to 0.0003."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.7978846 * z * (1 + 0.044715 * z * z)))
