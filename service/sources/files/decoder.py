"""Decodes a video file's pictures in order, with their times.

It skips forwards by discarding packets undecoded, and never calls the demuxer's seek. That fails on a raw H.264 or HEVC
stream, and lands on the wrong picture in MPEG-TS, where joined recordings also repeat their timestamps.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from typing import Any

import av
from av.packet import Packet
from av.video.frame import VideoFrame

from service.failures import Unreadable, WrongUsage, cause
from service.sources.files.clock import FrameClock
from service.sources.files.container import check_size, no_picture, open_container, video_stream
from service.sources.files.nal_units import CODECS
from service.sources.files.salvage import Salvage, salvage
from service.sources.source import MIN_SIDE_PX

MAX_BUFFERED_BYTES = 50_000_000  # of packets since a key frame; beyond it they are decoded after all
PRE_ROLL_S = 0.25  # decoders hold back a few pictures, so skipping ends this early
MAX_CORRUPT_S = 5.0  # damage spoils pictures until the next key frame, but some files never have another

TimedPicture = tuple[float, VideoFrame]


class VideoDecoder:
    """Decodes and times one video stream. It leaves out corrupt pictures, and lists those gaps."""

    def __init__(self, path: Path, fps: float | None, salvaged: Salvage | None = None) -> None:
        """Open the file and decode its first picture. Without `fps`, a stream with no timestamps is refused."""
        self.salvaged = salvaged
        self._container = salvaged.open() if salvaged else open_container(path)
        try:
            self.stream = video_stream(path, self._container)
            self._packets = self._container.demux(self.stream)
            self._buffered: deque[Packet[Any]] = deque()  # read, and not yet decoded
            self._decoded: deque[VideoFrame] = deque()  # decoded, and not yet timed
            self._damaged = False  # since the last picture
            self._corrupt_from: float | None = None
            self.gaps: list[tuple[float, float | None]] = []  # where damaged pictures were left out
            self.fault: str | None = None  # why reading stopped early
            if not self._decode_more() or min(self._decoded[0].width, self._decoded[0].height) < MIN_SIDE_PX:
                raise no_picture(path)
            first = self._decoded.popleft()
            check_size(path, first.width, first.height)
            flags = av.format.Flags(self._container.format.flags)
            self.timed = first.pts is not None and not flags & av.format.Flags.no_timestamps
            if not self.timed and fps is None:
                raise WrongUsage(f"{path} has no timestamps: give its frame rate with --fps, such as --fps 56")
            self.fps = fps if fps and not self.timed else float(self.stream.guessed_rate or 25)
            self._time_base_s = float(self.stream.time_base or 0)
            self._clock = FrameClock(self.fps)
            self._peeked: TimedPicture | None = (self._clock.tick(self._timestamp(first)), first)
        except BaseException:
            self._container.close()
            raise

    @property
    def first(self) -> VideoFrame:
        """The first picture, until reading starts. It is not kept after that, since in 8K it takes 100 MB."""
        assert self._peeked
        return self._peeked[1]

    @property
    def tags(self) -> dict[str, str]:
        return self._container.metadata

    @property
    def duration_s(self) -> float | None:
        """The duration that the file states, if it states one."""
        if self.timed and self.stream.duration:
            return self.stream.duration * self._time_base_s
        return self._container.duration / av.time_base if self.timed and self._container.duration else None

    @property
    def now(self) -> float:
        return self._clock.now

    def close(self) -> None:
        self._container.close()

    def pictures(self, from_s: float, to_s: float) -> Iterator[TimedPicture]:
        """Yield the pictures between two times. It may be called again, for later times."""
        self._skip_to(from_s - PRE_ROLL_S)
        while timed := self._peeked or self._next_picture():
            self._peeked = timed if timed[0] > to_s else None
            if self._peeked:
                return
            if timed[0] >= from_s:
                yield timed

    def _next_picture(self) -> TimedPicture | None:
        """Return the next intact picture with its time, or None at the end."""
        while self._decoded or self._decode_more():
            picture = self._decoded.popleft()
            before, t = self._clock.now, self._clock.tick(self._timestamp(picture))
            corrupt = picture.is_corrupt or (self._damaged and not picture.key_frame)
            if self._corrupt_from is None and (corrupt or self._damaged):
                self._corrupt_from = before
                self.gaps.append((before, None))
            self._damaged = False
            if self._corrupt_from is None:
                return t, picture
            intact = picture.key_frame and not corrupt
            if intact or t > self._corrupt_from + MAX_CORRUPT_S:
                self.gaps[-1] = self._corrupt_from, self.gaps[-1][1] or t
                self._corrupt_from = None if intact else self._corrupt_from
                return t, picture
        if self._damaged and self._corrupt_from is None:
            self._corrupt_from = self._clock.now
            self.gaps.append((self._clock.now, None))
        return None

    def _decode_more(self) -> bool:
        """Decode packets until there is a picture. Return False at the end of the file."""
        while not self._decoded and (packet := self._read_packet()) is not None:
            if self.salvaged and not packet.size:
                break  # what the decoder holds back comes after pictures that were cut off, so its time is unknown
            try:
                self._decoded.extend(self.stream.decode(packet))
            except av.error.MemoryError:
                raise MemoryError from None
            except av.FFmpegError:
                self._damaged = True
        return bool(self._decoded)

    def _read_packet(self) -> Packet[Any] | None:
        try:
            return self._buffered.popleft() if self._buffered else next(self._packets, None)
        except (av.FFmpegError, OSError) as error:
            self.fault = cause(error)
            return Packet()  # an empty packet flushes the decoder

    def _timestamp(self, part: VideoFrame | Packet[Any]) -> float | None:
        return part.pts * self._time_base_s if self.timed and part.pts is not None else None

    def _skip_to(self, t: float) -> None:
        """Discard the packets before the last key frame that is not later than `t`."""
        if t <= self._clock.now:
            return
        group: list[Packet[Any]] = []
        buffered_bytes, skipping = 0, False
        while buffered_bytes < MAX_BUFFERED_BYTES and (packet := self._read_packet()) is not None:
            if packet.is_keyframe and packet.size and self._can_resume_at(packet):
                stamps = [self._timestamp(each) for each in group if not each.is_discard]
                clock = self._clock_after(stamps)
                if copy(clock).tick(self._timestamp(packet)) > t:
                    group.append(packet)
                    break
                self._clock = clock if skipping else self._clock_after(stamps + self._drain())
                group, buffered_bytes, skipping = [], 0, True
            group.append(packet)
            buffered_bytes += packet.size
        self._buffered.extendleft(reversed(group))

    def _can_resume_at(self, key: Packet[Any]) -> bool:
        """Return whether decoding can start at this key frame without losing a later picture.

        A raw stream is timed by counting pictures, so with B-frames it can resume only at an IDR frame.
        """
        decoder = self.stream.codec_context
        if self.timed or not decoder.has_b_frames:
            return True
        return decoder.name in CODECS and bool(CODECS[decoder.name].idr_frame.search(bytes(key)))

    def _clock_after(self, stamps: list[float | None]) -> FrameClock:
        """Return a copy of the clock, advanced past pictures with these timestamps."""
        clock = copy(self._clock)
        for stamp in sorted(stamp for stamp in stamps if stamp is not None) if self.timed else stamps:
            clock.tick(stamp)
        return clock

    def _drain(self) -> list[float | None]:
        """Flush the decoder, and return the timestamps of the pictures that were still in it."""
        stamps = [self._timestamp(picture) for picture in (*self._decoded, *self.stream.decode(None))]
        self.stream.codec_context.flush_buffers()
        self._decoded.clear()
        self._peeked, self._damaged, self._corrupt_from = None, False, None
        return stamps


def open_decoder(path: Path, fps: float | None, salvaged: Salvage | None = None) -> VideoDecoder:
    """Open a video's decoder. An MP4 or MOV that has lost its index is salvaged if possible."""
    if salvaged is None:
        try:
            return VideoDecoder(path, fps)
        except Unreadable:
            if not (salvaged := salvage(path)):
                raise
    if not (fps := fps or salvaged.fps):
        raise WrongUsage(f"{path} is cut off, and has lost its timestamps: give its frame rate, such as --fps 60")
    return VideoDecoder(path, fps, salvaged)
