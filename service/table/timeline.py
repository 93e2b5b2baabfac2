"""A match's own time. It follows the frames while they come, and the machine's uptime while they do not.

The wall clock is never read: a Pi's may be wrong, or jump.
"""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cache
from pathlib import Path

from rules.values.facts import Fact, Flick, Placed, Rest, Touch
from rules.values.position import Position

STALL_S = 1.5  # frames may be this late before time goes on without them


@cache
def boot() -> str | None:
    """Return the id of this boot, or None if the system has none. Uptimes compare only within one boot."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return None


class Timeline:
    def __init__(self, t: float = 0.0, uptime: float | None = None) -> None:
        self._t, self._uptime = t, time.monotonic() if uptime is None else uptime
        self._latest = t
        self.offset: float | None = None  # from the frames' time to the match's; None until a source's first frame

    def now(self) -> float:
        return self.reading()[0]

    def reading(self) -> tuple[float, float]:
        """Return the match's time and the uptime from one reading: a pause between two would be lost at a restart."""
        uptime = time.monotonic()
        self._latest = max(self._latest, self._t + uptime - self._uptime)
        return self._latest, uptime

    @property
    def stalled(self) -> bool:
        """Whether frames have stopped coming."""
        return self.offset is None or time.monotonic() - self._uptime > STALL_S

    def follow(self, frame_t: float, uptime: float) -> None:
        """Set the match's time from a frame, which was taken at `uptime`."""
        expected = self._t + uptime - self._uptime
        if self.offset is None or expected - (frame_t + self.offset) > STALL_S:  # a file that was held
            self.offset = expected - frame_t
        self._t, self._uptime = frame_t + self.offset, uptime

    def position(self, position: Position) -> Position:
        """Return a position in the match's time."""
        return replace(position, t=position.t + (self.offset or 0.0))

    def fact(self, fact: Fact) -> Fact:
        """Return a fact in the match's time."""
        t = fact.t + (self.offset or 0.0)
        if isinstance(fact, Flick):
            return replace(fact, t=t, before=self.position(fact.before))
        if isinstance(fact, Touch | Rest | Placed):
            return replace(fact, t=t, position=self.position(fact.position))
        return replace(fact, t=t)
