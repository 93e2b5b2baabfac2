"""What was not plainly seen. It is presumed lawful, but no offence that may rest on it is sure."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.state import State
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Contact, Crossing, Fact, NearMiss, Touch

DOUBT_S = 2.0  # a move lasts about this long
NEAR_THE_BALL_MM = 120.0  # a piece this near may have met the ball, or been what a figure did not reach it through
BESIDE_THE_BALL_MM = 45.0


def noted(state: State, fact: Fact) -> State:
    """For each touch, and for each fact that was inferred."""
    if isinstance(fact, Touch) and fact.seen:
        hidden = (figure for figure in fact.position.figures if not figure.seen and figure.id != fact.figure)
        matters = any(apart(figure.outline, fact.place) < BESIDE_THE_BALL_MM for figure in hidden)
    else:
        near = state.ball is None or apart(state.ball.place, fact.place) < NEAR_THE_BALL_MM
        matters = isinstance(fact, Touch | Contact) or (near and not isinstance(fact, Crossing))
    if not matters:
        return state
    return replace(state, inferred_at=fact.t, spell=state.spell and replace(state.spell, sure=False))


def near_miss(state: State, fact: NearMiss, context: MatchContext) -> State:
    """A touch of the ball would have changed who has it, or who played it last."""
    if fact.other is not None:
        return state
    return replace(state.in_doubt(), maybe_replayed=state.maybe_replayed or state.run_of(fact.figure) is not None)


def lately(state: State, t: float) -> bool:
    return t - state.inferred_at < DOUBT_S
