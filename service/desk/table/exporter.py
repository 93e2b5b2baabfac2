"""Prepares the table's matches for the desk. It all comes from the log, so any of it can be sent again."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import TypedDict, cast

from rules.match.team.first_goal import RECALLED_S, SEEN_S, TAPPED_S
from rules.match.team.game import TableGame, table_game
from rules.values.calls import Kind, Period, Query
from service.desk.protocol.messages import GoalTime, digest
from service.desk.table.attempts import PairingAttempts
from service.storage.event_log import EventLog, LogRow
from service.storage.records import compact
from service.storage.schemas import IssuedCall, MatchSummary, ResultRecord, SheetRecord, TableGameRecord
from service.table.call_list import read_calls
from service.table.logged_match import LoggedMatch
from service.table.schemas import TapView
from service.table.timeline import boot
from service.table.views import MatchDetails

MATCHES = 100  # the newest, of which the desk is told
BATCH_BYTES = 30_000
WHISTLES = ("stop", "play", "start_period")
CALL_KINDS = ("fixture", "call", "retimed")  # the rows that a match's calls are read from
TIMED = (Kind.START, Kind.TIME, Kind.GOAL)


class LogBatch(TypedDict):
    """The calls of a match that follow its first `after`, whose digest is `base`."""

    after: int
    base: str
    calls: list[IssuedCall]
    total: int
    summary: MatchSummary


@dataclass
class ExportedMatch:
    """A match as the desk copies it, with a hash chain. Touches and changes of possession are left out."""

    summary: MatchSummary
    calls: list[IssuedCall] = field(default_factory=list)
    chain: list[str] = field(default_factory=lambda: [""])  # the digest of the first n calls, at n

    def extend(self, calls: Iterable[IssuedCall]) -> None:
        for call in calls:
            if not Kind(call["kind"]).commentary:
                self.calls.append(call)
                self.chain.append(digest(self.chain[-1], call))

    @property
    def digest(self) -> str:
        return digest(self.chain[-1], self.summary)

    def part(self, after: int, base: str) -> LogBatch:
        """Return the calls after the first `after`, or from the start if `base` shows that the reader's differ."""
        after = after if self.chain[after : after + 1] == [base] else 0
        batch: list[IssuedCall] = []
        size = 0
        for call in self.calls[after:]:
            size += len(compact(call))
            if size > BATCH_BYTES:
                break
            batch.append(call)
        return {
            "after": after,
            "base": self.chain[after],
            "calls": batch,
            "total": len(self.calls),
            "summary": self.summary,
        }


class MatchExporter:
    """Keeps the present match ready to send, and reads past ones. Only the connection's thread uses it."""

    def __init__(
        self, event_log: EventLog, earlier: Collection[str], attempts: PairingAttempts, match: LoggedMatch
    ) -> None:
        self._event_log, self._earlier, self._attempts = event_log, earlier, attempts
        self._past: dict[str, str] = {}  # digests, by match
        self.match_id, self._edition = "", 0
        self.update(match)

    def update(self, match: LoggedMatch) -> None:
        """Take in what is new in the present match. Call it while the session is locked."""
        summary = _summary(
            self._attempts.pairing_of(match.begun_by), match.sheet, _game_record(table_game(match.state))
        )
        is_new = match.id != self.match_id
        if match.terms.for_a_team and (is_new or summary["game"] != self.present.summary["game"]):
            # Logged, since the desk may ask for it after the match has gone.
            self._event_log.append([LogRow(f"desk-{match.id}", "game", summary["game"])])
        if is_new:
            self.match_id, self._past_listed = match.id, False
            self._goal_times: dict[str, tuple[float, float] | None] = {}
            self._past.pop(match.id, None)
        if is_new or match.edition != self._edition:  # a correction has reworded earlier calls
            self.present: ExportedMatch = ExportedMatch(summary)
            self._calls_read, self._edition = 0, match.edition
        self.present.summary = summary
        self.present.extend(match.calls[self._calls_read :])
        self._calls_read = len(match.calls)
        self._whistles = [tap for tap in match.view["taps"] if tap["type"] in WHISTLES]

    def digests(self) -> dict[str, str]:
        """Return the digest of each match, the present one first, so that the desk can ask for what it lacks."""
        if not self._past_listed:
            self._past_listed = True
            rows = [row for row in self._event_log.newest_of_each_match("sheet") if row.match not in self._earlier]
            past = [
                row.match for row in rows if row.match != self.match_id and (row.body["refereed"] or row.body["final"])
            ]
            known, self._past = self._past, {}
            for match in past[:MATCHES]:
                if found := known.get(match) or ((exported := self._from_log(match)) and exported.digest):
                    self._past[match] = found
        return {self.match_id: self.present.digest, **self._past}

    def find(self, match: str) -> ExportedMatch | None:
        return self.present if match == self.match_id else self._from_log(match) if match in self._past else None

    def goal_times(self) -> dict[str, GoalTime]:
        """Return how long ago each goal of sudden death was. It goes by uptime, so a power cut loses the time."""
        goals = [goal["id"] for goal in self.present.summary["game"]["golden_goals"]]
        if set(goals) - self._goal_times.keys():
            rows = [row for row in self._event_log.rows(self.match_id, "call") if row.body["kind"] in TIMED]
            pairs = reversed([*pairwise(rows)])
            self._goal_times = {row.body["id"]: _goal_time(row, before, self._whistles) for before, row in pairs}
        known = {goal: when for goal in goals if (when := self._goal_times.get(goal))}
        return {goal: GoalTime(ago_s=max(time.monotonic() - at, 0.0), slack_s=s) for goal, (at, s) in known.items()}

    def _from_log(self, match: str) -> ExportedMatch | None:
        """Return a past match, or None if damage to the log has taken its terms or its sheet."""
        event_log = self._event_log
        terms, sheet = event_log.newest("terms", match), event_log.newest("sheet", match)
        if not (terms and sheet):
            return None
        if logged := event_log.newest("game", f"desk-{match}"):
            game: TableGameRecord = logged.body
        else:
            period = Period.SECOND_HALF if sheet.body["final"] else Period.WARM_UP
            game = _game_record(TableGame(**sheet.body["score"], period=period))
        exported = ExportedMatch(_summary(self._attempts.pairing_of(terms.tap), sheet.body, game))
        rows = sorted((row for kind in CALL_KINDS for row in event_log.rows(match, kind)), key=lambda row: row.seq)
        details = MatchDetails(source="", table=0, date="", home=sheet.body["home"], away=sheet.body["away"])
        exported.extend(read_calls(rows, details))
        return exported


def _summary(pairing: str | None, sheet: SheetRecord, game: TableGameRecord) -> MatchSummary:
    result = cast(ResultRecord, {key: value for key, value in sheet.items() if key != "source"})
    return {"pairing": pairing, "sheet": result, "game": game}


def _game_record(game: TableGame) -> TableGameRecord:
    return cast(TableGameRecord, asdict(game))


def _goal_time(row: LogRow, before: LogRow, whistles: list[TapView]) -> tuple[float, float] | None:
    """Return the uptime of a goal and how far out that may be, or None if it was before this boot."""
    call = row.body
    stopped = [tap["type"] for tap in whistles if tap["t"] <= call["t"]][-1:] == ["stop"]
    recalled = call["query"] == Query.NO_GOAL_SEEN or (
        call["by_hand"] and (stopped or before.body["kind"] == Kind.TIME)
    )
    slack_s = RECALLED_S if recalled else TAPPED_S if call["by_hand"] else SEEN_S
    return (row.uptime - (row.t - call["t"]), slack_s) if row.boot == boot() else None
