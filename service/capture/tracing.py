"""Writes the capture process's trace of detections in segments."""

from __future__ import annotations

import gzip
from collections.abc import Callable
from dataclasses import replace

from service.pipeline.frame_processor import FrameProcessor
from service.recording.segments import TraceSegment
from service.settings import Settings
from service.storage.trace import TraceEncoder, header_line

SEGMENT_S = 1.0
COMPRESSION = 3  # of 9. More takes twice as long for a twentieth less


class TraceSegmenter:
    """Posts the trace in compressed segments. Each carries the state before it, so a replay can start at any."""

    def __init__(self, processor: FrameProcessor, settings: Settings, post: Callable[[TraceSegment], None]) -> None:
        self.processor, self._settings, self._post = processor, settings, post
        self._encoder, self._lines = TraceEncoder(), list[bytes]()
        self._preamble, self._first = header_line(settings), True
        self._from_s = self._to_s = 0.0

    def add_frame(self) -> None:
        """Add the newest frame's detections. Call it after each frame that gave a position."""
        detections = self.processor.detections
        self._from_s, self._to_s = self._from_s if self._lines else detections.t, detections.t
        self._lines.append(self._encoder.line(detections))
        if self._to_s - self._from_s >= SEGMENT_S:
            self.flush()

    def flush(self) -> None:
        """Post the current segment, and note the state from which the next one starts."""
        if not self._lines:
            return
        preamble, lines = (
            gzip.compress(each, COMPRESSION, mtime=0) for each in (self._preamble, b"".join(self._lines))
        )
        self._post(TraceSegment(self._from_s, self._to_s, preamble, lines, self._first))
        home, away = self.processor.colours
        header = header_line(replace(self._settings, home=home, away=away))
        self._preamble, self._lines, self._first = header + TraceEncoder().line(self.processor.summary()), [], False
