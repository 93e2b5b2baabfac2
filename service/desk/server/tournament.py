"""What the desk knows of the hall, and what follows from it."""

from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import dataclass, field

from rules.match.team import signals
from rules.match.team.first_goal import FirstGoalRuling, TimeInterval, goal_interval
from rules.match.team.game import TableGame
from rules.match.team.signals import Whistle
from rules.match.team.tie import Tie, TieStage, goal_key, tie_standing
from rules.values.calls import Period
from rules.values.position import Team
from service.desk.protocol.messages import (
    OFFLINE_AFTER_S,
    LogMessage,
    LogRequest,
    NumberedMessage,
    Presence,
    WirePairing,
    WireTableState,
)
from service.desk.refusals import Refusal
from service.desk.server.replicas import MatchReplica, MatchReplicas, key_of
from service.desk.server.schedule import Fixture, Schedule
from service.storage.event_log import EventLog

LIVE = (TieStage.HALVES, TieStage.SUDDEN_DEATH)


@dataclass
class TableStatus:
    """What was last heard of one. None of it is stored, since the table says it all again."""

    presence: Presence | None = None
    state: WireTableState | None = None
    heard_at: float | None = None  # None while all that is known was retained by the broker
    windows: dict[str, TimeInterval] = field(default_factory=dict)
    dropped: int = 0
    last_dropped: str | None = None
    _seen: dict[type, tuple[str, int]] = field(default_factory=dict)

    @property
    def online(self) -> bool:
        return self.heard_at is not None and time.monotonic() - self.heard_at < OFFLINE_AFTER_S

    def is_news(self, message: NumberedMessage) -> bool:
        run, seq = self._seen.get(type(message), ("", 0))
        if run == message.run and seq >= message.seq:
            return False
        self._seen[type(message)] = message.run, message.seq
        return True

    def hear(self, state: WireTableState, retained: bool, run: str) -> None:
        self.state, now = state, time.monotonic()
        self.heard_at = None if retained else now
        self.windows = {goal: each for goal, each in self.windows.items() if goal in state.goal_times}
        if state.echo and state.echo.run == run:
            for goal, when in state.goal_times.items():
                newer = goal_interval(state.echo.beat + state.echo.ago_s, now, when.ago_s, when.slack_s)
                self.windows[goal] = self.windows.get(goal, newer).narrowed(newer)


class Hall:
    """Not thread-safe."""

    def __init__(self, event_log: EventLog) -> None:
        self.schedule, self.ledger = Schedule(event_log), MatchReplicas(event_log)
        self.tables: defaultdict[int, TableStatus] = defaultdict(TableStatus)

    def pairing(self, number: int) -> WirePairing | None:
        bout = self.schedule.current.get(number)
        return bout.pairings[number] if bout else None

    def playing(self, number: int) -> MatchReplica | None:
        """The match that is on the table; until that is heard, the last that was."""
        if state := self.tables[number].state:
            return self.ledger.copies.get(key_of(state.device, state.match))
        device = self.schedule.seats.get(number)
        return next((c for c in reversed(self.ledger.copies.values()) if c.device == device), None)

    def played_on(self, number: int, part: LogMessage) -> int:
        """A pairing's result stays with its table, though the machine that played it has taken another number."""
        pairing = part.summary.pairing
        was = self.schedule.places.get(pairing)
        if not (was and pairing and (was, part.device) in self.schedule.sat):
            return number
        copy = self.ledger.of_pairing(was, pairing)
        return was if not copy or copy.device == part.device else number

    def on_its_pairing(self, number: int) -> bool:
        copy, pairing = self.playing(number), self.pairing(number)
        return bool(copy and pairing and copy.summary.pairing == pairing.id)

    def settled_elsewhere(self, number: int) -> bool:
        """Its pairing has a result that a newly joined table must not wipe out by playing it again."""
        bout, pairing = self.schedule.current.get(number), self.pairing(number)
        copy = self.ledger.of_pairing(number, pairing.id) if pairing else None
        others = copy is not None and copy.device != self.schedule.seats.get(number)
        return others and bout is not None and self.game(bout, number).full_time

    def moved_on(self, number: int) -> bool:
        """It has played its pairing, and is now on a match of its own."""
        pairing, state = self.pairing(number), self.tables[number].state
        copy = self.ledger.of_pairing(number, pairing.id) if pairing else None
        if not copy or self.on_its_pairing(number):
            return False
        return self.settled_elsewhere(number) or not state or copy.match in state.logs  # else its state is on its way

    def state_in(self, bout: Fixture, number: int) -> WireTableState | None:
        here = self.schedule.current[number] is bout and self.on_its_pairing(number)
        return self.tables[number].state if here else None

    def want(self, number: int) -> LogRequest | None:
        state = self.tables[number].state
        return self.ledger.want(state.device, state.logs) if state else None

    def game(self, bout: Fixture, number: int) -> TableGame:
        if score := bout.by_hand.get(number):
            return TableGame(**score, period=Period.SECOND_HALF, closed=True)
        copy = self.ledger.of_pairing(number, bout.pairings[number].id)
        return copy.summary.game if copy else TableGame()

    def tie(self, bout: Fixture) -> Tie:
        games = {number: self.game(bout, number) for number in bout.pairings}
        timed = [number for number in games if self.state_in(bout, number)]
        windows = {goal_key(n, goal): each for n in timed for goal, each in self.tables[n].windows.items()}
        return tie_standing(games, bout.terms.draw, bout.rulings, windows)

    def unfinished(self, number: int) -> bool:
        copy, bout = self.playing(number), self.schedule.current.get(number)
        if bout and self.on_its_pairing(number):
            if bout.teams:
                begun = any(self.game(bout, each).period is not Period.WARM_UP for each in bout.pairings)
                return begun and self.tie(bout).stage is not TieStage.OVER
            if number in bout.by_hand:
                return False
        if not (copy and copy.summary.sheet.refereed):
            return False
        return not copy.summary.sheet.final and copy.summary.game.period not in (Period.WARM_UP, Period.OPENING)

    def awaits(self, number: int) -> Period | None:
        """The half that a signal would start on this table now."""
        bout, table = self.schedule.current.get(number), self.tables[number]
        state = bout and table.online and self.state_in(bout, number)
        return state.next_period if state and state.next_period in (Period.FIRST_HALF, Period.SECOND_HALF) else None

    def rule(self, bout: Fixture, goals: list[str], first: Team | None) -> None:
        """3.4.5. The referees' word is above the clock's."""
        ruling, scored = FirstGoalRuling(frozenset(goals), first), self.tie(bout).golden_goals
        if bout.rulings[-1:] == [ruling]:
            return
        teams = {goal.team for goal in scored}
        possible = first in teams if first else len(teams) > 1
        if not possible or ruling.goals != {goal.key for goal in scored}:
            raise Refusal("other_goals")
        self.schedule.rule(bout, ruling)

    def conduct(self, bout: Fixture) -> None:
        """Gives the signal that a team match calls for, or that one of its referees has asked for."""
        now = self.tie(bout)
        if now.ruling and now.ruling not in bout.rulings:  # the times are not stored, so what they showed must be
            self.schedule.rule(bout, now.ruling)
        states = [state for n in bout.pairings if self.tables[n].online and (state := self.state_in(bout, n))]
        obedient = [each for each in states if each.obeyed == bout.cue_id]
        in_play = [each.period for each in obedient if each.clock.running or each.suspended]
        if signal := signals.signal_due(now, bout.signal, playing_on=Period.SUDDEN_DEATH in in_play):
            begun = [each.clock.played_s for each in states if each.period is Period.SUDDEN_DEATH]
            self.schedule.give([bout], signal, ago_s=max(begun, default=0.0) * (signal.whistle is Whistle.START))
        elif now.stage in LIVE:
            asked = [each.asks for each in obedient]
            if whistle := next((each for each in (Whistle.PAUSE, Whistle.RESUME) if each in asked), None):
                self.schedule.give([bout], signals.pause_or_resume(now, bout.signal, whistle))
