"""Reads a camera or a file in real time, on a thread of its own, so that slow analysis never delays reading."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from service.capture.frame_queue import FrameQueue
from service.failures import CameraLost
from service.sources.cameras.timestamps import MAX_CLOCK_DRIFT
from service.sources.source import CAMERA_TIMEOUT_S
from vision.frame import Frame

QUEUE_BYTES = 110_000_000  # 24 frames of a Pi's camera
MAX_LAG_S = 1.0  # a later call is of little use to a referee
HEARTBEAT_S = 0.5
MAX_CATCH_UP_S = 0.1  # a file that is decoded later than this plays slow, since a burst would only flood the queue
GRACE_S = 0.3  # added to a camera's timeout, so that a camera which can name its own fault does so first
CLOSE_TIMEOUT_S = 1.0  # for a camera to stop, which a hung one never does
MIN_FRAMES_FOR_PERIOD = 8
FRAMES_FOR_RATE = 180


class FrameReader:
    """Iterates over a source's frames through a FrameQueue, and raises the source's errors to the caller.

    A camera is read in real time from the start, and CameraLost is raised if it goes silent. A file is read only as
    fast as its frames are taken until `start_playing`, and from then on at its own frame rate.
    """

    def __init__(self, frames: Generator[Frame, None, None], live: bool) -> None:
        self.live = live
        self.queue = FrameQueue[Frame](QUEUE_BYTES, max_lag_s=MAX_LAG_S)
        self.arrivals = ArrivalMonitor()
        self._frames = frames
        self._heartbeat: Callable[[], None] = lambda: None
        self._error: BaseException | None = None
        self._stop = threading.Event()
        self._pacing = False  # true while a file's next frame is not due yet
        self._file_zero = -math.inf  # the uptime at a file's time 0
        self._thread = threading.Thread(target=self._read, name="reader", daemon=True)
        if live:
            self._thread.start()

    def __iter__(self) -> Iterator[Frame]:
        return self._queued_frames() if self._thread.ident else self._frames

    @property
    def dropped(self) -> int:
        """The number of frames that the queue dropped or the camera skipped."""
        return self.queue.dropped + self.arrivals.skipped

    def start_playing(self, heartbeat: Callable[[], None] = lambda: None) -> None:
        """Start a file's clock, or discard a camera's backlog.

        `heartbeat` is called while a file shows one frame for long, so that the server does not take it for a hang.
        """
        self._heartbeat = heartbeat
        if self.live:
            self.discard_backlog()
        else:
            self._thread.start()

    def discard_backlog(self) -> None:
        """Discard the waiting frames, and reset the count of dropped ones."""
        self.queue.clear()
        self.arrivals.skipped = 0

    def close(self) -> None:
        """Stop reading, and close the source."""
        self._stop.set()
        self.queue.close()
        if self._thread.ident:
            self._thread.join(CLOSE_TIMEOUT_S if self.live else None)
        else:
            self._frames.close()

    def _queued_frames(self) -> Iterator[Frame]:
        while self.queue or not self.queue.closed:
            # A camera always gets the grace: if this whole process was held up, the reading thread needs a moment too.
            camera_timeout_s = max(self.arrivals.latest + CAMERA_TIMEOUT_S - time.monotonic(), 0) + GRACE_S
            if frame := self.queue.get(camera_timeout_s if self.live else HEARTBEAT_S):
                yield frame
            elif self.live:
                break
            elif self._pacing:
                self._heartbeat()
        if self._error or self.live:
            raise self._error or CameraLost("the camera has stopped sending")

    def _read(self) -> None:
        try:
            with closing(self._frames):
                for frame in self._frames:
                    if self.live:
                        self.arrivals.add(frame.t)
                    else:
                        self._wait_until_due(frame)
                    if self._stop.is_set():
                        return
                    self.queue.put(frame, frame)
        except BaseException as error:  # raised again on the thread that takes the frames
            self._error = error
        finally:
            self.queue.close()

    def _wait_until_due(self, frame: Frame) -> None:
        now = time.monotonic()
        if now - (self._file_zero + frame.t) > MAX_CATCH_UP_S:
            self._file_zero = now - frame.t
        self._pacing = True
        self._stop.wait(self._file_zero + frame.t - now)
        self._pacing = False


class ArrivalMonitor:
    """Relates a camera's timestamps to this machine's uptime, and counts the frames that the camera skipped.

    A camera does not report a skipped frame, so they are inferred from gaps in the timestamps.
    """

    def __init__(self) -> None:
        self.latest = time.monotonic()  # the uptime at the last arrival
        self.skipped = 0
        self._zero = math.inf  # the uptime at the camera's time 0
        self._last_t, self._period_s, self._count = 0.0, 0.0, 0
        self._times: deque[float] = deque(maxlen=FRAMES_FOR_RATE)

    def add(self, t: float) -> None:
        """Record that the frame with this timestamp has just arrived."""
        self.latest, step_s = time.monotonic(), t - self._last_t
        self._zero = min(self._zero + MAX_CLOCK_DRIFT * step_s, self.latest - t)
        if self._count >= MIN_FRAMES_FOR_PERIOD:
            self.skipped += max(round(step_s / self._period_s - 0.25) - 1, 0)
        # A gap moves the period little, but a webcam that slows for good in dim light is followed.
        usual_s = min(step_s, 2 * self._period_s) if self._count > 1 else step_s
        self._period_s += (usual_s - self._period_s) / min(max(self._count, 1), MIN_FRAMES_FOR_PERIOD)
        self._last_t, self._count = t, self._count + 1
        self._times.append(t)

    @property
    def fps(self) -> float | None:
        """The rate at which frames have arrived lately, or None until there are enough of them."""
        times = [*self._times]
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) >= MIN_FRAMES_FOR_PERIOD else None

    def uptime_of(self, frame: Frame) -> float:
        """Return the uptime at which a frame arrived, or would have arrived with no delay on the way."""
        return self._zero + frame.t
