"""Times for frames that bring none."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

KNOWN_FROM = 5  # arrivals
REMEMBERED = 30
PULL = 0.1  # towards each arrival
GAP_PERIODS = 4  # a frame that is later than this follows a gap, not a delay


class Arrivals:
    """Cameras expose evenly, and their frames arrive in bunches. Taken as they come, a rolling ball would leap."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._seen: deque[float] = deque(maxlen=REMEMBERED)
        self._t = 0.0

    def tick(self) -> float:
        now, seen = self._clock(), self._seen
        period = (seen[-1] - seen[0]) / (len(seen) - 1) if len(seen) >= KNOWN_FROM else 0.0
        late = now - self._t - period
        if period and late < GAP_PERIODS * period:
            self._t += max(period + PULL * late, period / 2)
        else:
            if period:
                seen.clear()
            self._t = max(now, self._t + 1e-3)
        seen.append(now)
        return self._t
