"""Rules 1.3.1 and 1.3.2: more than ten field figures. Only those in plain sight on the pitch are counted."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.play.dead_ball import surely_outside
from rules.match.state import PlayState, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.placings import Target
from rules.values.position import FIELD_FIGURES, Figure, Outline, Position, Role, Team

STROKES = 2  # a false detection seldom lasts through two strokes
MOST_OVERLAP_MM = 3.0  # of two bases that touch, by the error of measurement


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Call a team that has had too many figures through two strokes."""
    position, too_many_seen = stroke.position, []
    if position is None:
        return state
    teams = [figure.team for figure in position.figures if figure.role is Role.FIELD]
    for team in (Team.HOME, Team.AWAY):
        allowed = FIELD_FIGURES - state.forfeited.count(team)
        if teams.count(team) <= allowed or (count := len(fielded(position, team, context))) <= allowed:
            continue
        strokes = 1 + next((n for whose, many, n in state.too_many_seen if (whose, many) == (team, count)), 0)
        too_many_seen.append((team, count, strokes))
        if strokes == STROKES:
            spare_seen = any(f.role is Role.SPARE and f.team is team and f.seen for f in position.figures)
            # One more may be the spare, and any others may be opponents whose kit was mistaken.
            missing = max(FIELD_FIGURES - state.forfeited.count(team.opponent) - teams.count(team.opponent), 0)
            query = None if count > allowed + (not spare_seen) + missing else Query.COUNT
            leaving = nearest(position, team, stroke.balls[0], 2 * (count - allowed), context)
            state = charge(state, context, Breach(stroke.t, "1.3.2", team, stroke.balls[0], None, query, leaving))
    return replace(state, too_many_seen=tuple(too_many_seen)) if too_many_seen or state.too_many_seen else state


def fielded(position: Position, team: Team, context: MatchContext) -> list[Figure]:
    """List a team's figures in plain sight. Two that overlap are one, whose old place is still reported."""
    figures = [
        figure
        for figure in position.figures
        if figure.team is team
        and figure.role is Role.FIELD
        and figure.seen
        and figure.team_sure
        and not surely_outside(figure.outline, context)
    ]
    return [each for n, each in enumerate(figures) if not any(_overlap(each, other) for other in figures[:n])]


def _overlap(one: Figure, other: Figure) -> bool:
    return apart(one.outline, other.outline) < one.outline.radius + other.outline.radius - MOST_OVERLAP_MM


def nearest(
    position: Position | None, team: Team, ball: Outline, count: int, context: MatchContext
) -> tuple[Target, ...]:
    """Return targets that remove this many of a team's figures, those nearest the ball first."""
    figures = sorted(fielded(position, team, context), key=lambda f: apart(f.outline, ball)) if position else []
    return tuple(Target("1.3.2", None, figure.id, team) for figure in figures[:count])
