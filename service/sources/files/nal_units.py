"""Picks H.264 or HEVC out of an MP4's data without its index.

Each unit of video stands behind its length. Sound lies between them with no such mark, and now and then looks like one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

START_CODE = b"\0\0\1"
LENGTH = rb"\x00[\x00-\x7f][\x00-\xff]{2}"  # under 8 MB, which a key frame of 8K keeps to
LENGTH_BYTES, HEAD_BYTES = 4, 8
NEVER_INSIDE = re.compile(rb"\x00\x00[\x00-\x02]")  # encoders escape these
MOST_PADDING_BYTES = 64  # some encoders end a unit with zeros
LEAST_LONE_BYTES = 12  # quiet uncompressed sound is full of shorter ones
MOST_PARAMETER_BYTES = 2000
HOLE = bytes(2 * MOST_PADDING_BYTES)  # what a card holds where it was never written
SEARCH_BYTES = 1 << 16


class Codec(NamedTuple):
    """How its units begin."""

    name: str
    any_unit: re.Pattern[bytes]  # these two with the length before them
    opener: re.Pattern[bytes]  # what video resumes with after sound: parameters, or a picture's first slice
    parameters: re.Pattern[bytes]
    fresh_start: re.Pattern[bytes]  # in a bare stream, a key frame that no later picture looks behind


def _codec(name: str, kinds: bytes, first_slice: bytes, parameters: bytes, fresh_start: bytes) -> Codec:
    opener = LENGTH + b"(?:%b|%b)" % (first_slice, parameters)
    return Codec(name, *map(re.compile, (LENGTH + kinds, opener, parameters, START_CODE + fresh_start)))


H264_SLICES = rb"\x01\x21\x41\x61\x25\x45\x65"
H264 = _codec(
    "h264",
    kinds=rb"[%b\x06\x09\x0c\x27\x47\x67\x28\x48\x68]" % H264_SLICES,
    first_slice=rb"[%b][\x88\x98-\xff]" % H264_SLICES,
    parameters=rb"[\x27\x47\x67][\x42\x4d\x58\x64\x6e\x7a\xf4]|[\x28\x48\x68][\x40-\xff]",
    fresh_start=rb"[\x25\x45\x65]",
)
HEVC_SLICES = rb"\x00\x02\x04\x06\x08\x0a\x0c\x0e\x10\x12\x20\x22\x24\x26\x28\x2a"
HEVC = _codec(
    "hevc",
    kinds=rb"[%b\x40\x42\x44\x46\x4c\x4e\x50\x7c][\x01-\x04]" % HEVC_SLICES,
    first_slice=rb"[%b][\x01-\x04][\x80-\xff]" % HEVC_SLICES,
    parameters=rb"\x40\x01\x0c|\x42\x01[\x01-\x07]|\x44\x01[\x20-\xff]",
    fresh_start=rb"[\x26\x28]\x01",
)
CODECS = {codec.name: codec for codec in (H264, HEVC)}


def pictures(file: BinaryIO, at: int, end: int, codec: Codec) -> Iterator[bytes]:
    """As a bare stream. The last is left out, since it may lack some of its slices."""
    picture: list[bytes] = []
    for unit in units(file, at, end, codec):
        if picture and codec.opener.match(bytes(LENGTH_BYTES) + unit[:HEAD_BYTES]):
            yield b"".join(picture)
            picture = []
        picture += START_CODE, unit


def units(file: BinaryIO, at: int, end: int, codec: Codec) -> Iterator[bytes]:
    """Those that are whole between two places. They end at a hole, since nothing tells how long it lasted."""
    sifter, after_one = _Sifter(codec), False
    while at + HEAD_BYTES <= end:
        file.seek(at)
        head, expected = file.read(HEAD_BYTES), codec.any_unit if after_one else codec.opener
        if expected.match(head) and (size := _size(head)) <= end - at:
            file.seek(at)
            if sifter.takes(data := file.read(size + HEAD_BYTES), size):
                yield data[LENGTH_BYTES:size]
                at, after_one = at + size, True
                continue
            if sifter.is_familiar(codec.opener.match(data)) and HOLE in data[:size]:
                return
        file.seek(at + 1)
        found = codec.opener.search(file.read(SEARCH_BYTES + HEAD_BYTES))
        at, after_one = at + 1 + (found.start() if found else SEARCH_BYTES), False


def _size(head: bytes) -> int:
    return LENGTH_BYTES + int.from_bytes(head[:LENGTH_BYTES])


class _Sifter:
    """Tells units from sound, and learns how this camera's pictures begin and how large they are."""

    def __init__(self, codec: Codec) -> None:
        self._codec, self._beginnings, self._largest = codec, set[bytes](), 0

    def takes(self, data: bytes, size: int) -> bool:
        """`data` runs a little past the unit's `size`."""
        if taken := self._is_unit(data, size):
            self._largest = max(self._largest, size)
            if opener := self._codec.opener.match(data):
                self._beginnings.add(opener[0][LENGTH_BYTES:])
        return taken

    def _is_unit(self, data: bytes, size: int) -> bool:
        codec, padding = self._codec, data[max(size - MOST_PADDING_BYTES, LENGTH_BYTES) : size]
        end = size - len(padding) + len(padding.rstrip(b"\0"))
        if end <= LENGTH_BYTES + 1 or NEVER_INSIDE.search(data, LENGTH_BYTES, end):
            return False
        followed = bool(codec.any_unit.match(data, size))
        if codec.parameters.match(data, LENGTH_BYTES):  # false ones would spoil every later picture
            return followed and size < MOST_PARAMETER_BYTES
        if size < LEAST_LONE_BYTES:
            return bool(codec.opener.match(data) or codec.opener.match(data, size))
        if followed or self.is_familiar(codec.opener.match(data)):
            return True
        # Sound follows it, or it is sound. Then its length is chance, and runs over real pictures.
        return not any(
            codec.any_unit.match(data, other.start() + _size(other[0]))
            or (other.start() < SEARCH_BYTES and self.is_familiar(other))
            for other in codec.opener.finditer(data, LENGTH_BYTES, size)
        )

    def is_familiar(self, opener: re.Match[bytes] | None) -> bool:
        return bool(opener and opener[0][LENGTH_BYTES:] in self._beginnings and _size(opener[0]) < 2 * self._largest)
