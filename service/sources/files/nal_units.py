"""Extracts H.264 or HEVC NAL units from the data of an MP4 that has no index.

Each NAL unit is prefixed with its length. Audio lies between them with no prefix, and now and then looks like a unit.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

START_CODE = b"\0\0\1"
LENGTH = rb"\x00[\x00-\x7f][\x00-\xff]{2}"  # under 8 MB, which a key frame of 8K keeps to
LENGTH_BYTES, HEAD_BYTES = 4, 8
NEVER_INSIDE = re.compile(rb"\x00\x00[\x00-\x02]")  # encoders escape these
MAX_PADDING_BYTES = 64  # some encoders end a unit with zeros
MIN_LONE_BYTES = 12  # quiet uncompressed sound is full of shorter ones
MAX_PARAMETER_BYTES = 2000
UNWRITTEN = bytes(2 * MAX_PADDING_BYTES)  # what a card holds where it was never written
SEARCH_BYTES = 1 << 16


class Codec(NamedTuple):
    """The byte patterns with which a codec's NAL units begin."""

    name: str
    any_unit: re.Pattern[bytes]  # these two with the length before them
    picture_start: re.Pattern[bytes]  # what video resumes with after audio: parameters, or a picture's first slice
    parameters: re.Pattern[bytes]
    idr_frame: re.Pattern[bytes]  # in a raw stream, a key frame before which no later picture refers


def _codec(name: str, kinds: bytes, first_slice: bytes, parameters: bytes, idr_frame: bytes) -> Codec:
    picture_start = LENGTH + b"(?:%b|%b)" % (first_slice, parameters)
    return Codec(name, *map(re.compile, (LENGTH + kinds, picture_start, parameters, START_CODE + idr_frame)))


H264_SLICES = rb"\x01\x21\x41\x61\x25\x45\x65"
H264 = _codec(
    "h264",
    kinds=rb"[%b\x06\x09\x0c\x27\x47\x67\x28\x48\x68]" % H264_SLICES,
    first_slice=rb"[%b][\x88\x98-\xff]" % H264_SLICES,
    parameters=rb"[\x27\x47\x67][\x42\x4d\x58\x64\x6e\x7a\xf4]|[\x28\x48\x68][\x40-\xff]",
    idr_frame=rb"[\x25\x45\x65]",
)
HEVC_SLICES = rb"\x00\x02\x04\x06\x08\x0a\x0c\x0e\x10\x12\x20\x22\x24\x26\x28\x2a"
HEVC = _codec(
    "hevc",
    kinds=rb"[%b\x40\x42\x44\x46\x4c\x4e\x50\x7c][\x01-\x04]" % HEVC_SLICES,
    first_slice=rb"[%b][\x01-\x04][\x80-\xff]" % HEVC_SLICES,
    parameters=rb"\x40\x01\x0c|\x42\x01[\x01-\x07]|\x44\x01[\x20-\xff]",
    idr_frame=rb"[\x26\x28]\x01",
)
CODECS = {codec.name: codec for codec in (H264, HEVC)}


def pictures(file: BinaryIO, at: int, end: int, codec: Codec) -> Iterator[bytes]:
    """Yield each picture in Annex B form. The last is left out, since it may lack some of its slices."""
    picture: list[bytes] = []
    for unit in units(file, at, end, codec):
        if picture and codec.picture_start.match(bytes(LENGTH_BYTES) + unit[:HEAD_BYTES]):
            yield b"".join(picture)
            picture = []
        picture += START_CODE, unit


def units(file: BinaryIO, at: int, end: int, codec: Codec) -> Iterator[bytes]:
    """Yield the complete NAL units between two offsets. Stop at unwritten data, since its duration is unknown."""
    unit_filter, after_unit = _NalUnitFilter(codec), False
    while at + HEAD_BYTES <= end:
        file.seek(at)
        head, expected = file.read(HEAD_BYTES), codec.any_unit if after_unit else codec.picture_start
        if expected.match(head) and (size := _size(head)) <= end - at:
            file.seek(at)
            if unit_filter.accepts(data := file.read(size + HEAD_BYTES), size):
                yield data[LENGTH_BYTES:size]
                at, after_unit = at + size, True
                continue
            if unit_filter.seen_before(codec.picture_start.match(data)) and UNWRITTEN in data[:size]:
                return
        file.seek(at + 1)
        found = codec.picture_start.search(file.read(SEARCH_BYTES + HEAD_BYTES))
        at, after_unit = at + 1 + (found.start() if found else SEARCH_BYTES), False


def _size(head: bytes) -> int:
    return LENGTH_BYTES + int.from_bytes(head[:LENGTH_BYTES])


class _NalUnitFilter:
    """Tells NAL units from audio, using the headers and sizes of the units that it has accepted so far."""

    def __init__(self, codec: Codec) -> None:
        self._codec, self._headers, self._largest = codec, set[bytes](), 0

    def accepts(self, data: bytes, size: int) -> bool:
        """Return whether `data` begins with a unit of this size. It includes a few bytes after the unit."""
        if taken := self._is_unit(data, size):
            self._largest = max(self._largest, size)
            if picture_start := self._codec.picture_start.match(data):
                self._headers.add(picture_start[0][LENGTH_BYTES:])
        return taken

    def _is_unit(self, data: bytes, size: int) -> bool:
        codec, padding = self._codec, data[max(size - MAX_PADDING_BYTES, LENGTH_BYTES) : size]
        end = size - len(padding) + len(padding.rstrip(b"\0"))
        if end <= LENGTH_BYTES + 1 or NEVER_INSIDE.search(data, LENGTH_BYTES, end):
            return False
        followed = bool(codec.any_unit.match(data, size))
        if codec.parameters.match(data, LENGTH_BYTES):  # false ones would spoil every later picture
            return followed and size < MAX_PARAMETER_BYTES
        if size < MIN_LONE_BYTES:
            return bool(codec.picture_start.match(data) or codec.picture_start.match(data, size))
        if followed or self.seen_before(codec.picture_start.match(data)):
            return True
        # Sound follows it, or it is sound. Then its length is chance, and runs over real pictures.
        return not any(
            codec.any_unit.match(data, other.start() + _size(other[0]))
            or (other.start() < SEARCH_BYTES and self.seen_before(other))
            for other in codec.picture_start.finditer(data, LENGTH_BYTES, size)
        )

    def seen_before(self, picture_start: re.Match[bytes] | None) -> bool:
        return bool(
            picture_start
            and picture_start[0][LENGTH_BYTES:] in self._headers
            and _size(picture_start[0]) < 2 * self._largest
        )
