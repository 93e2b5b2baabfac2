"""Encodes frames for replay: half-size video, and a full-size crop round the ball."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType

from calibration.table import Table
from rules.values.position import Ball
from service.recording.segments import VideoSegment
from service.reports.drawing.canvas import bounding_box, crop_to_rgb
from vision.frame import Frame, Pixels

SEGMENT_S = 0.5  # between key frames, and so the most that a replay lacks of the newest moment
HALVED_FROM_PX = 1600  # a smaller picture, halved, could not be judged again
CROP_PX = 160
MATRICES = {601: 6, 709: 1, 2020: 9}  # FFmpeg's numbers
OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23", "forced-idr": "1"}


class FootageEncoder:
    """Encodes frames as H.264, and posts them in segments that each begin with a key frame."""

    def __init__(self, post: Callable[[VideoSegment], None]) -> None:
        self._post = post
        self._encoder: VideoCodecContext | None = None
        self._segment: list[tuple[float, bytes, bytes | None]] = []
        self._count = 0
        self._cropped: Ball | None = None

    def add(self, frame: Frame, table: Table, ball: Ball | None) -> None:
        size = _encoded_size(frame.size_px)
        self.flush_if_due(frame)
        if self._encoder is None or (self._encoder.width, self._encoder.height) != size:
            self.flush()
            self._encoder = _open_encoder(frame, size)
        picture = av.VideoFrame.from_numpy_buffer(_yuv420_planes(frame, size), "yuv420p")
        picture.pts, self._count = self._count, self._count + 1
        picture.pict_type = PictureType.NONE if self._segment else PictureType.I
        packet = b"".join(map(bytes, self._encoder.encode(picture)))
        # A ball that lies still needs no new crop, unless a hand or a figure is about to change that.
        fresh = ball is not None and (ball != self._cropped or len(self._segment) % 4 == 0)
        self._segment.append((frame.t, packet, _crop(frame, table, ball) if ball and fresh else None))
        self._cropped = ball

    def flush_if_due(self, frame: Frame) -> None:
        """Post the current segment if it is complete at this frame's time, even if the frame is not encoded."""
        if self._segment and not 0 < frame.t - self._segment[0][0] < SEGMENT_S:
            self.flush()

    def flush(self) -> None:
        """Post the current segment, however short it is."""
        if self._segment and self._encoder:
            times, packets, crops = zip(*self._segment, strict=True)
            self._post(VideoSegment((self._encoder.width, self._encoder.height), times, packets, crops))
        self._segment = []


def _encoded_size(size_px: tuple[int, int]) -> tuple[int, int]:
    width, height = size_px
    while max(width, height) >= HALVED_FROM_PX:
        width, height = width // 2, height // 2
    return width // 2 * 2, height // 2 * 2


def _open_encoder(frame: Frame, size: tuple[int, int]) -> VideoCodecContext:
    encoder = av.CodecContext.create("libx264", "w")
    assert isinstance(encoder, VideoCodecContext)
    encoder.width, encoder.height = size
    encoder.pix_fmt, encoder.options, encoder.thread_count = "yuv420p", {**OPTIONS}, 1
    encoder.time_base, encoder.framerate = Fraction(1, 60), Fraction(60)  # true times are put in when a clip is cut
    encoder.colorspace, encoder.color_range = MATRICES[frame.standard], 2 if frame.full_range else 1
    return encoder


def _yuv420_planes(frame: Frame, size: tuple[int, int]) -> Pixels:
    width, height = size
    planes = np.empty((height * 3 // 2, width), np.uint8)
    u, v = planes[height:].reshape(2, height // 2, width // 2)
    for plane, into in ((frame.y, planes[:height]), (frame.u, u), (frame.v, v)):
        cv2.resize(plane, (into.shape[1], into.shape[0]), into)
    return planes


def _crop(frame: Frame, table: Table, ball: Ball) -> bytes:
    half = CROP_PX / 2
    middle = table.camera.to_pixels((ball.outline.x, ball.outline.y), ball.outline.radius)
    middle = np.clip(middle, half, np.subtract(frame.size_px, half))
    rgb = crop_to_rgb(frame, bounding_box(np.array([middle - half, middle + half]), frame.size_px), (CROP_PX, CROP_PX))
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
