"""Records whole matches. It wraps the footage that replay has already encoded, so it costs no more encoding."""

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

from service.recording.replays import TICK_S
from service.recording.segments import VideoSegment
from service.storage.records import Record
from service.storage.stamp import STAMP
from service.system.gauges import disk_free_mb

LEAD_IN_S = 10.0  # before a period, so that the line-up for the kick-off is there
LEAD_OUT_S = 5.0
MOST_WAITING = 40  # runs of half a second, for a card that is slow to take them
RESERVE_MB = 1000  # recording stops well before replays and the log would
NAME = re.compile(r"([0-9]{4,})-([0-9a-f]+)\.mp4")  # a counter, since a Pi's clock may be wrong; then the match
# Each fragment carries its own index, so a power cut costs only the last.
OPTIONS = {"movflags": "frag_keyframe+empty_moov+default_base_moof", "flush_packets": "1"}


class MatchRecorder:
    """`keep` does the slow work, on a thread that no call waits for."""

    def __init__(self, folder: Path, on: bool) -> None:
        self.folder, self._on = folder / "recordings", on
        self._lock = threading.Lock()
        self._before: deque[VideoSegment] = deque()
        self._waiting: deque[tuple[str, VideoSegment]] = deque()
        self._match, self._until = "", -1.0
        self._spool: _Spool | None = None
        self.stopped = False  # for want of disk
        self.lost_frames = 0  # to a card that is slow, full or failing

    @property
    def running(self) -> bool:
        return self._spool is not None and not self._before

    def add(self, footage: VideoSegment, offset_s: float, match: str, in_play: bool) -> None:
        if not self._on:
            return
        footage = replace(footage, times=tuple(t + offset_s for t in footage.times), crops=())
        with self._lock:
            if match != self._match:
                self._match, self._until = match, -1.0
                self._before.clear()
            self._until = footage.times[-1] + LEAD_OUT_S if in_play else self._until
            self._before.append(footage)
            while footage.times[0] - self._before[0].times[0] > LEAD_IN_S:
                self._before.popleft()
            if footage.times[0] <= self._until:
                self._waiting += [(match, run) for run in self._before]
                self._before.clear()
            while len(self._waiting) > MOST_WAITING:
                self.lost_frames += len(self._waiting.popleft()[1].times)

    def keep(self) -> None:
        with self._lock:
            runs, self._waiting = self._waiting, deque()
        if not runs:
            return
        try:
            if (disk_free_mb(self.folder) or 0) < RESERVE_MB * (1.1 if self.stopped else 1):
                raise OSError
            while runs:
                match, run = runs[0]
                if self._spool is None or not self._spool.goes_on_with(match, run):
                    self._finish()
                    self.folder.mkdir(exist_ok=True)
                    number = max((int(found[1]) for found in self._names()), default=0) + 1
                    self._spool = _Spool(self.folder / f"{number:04}-{match}.mp4", match, run)
                self._spool.write(run)
                runs.popleft()
            self.stopped = False
        except (OSError, av.FFmpegError):  # no recording is worth stopping a match for
            self.stopped = True
            with self._lock:
                self.lost_frames += sum(len(run.times) for _, run in runs)
            self._finish()

    def close(self) -> None:
        self.keep()
        self._finish()

    def listed(self) -> list[Record]:
        """The newest first."""
        records = []
        for found in sorted(self._names(), key=lambda found: -int(found[1])):
            with suppress(OSError):
                size_mb = round((self.folder / found[0]).stat().st_size / 1e6, 1)
                records.append({"name": found[0], "match": found[2], "size_mb": size_mb})
        return records

    def path_of(self, name: str) -> Path | None:
        return self.folder / name if NAME.fullmatch(name) and (self.folder / name).is_file() else None

    def in_use(self, path: Path) -> bool:
        spool = self._spool
        return spool is not None and spool.path == path and spool.match == self._match

    def _names(self) -> list[re.Match[str]]:
        return [found for path in self.folder.glob("*.mp4") if (found := NAME.fullmatch(path.name))]

    def _finish(self) -> None:
        spool, self._spool = self._spool, None
        if spool:
            with suppress(OSError, av.FFmpegError):
                spool.close()


class _Spool:
    """One file, which holds each frame at its true time. A break or a lost camera is a gap in it."""

    def __init__(self, path: Path, match: str, first: VideoSegment) -> None:
        self.path, self.match, self._size_px = path, match, first.size_px
        self._zero_s, self._tick = first.times[0], -1
        self._file = path.open("xb", buffering=0)
        self._container = av.open(self._file, "w", format="mp4", options=OPTIONS)
        self._container.metadata["comment"] = STAMP
        with av.open(io.BytesIO(b"".join(first.packets)), "r", format="h264") as bare:
            self._stream = self._container.add_stream_from_template(bare.streams.video[0])
        self._stream.time_base = TICK_S

    def goes_on_with(self, match: str, run: VideoSegment) -> bool:
        return (match, run.size_px) == (self.match, self._size_px)

    def write(self, run: VideoSegment) -> None:
        for number, (t, data) in enumerate(zip(run.times, run.packets, strict=True)):
            packet = av.Packet(data)
            packet.pts = packet.dts = self._tick = max(round((t - self._zero_s) / TICK_S), self._tick + 1)
            packet.stream, packet.time_base, packet.is_keyframe = self._stream, TICK_S, number == 0
            self._container.mux(packet)
        os.fsync(self._file.fileno())

    def close(self) -> None:
        with self._file:
            self._container.close()
