"""A match that is written to the event log. Every entry and every call is logged before it is shown."""

from __future__ import annotations

import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import cast

from rules.conditions.assessment import Assessment
from rules.match import Match
from rules.match.flow.state import MatchState
from rules.values import stored
from rules.values.calls import Call, Kind
from rules.values.events import Blackout, Correct, EndPeriod, Entry, SetClock, Tick, Undo
from rules.values.facts import Fact, Roll
from rules.values.pitch import Pitch
from rules.values.position import Position
from rules.values.refusals import Refused
from rules.values.terms import Terms
from service.capture.messages import Colours
from service.failures import Failure
from service.pipeline.judge import TICK_S, Judge
from service.settings import Settings
from service.storage.event_log import EventLog, LogRow
from service.storage.schemas import CallFates, IssuedCall, SheetRecord
from service.table.declines import Declined
from service.table.schemas import ClockView, MatchView, TapView
from service.table.timeline import Timeline, boot
from service.table.views import MatchDetails, OpenCallCache, call_view, sheet_record, standing_view

TAPS_SHOWN = 50


class _IdleFilteredMatch(Match):
    """Ignores ticks in a break and facts after the final whistle, so that an idle table does not grow its log."""

    idle = over = False

    def add(self, entry: Entry) -> tuple[Call, ...]:
        ignored = (self.idle and isinstance(entry, Tick)) or (self.over and isinstance(entry, Fact))
        return () if ignored else super().add(entry)


class LoggedMatch:
    """A match, rebuilt from its rows in the log and kept in step with them. It is not thread-safe."""

    def __init__(self, event_log: EventLog, settings: Settings, rows: Sequence[LogRow]) -> None:
        self._event_log, self.id = event_log, rows[0].match
        self.begun_by = rows[0].tap  # the tap, or the desk's pairing, that set it up
        newest = {row.kind: row.body for row in rows}
        logged = [row for row in rows if row.kind == "entry"]
        try:
            self.terms = stored.terms_from(newest["terms"])
            self.match = _IdleFilteredMatch(self.terms, [stored.entry_from(row.body) for row in logged])
        except stored.InvalidRecord as error:
            raise Failure(f"the last match cannot be read ({error}): upgrade, or move log.sqlite aside") from error
        self.details = MatchDetails(**newest["fixture"])
        home, away = (colour and tuple(colour) for colour in newest.get("colours", (None, None)))
        self.colours: Colours = home, away
        self.calls: list[IssuedCall] = [row.body for row in rows if row.kind == "call"]  # only ever appended to
        self._numbers = {call["id"]: call["number"] for call in self.calls}
        self._taps = {row.tap: index for index, row in enumerate(logged) if row.tap}
        self._decisions = {index: _tap_view(logged[index].body, index) for index in self._taps.values()}
        self._settings = replace(settings, readings=self.terms.readings)
        self._judge = Judge(self._settings, self.match)
        self._written, self._ticked_at = len(logged), 0.0
        self._blackout_due = any(isinstance(entry, Fact) for entry in self.match.entries)  # play went unseen
        last = rows[-1]
        same_boot = last.boot is not None and last.boot == boot()
        uptime = time.monotonic()
        down_s = max(uptime - last.uptime, 0.0) if same_boot else 0.0  # the players did not stop meanwhile
        self.timeline = Timeline(max(last.t + down_s, self.match.standing().t), uptime)
        self._fates: CallFates = newest.get("fates", {"answered": {}, "withdrawn": []})
        self._preserve_result(newest.get("sheet"))
        self._withdrawn, self._open_calls = self._find_withdrawn(), OpenCallCache()
        self._view_stale = False
        self.standing = self.match.standing()
        self.view = self._new_view()  # the same object for as long as nothing in it changes
        self._refresh_view()
        self.clock_unsure = self.standing.clock_running and not same_boot
        self.sheet: SheetRecord = newest.get("sheet") or sheet_record(self.match, self.standing, self.details)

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
    def labels_swapped(self) -> bool:
        """Whether the team that the camera labels away is the home team."""
        return self.state.context.sides.swapped

    @property
    def saved(self) -> bool:
        """False while rows wait in memory for a disk that refuses them."""
        return not self._event_log.behind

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
            self._write(self.match.add(Blackout(position.t)), position.t)
        assessment = self._judge.judge(position, pitch)
        self._write(self._judge.calls(facts, pitch), position.t)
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
            self._write(self.match.add(Tick(now)), now)

    def entry_of(self, tap: str) -> int | None:
        """Return the index of a tap's entry, or None if the tap is new."""
        return self._taps.get(tap)

    def decide(self, tap: str, entry: Entry, date: str | None = None) -> int:
        """Apply and log a decision, and return its index in the log."""
        try:
            calls = self.match.add(entry)
        except Refused as refusal:
            raise Declined(refusal.reason) from None
        index = self._taps[tap] = len(self.match.entries) - 1
        self._decisions[index] = _tap_view(stored.to_record(entry), index)
        self.clock_unsure &= not isinstance(entry, SetClock)
        rows = [] if self.details.refereed else self._mark_refereed(date)
        if isinstance(entry, Undo | Correct):
            self._withdrawn = self._find_withdrawn()
        self._write(calls, self.now(), tap, rows)
        return index

    def rename(self, home: str | None, away: str | None, date: str | None = None) -> None:
        self.details = replace(self.details, home=home, away=away)
        self._write((), 0.0, more=self._mark_refereed(date))

    def set_table_number(self, table: int) -> None:
        if table != self.details.table and not self.sheet["final"]:
            self.details = replace(self.details, table=table)
            self._write((), 0.0, more=[self._row("fixture", asdict(self.details))])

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

    def _preserve_result(self, sheet: SheetRecord | None) -> None:
        """Keep the logged calls and score, since a later release may rule differently on the same entries."""
        given = {call.id for _, call in self.match.calls}
        standing = (call for call in self.calls if call["number"] not in self._fates["withdrawn"])
        self._no_longer_given = {call["id"] for call in standing if call["id"] not in given}
        now = sheet_record(self.match, self.match.standing(), self.details)
        if sheet and (result := _result(sheet)) != _result(now):
            record = {"format": stored.FORMAT, "type": "restated", "t": self.match.standing().t, **result}
            self.match.add(stored.entry_from(record))
            self._written += 1
            self._log([self._row("entry", record)], durable=True)

    def _mark_refereed(self, date: str | None) -> list[LogRow]:
        """Return the row that marks the match as refereed. The first person dates it, since a Pi may not know."""
        date = self.details.date if self.details.refereed or not date else date
        self.details = replace(self.details, date=date, refereed=True)
        return [self._row("fixture", asdict(self.details))]

    def _write(
        self, calls: Sequence[Call], decided: float, tap: str | None = None, more: Sequence[LogRow] = ()
    ) -> None:
        """Log the engine's new entries, the calls that they gave, and any change to the fates or the sheet."""
        entries = self.match.entries[self._written :]
        if not entries and not more:
            return
        self._written += len(entries)
        rows = [*more, *(self._row("entry", stored.to_record(entry), tap) for entry in entries)]
        if not (calls or tap or more) and all(isinstance(entry, Roll) for entry in entries):
            self._view_stale = True  # one comes with every frame of a shot, and its call must not queue behind them
            self._log(rows, durable=False)
            return
        standing = self.match.standing() if calls else self.standing
        made: list[IssuedCall] = []
        for call in calls:
            number = self._numbers[call.id] = len(self.calls) + len(made) + 1
            # A tap may be the first entry to find that time is up. That call is the clock's, not the referee's.
            ran_out = call.kind is Kind.TIME and not isinstance(entries[-1], EndPeriod)
            played_s = max(standing.played_s - max(standing.t - call.t, 0) * standing.clock_running, 0)
            by_hand = tap is not None and not ran_out
            view, played_s = call_view(call, decided, self.details), round(float(played_s), 1)
            made.append({"number": number, **view, "period": standing.period, "played_s": played_s, "by_hand": by_hand})
        rows += [self._row("call", call) for call in made]
        sheet = self._refresh(by_hand=bool(tap or more))
        fates = CallFates(answered=self.view["answered"], withdrawn=self.view["withdrawn"])
        if tap and fates != self._fates:
            self._fates = fates
            rows.append(self._row("fates", fates))
        rows += sheet
        self._log(rows, durable=bool(tap or more) or rows[-1].kind == "sheet")
        self.calls += made

    def _refresh(self, by_hand: bool = False) -> list[LogRow]:
        """Bring the view and the score sheet up to the log. Return the sheet's row, if it has changed."""
        self._refresh_view()
        if self.sheet["final"] and not by_hand:  # so that an upgrade cannot change a result
            return []
        before, self.sheet = self.sheet, sheet_record(self.match, self.standing, self.details)
        return [] if self.sheet == before else [self._row("sheet", self.sheet)]

    def _log(self, rows: list[LogRow], durable: bool) -> None:
        if self._event_log.behind and not durable:
            self._event_log.defer(rows)
        else:
            self._event_log.append(rows, durable)

    def _refresh_view(self) -> None:
        standing = self.standing = self.match.standing()
        self._view_stale = False
        self.match.over = standing.over
        self.match.idle = standing.over or standing.next_period is not None
        if self.match.idle:
            self.clock_unsure = False
        if (view := self._new_view()) != self.view:
            self.view = view

    def _new_view(self) -> MatchView:
        standing, undone = self.standing, self._undone()
        recent = [*self._decisions.values()][-TAPS_SHOWN:]
        return {
            "id": self.id,
            "table": self.details.table,
            "names": {"home": self.details.home, "away": self.details.away},
            "half_s": self.terms.half_s,
            "draw": self.terms.draw,
            **standing_view(standing, self._open_calls.views(standing, self.details, self._numbers)),
            "taps": [{**tap, "undone_by": undone.get(tap["index"])} for tap in recent],
            "answered": {
                tap["call"]: tap["type"] for n, tap in self._decisions.items() if "call" in tap and n not in undone
            },
            "withdrawn": self._withdrawn,
        }

    def _undone(self) -> dict[int, int]:
        """Return the index of each undone entry, with that of the undo."""
        undone: dict[int, int] = {}
        for index, record in reversed(self._decisions.items()):
            if record["type"] == "undo" and index not in undone:
                undone[record["entry"]] = index
        return undone

    def _find_withdrawn(self) -> list[int]:
        """Return the numbers of the calls that were issued, and that the log no longer gives."""
        given = {call.id for _, call in self.match.calls} | self._no_longer_given
        return [call["number"] for call in self.calls if call["id"] not in given]

    def _row(self, kind: str, body: object, tap: str | None = None) -> LogRow:
        t, uptime = self.timeline.reading()
        return LogRow(self.id, kind, body, t, boot(), uptime, tap)


def _tap_view(record: Mapping[str, object], index: int) -> TapView:
    fields = {key: value for key, value in record.items() if key not in ("format", "position")}
    return cast(TapView, {**fields, "index": index, "undone_by": None})


def _result(sheet: SheetRecord) -> dict[str, object]:
    return {"goals": sheet["goals"], "shots": sheet["shots"], "final": sheet["final"]}
