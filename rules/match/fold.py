"""The match as a fold over facts: a state and a fact in, a state and calls out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rules.match import dead_ball, leaving, offside, possession, runs, shootable, strokes
from rules.match.ground import Ground
from rules.match.state import Phase, State
from rules.values.calls import Call
from rules.values.facts import Contact, Crossing, Fact, Flick, PickedUp, Placed, Rebound, Rest, Roll, Touch

Step = Callable[[State, Any, Ground], State]


def _live(*steps: Step) -> Step:
    """Steps that are skipped while the ball is dead or carried."""

    def while_live(state: State, fact: Fact, ground: Ground) -> State:
        for step in steps if state.phase is Phase.LIVE else ():
            state = step(state, fact, ground)
        return state

    return while_live


def _after_a_miss(state: State, rest: Rest, ground: Ground) -> State:
    """A ball that lies in its owner's shooting area becomes shootable when it changes hands."""
    after = possession.figure_rested(state, rest, ground)
    return shootable.entered(after, rest, ground) if after.attacker is not state.attacker and after.resting else after


OF_THE_BALL: Mapping[type[Fact], tuple[Step, ...]] = {
    Touch: (
        dead_ball.revived,
        _live(offside.touched, strokes.touched, possession.touched, offside.after_touch, dead_ball.moved),
    ),
    Roll: (shootable.left, _live(strokes.sighted, offside.sighted, dead_ball.moved, shootable.entered)),
    Rebound: (_live(strokes.rebounded),),
    Crossing: (_live(strokes.sighted, offside.sighted, leaving.crossed),),
    Rest: (
        shootable.left,
        _live(strokes.sighted, offside.ball_rested, leaving.found_outside),
        runs.settled,
        dead_ball.came_to_rest,
        _live(shootable.entered),
    ),
    PickedUp: (dead_ball.picked_up,),
    Placed: (shootable.left, runs.settled, dead_ball.came_to_rest),
}
OF_A_FIGURE: Mapping[type[Fact], tuple[Step, ...]] = {
    Flick: (runs.flicked, _live(strokes.flicked, possession.flicked, offside.flicked)),
    Contact: (runs.knocked,),
    Rest: (_live(_after_a_miss), runs.settled),
    Placed: (runs.settled,),
}


def fold(state: State, fact: Fact, ground: Ground) -> tuple[State, tuple[Call, ...]]:
    """Begin with `State()`. Facts are as the camera gives them, with its own team labels."""
    of_the_ball = isinstance(fact, Touch) or getattr(fact, "figure", None) is None
    state = runs.forget_old(state, fact.t)
    for step in (OF_THE_BALL if of_the_ball else OF_A_FIGURE).get(type(fact), ()):
        state = step(state, fact, ground)
    return (replace(state, calls=()), state.calls) if state.calls else (state, ())
