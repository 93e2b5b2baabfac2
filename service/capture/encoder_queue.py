"""The frames that wait to be filmed and inspected. Those that do not fit are thinned evenly, and counted."""

from __future__ import annotations

import threading
from typing import NamedTuple

from calibration.table import Table
from rules.values.position import Position
from service.capture.frame_queue import least_missed, room_for
from service.capture.messages import Colours
from service.sources.source import Source
from vision import Frame

MOST_FRAMES = 16  # analysis may take the whole core while a shot lasts. With more, a replay would miss its end
MOST_BYTES = 72_000_000  # as many of a Pi's frames


class QueuedFrame(NamedTuple):
    source: Source
    frame: Frame
    table: Table | None
    position: Position | None
    colours: Colours | None  # only when an outlook is due
    filmed: bool


class EncoderQueue:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[QueuedFrame] = []
        self.closed = False
        self.unfilmed = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, sight: QueuedFrame) -> None:
        """Never waits."""
        with self._changed:
            self._waiting.append(sight)
            while len(self._waiting) > min(room_for(sight.frame, MOST_BYTES), MOST_FRAMES):
                self._thin()
            self._changed.notify()

    def take(self, patience_s: float) -> QueuedFrame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.closed, patience_s)
            return self._waiting.pop(0) if self._waiting else None

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()

    def _thin(self) -> None:
        waiting = self._waiting
        index = next((n for n, sight in enumerate(waiting[:-1]) if not sight.filmed), None)
        if index is None:
            index = least_missed([sight.frame for sight in waiting])
        lost = waiting.pop(index)
        self.unfilmed += lost.filmed
        if lost.colours and not waiting[index].colours:  # the outlook is still due
            waiting[index] = waiting[index]._replace(colours=lost.colours)
