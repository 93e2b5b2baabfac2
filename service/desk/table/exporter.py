"""What the desk is told of the table's matches. It all comes from the log, so any of it can be told again."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from itertools import pairwise

from rules.match.team.first_goal import RECALLED_S, SEEN_S, TAPPED_S
from rules.match.team.game import TableGame, table_game
from rules.values.calls import Kind, Period, Query
from service.desk.protocol.messages import digest
from service.storage.event_log import LogRow
from service.storage.records import Record, compact
from service.table.session import TableSession
from service.table.timeline import boot

MATCHES = 100  # the newest, of which the desk is told
BATCH_BYTES = 30_000
WHISTLES = ("stop", "play", "start_period")
TIMED = (Kind.START, Kind.TIME, Kind.GOAL)


@dataclass
class ExportedMatch:
    """One match. Touches and changes of possession are left out."""

    summary: Record
    calls: list[Record] = field(default_factory=list)
    chain: list[str] = field(default_factory=lambda: [""])

    def extend(self, calls: Iterable[Record]) -> None:
        for call in calls:
            if not Kind(call["kind"]).commentary:
                self.calls.append(call)
                self.chain.append(digest(self.chain[-1], call))

    @property
    def digest(self) -> str:
        return digest(self.chain[-1], self.summary)

    def part(self, after: int, base: str) -> Record:
        """From the start, for a reader whose calls are not the first of these."""
        after = after if self.chain[after : after + 1] == [base] else 0
        batch: list[Record] = []
        size = 0
        for call in self.calls[after:]:
            size += len(compact(call))
            if size > BATCH_BYTES:
                break
            batch.append(call)
        return {"after": after, "base": self.chain[after], "calls": batch} | {
            "total": len(self.calls),
            "summary": self.summary,
        }


class MatchExporter:
    """Only the link's thread uses it."""

    def __init__(self, session: TableSession, earlier: Collection[str]) -> None:
        self._session, self._event_log, self._earlier = session, session.event_log, earlier
        self.match, self.story = "", ExportedMatch({})
        self._read = 0
        self._past: dict[str, str] = {}
        self._whistles: list[Record] = []
        self._scored: dict[str, tuple[float, float] | None] = {}

    def follow(self) -> None:
        """Call it inside `at_work`."""
        logged_match = self._session.logged_match
        if logged_match.id != self.match:
            self.match, self.story, self._read, self._scored = logged_match.id, ExportedMatch({}), 0, {}
            self._past = {match: each for match, each in self._past.items() if match != logged_match.id}
            self._listed = False
        self.story.extend(logged_match.calls[self._read :])
        self._read = len(logged_match.calls)
        self._whistles = [tap for tap in logged_match.view["taps"] if tap["type"] in WHISTLES]
        part = asdict(table_game(logged_match.match.state))
        if logged_match.terms.for_a_team and part != self.story.summary.get("game"):
            self._event_log.append(
                [LogRow(f"desk-{logged_match.id}", "game", part)]
            )  # the desk may ask after the match has gone
        self.story.summary = _summary(self._session.begun_by, logged_match.sheet, part)

    def digests(self) -> dict[str, str]:
        if not self._listed:
            self._listed = True
            kept = [row for row in self._event_log.newest_of_each_match("sheet") if row.match not in self._earlier]
            past = [
                row.match for row in kept if row.match != self.match and (row.body["refereed"] or row.body["final"])
            ]
            self._past = {match: self._past.get(match) or self._recalled(match).digest for match in past[:MATCHES]}
        return {self.match: self.story.digest, **self._past}

    def story_of(self, match: str) -> ExportedMatch | None:
        return self.story if match == self.match else self._recalled(match) if match in self._past else None

    def goal_times(self) -> Record:
        """By this machine's uptime, so a goal from before a power cut has none."""
        goals = [goal["id"] for goal in self.story.summary["game"]["golden_goals"]]
        if set(goals) - self._scored.keys():
            rows = [row for row in self._event_log.rows(self.match, "call") if row.body["kind"] in TIMED]
            pairs = reversed([*pairwise(rows)])
            self._scored = {row.body["id"]: _scored(row, before, self._whistles) for before, row in pairs}
        known = {goal: when for goal in goals if (when := self._scored.get(goal))}
        return {goal: {"ago_s": max(time.monotonic() - at, 0.0), "slack_s": s} for goal, (at, s) in known.items()}

    def _recalled(self, match: str) -> ExportedMatch:
        event_log = self._event_log
        terms, sheet = event_log.newest("terms", match), event_log.newest("sheet", match)
        assert terms and sheet
        kept, period = event_log.newest("game", f"desk-{match}"), Period.SECOND_HALF if sheet.body["final"] else None
        part = kept.body if kept else asdict(TableGame(**sheet.body["score"], period=period or Period.WARM_UP))
        story = ExportedMatch(_summary(terms.tap, sheet.body, part))
        story.extend(row.body for row in event_log.rows(match, "call"))
        return story


def _summary(begun_by: str | None, sheet: Record, part: Record) -> Record:
    return {"pairing": begun_by, "sheet": {key: value for key, value in sheet.items() if key != "source"}, "game": part}


def _scored(row: LogRow, before: LogRow, whistles: list[Record]) -> tuple[float, float] | None:
    call = row.body
    stopped = [tap["type"] for tap in whistles if tap["t"] <= call["t"]][-1:] == ["stop"]
    recalled = call["query"] == Query.NO_GOAL_SEEN or (
        call["by_hand"] and (stopped or before.body["kind"] == Kind.TIME)
    )
    slack_s = RECALLED_S if recalled else TAPPED_S if call["by_hand"] else SEEN_S
    return (row.uptime - (row.t - call["t"]), slack_s) if row.boot == boot() else None
