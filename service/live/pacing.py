"""Plays a file as a camera would deliver it: never early, and skipping frames when the machine cannot keep up."""

from __future__ import annotations

import time
from collections.abc import Callable

CATCH_UP_S = 0.25  # a lag this short is worked off without losing a frame
LONGEST_GAP_S = 0.1  # between the frames that are looked at, however late they are
SLIP_S = 1.0  # beyond this even skipping does not catch up, so the file plays slow instead


class Pacer:
    def __init__(
        self, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._zero: float | None = None
        self._last_t = 0.0
        self.dropped = 0

    def admit(self, t: float) -> bool:
        """Waits until the frame at this time is due. False if it should be skipped."""
        now = self._clock()
        if self._zero is None or now - self._zero - t > SLIP_S:
            self._zero = now - t
        late_s = now - self._zero - t
        if late_s < 0:
            self._sleep(-late_s)
        elif late_s > CATCH_UP_S and t - self._last_t < LONGEST_GAP_S:
            self.dropped += 1
            return False
        self._last_t = t
        return True
