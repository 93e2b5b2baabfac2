"""Detects a truncated video file from the sizes that its container states. FFmpeg mostly just stops at the cut."""

from __future__ import annotations

import math
from collections.abc import Iterator
from os import SEEK_END
from pathlib import Path
from typing import BinaryIO

BOXES = (b"ftyp", b"moov", b"mdat", b"moof", b"wide")  # of MP4 and QuickTime; what else trails a file is ignored
MATROSKA = b"\x1a\x45\xdf\xa3"
TRANSPORT_SYNC = 0x47
TRANSPORT_PACKETS = ((188, 0), (192, 4))  # size, and where its sync byte is; camcorders use the second
MAX_PARTS = 2_000_000


def is_cut_off(path: Path) -> bool:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            head = file.read(400)
            if head[4:8] in BOXES:
                return _boxes_overrun(file, size)
            if head.startswith(MATROSKA):
                return _elements_overrun(file, size)
    except OSError:
        return False
    if head.startswith(b"RIFF"):
        return int.from_bytes(head[4:8], "little") > size
    for length, sync in TRANSPORT_PACKETS:
        if len(head) > 2 * length + sync and set(head[sync::length]) == {TRANSPORT_SYNC}:
            return size % length != 0
    return False


def unindexed_data(path: Path) -> int | None:
    """Return the offset of the media data in an MP4 or MOV that has no complete index, or else None."""
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            boxes = [*_boxes(file)]
    except OSError:
        return None
    if any(kind == b"moov" and end <= size for kind, _, end in boxes):
        return None
    return next((start for kind, start, _ in boxes if kind == b"mdat"), None)


def _boxes(file: BinaryIO) -> Iterator[tuple[bytes, int, float]]:
    """Yield each top-level box's type, and the start and end of its contents. An unfinished box ends at infinity."""
    at, size = 0, file.seek(0, SEEK_END)
    for _ in range(MAX_PARTS):
        if at + 8 > size:
            return
        file.seek(at)
        head = file.read(16)
        long = head[:4] == b"\0\0\0\1"
        length = int.from_bytes(head[8:] if long else head[:4])
        yield head[4:8], at + (16 if long else 8), at + length if length >= 8 else math.inf
        at = at + length if length >= 8 else size


def _boxes_overrun(file: BinaryIO, size: int) -> bool:
    """Return whether an MP4's boxes run past its end, or it has no index because it was never finished."""
    ends = {kind: end for kind, _, end in _boxes(file) if kind in BOXES}
    return b"moov" not in ends or any(size < end < math.inf for end in ends.values())


def _elements_overrun(file: BinaryIO, size: int) -> bool:
    """Return whether a Matroska file's elements run past its end."""
    at = 0
    for _ in range(MAX_PARTS):
        file.seek(at)
        head = file.read(12).ljust(12, b"\0")
        name_bytes = 9 - head[0].bit_length()
        if name_bytes > 4:
            break
        length_bytes = 9 - head[name_bytes].bit_length()
        unknown = 2 ** (7 * length_bytes) - 1  # a browser cannot go back to fill in sizes, so its parts are walked
        length = int.from_bytes(head[name_bytes : name_bytes + length_bytes]) & unknown
        at += name_bytes + length_bytes + (0 if length == unknown else length)
    return at > size
