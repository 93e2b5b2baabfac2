"""Random words and badges, as printed on cloths and advertising boards."""

from __future__ import annotations

import string
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from simulation.scene import colours
from simulation.scene.raycast import Singles
from vision.frame import Pixels

STAMP = 256  # texels a side
CHARACTERS = list(string.ascii_letters + string.digits * 2 + "OoQ@.,  ")  # round ones look most like pieces
ADVERT_TEXELS = 1024


def stamp(layer: Pixels, at: tuple[float, float], rng: Generator) -> None:
    """Print one word, badge or ring, at any angle."""
    mark, middle, kind = np.zeros((STAMP, STAMP), np.uint8), STAMP // 2, rng.random()
    ink = (min(255, int(rng.integers(50, 360))),)
    if kind < 0.6:
        words, font = "".join(rng.choice(CHARACTERS, rng.integers(2, 12))), int(rng.integers(0, 8))
        size, weight = 2 ** rng.uniform(-1.3, 0.9), int(rng.integers(1, 5))
        (width, height), _ = cv2.getTextSize(words, font, size, weight)
        cv2.putText(mark, words, (middle - width // 2, middle + height // 2), font, size, ink, weight, cv2.LINE_AA)
    elif kind < 0.88:
        radius, weight = round(2 ** rng.uniform(2, 4.8)), int(rng.choice([-1, 1, 2, 3, 4]))
        cv2.circle(mark, (middle, middle), radius, ink, weight, cv2.LINE_AA)
        if radius > 11 and rng.random() < 0.6:
            corner, shade = (middle - radius // 2, middle + radius // 2), (0,) if weight < 0 else ink
            cv2.putText(mark, str(rng.choice(CHARACTERS)), corner, 2, radius / 22, shade, 2, cv2.LINE_AA)
    else:
        for _ in range(rng.integers(1, 6)):
            points = middle + rng.normal(0, 14, 2) + rng.normal(0, rng.uniform(3, 10), (rng.integers(3, 7), 2))
            cv2.fillPoly(mark, [points.astype(np.int32)], ink, cv2.LINE_AA)
    angle = rng.integers(4) * 90 if rng.random() < 0.8 else rng.uniform(0, 360)
    turned = cv2.warpAffine(mark, cv2.getRotationMatrix2D((middle, middle), float(angle), 1), (STAMP, STAMP))
    left, top = np.clip(np.subtract(at, middle), 0, np.subtract(layer.shape[::-1], STAMP)).astype(int)
    part = layer[top : top + STAMP, left : left + STAMP]
    np.maximum(part, np.asarray(turned, np.uint8), out=part)


@dataclass(frozen=True, eq=False)
class Badge:
    """Print in several colours. It is flat, so it is never a piece, however round it is."""

    place_mm: tuple[float, float]
    texel_mm: float
    ink: Singles  # (rows, columns, 4): albedo times coverage, then coverage

    def print_on(self, albedo: Singles, x: Singles, y: Singles) -> None:
        across, down = ((v - at) / self.texel_mm + STAMP / 2 for v, at in zip((x, y), self.place_mm, strict=True))
        ink = cv2.remap(self.ink, across, down, cv2.INTER_LINEAR)
        albedo *= 1 - ink[..., 3:]
        albedo += ink[..., :3]


def random_badge(rng: Generator, place_mm: tuple[float, float]) -> Badge:
    """Return a sponsor's panel or a club's crest."""
    ink = np.zeros((STAMP, STAMP, 4), np.float32)
    for layer in range(rng.integers(1, 5)):
        mark = np.zeros((STAMP, STAMP), np.uint8)
        if layer or rng.random() < 0.4:
            stamp(mark, (STAMP / 2, STAMP / 2), rng)
        elif rng.random() < 0.5:
            cv2.circle(mark, (STAMP // 2, STAMP // 2), int(2 ** rng.uniform(3.8, 6.5)), (255,), -1, cv2.LINE_AA)
        else:
            half = rng.integers(15, 110, 2)
            cv2.rectangle(mark, (STAMP // 2 - half).tolist(), (STAMP // 2 + half).tolist(), (255,), -1)
        share = mark[..., None] / np.float32(255)
        ink += share * (np.array([*colours.plastic(rng), 1], np.float32) - ink)
    return Badge(place_mm, rng.uniform(0.3, 0.8), ink * np.float32(min(1, rng.uniform(0.4, 1.6))))


@cache
def adverts() -> Pixels:
    """Return a crowded sheet of print, of which each board shows a different part."""
    rng, sheet = np.random.default_rng(1), np.zeros((ADVERT_TEXELS + STAMP,) * 2, np.uint8)
    for _ in range(900):
        stamp(sheet, tuple(rng.uniform(0, ADVERT_TEXELS + STAMP, 2)), rng)
    return np.ascontiguousarray(sheet[STAMP // 2 : -STAMP // 2, STAMP // 2 : -STAMP // 2])
