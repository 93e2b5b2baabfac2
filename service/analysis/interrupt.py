"""Turns Ctrl-C into a flag, so that work can stop at a safe point and keep what is done."""

from __future__ import annotations

import signal
import time
from typing import Any

SIGNALS = (signal.SIGINT, signal.SIGTERM)
DEBOUNCE_S = 1.0  # one request can arrive twice: from the terminal, and from a parent that passes it on


class InterruptFlag:
    """Sets `requested` on SIGINT or SIGTERM. A second signal before `acknowledge` interrupts at once."""

    def __init__(self) -> None:
        self.requested = self.ever_requested = False
        self._requested_at = -DEBOUNCE_S
        self._before: list[Any] = []

    def __enter__(self) -> InterruptFlag:
        self._before = [signal.getsignal(number) for number in SIGNALS]
        for number, before in zip(SIGNALS, self._before, strict=True):
            if before is not signal.SIG_IGN:
                signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *error: object) -> None:
        for number, before in zip(SIGNALS, self._before, strict=True):
            signal.signal(number, before)

    def acknowledge(self) -> None:
        self.requested = False

    def _on_signal(self, *signalled: object) -> None:
        if time.monotonic() - self._requested_at < DEBOUNCE_S:
            return
        if self.requested:
            raise KeyboardInterrupt
        self.requested = self.ever_requested = True
        self._requested_at = time.monotonic()
