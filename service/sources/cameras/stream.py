"""An RTSP or MJPEG stream."""

from __future__ import annotations

import time
from collections.abc import Generator

import av
from av.container import InputContainer

from service.failures import CameraLost, cause
from service.settings.address import Address
from service.sources.cameras.timestamps import ArrivalSmoother, StreamClock
from service.sources.files.container import SIZE_LIMIT
from service.sources.files.conversion import FrameConverter
from service.sources.source import Source
from vision.frame import Frame

OPEN_TIMEOUT_S, READ_TIMEOUT_S = 6.0, 3.0  # FrameReader reports a silent camera sooner; these only free the thread
KEY_FRAME_S = 10.0
MAX_LAG_S = 2.0
UNTIMED = {"mpjpeg", "mjpeg", "jpeg_pipe"}  # FFmpeg makes up 25 frames a second for these
OPTIONS = {
    "protocol_whitelist": "rtsp,rtsps,rtp,tcp,http,https,tls",  # so that a stream cannot name a file
    "rtsp_transport": "tcp",  # a lost packet would smear the picture until the next key frame
    "allowed_media_types": "video",  # with sound too, FFmpeg would time frames by the camera's wall clock
    "analyzeduration": "300000",
    "fpsprobesize": "0",
}


def open_stream(address: Address) -> Source:
    try:
        container = av.open(
            address.url,
            container_options=OPTIONS,
            options=SIZE_LIMIT,
            timeout=(OPEN_TIMEOUT_S, READ_TIMEOUT_S),
            metadata_errors="replace",
        )
    except (av.FFmpegError, OSError) as error:
        raise _lost(address, "cannot be opened", error) from None  # the error itself holds the password
    if not container.streams.video:
        container.close()
        raise CameraLost(f"{address.name} has no video in it")
    return Source(address.name, _read_frames(container, address), still=False)


def _read_frames(container: InputContainer, address: Address) -> Generator[Frame, None, None]:
    """Yield the stream's frames. After a corrupt one, skip to the next key frame."""
    stream, timed = container.streams.video[0], container.format.name not in UNTIMED
    stream.codec_context.thread_count = 1  # each more holds a frame back
    stream.codec_context.options = dict(SIZE_LIMIT)
    arrivals, clock, converter = ArrivalSmoother(), StreamClock(), None
    intact, intact_at = False, time.monotonic()
    try:
        for packet in container.demux(stream):
            arrived = arrivals.tick()
            try:
                pictures = packet.decode()
            except av.InvalidDataError:
                pictures, intact = [], False
            for picture in pictures:
                if not (intact := not picture.is_corrupt and (intact or bool(picture.key_frame))):
                    continue
                converter = converter or FrameConverter(picture, float(stream.sample_aspect_ratio or 1))
                if not converter.same_shape(picture):
                    raise CameraLost(f"{address.name} has changed the shape of its picture")
                t, intact_at = clock.tick(picture.time if timed else None, arrived), time.monotonic()
                if clock.lag_s > MAX_LAG_S:
                    raise CameraLost(f"{address.name} has fallen behind: choose a smaller picture, or a wired network")
                yield converter.frame(picture, t)
            if time.monotonic() - intact_at > KEY_FRAME_S:
                raise CameraLost(f"{address.name} sends no picture that can be read")
    except (av.FFmpegError, OSError) as error:
        raise _lost(address, "has stopped", error) from None
    finally:
        container.close()


def _lost(address: Address, what: str, error: Exception) -> CameraLost:
    why = "it does not answer" if isinstance(error, av.error.ExitError) else cause(error)
    return CameraLost(f"{address.name} {what}: {why}")
