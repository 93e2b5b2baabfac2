"""A decoder's pictures as frames: upright, in 8 bits, with square pixels, and all of one size."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
from av.video.frame import VideoFrame
from numpy.typing import NDArray

from service.sources.files.hdr import HLG, PQ, tone_map
from vision.frame import Frame, Pixels

PLANAR = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}  # used as they are
TEN_BIT = {"yuv420p10le", "yuv422p10le", "yuv444p10le"}
STANDARDS = {1: 709, 5: 601, 6: 601, 9: 2020, 10: 2020}  # by FFmpeg's number for the colour space
HD_ROWS = 720  # an untagged video is BT.709 from this size up
FULL_RANGE = 2
FINEST_MEGAPIXELS = 13  # a larger picture is halved: it shows nothing more that matters, and fills the memory
TURNS = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)


class FrameConverter:
    def __init__(self, first: VideoFrame, pixel_aspect: float) -> None:
        self.downscale = 2 if first.width * first.height > FINEST_MEGAPIXELS * 1e6 else 1
        self._aspect = first.width / first.height
        stretch = pixel_aspect if 0.25 <= pixel_aspect <= 4 else 1.0  # anything else is a damaged tag
        self._size = round(first.width * stretch / self.downscale), first.height // self.downscale
        self._quarter_turns = round(first.rotation / 90) % 4

    def suits(self, picture: VideoFrame) -> bool:
        return math.isclose(picture.width / picture.height, self._aspect, rel_tol=0.01)

    def frame(self, picture: VideoFrame, t: float) -> Frame:
        layout = picture.format
        if layout.is_rgb or layout.has_palette:
            rgb = np.asarray(picture.to_ndarray(format="rgb24"), np.uint8)
            return Frame.from_rgb(self._turn(_fit(rgb, self._size)), t)
        standard = STANDARDS.get(picture.colorspace, 709 if picture.height >= HD_ROWS else 601)
        curve = picture.color_trc
        name = layout.name
        if name not in PLANAR and name not in TEN_BIT:
            picture, name = picture.reformat(format="yuv420p"), "yuv420p"
        full_range = picture.color_range == FULL_RANGE or name.startswith("yuvj")
        y, u, v = _planes(picture, name in TEN_BIT)
        if y.shape[::-1] != self._size:
            y = _fit(y, self._size)
            u, v = (_fit(plane, (self._size[0] // 2, self._size[1] // 2)) for plane in (u, v))
        if name in TEN_BIT:
            y, u, v = (np.asarray(cv2.convertScaleAbs(plane, alpha=0.25), np.uint8) for plane in (y, u, v))
        frame = Frame(t, self._turn(y), self._turn(u), self._turn(v), full_range, standard)
        return tone_map(frame, curve) if curve in (PQ, HLG) else frame

    def _turn(self, plane: Pixels) -> Pixels:
        return np.asarray(cv2.rotate(plane, TURNS[self._quarter_turns - 1]), np.uint8) if self._quarter_turns else plane


def _planes(picture: VideoFrame, deep: bool) -> list[NDArray[Any]]:
    return [
        np.frombuffer(memoryview(plane), "<u2" if deep else np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in picture.planes
    ]


def _fit(plane: NDArray[Any], size_px: tuple[int, int]) -> NDArray[Any]:
    return plane if plane.shape[1::-1] == size_px else np.asarray(cv2.resize(plane, size_px))
