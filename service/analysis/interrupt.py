"""Ctrl-C as a request, so that work can end at a tidy point and keep what is done."""

from __future__ import annotations

import signal
import time
from typing import Any

SIGNALS = (signal.SIGINT, signal.SIGTERM)
ECHO_S = 1.0  # one request can arrive twice: from the terminal, and from a parent that passes it on


class InterruptFlag:
    """Asking again, before the first request has been met, interrupts at once."""

    def __init__(self) -> None:
        self.asked = self.ever_asked = False
        self._asked_at = -ECHO_S
        self._before: list[Any] = []

    def __enter__(self) -> InterruptFlag:
        self._before = [signal.getsignal(number) for number in SIGNALS]
        for number, before in zip(SIGNALS, self._before, strict=True):
            if before is not signal.SIG_IGN:
                signal.signal(number, self._ask)
        return self

    def __exit__(self, *error: object) -> None:
        for number, before in zip(SIGNALS, self._before, strict=True):
            signal.signal(number, before)

    def met(self) -> None:
        self.asked = False

    def _ask(self, *signalled: object) -> None:
        if time.monotonic() - self._asked_at < ECHO_S:
            return
        if self.asked:
            raise KeyboardInterrupt
        self.asked = self.ever_asked = True
        self._asked_at = time.monotonic()
