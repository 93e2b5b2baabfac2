"""The tournament's state: the schedule, the tables' matches and their live status, and what follows from them."""

from __future__ import annotations

import time
from collections import defaultdict
from dataclasses import dataclass, field, replace

from rules.match.team import signals
from rules.match.team.first_goal import FirstGoalRuling, TimeInterval, goal_interval
from rules.match.team.game import GoldenGoal, TableGame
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
    WireCue,
    WirePairing,
    WireTableState,
)
from service.desk.refusals import Refusal
from service.desk.server.replicas import MatchReplica, MatchReplicas, key_of
from service.desk.server.schedule import Fixture, Schedule
from service.desk.server.sides import with_sides_swapped
from service.storage.event_log import EventLog

IN_PLAY = (TieStage.HALVES, TieStage.SUDDEN_DEATH)


@dataclass
class TableStatus:
    """What a table last reported. None of it is stored, since the table sends it all again."""

    presence: Presence | None = None
    state: WireTableState | None = None
    heard_at: float | None = None  # None while all that is known was retained by the broker
    goal_intervals: dict[str, TimeInterval] = field(default_factory=dict)
    dropped: int = 0
    last_dropped: str | None = None
    _seen: dict[type, tuple[str, int]] = field(default_factory=dict)

    @property
    def online(self) -> bool:
        return self.heard_at is not None and time.monotonic() - self.heard_at < OFFLINE_AFTER_S

    def is_newer(self, message: NumberedMessage) -> bool:
        """Return whether the message is newer than the last of its type, and if so remember its number."""
        run, seq = self._seen.get(type(message), ("", 0))
        if run == message.run and seq >= message.seq:
            return False
        self._seen[type(message)] = message.run, message.seq
        return True

    def update(self, state: WireTableState, retained: bool, run: str) -> None:
        """Keep a table's state, and narrow the interval on the desk's clock in which each golden goal was scored."""
        self.state, now = state, time.monotonic()
        self.heard_at = None if retained else now
        self.goal_intervals = {goal: each for goal, each in self.goal_intervals.items() if goal in state.goal_times}
        if state.echo and state.echo.run == run:
            for goal, when in state.goal_times.items():
                newer = goal_interval(state.echo.beat + state.echo.ago_s, now, when.ago_s, when.slack_s)
                self.goal_intervals[goal] = self.goal_intervals.get(goal, newer).narrowed(newer)


class Tournament:
    """Answers questions about tables and team matches. It is not thread-safe."""

    def __init__(self, event_log: EventLog) -> None:
        self.schedule, self.replicas = Schedule(event_log), MatchReplicas(event_log)
        self.tables: defaultdict[int, TableStatus] = defaultdict(TableStatus)

    @property
    def version(self) -> tuple[int, int]:
        """Return a value that changes whenever a decision or a final result may have."""
        return self.schedule.version, self.replicas.version

    def tables_shown(self) -> set[int]:
        """Return the tables that have joined, and any other that awaits a result or played the last round."""
        schedule = self.schedule
        latest = next((fixture.terms.round for fixture in reversed(schedule.fixtures.values())), None)
        return {*schedule.devices} | {
            number
            for number, fixture in schedule.current.items()
            if number not in schedule.devices
            and (
                fixture.teams
                or self.unfinished(number)
                or (fixture.terms.round == latest and (fixture.id, number) not in schedule.removed_during)
            )
        }

    def pairing(self, number: int) -> WirePairing | None:
        fixture = self.schedule.current.get(number)
        return fixture.pairings[number] if fixture else None

    def current_match(self, number: int) -> MatchReplica | None:
        """Return the match that is on the table, or its last known one until the table reports."""
        if state := self.tables[number].state:
            return self.replicas.by_key.get(key_of(state.device, state.match))
        device = self.schedule.devices.get(number)
        return next((c for c in reversed(self.replicas.by_key.values()) if c.device == device), None)

    def table_of(self, number: int, message: LogMessage) -> int:
        """Return the table that a match belongs to.

        A pairing's result stays with its table, even if the machine that played it has since taken another number.
        """
        pairing = message.summary.pairing
        paired_at = self.schedule.table_of_pairing.get(pairing)
        if not (paired_at and pairing and (paired_at, message.device) in self.schedule.ever_assigned):
            return number
        replica = self.replicas.of_pairing(paired_at, pairing)
        return paired_at if not replica or replica.device == message.device else number

    def on_its_pairing(self, number: int) -> bool:
        replica, pairing = self.current_match(number), self.pairing(number)
        return bool(replica and pairing and replica.summary.pairing == pairing.id)

    def settled_elsewhere(self, number: int) -> bool:
        """Return whether this table's pairing has a result from another machine or by hand, so needs no playing."""
        fixture, pairing = self.schedule.current.get(number), self.pairing(number)
        if fixture and self.schedule.by_hand(fixture, number) and not self.on_its_pairing(number):
            return True
        replica = self.replicas.of_pairing(number, pairing.id) if pairing else None
        others = replica is not None and replica.device != self.schedule.devices.get(number)
        return others and fixture is not None and self.game(fixture, number).full_time

    def moved_on(self, number: int) -> bool:
        """Return whether the table has played its pairing, and is now on a match of its own."""
        pairing, state = self.pairing(number), self.tables[number].state
        replica = self.replicas.of_pairing(number, pairing.id) if pairing else None
        if not replica or self.on_its_pairing(number):
            return False
        # A state that does not list the pairing's match is out of date, and a newer one is on its way.
        return self.settled_elsewhere(number) or not state or replica.match in state.logs

    def live_state(self, fixture: Fixture, number: int) -> WireTableState | None:
        """Return the table's state, if it is playing its game of this fixture now."""
        here = self.schedule.current.get(number) is fixture and self.on_its_pairing(number)
        return self.tables[number].state if here else None

    def log_request(self, number: int) -> LogRequest | None:
        state = self.tables[number].state
        return self.replicas.log_request(state.device, state.logs) if state else None

    def teams_swapped(self, fixture: Fixture, number: int) -> bool:
        """Return whether a table of a team match has the home team's player as its away."""
        pairing = fixture.pairings[number]
        if not (fixture.teams and (replica := self.replicas.of_pairing(number, pairing.id))):
            return False
        return self.schedule.known_names(pairing).crossed_by(replica.summary.sheet.home, replica.summary.sheet.away)

    def pairing_for_table(self, fixture: Fixture, number: int) -> WirePairing:
        """Return a pairing as its table is sent it. Swapping the names there would give each the other's goals."""
        pairing = fixture.pairings[number]
        if self.schedule.corrections(pairing.id).table_reversed:
            return pairing.model_copy(update={"home": pairing.away, "away": pairing.home})
        return pairing

    def match_of(self, fixture: Fixture, number: int) -> MatchReplica | None:
        """Return the match that stands for a pairing. In a team match, its home is the home team's player."""
        replica = self.replicas.of_pairing(number, fixture.pairings[number].id)
        return with_sides_swapped(replica) if replica and self.teams_swapped(fixture, number) else replica

    def cue(self, fixture: Fixture, number: int) -> WireCue | None:
        """Return the fixture's last signal for one table, with the kick-off given by that table's own sides."""
        cue = fixture.cue()
        if not (cue and cue.signal.home_kicks_off and self.teams_swapped(fixture, number)):
            return cue
        tables = tuple(sorted({*cue.signal.home_kicks_off} ^ {number}))
        return cue.model_copy(update={"signal": replace(cue.signal, home_kicks_off=tables)})

    def game(self, fixture: Fixture, number: int) -> TableGame:
        replica = self.match_of(fixture, number)
        played = replica.summary.game if replica else TableGame()
        if not (entered := self.schedule.by_hand(fixture, number)):
            return played
        # The table's own goal is kept where there is one, since the rulings on which goal came first name it.
        scored = [goal for goal in played.golden_goals if goal.counted and goal.team is entered.golden_goal]
        if entered.golden_goal and not scored:
            scored = [GoldenGoal("desk", entered.golden_goal, counted=True)]
        return TableGame(
            **entered.score,
            period=Period.SHOOT_OUT if entered.shoot_out_winner else Period.SECOND_HALF,
            closed=True,
            golden_goals=tuple(scored),
            shoot_out_won_by=entered.shoot_out_winner,
        )

    def tie(self, fixture: Fixture) -> Tie:
        games = {number: self.game(fixture, number) for number in fixture.pairings}
        timed = [number for number in games if self.live_state(fixture, number)]
        intervals = {goal_key(n, goal): each for n in timed for goal, each in self.tables[n].goal_intervals.items()}
        return tie_standing(games, fixture.terms.draw, fixture.rulings, intervals)

    def unfinished(self, number: int) -> bool:
        """Return whether a new pairing would cut short a match on this table."""
        replica, fixture = self.current_match(number), self.schedule.current.get(number)
        if not self.schedule.is_joined(number):
            if fixture and fixture.teams:
                return self.tie(fixture).stage is not TieStage.OVER
            return fixture is not None and not self.game(fixture, number).full_time
        if fixture and self.on_its_pairing(number):
            if fixture.teams:
                begun = any(self.game(fixture, each).period is not Period.WARM_UP for each in fixture.pairings)
                return begun and self.tie(fixture).stage is not TieStage.OVER
            if self.schedule.by_hand(fixture, number):
                return False
        if not (replica and replica.summary.sheet.refereed):
            return False
        return not replica.summary.sheet.final and replica.summary.game.period not in (Period.WARM_UP, Period.OPENING)

    def awaits(self, number: int) -> Period | None:
        """Return the half that a signal would start on this table now."""
        fixture, table = self.schedule.current.get(number), self.tables[number]
        to_play = fixture and table.online and not self.schedule.by_hand(fixture, number)
        state = fixture and to_play and self.live_state(fixture, number)
        return state.next_period if state and state.next_period in (Period.FIRST_HALF, Period.SECOND_HALF) else None

    def rule_on_first_goal(self, fixture: Fixture, goals: list[str], first: Team | None) -> None:
        """Record the referees' ruling on which goal came first (3.4.5). It overrides the clocks."""
        ruling, scored = FirstGoalRuling(frozenset(goals), first), self.tie(fixture).golden_goals
        if fixture.rulings[-1:] == [ruling]:
            return
        teams = {goal.team for goal in scored}
        possible = first in teams if first else len(teams) > 1
        if not possible or ruling.goals != {goal.key for goal in scored}:
            raise Refusal("other_goals")
        self.schedule.add_ruling(fixture, ruling)

    def give_due_signal(self, fixture: Fixture) -> None:
        """Give the signal that a team match calls for, or that one of its referees has asked for."""
        now = self.tie(fixture)
        if now.ruling and now.ruling not in fixture.rulings:  # the times are not stored, so what they showed must be
            self.schedule.add_ruling(fixture, now.ruling)
        states = [state for n in fixture.pairings if self.tables[n].online and (state := self.live_state(fixture, n))]
        up_to_date = [each for each in states if each.obeyed == fixture.cue_id]
        in_play = [each.period for each in up_to_date if each.clock.running or each.suspended]
        if signal := signals.signal_due(now, fixture.signal, playing_on=Period.SUDDEN_DEATH in in_play):
            begun = [each.clock.played_s for each in states if each.period is Period.SUDDEN_DEATH]
            self.schedule.give_signal(
                [fixture], signal, ago_s=max(begun, default=0.0) * (signal.whistle is Whistle.START)
            )
        elif now.stage in IN_PLAY:
            asked = [each.asks for each in up_to_date]
            if whistle := next((each for each in (Whistle.PAUSE, Whistle.RESUME) if each in asked), None):
                self.schedule.give_signal([fixture], signals.pause_or_resume(now, fixture.signal, whistle))
