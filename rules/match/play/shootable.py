"""Rule 7.1.2: "Shootable", once for each visit to the area that is being attacked."""

from __future__ import annotations

from rules.conditions.gaps import NEAREST_SHARE, inside_shooting_line, nearer_end, outside_boundary
from rules.conditions.margin import judge
from rules.match.ground import Ground
from rules.match.state import Sighting, State, Visit
from rules.values.calls import Call, Kind, Query
from rules.values.copying import replace
from rules.values.facts import Fact


def left(state: State, fact: Fact, ground: Ground) -> State:
    visit = state.visit
    if visit and inside_shooting_line(fact.place, visit.end, ground.pitch, ground.readings).surely_no:
        return replace(state, visit=None)
    return state


def entered(state: State, fact: Fact, ground: Ground) -> State:
    """A rolling ball must be seen inside twice running. Doubts wait until it rests."""
    ball = state.ball
    if ball is None or (state.visit and state.visit.called):
        return state
    if abs(ball.place.x) < NEAREST_SHARE * ground.pitch.length_mm / 4:
        return state
    end = nearer_end(ball.place)
    margin = inside_shooting_line(ball.place, end, ground.pitch, ground.readings)
    if margin.surely_no or end not in ground.pitch.shooting_lines:
        return state
    visit = state.visit or Visit(end)
    since = (fact.t if visit.since is None else visit.since) if margin.surely_yes else None
    visit = replace(visit, since=since if _attacked(state, visit, ground) else None)
    state = replace(state, visit=visit)
    if not _attacked(state, visit, ground) or outside_boundary(ball.place, ground.pitch, ground.readings).mm > 0:
        return state
    if since is None:
        return _refer(state, visit, ball, fact.t, Query.LINE)
    if state.possession is None or not state.possession.sure or state.skipped:
        return _refer(state, visit, ball, fact.t, Query.POSSESSION)
    if ground.ends_guessed:
        return _refer(state, visit, ball, fact.t, Query.ENDS)
    if not ball.resting and since >= ball.t:
        return state
    call = Call(
        t=since,
        kind=Kind.SHOOTABLE,
        rule="7.1.2",
        place=ball.place,
        team=state.attacker,
        judgement=judge(margin, ground.readings),
    )
    return replace(state, visit=replace(visit, called=True)).calling(call)


def _attacked(state: State, visit: Visit, ground: Ground) -> bool:
    """With no attacker known, a ball that was played in from outside may be an attack."""
    if state.attacker:
        return ground.attacked_by(state.attacker) is visit.end
    balls = state.stroke.balls if state.stroke else ()
    return any(inside_shooting_line(ball, visit.end, ground.pitch, ground.readings).surely_no for ball in balls)


def _refer(state: State, visit: Visit, ball: Sighting, t: float, query: Query) -> State:
    if visit.referred or not ball.resting or state.stroke is None:
        return state
    call = Call(t=t, kind=Kind.SHOOTABLE, rule="7.1.2", place=ball.place, team=state.attacker, query=query)
    return replace(state, visit=replace(visit, referred=True)).calling(call)
