"""One match and its log. All that the engine takes, and every call as it was issued, is written before it is shown."""

from __future__ import annotations

import time
import uuid
from collections.abc import Sequence
from dataclasses import asdict, replace

from rules.conditions.assessment import Assessment
from rules.match import Match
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
from service.storage.records import Record
from service.table.declines import Declined
from service.table.timeline import Timeline, boot
from service.table.views import MatchDetails, OpenCallViews, call_view, sheet_view, standing_view

TAPS_SHOWN = 50
RESULT = ("goals", "shots", "final")  # of a score sheet


class _QuietMatch(Match):
    """Keeps the log from growing while a table stands idle, or after the final whistle."""

    idle = over = False

    def add(self, entry: Entry) -> tuple[Call, ...]:
        passed_over = (self.idle and isinstance(entry, Tick)) or (self.over and isinstance(entry, Fact))
        return () if passed_over else super().add(entry)


class LoggedMatch:
    """Not thread-safe."""

    def __init__(self, event_log: EventLog, settings: Settings, rows: Sequence[LogRow]) -> None:
        self._event_log, self.id = event_log, rows[0].match
        newest = {row.kind: row.body for row in rows}
        logged = [row for row in rows if row.kind == "entry"]
        try:
            self.terms = stored.terms_from(newest["terms"])
            self.match = _QuietMatch(self.terms, [stored.entry_from(row.body) for row in logged])
        except stored.InvalidRecord as error:
            raise Failure(f"the last match cannot be read ({error}): upgrade, or move log.sqlite aside") from error
        self.fixture = MatchDetails(**newest["fixture"])
        home, away = (colour and tuple(colour) for colour in newest.get("colours", (None, None)))
        self.colours: Colours = home, away
        self.calls: list[Record] = [row.body for row in rows if row.kind == "call"]  # only ever appended to
        self.sheet: Record = newest.get("sheet", {})
        self._numbers = {call["id"]: call["number"] for call in self.calls}
        self._taps = {row.tap: index for index, row in enumerate(logged) if row.tap}
        self._tapped = {index: logged[index].body for index in self._taps.values()}
        self._settings = replace(settings, readings=self.terms.readings)
        self._judge = Judge(self._settings, self.match)
        self._written, self._ticked = len(logged), 0.0
        self._blind = any(isinstance(entry, Fact) for entry in self.match.entries)  # since it last saw
        last = rows[-1]
        same_boot = last.boot is not None and last.boot == boot()
        uptime = time.monotonic()
        down_s = max(uptime - last.uptime, 0.0) if same_boot else 0.0  # the players did not stop meanwhile
        self.timeline = Timeline(max(last.t + down_s, self.match.standing().t), uptime)
        self._fates: Record = newest.get("fates", {"answered": {}, "withdrawn": []})
        self._keep_the_result()
        self._withdrawn, self._open_calls = self._find_withdrawn(), OpenCallViews()
        self._stock_due = False
        self.view: Record = {}  # the same object for as long as nothing in it changes
        self._take_stock()
        self.clock_unsure = self.standing.clock_running and not same_boot
        self.sheet = self.sheet or sheet_view(self.match, self.standing, self.fixture)

    @classmethod
    def begin(
        cls, event_log: EventLog, settings: Settings, terms: Terms, fixture: MatchDetails, tap: str | None
    ) -> LoggedMatch:
        first = LogRow(uuid.uuid4().hex[:16], "terms", stored.to_record(terms), 0.0, boot(), time.monotonic(), tap)
        rows = [first, first._replace(kind="fixture", body=asdict(fixture), tap=None)]
        logged_match = cls(event_log, settings, rows)
        event_log.append([*rows, logged_match._row("sheet", logged_match.sheet)], durable=fixture.refereed)
        return logged_match

    def see(self, position: Position, pitch: Pitch, facts: Sequence[Fact]) -> Assessment | None:
        """In the match's time. None if nothing that is judged has changed."""
        if self._blind:
            self._blind = False
            self._write(self.match.add(Blackout(position.t)), position.t)
        assessment = self._judge.judge(position, pitch)
        self._write(self._judge.calls(facts, pitch), position.t)
        return assessment

    def lose_sight(self) -> None:
        """The next frame is a source's first: its time and its ids start afresh."""
        self._blind |= self.timeline.offset is not None
        self._judge, self.timeline.offset = Judge(self._settings, self.match), None

    def keep_time(self) -> None:
        """Catches up after a rolling ball, and ticks while there are no frames to do so."""
        if self._stock_due and (rows := self._catch_up()):
            self._log(rows, durable=True)
        now = self.timeline.now()
        if self.timeline.stalled and now - self._ticked >= TICK_S:
            self._ticked = now
            self._write(self.match.add(Tick(now)), now)

    def entry_of(self, tap: str) -> int | None:
        return self._taps.get(tap)

    def decide(self, tap: str, entry: Entry, date: str | None = None) -> int:
        """Returns its index in the log."""
        try:
            calls = self.match.add(entry)
        except Refused as refusal:
            raise Declined(refusal.reason) from None
        index = self._taps[tap] = len(self.match.entries) - 1
        self._tapped[index] = stored.to_record(entry)
        self.clock_unsure &= not isinstance(entry, SetClock)
        rows = [] if self.fixture.refereed else self._changed(date)
        if isinstance(entry, Undo | Correct):
            self._withdrawn = self._find_withdrawn()
        self._write(calls, self.timeline.now(), tap, rows)
        return index

    def rename(self, home: str | None, away: str | None, date: str | None = None) -> None:
        self._write((), 0.0, more=self._changed(date, home=home, away=away))

    def move_to(self, table: int) -> None:
        if table != self.fixture.table and not self.sheet["final"]:
            self.fixture = replace(self.fixture, table=table)
            self._write((), 0.0, more=[self._row("fixture", asdict(self.fixture))])

    def keep_colours(self, colours: Colours) -> None:
        """So that a restarted camera tells the teams apart as this one did."""
        if all(colours) and colours != self.colours:
            self.colours = colours
            self._event_log.append([self._row("colours", colours)])

    def clock(self) -> Record:
        standing = self.standing
        since_s = max(self.timeline.now() - standing.t, 0.0)
        played_s = standing.played_s + since_s * standing.clock_running
        timer = standing.countdown
        return {
            "played_s": round(min(played_s, standing.length_s or played_s), 2),
            "running": standing.clock_running,
            "countdown": timer and {"of": timer[0], "left_s": round(max(timer[1] - since_s, 0.0), 2)},
        }

    def _keep_the_result(self) -> None:
        """A later release may rule differently on the same log. The calls and the score stand as they were issued."""
        given = {call.id for _, call in self.match.calls}
        standing = (call for call in self.calls if call["number"] not in self._fates["withdrawn"])
        self._overtaken = {call["id"] for call in standing if call["id"] not in given}
        now = sheet_view(self.match, self.match.standing(), self.fixture)
        if self.sheet and any(self.sheet[key] != now[key] for key in RESULT):
            result = {key: self.sheet[key] for key in RESULT}
            record = {"format": stored.FORMAT, "type": "restated", "t": self.match.standing().t, **result}
            self.match.add(stored.entry_from(record))
            self._written += 1
            self._log([self._row("entry", record)], durable=True)

    def _changed(self, date: str | None, **fields: object) -> list[LogRow]:
        """The first person to touch a match gives its date, since a Pi may not know it."""
        date = self.fixture.date if self.fixture.refereed or not date else date
        self.fixture = replace(self.fixture, **fields, date=date, refereed=True)  # type: ignore[arg-type]
        return [self._row("fixture", asdict(self.fixture))]

    def _write(
        self, calls: Sequence[Call], decided: float, tap: str | None = None, more: Sequence[LogRow] = ()
    ) -> None:
        entries = self.match.entries[self._written :]
        if not entries and not more:
            return
        self._written += len(entries)
        rows = [*more, *(self._row("entry", stored.to_record(entry), tap) for entry in entries)]
        if not (calls or tap or more) and all(isinstance(entry, Roll) for entry in entries):
            self._stock_due = True  # one comes with every frame of a shot, and its call must not queue behind them
            self._log(rows, durable=False)
            return
        standing = self.match.standing() if calls else self.standing
        made: list[Record] = []
        for call in calls:
            number = self._numbers[call.id] = len(self.calls) + len(made) + 1
            ran_out = call.kind is Kind.TIME and not isinstance(entries[-1], EndPeriod)  # as any tap may find
            played_s = max(standing.played_s - max(standing.t - call.t, 0) * standing.clock_running, 0)
            when = {"period": standing.period, "played_s": round(float(played_s), 1)}
            by_hand = tap is not None and not ran_out
            made.append({"number": number, **call_view(call, decided, self.fixture), **when, "by_hand": by_hand})
        rows += [self._row("call", call) for call in made]
        sheet = self._catch_up(by_hand=bool(tap or more))
        if tap and (fates := {key: self.view[key] for key in self._fates}) != self._fates:
            self._fates = fates
            rows.append(self._row("fates", fates))
        rows += sheet
        self._log(rows, durable=bool(tap or more) or rows[-1].kind == "sheet")
        self.calls += made

    def _catch_up(self, by_hand: bool = False) -> list[LogRow]:
        """Brings the view and the score sheet up to the log. Gives the sheet's row, if it has changed."""
        self._take_stock()
        if self.sheet["final"] and not by_hand:  # so that an upgrade cannot change a result
            return []
        before, self.sheet = self.sheet, sheet_view(self.match, self.standing, self.fixture)
        return [] if self.sheet == before else [self._row("sheet", self.sheet)]

    def _log(self, rows: list[LogRow], durable: bool) -> None:
        if self._event_log.behind and not durable:
            self._event_log.defer(rows)
        else:
            self._event_log.append(rows, durable)

    def _take_stock(self) -> None:
        standing = self.standing = self.match.standing()
        self._stock_due = False
        self.match.over = standing.over
        self.match.idle = standing.over or standing.next_period is not None
        undone = self._undone()
        taps = [
            {**{key: value for key, value in record.items() if key not in ("format", "position")}, "index": index}
            | {"undone_by": undone.get(index)}
            for index, record in [*self._tapped.items()][-TAPS_SHOWN:]
        ]
        view = {
            "id": self.id,
            "table": self.fixture.table,
            "names": {"home": self.fixture.home, "away": self.fixture.away},
            "half_s": self.terms.half_s,
            "draw": self.terms.draw,
            **standing_view(standing, self._open_calls.of(standing, self.fixture, self._numbers)),
            "taps": taps,
            "answered": {
                tap["call"]: tap["type"] for n, tap in self._tapped.items() if "call" in tap and n not in undone
            },
            "withdrawn": self._withdrawn,
        }
        self.view = self.view if view == self.view else view
        if self.match.idle:
            self.clock_unsure = False

    def _undone(self) -> dict[int, int]:
        undone: dict[int, int] = {}
        for index, record in reversed(self._tapped.items()):
            if record["type"] == "undo" and index not in undone:
                undone[record["entry"]] = index
        return undone

    def _find_withdrawn(self) -> list[int]:
        """The calls that were issued, and that the log no longer gives."""
        given = {call.id for _, call in self.match.calls} | self._overtaken
        return [call["number"] for call in self.calls if call["id"] not in given]

    def _row(self, kind: str, body: object, tap: str | None = None) -> LogRow:
        t, uptime = self.timeline.reading()
        return LogRow(self.id, kind, body, t, boot(), uptime, tap)
