"""Records whole matches. It muxes the video that was encoded for replays, so it costs no more encoding."""

from __future__ import annotations

import io
import os
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import av
from typing_extensions import TypedDict

from service.recording.replays import TICK_S
from service.recording.segments import VideoSegment
from service.storage.stamp import STAMP
from service.system.gauges import disk_free_mb

LEAD_IN_S = 10.0  # before a period, so that the line-up for the kick-off is there
LEAD_OUT_S = 5.0
MOST_PENDING = 40  # segments of half a second, for a card that is slow to take them
RESERVE_MB = 1000  # recording stops well before replays and the log would
NAME = re.compile(r"([0-9]{4,})-([0-9a-f]+)\.mp4")  # a counter, since a Pi's clock may be wrong; then the match
# Each fragment carries its own index, so a power cut costs only the last.
OPTIONS = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "flush_packets": "1"}


class RecordingView(TypedDict):
    """A recording's file, and the id of its match."""

    name: str
    match: str
    size_mb: float


class MatchRecorder:
    """Writes the video of each match to an MP4, from just before play to just after it."""

    def __init__(self, folder: Path, on: bool) -> None:
        self.folder, self._enabled = folder / "recordings", on
        self._lock = threading.Lock()
        self._lead_in: deque[VideoSegment] = deque()
        self._pending: deque[tuple[str, VideoSegment]] = deque()
        self._match, self._until = "", -1.0
        self._writer: _Mp4Writer | None = None
        self.stopped = False  # because the disk is full
        self.lost_frames = 0  # to a card that is slow, full or failing

    @property
    def running(self) -> bool:
        return self._writer is not None and not self._lead_in

    def add(self, segment: VideoSegment, offset_s: float, match: str, in_play: bool) -> None:
        """Queue a segment for writing if play is on or near, and otherwise keep it as lead-in."""
        if not self._enabled:
            return
        segment = replace(segment, times=tuple(t + offset_s for t in segment.times), crops=())
        with self._lock:
            if match != self._match:
                self._match, self._until = match, -1.0
                self._lead_in.clear()
            self._until = segment.times[-1] + LEAD_OUT_S if in_play else self._until
            self._lead_in.append(segment)
            while segment.times[0] - self._lead_in[0].times[0] > LEAD_IN_S:
                self._lead_in.popleft()
            if segment.times[0] <= self._until:
                self._pending += [(match, segment) for segment in self._lead_in]
                self._lead_in.clear()
            while len(self._pending) > MOST_PENDING:
                self.lost_frames += len(self._pending.popleft()[1].times)

    def flush(self) -> None:
        """Write the queued segments. It is slow, so it belongs on a thread that no call waits for."""
        with self._lock:
            segments, self._pending = self._pending, deque()
        if not segments:
            return
        try:
            if (disk_free_mb(self.folder) or 0) < RESERVE_MB * (1.1 if self.stopped else 1):
                raise OSError
            while segments:
                match, segment = segments[0]
                if self._writer is None or not self._writer.accepts(match, segment):
                    self._close_file()
                    self.folder.mkdir(exist_ok=True)
                    number = max((int(found[1]) for found in self._names()), default=0) + 1
                    self._writer = _Mp4Writer(self.folder / f"{number:04}-{match}.mp4", match, segment)
                self._writer.write(segment)
                segments.popleft()
            self.stopped = False
        except (OSError, av.FFmpegError):  # no recording is worth stopping a match for
            self.stopped = True
            with self._lock:
                self.lost_frames += sum(len(segment.times) for _, segment in segments)
            self._close_file()

    def close(self) -> None:
        self.flush()
        self._close_file()

    def recordings(self) -> list[RecordingView]:
        """List the recordings, newest first."""
        records: list[RecordingView] = []
        for found in sorted(self._names(), key=lambda found: -int(found[1])):
            with suppress(OSError):
                size_mb = round((self.folder / found[0]).stat().st_size / 1e6, 1)
                records.append({"name": found[0], "match": found[2], "size_mb": size_mb})
        return records

    def path_of(self, name: str) -> Path | None:
        return self.folder / name if NAME.fullmatch(name) and (self.folder / name).is_file() else None

    def in_use(self, path: Path) -> bool:
        writer = self._writer
        return writer is not None and writer.path == path and writer.match == self._match

    def _names(self) -> list[re.Match[str]]:
        return [found for path in self.folder.glob("*.mp4") if (found := NAME.fullmatch(path.name))]

    def _close_file(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with suppress(OSError, av.FFmpegError):
                writer.close()


class _Mp4Writer:
    """Writes one fragmented MP4, with each frame at its true time. A break or a lost camera is a gap in it."""

    def __init__(self, path: Path, match: str, first: VideoSegment) -> None:
        self.path, self.match, self._size_px = path, match, first.size_px
        self._zero_s, self._tick = first.times[0], -1
        self._file = path.open("xb", buffering=0)
        self._container = av.open(self._file, "w", format="mp4", options=OPTIONS)
        self._container.metadata["comment"] = STAMP
        with av.open(io.BytesIO(b"".join(first.packets)), "r", format="h264") as raw:
            self._stream = self._container.add_stream_from_template(raw.streams.video[0])
        self._stream.time_base = TICK_S

    def accepts(self, match: str, segment: VideoSegment) -> bool:
        return (match, segment.size_px) == (self.match, self._size_px)

    def write(self, segment: VideoSegment) -> None:
        for number, (t, data) in enumerate(zip(segment.times, segment.packets, strict=True)):
            packet = av.Packet(data)
            packet.pts = packet.dts = self._tick = max(round((t - self._zero_s) / TICK_S), self._tick + 1)
            packet.stream, packet.time_base, packet.is_keyframe = self._stream, TICK_S, number == 0
            self._container.mux(packet)
        os.fsync(self._file.fileno())

    def close(self) -> None:
        with self._file:
            self._container.close()
