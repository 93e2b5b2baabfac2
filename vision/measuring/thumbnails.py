"""Keeps a thumbnail of each piece that is not moving, fine enough to notice half a millimetre."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from calibration.camera import Camera
from vision.detection.close_ups import Point
from vision.detection.sampling import Singles, flat_patch, look_up
from vision.frame import Frame
from vision.tracking.track import Track
from vision.values.detection import AIM_HEIGHTS_MM

REACH_MM = 12.0  # just past the widest piece
# A thumbnail has changed when it differs this much more than most do, which sets noise and compression aside.
NOISE_TIMES, LEAST_LEVELS, MOST_NOISE_LEVELS = 1.6, 2.5, 7.0
GAINS = (0.5, 2.0)  # a change of contrast within these is put down to the light
LEAST_CONTRAST, MOST_MISMATCH = 3.0, 0.25  # of a quarter that proves anything: times the limit, and of its own contrast
QUARTERS_ALIKE = 2
# In a noisy picture a dull base can leave without raising the difference. Its pattern is then no longer there.
LEAST_GAIN, VANISHED = 0.3, 3.0

_STEPS = (np.arange(7) + 0.5) * REACH_MM / 6.5
_QUARTER = np.array([(x, y) for x in _STEPS for y in _STEPS if math.hypot(x, y) <= REACH_MM * 1.05])
_OFFSETS = np.vstack([_QUARTER * signs for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))])
_STEPS_OF_SAMPLES = np.column_stack([np.ones(len(_OFFSETS)), _OFFSETS])  # times a patch's three vectors
# On arrays so small, a product with these takes a fraction of the time of a sum or a mean.
_ADD_UP = np.ones(len(_QUARTER), np.float32)
_LESS_MEAN = np.eye(len(_QUARTER), dtype=np.float32) - 1 / len(_QUARTER)


class Thumbnail(NamedTuple):
    point: Point  # its middle, on the table
    pixels: Singles  # where its samples are in the picture
    quarters: Singles  # see `_luma`


class Thumbnails:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._kept: dict[Track, Thumbnail] = {}
        self._stacked: tuple[Singles, Singles, Singles] | None = None  # all their pixels, what was there, its energy

    def set_pose(self, camera: Camera) -> None:
        self._camera, self._stacked = camera, None
        pixels = self._pixels([each.point for each in self._kept.values()])
        self._kept = {k: was._replace(pixels=at) for (k, was), at in zip(self._kept.items(), pixels, strict=True)}

    def take(self, frame: Frame, tracks: Sequence[Track]) -> None:
        if tracks:
            points = [(*track.place, AIM_HEIGHTS_MM[track.kind]) for track in tracks]
            pixels = self._pixels(points)
            quarters = _luma(frame, pixels)
            for n, track in enumerate(tracks):
                self._kept[track] = Thumbnail(points[n], pixels[n], quarters[4 * n : 4 * n + 4])
            self._stacked = None

    def forget(self, tracks: Iterable[Track]) -> None:
        for track in tracks:
            if self._kept.pop(track, None):
                self._stacked = None

    def changes(self, frame: Frame) -> tuple[dict[Track, float], bool]:
        """Return each thumbnail's change, lighting apart, against the threshold; and whether most exceed noise."""
        if not self._kept:
            return {}, True
        if self._stacked is None:
            _, all_pixels, all_quarters = zip(*self._kept.values(), strict=True)
            kept = np.concatenate(all_quarters)
            self._stacked = np.array(all_pixels), kept, (kept * kept).dot(_ADD_UP) + 1
        pixels, before, energies = self._stacked
        now = _luma(frame, pixels)
        gains = (now * before).dot(_ADD_UP) / energies
        now -= np.minimum(np.maximum(gains, GAINS[0]), GAINS[1])[:, None] * before
        residuals = (now * now).dot(_ADD_UP).reshape(-1, 4).tolist()
        levels = [math.sqrt(sum(each) / len(_OFFSETS)) for each in residuals]
        usual = sorted(levels)[len(levels) // 2]
        limit = LEAST_LEVELS + NOISE_TIMES * min(usual, MOST_NOISE_LEVELS)
        changes = {}
        for n, (track, level, gain) in enumerate(zip(self._kept, levels, gains.reshape(-1, 4).tolist(), strict=True)):
            change = level / limit
            if change >= 1 and _partly_as_it_was(residuals[n], energies[4 * n : 4 * n + 4].tolist(), limit):
                change = 0.0
            changes[track] = max(change, VANISHED) if sum(gain) < 4 * LEAST_GAIN else change
        return changes, usual > MOST_NOISE_LEVELS

    def _pixels(self, points: Sequence[Point]) -> Singles:
        """Return where the samples round each point are in the picture (points, samples, 2)."""
        vectors = np.array([flat_patch(self._camera, point, 1.0) for point in points], complex).view(float)
        return np.asarray(_STEPS_OF_SAMPLES @ vectors.reshape(-1, 3, 2), np.float32)


def _partly_as_it_was(residuals: list[float], energies: list[float], limit_levels: float) -> bool:
    """Return whether some quarters are unchanged. A finger or a shadow changes part; a move changes all."""
    limit, alike = limit_levels**2 * len(_QUARTER), 0
    for left, was in zip(residuals, energies, strict=True):
        alike += left < limit and left < MOST_MISMATCH**2 * was and was > LEAST_CONTRAST**2 * limit
    return alike >= QUARTERS_ALIKE


def _luma(frame: Frame, pixels: Singles) -> Singles:
    """Return the four quarters of each piece in turn (quarters, samples), each with its mean taken out."""
    return np.asarray(look_up(frame.y, pixels).astype(np.float32).reshape(-1, len(_QUARTER)).dot(_LESS_MEAN))
