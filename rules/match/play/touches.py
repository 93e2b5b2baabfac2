"""Makes a `touch` call for each touch of the ball by a figure."""

from __future__ import annotations

from rules.match.cases import find, teams_of
from rules.match.context import MatchContext
from rules.match.state import PlayState, Stroke
from rules.values.calls import Call, Kind, Query
from rules.values.copying import replace
from rules.values.facts import Touch
from rules.values.position import Role

NAMED_WITHIN_S = 0.3  # a hidden figure's flick is reported within this time, if at all


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    if stroke.figure is None or stroke.by_keeper:
        return replace(state, touch_call_due=not stroke.by_keeper)
    return _touch_called(state, stroke)


def overdue(state: PlayState, t: float) -> PlayState:
    stroke = state.stroke
    return _touch_called(state, stroke) if state.touch_call_due and stroke and t - stroke.t > NAMED_WITHIN_S else state


def flushed(state: PlayState, fact: object, context: MatchContext) -> PlayState:
    return _touch_called(state, state.stroke) if state.touch_call_due and state.stroke else state


def met(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Call a deflection. The striker's repeated contacts count only once (5.3.2)."""
    figure = find(state.path and state.path.position, touch.figure)
    if figure is None or figure.role is Role.KEEPER or (state.stroke and state.stroke.figure == figure.id):
        return state
    teams = teams_of(figure)
    query = None if len(teams) == 1 and touch.seen else Query.CONTACT
    return state.calling(
        Call(t=touch.t, kind=Kind.TOUCH, rule="5.1.2", place=touch.place, team=teams[0], figure=figure.id, query=query)
    )


def _touch_called(state: PlayState, stroke: Stroke) -> PlayState:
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
    return replace(state, touch_call_due=False, calls=(*state.calls, call))
