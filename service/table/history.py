"""Reads the score sheets, calls and replays of the present match and of past ones."""

from __future__ import annotations

from service.storage.schemas import CallFates, IssuedCall, SheetRecord
from service.table.declines import Declined
from service.table.schemas import CallWithFate, SheetView
from service.table.session import TableSession


class MatchHistory:
    """A past match is read from the log as it was written, and never judged again, so an upgrade cannot change it."""

    def __init__(self, session: TableSession) -> None:
        self._session, self._event_log = session, session.event_log

    def sheet(self, match_id: str) -> SheetView:
        with self._session.locked() as match:
            if match_id == match.id:
                return _with_id(match_id, match.sheet)
        if row := self._event_log.newest("sheet", match_id):
            return _with_id(match_id, row.body)
        raise Declined("not_found")

    def sheets(self) -> list[SheetView]:
        """Return the present match's sheet, then those of matches that were refereed or finished, newest first."""
        with self._session.locked() as match:
            present = _with_id(match.id, match.sheet)
        past = (_with_id(row.match, row.body) for row in self._event_log.newest_of_each_match("sheet"))
        return [present, *(each for each in past if each["id"] != match.id and (each["refereed"] or each["final"]))]

    def calls(self, match_id: str) -> list[CallWithFate]:
        """Return a match's calls, each with what became of it."""
        calls, fates = self._calls_and_fates(match_id)
        withdrawn, answered = fates["withdrawn"], fates["answered"]
        return [
            {**call, "fate": "withdrawn" if call["number"] in withdrawn else answered.get(call["id"])} for call in calls
        ]

    def call(self, match_id: str, number: int) -> IssuedCall:
        calls, _ = self._calls_and_fates(match_id)
        if not 0 < number <= len(calls):
            raise Declined("not_found")
        return calls[number - 1]

    def replay(self, match_id: str, number: int) -> bytes:
        if replay := self._session.replay(match_id, self.call(match_id, number)):
            return replay
        raise Declined("no_replay")

    def _calls_and_fates(self, match_id: str) -> tuple[list[IssuedCall], CallFates]:
        with self._session.locked() as match:
            if match_id == match.id:
                return [*match.calls], match.view
        self.sheet(match_id)  # declines an unknown match
        row = self._event_log.newest("fates", match_id)
        fates: CallFates = row.body if row else {"answered": {}, "withdrawn": []}
        return [row.body for row in self._event_log.rows(match_id, "call")], fates


def _with_id(match_id: str, sheet: SheetRecord) -> SheetView:
    return {"id": match_id, **sheet}
