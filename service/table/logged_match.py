"""A match that is written to the event log. Every entry and every call is logged before it is shown."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from rules.conditions.assessment import Assessment
from rules.match import Approval, Match, Voided
from rules.match.flow.state import MatchState
from rules.values import stored
from rules.values.calls import Call, Period
from rules.values.events import Blackout, Correct, Entry, SetClock, Tick, Undo
from rules.values.facts import Fact, Roll
from rules.values.pitch import Pitch
from rules.values.position import Position
from rules.values.refusals import Reason, Refused
from rules.values.terms import Draw, Terms
from service.capture.messages import Colours
from service.pipeline.judge import TICK_S, Judge
from service.settings import Settings
from service.storage.event_log import EventLog, LogRow
from service.storage.schemas import CallStatusesRecord, IssuedCall, SheetRecord
from service.table.call_list import CallList
from service.table.decision_list import DecisionList
from service.table.declines import Declined
from service.table.outcome import outcome_of
from service.table.schemas import ClockView, MatchView, TapView, VoidedView
from service.table.stored_match import StoredMatch
from service.table.timeline import Timeline, boot
from service.table.views import MatchDetails, OpenCallCache, call_view, sheet_record, standing_view

TAPS_SHOWN = 50
ACTIVE_S = 30.0  # before any kick-off, the table counts as in use for this long after a call


class _IdleFilteredMatch(Match):
    """Ignores ticks in a break and facts after the final whistle, so that an idle table does not grow its log."""

    idle = over = False

    def add(self, entry: Entry, approve: Approval | None = None) -> tuple[Call, ...]:
        ignored = (self.idle and isinstance(entry, Tick)) or (self.over and isinstance(entry, Fact))
        return () if ignored else super().add(entry, approve)


class LoggedMatch:
    """A match, rebuilt from its rows in the log and kept in step with them. It is not thread-safe."""

    def __init__(
        self,
        event_log: EventLog,
        settings: Settings,
        rows: Sequence[LogRow],
        defaults: MatchDetails | None = None,
        set_aside: bool = False,
    ) -> None:
        """`defaults` stand in for details that the log has lost. The clock of a match `set_aside` has stood still."""
        self._event_log, self.id = event_log, rows[0].match
        self.begun_by = rows[0].tap if rows[0].kind == "terms" else None  # the tap, or the desk's pairing
        found = StoredMatch(rows, event_log.gaps, settings.terms, defaults)
        self.terms, self.details = found.terms, found.details
        self.picture_shared = False  # never logged, or a table switched on next week would still show its picture
        self.match = _IdleFilteredMatch(self.terms, found.entries)
        home, away = (colour and tuple(colour) for colour in found.newest("colours", (None, None)))
        self.colours: Colours = home, away
        self._decisions = DecisionList()
        for tap, index, record in found.taps:
            self._decisions.add(tap, index, record)
        for repeat in (row.body for row in rows if row.kind == "repeat"):
            self._decisions.add_repeat(repeat["tap"], repeat["index"])
        self._fates: CallStatusesRecord = found.newest("fates", {"answered": {}, "withdrawn": []})
        self._call_list = CallList(rows, self.details, self.match, self._fates["withdrawn"])
        self._settings = replace(settings, readings=self.terms.readings)
        self._judge = Judge(self._settings, self.match)
        self._written, self._ticked_at = len(found.entries), 0.0
        self._blackout_due = any(isinstance(entry, Fact) for entry in found.entries)  # play went unseen
        last, uptime = rows[-1], time.monotonic()
        timed = last.boot is not None and last.boot == boot() and not set_aside
        down_s = max(uptime - last.uptime, 0.0) if timed else 0.0  # the players did not stop meanwhile
        self.timeline = Timeline(max(last.t + down_s, self.match.standing().t), uptime)
        if restatement := found.restatement(self.match):
            self.match.add(stored.entry_from(restatement))
            self._log(self._entry_rows(), durable=True)
        self._open_calls, self._view_stale = OpenCallCache(), False
        self.standing = self.match.standing()
        self.view = self._new_view()  # the same object for as long as nothing in it changes
        self._refresh_view()
        self.clock_unsure = self.standing.clock_running and not timed
        self.sheet: SheetRecord = found.sheet or sheet_record(self.match, self.standing, self.details)
        if found.damaged:
            self._make_whole()

    @classmethod
    def begin(
        cls, event_log: EventLog, settings: Settings, terms: Terms, details: MatchDetails, tap: str | None
    ) -> LoggedMatch:
        """Log a new match, and return it."""
        first = LogRow(uuid.uuid4().hex[:16], "terms", stored.to_record(terms), 0.0, boot(), time.monotonic(), tap)
        rows = [first, first._replace(kind="fixture", body=asdict(details), tap=None)]
        match = cls(event_log, settings, rows)
        event_log.append([*rows, match._row("sheet", match.sheet)], durable=details.refereed)
        return match

    @property
    def state(self) -> MatchState:
        return self.match.state

    @property
    def calls(self) -> list[IssuedCall]:
        """The calls that were issued. The list only grows: a change to earlier calls makes a new one."""
        return self._call_list.calls

    @property
    def edition(self) -> int:
        return self._call_list.edition

    @property
    def labels_swapped(self) -> bool:
        """Whether the team that the camera labels away is the home team."""
        return self.state.context.sides.swapped

    @property
    def saved(self) -> bool:
        """False while rows wait in memory for a disk that refuses them."""
        return not self._event_log.behind

    @property
    def in_play(self) -> bool:
        """Whether there is anything to record. Before any kick-off, a table may stand unused for hours."""
        active = bool(self.calls) and self.now() - self.calls[-1]["t"] < ACTIVE_S
        return not self.match.idle and (active or self.standing.period is not Period.OPENING)

    @property
    def entry_count(self) -> int:
        return len(self.match.entries)

    def now(self) -> float:
        return self.timeline.now()

    def time_of(self, index: int) -> float:
        """Return the time of a log entry, or the present time if there is no such entry or it has none."""
        return getattr(self.match.entries[index] if 0 <= index < self.entry_count else None, "t", self.now())

    def judge(self, position: Position, pitch: Pitch, facts: Sequence[Fact]) -> Assessment | None:
        """Judge a frame, given in the match's time, and log what follows. Return None if no verdict has changed."""
        if self._blackout_due:
            self._blackout_due = False
            self.match.add(Blackout(position.t))
            self._write(position.t)
        assessment = self._judge.judge(position, pitch)
        self._judge.calls(facts, pitch)
        self._write(position.t)
        return assessment

    def forget_source(self) -> None:
        """Treat the next frame as the first of a source, whose times and ids start afresh."""
        self._blackout_due |= self.timeline.offset is not None
        self._judge, self.timeline.offset = Judge(self._settings, self.match), None

    def advance_clock(self) -> None:
        """Refresh the view after a rolling ball, and log ticks while there are no frames to move the clock."""
        if self._view_stale and (rows := self._refresh()):
            self._log(rows, durable=True)
        now = self.now()
        if self.timeline.stalled and now - self._ticked_at >= TICK_S:
            self._ticked_at = now
            self.match.add(Tick(now))
            self._write(now)

    def entry_of(self, tap: str) -> int | None:
        """Return the index of a tap's entry, or None if the tap is new."""
        return self._decisions.index_of(tap)

    def decisions(self) -> list[TapView]:
        return self._decisions.views(self.match)

    def decide(self, tap: str, entry: Entry, date: str | None = None, approve: Approval | None = None) -> int:
        """Apply and log a decision, and return its index in the log. `approve` is as for `Match.add`."""
        try:
            new_calls = self.match.add(entry, approve)
        except Refused as refusal:
            raise Declined(refusal.reason) from None
        index = self.entry_count - 1
        self._decisions.add(tap, index, stored.to_record(entry))
        self.clock_unsure &= not isinstance(entry, SetClock)
        rows = [] if self.details.refereed else self._mark_refereed(date)
        rows += self._entry_rows(tap)
        if isinstance(entry, Undo | Correct):
            rows += self._follow_amendment(lambda call: call in new_calls)
        else:
            rows += self._issue([(index, call) for call in new_calls], self.now(), by_hand=True)
        self._log([*rows, *self._refresh(by_hand=True)], durable=True)
        return index

    def count_once(self, tap: str, index: int) -> None:
        """Log that a tap only repeated the decision at `index`, so that sending it again does nothing either."""
        self._decisions.add_repeat(tap, index)
        self._log([self._row("repeat", {"tap": tap, "index": index})], durable=True)

    def voided_view(self, voided: Voided) -> VoidedView:
        reading, decision = self.match.clock_at(voided.entry), self._decisions.standing_at(voided.entry)
        call = None if decision else voided.call
        return {
            "index": voided.entry,
            "period": reading.period if reading else None,
            "played_s": round(float(reading.played_s(call.t if call else reading.t)), 1) if reading else None,
            "decision": decision,
            "words": call_view(call, call.t, self.details)["words"] if call else None,
            "moved_to": voided.moved_to,
        }

    def rename(self, home: str | None, away: str | None, date: str | None = None) -> None:
        self.set_details(replace(self.details, home=home, away=away), date)

    def set_details(self, details: MatchDetails, date: str | None = None) -> None:
        """Log what a person has changed in the match's details. Earlier calls take any new names."""
        self.details = details
        self._call_list.rename(details)
        self._log([*self._mark_refereed(date), *self._refresh(by_hand=True)], durable=True)

    def mark_resumed(self, tap: str, source: str) -> None:
        """Log that this is the present match again."""
        self.details = replace(self.details, source=source)
        self._log([self._row("resumed", {}, tap), *self._mark_refereed(None), *self._refresh(True)], durable=True)

    def set_table_number(self, table: int) -> None:
        if table != self.details.table and not self.sheet["final"]:
            self.details = replace(self.details, table=table)
            self._log([self._row("fixture", asdict(self.details)), *self._refresh(by_hand=True)], durable=True)

    def change_draw(self, draw: Draw) -> None:
        """Change what follows a draw. Decline once sudden death or a shoot-out has begun."""
        if draw is self.terms.draw:
            return
        if self.standing.period in (Period.SUDDEN_DEATH, Period.SHOOT_OUT):
            raise Declined(Reason.IN_PLAY)
        self.terms = replace(self.terms, draw=draw)
        self.match = _IdleFilteredMatch(self.terms, self.match.entries)
        self._judge = Judge(self._settings, self.match)
        rows = [self._row("terms", stored.to_record(self.terms), self.begun_by)]
        self._log([*rows, *self._refresh(by_hand=True)], durable=True)

    def save_colours(self, colours: Colours) -> None:
        """Log the teams' colours, so that a restarted camera tells the teams apart as this one did."""
        if all(colours) and colours != self.colours:
            self.colours = colours
            self._event_log.append([self._row("colours", colours)])

    def clock(self) -> ClockView:
        standing = self.standing
        since_s = max(self.now() - standing.t, 0.0)
        played_s = standing.played_s + since_s * standing.clock_running
        timer = standing.countdown
        return {
            "played_s": round(min(played_s, standing.length_s or played_s), 2),
            "running": standing.clock_running,
            "countdown": {"of": timer[0], "left_s": round(max(timer[1] - since_s, 0.0), 2)} if timer else None,
        }

    def _make_whole(self) -> None:
        """Log again what may have been among the lost rows: the calls on the sheet, their fates, and the sheet."""
        on_the_sheet = [*self.match.sheet_calls.values()]
        rows = self._follow_amendment(lambda call: call in on_the_sheet)
        self._log([*rows, *self._refresh(by_hand=True), self._row("sheet", self.sheet)], durable=True)

    def _mark_refereed(self, date: str | None) -> list[LogRow]:
        """Return the row that marks the match as refereed. The first person dates it, since a Pi may not know."""
        date = self.details.date if self.details.refereed or not date else date
        self.details = replace(self.details, date=date, refereed=True)
        return [self._row("fixture", asdict(self.details))]

    def _write(self, decided: float) -> None:
        """Log the entries that the camera or the clock has added, their calls, and any change that follows."""
        first = self._written
        if not (rows := self._entry_rows()):
            return
        calls = self.match.calls_since(first)
        if not calls and all(isinstance(entry, Roll) for entry in self.match.entries[first:]):
            self._view_stale = True  # one comes with every frame of a shot, and its call must not queue behind them
        else:
            rows += [*self._issue(calls, decided, by_hand=False), *self._refresh()]
        self._log(rows, durable=rows[-1].kind == "sheet")

    def _entry_rows(self, tap: str | None = None) -> list[LogRow]:
        """Return the rows of the entries that are not yet logged. The last was made by `tap`."""
        first, self._written = self._written, self.entry_count
        return [
            self._row("entry", stored.to_record(entry), tap if index == self._written - 1 else None, index)
            for index, entry in enumerate(self.match.entries[first:], first)
        ]

    def _issue(self, calls: Sequence[tuple[int, Call]], decided: float, by_hand: bool) -> list[LogRow]:
        issued = self._call_list.issue(self.match, calls, decided, self.details, by_hand)
        return [self._row("call", call) for call in issued]

    def _follow_amendment(self, is_due: Callable[[Call], bool]) -> list[LogRow]:
        """Bring the calls into line with the log, and issue those that are new and due. Return the rows."""
        times = self._call_list.retimed
        new = [(index, call) for index, call in self._call_list.follow_amendment(self.match) if is_due(call)]
        rows = [] if self._call_list.retimed is times else [self._row("retimed", self._call_list.retimed)]
        for index, call in new:
            rows += self._issue([(index, call)], self.now(), by_hand=self._decisions.standing_at(index) is not None)
        return rows

    def _refresh(self, by_hand: bool = False) -> list[LogRow]:
        """Bring the view and the score sheet up to the log. Return the rows of the fates and the sheet, if changed."""
        self._refresh_view()
        before, self._fates = (
            self._fates,
            CallStatusesRecord(answered=self.view["answered"], withdrawn=self.view["withdrawn"]),
        )
        rows = [] if self._fates == before else [self._row("fates", self._fates)]
        if self.sheet["final"] and not by_hand:  # so that an upgrade cannot change a result
            return rows
        sheet, self.sheet = self.sheet, sheet_record(self.match, self.standing, self.details)
        return rows if self.sheet == sheet else [*rows, self._row("sheet", self.sheet)]

    def _log(self, rows: list[LogRow], durable: bool) -> None:
        if self._event_log.behind and not durable:
            self._event_log.defer(rows)
        else:
            self._event_log.append(rows, durable)

    def _refresh_view(self) -> None:
        standing = self.standing = self.match.standing()
        self._view_stale = False
        if standing.over and not self.match.over:
            self.picture_shared = False
        self.match.over = standing.over
        self.match.idle = standing.over or standing.next_period is not None
        if self.match.idle:
            self.clock_unsure = False
        if (view := self._new_view()) != self.view:
            self.view = view

    def _new_view(self) -> MatchView:
        standing, calls = self.standing, self._call_list
        answered = self._decisions.answers(self.match, calls.kept)
        return {
            "id": self.id,
            "table": self.details.table,
            "names": {"home": self.details.home, "away": self.details.away},
            **self.details.competition_record(),
            "half_s": self.terms.half_s,
            "draw": self.terms.draw,
            "for_a_team": self.terms.for_a_team,
            **standing_view(standing, self._open_calls.views(standing, self.details, calls.numbers, calls.entries)),
            **outcome_of(sheet_record(self.match, standing, self.details), self.terms.for_a_team),
            "taps": self._decisions.views(self.match, TAPS_SHOWN),
            "answered": answered,
            "withdrawn": calls.withdrawn(self.match, answered),
        }

    def _row(self, kind: str, body: object, tap: str | None = None, entry: int | None = None) -> LogRow:
        t, uptime = self.timeline.reading()
        return LogRow(self.id, kind, body, t, boot(), uptime, tap, entry)
