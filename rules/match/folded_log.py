"""What folding a match's log has given so far: the state, the calls, and what became of each decision."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from rules.match.flow.state import Clock, MatchState
from rules.match.fold import fold
from rules.values.calls import Call, Kind, Period
from rules.values.events import AwardGoal, Decision, Event, Missed
from rules.values.refusals import Refused

SCORING_KINDS = (Kind.GOAL, Kind.MISS)
SHEET_KINDS = (*SCORING_KINDS, Kind.CARD, Kind.FORFEIT)

Outcome = tuple[str, bool]  # the id of a settled goal or shot, and whether it scored


class ClockReading(NamedTuple):
    """The period and the match clock just after an entry, which was at `t`."""

    period: Period
    clock: Clock
    t: float

    def played_s(self, t: float) -> float:
        """Return the time played at `t`, which may be just before the entry, since a fact is reported late."""
        running = self.clock.since is not None
        return max(self.clock.at(self.t) - max(self.t - t, 0.0) * running, 0.0)


@dataclass
class FoldedLog:
    """Entries are named by their index in the log."""

    state: MatchState
    calls: list[tuple[int, Call]] = field(default_factory=list)
    readings: dict[int, ClockReading] = field(default_factory=dict)  # of each decision, and each entry with a call
    skipped: set[int] = field(default_factory=set)  # decisions that an undo or a correction left without sense
    awarded: dict[int, Outcome] = field(default_factory=dict)  # the goal or shot that a decision gave
    recorded: dict[int, str] = field(default_factory=dict)  # the id of the goal or shot that any entry called

    def apply(self, index: int, event: Event) -> tuple[Call, ...]:
        """Fold one more event and return its calls. Raises Refused, and changes nothing, if it makes no sense."""
        before = self.state
        self.state, calls = fold(before, event)
        by_hand = isinstance(event, Decision)
        if calls or by_hand:
            self.readings[index] = ClockReading(self.state.period, self.state.clock, self.state.now)
            self.calls += [(index, call) for call in calls]
            scoring = (call.id for call in calls if call.kind in SCORING_KINDS)
            self.recorded.update((index, call) for call in scoring if call in _listed(self.state))
        if isinstance(event, AwardGoal | Missed):  # which may have settled the camera's call, and made none
            self.awarded.update((index, outcome) for outcome in _settled(self.state) - _settled(before))
        return calls

    def apply_or_skip(self, index: int, event: Event) -> None:
        try:
            self.apply(index, event)
        except Refused:
            if isinstance(event, Decision):
                self.skipped.add(index)
                self.pass_over(index, event)

    def pass_over(self, index: int, decision: Decision) -> None:
        """Note the time of a decision that is not applied."""
        self.readings[index] = ClockReading(self.state.period, self.state.clock, decision.t)

    def cut(self, index: int, state: MatchState) -> FoldedLog:
        """Return a copy that ends before entry `index`, where the state was `state`."""
        return FoldedLog(
            state,
            [(n, call) for n, call in self.calls if n < index],
            {n: reading for n, reading in self.readings.items() if n < index},
            {n for n in self.skipped if n < index},
            {n: outcome for n, outcome in self.awarded.items() if n < index},
            {n: call for n, call in self.recorded.items() if n < index},
        )

    def void(self) -> set[int]:
        """Return the decisions that have no effect: those skipped, and those whose goal or shot was overturned."""
        settled = _settled(self.state)
        return self.skipped | {index for index, outcome in self.awarded.items() if outcome not in settled}

    def cancelled(self) -> set[str]:
        """Return the ids of the goals and shots that were called, and that the match has since dropped."""
        return {*self.recorded.values()} - _listed(self.state)

    def on_the_sheet(self) -> dict[int, Call]:
        """Return the calls that the score sheet rests on: counted goals, settled shots, cards and a forfeit."""
        scored = {call for call, _ in _settled(self.state)}
        listed = ((index, call) for index, call in reversed(self.calls) if call.kind in SHEET_KINDS)
        return {index: call for index, call in listed if call.kind not in SCORING_KINDS or call.id in scored}


def _listed(state: MatchState) -> set[str]:
    """Return the ids of a match's goals and shots, including those that wait for the referee."""
    return {goal.call.id for goal in state.goals} | {shot.call.id for shot in state.shots}


def _settled(state: MatchState) -> set[Outcome]:
    shots = {(shot.call.id, shot.scored) for shot in state.shots if shot.scored is not None}
    return shots | {(goal.call.id, True) for goal in state.goals if goal.counted}
