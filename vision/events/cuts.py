"""Finds a cut in the film: between two frames, pieces have moved as nothing on a table can."""

from __future__ import annotations

import math

from rules.values.pitch import Pitch
from vision.events.trajectory import TrackSample, Trajectory, speed
from vision.parameters import PARAMETERS

P = PARAMETERS.cuts


class CutDetector:
    def __init__(self, pitch: Pitch) -> None:
        self._pitch = pitch
        self._jumps: dict[int | None, float] = {}  # when each piece that has jumped was last seen before that
        self._slid_at = -math.inf  # when a figure was last seen on its way

    @property
    def undecided_from(self) -> float:
        return min(self._jumps.values(), default=math.inf)

    def observe(self, piece: int | None, path: Trajectory) -> None:
        """Note whether a piece has jumped. Call it after each new sample of a piece that is not at rest."""
        if len(path.samples) < 3:
            return
        earlier, before, after, later = [path.samples[0], *path.samples[-4:]][-4:]
        if piece is not None and later.moved_from(after) and later.follows(after) and after.moved_from(before):
            self._slid_at = later.t
        gap, distance = after.t - before.t, after.apart(before)
        if distance < P.least_jump_mm or gap > P.found_within_s or not later.follows(after):
            return
        fastest = max(0.0 if before.resting else speed(earlier, before), speed(after, later))
        explained = P.speed_ratio * fastest * gap + P.most_friction_mm_s2 * gap**2 / 2
        if distance > explained + P.least_jump_mm and not (piece is None and self._was_shot(before, after, later)):
            self._jumps[piece] = before.t

    def _was_shot(self, before: TrackSample, after: TrackSample, later: TrackSample) -> bool:
        """Return whether a jump is a hard shot, which the net or the barrier stops within a frame or two."""
        beyond = max(
            abs(later.place.real) - self._pitch.length_mm / 2, abs(later.place.imag) - self._pitch.width_mm / 2
        )
        return beyond > 0 and later.moved_from(after) and speed(before, after) < PARAMETERS.association.top_ball_mm_s

    def cut_at(self, t: float) -> float | None:
        """Return the time of the last frame before a cut, if two pieces jumped, or the ball did with no striker."""
        if not self._jumps:
            return None
        self._jumps = {piece: at for piece, at in self._jumps.items() if t - at < P.found_within_s + P.same_frame_s}
        latest = max(self._jumps.values(), default=0.0)
        if (
            (ball_at := self._jumps.get(None)) is not None
            and t - ball_at > P.found_within_s / 2
            and self._slid_at < ball_at
        ):
            return ball_at
        return latest if sum(latest - at < P.same_frame_s for at in self._jumps.values()) >= P.jumps else None
