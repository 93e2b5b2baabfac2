"""Reads records straight from the pages of a damaged SQLite file and its write-ahead log.

SQLite itself stops at the first bad page, and loses a whole table with its root or the file's header. Here each leaf
page is read alone. The layout is that of sqlite.org/fileformat.html.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

PAGE = 4096  # SQLite's default, which every log has
WAL_HEADER, FRAME_HEADER = 32, 24
TABLE_LEAF, LEAF_HEADER = 13, 8
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}  # by serial type
CONSTANTS = {0: None, 8: 0, 9: 1}
FLOAT = 7
LARGEST_RECORD = 16_000_000

Value = int | float | str | bytes | None


def records(database: Path, wal: Path) -> Iterator[tuple[int, list[Value]]]:
    """Yield the rowid and the values of every record that can be parsed. One may come twice, or be garbled.

    Every version of a page is read, since the rows of an append-only table are the same in all of them.
    """
    with ExitStack() as files:
        versions: list[tuple[int, BinaryIO, int]] = []  # page number, file and offset, oldest first
        file: BinaryIO
        if database.exists():
            file = files.enter_context(database.open("rb"))
            versions += [(at // PAGE + 1, file, at) for at in range(0, database.stat().st_size, PAGE)]
        if wal.exists():
            file = files.enter_context(wal.open("rb"))
            for at in range(WAL_HEADER, wal.stat().st_size, FRAME_HEADER + PAGE):
                versions.append((int.from_bytes(_read(file, at)[:4]), file, at + FRAME_HEADER))
        newest = {number: (file, at) for number, file, at in versions}
        for _, file, at in reversed(versions):
            yield from _leaf(_read(file, at), lambda number: _read(*newest[number]))


def _read(file: BinaryIO, at: int) -> bytes:
    """Return a page, with zeros for what is missing or cannot be read."""
    try:
        file.seek(at)
        return file.read(PAGE).ljust(PAGE, b"\0")
    except OSError:
        return bytes(PAGE)


def _leaf(page: bytes, read_page: Callable[[int], bytes]) -> Iterator[tuple[int, list[Value]]]:
    cells = int.from_bytes(page[3:5]) if page[0] == TABLE_LEAF else 0
    for pointer in range(LEAF_HEADER, min(LEAF_HEADER + 2 * cells, PAGE), 2):
        with suppress(LookupError, ValueError, struct.error):
            size, at = _varint(page, int.from_bytes(page[pointer : pointer + 2]))
            rowid, at = _varint(page, at)
            yield rowid, _values(_payload(page, at, size, read_page))


def _payload(page: bytes, at: int, size: int, read_page: Callable[[int], bytes]) -> bytes:
    """Return a cell's record, of which the end may be in a chain of overflow pages."""
    most, least = PAGE - 35, (PAGE - 12) * 32 // 255 - 23
    if size <= most:
        return page[at : at + size]
    if size > LARGEST_RECORD:
        raise ValueError("no record is so long")
    local = least + (size - least) % (PAGE - 4)
    local = local if local <= most else least
    payload, link = bytearray(page[at : at + local]), page[at + local : at + local + 4]
    while len(payload) < size:
        overflow = read_page(int.from_bytes(link))
        link = overflow[:4]
        payload += overflow[4:]
    return bytes(payload[:size])


def _values(record: bytes) -> list[Value]:
    header_end, at = _varint(record, 0)
    values: list[Value] = []
    start = header_end
    while at < header_end:
        serial_type, at = _varint(record, at)
        size = INTEGER_BYTES.get(serial_type, 8 if serial_type == FLOAT else max(serial_type - 12, 0) // 2)
        data, start = record[start : start + size], start + size
        if serial_type in INTEGER_BYTES:
            values.append(int.from_bytes(data, signed=True))
        elif serial_type == FLOAT:
            values.append(struct.unpack(">d", data)[0])
        elif serial_type < 12:
            values.append(CONSTANTS[serial_type])
        else:
            values.append(data.decode(errors="replace") if serial_type % 2 else data)
    if start != len(record):
        raise ValueError("the values do not fill the record")
    return values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Return a variable-length integer, and the offset after it. None in a log needs the full nine bytes."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("the integer is too long")
