"""One picture, in the planes that cameras and decoders deliver."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

LUMA_WEIGHTS = {601: (0.299, 0.114), 709: (0.2126, 0.0722), 2020: (0.2627, 0.0593)}  # of red and of blue


@dataclass(frozen=True, eq=False)
class Frame:
    """Upright 8-bit planes. Chroma may be of any smaller size; it spans the same view as luma."""

    t: float
    y: Pixels
    u: Pixels
    v: Pixels
    full_range: bool = True
    standard: int = 601  # a key of LUMA_WEIGHTS
    exposure_s: float | None = None
    readout_s: float | None = None  # from the first row to the last

    @classmethod
    def from_rgb(cls, rgb: Pixels, t: float = 0.0) -> Frame:
        y, v, u = (np.asarray(plane, np.uint8) for plane in cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb)))
        return cls(t, y, u, v)

    @property
    def size_px(self) -> tuple[int, int]:
        return self.y.shape[1], self.y.shape[0]

    def rgb(self) -> Pixels:
        u, v = (cv2.resize(plane, self.size_px, interpolation=cv2.INTER_LINEAR) for plane in (self.u, self.v))
        return self.to_rgb(np.asarray(cv2.merge([self.y, u, v]), np.uint8))

    def to_rgb(self, yuv: Pixels) -> Pixels:
        """Convert samples (rows, columns, 3) that were taken from this frame's planes."""
        return np.asarray(cv2.transform(yuv, _yuv_to_rgb(self.standard, self.full_range)), np.uint8)


@cache
def _yuv_to_rgb(standard: int, full_range: bool) -> NDArray[np.float64]:
    red, blue = LUMA_WEIGHTS[standard]
    green = 1 - red - blue
    matrix = np.array(
        [
            [1, 0, 2 * (1 - red)],
            [1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green],
            [1, 2 * (1 - blue), 0],
        ]
    )
    if not full_range:
        matrix *= (255 / 219, 255 / 224, 255 / 224)
    return np.column_stack([matrix, -matrix @ (0 if full_range else 16, 128, 128)])
