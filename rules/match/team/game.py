"""One table's part in a team match."""

from __future__ import annotations

from dataclasses import dataclass

from rules.match.flow import shoot_out
from rules.match.flow.periods import ORDER
from rules.match.flow.state import MatchState, Stage
from rules.match.standing import score
from rules.values.calls import Card, Period
from rules.values.position import Team

TABLES = 4


@dataclass(frozen=True)
class GoldenGoal:
    """A goal in sudden death."""

    id: str
    team: Team
    counted: bool  # false while it waits for the referee


@dataclass(frozen=True, kw_only=True)
class TableGame:
    home: int = 0  # goals in the two halves
    away: int = 0
    period: Period = Period.WARM_UP
    playing: bool = False
    unsettled: bool = False  # a goal of the two halves waits for the referee
    closed: bool = False  # it can take no further part, as after a forfeit
    sent_off: Team | None = None
    golden_goals: tuple[GoldenGoal, ...] = ()
    shoot_out_won_by: Team | None = None

    def goals(self, team: Team) -> int:
        return self.home if team is Team.HOME else self.away

    def finished(self, period: Period) -> bool:
        return self.closed or ORDER.index(self.period) >= ORDER.index(period) + self.playing

    @property
    def full_time(self) -> bool:
        return self.closed or (self.finished(Period.SECOND_HALF) and not self.unsettled)


def table_game(match: MatchState) -> TableGame:
    regular = [goal for goal in match.goals if goal.period is not Period.SUDDEN_DEATH]
    goals = {team: sum(goal.counted and goal.call.team is team for goal in regular) for team in Team}
    goals = score(match) if match.loser else goals
    return TableGame(
        home=goals[Team.HOME],
        away=goals[Team.AWAY],
        period=match.period,
        playing=match.stage is not Stage.BREAK,
        unsettled=not all(goal.counted for goal in regular),
        closed=match.loser is not None,
        sent_off=next((booking.team for booking in match.bookings if booking.card is Card.RED), None),
        golden_goals=tuple(
            GoldenGoal(goal.call.id, goal.call.team, goal.counted)
            for goal in match.goals
            if goal.period is Period.SUDDEN_DEATH and goal.call.team
        ),
        shoot_out_won_by=shoot_out.winner(match.shots),
    )
