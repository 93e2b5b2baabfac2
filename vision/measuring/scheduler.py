"""Which pieces need a close-up in this frame. One costs more than a glance at all of them.

A moving piece waits while its filter predicts it well and it can meet nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from calibration import Camera, Table
from vision.events.trail import from_segment
from vision.frame import Frame
from vision.measuring.thumbnails import Thumbnails
from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.detection import BALL, KEEPER
from vision.values.occlusion import OcclusionMask

P = PARAMETERS.scheduling


class Glance(NamedTuple):
    unchanged: list[Track]  # in sight, and as they were
    postponed: list[Track]  # in sight a moment ago, and left for a later frame
    due: list[Track]
    changed_share: float


class MeasurementScheduler:
    def __init__(self, table: Table) -> None:
        self._thumbnails, self._pitch = Thumbnails(table.camera), table.pitch
        self._looked_at: dict[Track, float] = {}
        self._rechecked_at = self._glanced_at = -math.inf
        self._refuted: set[Track] = set()  # not found, though no hand was at their places

    def reaim(self, camera: Camera) -> None:
        self._thumbnails.reaim(camera)

    def glance(
        self, frame: Frame, tracks: Sequence[Track], ball: Track | None, occlusion: OcclusionMask, hurry: bool
    ) -> Glance:
        """While nothing moves, a fast camera's every second frame is passed over."""
        lull = not any(track.speed and track.seen for track in tracks) and all(
            track.confirmed or not track.seen for track in tracks
        )
        if lull and frame.t - self._glanced_at < P.slow_s and not (ball and occlusion.overlaps(ball.place)):
            return Glance(
                [k for k in tracks if k.seen and not k.moving], [k for k in tracks if k.seen and k.moving], [], 0.0
            )
        self._glanced_at = frame.t
        t, (changes, upheaval), looked_at = frame.t, self._thumbnails.changes(frame), self._looked_at
        unchanged, postponed, soon, due, changed = [], [], [], [], 0
        for track in tracks:
            change = changes.get(track) if track.confirmed else None
            if change is not None and change < 1:
                if track.seen and track.resting:
                    unchanged.append(track)
                elif t - looked_at[track] > (
                    PARAMETERS.tracking.rest_s / 2 if track.seen else P.lost_s if track in self._refuted else P.slow_s
                ):
                    due.append(track)  # it takes a close-up to say that it has come to rest, or shows again
                elif track.seen:
                    unchanged.append(track)
                continue
            changed += change is not None and track.seen
            if occlusion.covers(track.expected(t)) and not (track.seen and (track.kind == BALL or not track.resting)):
                continue
            if (
                (patience_s := self._patience(track, change, ball, tracks, t, occlusion))
                and hurry
                and track is not ball
            ):
                patience_s *= 2
            waited = t - looked_at.get(track, -math.inf)
            if waited >= patience_s:
                due.append(track)
            elif waited >= P.early_share * patience_s:
                soon.append(track)
            elif track.seen:
                postponed.append(track)
        # The first look of a frame costs twice as much as each further one, so those that can wait go along with it.
        if due:
            due += soon
        else:
            postponed += [track for track in soon if track.seen]
        if unchanged and not hurry and t - self._rechecked_at > P.recheck_s * (1 if due else 3):
            self._rechecked_at, stalest = (
                t,
                min(unchanged, key=lambda k: looked_at[k] - P.doubtful_s * (not k.last.plain)),
            )
            unchanged.remove(stalest)
            due.append(stalest)
        return Glance(unchanged, postponed, due, 1.0 if upheaval else changed / len(changes))

    def looked(self, frame: Frame, tracks: Sequence[Track], due: Sequence[Track], occlusion: OcclusionMask) -> None:
        """After the tracks have been brought up to this frame."""
        t = frame.t
        looked = [track for track in tracks if track.measured_at == t or track in due]
        still = [track for track in looked if track.seen and not track.moving]
        self._looked_at.update(dict.fromkeys(looked, t))
        for track in self._looked_at.keys() - tracks:
            del self._looked_at[track]
            looked.append(track)
        # A piece that is lost keeps its thumbnail, which shows when it is back in view.
        self._thumbnails.forget(track for track in looked if track.moving or track not in self._looked_at)
        self._thumbnails.take(frame, still)
        self._refuted = {
            k for k in (*self._refuted, *due) if not (k.seen or occlusion.overlaps(k.place)) and k in self._looked_at
        }

    def _patience(
        self,
        track: Track,
        change: float | None,
        ball: Track | None,
        tracks: Sequence[Track],
        t: float,
        occlusion: OcclusionMask,
    ) -> float:
        """How long after its last close-up a piece that has changed needs the next."""
        if not track.seen:
            uncovered = (
                track.missing_since is None and not occlusion.overlaps(track.place) and track not in self._refuted
            )
            return 0.0 if uncovered or t - track.seen_at < P.eager_s else P.glance_s if track is ball else P.lost_s
        if not track.confirmed:
            return 0.0
        if change is not None:
            if track is ball or (change > P.plain_change and any(_approaches(other, track) for other in tracks)):
                return 0.0
            at_hand = occlusion.overlaps(track.place)  # elsewhere it is most likely a shadow
            return (
                (P.slow_s if at_hand else P.glance_s)
                if change > P.plain_change
                else P.glance_s
                if at_hand
                else P.lost_s
            )
        if track.kind == KEEPER:
            near = ball is not None and math.dist(track.place, ball.place) < P.keeper_near_mm + ball.speed * P.glance_s
            return 0.0 if near else P.glance_s
        if t - track.left_at < (P.new_leg_s if track is ball else P.eager_s):  # its new leg is not known yet
            return 0.0
        looked_s = t - self._looked_at.get(track, t)
        if track.spread(t + P.frame_s) > P.most_spread_mm or self._meets_within(
            track, ball, tracks, looked_s + P.horizon_s
        ):
            return 0.0 if track.speed > P.slow_mm_s else P.slow_s
        return P.glance_s

    def _meets_within(self, track: Track, ball: Track | None, tracks: Sequence[Track], seconds: float) -> bool:
        """Whether it could reach another piece by then, or if it is the ball, a boundary line or the goal mouth."""
        (x, y), velocity = track.place, track.velocity
        if track is ball:
            ahead = complex(x, y) + velocity * (seconds + P.lob_s * (track.speed > PARAMETERS.height.grounded_mm_s))
            beyond = max(abs(ahead.real) - self._pitch.length_mm / 2, abs(ahead.imag) - self._pitch.width_mm / 2)
            if beyond > -P.near_mm / 2:
                return True
        for other in tracks:
            closing = velocity - other.velocity * other.seen
            if closing and math.dist(other.place, (x, y)) < P.near_mm + abs(closing) * max(seconds, P.eager_s):
                apart = complex(other.place[0] - x, other.place[1] - y)
                if track is ball:  # a slight glance shows only in the sightings that follow it
                    if from_segment(apart, -closing * P.eager_s, closing * seconds) < P.near_mm:
                        return True
                elif (apart / closing).real > 0 and from_segment(apart, 0j, closing * seconds) < P.near_mm:
                    return True
        return False


def _approaches(other: Track, track: Track) -> bool:
    return other.speed > 0 and math.dist(other.place, track.place) < P.near_mm + other.speed * P.glance_s
