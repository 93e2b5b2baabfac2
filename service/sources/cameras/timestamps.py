"""Times for frames that bring none, or none to trust."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

KNOWN_FROM = 5  # arrivals
REMEMBERED = 30
PULL = 0.1  # towards each arrival
GAP_PERIODS = 4  # a frame that is later than this follows a gap, not a delay
MOST_LEAD_S = 1.5  # more than a stream hands over at once as it opens
MAX_CLOCK_DRIFT = 1e-4  # how much slower than this machine's a camera's clock may run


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


class Stamps:
    """A stream's own times, from 0, for as long as they keep step with this machine. The match clock follows them."""

    def __init__(self) -> None:
        self._last: tuple[float | None, float] | None = None
        self._t = self._lead_s = self.lag_s = 0.0

    def tick(self, stamp: float | None, arrived: float) -> float:
        if self._last:
            passed_s = step_s = max(arrived - self._last[1], 1e-3)
            if stamp is not None and self._last[0] is not None and stamp > self._last[0]:
                stated_s = stamp - self._last[0]
                step_s = stated_s if self._lead_s + stated_s - passed_s < MOST_LEAD_S else passed_s
            self._t += step_s
            self._lead_s += step_s - passed_s
            self.lag_s = max(self.lag_s + passed_s * (1 - MAX_CLOCK_DRIFT) - step_s, 0.0)
        self._last = stamp, arrived
        return self._t
