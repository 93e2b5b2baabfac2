"""The result of a match."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from rules.match.flow import periods, shoot_out
from rules.match.flow.state import Booking, MatchState, ScoredGoal, Shot
from rules.match.standing import score
from rules.values.position import Team
from rules.values.refusals import Reason, require


@dataclass(frozen=True, kw_only=True)
class ScoreSheet:
    score: Mapping[Team, int]  # without the shoot-out
    winner: Team | None
    goals: tuple[ScoredGoal, ...]
    shots: tuple[Shot, ...]
    bookings: tuple[Booking, ...]
    forfeited_by: Team | None  # or lost through a red card


def score_sheet(match: MatchState) -> ScoreSheet:
    require(match.loser or not match.unsettled, Reason.GOAL_UNSETTLED)
    require(periods.is_over(match), Reason.NOT_OVER)
    goals = score(match)
    leader = next((team for team in Team if goals[team] > goals[team.opponent]), None)
    return ScoreSheet(
        score=goals,
        winner=leader or shoot_out.winner(match.shots),
        goals=tuple(goal for goal in match.goals if goal.counted),
        shots=match.shots,
        bookings=match.bookings,
        forfeited_by=match.loser,
    )
