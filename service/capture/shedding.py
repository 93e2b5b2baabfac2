"""What a hot or overloaded table gives up, and in which order. Analysis is the last."""

from __future__ import annotations

from collections.abc import Callable

from service.capture.messages import CaptureStats, Shed

WINDOW_S = 1.0
LATE_S = 0.1  # from a frame's arrival to its analysis. A shot may cost this once; a second of it is overload
LOST_FILM = 0.2  # of a second's frames. A shot may cost the film a few; more, and it cannot keep up
CALM_S = 10.0  # before each thing is taken up again
FROM_C = {Shed.PICTURE: 76.0, Shed.HALF_THE_FILM: 79.0, Shed.FILM: 82.0}  # a Pi slows itself from 80
COOLER_C = 3.0
ORDER = [*FROM_C]


class LoadShedder:
    def __init__(self, temperature_c: Callable[[], float | None]) -> None:
        self._temperature_c = temperature_c
        self._for_load = self._for_heat = 0  # how many of ORDER
        self._since: float | None = None
        self._strained_at = 0.0
        self._lags: list[float] = []
        self._dropped, self._unfilmed, self._fair = 0, 0, True
        self.capture_stats = CaptureStats()

    def sheds(self, what: Shed) -> bool:
        return what in self.capture_stats.shed

    def note(self, now: float, lag_s: float, dropped: int, unfilmed: int, steady: bool) -> None:
        """For every frame analysed. A refit after a knock is slow on any machine, so it does not count."""
        self._since = now if self._since is None else self._since
        self._lags.append(lag_s)
        self._fair &= steady
        if (window_s := now - self._since) < WINDOW_S:
            return
        lags, self._lags = sorted(self._lags), []
        middle_s, thinned = lags[len(lags) // 2], self._fair and dropped - self._dropped > len(lags) // 20
        if thinned or (self._fair and middle_s > LATE_S):
            self._for_load, self._strained_at = len(ORDER) if thinned else min(self._for_load + 1, len(ORDER)), now
        elif self._fair and unfilmed - self._unfilmed > LOST_FILM * len(lags):
            # Analysis keeps up, so there is no call to stop the film: half of it, evenly, is the most to give up.
            halved = ORDER.index(Shed.HALF_THE_FILM) + 1
            self._for_load, self._strained_at = max(self._for_load, min(self._for_load + 1, halved)), now
        elif self._for_load and now - self._strained_at >= CALM_S:
            self._for_load, self._strained_at = self._for_load - 1, now
        heat = self._temperature_c() or 0.0
        self._for_heat = sum(heat >= FROM_C[each] - COOLER_C * (n < self._for_heat) for n, each in enumerate(ORDER))
        shed = (*ORDER[: max(self._for_load, self._for_heat)], *[Shed.FRAMES] * thinned)
        why = None if not shed else "heat" if self._for_heat >= self._for_load else "load"
        self.capture_stats = CaptureStats(round(len(lags) / window_s, 1), round(1000 * middle_s), shed, why)
        self._since, self._dropped, self._unfilmed, self._fair = now, dropped, unfilmed, steady
