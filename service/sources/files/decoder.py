"""A video file's pictures as the decoder gives them, in order, with their times.

It only winds forwards, by passing over packets without decoding them. Seeking would be a little quicker, but bare
streams, browser recordings and joined files have no index to trust.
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
from service.sources.files.container import check_size, film_of, no_picture, open_container
from service.sources.files.nal_units import CODECS
from service.sources.files.salvage import Salvage, salvage
from service.sources.source import LEAST_SIDE_PX

MOST_HELD_BYTES = 50_000_000  # of packets since a key frame; beyond it they are decoded after all
RUN_UP_S = 0.25  # decoders hold back a few pictures, so skipping ends this early
LONGEST_SMEAR_S = 5.0  # damage spoils pictures until the next key frame, but some files never have another

Timed = tuple[float, VideoFrame]


class VideoDecoder:
    def __init__(self, path: Path, fps: float | None, salvaged: Salvage | None = None) -> None:
        """Without `fps`, a stream that has no timestamps is refused."""
        self.salvaged = salvaged
        self._container = salvaged.open() if salvaged else open_container(path)
        try:
            self.stream = film_of(path, self._container)
            self._packets = self._container.demux(self.stream)
            self._held: deque[Packet[Any]] = deque()  # read, and not yet decoded
            self._ready: deque[VideoFrame] = deque()  # decoded, and not yet timed
            self._damaged = False  # since the last picture
            self._smeared_from: float | None = None
            self.gaps: list[tuple[float, float | None]] = []  # where damaged pictures were left out
            self.fault: str | None = None  # why reading stopped early
            if not self._fill() or min(self._ready[0].width, self._ready[0].height) < LEAST_SIDE_PX:
                raise no_picture(path)
            first = self._ready.popleft()
            check_size(path, first.width, first.height)
            flags = av.format.Flags(self._container.format.flags)
            self.timed = first.pts is not None and not flags & av.format.Flags.no_timestamps
            if not self.timed and fps is None:
                raise WrongUsage(f"{path} has no timestamps: give its frame rate with --fps, such as --fps 56")
            self.fps = fps if fps and not self.timed else float(self.stream.guessed_rate or 25)
            self._unit_s = float(self.stream.time_base or 0)
            self._clock = FrameClock(self.fps)
            self._early: Timed | None = (self._clock.tick(self._stamp(first)), first)
        except BaseException:
            self._container.close()
            raise

    @property
    def first(self) -> VideoFrame:
        """Only before reading. It is not kept, since in 8K it is 100 MB."""
        assert self._early
        return self._early[1]

    @property
    def tags(self) -> dict[str, str]:
        return self._container.metadata

    @property
    def duration_s(self) -> float | None:
        """As the file claims."""
        if self.timed and self.stream.duration:
            return self.stream.duration * self._unit_s
        return self._container.duration / av.time_base if self.timed and self._container.duration else None

    @property
    def now(self) -> float:
        return self._clock.now

    def close(self) -> None:
        self._container.close()

    def pictures(self, from_s: float, to_s: float) -> Iterator[Timed]:
        """May be called again, for later times."""
        self._skip_to(from_s - RUN_UP_S)
        while timed := self._early or self._next():
            self._early = timed if timed[0] > to_s else None
            if self._early:
                return
            if timed[0] >= from_s:
                yield timed

    def _next(self) -> Timed | None:
        while self._ready or self._fill():
            picture = self._ready.popleft()
            before, t = self._clock.now, self._clock.tick(self._stamp(picture))
            spoilt = picture.is_corrupt or (self._damaged and not picture.key_frame)
            if self._smeared_from is None and (spoilt or self._damaged):
                self._smeared_from = before
                self.gaps.append((before, None))
            self._damaged = False
            if self._smeared_from is None:
                return t, picture
            whole = picture.key_frame and not spoilt
            if whole or t > self._smeared_from + LONGEST_SMEAR_S:
                self.gaps[-1] = self._smeared_from, self.gaps[-1][1] or t
                self._smeared_from = None if whole else self._smeared_from
                return t, picture
        if self._damaged and self._smeared_from is None:
            self._smeared_from = self._clock.now
            self.gaps.append((self._clock.now, None))
        return None

    def _fill(self) -> bool:
        while not self._ready and (packet := self._read()) is not None:
            if self.salvaged and not packet.size:
                break  # what the decoder holds back comes after pictures that were cut off, so its time is unknown
            try:
                self._ready.extend(self.stream.decode(packet))
            except av.error.MemoryError:
                raise MemoryError from None
            except av.FFmpegError:
                self._damaged = True
        return bool(self._ready)

    def _read(self) -> Packet[Any] | None:
        try:
            return self._held.popleft() if self._held else next(self._packets, None)
        except (av.FFmpegError, OSError) as error:
            self.fault = cause(error)
            return Packet()  # an empty one draws out the pictures that the decoder holds back

    def _stamp(self, part: VideoFrame | Packet[Any]) -> float | None:
        return part.pts * self._unit_s if self.timed and part.pts is not None else None

    def _skip_to(self, t: float) -> None:
        """Drops the packets before the last key frame that is not later than `t`."""
        if t <= self._clock.now:
            return
        group: list[Packet[Any]] = []
        held_bytes, skipping = 0, False
        while held_bytes < MOST_HELD_BYTES and (packet := self._read()) is not None:
            if packet.is_keyframe and packet.size and self._can_resume_at(packet):
                stamps = [self._stamp(each) for each in group if not each.is_discard]
                clock = self._after(stamps)
                if copy(clock).tick(self._stamp(packet)) > t:
                    group.append(packet)
                    break
                self._clock = clock if skipping else self._after(stamps + self._drain())
                group, held_bytes, skipping = [], 0, True
            group.append(packet)
            held_bytes += packet.size
        self._held.extendleft(reversed(group))

    def _can_resume_at(self, key: Packet[Any]) -> bool:
        """A bare stream is timed by counting, so none of the pictures that follow may need what was skipped."""
        decoder = self.stream.codec_context
        if self.timed or not decoder.has_b_frames:
            return True
        return decoder.name in CODECS and bool(CODECS[decoder.name].fresh_start.search(bytes(key)))

    def _after(self, stamps: list[float | None]) -> FrameClock:
        """The clock as it would be after showing some pictures."""
        clock = copy(self._clock)
        for stamp in sorted(stamp for stamp in stamps if stamp is not None) if self.timed else stamps:
            clock.tick(stamp)
        return clock

    def _drain(self) -> list[float | None]:
        """Empties the decoder, and returns the stamps of the pictures that were never shown."""
        stamps = [self._stamp(picture) for picture in (*self._ready, *self.stream.decode(None))]
        self.stream.codec_context.flush_buffers()
        self._ready.clear()
        self._early, self._damaged, self._smeared_from = None, False, None
        return stamps


def open_decoder(path: Path, fps: float | None, salvaged: Salvage | None = None) -> VideoDecoder:
    if salvaged is None:
        try:
            return VideoDecoder(path, fps)
        except Unreadable:
            if not (salvaged := salvage(path)):
                raise
    if not (fps := fps or salvaged.fps):
        raise WrongUsage(f"{path} is cut off, and has lost its timestamps: give its frame rate, such as --fps 60")
    return VideoDecoder(path, fps, salvaged)
