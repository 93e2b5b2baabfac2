"""Reading the ends from how the teams stand."""

from __future__ import annotations

from math import hypot
from statistics import fmean

from rules.conditions.sight import ball_in_sight
from rules.values.judgement import Doubt
from rules.values.pitch import End
from rules.values.position import Position, Role, Team

ON_THE_SPOT_MM = 12.0  # the ball is placed by hand, and still covers the spot
NEAR_THE_SPOT_MM = 30.0  # a dead ball between two teams that are lined up is there for nothing else
KICKED_OFF_MM = 250.0  # a kick-off is a short pass
QUORUM = 7  # figures of each team: so many are never all in one half each by chance


def home_end_at_kick_off(position: Position, dead_ball: bool = False) -> End | None:
    """4.2.1, 4.2.5: the ball is on the centre spot and each figure is in its own half. None for any other position.

    Round a dead ball it can hardly be anything else, so the ball may be a little off the spot, and one figure may be
    out of place, or taken for the wrong side's.
    """
    ball = ball_in_sight(position)
    if isinstance(ball, Doubt) or hypot(ball.x, ball.y) > (NEAR_THE_SPOT_MM if dead_ball else ON_THE_SPOT_MM):
        return None
    return home_end_of_formation(position, strays=int(dead_ball))


def home_end_of_formation(position: Position, strays: int) -> End | None:
    """Each figure is in its own half, but for so many strays."""
    home, away = _places(position, Team.HOME), _places(position, Team.AWAY)
    if min(len(home), len(away)) < QUORUM:
        return None
    for end in End:
        if sum(end * x <= 0 for x in home) + sum(end * x >= 0 for x in away) <= strays:
            return end
    return None


def likelier_home_end(position: Position) -> End | None:
    """A guess: a team tends to stand nearer its own goal, and to keep a figure further back than any opponent."""
    home, away = _places(position, Team.HOME), _places(position, Team.AWAY)
    if not home or not away:
        return None
    home_x, away_x = (fmean(xs) + (min(xs) + max(xs)) / 2 for xs in (home, away))
    return End.RIGHT if home_x > away_x else End.LEFT


def _places(position: Position, team: Team) -> list[float]:
    return [
        figure.outline.x
        for figure in position.figures
        if figure.team is team and figure.role is Role.FIELD and figure.team_sure and figure.seen
    ]
