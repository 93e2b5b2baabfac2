"""Whether too much of a move was hidden for any call on it to be sure.

Each other check follows one thing that the camera may have missed, to see if it would change the call. But what hides
one touch often hides another that leaves no sign at all. So signs are also simply counted, whatever they concern.
"""

from __future__ import annotations

from math import inf

from rules.match.play.hidden_play import LOST_WITHIN_S
from rules.match.state import PlayState, Sign
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Contact, Fact, Flick, Incident, Occluded, Placed, Rest, Touch
from rules.values.position import Position, Role

MOVE_S = 1.5  # of the play before a call
LEAST_SIGNS = 2  # one is common, since the flicking hand hides something
BUSY_FLICKS = 3  # an attack, its block-flick and the next attack
NEAR_THE_BALL_MM = 100.0


def noted(state: PlayState, fact: Fact) -> PlayState:
    """Record the time of each sign of hidden play that this fact gives."""
    strikers = {getattr(fact, "figure", None), state.stroke and state.stroke.figure}
    signs = []
    if isinstance(fact, Touch | Contact) and not fact.seen:
        signs.append(Sign.INFERRED_TOUCH if isinstance(fact, Touch) else Sign.INFERRED_CONTACT)
    if isinstance(fact, Incident) and not strikers.issuperset(fact.unaccounted):
        signs.append(Sign.FIGURE_UNACCOUNTED)
    if isinstance(fact, Occluded) and not (fact.figure and state.stroke and fact.figure == state.stroke.figure):
        signs.append(Sign.BALL_OCCLUDED if fact.figure is None else Sign.FIGURE_OCCLUDED)
    if isinstance(fact, Flick | Touch | Rest | Placed | Occluded) and not strikers.issuperset(
        _hidden_near_the_ball(fact.before if isinstance(fact, Flick) else fact.position)
    ):
        signs.append(Sign.FIGURE_HIDDEN_NEAR_THE_BALL)
    return replace(state, signs={**state.signs, **dict.fromkeys(signs, fact.t)}) if signs else state


def _hidden_near_the_ball(position: Position) -> list[int]:
    ball, hidden = position.ball, (each for each in position.figures if not each.seen and each.role is Role.FIELD)
    return [each.id for each in hidden if ball and apart(each.outline, ball.outline) < NEAR_THE_BALL_MM]


def before(state: PlayState, t: float, other_signs: int) -> bool:
    """Whether the play up to an offence at this time was obscured."""
    return sum(t - at < MOVE_S for at in state.signs.values()) + other_signs >= LEAST_SIGNS


def before_leaving(state: PlayState, t: float) -> bool:
    """Whether the move that sent the ball out was obscured. A plain flick from rest starts a new move (4.3.7)."""
    run = state.stroke.run if state.stroke and state.stroke.timed else None
    since = run.t if run and run.seen and run.alone and run.at_a_resting_ball else -inf
    return sum(at >= since and t - at < MOVE_S for at in state.signs.values()) >= LEAST_SIGNS


def busy(state: PlayState, t: float) -> bool:
    """Whether both players' hands were over the play. It is too usual to count against a goal or a ball out."""
    return sum(t - run.t < MOVE_S for run in (*state.finished, *state.runs)) >= BUSY_FLICKS


def lately(state: PlayState, sign: Sign, t: float) -> bool:
    """Whether the sign was given in the play on which an offence at this time depends."""
    return t - state.signs.get(sign, -inf) < LOST_WITHIN_S
