"""3.4.1, 3.4.5: which of the goals on different tables came first. No two tables' clocks are taken to agree."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rules.values.position import Team

DRIFT = 200e-6  # between two cheap crystals, with room to spare
# How long before it was logged a goal may have been scored.
SEEN_S = 1.0  # frames queue for up to a second
TAPPED_S = 15.0  # the referee looks, calls to the other tables, and reaches for the tablet
RECALLED_S = 3600.0  # any time in sudden death, pauses and all: only a kick-off showed it, or play had stopped


class TimeInterval(NamedTuple):
    """When a goal was scored, on the one clock that compares them."""

    earliest: float
    latest: float

    def narrowed(self, newer: TimeInterval) -> TimeInterval:
        """Two that do not overlap show that a clock has jumped, and the newer is believed."""
        both = TimeInterval(max(self.earliest, newer.earliest), min(self.latest, newer.latest))
        return both if both.earliest <= both.latest else newer


@dataclass(frozen=True)
class FirstGoalRuling:
    """It holds for just these goals. With no `first` they could not be ordered, and play continues."""

    goals: frozenset[str]
    first: Team | None
    by_clock: bool = False


def goal_interval(sent_after: float, received: float, ago_s: float, slack_s: float) -> TimeInterval:
    """A table said "`ago_s` ago", at some time between the first two."""
    return TimeInterval(sent_after - ago_s * (1 + DRIFT) - slack_s, received - ago_s * (1 - DRIFT))


def first_to_score(goals: Mapping[str, Team], windows: Mapping[str, TimeInterval]) -> Team | None:
    """None unless one team's goal surely came before all of the other's."""
    for team in Team:
        ours = [windows.get(goal) for goal in goals if goals[goal] is team]
        theirs = [windows.get(goal) for goal in goals if goals[goal] is not team]
        if any(all(one and other and one.latest < other.earliest for other in theirs) for one in ours):
            return team
    return None
