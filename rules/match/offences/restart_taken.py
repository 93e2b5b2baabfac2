"""Where the ball must get to from a restart. It is judged when it first stops or meets another figure (A8)."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rules.conditions.areas import penalty_area, reach_into
from rules.conditions.gaps import inside_half
from rules.conditions.margin import Margin
from rules.match.ground import Ground
from rules.match.offences.charging import Breach, charge
from rules.match.offences.flick_in import strayed
from rules.match.state import State
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.facts import Rest, Touch
from rules.values.position import Outline, Team

Failing = Callable[[Outline, Outline, Team, Ground], Margin]  # given the ball now and when struck; positive is wrong


def _short_of_the_far_half(ball: Outline, start: Outline, team: Team, ground: Ground) -> Margin:
    return -inside_half(ball, ground.attacked_by(team), ground.pitch, ground.readings)


def _still_in_the_area(ball: Outline, start: Outline, team: Team, ground: Ground) -> Margin:
    return reach_into(penalty_area(ground.pitch), ball, ground.defended_by(team), ground.pitch, ground.readings)


FAILINGS: Mapping[Restart, tuple[str, Failing]] = {
    Restart.KICK_OFF: ("4.2.5", _short_of_the_far_half),
    Restart.GOAL_FLICK: ("14.2.8", _still_in_the_area),
    Restart.FLICK_IN: ("13.2.14", strayed),
}


def arrived(state: State, fact: Rest | Touch, ground: Ground) -> State:
    due, stroke = state.taken, state.stroke
    if due is None or stroke is None:
        return state
    run = state.run_of(fact.figure)
    if fact.figure is not None and fact.figure == stroke.figure and (run is None or run.reached_ball):
        return state
    state = replace(state, taken=None)
    if due.restart not in FAILINGS or due.team is None:
        return state
    rule, failing = FAILINGS[due.restart]
    wrong = failing(fact.place, stroke.balls[0], due.team, ground)
    if wrong.mm <= 0:
        return state
    query = Query.SET_PIECE if not due.sure else None if wrong.surely_yes else Query.PLACE
    if isinstance(fact, Touch) and not fact.seen:  # it may have met nothing
        query = query or Query.CONTACT
    place = fact.place if due.restart is Restart.FLICK_IN else due.spot
    return charge(
        state, ground, Breach(fact.t, rule, due.team, place, stroke.figure, query, retake=due.restart), due.team
    )
