"""Rebuilds a match from its rows in the log, even if some of them are lost."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from rules.match import Match
from rules.values import stored
from rules.values.events import Correct, Entry, Tick, Undo
from rules.values.terms import Terms
from service.failures import Failure
from service.storage.event_log import LogRow
from service.storage.schemas import SheetRecord
from service.table.views import MatchDetails, sheet_record

LOST_ENTRY = Tick(0.0)  # keeps the place of a lost entry, and changes nothing


class StoredMatch:
    """`gaps` are the rows that the log has lost. The defaults stand in for a lost `terms` or `fixture`."""

    def __init__(
        self, rows: Sequence[LogRow], gaps: Sequence[range], terms: Terms, details: MatchDetails | None
    ) -> None:
        self.rows, self._newest = rows, {row.kind: row for row in rows}
        gaps = [gap for gap in gaps if gap.stop >= rows[0].seq and gap.start <= rows[-1].seq + 1]
        self.damaged = bool(gaps) or "garbled" in self._newest
        self.sheet: SheetRecord | None = self.newest("sheet")
        self.details = details_of(rows, details or MatchDetails("", 1, ""))
        self.entries: list[Entry] = []
        self.taps: list[tuple[str, int, dict[str, Any]]] = []  # each with its entry's index and record
        self._entries_at_sheet = 0
        try:
            self.terms = stored.terms_from(self.newest("terms")) if "terms" in self._newest else terms
            self._read_entries(min((gap.start for gap in gaps), default=None))
        except stored.InvalidRecord as error:
            raise Failure(f"a match in log.sqlite is from a later flickref ({error}): upgrade") from error

    def newest(self, kind: str, otherwise: Any = None) -> Any:
        """Return the body of the newest row of a kind."""
        return self._newest[kind].body if kind in self._newest else otherwise

    def restatement(self, match: Match) -> dict[str, Any] | None:
        """Return the entry that gives `match` the stored score, if it has another.

        That happens when a later release rules differently, or entries are lost. Later sheets may be lost too, so the
        entries since the stored one keep their effect.
        """
        if self.sheet is None:
            return None
        later = self.damaged and self._entries_at_sheet < len(self.entries)
        then = Match(self.terms, self.entries[: self._entries_at_sheet]) if later else match
        logged, result = _result(sheet_record(then, then.standing(), self.details)), _result(self.sheet)
        if logged == result:
            return None
        final = result["final"] and not (later and any(index >= self._entries_at_sheet for _, index, _ in self.taps))
        found = {"final": final, "logged_goals": logged["goals"], "logged_shots": logged["shots"]}
        return {"format": stored.FORMAT, "type": "restated", "t": match.standing().t, **result, **found}

    def _read_entries(self, first_gap: int | None) -> None:
        sure = 0  # the entries whose index is known although their row does not give it
        for row in self.rows:
            if row.kind == "sheet":
                self._entries_at_sheet = len(self.entries)
            if row.kind != "entry":
                continue
            self.entries += [LOST_ENTRY] * ((row.entry or 0) - len(self.entries))
            entry = stored.entry_from(row.body)
            if first_gap is None or row.seq < first_gap:
                sure = len(self.entries) + 1
            elif row.entry is None and isinstance(entry, Undo | Correct) and entry.entry >= sure:
                entry = LOST_ENTRY  # it would take back some other entry
            if row.tap and entry is not LOST_ENTRY:
                self.taps.append((row.tap, len(self.entries), row.body))
            self.entries.append(entry)


def details_of(rows: Sequence[LogRow], otherwise: MatchDetails) -> MatchDetails:
    """Return a match's details. Its sheet repeats most of them, and stands in for a later `fixture` that is lost."""
    found = {field.name: getattr(otherwise, field.name) for field in fields(MatchDetails)}
    for row in rows:
        if row.kind in ("fixture", "sheet"):
            found |= {name: value for name, value in row.body.items() if name in found}
    return MatchDetails(**found)


def _result(sheet: SheetRecord) -> dict[str, object]:
    return {"goals": sheet["goals"], "shots": sheet["shots"], "final": sheet["final"]}
