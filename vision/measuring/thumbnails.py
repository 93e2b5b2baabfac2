"""Keeps a thumbnail of each piece that is not moving, fine enough to notice half a millimetre."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from calibration.camera import Camera, Floats
from vision.detection.sampling import Singles, look_up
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


class Thumbnails:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._places: dict[Track, Floats] = {}  # of each thumbnail's samples, with their heights
        self._pixels: dict[Track, Singles] = {}
        self._kept: dict[Track, Singles] = {}
        self._stacked: tuple[Singles, Singles, Singles] | None = None  # all their pixels, what was there, its energy

    def set_pose(self, camera: Camera) -> None:
        self._camera, self._stacked = camera, None
        if self._places:
            points = np.array([*self._places.values()])
            pixels = camera.to_pixels(points[..., :2], points[..., 2]).astype(np.float32)
            self._pixels = dict(zip(self._places, pixels, strict=True))

    def take(self, frame: Frame, tracks: Sequence[Track]) -> None:
        if tracks:
            places = np.array([track.place for track in tracks])[:, None] + _OFFSETS
            heights = np.broadcast_to([[AIM_HEIGHTS_MM[track.kind]] for track in tracks], places.shape[:2])
            pixels = self._camera.to_pixels(places, heights).astype(np.float32)
            self._places.update(zip(tracks, np.dstack([places, heights]), strict=True))
            self._pixels.update(zip(tracks, pixels, strict=True))
            self._kept.update(zip(tracks, _luma(frame, pixels), strict=True))
            self._stacked = None

    def forget(self, tracks: Iterable[Track]) -> None:
        for track in tracks:
            if self._kept.pop(track, None) is not None:
                del self._places[track], self._pixels[track]
                self._stacked = None

    def changes(self, frame: Frame) -> tuple[dict[Track, float], bool]:
        """Return each thumbnail's change, lighting apart, against the threshold; and whether most exceed noise."""
        if not self._kept:
            return {}, True
        if self._stacked is None:
            kept = np.array([*self._kept.values()])
            self._stacked = np.array([*self._pixels.values()]), kept, np.einsum("ijk,ijk->ij", kept, kept) + 1
        pixels, before, energies = self._stacked
        now = _luma(frame, pixels)
        gains = np.einsum("ijk,ijk->ij", now, before) / energies
        now -= gains.clip(*GAINS)[..., None] * before
        residuals = np.einsum("ijk,ijk->ij", now, now)
        levels = np.sqrt(np.add.reduce(residuals, axis=1) / len(_OFFSETS)).tolist()
        usual = sorted(levels)[len(levels) // 2]
        limit = LEAST_LEVELS + NOISE_TIMES * min(usual, MOST_NOISE_LEVELS)
        changes = [level / limit for level in levels]
        for n in [n for n, change in enumerate(changes) if change >= 1]:
            if _partly_as_it_was(residuals[n].tolist(), energies[n].tolist(), limit**2 * len(_QUARTER)):
                changes[n] = 0.0
        for n in np.flatnonzero(np.add.reduce(gains, axis=1) < 4 * LEAST_GAIN).tolist():
            changes[n] = max(changes[n], VANISHED)
        return dict(zip(self._kept, changes, strict=True)), usual > MOST_NOISE_LEVELS


def _partly_as_it_was(residuals: list[float], energies: list[float], limit: float) -> bool:
    """Return whether some quarters are unchanged. A finger or a shadow changes part; a move changes all."""
    quarters = zip(residuals, energies, strict=True)
    alike = [left < min(limit, MOST_MISMATCH**2 * was) and was > LEAST_CONTRAST**2 * limit for left, was in quarters]
    return sum(alike) >= QUARTERS_ALIKE


def _luma(frame: Frame, pixels: Singles) -> Singles:
    """Return the four quarters of each piece (pieces, 4, samples), each with its mean taken out."""
    quarters = look_up(frame.y, pixels).astype(np.float32).reshape(len(pixels), 4, -1)
    quarters -= np.add.reduce(quarters, axis=2, keepdims=True) / len(_QUARTER)
    return quarters
