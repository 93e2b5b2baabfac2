"""Where the ball must get to from a restart: 4.2.5, 13.2.14 and 14.2.8."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rules.conditions.areas import penalty_area, reach_into
from rules.conditions.gaps import inside_half
from rules.conditions.margin import Margin
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.offences.flick_in import strayed
from rules.match.state import DueRestart, PlayState, Stroke
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.facts import Fact, Rest, Touch
from rules.values.position import Outline, Team

# Takes the ball now, the ball when struck and the taking team; positive means that the restart failed.
FailureMargin = Callable[[Outline, Outline, Team, MatchContext], Margin]


def _short_of_the_far_half(ball: Outline, start: Outline, team: Team, context: MatchContext) -> Margin:
    return -inside_half(ball, context.attacked_by(team), context.pitch, context.readings)


def _still_in_the_area(ball: Outline, start: Outline, team: Team, context: MatchContext) -> Margin:
    return reach_into(penalty_area(context.pitch), ball, context.defended_by(team), context.pitch, context.readings)


FAILURES: Mapping[Restart, tuple[str, FailureMargin]] = {
    Restart.KICK_OFF: ("4.2.5", _short_of_the_far_half),
    Restart.GOAL_FLICK: ("14.2.8", _still_in_the_area),
    Restart.FLICK_IN: ("13.2.14", strayed),
}


def sighted(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Accept a kick-off or a goal-flick as soon as the ball is clear, whatever happens to it next."""
    due = state.taken
    if due is None or due.restart is Restart.FLICK_IN or state.stroke is None:
        return state
    wrong = _wrong(due, fact.place, context)
    return replace(state, taken=None) if wrong is None or wrong.surely_no else state


def touched(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    state = sighted(state, touch, context)
    due, stroke = state.taken, state.stroke
    if due is None or stroke is None or touch.figure == stroke.figure:
        return state
    wrong = _wrong(due, touch.place, context)
    if due.restart is Restart.FLICK_IN and wrong and wrong.mm > 0:
        return _judged(state, touch, None if touch.seen else Query.CONTACT, context)
    return replace(state, taken=replace(due, met=True))


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Handle a ball that is played again before it is clear. A goal-flick is referred; a kick-off is judged at rest."""
    due = state.taken
    if due is None or stroke.took:
        return state
    if due.restart is Restart.GOAL_FLICK and not stroke.doubtful:
        return _judged(state, Fact(t=stroke.t, place=stroke.balls[0]), Query.PASS, context)
    return replace(state, taken=replace(due, met=True) if due.restart is Restart.KICK_OFF else None)


def rested(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Judge the restart where the ball stops. If it met a figure first, the rules are silent, so it is referred."""
    due = state.taken
    if due is None or state.stroke is None:
        return state
    if state.stroke.inferred or not rest.seen:  # a hand has only moved it on its spot, or hides how far it went
        return replace(state, taken=None)
    met = due.met and due.restart is not Restart.GOAL_FLICK
    maybe_rolling = any(not run.reached_ball for run in state.runs)  # a slow ball that is played again seems to rest
    return _judged(state, rest, Query.PASS if met or maybe_rolling else None, context)


def _wrong(due: DueRestart, ball: Outline, context: MatchContext) -> Margin | None:
    if due.restart not in FAILURES or not due.team:
        return None
    _, failure = FAILURES[due.restart]
    return failure(ball, due.spot, due.team, context)


def _judged(state: PlayState, fact: Fact, doubt: Query | None, context: MatchContext) -> PlayState:
    due, state = state.taken, replace(state, taken=None)
    wrong = _wrong(due, fact.place, context) if due else None
    if not (due and due.team and wrong and wrong.mm > 0):
        return state
    query = Query.SET_PIECE if not due.sure else doubt if wrong.surely_yes else Query.PLACE
    place = fact.place if due.restart is Restart.FLICK_IN else due.spot
    taker = state.stroke.figure if state.stroke and state.stroke.took else None
    rule, _ = FAILURES[due.restart]
    breach = Breach(fact.t, rule, due.team, place, taker, query, retake=due.restart)
    return charge(state, context, breach, due.team)
