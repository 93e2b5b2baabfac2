"""The Raspberry Pi cameras that are known, each in its fastest mode that shows the whole sensor."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class CameraModule:
    """A camera's sensor mode and optics."""

    name: str
    size_px: tuple[int, int]
    bits: int
    fps: float
    sensor_px: tuple[int, int] | None = None  # None for a module that is not known
    pixel_um: float | None = None
    lens_mm: float | None = None  # None where the lens is bought apart
    readout_s: float | None = None
    usual_height_mm: float = 1450  # for a first focus, when no height is given


MODULES = {
    "imx708": CameraModule("Camera Module 3", (2304, 1296), 10, 56, (4608, 2592), 1.4, 4.74, 0.0173),
    "imx708_wide": CameraModule("Camera Module 3 Wide", (2304, 1296), 10, 56, (4608, 2592), 1.4, 2.75, 0.0173, 900),
    "imx477": CameraModule("High Quality Camera", (2028, 1520), 12, 40, (4056, 3040), 1.55),
    "imx296": CameraModule("Global Shutter Camera", (1456, 1088), 10, 60, (1456, 1088), 3.45, readout_s=0.0),
}


def known_module(model: str) -> CameraModule | None:
    return MODULES.get(model.lower().removesuffix("_noir"))


def flicker_free_fps(max_fps: float, mains_hz: int | None) -> float:
    """Return the highest frame rate that divides the lamps' flicker, so that its bands stand still.

    Lamps flicker at twice the mains frequency.
    """
    return 2 * mains_hz / math.ceil(2 * mains_hz / max_fps) if mains_hz else max_fps
