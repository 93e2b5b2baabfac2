"""Turns Ctrl-C into a flag, so that work can stop at a safe point and keep what is done."""

from __future__ import annotations

import os
import signal
import time
from typing import Any

HANG_UP = getattr(signal, "SIGHUP", None)  # the terminal has closed; Windows has no such signal
SIGNALS = (signal.SIGINT, signal.SIGTERM, *filter(None, [HANG_UP]))
DEBOUNCE_S = 1.0  # one request can arrive twice: from the terminal, and from a parent that passes it on


class InterruptFlag:
    """Sets `requested` on SIGINT, SIGTERM or SIGHUP. A second before `acknowledge` interrupts at once."""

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

    def _on_signal(self, number: int, frame: object) -> None:
        if number == HANG_UP:  # printing to a closed terminal would raise an error
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        if time.monotonic() - self._requested_at < DEBOUNCE_S or (number == HANG_UP and self.ever_requested):
            return
        if self.requested:
            raise KeyboardInterrupt
        self.requested = self.ever_requested = True
        self._requested_at = time.monotonic()
