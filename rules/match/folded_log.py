"""What folding a match's log has given so far: the state, the calls, and what became of each decision."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from rules.match.flow.state import Clock, MatchState
from rules.match.fold import fold
from rules.values.calls import Call, Kind, Period
from rules.values.events import Decision, Event
from rules.values.refusals import Refused

SCORING_KINDS = (Kind.GOAL, Kind.MISS)
SHEET_KINDS = (*SCORING_KINDS, Kind.CARD, Kind.FORFEIT)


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
    awarded: dict[int, str] = field(default_factory=dict)  # the id of the goal or shot that a decision gave

    def apply(self, index: int, event: Event) -> tuple[Call, ...]:
        """Fold one more event and return its calls. Raises Refused, and changes nothing, if it makes no sense."""
        self.state, calls = fold(self.state, event)
        by_hand = isinstance(event, Decision)
        if calls or by_hand:
            self.readings[index] = ClockReading(self.state.period, self.state.clock, self.state.now)
            self.calls += [(index, call) for call in calls]
            self.awarded.update((index, call.id) for call in calls if by_hand and call.kind in SCORING_KINDS)
        return calls

    def apply_or_skip(self, index: int, event: Event) -> None:
        try:
            self.apply(index, event)
        except Refused:
            if isinstance(event, Decision):
                self.skipped.add(index)

    def cut(self, index: int, state: MatchState) -> FoldedLog:
        """Return a copy that ends before entry `index`, where the state was `state`."""
        return FoldedLog(
            state,
            [(n, call) for n, call in self.calls if n < index],
            {n: reading for n, reading in self.readings.items() if n < index},
            {n for n in self.skipped if n < index},
            {n: call for n, call in self.awarded.items() if n < index},
        )

    def void(self) -> set[int]:
        """Return the decisions that have no effect: those skipped, and those whose goal or shot has since gone."""
        kept = {goal.call.id for goal in self.state.goals} | {shot.call.id for shot in self.state.shots}
        return self.skipped | {index for index, call in self.awarded.items() if call not in kept}

    def on_the_sheet(self) -> dict[int, Call]:
        """Return the calls that the score sheet rests on: counted goals, settled shots, cards and a forfeit."""
        scored = {goal.call.id for goal in self.state.goals if goal.counted}
        scored |= {shot.call.id for shot in self.state.shots if shot.scored is not None}
        listed = ((index, call) for index, call in reversed(self.calls) if call.kind in SHEET_KINDS)
        return {index: call for index, call in listed if call.kind not in SCORING_KINDS or call.id in scored}
