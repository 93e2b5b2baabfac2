"""The capture process's end of the pipes to the server."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable
from multiprocessing.connection import Connection
from queue import SimpleQueue

from service.capture.job_errors import JobErrors
from service.capture.messages import (
    CameraStatus,
    CaptureMessage,
    CapturePhase,
    CaptureRequest,
    FrameReport,
    PreviewPicture,
)
from service.recording.segments import TraceSegment, VideoSegment

BACKLOG = 128  # reports kept for a stalled server, about two seconds' worth; of older ones, see _keep_if_needed
MAX_KEPT_SEGMENTS = 40  # of footage, 20 s: about as long as the installed watchdog lets a server stall


class Outbox:
    """Sends messages and receives requests on threads of its own, so that a stalled server never blocks analysis."""

    def __init__(self, to_server: Connection, from_server: Connection) -> None:
        self._to_server, self._from_server = to_server, from_server
        self.requests: SimpleQueue[CaptureRequest | None] = SimpleQueue()
        self.errors = JobErrors()
        self._changed = threading.Condition()
        self._waiting: deque[CaptureMessage] = deque()
        self._kept: list[CaptureMessage] = []  # messages that overflowed the backlog and must still be sent
        self._phase: CapturePhase | None = None  # of the last report to leave the backlog
        self._encode: Callable[[], bytes] | None = None
        self._preview_wanted = False
        for job in (self._send, self._receive):
            threading.Thread(target=job, daemon=True).start()

    def post(self, message: CaptureMessage) -> None:
        with self._changed:
            self._waiting.append(message)
            if len(self._waiting) > BACKLOG:
                self._keep_if_needed(self._waiting.popleft())
            self._changed.notify()

    def _keep_if_needed(self, message: CaptureMessage) -> None:
        """Keep a message that overflows the backlog, unless a newer one makes it redundant.

        Facts, changes of phase, replies and the latest segments are kept. A report with only a position is not.
        """
        if isinstance(message, VideoSegment | TraceSegment):
            self._kept.append(message)
            if (
                len(segments := [n for n, each in enumerate(self._kept) if type(each) is type(message)])
                > MAX_KEPT_SEGMENTS
            ):
                del self._kept[segments[0]]
        if isinstance(message, VideoSegment | TraceSegment | CameraStatus):
            return
        if not isinstance(message, FrameReport) or message.facts or message.phase is not self._phase:
            self._kept.append(message)
        self._phase = message.phase if isinstance(message, FrameReport) else None

    def offer_preview(self, encode: Callable[[], bytes]) -> None:
        """Offer a preview picture. `encode` is called at most once, on another thread, if the server asks."""
        with self._changed:
            self._encode = encode
            self._changed.notify()

    def _send(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or (self._preview_wanted and self._encode))
                messages, encode = [*self._kept, *self._waiting], self._encode if self._preview_wanted else None
                self._waiting.clear()
                self._kept, self._phase = [], None
                if encode:
                    self._encode, self._preview_wanted = None, False
            for message in messages:
                self._deliver(message)
            if encode:
                self._deliver(PreviewPicture(encode()))

    def _deliver(self, message: CaptureMessage) -> None:
        with self.errors.logged("sending to the server"):
            try:
                self._to_server.send(message)
            except OSError:
                os._exit(0)

    def _receive(self) -> None:
        """Read the server's requests, of which None asks for a preview. Exit when the server's pipe closes."""
        while True:
            with self.errors.logged("reading the server's request"):
                try:
                    request = self._from_server.recv()
                except (EOFError, OSError):
                    os._exit(0)
                if request:
                    self.requests.put(request)
                    continue
                with self._changed:
                    self._preview_wanted = True
                    self._changed.notify()
