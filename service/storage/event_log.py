"""The table's append-only log, in SQLite. docs/api.md describes the format."""

from __future__ import annotations

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from service.failures import Failure, WrongUsage, cause
from service.storage.records import compact

FORMAT = 1
COMPRESS_FROM = 1000  # bytes. A fact that holds a whole position compresses to a fifth
SCHEMA = f"""
BEGIN;
CREATE TABLE log (
    seq INTEGER PRIMARY KEY,
    match TEXT NOT NULL,
    kind TEXT NOT NULL,
    body BLOB NOT NULL,
    t REAL NOT NULL,
    boot TEXT,
    uptime REAL NOT NULL,
    tap TEXT
);
CREATE INDEX log_by_kind ON log (kind, match);
CREATE INDEX log_by_match ON log (match);
CREATE TRIGGER never_changed BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER never_pruned BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
COLUMNS = "match, kind, body, t, boot, uptime, tap"


class LogRow(NamedTuple):
    match: str  # empty for what belongs to the table
    kind: str
    body: Any  # JSON, whose type depends on `kind`
    t: float = 0.0  # the match's time when the machine's `uptime` was read, during this `boot`
    boot: str | None = None
    uptime: float = 0.0
    tap: str | None = None


class EventLog:
    """Appends and reads rows. Rows that the disk refuses wait in memory, in order, until it takes them."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / "log.sqlite", threading.Lock()
        self._pending: list[tuple[object, ...]] = []
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._folder_lock = _lock_folder(folder)
            self._db = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise Failure(f"{self._path} has format {version}, which is from a later flickref: upgrade")
            self._db.execute("PRAGMA journal_mode = WAL")
            if not version:
                self._db.executescript(SCHEMA)
        except (OSError, sqlite3.Error) as error:
            raise Failure(f"cannot keep matches in {self._path}: {cause(error)}") from error

    @property
    def behind(self) -> bool:
        """Whether rows are waiting in memory."""
        return bool(self._pending)

    def append(self, rows: Iterable[LogRow], durable: bool = False) -> bool:
        """Write rows, and return whether that worked. They outlast a killed process, and if `durable` a power cut."""
        with self._lock:
            self._pending += [(*row[:2], _encode(row.body), *row[3:]) for row in rows]
            if not self._pending:
                return True
            try:
                self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                self._db.execute("BEGIN")
                self._db.executemany(f"INSERT INTO log ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", self._pending)
                self._db.execute("COMMIT")
            except sqlite3.OperationalError:
                with suppress(sqlite3.OperationalError):  # a full disk may have rolled it back already
                    self._db.execute("ROLLBACK")
                return False
            self._pending = []
            return True

    def defer(self, rows: Iterable[LogRow]) -> None:
        """Queue rows for the next `append`. This spares a full disk a try for every frame."""
        with self._lock:
            self._pending += [(*row[:2], _encode(row.body), *row[3:]) for row in rows]

    def rows(self, match: str, kind: str | None = None) -> list[LogRow]:
        return self._select("match = ?1 AND (?2 IS NULL OR kind = ?2) ORDER BY seq", match, kind)

    def newest(self, kind: str, match: str | None = None) -> LogRow | None:
        found = self._select("kind = ?1 AND (?2 IS NULL OR match = ?2) ORDER BY seq DESC LIMIT 1", kind, match)
        return found[0] if found else None

    def newest_of_each_match(self, kind: str) -> list[LogRow]:
        return self._select("seq IN (SELECT max(seq) FROM log WHERE kind = ? GROUP BY match) ORDER BY seq DESC", kind)

    def close(self) -> None:
        self.append([], durable=True)
        with self._lock:
            self._db.close()
            self._folder_lock.close()

    def _select(self, condition: str, *values: str | None) -> list[LogRow]:
        try:
            with self._lock:
                found = self._db.execute(f"SELECT {COLUMNS} FROM log WHERE {condition}", values).fetchall()
            return [LogRow(match, kind, _decode(body), *rest) for match, kind, body, *rest in found]
        except (sqlite3.DatabaseError, zlib.error, ValueError) as error:
            raise Failure(f"{self._path} is damaged ({cause(error)}): move it aside to start afresh") from error


def _lock_folder(folder: Path) -> sqlite3.Connection:
    """Take a lock that ends with the process, however it ends, and that leaves the log open to readers."""
    lock = sqlite3.connect(folder / "lock", timeout=1, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise WrongUsage(
            f"another flickref is using {folder}: stop it, or give this one its own FLICKREF_HOME"
        ) from None
    return lock


def _encode(body: Any) -> str | bytes:
    text = compact(body)
    return zlib.compress(text.encode(), 1) if len(text) > COMPRESS_FROM else text


def _decode(body: str | bytes) -> Any:
    return json.loads(zlib.decompress(body) if isinstance(body, bytes) else body)
