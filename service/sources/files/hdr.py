"""Tone-maps HDR video to the standard range.

Colours are converted at the size of the chroma planes, a quarter of the work. Luma keeps its detail: it goes through
the same tone curve at full size, and is then corrected to agree.
"""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from vision.frame import Frame, Pixels

PQ, HLG = 16, 18  # FFmpeg's numbers for the curves
WHITE_NITS = 203  # of paper (ITU-R BT.2408)
HLG_WHITE = 0.265  # the same, in the light of the scene
HLG_CONTRAST = 1.2  # that a screen adds
KNEE = 0.7  # of white; brighter things are squeezed, so that lines keep their edges
GAMMA = 2.4
BRIGHTEST = 2.0  # times white
TO_709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])  # BT.2087


def tone_map(frame: Frame, curve: int) -> Frame:
    """Convert a PQ or HLG frame to full-range BT.601."""
    lights, shown, greys = _tables(curve, frame.full_range)
    small = cv2.resize(frame.y, frame.u.shape[::-1], interpolation=cv2.INTER_AREA)
    signal = frame.to_rgb(np.asarray(cv2.merge([small, frame.u, frame.v]), np.uint8))
    light = cv2.transform(cv2.LUT(signal, lights), TO_709)
    cv2.sqrt(cv2.threshold(light, 0, 0, cv2.THRESH_TOZERO, light)[1], light)
    toned = Frame.from_rgb(np.asarray(cv2.LUT(cv2.convertScaleAbs(light), shown), np.uint8))
    correction = cv2.resize(cv2.addWeighted(toned.y, 1, cv2.LUT(small, greys), -1, 128), frame.size_px)
    y = cv2.addWeighted(cv2.LUT(frame.y, greys), 1, correction, 1, -128)
    return Frame(frame.t, np.asarray(y, np.uint8), toned.u, toned.v)


@cache
def _tables(curve: int, full_range: bool) -> tuple[NDArray[np.float32], Pixels, Pixels]:
    """Return three look-up tables: signal to linear light, its square root to display, and luma to display.

    Linear light is scaled so that its square root fills a byte.
    """

    def light(signal: Floats) -> Floats:
        return np.minimum(_pq_nits(signal) / WHITE_NITS if curve == PQ else _hlg(signal) / HLG_WHITE, BRIGHTEST)

    def on_screen(light: Floats) -> Pixels:
        light = light if curve == PQ else light**HLG_CONTRAST
        over = np.maximum(light - KNEE, 0)
        squeezed = np.minimum(light, KNEE) + over * (1 - KNEE) / (over + 1 - KNEE)
        return np.asarray(np.round(255 * squeezed ** (1 / GAMMA)), np.uint8)

    levels = np.linspace(0, 1, 256)
    luma = levels if full_range else np.clip((255 * levels - 16) / 219, 0, 1)
    scaled = light(levels) * 255**2 / BRIGHTEST
    return scaled.astype(np.float32), on_screen(levels**2 * BRIGHTEST), on_screen(light(luma))


def _pq_nits(signal: Floats) -> Floats:
    """Convert a PQ signal to nits (ITU-R BT.2100)."""
    root = signal ** (1 / 78.84375)
    return np.asarray(10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578))


def _hlg(signal: Floats) -> Floats:
    """Convert an HLG signal to scene light (ITU-R BT.2100)."""
    return np.where(signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
