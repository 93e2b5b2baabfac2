"""HDR video in ordinary colours.

Luma goes through the exact tone curve. Chroma gets the first-order effect of that curve and of the wider gamut, which
is exact near grey, and spares a conversion to RGB and back for every pixel.
"""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from calibration.camera import Floats
from vision.frame import LUMA_WEIGHTS, Pixels

PQ, HLG = 16, 18  # FFmpeg's numbers for the curves
WHITE_NITS = 203  # of paper (ITU-R BT.2408)
HLG_PEAK_NITS = 1000
KNEE = 0.7  # of white; brighter things are squeezed, so that lines keep their edges
GAMMA = 2.4
GAIN_UNIT = 64
TO_709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])  # BT.2087


def tone_map(y: Pixels, u: Pixels, v: Pixels, curve: int, full_range: bool) -> tuple[Pixels, Pixels, Pixels]:
    """BT.2020 planes in, BT.709 out, of the same range."""
    tones, gains = _tables(curve, full_range)
    gain = cv2.LUT(cv2.resize(y, u.shape[::-1], interpolation=cv2.INTER_NEAREST), gains)

    def chroma(of_u: float, of_v: float) -> Pixels:
        mixed = cv2.addWeighted(u, of_u, v, of_v, -128 * (of_u + of_v), dtype=cv2.CV_32F)
        return np.asarray(cv2.convertScaleAbs(np.maximum(mixed * gain / GAIN_UNIT, -128), beta=128), np.uint8)

    to_u, to_v = _mix().tolist()
    return np.asarray(cv2.LUT(y, tones), np.uint8), chroma(*to_u), chroma(*to_v)


@cache
def _mix() -> Floats:
    def to_yuv(standard: int) -> Floats:
        red, blue = LUMA_WEIGHTS[standard]
        luma = np.array([red, 1 - red - blue, blue])
        return np.array([luma, ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)])

    return np.asarray((to_yuv(709) @ TO_709 @ np.linalg.inv(to_yuv(2020)))[1:, 1:], np.float64)


@cache
def _tables(curve: int, full_range: bool) -> tuple[Pixels, Pixels]:
    black, span = (0, 255) if full_range else (16, 219)
    signal = np.clip((np.arange(256) - black) / span, 0, 1)
    light = (_pq_nits(signal) if curve == PQ else _hlg_nits(signal)) / WHITE_NITS
    over = np.maximum(light - KNEE, 0)
    toned = black + span * (np.minimum(light, KNEE) + over * (1 - KNEE) / (over + 1 - KNEE)) ** (1 / GAMMA)
    return toned.round().astype(np.uint8), np.clip(np.gradient(toned) * GAIN_UNIT, 0, 255).round().astype(np.uint8)


def _pq_nits(signal: Floats) -> Floats:
    """The constants of this and the next are those of ITU-R BT.2100."""
    root = signal ** (1 / 78.84375)
    return np.asarray(10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578))


def _hlg_nits(signal: Floats) -> Floats:
    scene = np.where(signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return np.asarray(HLG_PEAK_NITS * scene**1.2)
