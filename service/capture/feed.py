"""Takes a camera's frames as they come, on a thread of its own, and notices when they stop."""

from __future__ import annotations

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing

from service.capture.frame_queue import FrameQueue
from service.failures import CameraLost
from service.sources.cameras.arrivals import CREEP
from service.sources.source import SILENCE_S
from vision.frame import Frame

GRACE_S = 0.3  # so that a camera which can name its own fault does so first
GOODBYE_S = 1.0  # for a camera to stop, which a hung one never does
LEARNT_FROM = 8  # frames, before a gap is counted


class Feed:
    def __init__(self, frames: Generator[Frame, None, None]) -> None:
        self._frames, self._queue, self._changed = frames, FrameQueue(), threading.Condition()
        self._error: BaseException | None = None
        self._closed = False
        self._heard_at, self._zero = time.monotonic(), float("inf")  # the second is the uptime at the frames' time 0
        self._last_t, self._period_s, self._count, self._skipped = 0.0, 0.0, 0, 0
        self._thread = threading.Thread(target=self._read, name="feed", daemon=True)
        self._thread.start()

    @property
    def behind(self) -> bool:
        return len(self._queue) > 0

    @property
    def dropped(self) -> int:
        """By the queue, and before it: a camera says nothing of the frames that nobody took in time."""
        return self._queue.dropped + self._skipped

    @property
    def thinned(self) -> int:
        """Only those that analysis had no time for."""
        return self._queue.dropped

    def uptime_of(self, frame: Frame) -> float:
        """When it arrived, or would have with no delay on the way."""
        return self._zero + frame.t

    def start_afresh(self) -> None:
        """Forgets what came while nobody was watching."""
        with self._changed:
            self._queue, self._skipped = FrameQueue(), 0

    def close(self) -> None:
        self._closed = True
        self._thread.join(GOODBYE_S)

    def __iter__(self) -> Iterator[Frame]:
        while True:
            with self._changed:
                # Never under the grace: if this whole process was held up, the reader needs a moment too.
                patience_s = max(self._heard_at + SILENCE_S - time.monotonic(), 0) + GRACE_S
                self._changed.wait_for(lambda: self.behind or self._error, patience_s)
                if not self.behind:
                    raise self._error or CameraLost("the camera has stopped sending")
                frame = self._queue.take()
            yield frame

    def _read(self) -> None:
        try:
            with closing(self._frames):
                for frame in self._frames:
                    if self._closed:
                        return
                    with self._changed:
                        self._note(frame.t)
                        self._queue.put(frame)
                        self._changed.notify_all()
        except BaseException as error:  # raised again where the frames are taken
            with self._changed:
                self._error = error
                self._changed.notify_all()

    def _note(self, t: float) -> None:
        self._heard_at, step_s = time.monotonic(), t - self._last_t
        self._zero = min(self._zero + CREEP * step_s, self._heard_at - t)
        if self._count >= LEARNT_FROM:
            self._skipped += max(round(step_s / self._period_s - 0.25) - 1, 0)
        # A gap moves the period little, but a webcam that slows for good in dim light is followed.
        usual_s = min(step_s, 2 * self._period_s) if self._count > 1 else step_s
        self._period_s += (usual_s - self._period_s) / min(max(self._count, 1), LEARNT_FROM)
        self._last_t, self._count = t, self._count + 1
