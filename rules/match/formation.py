"""Infers which end each team defends from where the figures stand."""

from __future__ import annotations

from math import hypot
from statistics import fmean

from rules.conditions.sight import ball_in_sight
from rules.values.judgement import Doubt
from rules.values.pitch import End
from rules.values.position import Position, Role, Team

ON_THE_SPOT_MM = 12.0  # the ball is placed by hand, and still covers the spot
NEAR_THE_SPOT_MM = 30.0  # a dead ball this near the spot, between teams that are lined up, means a kick-off
KICKED_OFF_MM = 250.0  # a kick-off is a short pass
QUORUM = 7  # figures needed of each team: this many are never all in their own halves by chance


def home_end_at_kick_off(position: Position, dead_ball: bool = False) -> End | None:
    """Return home's end if the position is a kick-off: ball on the spot, figures in their halves (4.2.1, 4.2.5).

    With a dead ball it can hardly be anything else, so the ball may be a little off the spot, and one figure may be out
    of place or labelled with the wrong team.
    """
    ball = ball_in_sight(position)
    if isinstance(ball, Doubt) or hypot(ball.x, ball.y) > (NEAR_THE_SPOT_MM if dead_ball else ON_THE_SPOT_MM):
        return None
    return home_end_of_formation(position, strays=int(dead_ball))


def home_end_of_formation(position: Position, strays: int) -> End | None:
    """Return home's end if at most `strays` figures are outside their own half."""
    home, away = _places(position, Team.HOME), _places(position, Team.AWAY)
    if min(len(home), len(away)) < QUORUM:
        return None
    for end in End:
        if sum(end * x <= 0 for x in home) + sum(end * x >= 0 for x in away) <= strays:
            return end
    return None


def likelier_home_end(position: Position) -> End | None:
    """Guess home's end: a team tends to stand nearer its own goal, and to have the figure that is furthest back."""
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
