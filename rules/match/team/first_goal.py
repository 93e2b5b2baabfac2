"""Rules 3.4.1 and 3.4.5: which of the goals on different tables came first, without assuming synchronised clocks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rules.values.position import Team

DRIFT = 200e-6  # relative clock drift between two cheap crystals, with room to spare
# How long before it was logged a goal may have been scored.
SEEN_S = 1.0  # frames queue for up to a second
TAPPED_S = 15.0  # the referee looks, calls to the other tables, and reaches for the tablet
RECALLED_S = 3600.0  # any time in sudden death: the goal was inferred from a kick-off, or given after play stopped


class TimeInterval(NamedTuple):
    """The interval in which a goal was scored, on the desk's clock."""

    earliest: float
    latest: float

    def narrowed(self, newer: TimeInterval) -> TimeInterval:
        """Intersect with a newer interval. If they do not overlap, a clock has jumped, so the newer one is used."""
        both = TimeInterval(max(self.earliest, newer.earliest), min(self.latest, newer.latest))
        return both if both.earliest <= both.latest else newer


@dataclass(frozen=True)
class FirstGoalRuling:
    """Which team scored first among exactly these goals. With `first` None they are set aside, and play continues."""

    goals: frozenset[str]
    first: Team | None
    by_clock: bool = False


def goal_interval(sent_after: float, received: float, ago_s: float, slack_s: float) -> TimeInterval:
    """Return when a goal was scored, given that between `sent_after` and `received` a table put it `ago_s` ago."""
    return TimeInterval(sent_after - ago_s * (1 + DRIFT) - slack_s, received - ago_s * (1 - DRIFT))


def first_to_score(goals: Mapping[str, Team], windows: Mapping[str, TimeInterval]) -> Team | None:
    """Return the team with a goal that surely came before all of the other team's, if there is one."""
    for team in Team:
        ours = [windows.get(goal) for goal in goals if goals[goal] is team]
        theirs = [windows.get(goal) for goal in goals if goals[goal] is not team]
        if any(all(one and other and one.latest < other.earliest for other in theirs) for one in ours):
            return team
    return None
