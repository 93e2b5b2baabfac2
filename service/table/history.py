"""Reads the score sheets, calls and replays of the present match and of past ones."""

from __future__ import annotations

from rules.match import Match
from rules.values import stored
from service.storage.schemas import CallStatusesRecord, IssuedCall, SheetRecord
from service.table.call_list import read_calls
from service.table.declines import Declined
from service.table.outcome import outcome_of
from service.table.schemas import CallWithFate, SheetView
from service.table.session import TableSession
from service.table.stored_match import StoredMatch, details_of
from service.table.views import sheet_record


class MatchHistory:
    """A past match is read from the log as it was written, and never judged again, so an upgrade cannot change it.

    The exception is a match whose last sheet may be lost: that sheet is worked out from what is left.
    """

    def __init__(self, session: TableSession) -> None:
        self._session, self._event_log = session, session.event_log
        self._rebuilt: dict[tuple[str, int], SheetRecord | None] = {}  # by match, and the `seq` of its stored sheet

    def sheet(self, match_id: str) -> SheetView:
        with self._session.locked() as match:
            if match_id == match.id:
                return self._view(match_id, match.sheet, past=False)
        row = self._event_log.newest("sheet", match_id)
        if sheet := self._past_sheet(match_id, row.body if row else None, row.seq if row else 0):
            return self._view(match_id, sheet, past=True)
        raise Declined("not_found")

    def sheets(self) -> list[SheetView]:
        """Return the present match's sheet, then those of matches that were refereed or finished, newest first."""
        with self._session.locked() as match:
            present = self._view(match.id, match.sheet, past=False)
        rows = {row.match: (row.body, row.seq) for row in self._event_log.newest_of_each_match("sheet")}
        rows |= {match_id: (None, 0) for match_id in self._damaged() if match_id not in rows}
        past = ((match_id, self._past_sheet(match_id, *row)) for match_id, row in rows.items() if match_id != match.id)
        kept = ((match_id, sheet) for match_id, sheet in past if sheet and (sheet["refereed"] or sheet["final"]))
        return [present, *(self._view(match_id, sheet, past=True) for match_id, sheet in kept)]

    def calls(self, match_id: str) -> list[CallWithFate]:
        """Return a match's calls, each with what became of it."""
        calls, fates = self._calls_and_fates(match_id)
        withdrawn, answered = {*fates["withdrawn"]}, fates["answered"]
        return [
            {**call, "fate": "withdrawn" if call["number"] in withdrawn else answered.get(call["id"])} for call in calls
        ]

    def call(self, match_id: str, number: int) -> IssuedCall:
        calls, _ = self._calls_and_fates(match_id)
        if found := next((call for call in calls if call["number"] == number), None):
            return found
        raise Declined("not_found")

    def replay(self, match_id: str, number: int) -> bytes:
        """Return a call's replay. A call that someone looks at again counts as disputed, so its replay is kept."""
        call, replays = self.call(match_id, number), self._session.replays
        with self._session.locked() as match:
            current = match_id == match.id
        if replay := replays.of_call(match_id, call, current):  # it may wait for the video, so it is not under the lock
            replays.keep(match_id, number)
            return replay
        raise Declined("no_replay")

    def _damaged(self) -> list[str]:
        return [match for loss in [*self._event_log.losses.values()] for match in loss["matches"]]

    def _past_sheet(self, match_id: str, sheet: SheetRecord | None, seq: int) -> SheetRecord | None:
        if match_id not in self._damaged():
            return sheet
        if (match_id, seq) not in self._rebuilt:
            rows = self._event_log.rows(match_id)
            lost = [*(gap.start for gap in self._event_log.gaps), *(row.seq for row in rows if row.kind == "garbled")]
            if rows and (not sheet or any(seq < start <= rows[-1].seq + 1 for start in lost)):
                session = self._session
                found = StoredMatch(rows, self._event_log.gaps, session.settings.terms, session.default_details())
                match = Match(found.terms, found.entries)
                if record := found.restatement(match):
                    match.add(stored.entry_from(record))
                rebuilt = sheet_record(match, match.standing(), found.details)
                rebuilt["refereed"] |= bool(found.taps)
                if not sheet or any(row.seq > seq and row.kind in ("entry", "fixture") for row in rows):
                    sheet = rebuilt
            self._rebuilt[match_id, seq] = sheet
        return self._rebuilt[match_id, seq]

    def _calls_and_fates(self, match_id: str) -> tuple[list[IssuedCall], CallStatusesRecord]:
        with self._session.locked() as match:
            if match_id == match.id:
                return [*match.calls], match.view
        self.sheet(match_id)  # declines an unknown match
        kinds = ("fixture", "sheet", "call", "retimed")
        rows = sorted((row for kind in kinds for row in self._event_log.rows(match_id, kind)), key=lambda row: row.seq)
        calls = read_calls(rows, details_of(rows, self._session.default_details()))
        row = self._event_log.newest("fates", match_id)
        fates: CallStatusesRecord = row.body if row else {"answered": {}, "withdrawn": []}
        return calls, {**fates, "withdrawn": [*fates["withdrawn"], *_repeats(calls, fates["withdrawn"])]}

    def _view(self, match_id: str, sheet: SheetRecord, past: bool) -> SheetView:
        for_a_team = any(row.body.get("for_a_team") for row in self._event_log.rows(match_id, "terms"))
        return {
            "id": match_id,
            "competition": None,
            "round": None,
            "referee": None,
            **sheet,
            **outcome_of(sheet, for_a_team),
            "resumable": past,
            "damaged": match_id in self._damaged(),
            "for_a_team": for_a_team,
        }


def _repeats(calls: list[IssuedCall], withdrawn: list[int]) -> list[int]:
    """Return the numbers of the calls that the first release issued a second time, on a redo."""
    first: dict[tuple[str, str], int] = {}
    standing = (call for call in calls if call["number"] not in withdrawn and "card" not in call)
    return [
        call["number"]
        for call in standing
        if first.setdefault((call["id"], call["text"]), call["number"]) != call["number"] and call["by_hand"]
    ]
