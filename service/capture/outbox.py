"""The capture process's end of the pipes. Posting never waits, whatever the server is doing."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable
from multiprocessing.connection import Connection
from queue import SimpleQueue

from service.capture.messages import (
    CameraStatus,
    CaptureMessage,
    CapturePhase,
    CaptureRequest,
    FrameReport,
    PreviewPicture,
)
from service.recording.segments import TraceSegment, VideoSegment

BACKLOG = 128  # reports kept for a stalled server, about two seconds' worth; older ones only if they bring news
MAX_KEPT_SEGMENTS = 40  # of footage, 20 s: about as long as the installed watchdog lets a server stall


class Outbox:
    def __init__(self, to_server: Connection, from_server: Connection) -> None:
        self._to_server, self._from_server = to_server, from_server
        self.requests: SimpleQueue[CaptureRequest | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._waiting: deque[CaptureMessage] = deque()
        self._news: list[CaptureMessage] = []  # older than all that is waiting
        self._phase: CapturePhase | None = None  # of the last report to leave the backlog
        self._encode: Callable[[], bytes] | None = None
        self._picture_wanted = False
        for job in (self._send, self._listen):
            threading.Thread(target=job, daemon=True).start()

    def post(self, message: CaptureMessage) -> None:
        with self._changed:
            self._waiting.append(message)
            if len(self._waiting) > BACKLOG:
                self._retire(self._waiting.popleft())
            self._changed.notify()

    def _retire(self, message: CaptureMessage) -> None:
        """A newer position replaces an older one, but nothing replaces a fact, or the start of a playing."""
        if isinstance(message, VideoSegment | TraceSegment):
            self._news.append(message)
            if len(runs := [n for n, each in enumerate(self._news) if type(each) is type(message)]) > MAX_KEPT_SEGMENTS:
                del self._news[runs[0]]
        if isinstance(message, VideoSegment | TraceSegment | CameraStatus):
            return
        if not isinstance(message, FrameReport) or message.facts or message.phase is not self._phase:
            self._news.append(message)
        self._phase = message.phase if isinstance(message, FrameReport) else None

    def offer_picture(self, encode: Callable[[], bytes]) -> None:
        """`encode` is called at most once, on another thread, and only if the server asks for a picture."""
        with self._changed:
            self._encode = encode
            self._changed.notify()

    def _send(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or (self._picture_wanted and self._encode))
                messages, encode = [*self._news, *self._waiting], self._encode if self._picture_wanted else None
                self._waiting.clear()
                self._news, self._phase = [], None
                if encode:
                    self._encode, self._picture_wanted = None, False
            try:
                for message in messages:
                    self._to_server.send(message)
                if encode:
                    self._to_server.send(PreviewPicture(encode()))
            except OSError:
                os._exit(0)

    def _listen(self) -> None:
        """None asks for a picture. The pipe closes when the server dies, however it dies."""
        while True:
            try:
                capture_request = self._from_server.recv()
            except (EOFError, OSError):
                os._exit(0)
            if capture_request:
                self.requests.put(capture_request)
                continue
            with self._changed:
                self._picture_wanted = True
                self._changed.notify()
