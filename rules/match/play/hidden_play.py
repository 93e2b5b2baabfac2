"""Tracks play that was not clearly seen. It is presumed lawful, but an offence that may depend on it is referred."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.state import PlayState
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Contact, Crossing, Fact, NearMiss, Touch

DOUBT_S = 2.0  # a move lasts about this long
NEAR_THE_BALL_MM = 120.0  # a hidden piece this near the ball may have affected the play
BESIDE_THE_BALL_MM = 45.0


def noted(state: PlayState, fact: Fact) -> PlayState:
    """Note the time of an inferred fact near the ball, or of a touch beside a hidden figure."""
    if isinstance(fact, Touch) and fact.seen:
        hidden = (figure for figure in fact.position.figures if not figure.seen and figure.id != fact.figure)
        matters = any(apart(figure.outline, fact.place) < BESIDE_THE_BALL_MM for figure in hidden)
    else:
        near = state.ball is None or apart(state.ball.place, fact.place) < NEAR_THE_BALL_MM
        matters = isinstance(fact, Touch | Contact) or (near and not isinstance(fact, Crossing))
    if not matters:
        return state
    return replace(state, inferred_at=fact.t, spell=state.spell and replace(state.spell, sure=False))


def near_miss(state: PlayState, fact: NearMiss, context: MatchContext) -> PlayState:
    """Put possession in doubt when a figure may have touched the ball."""
    if fact.other is not None:
        return state
    path = state.path and state.path._replace(grazed=(*state.path.grazed, fact.figure))
    maybe_replayed = state.maybe_replayed or state.run_of(fact.figure) is not None
    return replace(state.in_doubt(), path=path, maybe_replayed=maybe_replayed)


def inferred_lately(state: PlayState, t: float) -> bool:
    return t - state.inferred_at < DOUBT_S
