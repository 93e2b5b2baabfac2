"""Load shedding: which work a hot or overloaded table gives up, and in which order. Analysis goes last."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from service.capture.messages import CaptureStats, Shed

WINDOW_S = 1.0
LATE_S = 0.1  # from a frame's arrival to its analysis. A shot may cost this once; a second of it is overload
MAX_UNENCODED_SHARE = 0.2  # of a second's frames. A shot may cost the encoder a few; more is overload
RECOVERY_S = 10.0  # without overload, before each kind of work is resumed
SHED_FROM_C = {Shed.PICTURE: 76.0, Shed.HALF_THE_FILM: 79.0, Shed.FILM: 82.0}  # a Pi slows itself from 80
HYSTERESIS_C = 3.0
ORDER = [*SHED_FROM_C]


class LoadShedder:
    """Decides once a second what to shed, from the delay, the dropped frames and the temperature."""

    def __init__(self, temperature_c: Callable[[], float | None]) -> None:
        self._temperature_c = temperature_c
        self._load_level = self._heat_level = 0  # how many kinds of work in ORDER are shed
        self._window_start: float | None = None
        self._load_changed_at = 0.0
        self._lags: list[float] = []
        self._dropped, self._unencoded, self._steady = 0, 0, True
        self.capture_stats = CaptureStats()

    def sheds(self, what: Shed) -> bool:
        return what in self.capture_stats.shed

    def update(self, now: float, lag_s: float, dropped: int, unencoded: int, steady: bool) -> None:
        """Record one analysed frame.

        `dropped` and `unencoded` are running totals. A second that is not `steady` never counts as overload, because a
        refit after a knock is slow on any machine.
        """
        self._window_start = now if self._window_start is None else self._window_start
        self._lags.append(lag_s)
        self._steady &= steady
        if (window_s := now - self._window_start) < WINDOW_S:
            return
        lags, self._lags = sorted(self._lags), []
        median_s, dropping = lags[len(lags) // 2], self._steady and dropped - self._dropped > len(lags) // 20
        if dropping or (self._steady and median_s > LATE_S):
            self._load_level, self._load_changed_at = (
                len(ORDER) if dropping else min(self._load_level + 1, len(ORDER)),
                now,
            )
        elif self._steady and unencoded - self._unencoded > MAX_UNENCODED_SHARE * len(lags):
            # Analysis keeps up, so encoding need not stop: shed at most every second frame.
            halved = ORDER.index(Shed.HALF_THE_FILM) + 1
            self._load_level, self._load_changed_at = max(self._load_level, min(self._load_level + 1, halved)), now
        elif self._load_level and now - self._load_changed_at >= RECOVERY_S:
            self._load_level, self._load_changed_at = self._load_level - 1, now
        heat = self._temperature_c() or 0.0
        self._heat_level = sum(
            heat >= SHED_FROM_C[each] - HYSTERESIS_C * (n < self._heat_level) for n, each in enumerate(ORDER)
        )
        shed = (*ORDER[: max(self._load_level, self._heat_level)], *[Shed.FRAMES] * dropping)
        cause: Literal["heat", "load"] = "heat" if self._heat_level >= self._load_level else "load"
        self.capture_stats = CaptureStats(
            round(len(lags) / window_s, 1), round(1000 * median_s), shed, cause if shed else None
        )
        self._window_start, self._dropped, self._unencoded, self._steady = now, dropped, unencoded, steady
