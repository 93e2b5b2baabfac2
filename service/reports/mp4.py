"""Encodes H.264 in MP4, which every browser and phone plays."""

from __future__ import annotations

import io
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.frame import PictureType

from service.storage.stamp import STAMP
from vision.frame import Pixels

TICK_S = Fraction(1, 90_000)
BT_601, BT_709 = 6, 1  # FFmpeg's numbers
LIMITED_RANGE = 1


class Encoder:
    def __init__(self, path: Path, size_px: tuple[int, int], crf: int, fps: int = 30, chapters: str = "") -> None:
        """Open the file. Both sides must be even, a lower `crf` gives a better picture, and `fps` is only nominal.

        With `chapters`, a text that is stored in the file, key frames come only where `start_chapter` puts them.
        """
        # With its index at the front, a video plays before all of it has arrived.
        self._container = av.open(f"file:{path.absolute()}", "w", format="mp4", options={"movflags": "faststart"})
        self._container.metadata["comment"] = STAMP
        options = {"crf": str(crf), "preset": "veryfast"}
        if chapters:
            self._container.metadata["description"] = chapters
            options |= {"forced-idr": "1", "x264-params": "keyint=infinite:scenecut=0"}
        self._stream = self._container.add_stream("libx264", fps, options)
        self._stream.width, self._stream.height = size_px
        self._stream.pix_fmt = "yuv420p"
        encoder = self._stream.codec_context
        encoder.time_base, encoder.thread_count = TICK_S, 1
        encoder.colorspace, encoder.color_range = BT_601, LIMITED_RANGE  # what OpenCV converts to
        encoder.color_primaries = encoder.color_trc = BT_709
        self._last, self._key_frame_due = -1, False

    def start_chapter(self) -> None:
        self._key_frame_due = True

    def add(self, rgb: Pixels, t: float) -> None:
        picture = av.VideoFrame.from_ndarray(np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420), np.uint8), "yuv420p")
        self._last = max(round(t / TICK_S), self._last + 1)
        picture.pts, picture.time_base = self._last, TICK_S
        if self._key_frame_due:
            picture.pict_type, self._key_frame_due = PictureType.I, False
        self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())


def read_chapters(path: Path) -> str:
    """Return the text that `Encoder` stored, or nothing if the file is missing or has none."""
    try:
        with av.open(f"file:{path.absolute()}", format="mp4") as container:
            return container.metadata.get("description", "")
    except (OSError, av.FFmpegError):
        return ""


def cut_chapter(path: Path, number: int) -> bytes:
    """Return one chapter as an MP4 of its own, without encoding it again."""
    data, chapter, zero = io.BytesIO(), -1, 0
    with av.open(f"file:{path.absolute()}", format="mp4") as whole, av.open(data, "w", format="mp4") as clip:
        stream = clip.add_stream_from_template(whole.streams.video[0])
        for packet in whole.demux(whole.streams.video[0]):
            if packet.pts is None or packet.dts is None:
                continue
            if packet.is_keyframe:
                chapter, zero = chapter + 1, packet.pts
            if chapter > number:
                break
            if chapter == number:
                packet.pts, packet.dts, packet.stream = packet.pts - zero, packet.dts - zero, stream
                clip.mux(packet)
    return data.getvalue()
