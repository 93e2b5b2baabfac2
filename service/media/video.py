"""Video files: upright frames in the decoder's own planes, timed in real-life seconds."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Generator, Iterator
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from service.failures import Unreadable, WrongUsage, cause
from service.media.source import LEAST_SIDE_PX, Source
from service.settings import Settings
from vision.frame import Frame, Pixels

PLANAR = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}  # used as they are
TEXT_ART = {"ansi", "bintext", "xbin", "idf"}  # FFmpeg would play a text file as a film
STANDARDS = {1: 709, 5: 601, 6: 601, 9: 2020, 10: 2020}  # by FFmpeg's number for the colour space
HD_ROWS = 720  # an untagged video is BT.709 from this size up
FULL_RANGE = 2
HDR_CURVES = (16, 18)  # PQ and HLG
LEAST_TAGGED_SLOWING = 1.8  # a smaller ratio of capture rate to file rate is only a phone dropping frames


def open_video(path: Path, settings: Settings) -> Source:
    container = _open(path)
    try:
        return _source(path, container, settings)
    except BaseException:
        container.close()
        raise


def decode_alone(path: Path, skipped: int, frames: int) -> float:
    """The processor seconds that PyAV takes, on one thread, for some frames of a video that is known to open."""
    with _open(path) as container:
        pictures = _decode(container, _films(container)[0], [])
        deque(islice(pictures, skipped), maxlen=0)
        start = time.process_time()
        deque(islice(pictures, frames), maxlen=0)
        return time.process_time() - start


def _open(path: Path) -> InputContainer:
    try:
        # The prefix and the list stop a file's name or contents from leading FFmpeg to the network.
        return av.open(
            f"file:{path.absolute()}", container_options={"protocol_whitelist": "file"}, metadata_errors="replace"
        )
    except (av.FFmpegError, OSError) as error:
        raise _no_picture(path) from error


def _films(container: InputContainer) -> list[VideoStream]:
    return [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]


def _no_picture(path: Path) -> Unreadable:
    return Unreadable(f"{path} is damaged, or is not a photo or a video of a known kind")


def _source(path: Path, container: InputContainer, settings: Settings) -> Source:
    films = _films(container)
    if not films:
        raise Unreadable(f"{path} has no video in it")
    stream = films[0]
    if stream.codec_context is None or stream.codec_context.name in TEXT_ART or container.format.name == "image2":
        raise _no_picture(path)
    warnings: list[str] = []
    pictures = _decode(container, stream, warnings)
    first = next(pictures, None)
    if first is None or min(first.width, first.height) < LEAST_SIDE_PX:
        raise _no_picture(path)

    untimed = first.pts is None or bool(av.format.Flags(container.format.flags) & av.format.Flags.no_timestamps)
    if untimed and settings.fps is None:
        raise WrongUsage(f"{path} has no timestamps: give its frame rate with --fps, such as --fps 56")
    if settings.fps and not untimed:
        warnings.append("The file has its own timestamps, so --fps is ignored. To change its speed, use --slowed.")
    if first.color_trc in HDR_CURVES:
        warnings.append("This is HDR video, whose colours look washed out here. If you can, record with HDR off.")
    slowed = settings.slowed or _tagged_slowing(container, stream)
    if slowed != 1 and not settings.slowed:
        warnings.append(f"The file's tag says that it plays {slowed:g} times slower than life. Times are real-life.")
    duration_s = container.duration / av.time_base / slowed if container.duration and not untimed else None

    def frames(picture: VideoFrame | None) -> Generator[Frame, None, None]:
        clock = _Clock(settings.fps if untimed else None, float(stream.guessed_rate or 25))
        shape = _Shape(first, float(stream.sample_aspect_ratio or 1))
        with container:
            while picture is not None:
                t = clock.time_of(picture) / slowed
                if not shape.suits(picture):
                    warnings.append(f"The picture changes shape at {t:.1f} s. The rest of the file is not judged.")
                    return
                yield shape.upright(picture, t)
                picture = next(pictures, None)

    return Source(path.name, frames(first), still=False, duration_s=duration_s, warnings=warnings)


def _decode(container: InputContainer, stream: VideoStream, warnings: list[str]) -> Iterator[VideoFrame]:
    """Every frame that can be had. Damage is a warning, since what came before it is still good."""
    stream.codec_context.thread_count = 1  # more would spend processor time that a Pi needs for analysis
    damaged = "Part of the video is damaged or cut off, and is not judged."
    try:
        for packet in container.demux(stream):
            try:
                yield from stream.decode(packet)
            except av.InvalidDataError:
                if damaged not in warnings:
                    warnings.append(damaged)
    except (av.FFmpegError, OSError) as error:
        warnings.append(f"The video cannot be read to its end ({cause(error)}). Results stop there.")


def _tagged_slowing(container: InputContainer, stream: VideoStream) -> float:
    try:
        ratio = float(container.metadata["com.android.capture.fps"]) / float(stream.guessed_rate or 0)
    except (KeyError, ValueError, ZeroDivisionError):
        return 1.0
    return float(round(ratio)) if LEAST_TAGGED_SLOWING <= ratio < math.inf else 1.0


class _Clock:
    """Seconds of the file from its first frame. They always rise, even where two recordings were joined."""

    def __init__(self, given_fps: float | None, usual_fps: float) -> None:
        self._timed = given_fps is None
        self._step = 1 / (given_fps or usual_fps)
        self._last = -self._step
        self._origin: float | None = None

    def time_of(self, picture: VideoFrame) -> float:
        t = self._last + self._step
        if self._timed and picture.pts is not None:
            if self._origin is None or picture.time - self._origin <= self._last:
                self._origin = picture.time - t
            t = picture.time - self._origin
        self._last = t
        return t


class _Shape:
    """Keeps every frame at the size of the first, with square pixels, as one camera model needs."""

    def __init__(self, first: VideoFrame, pixel_aspect: float) -> None:
        self._aspect = first.width / first.height
        self._size = round(first.width * pixel_aspect), first.height
        self._quarter_turns = round(first.rotation / 90) % 4

    def suits(self, picture: VideoFrame) -> bool:
        return math.isclose(picture.width / picture.height, self._aspect, rel_tol=0.01)

    def upright(self, picture: VideoFrame, t: float) -> Frame:
        if picture.format.is_rgb or picture.format.has_palette:
            return Frame.from_rgb(self._turn(self._fit(np.asarray(picture.to_ndarray(format="rgb24"), np.uint8))), t)
        standard = STANDARDS.get(picture.colorspace, 709 if picture.height >= HD_ROWS else 601)
        if picture.format.name not in PLANAR:
            picture = picture.reformat(format="yuv420p")
        y, u, v = (
            np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]
            for plane in picture.planes
        )
        full_range = picture.color_range == FULL_RANGE or picture.format.name.startswith("yuvj")
        return Frame(t, self._turn(self._fit(y)), self._turn(u), self._turn(v), full_range, standard)

    def _fit(self, plane: Pixels) -> Pixels:
        return plane if plane.shape[1::-1] == self._size else np.asarray(cv2.resize(plane, self._size), np.uint8)

    def _turn(self, plane: Pixels) -> Pixels:
        if not self._quarter_turns:
            return plane
        way = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[self._quarter_turns - 1]
        return np.asarray(cv2.rotate(plane, way), np.uint8)
