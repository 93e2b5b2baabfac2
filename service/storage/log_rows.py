"""A row of the log: as the program uses it, and as it is stored, with a checksum."""

from __future__ import annotations

import json
import zlib
from typing import Any, NamedTuple

from service.storage.records import compact

COMPRESS_FROM = 1000  # bytes. A fact that holds a whole position compresses to a fifth


class LogRow(NamedTuple):
    match: str  # empty for what belongs to the table
    kind: str
    body: Any  # JSON, whose type depends on `kind`
    t: float = 0.0  # the match's time when the machine's `uptime` was read, during this `boot`
    boot: str | None = None
    uptime: float = 0.0
    tap: str | None = None
    entry: int | None = None  # an entry's index in its match, so that losing one does not shift the others
    seq: int = 0  # given by the log


class DamagedRow(ValueError):
    """A stored row is not what was written."""


class StoredRow(NamedTuple):
    """The log's columns, in order. Rows of the first release have neither `entry` nor `crc`."""

    seq: int
    match: str
    kind: str
    body: str | bytes
    t: float
    boot: str | None
    uptime: float
    tap: str | None
    entry: int | None = None
    crc: int | None = None

    @classmethod
    def of(cls, row: LogRow, seq: int) -> StoredRow:
        text = compact(row.body)
        body = zlib.compress(text.encode(), 1) if len(text) > COMPRESS_FROM else text
        stored = cls(seq, row.match, row.kind, body, float(row.t), row.boot, float(row.uptime), row.tap, row.entry)
        return stored._replace(crc=stored._checksum())

    def verify(self) -> None:
        """Raise DamagedRow if a column has the wrong type, or the checksum does not match."""
        if not all(map(isinstance, self, _TYPES)) or self.crc not in (None, self._checksum()):
            raise DamagedRow(f"row {self.seq} is not as it was written")

    def decoded(self) -> LogRow:
        self.verify()
        try:
            body = json.loads(zlib.decompress(self.body) if isinstance(self.body, bytes) else self.body)
        except (zlib.error, ValueError) as error:
            raise DamagedRow(f"row {self.seq} cannot be decoded") from error
        return LogRow(self.match, self.kind, body, self.t, self.boot, self.uptime, self.tap, self.entry, self.seq)

    def _checksum(self) -> int:
        others = [self.seq, self.match, self.kind, self.t + 0.0, self.boot, self.uptime + 0.0, self.tap, self.entry]
        body = self.body if isinstance(self.body, bytes) else self.body.encode()
        return zlib.crc32(body, zlib.crc32(json.dumps(others, separators=(",", ":")).encode()))


_TYPES = (int, str, str, str | bytes, float | int, str | None, float | int, str | None, int | None, int | None)
