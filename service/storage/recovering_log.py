"""A log that outlasts a full disk and damage, and keeps a record of whatever it could not save."""

from __future__ import annotations

import logging
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from service.failures import Failure, cause
from service.storage import log_repair
from service.storage.event_log import COLUMNS, INSERT, EventLog
from service.storage.log_repair import LogDraft
from service.storage.log_rows import LogRow, StoredRow
from service.storage.recent_rows import SIZE, LogExtent, RecentRows
from service.storage.row_checks import checked
from service.storage.schemas import LossCause, LossRecord

MEND_EVERY_S = 30.0  # between tries, while there is no room to mend the log

logger = logging.getLogger(__name__)


class RecoveringLog(EventLog):
    """Each durable row is also copied to `RecentRows`, from which a row that the log loses is put back.

    It checks and names rows as a table's. The desk's log overrides `_decode` and `_unsaved_words`.
    """

    def __init__(self, folder: Path) -> None:
        self.losses: dict[int, LossRecord] = {}  # by the `seq` of the row that records each
        self._decisions = self._written = self._copied = 0  # the last two are a `seq`
        self._uncopied: list[StoredRow] = []  # of the rows that wait in memory
        self._mend_at = 0.0
        super().__init__(folder)

    @property
    def gaps(self) -> Sequence[range]:
        return _gaps_of(self.losses.values())

    def append(self, rows: Iterable[LogRow], durable: bool = False) -> bool:
        with self._lock:
            before = len(self._pending)
            self.defer(rows)
            added = self._pending[before:]
            saved = super().append([], durable)
            if saved:
                self._uncopied = []
            if durable:
                self._copy(added, saved)
            return saved

    def defer(self, rows: Iterable[LogRow]) -> None:
        with self._lock:
            before = len(self._pending)
            super().defer(rows)
            self._decisions += sum(row.tap is not None for row in self._pending[before:])

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._recent.close()

    def _copy(self, durable: list[StoredRow], saved: bool) -> None:
        """Copy the durable rows. While the disk is full, copy the other rows too, until they fill half the ring."""
        if saved:
            self._written, self._recent.unsaved_bytes = self._last_seq, 0
            self._recent.copy(durable, saved)
        else:
            first = durable[0].seq if durable else self._last_seq + 1
            others = [row for row in self._pending if self._copied < row.seq < first]
            room = self._recent.unsaved_bytes + sum(len(row.body) for row in others) < SIZE / 2
            self._uncopied += [] if room and self._recent.copy(others, saved) else others
            self._uncopied += [] if self._recent.copy(durable, saved) else durable
        self._copied = self._last_seq
        self._recent.note(LogExtent(self._last_seq, self._written, self._decisions))

    def _close_with_rows_waiting(self) -> None:
        folder, lost = self._path.parent, sum(row.tap is not None for row in self._uncopied)
        if self._uncopied:
            raise Failure(f"the disk is full or failing: {self._unsaved_words(lost)} could not be saved in {folder}")
        logger.warning("the disk is full or failing. Make room in %s: the last decisions wait in log.recent", folder)

    def _unsaved_words(self, decisions: int) -> str:
        return f"{decisions} of the referee's decisions" if decisions else "some of the camera's observations"

    def _decode(self, row: StoredRow) -> LogRow:
        return checked(row)

    def _open(self) -> None:
        path = self._path
        self._recent = RecentRows(path.with_name("log.recent"))
        try:
            extent = self._recent.extent or LogExtent()
            self._last_seq, self._written, self._decisions = extent
            log_repair.finish_interrupted_repair(path)
            last = log_repair.sound_extent(path) if path.exists() else None
            if last is None or last < extent.written:
                self._rebuild()
            else:
                super()._open()
                self._catch_up(last, extent)
            self._copied = last or 0
            self._read_losses()
            self.append([], durable=True)
        except BaseException:
            self._recent.close()
            raise

    def _catch_up(self, last: int, extent: LogExtent) -> None:
        """Take back the rows that were waiting for room when the program stopped, and record those that are gone."""
        self._written = last
        self._decisions += _count_decisions(self._db, after=extent.accepted)
        if last >= extent.accepted:
            return
        self._pending = [row for row in self._recent.rows() if row.seq > last]
        self._last_seq = max([self._last_seq, *(row.seq for row in self._pending)])
        self._decisions = _count_decisions(self._db) + sum(row.tap is not None for row in self._pending)
        reported = _gaps_of(row.decoded().body for row in self._pending if row.kind == "loss")
        if gaps := _gaps([row.seq for row in self._pending], last, self._last_seq, reported):
            matches = _matches_beside(self._db, gaps) + [row.match for row in self._pending]
            self.defer([_loss_row("not_saved", gaps, extent.decisions - self._decisions, matches)])

    def _mend(self, error: Exception) -> None:
        if time.monotonic() < self._mend_at:
            raise Failure(f"{self._path} is damaged, and there is no room to mend it") from error
        try:
            self._rebuild(self._db)
        except (OSError, sqlite3.Error) as no_room:
            self._mend_at = time.monotonic() + MEND_EVERY_S
            raise Failure(f"{self._path} is damaged, and cannot be mended: {cause(no_room)}") from error
        self._read_losses()
        self._copy([], saved=True)

    def _rebuild(self, open_db: sqlite3.Connection | None = None) -> None:
        """Replace the log by one with all that can be read, and a record of the rest. A first log is made so too."""
        used = self._path.exists() or self._last_seq > 0
        draft = LogDraft(self._path)
        try:
            draft.salvage([*self._pending, *self._recent.rows()], self._decode)
            losses = draft.db.execute(f"SELECT {COLUMNS} FROM log WHERE kind = 'loss'")
            draft.drop_strays(reported := _gaps_of(StoredRow(*row).decoded().body for row in losses))
            last_seq = max(self._last_seq, draft.db.execute("SELECT max(seq) FROM log").fetchone()[0] or 0)
            kept_as, decisions = draft.name_for_the_old_log(), _count_decisions(draft.db)
            if used:
                last_seq += not (open_db or self._recent.extent)  # nothing says where it ended, so its end may be lost
                loss = self._loss_of_a_rebuild(draft, last_seq, reported, kept_as, open_db is not None)
                draft.db.execute(INSERT, record := StoredRow.of(loss, last_seq := last_seq + 1))
            draft.finish()
        except BaseException:
            draft.db.close()
            draft.discard()
            raise
        if open_db:
            _close_unchanged(open_db, self._path)
        draft.install(kept_as)
        self._pending, self._uncopied, self._last_seq, self._decisions = [], [], last_seq, decisions
        super()._open()
        if used:
            self._copy([record], saved=True)

    def _loss_of_a_rebuild(
        self, draft: LogDraft, last_seq: int, reported: Sequence[range], kept_as: str | None, running: bool
    ) -> LogRow:
        seqs = (seq for (seq,) in draft.db.execute("SELECT seq FROM log ORDER BY seq"))
        gaps, decisions = _gaps(seqs, 0, last_seq, reported), None
        # After a gap, an undo that the first release logged cannot be trusted to name the right entry.
        unchecked = "SELECT 1 FROM log WHERE seq > ? AND crc IS NULL LIMIT 1"
        shifted = gaps and draft.db.execute(unchecked, (gaps[0].start,)).fetchone()
        if (running or self._recent.extent) and not shifted:  # otherwise nothing says how many there were
            decisions = self._decisions - _count_decisions(draft.db) + _count_decisions(draft.db, after=self._last_seq)
        matches = _matches_beside(draft.db, gaps) + [row.match for row in draft.replaced]
        return _loss_row("damaged" if kept_as else "emptied", gaps, decisions, matches, kept_as, len(draft.replaced))

    def _read_losses(self) -> None:
        self.losses = {row.seq: row.body for row in self.rows_of_kind("loss")}


def _loss_row(
    why: LossCause,
    gaps: Sequence[range],
    decisions: int | None,
    matches: Iterable[str],
    kept_as: str | None = None,
    garbled: int = 0,
) -> LogRow:
    record: LossRecord = {
        "cause": why,
        "gaps": [(gap.start, gap.stop - 1) for gap in gaps],
        "rows": sum(map(len, gaps)) + garbled,
        "decisions": None if decisions is None else max(decisions, 0),
        "matches": [*dict.fromkeys(match.removeprefix("desk-") for match in matches if match)],
        "kept_as": kept_as,
    }
    return LogRow("", "loss", record)


def _gaps_of(losses: Iterable[LossRecord]) -> list[range]:
    return [range(first, last + 1) for loss in losses for first, last in loss["gaps"]]


def _gaps(seqs: Iterable[int], after: int, last: int, reported: Sequence[range]) -> list[range]:
    """Return the runs of numbers in (`after`, `last`] that are neither in the rising `seqs` nor `reported`."""
    gaps = []
    for seq in (*seqs, last + 1):
        start = after + 1
        if seq > start:
            for old in sorted((old for old in reported if start <= old.start < seq), key=lambda old: old.start):
                gaps.append(range(start, old.start))
                start = old.stop
            gaps.append(range(start, seq))
        after = seq
    return [gap for gap in gaps if gap]


def _count_decisions(db: sqlite3.Connection, after: int = 0) -> int:
    return int(db.execute("SELECT count(tap) FROM log WHERE seq > ?", (after,)).fetchone()[0])


def _matches_beside(db: sqlite3.Connection, gaps: Sequence[range]) -> list[str]:
    """Return the matches of the rows on either side of each gap, to which the lost rows may have belonged."""
    before = "SELECT match FROM log WHERE seq < ? AND +match != '' ORDER BY seq DESC LIMIT 1"
    after = "SELECT match FROM log WHERE seq > ? AND +match != '' ORDER BY seq LIMIT 1"
    return [match for gap in gaps for side in (before, after) for (match,) in db.execute(side, (gap.start,))]


def _close_unchanged(db: sqlite3.Connection, path: Path) -> None:
    """Close a damaged log. The last connection to close would write to it, unless that one is read-only."""
    with suppress(sqlite3.Error), closing(log_repair.read_only(path)) as reader:
        reader.execute("PRAGMA user_version")
        db.close()
    db.close()
