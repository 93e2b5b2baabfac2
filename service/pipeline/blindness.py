"""Lists the stretches in which the pipeline could not judge."""

from __future__ import annotations

from rules.values.position import Position
from service.media.stretches import Reason, Stretch

# Shorter ones are not listed. A hand hides the ball at most flicks, and vision reasons across that.
SHORTEST_S = {Reason.NO_PITCH: 0.0, Reason.CAMERA: 0.2, Reason.BALL: 3.0}
JOINED_S = 1.0  # two of a kind that are nearer than this are one


class Blindness:
    def __init__(self) -> None:
        self._ended: list[Stretch] = []
        self._cuts: list[Stretch] = []
        self._reason: Reason | None = None
        self._since_s = 0.0

    def note(self, t: float, position: Position | None) -> None:
        reason: Reason | None
        if position is None:
            reason = Reason.NO_PITCH
        elif not position.steady:
            reason = Reason.CAMERA
        else:
            reason = None if position.ball and position.ball.seen else Reason.BALL
        if reason is not self._reason:
            self._close(self._ended, t)
            self._reason, self._since_s = reason, t

    def note_cut(self, t: float) -> None:
        self._cuts.append(Stretch(t, t, Reason.CUT))

    def until(self, t: float) -> list[Stretch]:
        stretches = [*self._ended]
        self._close(stretches, t)
        return stretches + self._cuts

    def _close(self, stretches: list[Stretch], t: float) -> None:
        if self._reason and t - self._since_s > SHORTEST_S[self._reason]:
            last = stretches[-1] if stretches else None
            joined = last and last.reason is self._reason and self._since_s - (last.to_s or 0) < JOINED_S
            stretches.append(Stretch(stretches.pop().from_s if joined else self._since_s, t, self._reason))
