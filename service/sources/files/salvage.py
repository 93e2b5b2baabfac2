"""Reads an MP4 or MOV that was cut off before its index, as a bare stream.

The index also held the decoder's parameters and the frame rate. Unless the stream repeats its parameters, they are
borrowed from a whole video beside it, which the same camera will have made alike.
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
from service.sources.files.container import SIZE_LIMIT, film_of, open_container
from service.sources.files.nal_units import CODECS, START_CODE, Codec, pictures
from service.sources.files.truncation import unindexed_data

SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp")
MOST_NEIGHBOURS = 12
TRIAL_BYTES, TRIAL_PICTURES = 20_000_000, 12
SAME_RATE = 0.1  # a phone's rate wanders by less, and its settings differ by more


@dataclass(frozen=True)
class Salvage:
    path: Path
    start: int
    codec: Codec
    parameters: bytes = b""
    lender: str | None = None  # the name of the video that gave these
    fps: float | None = None

    def stream(self, most_bytes: int | None = None) -> Generator[bytes, None, None]:
        if self.parameters:
            yield self.parameters
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            yield from pictures(file, self.start, min(size, self.start + (most_bytes or size)), self.codec)

    def open(self, most_bytes: int | None = None) -> InputContainer:
        return av.open(_Pipe(self.stream(most_bytes)), "r", format=self.codec.name, options=SIZE_LIMIT)


class _Pipe:
    def __init__(self, parts: Iterator[bytes]) -> None:
        self._parts, self._part = parts, io.BytesIO()

    def read(self, size: int) -> bytes:
        if not (data := self._part.read(size)):
            self._part = io.BytesIO(next(self._parts, b""))
        return data or self._part.read(size)


def salvage(path: Path) -> Salvage | None:
    """It has no frame rate if no neighbour fits it, or if those that do disagree."""
    if (start := unindexed_data(path)) is None:
        return None
    offers = [offer for neighbour in _neighbours(path) if (offer := _borrow(path, start, neighbour))]
    shown = {parameters: _trial(offer) for parameters, offer in {o.parameters: o for o in offers}.items()}
    if not (fitting := [offer for offer in offers if shown[offer.parameters]]):
        return next(filter(_trial, (Salvage(path, start, codec) for codec in CODECS.values())), None)
    if len(readings := {shown[offer.parameters]: offer.lender for offer in reversed(fitting)}) > 1:
        raise Unreadable(
            f"{path} is cut off, and its pictures depend on whether it was filmed like "
            f"{' or like '.join(sorted(map(str, readings.values())))}. Put it in a folder with only the right one"
        )
    agreed = all(math.isclose(each.fps or 0, fitting[0].fps or 0, rel_tol=SAME_RATE) for each in fitting)
    return fitting[0] if agreed else replace(fitting[0], fps=None)


def _neighbours(path: Path) -> list[Path]:
    """Cameras number their files, so the nearest by name were made nearest in time."""
    try:
        alike = sorted({path, *(each for each in path.parent.iterdir() if each.suffix.lower() in SUFFIXES)})
        here = alike.index(path)
        nearest = (each for _, each in sorted(enumerate(alike), key=lambda pair: abs(pair[0] - here)))
        return [*islice((each for each in nearest if each != path and each.is_file()), MOST_NEIGHBOURS)]
    except OSError:
        return []


def _borrow(path: Path, start: int, lender: Path) -> Salvage | None:
    with suppress(Unreadable, av.FFmpegError, OSError), closing(open_container(lender)) as container:
        film = film_of(lender, container)
        if codec := CODECS.get(film.codec_context.name):
            bare = BitStreamFilterContext(f"{codec.name}_mp4toannexb", film).filter(next(container.demux(film), None))
            parts = b"".join(map(bytes, bare)).split(START_CODE)
            parameters = b"".join(START_CODE + part for part in parts if codec.parameters.match(part))
            return Salvage(path, start, codec, parameters, lender.name, float(film.average_rate or 0) or None)
    return None


def _trial(offer: Salvage) -> tuple[object, ...]:
    """What its first pictures come out as, or nothing if any is spoilt. Wrong parameters do not always spoil them."""
    shown: list[object] = []
    with suppress(Unreadable, av.FFmpegError, OSError), closing(offer.open(TRIAL_BYTES)) as container:
        film = film_of(offer.path, container)
        film.codec_context.options = SIZE_LIMIT | {"err_detect": "explode+bitstream+buffer"}
        for picture in islice(container.decode(film), TRIAL_PICTURES):
            if picture.is_corrupt:
                return ()
            luma = np.frombuffer(bytes(picture.planes[0]), np.uint8).reshape(picture.height, -1)[:, : picture.width]
            shown.append((luma.shape, picture.color_trc, zlib.crc32(luma.tobytes())))
        return tuple(shown)
    return ()
