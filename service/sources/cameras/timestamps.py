"""Timestamps for camera frames that have none, or none that can be trusted."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

MIN_ARRIVALS = 5  # to estimate the frame period
WINDOW = 30  # arrivals in the ring buffer
GAIN = 0.1  # the share of an arrival's lateness that is added to its time
GAP_PERIODS = 4  # a frame that is later than this follows a gap, not a delay
MAX_LEAD_S = 1.5  # more than a stream hands over at once as it opens
MAX_CLOCK_DRIFT = 1e-4  # how much slower than this machine's a camera's clock may run


class ArrivalSmoother:
    """Estimates evenly spaced capture times from arrival times.

    A camera exposes evenly, but its frames arrive in bursts. Timed by arrival, a rolling ball would seem to jump.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._arrivals: deque[float] = deque(maxlen=WINDOW)
        self._t = 0.0

    def tick(self) -> float:
        """Return the estimated time of the frame that has just arrived."""
        now, arrivals = self._clock(), self._arrivals
        period = (arrivals[-1] - arrivals[0]) / (len(arrivals) - 1) if len(arrivals) >= MIN_ARRIVALS else 0.0
        late = now - self._t - period
        if period and late < GAP_PERIODS * period:
            self._t += max(period + GAIN * late, period / 2)
        else:
            if period:
                arrivals.clear()
            self._t = max(now, self._t + 1e-3)
        arrivals.append(now)
        return self._t


class StreamClock:
    """Times a stream's frames from 0 by its own timestamps, or by arrival where those are missing or jump.

    The match clock follows these times, so they must keep step with this machine.
    """

    def __init__(self) -> None:
        self._last: tuple[float | None, float] | None = None
        self._t = self._lead_s = self.lag_s = 0.0

    def tick(self, stamp: float | None, arrived: float) -> float:
        """Return a frame's time, and update `lag_s`, which is how far the stream has fallen behind."""
        if self._last:
            passed_s = step_s = max(arrived - self._last[1], 1e-3)
            if stamp is not None and self._last[0] is not None and stamp > self._last[0]:
                stated_s = stamp - self._last[0]
                step_s = stated_s if self._lead_s + stated_s - passed_s < MAX_LEAD_S else passed_s
            self._t += step_s
            self._lead_s += step_s - passed_s
            self.lag_s = max(self.lag_s + passed_s * (1 - MAX_CLOCK_DRIFT) - step_s, 0.0)
        self._last = stamp, arrived
        return self._t
