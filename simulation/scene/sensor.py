"""Simulates what a lens, a sensor, its processing and compression do to the light."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from simulation.scene.raycast import Singles
from vision.frame import Pixels


@dataclass(frozen=True)
class Sensor:
    gains: tuple[float, float, float] = (1.0, 1.0, 1.0)  # exposure and white balance
    glare: float = 0.0
    gamma: float = 2.2
    shoulder: float = 0.0  # how gently highlights roll off
    saturation: float = 1.0
    blur_px: float = 0.6
    noise: float = 0.008  # at full brightness
    grain_px: float = 0.0  # noise reduction smears the noise
    sharpening: float = 0.0
    quality: int = 92  # JPEG
    shake_px: tuple[float, float] = (0.0, 0.0)  # how far a hand moves the picture while the shutter is open
    smoothing: float = 0.0  # the contrast, from 0 to 1, that a phone's noise reduction or a video codec flattens
    chroma_px: float = 0.0  # how far a messaging app's compression smears colour

    def tone(self, light: Singles) -> Singles:
        """Map linear light (rows, columns, 3) to values between 0 and 1."""
        mixing = (np.eye(3) * self.saturation + (1 - self.saturation) / 3) * self.gains
        exposed = np.maximum(cv2.transform(light, np.column_stack([mixing, [self.glare] * 3])), 1e-6)
        exposed *= (1 + self.shoulder * 0.7) / (1 + self.shoulder * exposed)
        return np.asarray(cv2.pow(np.minimum(exposed, 1), 1 / self.gamma), np.float32)

    def capture(self, light: Singles, rng: Generator) -> Pixels:
        blurred = cv2.GaussianBlur(light, (0, 0), self.blur_px)
        if any(self.shake_px):
            blurred = cv2.filter2D(blurred, -1, _streak(self.shake_px))
        specks = rng.standard_normal(light.shape, dtype=np.float32)
        specks = np.asarray(cv2.transform(specks, np.eye(3) * 0.6 + 0.3), np.float32)
        if self.grain_px:
            specks = np.asarray(cv2.GaussianBlur(specks, (0, 0), self.grain_px), np.float32) * (1 + self.grain_px)
        picture = self.tone(np.asarray(blurred + specks * np.sqrt(blurred + 0.01) * self.noise, np.float32))
        if self.smoothing:
            picture = np.asarray(cv2.bilateralFilter(picture, 5, self.smoothing, 2), np.float32)
        if self.chroma_px:
            luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
            picture = np.asarray(luma + cv2.GaussianBlur(picture - luma, (0, 0), self.chroma_px), np.float32)
        if self.sharpening:
            picture += self.sharpening * (picture - cv2.GaussianBlur(picture, (0, 0), 0.7 + self.blur_px))
        bgr = cv2.cvtColor(cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255), cv2.COLOR_RGB2BGR)
        decoded = cv2.imdecode(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1], cv2.IMREAD_COLOR)
        return np.ascontiguousarray(np.asarray(decoded, np.uint8)[..., ::-1])


def _streak(shift_px: tuple[float, float]) -> Singles:
    """Return the kernel of an even movement, centred so that it shifts nothing."""
    steps = np.arange(-5, 6)
    along = np.linspace(-0.5, 0.5, 12)[:, None] * shift_px
    across, down = (np.maximum(1 - np.abs(steps - along[:, axis, None]), 0) for axis in (0, 1))
    return np.asarray(down.T @ across / len(along), np.float32)


def random_sensor(rng: Generator) -> Sensor:
    cast = rng.normal(0, 0.08 if rng.random() < 0.7 else 0.22, 3)
    red, green, blue = (2 ** rng.triangular(-2.3, 0.1, 1.9) * np.exp(cast)).tolist()
    forwarded = rng.random() < 0.22  # through a messaging app
    across, down = np.clip(rng.normal(0, 2, 2), -7, 7).tolist() if rng.random() < 0.08 else (0.0, 0.0)
    return Sensor(
        gains=(red, green, blue),
        glare=0.05 * rng.random() ** 4,
        gamma=rng.uniform(1.8, 2.6),
        shoulder=float(rng.choice([0, rng.uniform(0, 1.5)])),
        saturation=rng.uniform(0.6, 1.3),
        blur_px=0.3 + 1.05 * rng.random() ** 1.8,
        noise=2 ** rng.uniform(-8, -4.1),
        grain_px=float(rng.choice([0, rng.uniform(0.4, 1.1)])),
        sharpening=float(rng.choice([0, rng.uniform(0, 1.3)])),
        quality=int(rng.uniform(22, 70) if forwarded else 97 - 60 * rng.random() ** 2),
        shake_px=(across, down),
        smoothing=rng.uniform(0.03, 0.25) if forwarded or rng.random() < 0.15 else 0.0,
        chroma_px=rng.uniform(0.4, 2.0) if forwarded else 0.0,
    )
