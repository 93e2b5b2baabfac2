"""Telling of each touch of the ball by a figure."""

from __future__ import annotations

from rules.match.cases import find, teams_of
from rules.match.context import MatchContext
from rules.match.state import State, Stroke
from rules.values.calls import Call, Kind, Query
from rules.values.copying import replace
from rules.values.facts import Touch
from rules.values.position import Role

NAMED_WITHIN_S = 0.3  # the flick of a figure that was hidden is told by then, if at all


def played(state: State, stroke: Stroke, context: MatchContext) -> State:
    if stroke.figure is None or stroke.by_keeper:
        return replace(state, untold=not stroke.by_keeper)
    return _told(state, stroke)


def overdue(state: State, t: float) -> State:
    stroke = state.stroke
    return _told(state, stroke) if state.untold and stroke and t - stroke.t > NAMED_WITHIN_S else state


def flushed(state: State, fact: object, context: MatchContext) -> State:
    return _told(state, state.stroke) if state.untold and state.stroke else state


def met(state: State, touch: Touch, context: MatchContext) -> State:
    """5.3.2: a flicked figure's contacts count once."""
    figure = find(state.leg and state.leg.position, touch.figure)
    if figure is None or figure.role is Role.KEEPER or (state.stroke and state.stroke.figure == figure.id):
        return state
    teams = teams_of(figure)
    query = None if len(teams) == 1 and touch.seen else Query.CONTACT
    return state.calling(
        Call(t=touch.t, kind=Kind.TOUCH, rule="5.1.2", place=touch.place, team=teams[0], figure=figure.id, query=query)
    )


def _told(state: State, stroke: Stroke) -> State:
    through = stroke.run is not None and stroke.run.through
    call = Call(
        t=stroke.t,
        kind=Kind.TOUCH,
        rule="5.2.4",
        place=stroke.balls[0],
        team=stroke.teams[0],
        figure=stroke.figure,
        query=None
        if len(stroke.teams) == 1 and not (stroke.maybe_block or stroke.inferred or through)
        else Query.STRIKER,
    )
    return replace(state, untold=False, calls=(*state.calls, call))
