"""Encodes H.264 in MP4, which every browser and phone plays."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from service.storage.stamp import STAMP
from vision.frame import Pixels

TICK_S = Fraction(1, 90_000)
BT_601, BT_709 = 6, 1  # FFmpeg's numbers
LIMITED_RANGE = 1


class Encoder:
    def __init__(self, path: Path, size_px: tuple[int, int], crf: int, fps: int = 30) -> None:
        """Open the file. Both sides must be even, a lower `crf` gives a better picture, and `fps` is only nominal."""
        # With its index at the front, a video plays before all of it has arrived.
        self._container = av.open(f"file:{path.absolute()}", "w", format="mp4", options={"movflags": "faststart"})
        self._container.metadata["comment"] = STAMP
        self._stream = self._container.add_stream("libx264", fps, {"crf": str(crf), "preset": "veryfast"})
        self._stream.width, self._stream.height = size_px
        self._stream.pix_fmt = "yuv420p"
        encoder = self._stream.codec_context
        encoder.time_base, encoder.thread_count = TICK_S, 1
        encoder.colorspace, encoder.color_range = BT_601, LIMITED_RANGE  # what OpenCV converts to
        encoder.color_primaries = encoder.color_trc = BT_709
        self._last = -1

    def add(self, rgb: Pixels, t: float) -> None:
        picture = av.VideoFrame.from_ndarray(np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420), np.uint8), "yuv420p")
        self._last = max(round(t / TICK_S), self._last + 1)
        picture.pts, picture.time_base = self._last, TICK_S
        self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())
