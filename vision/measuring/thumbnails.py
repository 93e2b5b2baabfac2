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
GAINS = (0.7, 1.4)  # a change of brightness within these is put down to the light

_STEPS = np.linspace(-REACH_MM, REACH_MM, 14)
_OFFSETS = np.array([(x, y) for x in _STEPS for y in _STEPS if math.hypot(x, y) <= REACH_MM * 1.05])


class Thumbnails:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._places: dict[Track, Floats] = {}  # of each thumbnail's samples, with their heights
        self._pixels: dict[Track, Singles] = {}
        self._kept: dict[Track, Singles] = {}
        self._stacked: tuple[Singles, Singles, Singles] | None = None  # all their pixels, what was there, its energy

    def reaim(self, camera: Camera) -> None:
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
        """What no light explains in each thumbnail, as a share of what counts; and whether most are beyond noise."""
        if not self._kept:
            return {}, True
        if self._stacked is None:
            kept = np.array([*self._kept.values()])
            self._stacked = np.array([*self._pixels.values()]), kept, np.einsum("ij,ij->i", kept, kept)
        pixels, before, energies = self._stacked
        now = _luma(frame, pixels)
        changes = []
        products = np.einsum("ij,ij->i", now, before).tolist(), np.einsum("ij,ij->i", now, now).tolist()
        for was, both, new in zip(energies.tolist(), *products, strict=True):
            gain = both / (was + 1)
            gain = GAINS[0] if gain < GAINS[0] else GAINS[1] if gain > GAINS[1] else gain
            changes.append((abs(new - gain * (2 * both - gain * was)) / len(_OFFSETS)) ** 0.5)
        usual = sorted(changes)[len(changes) // 2]
        limit = LEAST_LEVELS + NOISE_TIMES * min(usual, MOST_NOISE_LEVELS)
        return dict(zip(self._kept, [change / limit for change in changes], strict=True)), usual > MOST_NOISE_LEVELS


def _luma(frame: Frame, pixels: Singles) -> Singles:
    """One row for each piece, with its mean taken out."""
    rows = look_up(frame.y, pixels).astype(np.float32)
    rows -= np.add.reduce(rows, axis=1, keepdims=True) / len(_OFFSETS)
    return rows
