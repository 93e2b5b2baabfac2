"""The bounded queue in which frames wait for analysis, and for the encoder."""

from __future__ import annotations

import math
import threading
from typing import Generic, NamedTuple, TypeVar

from vision.frame import Frame

MIN_FRAMES = 3  # the queue has room for these, however large or old they are
JITTER = 0.1  # gaps this alike count as equal, so that the oldest goes: choosing by chance leaves longer gaps later

Item = TypeVar("Item")


class _QueueEntry(NamedTuple, Generic[Item]):
    t: float
    item: Item
    expendable: bool


class FrameQueue(Generic[Item]):
    """A thread-safe queue with one item for each frame, bounded in memory, length and age.

    When it is full it drops frames evenly, because the ball can be followed at half the frame rate but not across
    one long gap.
    """

    def __init__(self, max_bytes: int, max_frames: float = math.inf, max_lag_s: float = math.inf) -> None:
        self._max_bytes, self._max_frames, self._max_lag_s = max_bytes, max_frames, max_lag_s
        self._entries: list[_QueueEntry[Item]] = []
        self._changed = threading.Condition()
        self._backpressure = False
        self.closed = False
        self.dropped = 0

    def __len__(self) -> int:
        return len(self._entries)

    def put(self, frame: Frame, item: Item, expendable: bool = False) -> None:
        """Add a frame's item, and drop others if there is no room. Expendable ones go first, and are not counted."""
        frame_bytes = frame.y.nbytes + frame.u.nbytes + frame.v.nbytes
        capacity = min(max(self._max_bytes // frame_bytes, MIN_FRAMES), self._max_frames)
        with self._changed:
            self._changed.wait_for(lambda: self.closed or not (self._backpressure and self._entries))
            entries = self._entries
            entries.append(_QueueEntry(frame.t, item, expendable))
            while len(entries) > MIN_FRAMES and frame.t - entries[0].t > self._max_lag_s:
                self._drop(0)
            while len(entries) > capacity:
                self._drop(self._index_to_drop())
            self._changed.notify_all()

    def get(self, timeout_s: float) -> Item | None:
        """Remove and return the oldest item. Return None after the timeout, or at once if closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._entries or self.closed, timeout_s)
            self._changed.notify_all()
            return self._entries.pop(0).item if self._entries else None

    def set_backpressure(self, on: bool) -> None:
        """Make `put` wait until the queue is empty, so that nothing is dropped. Otherwise it never waits."""
        with self._changed:
            self._backpressure = on
            self._changed.notify_all()

    def clear(self) -> None:
        """Discard every item, and reset the count of dropped frames."""
        with self._changed:
            self._entries.clear()
            self.dropped = 0
            self._changed.notify_all()

    def close(self) -> None:
        """End all waiting. Items that are already in the queue can still be taken."""
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def _index_to_drop(self) -> int:
        """Choose the oldest expendable frame, or else the frame whose loss leaves the shortest gap in time."""
        entries = self._entries
        for index, entry in enumerate(entries[:-1]):
            if entry.expendable:
                return index
        gaps = [abs(after.t - before.t) for before, after in zip(entries, entries[2:], strict=False)]
        shortest = min(gaps) * (1 + JITTER)
        return 1 + next(index for index, gap in enumerate(gaps) if gap <= shortest)

    def _drop(self, index: int) -> None:
        self.dropped += not self._entries.pop(index).expendable
