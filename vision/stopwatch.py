"""Adds up the processor time that each stage takes."""

from __future__ import annotations

import time
from collections import defaultdict
from typing import ClassVar


class Stopwatch:
    enabled: ClassVar[bool] = False  # only `flickref bench` asks, and each reading of the clock is a system call

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._last = time.thread_time()

    def start(self) -> None:
        if self.enabled:
            self._last = time.thread_time()

    def lap(self, stage: str) -> None:
        """Put the time since the last lap down to a stage."""
        if self.enabled:
            now = time.thread_time()
            self.seconds[stage] += now - self._last
            self._last = now
