"""Tells systemd that the table is up, and that it is still making progress."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

PINGS = 4  # in each of systemd's periods
STUCK_S = 15.0  # longer than any part waits when all is well


class Watchdog:
    """Pings systemd's watchdog while every part makes progress. It does nothing unless systemd has asked for it."""

    def __init__(self, progress: Sequence[Callable[[], float]], clock: Callable[[], float] = time.monotonic) -> None:
        """Each function in `progress` returns the uptime at which one part last made progress."""
        self._progress, self._clock = progress, clock
        path = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + path[1:] if path.startswith("@") else path
        self._every_s = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6 / PINGS
        self._pinged_at: float | None = None

    def tick(self) -> None:
        """Send READY, or a ping if one is due. Call it from the web server's event loop, so that is watched too."""
        now = self._clock()
        if self._pinged_at is None:
            self._pinged_at = now
            self._notify(b"READY=1")
        elif 0 < self._every_s <= now - self._pinged_at and all(now - at() < STUCK_S for at in self._progress):
            self._pinged_at = now
            self._notify(b"WATCHDOG=1")

    def _notify(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.setblocking(False)
                link.sendto(message, self._address)
