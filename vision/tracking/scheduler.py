"""Which pieces need a close look in this frame. One look costs more than a glance at all of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.camera import Camera, Floats
from vision.detection.occlusion import OcclusionMask
from vision.detection.outline import AIM_HEIGHTS_MM, BALL
from vision.detection.sampling import Singles, look_up
from vision.frame import Frame
from vision.tracking.track import REST_S, Track

THUMB_REACH_MM = 12.0  # just past the widest piece
# A thumbnail has changed when it differs this much more than most do, which sets noise and compression aside.
THUMB_FACTOR, THUMB_LEVELS, THUMB_NOISE_MOST = 1.6, 2.5, 7.0
PLAINLY = 2.5  # times that limit, for a change that cannot wait
RECHECK_EVERY_S = 0.2  # one piece that seems unchanged is still measured this often
GLANCE_S = 0.05  # between looks at a piece that is doing nothing that matters
OVERDUE = 1.6  # times that
ROLLING_S = 0.03  # between looks at a slow ball with nothing moving near it
FAST_MM_S = 350.0
NEAR_BALL_MM = 45.0  # a moving figure this near may be about to touch it
EAGER_S = 0.07  # a piece that has just set off or gone is followed in every frame for this long

_STEPS = np.linspace(-THUMB_REACH_MM, THUMB_REACH_MM, 14)
_OFFSETS = np.array([(x, y) for x in _STEPS for y in _STEPS if math.hypot(x, y) <= THUMB_REACH_MM * 1.05])


class Glance(NamedTuple):
    unchanged: list[Track]  # in sight, and as they were
    waiting: list[Track]  # in sight a moment ago, and left for a later frame
    due: list[Track]
    changed_share: float


class MeasurementScheduler:
    """Keeps a thumbnail of each piece that is not moving, fine enough to notice half a millimetre."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._places: dict[Track, Floats] = {}  # of each thumbnail's samples, with their heights
        self._pixels: dict[Track, Singles] = {}
        self._thumbnails: dict[Track, Singles] = {}
        self._stacked: tuple[Singles, Singles] | None = None  # the pixels of them all, and what was there
        self._rechecked_at = -math.inf

    def reaim(self, camera: Camera) -> None:
        self._camera, self._stacked = camera, None
        if self._places:
            points = np.array([*self._places.values()])
            pixels = camera.to_pixels(points[..., :2], points[..., 2]).astype(np.float32)
            self._pixels = dict(zip(self._places, pixels, strict=True))

    def glance(
        self, frame: Frame, tracks: Sequence[Track], ball: Track | None, occlusion: OcclusionMask, hurry: bool
    ) -> Glance:
        t, (changes, upheaval) = frame.t, self._changes(frame)
        unchanged, waiting, soon, due, changed = [], [], [], [], 0
        for track in tracks:
            change = changes.get(track)
            if change is not None and change < 1:
                if track.seen and not track.resting and t - track.looked_at > REST_S / 2:
                    due.append(track)  # it takes a look to say that it has come to rest
                elif track.seen:
                    unchanged.append(track)
                continue
            changed += change is not None
            if occlusion.buries(track.expected(t)) and not (track.seen and (track.kind == BALL or not track.resting)):
                continue
            waited = (t - track.looked_at) / (GLANCE_S * (2 if hurry else 1))
            if waited >= OVERDUE or _pressing(track, change, ball, tracks, t):
                due.append(track)
            elif waited >= 1:
                soon.append(track)
            elif track.seen:
                waiting.append(track)
        # The first look of a frame costs twice as much as each further one, so those that can wait go along with it.
        if due:
            due += soon
        else:
            waiting += [track for track in soon if track.seen]
        if unchanged and not hurry and t - self._rechecked_at > RECHECK_EVERY_S * (1 if due else 3):
            self._rechecked_at, stalest = t, min(unchanged, key=lambda track: track.looked_at)
            unchanged.remove(stalest)
            due.append(stalest)
        return Glance(unchanged, waiting, due, 1.0 if upheaval else changed / len(changes))

    def looked(self, frame: Frame, tracks: Sequence[Track]) -> None:
        t = frame.t
        still = [track for track in tracks if (not track.moving if track.seen else t - track.seen_at > 2 * EAGER_S)]
        self.forget([track for track in tracks if track not in still])
        for track in tracks:
            track.looked_at = t
        if still:
            places = np.array([track.place for track in still])[:, None] + _OFFSETS
            heights = np.broadcast_to([[AIM_HEIGHTS_MM[track.kind]] for track in still], places.shape[:2])
            pixels = self._camera.to_pixels(places, heights).astype(np.float32)
            self._places.update(zip(still, np.dstack([places, heights]), strict=True))
            self._pixels.update(zip(still, pixels, strict=True))
            self._thumbnails.update(zip(still, _thumbnails(frame, pixels), strict=True))
            self._stacked = None

    def forget(self, tracks: Sequence[Track]) -> None:
        for track in tracks:
            if self._thumbnails.pop(track, None) is not None:
                del self._places[track], self._pixels[track]
                self._stacked = None

    def _changes(self, frame: Frame) -> tuple[dict[Track, float], bool]:
        """What no light explains in each thumbnail, as a share of what counts; and whether most are beyond noise."""
        if not self._thumbnails:
            return {}, True
        if self._stacked is None:
            self._stacked = np.array([*self._pixels.values()]), np.array([*self._thumbnails.values()])
        pixels, before = self._stacked
        now = _thumbnails(frame, pixels)
        gains = np.einsum("ij,ij->i", now, before) / (np.einsum("ij,ij->i", before, before) + 1)
        now -= np.minimum(np.maximum(gains, 0.7), 1.4)[:, None] * before
        changes = np.sqrt(np.einsum("ij,ij->i", now, now) / len(_OFFSETS)).tolist()
        usual = sorted(changes)[len(changes) // 2]
        limit = THUMB_LEVELS + THUMB_FACTOR * min(usual, THUMB_NOISE_MOST)
        shares = {track: change / limit for track, change in zip(self._thumbnails, changes, strict=True)}
        return shares, usual > THUMB_NOISE_MOST


def _pressing(track: Track, change: float | None, ball: Track | None, tracks: Sequence[Track], t: float) -> bool:
    if track is ball:
        return t - track.looked_at > ROLLING_S or not _rolls_freely(track, tracks, t)
    if not track.confirmed:
        return True
    if not track.seen:
        return t - track.seen_at < EAGER_S
    if change is not None:
        return change > PLAINLY
    near_ball = ball is not None and math.dist(track.expected(t), ball.expected(t)) < NEAR_BALL_MM
    return near_ball or t - track.left_at < EAGER_S or math.hypot(*track.velocity) > FAST_MM_S


def _rolls_freely(ball: Track, tracks: Sequence[Track], t: float) -> bool:
    if not (ball.seen and ball.moving and t - ball.left_at > 2 * EAGER_S and math.hypot(*ball.velocity) < FAST_MM_S):
        return False
    place = ball.place.tolist()
    return all(math.dist(place, k.place.tolist()) > NEAR_BALL_MM or not k.moving for k in tracks if k is not ball)


def _thumbnails(frame: Frame, pixels: Singles) -> Singles:
    """One row of luma for each piece, with its mean taken out."""
    rows = look_up(frame.y, pixels).astype(np.float32)
    return np.asarray(rows - rows.mean(axis=1, keepdims=True), np.float32)
