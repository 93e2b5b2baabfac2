"""The times of a video's pictures."""

from __future__ import annotations


class FrameClock:
    """Times pictures in seconds from a file's first one. Times always rise, even where recordings were joined."""

    def __init__(self, fps: float) -> None:
        self._step = 1 / fps
        self._origin: float | None = None
        self.now = -self._step

    def tick(self, stamp_s: float | None) -> float:
        """Return the time of the next picture, from its timestamp if it has one."""
        t = self.now + self._step
        if stamp_s is not None:
            if self._origin is None or stamp_s - self._origin <= self.now:
                self._origin = stamp_s - t
            t = stamp_s - self._origin
        self.now = t
        return t
