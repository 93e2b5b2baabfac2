"""The last seconds of footage, and the replays that are cut from them."""

from __future__ import annotations

import base64
import io
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av

from rules.values.calls import Kind
from service.recording.segments import VideoSegment
from service.storage.file_store import FileStore
from service.storage.records import Record, compact

FORMAT = 1
RING_S, RING_BYTES = 20.0, 60_000_000
BEFORE_S, AFTER_S = 4.0, 2.0  # round a call
SOON_S = 0.5  # the least that is shown after a call
LAST_S = 10.0
WAIT_S = 4.0  # for the footage after a call, which never comes if the camera stops
NOTHING_TO_SEE = (Kind.TOUCH, Kind.POSSESSION, Kind.START, Kind.CARD, Kind.FORFEIT)
TICK_S = Fraction(1, 90_000)


class ReplayBuffer:
    """`keep` does the slow work, on a thread that no call waits for."""

    def __init__(self, folder: Path, cap_mb: int, trace_up_to: Callable[[float], bytes] = lambda t: b"") -> None:
        self._trace_up_to = trace_up_to
        self._file_store, self._on = FileStore(folder / "replays", cap_mb * 10**6), cap_mb > 0
        self._lock = threading.Condition()
        self._ring: deque[VideoSegment] = deque()
        self._owed: dict[str, tuple[Record, float]] = {}
        self.calibration: Record | None = None  # kept with each replay, so that it can be judged again
        self.disk_full = self._write_failed = False
        self._wanted_bytes = 0  # the size of the last replay, since the next will be much the same

    def add(self, footage: VideoSegment, offset_s: float) -> None:
        footage = replace(footage, times=tuple(t + offset_s for t in footage.times))
        with self._lock:
            ring = self._ring
            if ring and (ring[-1].size_px != footage.size_px or footage.times[0] <= ring[-1].times[-1]):
                ring.clear()
            ring.append(footage)
            while footage.times[0] - ring[0].times[-1] > RING_S or sum(map(_size, ring)) > RING_BYTES:
                ring.popleft()
            self._lock.notify_all()

    def forget(self) -> None:
        """For a new match, whose time starts again."""
        with self._lock:
            self._ring.clear()
            self._owed.clear()

    def owe(self, match: str, call: Record) -> None:
        if self._on and call["kind"] not in NOTHING_TO_SEE:
            with self._lock:
                self._owed[_name(match, call["number"])] = call, time.monotonic() + WAIT_S

    def keep(self) -> None:
        with self._lock:
            newest, owed = self._newest(), [*self._owed.items()]
        for name, (call, deadline) in owed:
            if newest >= call["t"] + AFTER_S or time.monotonic() > deadline:
                if replay := self._round(call):
                    self._save(name, replay)
                with self._lock:
                    self._owed.pop(name, None)
        self.disk_full = self._on and (self._write_failed or not self._file_store.has_room(self._wanted_bytes))

    def of_call(self, match: str, call: Record, current: bool) -> bytes | None:
        """For a call of just now, it waits until the footage has come that shows the moment."""
        name = _name(match, call["number"])
        with self._lock:
            if owed := self._owed.get(name):
                self._lock.wait_for(lambda: self._newest() >= call["t"] + SOON_S, owed[1] - time.monotonic())
        return self._file_store.get(name) or (self._round(call) if current else None)

    def last(self) -> bytes | None:
        with self._lock:
            newest = self._newest()
        return self._cut(newest - LAST_S, newest, None)

    def _save(self, name: str, replay: bytes) -> None:
        self._wanted_bytes, self._write_failed = len(replay), False
        try:
            self._file_store.put(name, replay)
        except OSError:
            self._write_failed = self._file_store.has_room(len(replay))  # a want of room is told only while it lasts

    def _newest(self) -> float:
        return self._ring[-1].times[-1] if self._ring else 0.0

    def _round(self, call: Record) -> bytes | None:
        return self._cut(call["t"] - BEFORE_S, call["t"] + AFTER_S, call["t"])

    def _cut(self, from_s: float, to_s: float, moment: float | None) -> bytes | None:
        with self._lock:
            runs = [run for run in self._ring if run.times[-1] >= from_s and run.times[0] <= to_s]
        times = [t for run in runs for t in run.times]
        if len(times) < 2:
            return None
        try:
            video = _mp4([packet for run in runs for packet in run.packets], times)
        except av.FFmpegError:  # no replay is worth stopping a match for
            return None
        replay = {
            "format": FORMAT,
            "start": round(times[0], 4),
            "times": [round(t - times[0], 4) for t in times],
            "moment": None if moment is None else round(moment - times[0], 4),
            "size_px": runs[0].size_px,
            "video": _text(video),
            "crops": [crop and _text(crop) for run in runs for crop in run.crops],
            "calibration": self.calibration,
            "trace": None if moment is None else _text(self._trace_up_to(to_s)),
        }
        return compact(replay).encode()


def _name(match: str, number: int) -> str:
    return f"{match}-{number}.json"


def _size(run: VideoSegment) -> int:
    return sum(map(len, run.packets)) + sum(len(crop) for crop in run.crops if crop)


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _mp4(packets: list[bytes], times: list[float]) -> bytes:
    """Wraps the packets as they are, each at its true time."""
    film = io.BytesIO()
    with (
        av.open(io.BytesIO(b"".join(packets)), "r", format="h264") as bare,
        av.open(film, "w", format="mp4") as wrapped,
    ):
        stream = wrapped.add_stream_from_template(bare.streams.video[0])
        stream.time_base = TICK_S
        ticks = [round((t - times[0]) / TICK_S) for t in times]
        ends = [*ticks[1:], 2 * ticks[-1] - ticks[-2]]
        for packet, tick, end in zip(bare.demux(), ticks, ends, strict=False):
            packet.stream, packet.time_base = stream, TICK_S
            packet.pts = packet.dts = tick
            packet.duration = end - tick
            wrapped.mux(packet)
    return film.getvalue()
