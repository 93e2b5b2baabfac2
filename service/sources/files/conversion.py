"""Converts decoded pictures to Frames: upright, in 8 bits, with square pixels, and all of one size."""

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
ROTATIONS = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)


class FrameConverter:
    """Converts every picture of a video to the size and orientation that its first one sets."""

    def __init__(self, first: VideoFrame, pixel_aspect: float) -> None:
        self.downscale = 2 if first.width * first.height > FINEST_MEGAPIXELS * 1e6 else 1
        self._aspect = first.width / first.height
        stretch = pixel_aspect if 0.25 <= pixel_aspect <= 4 else 1.0  # anything else is a damaged tag
        self._size = round(first.width * stretch / self.downscale), first.height // self.downscale
        self._quarter_turns = round(first.rotation / 90) % 4

    def same_shape(self, picture: VideoFrame) -> bool:
        """Return whether a picture has the aspect ratio of the first, and so can be converted."""
        return math.isclose(picture.width / picture.height, self._aspect, rel_tol=0.01)

    def frame(self, picture: VideoFrame, t: float) -> Frame:
        layout = picture.format
        if layout.is_rgb or layout.has_palette:
            rgb = np.asarray(picture.to_ndarray(format="rgb24"), np.uint8)
            return Frame.from_rgb(self._rotate(_resize(rgb, self._size)), t)
        standard = STANDARDS.get(picture.colorspace, 709 if picture.height >= HD_ROWS else 601)
        curve = picture.color_trc
        name = layout.name
        if name not in PLANAR and name not in TEN_BIT:
            picture, name = picture.reformat(format="yuv420p"), "yuv420p"
        full_range = picture.color_range == FULL_RANGE or name.startswith("yuvj")
        y, u, v = _planes(picture, name in TEN_BIT)
        if y.shape[::-1] != self._size:
            y = _resize(y, self._size)
            u, v = (_resize(plane, (self._size[0] // 2, self._size[1] // 2)) for plane in (u, v))
        if name in TEN_BIT:
            y, u, v = (np.asarray(cv2.convertScaleAbs(plane, alpha=0.25), np.uint8) for plane in (y, u, v))
        frame = Frame(t, self._rotate(y), self._rotate(u), self._rotate(v), full_range, standard)
        return tone_map(frame, curve) if curve in (PQ, HLG) else frame

    def _rotate(self, plane: Pixels) -> Pixels:
        return (
            np.asarray(cv2.rotate(plane, ROTATIONS[self._quarter_turns - 1]), np.uint8)
            if self._quarter_turns
            else plane
        )


def _planes(picture: VideoFrame, ten_bit: bool) -> list[NDArray[Any]]:
    return [
        np.frombuffer(memoryview(plane), "<u2" if ten_bit else np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in picture.planes
    ]


def _resize(plane: NDArray[Any], size_px: tuple[int, int]) -> NDArray[Any]:
    return plane if plane.shape[1::-1] == size_px else np.asarray(cv2.resize(plane, size_px))
