"""Finds damage in a log, and builds a sound log from all that can still be read."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, cast

from rules.values import stored
from rules.values.events import Tick
from service.storage import sqlite_pages
from service.storage.event_log import ADD_CHECKS, FORMAT, INSERT, SCHEMA, connect, is_damage, require_known_format
from service.storage.log_rows import DamagedRow, LogRow, StoredRow
from service.storage.row_checks import SHAPES

WHOLE_CHECK_BYTES = 32_000_000  # a larger log would hold up the start, so its older rows are checked as they are read
NEWEST_ROWS = 50_000
HEADER = b"SQLite format 3\0\x10\0\2\2\0\x40\x20\x20"  # pages of 4096 bytes, with a write-ahead log
LATER_FORMATS = range(FORMAT + 1, 32)  # any higher number is damage
FIRST_COLUMNS = 8  # of the first release
TABLE_KINDS = (*SHAPES, "entry", "terms")  # those that a table of the first release logged
COMPANIONS = ("", "-wal", "-shm")


def sound_extent(path: Path) -> int | None:
    """Return the `seq` of a log's last row, or None if the log is damaged. Nothing is written to it."""
    with path.open("rb") as file:
        header = file.read(len(HEADER))
    if header != HEADER:
        return None
    try:
        with closing(read_only(path)) as db:
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) in LATER_FORMATS:
                require_known_format(path, version)
            if version != FORMAT or not _has_its_schema(db):
                return None
            whole = path.stat().st_size <= WHOLE_CHECK_BYTES
            if whole and db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return None
            last: int = db.execute("SELECT max(seq) FROM log").fetchone()[0] or 0
            for columns in db.execute("SELECT * FROM log WHERE seq > ?", (0 if whole else last - NEWEST_ROWS,)):
                StoredRow(*columns).verify()
            return last
    except (sqlite3.DatabaseError, ValueError) as error:
        if is_damage(error):
            return None
        raise


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


class LogDraft:
    """A new log, built beside the old one. It takes that one's place only once it is whole."""

    def __init__(self, path: Path) -> None:
        self._path, self._draft = path, path.with_name("log.draft")
        self.discard()
        self.db = connect(self._draft)
        self.replaced: list[StoredRow] = []  # garbled rows of the first release, whose places are kept by others

    def salvage(self, copies: Iterable[StoredRow], check: Callable[[StoredRow], object]) -> None:
        """Add the rows that can be read from the old log, and the `copies` of rows that were kept elsewhere."""
        garbled: dict[int, StoredRow] = {}
        self.db.execute("BEGIN")
        for row in chain(copies, self._old_rows()):
            try:
                check(row)
                self.db.execute(INSERT, row)
            except DamagedRow:
                with suppress(DamagedRow):
                    row.verify()
                    garbled |= {row.seq: row} if row.kind in TABLE_KINDS else {}
        for row in garbled.values():
            # Such rows have no index, so a gap would leave it unknown whether an entry is missing.
            kind, body = ("entry", stored.to_record(Tick(0.0))) if row.kind == "entry" else ("garbled", row.kind)
            stand_in = LogRow(row.match, kind, body, row.t, row.boot, row.uptime)
            if self.db.execute(INSERT, StoredRow.of(stand_in, row.seq)).rowcount:
                self.replaced.append(row)
        self.db.execute("COMMIT")

    def drop_strays(self, lost: Sequence[range]) -> None:
        """Drop the rows that were given up for `lost` before, and unchecked ones whose match's id is garbled."""
        trigger = self.db.execute("SELECT sql FROM sqlite_master WHERE name = 'never_pruned'").fetchone()[0]
        self.db.execute("DROP TRIGGER never_pruned")
        self.db.executemany("DELETE FROM log WHERE seq >= ? AND seq < ?", [(gap.start, gap.stop) for gap in lost])
        self.db.execute(
            "DELETE FROM log WHERE crc IS NULL AND match != '' AND match NOT LIKE 'desk-%'"
            f" AND kind IN ({', '.join('?' * len(TABLE_KINDS))})"
            " AND match IN (SELECT match FROM log GROUP BY match HAVING count(*) = 1)",
            TABLE_KINDS,
        )
        self.db.execute(trigger)

    def name_for_the_old_log(self) -> str | None:
        """Return a free name under which to keep the old log, or None if nothing is left of it."""
        if not any(file.exists() and file.stat().st_size for file in _files(self._path)[:2]):
            return None
        names = (f"log-damaged-{number}.sqlite" for number in count(1))
        return next(name for name in names if not any(map(Path.exists, _files(self._path.with_name(name)))))

    def finish(self) -> None:
        """Put all of the draft on the disk, in one file."""
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self.db.close()

    def install(self, kept_as: str | None) -> None:
        """Move the old log aside, or delete it if it is empty, and put the draft in its place."""
        for suffix, old in reversed([*zip(COMPANIONS, _files(self._path), strict=True)]):
            if kept_as and suffix != "-shm" and old.exists():
                old.rename(old.with_name(kept_as + suffix))
            old.unlink(missing_ok=True)
        self._draft.rename(self._path)

    def discard(self) -> None:
        for file in _files(self._draft):
            file.unlink(missing_ok=True)

    def _old_rows(self) -> Iterator[StoredRow]:
        for seq, values in sqlite_pages.records(*_files(self._path)[:2]):
            if len(values) in (FIRST_COLUMNS, len(StoredRow._fields)):
                yield StoredRow(seq, *cast(list[Any], values[1:]))  # the rowid's own column is stored as null


def finish_interrupted_repair(path: Path) -> None:
    """Put a whole draft in place, if the program was stopped just after it had moved the old log aside."""
    draft, wal, _ = _files(path.with_name("log.draft"))
    if not path.exists() and draft.exists() and not wal.exists() and sound_extent(draft):
        draft.rename(path)


def _files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in COMPANIONS]


def _has_its_schema(db: sqlite3.Connection) -> bool:
    """Return whether the table and its indexes are defined as by this release or the first."""

    def definitions(of: sqlite3.Connection) -> set[str]:
        return {"".join(str(sql).split()) for (sql,) in of.execute("SELECT sql FROM sqlite_master")}

    found = definitions(db)
    with closing(sqlite3.connect(":memory:")) as model:
        return any(definitions(model.executescript(script).connection) <= found for script in (SCHEMA, ADD_CHECKS))
