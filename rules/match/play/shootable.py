"""Rule 7.1.2: "Shootable", once for each visit to the area that is being attacked and each possession."""

from __future__ import annotations

from math import hypot

from rules.conditions.gaps import NEAREST_SHARE, inside_shooting_line, nearer_end, outside_boundary
from rules.conditions.margin import judge
from rules.match.cases import one_of
from rules.match.context import MatchContext
from rules.match.play import obscured
from rules.match.play.ball_path import maybe_in_the_way
from rules.match.play.misses import PASSED_S
from rules.match.play.strokes import on_its_way
from rules.match.state import AreaVisit, BallSample, PlayState, Sign
from rules.values.calls import Call, Kind, Query
from rules.values.copying import replace
from rules.values.facts import Fact
from rules.values.pitch import End
from rules.values.position import Outline

LEAST_FRICTION_MM_S2 = 400.0  # about half of the ball's usual deceleration on baize
SPEED_OVER_S = 0.035  # two frames, so that the error of one measurement counts for little
KEEPERS_REACH_MM = 65.0  # the depth of the goal area


def left(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """End the ball's visit once it is surely outside that shooting area."""
    visit = state.visit
    if visit and inside_shooting_line(fact.place, visit.end, context.pitch, context.readings).surely_no:
        return replace(state, visit=None)
    return state


def entered(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Call "Shootable" once a rolling ball is measured inside twice running. A doubtful one is referred at rest."""
    ball = state.ball
    if ball is None or (state.visit and state.visit.called):
        return state
    if abs(ball.place.x) < NEAREST_SHARE * context.pitch.length_mm / 4:
        return state
    end = nearer_end(ball.place)
    margin = inside_shooting_line(ball.place, end, context.pitch, context.readings)
    if margin.surely_no or end not in context.pitch.shooting_lines:
        return state
    visit = state.visit or AreaVisit(end)
    since = (fact.t if visit.since is None else visit.since) if margin.surely_yes else None
    held = _attacked(state, visit, context) and not _may_have_lost_it(state, fact.t, ball.place)
    visit = replace(visit, since=since if held and state.possession and state.possession.sure else None)
    state = replace(state, visit=visit)
    if not held or outside_boundary(ball.place, context.pitch, context.readings).mm > 0:
        return state
    if state.possession is None or not state.possession.sure or state.skipped:
        return state  # the tablet already shows the doubt, and the next touch settles it
    if since is None:
        return _refer(state, visit, ball, fact.t, Query.LINE) if fact.seen and margin.mm > 0 else state
    if context.ends_guessed:
        return _refer(state, visit, ball, fact.t, Query.ENDS)
    if not ball.resting and (since >= ball.t or not _worth_saying(state, ball, end, context)):
        return state
    call = Call(
        t=since,
        kind=Kind.SHOOTABLE,
        rule="7.1.2",
        place=ball.place,
        team=state.attacker,
        judgement=judge(margin, context.readings),
    )
    return replace(state, visit=replace(visit, called=state.attacker)).calling(call)


def _may_have_lost_it(state: PlayState, t: float, ball: Outline) -> bool:
    """Whether the attacker has just offended or may have missed by now, or the ball may have met a hidden figure."""
    offence, attempt = state.offence, on_its_way(state, t)
    offended = offence is not None and offence.stops_play and offence.offender is state.attacker and not offence.over
    met = not state.resting and bool(state.path and state.path.grazed) and obscured.lately(state, Sign.BALL_OCCLUDED, t)
    met |= any(each.team is not state.attacker for each in maybe_in_the_way(state, ball))
    return offended or met or (attempt is not None and t - attempt.t > PASSED_S)


def _worth_saying(state: PlayState, ball: BallSample, end: End, context: MatchContext) -> bool:
    """Whether to call a rolling ball now. One from outside must be slow enough to stay in the area.

    Otherwise the players would take "Shootable" as approval of a long shot.
    """
    if (stroke := state.stroke) is None:
        return False
    inside = one_of(inside_shooting_line(each, end, context.pitch, context.readings) for each in stroke.balls)
    if inside.surely_yes and stroke.teams == (state.attacker,):  # unless only this stroke shows whose ball it was
        return stroke.possession_before is None or stroke.possession_before.sure
    earlier = next((each for each in reversed(state.trail) if ball.t - each.t > SPEED_OVER_S), None)
    if earlier is None or earlier.t < (state.deflection or stroke).t:
        return False
    vx, vy = (
        (ball.place.x - earlier.place.x) / (ball.t - earlier.t),
        (ball.place.y - earlier.place.y) / (ball.t - earlier.t),
    )
    rolls_s = hypot(vx, vy) / LEAST_FRICTION_MM_S2 / 2
    # Y goes half as far: only a goal needs the caution.
    x, y = ball.place.x + vx * rolls_s, ball.place.y + vy * rolls_s / 2
    return end * x < context.pitch.length_mm / 2 - KEEPERS_REACH_MM and abs(y) < context.pitch.width_mm / 2


def _attacked(state: PlayState, visit: AreaVisit, context: MatchContext) -> bool:
    """Whether this area is the one under attack. With no attacker known, a ball played in from outside may be."""
    if state.attacker:
        return context.attacked_by(state.attacker) is visit.end
    balls = state.stroke.balls if state.stroke else ()
    return any(inside_shooting_line(ball, visit.end, context.pitch, context.readings).surely_no for ball in balls)


def _refer(state: PlayState, visit: AreaVisit, ball: BallSample, t: float, query: Query) -> PlayState:
    if visit.referred or not ball.resting or state.stroke is None:
        return state
    call = Call(t=t, kind=Kind.SHOOTABLE, rule="7.1.2", place=ball.place, team=state.attacker, query=query)
    return replace(state, visit=replace(visit, referred=True)).calling(call)
