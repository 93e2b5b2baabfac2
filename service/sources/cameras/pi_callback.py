"""Takes every frame from picamera2 in its callback.

Its capture calls keep only the newest finished frame, however many buffers there are, so with them any pause longer
than a frame's period would lose frames.
"""

from __future__ import annotations

import threading
from collections import deque
from typing import Any, NamedTuple

from service.sources.cameras.exposure import Controls
from vision.frame import Pixels

MAX_WAITING = 12  # 0.2 s and 54 MB of Module 3's frames. Beyond this the oldest is lost


class CopiedRequest(NamedTuple):
    """A frame's buffer and metadata, which outlast libcamera's request."""

    array: Pixels
    metadata: dict[str, Any]


class FrameCallback:
    """picamera2 calls this on its own thread for every frame. Another thread takes the frames in order."""

    def __init__(self, camera: Any) -> None:
        self._camera = camera
        self._changed = threading.Condition()
        self._controls: Controls = {}
        self._error: Exception | None = None
        self.waiting: deque[CopiedRequest] = deque(maxlen=MAX_WAITING)

    def __call__(self, request: Any) -> None:
        with self._changed:
            controls, self._controls = self._controls, {}
        try:
            if controls:
                self._camera.set_controls(controls)
            self.waiting.append(CopiedRequest(request.make_array("main"), request.get_metadata()))
        except Exception as error:  # raised here, it would end picamera2's thread, and stopping would then hang
            self._error = error
        with self._changed:
            self._changed.notify()

    def set_controls(self, controls: Controls) -> None:
        """Have the next call set these. Set from another thread, they are lost if a request is being recycled."""
        with self._changed:
            self._controls |= controls

    def take(self, timeout_s: float) -> CopiedRequest:
        """Return the oldest waiting frame. Raise TimeoutError if none comes: libcamera reports no stall itself."""
        with self._changed:
            if not self._changed.wait_for(lambda: self.waiting or self._error, timeout_s):
                raise TimeoutError
        if self._error:
            raise self._error
        return self.waiting.popleft()
