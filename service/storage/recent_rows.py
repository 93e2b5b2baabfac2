"""log.recent: a second copy of the log's latest important rows, and a note of how far the log had got.

The file takes all its space when it is made and is then only overwritten, so it still works on a full disk. It is a
header and then a ring buffer. Both hold frames: a marker, a length, a CRC-32 and that many bytes of JSON.
"""

from __future__ import annotations

import base64
import json
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from service.storage.log_rows import StoredRow

SIZE, HEADER = 2_000_000, 512  # bytes. The ring holds about a thousand decisions
MARKER = b"\xfffr1"  # JSON never has its first byte
FRAME = struct.Struct("<4sII")


class LogExtent(NamedTuple):
    """How far the log had got. A log that ends sooner has lost rows."""

    accepted: int = 0  # the `seq` of the last row that was acknowledged, whether or not the disk took it
    written: int = 0  # the last that the disk took
    decisions: int = 0  # the rows with a tap, up to `accepted`


class RecentRows:
    """If the file cannot be written, `copy` says so. Nothing else depends on it."""

    def __init__(self, path: Path) -> None:
        self._file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600), "r+b", 0)
        data = self._file.readall()
        self.extent = next((LogExtent(*fields) for _, fields in _frames(data[:HEADER], 0)), None)
        self._at = max(((fields[0], end) for end, fields in _frames(data, HEADER)), default=(0, HEADER))[1]
        self.unsaved_bytes = 0  # in the ring, of rows that the log does not have yet
        with suppress(OSError):
            self._file.write(bytes(max(SIZE - len(data), 0)))

    def rows(self) -> list[StoredRow]:
        """Return the rows that are still whole, oldest first."""
        self._file.seek(0)
        found = {fields[0]: _row(fields) for _, fields in _frames(self._file.readall(), HEADER)}
        return [found[seq] for seq in sorted(found)]

    def copy(self, rows: Iterable[StoredRow], saved: bool) -> bool:
        """Copy rows, and return whether that worked. Those not `saved` in the log are never overwritten."""
        data = b"".join(_frame(_fields(row)) for row in rows)
        unused = SIZE - self._at if self._at + len(data) > SIZE else 0
        needed = self.unsaved_bytes + len(data) + (unused if self.unsaved_bytes else 0)
        at = HEADER if unused or self._at >= SIZE else self._at
        if needed > SIZE - HEADER or not self._write(at, data):
            return False
        self._at, self.unsaved_bytes = at + len(data), 0 if saved else needed
        return True

    def note(self, extent: LogExtent) -> None:
        """Record how far the log has got. While rows wait, this file is all that the disk has, so it is synced."""
        if extent != self.extent and self._write(0, _frame([*extent])):
            self.extent = extent
            if extent.accepted > extent.written:
                with suppress(OSError):
                    os.fsync(self._file.fileno())
        if extent.accepted == extent.written:
            self.unsaved_bytes = 0

    def close(self) -> None:
        self._file.close()

    def _write(self, at: int, data: bytes) -> bool:
        try:
            self._file.seek(at)
            return self._file.write(data) == len(data)
        except OSError:
            return False


def _frame(fields: list[object]) -> bytes:
    payload = json.dumps(fields, separators=(",", ":")).encode()
    return FRAME.pack(MARKER, len(payload), zlib.crc32(payload)) + payload


def _frames(data: bytes, at: int) -> Iterator[tuple[int, list[Any]]]:
    """Yield the end and the content of each whole frame from `at` on."""
    while 0 <= (at := data.find(MARKER, at)) <= len(data) - FRAME.size:
        _, length, crc = FRAME.unpack_from(data, at)
        at += len(MARKER)
        start = at - len(MARKER) + FRAME.size
        if length and zlib.crc32(payload := data[start : start + length]) == crc:
            at = start + length
            yield at, json.loads(payload)


def _fields(row: StoredRow) -> list[object]:
    """Return a row's columns as JSON values. A packed body becomes a list that holds its base64."""
    body = [base64.b64encode(row.body).decode()] if isinstance(row.body, bytes) else row.body
    return [*row[:3], body, *row[4:]]


def _row(fields: list[Any]) -> StoredRow:
    row = StoredRow(*fields)
    return row._replace(body=base64.b64decode(fields[3][0])) if isinstance(fields[3], list) else row
