"""Opens a video file with FFmpeg, within our limits, or says why it cannot be opened."""

from __future__ import annotations

from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from service.failures import Unreadable
from service.sources.files.truncation import is_cut_off, unindexed_data

MAX_MEGAPIXELS = 40  # 8K is 33 to 35
SIZE_LIMIT = {"max_pixels": str(MAX_MEGAPIXELS * 10**6)}
TEXT_ART = {"ansi", "bintext", "xbin", "idf"}  # FFmpeg would play a text file as a video


def open_container(path: Path, sequential: bool = False) -> InputContainer:
    """Open a file's demuxer. A `sequential` one never seeks, and so does not read an index at the end."""
    try:
        # The prefix and the list stop a file's name or contents from leading FFmpeg to the network.
        return av.open(
            f"file:{path.absolute()}",
            container_options={"protocol_whitelist": "file"} | ({"seekable": "0"} if sequential else {}),
            options=SIZE_LIMIT,  # opening decodes a little
            metadata_errors="replace",
        )
    except (av.FFmpegError, OSError) as error:
        if not sequential and is_cut_off(path):  # or one torn index at the end would cost every fragment before it
            return open_container(path, sequential=True)
        raise no_picture(path) from error


def video_stream(path: Path, container: InputContainer) -> VideoStream:
    """Return the first video stream with its decoder set up, or raise Unreadable."""
    streams = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    if not streams:
        raise Unreadable(f"{path} has no video in it")
    decoder = streams[0].codec_context
    if decoder is None or decoder.name in TEXT_ART or container.format.name == "image2":
        raise no_picture(path)
    check_size(path, decoder.width, decoder.height)
    decoder.options = dict(SIZE_LIMIT)
    decoder.thread_count = 1  # more would spend processor time that a Pi needs for analysis
    return streams[0]


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise Unreadable(f"{path} is too large, at {width}x{height}: the limit is {MAX_MEGAPIXELS} megapixels a frame")


def no_picture(path: Path) -> Unreadable:
    """Return the failure that best explains why no picture can be read from a file."""
    if unindexed_data(path) is not None:
        return Unreadable(
            f"{path} is cut off, and has lost the index that cameras write last. Copy the whole file again. H.264 "
            "and HEVC can be read beside a whole video from the same camera and settings, but none in its folder fits"
        )
    if is_cut_off(path):
        return Unreadable(f"{path} is cut off, and no picture can be read from what is left. Copy the whole file again")
    return Unreadable(f"{path} is damaged, or is not a photo or a video of a known kind")
