"""Chooses which pieces get a close-up in each frame, since one costs more than checking all the thumbnails. A moving
piece waits while its filter predicts it well and it can hit nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from calibration import Camera, Table
from vision.events.trajectory import from_segment
from vision.frame import Frame
from vision.measuring.thumbnails import Thumbnails
from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.detection import BALL, KEEPER
from vision.values.occlusion import OcclusionMask

P = PARAMETERS.scheduling


class MeasurementPlan(NamedTuple):
    unchanged: list[Track]  # in sight, and as they were
    postponed: list[Track]  # in sight a moment ago, and left for a later frame
    due: list[Track]
    changed_share: float
    skipped: bool = False  # nothing was moving, so this frame was not looked at


class MeasurementScheduler:
    def __init__(self, table: Table) -> None:
        self._thumbnails, self._pitch = Thumbnails(table.camera), table.pitch
        self._measured_at: dict[Track, float] = {}
        self._rechecked_at = self._planned_at = -math.inf
        self._refuted: set[Track] = set()  # not found, though no hand was at their places
        self._misleading: set[Track] = set()  # those of them whose thumbnails were unchanged even then

    def set_pose(self, camera: Camera) -> None:
        self._thumbnails.set_pose(camera)

    def plan(
        self, frame: Frame, tracks: Sequence[Track], ball: Track | None, occlusion: OcclusionMask, hurry: bool
    ) -> MeasurementPlan:
        """Sort the tracks into unchanged, postponed and due. While nothing moves, some frames are skipped."""
        all_still = not any(track.speed and track.seen for track in tracks) and all(
            track.confirmed or not track.seen for track in tracks
        )
        if all_still and frame.t - self._planned_at < P.slow_s and not (ball and occlusion.overlaps(ball.place)):
            seen = [track for track in tracks if track.seen]
            return MeasurementPlan([k for k in seen if not k.moving], [k for k in seen if k.moving], [], 0.0, True)
        self._planned_at = frame.t
        t, (changes, mostly_changed), measured_at = frame.t, self._thumbnails.changes(frame), self._measured_at
        unchanged, postponed, soon, due, changed = [], [], [], [], 0
        for track in tracks:
            change = changes.get(track) if track.confirmed else None
            if change is not None and change < 1:
                if track.seen and track.resting:
                    unchanged.append(track)
                elif t - measured_at[track] > self._confirming_wait_s(track):
                    due.append(track)
                    self._misleading.add(track)  # unless it is found
                elif track.seen:
                    unchanged.append(track)
                continue
            changed += change is not None and track.seen
            if occlusion.covers(track.expected(t)) and not (track.seen and (track.kind == BALL or not track.resting)):
                continue
            wait_s = self._longest_wait_s(track, change, ball, tracks, t, occlusion)
            if hurry and track is not ball:
                wait_s *= 2
            waited = t - measured_at.get(track, -math.inf)
            if waited >= wait_s:
                due.append(track)
            elif waited >= P.early_share * wait_s:
                soon.append(track)
            elif track.seen:
                postponed.append(track)
        # The first look of a frame costs twice as much as each further one, so those that can wait go along with it.
        if due:
            due += soon
        else:
            postponed += [track for track in soon if track.seen]
        if unchanged and not hurry and t - self._rechecked_at > P.recheck_s * (1 if due else 3):
            self._rechecked_at = t
            stalest = min(unchanged, key=lambda k: measured_at[k] - P.doubtful_s * (not k.last.plain))
            unchanged.remove(stalest)
            due.append(stalest)
        return MeasurementPlan(unchanged, postponed, due, 1.0 if mostly_changed else changed / len(changes))

    def mark_measured(
        self, frame: Frame, tracks: Sequence[Track], due: Sequence[Track], occlusion: OcclusionMask
    ) -> None:
        """Record which tracks were measured, and renew their thumbnails. Call it after the tracks are updated."""
        t = frame.t
        mark_measured = [track for track in tracks if track.measured_at == t or track in due]
        still = [track for track in mark_measured if track.seen and not track.moving]
        self._measured_at.update(dict.fromkeys(mark_measured, t))
        for track in self._measured_at.keys() - tracks:
            del self._measured_at[track]
            mark_measured.append(track)
        # A piece that is lost keeps its thumbnail, which shows when it is back in view.
        self._thumbnails.forget(track for track in mark_measured if track.moving or track not in self._measured_at)
        self._thumbnails.take(frame, still)
        self._refuted = {
            k for k in (*self._refuted, *due) if not (k.seen or occlusion.overlaps(k.place)) and k in self._measured_at
        }
        self._misleading &= self._refuted

    def _confirming_wait_s(self, track: Track) -> float:
        """Return the wait for the close-up that says that an unchanged piece has come to rest, or shows again."""
        return PARAMETERS.tracking.rest_s / 2 if track.seen else P.lost_s if track in self._misleading else P.slow_s

    def _longest_wait_s(
        self,
        track: Track,
        change: float | None,
        ball: Track | None,
        tracks: Sequence[Track],
        t: float,
        occlusion: OcclusionMask,
    ) -> float:
        """Return how long after its last close-up a piece that has changed needs the next."""
        if not track.seen:
            uncovered = (
                track.missing_since is None and not occlusion.overlaps(track.place) and track not in self._refuted
            )
            return 0.0 if uncovered or t - track.seen_at < P.eager_s else P.idle_s if track is ball else P.lost_s
        if not track.confirmed:
            return 0.0
        if change is not None:
            if track is ball or (change > P.plain_change and any(_approaches(other, track) for other in tracks)):
                return 0.0
            at_hand = occlusion.overlaps(track.place)  # elsewhere it is most likely a shadow
            if change > P.plain_change:
                return P.slow_s if at_hand else P.idle_s
            return P.idle_s if at_hand else P.lost_s
        if track.kind == KEEPER:
            near = ball is not None and math.dist(track.place, ball.place) < P.keeper_near_mm + ball.speed * P.idle_s
            return 0.0 if near else P.idle_s
        if track.speed > P.slow_mm_s and track.last.smeared:  # its velocity is too rough to wait on
            return 0.0
        if t - track.left_at < (P.new_leg_s if track is ball else P.eager_s):  # its new leg is not known yet
            return 0.0
        waited_s = t - self._measured_at.get(track, t)
        if track.predicted_sigma(t + P.frame_s) > P.most_sigma_mm or self._meets_within(
            track, ball, tracks, waited_s + P.horizon_s
        ):
            return 0.0 if track.speed > P.slow_mm_s else P.slow_s
        return P.idle_s

    def _meets_within(self, track: Track, ball: Track | None, tracks: Sequence[Track], seconds: float) -> bool:
        """Return whether a piece could reach another in this time or, if it is the ball, a boundary line or a rod."""
        (x, y), velocity = track.place, track.velocity
        if track is ball:
            ahead = complex(x, y) + velocity * (seconds + P.lob_s * (track.speed > PARAMETERS.height.grounded_mm_s))
            beyond = max(abs(ahead.real) - self._pitch.length_mm / 2, abs(ahead.imag) - self._pitch.width_mm / 2)
            from_goal = math.hypot(abs(x) - self._pitch.length_mm / 2, y)
            if beyond > -P.near_mm / 2 or from_goal < P.rod_mm:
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
    return other.speed > 0 and math.dist(other.place, track.place) < P.near_mm + other.speed * P.idle_s
