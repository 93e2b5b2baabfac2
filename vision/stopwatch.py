"""Adds up the processor time that each stage takes."""

from __future__ import annotations

import time
from collections import defaultdict


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._last = time.thread_time()

    def start(self) -> None:
        self._last = time.thread_time()

    def lap(self, stage: str) -> None:
        """Puts the time since the last lap down to a stage."""
        now = time.thread_time()
        self.seconds[stage] += now - self._last
        self._last = now
