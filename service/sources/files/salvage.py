"""Reads an MP4 or MOV that was cut off before its index, as a raw H.264 or HEVC stream.

The index also held the decoder's parameter sets and the frame rate. Unless the stream repeats its parameter sets, they
are copied from a complete video in the same folder, which the same camera will have encoded alike.
"""

from __future__ import annotations

import io
import math
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer

from service.failures import Unreadable
from service.sources.files.container import SIZE_LIMIT, open_container, video_stream
from service.sources.files.nal_units import CODECS, START_CODE, Codec, pictures
from service.sources.files.truncation import unindexed_data

SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp")
MAX_NEIGHBOURS = 12
TRIAL_BYTES, TRIAL_PICTURES = 20_000_000, 12
SAME_RATE = 0.1  # a phone's rate wanders by less, and its settings differ by more


@dataclass(frozen=True)
class Salvage:
    """How to read a file that has no index: where its data starts, its codec, and any copied parameter sets."""

    path: Path
    start: int
    codec: Codec
    parameters: bytes = b""
    donor: str | None = None  # the name of the video that gave these
    fps: float | None = None

    def stream(self, max_bytes: int | None = None) -> Generator[bytes, None, None]:
        if self.parameters:
            yield self.parameters
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            yield from pictures(file, self.start, min(size, self.start + (max_bytes or size)), self.codec)

    def open(self, max_bytes: int | None = None) -> InputContainer:
        return av.open(_ChunkReader(self.stream(max_bytes)), "r", format=self.codec.name, options=SIZE_LIMIT)


class _ChunkReader:
    """A readable file made from an iterator of bytes, for PyAV."""

    def __init__(self, parts: Iterator[bytes]) -> None:
        self._parts, self._part = parts, io.BytesIO()

    def read(self, size: int) -> bytes:
        if not (data := self._part.read(size)):
            self._part = io.BytesIO(next(self._parts, b""))
        return data or self._part.read(size)


def salvage(path: Path) -> Salvage | None:
    """Find a way to read a file that has no index, or return None.

    The result has no frame rate if no neighbouring video fits, or if those that fit disagree.
    """
    if (start := unindexed_data(path)) is None:
        return None
    candidates = [
        candidate for neighbour in _neighbours(path) if (candidate := _with_parameters_of(path, start, neighbour))
    ]
    checksums = {
        parameters: _trial_decode(candidate) for parameters, candidate in {o.parameters: o for o in candidates}.items()
    }
    if not (fitting := [candidate for candidate in candidates if checksums[candidate.parameters]]):
        return next(filter(_trial_decode, (Salvage(path, start, codec) for codec in CODECS.values())), None)
    if len(readings := {checksums[candidate.parameters]: candidate.donor for candidate in reversed(fitting)}) > 1:
        raise Unreadable(
            f"{path} is cut off, and its pictures depend on whether it was filmed like "
            f"{' or like '.join(sorted(map(str, readings.values())))}. Put it in a folder with only the right one"
        )
    agreed = all(math.isclose(each.fps or 0, fitting[0].fps or 0, rel_tol=SAME_RATE) for each in fitting)
    return fitting[0] if agreed else replace(fitting[0], fps=None)


def _neighbours(path: Path) -> list[Path]:
    """Return the folder's videos that are nearest by name. Cameras number files, so these are nearest in time."""
    try:
        alike = sorted({path, *(each for each in path.parent.iterdir() if each.suffix.lower() in SUFFIXES)})
        here = alike.index(path)
        nearest = (each for _, each in sorted(enumerate(alike), key=lambda pair: abs(pair[0] - here)))
        return [*islice((each for each in nearest if each != path and each.is_file()), MAX_NEIGHBOURS)]
    except OSError:
        return []


def _with_parameters_of(path: Path, start: int, donor: Path) -> Salvage | None:
    """Return a Salvage that uses the donor's parameter sets, or None if the donor has none to give."""
    with suppress(Unreadable, av.FFmpegError, OSError), closing(open_container(donor)) as container:
        stream = video_stream(donor, container)
        if codec := CODECS.get(stream.codec_context.name):
            annex_b = BitStreamFilterContext(f"{codec.name}_mp4toannexb", stream).filter(
                next(container.demux(stream), None)
            )
            parts = b"".join(map(bytes, annex_b)).split(START_CODE)
            parameters = b"".join(START_CODE + part for part in parts if codec.parameters.match(part))
            return Salvage(path, start, codec, parameters, donor.name, float(stream.average_rate or 0) or None)
    return None


def _trial_decode(candidate: Salvage) -> tuple[object, ...]:
    """Return checksums of the first pictures, or nothing if any is corrupt.

    Wrong parameter sets do not always cause an error, so the caller also compares the checksums.
    """
    checksums: list[object] = []
    with suppress(Unreadable, av.FFmpegError, OSError), closing(candidate.open(TRIAL_BYTES)) as container:
        stream = video_stream(candidate.path, container)
        stream.codec_context.options = SIZE_LIMIT | {"err_detect": "explode+bitstream+buffer"}
        for picture in islice(container.decode(stream), TRIAL_PICTURES):
            if picture.is_corrupt:
                return ()
            luma = np.frombuffer(bytes(picture.planes[0]), np.uint8).reshape(picture.height, -1)[:, : picture.width]
            checksums.append((luma.shape, picture.color_trc, zlib.crc32(luma.tobytes())))
        return tuple(checksums)
    return ()
