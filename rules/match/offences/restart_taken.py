"""Where the ball must get to from a restart: 4.2.5, 13.2.14 and 14.2.8."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rules.conditions.areas import penalty_area, reach_into
from rules.conditions.gaps import inside_half
from rules.conditions.margin import Margin
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.offences.flick_in import strayed
from rules.match.state import Due, State, Stroke
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.facts import Fact, Rest, Touch
from rules.values.position import Outline, Team

Failing = Callable[
    [Outline, Outline, Team, MatchContext], Margin
]  # given the ball now and when struck; positive is wrong


def _short_of_the_far_half(ball: Outline, start: Outline, team: Team, context: MatchContext) -> Margin:
    return -inside_half(ball, context.attacked_by(team), context.pitch, context.readings)


def _still_in_the_area(ball: Outline, start: Outline, team: Team, context: MatchContext) -> Margin:
    return reach_into(penalty_area(context.pitch), ball, context.defended_by(team), context.pitch, context.readings)


FAILINGS: Mapping[Restart, tuple[str, Failing]] = {
    Restart.KICK_OFF: ("4.2.5", _short_of_the_far_half),
    Restart.GOAL_FLICK: ("14.2.8", _still_in_the_area),
    Restart.FLICK_IN: ("13.2.14", strayed),
}


def sighted(state: State, fact: Fact, context: MatchContext) -> State:
    """A kick-off or a goal-flick is good as soon as the ball is clear, whatever becomes of it."""
    due = state.taken
    if due is None or due.restart is Restart.FLICK_IN or state.stroke is None:
        return state
    wrong = _wrong(due, fact.place, context)
    return replace(state, taken=None) if wrong is None or wrong.surely_no else state


def touched(state: State, touch: Touch, context: MatchContext) -> State:
    state = sighted(state, touch, context)
    due, stroke = state.taken, state.stroke
    if due is None or stroke is None or touch.figure == stroke.figure:
        return state
    wrong = _wrong(due, touch.place, context)
    if due.restart is Restart.FLICK_IN and wrong and wrong.mm > 0:
        return _judged(state, touch, None if touch.seen else Query.CONTACT, context)
    return replace(state, taken=replace(due, met=True))


def played(state: State, stroke: Stroke, context: MatchContext) -> State:
    """The ball is played on before it is clear. A kick-off is judged where it stops, and a goal-flick is referred."""
    due = state.taken
    if due is None or stroke.took:
        return state
    if due.restart is Restart.GOAL_FLICK and not stroke.doubtful:
        return _judged(state, Fact(t=stroke.t, place=stroke.balls[0]), Query.PASS, context)
    return replace(state, taken=replace(due, met=True) if due.restart is Restart.KICK_OFF else None)


def rested(state: State, rest: Rest, context: MatchContext) -> State:
    """The rules do not say what follows if the ball fails only after it has met another figure."""
    due = state.taken
    if due is None or state.stroke is None:
        return state
    return _judged(state, rest, Query.PASS if due.met and due.restart is not Restart.GOAL_FLICK else None, context)


def _wrong(due: Due, ball: Outline, context: MatchContext) -> Margin | None:
    return FAILINGS[due.restart][1](ball, due.spot, due.team, context) if due.restart in FAILINGS and due.team else None


def _judged(state: State, fact: Fact, doubt: Query | None, context: MatchContext) -> State:
    due, state = state.taken, replace(state, taken=None)
    wrong = _wrong(due, fact.place, context) if due else None
    if not (due and due.team and wrong and wrong.mm > 0):
        return state
    query = Query.SET_PIECE if not due.sure else doubt if wrong.surely_yes else Query.PLACE
    place = fact.place if due.restart is Restart.FLICK_IN else due.spot
    taker = state.stroke.figure if state.stroke and state.stroke.took else None
    breach = Breach(fact.t, FAILINGS[due.restart][0], due.team, place, taker, query, retake=due.restart)
    return charge(state, context, breach, due.team)
