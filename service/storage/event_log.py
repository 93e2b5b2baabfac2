"""An append-only log, in SQLite. docs/api.md describes the format."""

from __future__ import annotations

import shutil
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from service.failures import Failure, WrongUsage, cause
from service.storage.log_rows import DamagedRow, LogRow, StoredRow

__all__ = ["EventLog", "LogRow"]

FORMAT = 1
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
ADD_CHECKS = "BEGIN; ALTER TABLE log ADD COLUMN entry INTEGER; ALTER TABLE log ADD COLUMN crc INTEGER; COMMIT;"
COLUMNS = ", ".join(StoredRow._fields)
INSERT = f"INSERT OR IGNORE INTO log ({COLUMNS}) VALUES ({', '.join('?' * len(StoredRow._fields))})"
# SQLite needs 32 kB to open a log, even to read it. So a closed log leaves a file of this size, which opening frees.
START_UP_BYTES = 262_144
# Errors that come from the disk or the system, and say nothing about what the file holds.
SYSTEM_ERRORS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
)


class EventLog:
    """Appends and reads rows. Rows that the disk refuses wait in memory, where they are read like any others."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / "log.sqlite", threading.RLock()
        self._reserve = folder / "log.reserve"
        self._pending: list[StoredRow] = []
        self._last_seq = 0
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._folder_lock = _lock_folder(folder)
            try:
                self._reserve.unlink(missing_ok=True)
                self._open()
            except BaseException:
                self._folder_lock.close()
                raise
        except (OSError, sqlite3.Error) as error:
            raise Failure(f"cannot keep matches in {self._path}: {_why_not_opened(folder, error)}") from error

    @property
    def behind(self) -> bool:
        """Whether rows are waiting in memory."""
        return bool(self._pending)

    @property
    def gaps(self) -> Sequence[range]:
        """The `seq` of the rows that are known to be lost."""
        return ()

    def append(self, rows: Iterable[LogRow], durable: bool = False) -> bool:
        """Write rows, and return whether that worked. They outlast a killed process, and if `durable` a power cut."""
        with self._lock:
            self.defer(rows)
            if not self._pending:
                return True
            try:
                self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                self._db.execute("BEGIN")
                self._db.executemany(INSERT, self._pending)
                self._db.execute("COMMIT")
            except sqlite3.DatabaseError as error:
                with suppress(sqlite3.DatabaseError):  # a full disk may have rolled it back already
                    self._db.execute("ROLLBACK")
                if is_damage(error):
                    with suppress(Failure):  # the match goes on in memory
                        self._mend(error)
                return not self._pending
            self._pending = []
            return True

    def defer(self, rows: Iterable[LogRow]) -> None:
        """Queue rows for the next `append`. This spares a full disk a try for every frame."""
        with self._lock:
            added = [StoredRow.of(row, seq) for seq, row in enumerate(rows, self._last_seq + 1)]
            self._pending += added
            self._last_seq += len(added)

    def rows(self, match: str, kind: str | None = None) -> list[LogRow]:
        condition = "match = ?1 AND (?2 IS NULL OR kind = ?2)"
        return self._select(condition, (match, kind), lambda row: row.match == match and kind in (None, row.kind))

    def rows_of_kind(self, kind: str) -> list[LogRow]:
        return self._select("kind = ?", (kind,), lambda row: row.kind == kind)

    def newest(self, kind: str, match: str | None = None) -> LogRow | None:
        condition = "kind = ?1 AND (?2 IS NULL OR match = ?2) ORDER BY seq DESC LIMIT 1"
        found = self._select(condition, (kind, match), lambda row: row.kind == kind and match in (None, row.match))
        return found[-1] if found else None

    def newest_of_any(self, kinds: Collection[str]) -> LogRow | None:
        # The plus keeps SQLite from sorting every row of these kinds: it reads back from the end instead.
        condition = f"+kind IN ({', '.join('?' * len(kinds))}) ORDER BY seq DESC LIMIT 1"
        found = self._select(condition, (*kinds,), lambda row: row.kind in kinds)
        return found[-1] if found else None

    def newest_of_each_match(self, kind: str) -> list[LogRow]:
        """Return one row for each match, newest first."""
        condition = "seq IN (SELECT max(seq) FROM log WHERE kind = ? GROUP BY match)"
        newest = {row.match: row for row in self._select(condition, (kind,), lambda row: row.kind == kind)}
        return sorted(newest.values(), key=lambda row: -row.seq)

    def close(self) -> None:
        """Raises Failure if rows are lost, because the disk still refuses them."""
        with self._lock:
            try:
                if not self.append([], durable=True):
                    self._close_with_rows_waiting()
            finally:
                self._db.close()
                with suppress(OSError):  # on a full disk, it takes what SQLite has just given back
                    self._reserve.write_bytes(bytes(START_UP_BYTES))
                self._folder_lock.close()

    def _open(self) -> None:
        self._db = connect(self._path)
        self._last_seq = max(self._last_seq, self._db.execute("SELECT max(seq) FROM log").fetchone()[0] or 0)

    def _close_with_rows_waiting(self) -> None:
        raise Failure(f"the disk is full or failing: the last {len(self._pending)} rows of {self._path} are lost")

    def _mend(self, error: Exception) -> None:
        """Deal with damage that was met, or raise Failure."""
        raise Failure(f"{self._path} is damaged ({cause(error)}): move it aside to start afresh") from error

    def _decode(self, row: StoredRow) -> LogRow:
        return row.decoded()

    def _select(
        self, condition: str, values: Sequence[str | None], wanted: Callable[[StoredRow], bool]
    ) -> list[LogRow]:
        """Return the stored rows that meet `condition` and the waiting ones that are `wanted`, oldest first."""

        def read() -> list[LogRow]:
            with self._lock:
                found = [
                    *map(StoredRow._make, self._db.execute(f"SELECT {COLUMNS} FROM log WHERE {condition}", values))
                ]
                found += filter(wanted, self._pending)
            return sorted({row.seq: self._decode(row) for row in found}.values(), key=lambda row: row.seq)

        try:
            with suppress(sqlite3.DatabaseError, DamagedRow):
                return read()
            with self._lock:
                try:
                    return read()  # another thread may have mended the log meanwhile
                except (sqlite3.DatabaseError, DamagedRow) as error:
                    if not is_damage(error):
                        raise
                    self._mend(error)
                return read()
        except (sqlite3.DatabaseError, DamagedRow) as error:
            raise Failure(f"cannot read {self._path}: {cause(error)}") from error


def connect(path: Path) -> sqlite3.Connection:
    """Open a log to write to it. A new one is given its table, and one of the first release its new columns."""
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        require_known_format(path, version)
        db.execute("PRAGMA journal_mode = WAL")
        if not version:
            db.executescript(SCHEMA)
        if not db.execute("SELECT 1 FROM pragma_table_info('log') WHERE name = 'crc'").fetchall():
            db.executescript(ADD_CHECKS)
    except BaseException:
        db.close()
        raise
    return db


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise Failure(f"{path} has format {version}, which is from a later flickref: upgrade")


def is_damage(error: Exception) -> bool:
    """Return whether an error is about what the file holds, rather than about the disk or the program."""
    extended_code = getattr(error, "sqlite_errorcode", 0)
    return not isinstance(error, sqlite3.ProgrammingError) and extended_code & 0xFF not in SYSTEM_ERRORS


def _why_not_opened(folder: Path, error: Exception) -> str:
    """Return the cause in plain words. SQLite may report a full disk as an I/O error."""
    with suppress(OSError):
        if shutil.disk_usage(next(filter(Path.exists, (folder, *folder.parents)))).free < START_UP_BYTES:
            return "the disk is full. Free a few megabytes on it, and start again"
    return cause(error)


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
