"""Which pieces need a close-up in this frame. One costs more than a glance at all of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from calibration.camera import Camera
from vision.frame import Frame
from vision.measuring.thumbnails import Thumbnails
from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.detection import BALL
from vision.values.occlusion import OcclusionMask

P = PARAMETERS.scheduling


class Glance(NamedTuple):
    unchanged: list[Track]  # in sight, and as they were
    postponed: list[Track]  # in sight a moment ago, and left for a later frame
    due: list[Track]
    changed_share: float


class MeasurementScheduler:
    def __init__(self, camera: Camera) -> None:
        self._thumbnails = Thumbnails(camera)
        self._looked_at: dict[Track, float] = {}
        self._rechecked_at = -math.inf

    def reaim(self, camera: Camera) -> None:
        self._thumbnails.reaim(camera)

    def glance(
        self, frame: Frame, tracks: Sequence[Track], ball: Track | None, occlusion: OcclusionMask, hurry: bool
    ) -> Glance:
        t, (changes, upheaval), looked_at = frame.t, self._thumbnails.changes(frame), self._looked_at
        unchanged, postponed, soon, due, changed = [], [], [], [], 0
        for track in tracks:
            change = changes.get(track)
            if change is not None and change < 1:
                if track.seen and not track.resting and t - looked_at[track] > PARAMETERS.tracking.rest_s / 2:
                    due.append(track)  # it takes a look to say that it has come to rest
                elif track.seen:
                    unchanged.append(track)
                continue
            changed += change is not None
            if occlusion.buries(track.expected(t)) and not (track.seen and (track.kind == BALL or not track.resting)):
                continue
            waited = (t - looked_at.get(track, -math.inf)) / (P.glance_s * (2 if hurry else 1))
            if waited >= P.overdue or self._pressing(track, change, ball, tracks, t):
                due.append(track)
            elif waited >= 1:
                soon.append(track)
            elif track.seen:
                postponed.append(track)
        # The first look of a frame costs twice as much as each further one, so those that can wait go along with it.
        if due:
            due += soon
        else:
            postponed += [track for track in soon if track.seen]
        if unchanged and not hurry and t - self._rechecked_at > P.recheck_s * (1 if due else 3):
            self._rechecked_at, stalest = t, min(unchanged, key=looked_at.__getitem__)
            unchanged.remove(stalest)
            due.append(stalest)
        return Glance(unchanged, postponed, due, 1.0 if upheaval else changed / len(changes))

    def looked(self, frame: Frame, tracks: Sequence[Track], due: Sequence[Track]) -> None:
        """After the tracks have been brought up to this frame."""
        t = frame.t
        looked = [track for track in tracks if track.measured_at == t or track in due]
        still = [track for track in looked if (not track.moving if track.seen else t - track.seen_at > 2 * P.eager_s)]
        self._looked_at.update(dict.fromkeys(looked, t))
        for track in self._looked_at.keys() - tracks:
            del self._looked_at[track]
            looked.append(track)
        self._thumbnails.forget(track for track in looked if track not in still)
        self._thumbnails.take(frame, still)

    def _pressing(
        self, track: Track, change: float | None, ball: Track | None, tracks: Sequence[Track], t: float
    ) -> bool:
        if track is ball:
            return t - self._looked_at.get(track, -math.inf) > P.rolling_s or not _rolls_freely(track, tracks, t)
        if not track.confirmed:
            return True
        if not track.seen:
            return t - track.seen_at < P.eager_s
        if change is not None:
            return change > P.plain_change
        near_ball = ball is not None and math.dist(track.expected(t), ball.expected(t)) < P.near_mm
        return near_ball or t - track.left_at < P.eager_s or track.speed > P.fast_mm_s


def _rolls_freely(ball: Track, tracks: Sequence[Track], t: float) -> bool:
    if not (ball.seen and ball.moving and t - ball.left_at > 2 * P.eager_s and ball.speed < P.fast_mm_s):
        return False
    return all(not k.moving or math.dist(ball.place, k.place) > P.near_mm for k in tracks if k is not ball)
