"""Keeps a table's traces: the last seconds for its replays, and the last hours on disk."""

from __future__ import annotations

import logging
import shutil
import threading
from collections import deque
from dataclasses import replace
from pathlib import Path

from service.recording.segments import TraceSegment
from service.storage.file_store import RESERVE_BYTES

RING_S = 20.0
FILE_BYTES, FILES_KEPT = 20_000_000, 10  # a file holds about half an hour of play
WRITE_SEGMENTS = 5  # at a time, to spare the card

logger = logging.getLogger(__name__)


class TraceStore:
    """Keeps trace segments in a ring buffer, and appends them to numbered files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "traces"
        self._lock = threading.Lock()
        self._ring: deque[TraceSegment] = deque()  # in the match's time
        self._unwritten: deque[TraceSegment] = deque(maxlen=round(RING_S))
        self._path: Path | None = None

    def add(self, segment: TraceSegment, offset_s: float) -> None:
        segment = replace(segment, from_s=segment.from_s + offset_s, to_s=segment.to_s + offset_s)
        with self._lock:
            if segment.first or (self._ring and segment.from_s < self._ring[-1].from_s):
                self._ring.clear()
            self._ring.append(segment)
            while segment.from_s - self._ring[0].to_s > RING_S:
                self._ring.popleft()
            if len(self._unwritten) == self._unwritten.maxlen:  # one is lost, so the file cannot go on
                self._path = None
            self._unwritten.append(segment)

    def up_to(self, t: float) -> bytes:
        """Return a whole trace of the seconds before `t`, or nothing if there is none."""
        with self._lock:
            segments = [segment for segment in self._ring if segment.from_s <= t]
        return segments[0].opening + b"".join(segment.lines for segment in segments) if segments else b""

    def flush(self, closing: bool = False) -> None:
        """Write the waiting segments. It is slow, so it belongs on a thread that no call waits for."""
        with self._lock:
            segments = [*self._unwritten] if closing or len(self._unwritten) >= WRITE_SEGMENTS else []
            if segments:
                self._unwritten.clear()
        try:
            for segment in segments:
                self._write(segment)
        except OSError as error:  # no trace is worth stopping a match for
            logger.info("the trace is not being kept: %s", error)
            self._path = None

    def _write(self, segment: TraceSegment) -> None:
        self._folder.mkdir(exist_ok=True)
        if shutil.disk_usage(self._folder).free < 2 * RESERVE_BYTES:  # replays and the log come first
            raise OSError("the disk is nearly full")
        path, data = self._path, segment.lines
        if path is None or segment.first or path.stat().st_size > FILE_BYTES:
            kept = sorted(self._folder.glob("[0-9]" * 8 + ".trace"))  # by a counter, since a Pi's clock may be wrong
            for old in kept[: 1 - FILES_KEPT]:
                old.unlink()
            path = self._path = self._folder / f"{int(kept[-1].stem) + 1 if kept else 1:08}.trace"
            data = segment.opening + data
        with path.open("ab") as file:
            file.write(data)
