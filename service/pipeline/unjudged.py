"""Lists the stretches in which the pipeline could not judge."""

from __future__ import annotations

from rules.values.position import Position
from service.sources.stretches import UnjudgedReason, UnjudgedStretch

# Shorter ones are not listed. A hand hides the ball at most flicks, and vision reasons across that.
SHORTEST_S = {UnjudgedReason.NO_PITCH: 0.0, UnjudgedReason.CAMERA: 0.2, UnjudgedReason.BALL: 3.0}
MERGE_WITHIN_S = 1.0  # two of a kind that are nearer than this are one


class UnjudgedTracker:
    """Collects the stretches with no pitch, a moving camera or no ball in sight, and the cuts."""

    def __init__(self) -> None:
        self._ended: list[UnjudgedStretch] = []
        self._cuts: list[UnjudgedStretch] = []
        self._reason: UnjudgedReason | None = None
        self._since_s = 0.0

    def update(self, t: float, position: Position | None) -> None:
        reason: UnjudgedReason | None
        if position is None:
            reason = UnjudgedReason.NO_PITCH
        elif not position.steady:
            reason = UnjudgedReason.CAMERA
        else:
            reason = None if position.ball and position.ball.seen else UnjudgedReason.BALL
        if reason is not self._reason:
            self._close(self._ended, t)
            self._reason, self._since_s = reason, t

    def add_cut(self, t: float) -> None:
        self._cuts.append(UnjudgedStretch(t, t, UnjudgedReason.CUT))

    def until(self, t: float) -> list[UnjudgedStretch]:
        """Return the stretches so far, with any that is still open ending at `t`."""
        stretches = [*self._ended]
        self._close(stretches, t)
        return stretches + self._cuts

    def _close(self, stretches: list[UnjudgedStretch], t: float) -> None:
        if self._reason and t - self._since_s > SHORTEST_S[self._reason]:
            last = stretches[-1] if stretches else None
            joined = last and last.reason is self._reason and self._since_s - (last.to_s or 0) < MERGE_WITHIN_S
            stretches.append(UnjudgedStretch(stretches.pop().from_s if joined else self._since_s, t, self._reason))
