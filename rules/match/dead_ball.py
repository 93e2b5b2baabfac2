"""Rule 4.3: the ball in and out of play."""

from __future__ import annotations

from dataclasses import replace

from rules.conditions.gaps import outside_boundary
from rules.match.ground import Ground
from rules.match.set_pieces import set_pieces_at
from rules.match.state import Phase, Possession, Sighting, State
from rules.values.calls import Call
from rules.values.facts import Fact, Placed, Rest, Touch


def stopped(state: State, awarded: Call | None, phase: Phase = Phase.DEAD) -> State:
    """Nothing of the move outlasts a dead ball. 5.1.2d: whoever has the restart has possession."""
    possession = state.possession and Possession(state.possession.team, state.possession.sure)
    if awarded and awarded.taker:
        possession = Possession(awarded.taker, sure=awarded.query is None)
    return State(phase, position=state.position, possession=possession, awarded=awarded, calls=state.calls)


def picked_up(state: State, fact: Fact, ground: Ground) -> State:
    """A ball that is put back where it was is on the same visit, and is not called shootable again."""
    return replace(stopped(state, state.awarded or state.offence), visit=state.visit)


def came_to_rest(state: State, fact: Rest | Placed, ground: Ground) -> State:
    if isinstance(fact, Placed) and state.phase is Phase.LIVE:
        state = picked_up(state, fact, ground)
    if state.phase is not Phase.LIVE:
        outside = outside_boundary(fact.place, ground.pitch, ground.readings).surely_yes
        state = replace(state, phase=Phase.DEAD if outside else Phase.READY)
    if state.phase is Phase.READY or state.ball is None or (state.resting and state.stroke is None):
        state = replace(state, set_pieces=set_pieces_at(fact.place, state.awarded, ground.pitch))
    return replace(state, ball=Sighting(fact.t, fact.place, resting=True), offence=None)


def revived(state: State, touch: Touch, ground: Ground) -> State:
    """With no figure to name, it is more likely a hand fetching the ball, unless the ball stood ready for a restart."""
    if state.phase is Phase.READY and touch.struck and (touch.figure is not None or state.set_pieces[0]):
        return replace(state, phase=Phase.LIVE, awarded=None)
    return state


def moved(state: State, fact: Fact, ground: Ground) -> State:
    return replace(state, ball=Sighting(fact.t, fact.place, resting=False))
