"""A ring buffer of the last seconds of video, and the replays that are cut from it."""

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
from service.storage.records import compact
from service.storage.schemas import IssuedCall, ReplayCalibration, ReplayRecord

FORMAT = 1
RING_S, RING_BYTES = 20.0, 60_000_000
BEFORE_S, AFTER_S = 4.0, 2.0  # round a call
SOON_S = 0.5  # the least that is shown after a call
LATEST_S = 10.0
WAIT_S = 4.0  # for the video after a call, which never comes if the camera stops
NO_REPLAY = (Kind.TOUCH, Kind.POSSESSION, Kind.START, Kind.CARD, Kind.FORFEIT)
OF_GOALS = (Kind.GOAL, Kind.NO_GOAL)  # their replays outlast the others
TICK_S = Fraction(1, 90_000)


class ReplayBuffer:
    """Keeps the video in the match's time, and saves a replay of each call once the seconds after it have come."""

    def __init__(self, folder: Path, cap_mb: int, trace_up_to: Callable[[float], bytes]) -> None:
        self._trace_up_to = trace_up_to
        self._file_store, self._enabled = FileStore(folder / "replays", cap_mb * 10**6), cap_mb > 0
        self._lock = threading.Condition()
        self._ring: deque[VideoSegment] = deque()
        self._requests: dict[str, tuple[IssuedCall, float]] = {}  # by name: the call, and a deadline
        self._disputed: set[str] = set()  # the names of replays that are yet to be marked as kept
        self._last_shown: dict[str, bytes] = {}  # one replay, by name
        self.calibration: ReplayCalibration | None = None  # kept with each replay, so that it can be judged again
        self.disk_full = self._write_failed = False
        self._last_bytes = 0  # the size of the last replay, since the next will be much the same

    def add(self, segment: VideoSegment, offset_s: float) -> None:
        segment = replace(segment, times=tuple(t + offset_s for t in segment.times))
        with self._lock:
            ring = self._ring
            if ring and (ring[-1].size_px != segment.size_px or segment.times[0] <= ring[-1].times[-1]):
                ring.clear()
            ring.append(segment)
            while segment.times[0] - ring[0].times[-1] > RING_S or sum(map(_size, ring)) > RING_BYTES:
                ring.popleft()
            self._lock.notify_all()

    def clear(self) -> None:
        """Forget all video and requests, for a new match, whose time starts again."""
        with self._lock:
            self._ring.clear()
            self._requests.clear()

    def request(self, match: str, call: IssuedCall) -> None:
        """Have a call's replay saved by a later `flush`."""
        if self._enabled and call["kind"] not in NO_REPLAY:
            with self._lock:
                self._requests[_name(match, call["number"])] = call, time.monotonic() + WAIT_S

    def keep(self, match: str, number: int) -> None:
        """Have a call's replay outlast the others, from the next `flush` on."""
        with self._lock:
            self._disputed.add(_name(match, number))

    def flush(self) -> None:
        """Save the replays that are due. It is slow, so it belongs on a thread that no call waits for."""
        with self._lock:
            newest, requests = self._newest(), [*self._requests.items()]
        for name, (call, deadline) in requests:
            if newest >= call["t"] + AFTER_S or time.monotonic() > deadline:
                if replay := self._around(call):
                    self._save(name, replay, kept=call["kind"] in OF_GOALS or name in self._disputed)
                with self._lock:
                    self._requests.pop(name, None)
        with self._lock:
            disputed = self._disputed - self._requests.keys()
            self._disputed -= disputed
        for name in disputed:
            self._file_store.keep(name)
        self.disk_full = self._enabled and (self._write_failed or not self._file_store.has_room(self._last_bytes))

    def of_call(self, match: str, call: IssuedCall, current: bool) -> bytes | None:
        """Return a call's replay. For a call of just now, first wait for the video that shows the moment.

        The last one is held in memory, so that a call just watched can be marked as wrong even if it was not saved.
        """
        name = _name(match, call["number"])
        with self._lock:
            if request := self._requests.get(name):
                self._lock.wait_for(lambda: self._newest() >= call["t"] + SOON_S, request[1] - time.monotonic())
        replay = self._file_store.get(name)
        if not replay:
            cuts = (self._around(call) if current else None, self._last_shown.get(name))
            replay = max(filter(None, cuts), key=len, default=None)  # the ring may have dropped its start since
        if replay:
            self._last_shown = {name: replay}
        return replay

    def latest(self) -> bytes | None:
        """Return a replay of the last ten seconds."""
        with self._lock:
            newest = self._newest()
        return self._cut(newest - LATEST_S, newest, None)

    def _save(self, name: str, replay: bytes, kept: bool) -> None:
        self._last_bytes, self._write_failed = len(replay), False
        try:
            self._file_store.put(name, replay, kept)
        except OSError:
            self._write_failed = self._file_store.has_room(len(replay))  # lack of room is checked at each flush

    def _newest(self) -> float:
        return self._ring[-1].times[-1] if self._ring else 0.0

    def _around(self, call: IssuedCall) -> bytes | None:
        return self._cut(call["t"] - BEFORE_S, call["t"] + AFTER_S, call["t"])

    def _cut(self, from_s: float, to_s: float, moment: float | None) -> bytes | None:
        with self._lock:
            segments = [segment for segment in self._ring if segment.times[-1] >= from_s and segment.times[0] <= to_s]
        times = [t for segment in segments for t in segment.times]
        if len(times) < 2:
            return None
        try:
            video = _mp4([packet for segment in segments for packet in segment.packets], times)
        except av.FFmpegError:  # no replay is worth stopping a match for
            return None
        replay: ReplayRecord = {
            "format": FORMAT,
            "start": round(times[0], 4),
            "times": [round(t - times[0], 4) for t in times],
            "moment": None if moment is None else round(moment - times[0], 4),
            "size_px": segments[0].size_px,
            "video": _base64(video),
            "crops": [_base64(crop) if crop else None for segment in segments for crop in segment.crops],
            "calibration": self.calibration,
            "trace": None if moment is None else _base64(self._trace_up_to(to_s)),
        }
        return compact(replay).encode()


def _name(match: str, number: int) -> str:
    return f"{match}-{number}.json"


def _size(segment: VideoSegment) -> int:
    return sum(map(len, segment.packets)) + sum(len(crop) for crop in segment.crops if crop)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _mp4(packets: list[bytes], times: list[float]) -> bytes:
    """Mux H.264 packets into an MP4 without encoding again, each at its true time."""
    output = io.BytesIO()
    with (
        av.open(io.BytesIO(b"".join(packets)), "r", format="h264") as raw,
        av.open(output, "w", format="mp4") as muxer,
    ):
        stream = muxer.add_stream_from_template(raw.streams.video[0])
        stream.time_base = TICK_S
        ticks = [round((t - times[0]) / TICK_S) for t in times]
        ends = [*ticks[1:], 2 * ticks[-1] - ticks[-2]]
        for packet, tick, end in zip(raw.demux(), ticks, ends, strict=False):
            packet.stream, packet.time_base = stream, TICK_S
            packet.pts = packet.dts = tick
            packet.duration = end - tick
            muxer.mux(packet)
    return output.getvalue()
