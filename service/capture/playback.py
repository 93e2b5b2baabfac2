"""Plays a file as a camera would deliver it: on a thread of its own, never early, and waiting for nobody."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator

from service.capture.frame_queue import FrameQueue
from vision.frame import Frame

SLIP_S = 0.1  # when decoding is later than this the file plays slow, since a burst would only flood the queue
SIGN_OF_LIFE_S = 0.5


class Playback:
    def __init__(self, frames: Iterator[Frame], alive: Callable[[], None]) -> None:
        """`alive` is called now and then while the file holds one frame, which must not be taken for a hang."""
        self._frames, self._alive = frames, alive
        self._queue = FrameQueue()
        self._changed = threading.Condition()
        self._held = self._early = self._ended = self._closed = False
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._read, name="playback", daemon=True)
        self._thread.start()

    @property
    def behind(self) -> bool:
        return len(self._queue) > 0

    @property
    def dropped(self) -> int:
        return self._queue.dropped

    def hold(self, held: bool) -> None:
        """While held, the file goes no faster than its frames are taken."""
        if held != self._held:
            with self._changed:
                self._held = held
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join()

    def __iter__(self) -> Iterator[Frame]:
        while True:
            with self._changed:
                while not self._changed.wait_for(lambda: self.behind or self._ended, SIGN_OF_LIFE_S):
                    if self._early:
                        self._alive()
                if not self.behind:
                    break
                frame = self._queue.take()
                if self._held:
                    self._changed.notify_all()
            yield frame
        if self._error:
            raise self._error

    def _read(self) -> None:
        zero = -float("inf")  # the clock's time at the start of the file
        try:
            for frame in self._frames:
                with self._changed:
                    self._changed.wait_for(lambda: self._closed or not (self._held and self.behind))
                    now = time.monotonic()
                    zero = now - frame.t if now - zero - frame.t > SLIP_S else zero
                    self._early = True
                    if self._changed.wait_for(lambda: self._closed, zero + frame.t - now):
                        return
                    self._early = False
                    self._queue.put(frame)
                    self._changed.notify_all()
        except BaseException as error:  # raised again where the frames are taken
            self._error = error
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()
