"""Whether a figure that seemed to be flicked may have been knocked by an opponent that a hand hid.

The hand that hides a flicked figure often hides its whole way to the next figure, which then seems to be flicked.
"""

from __future__ import annotations

from math import cos

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.ball_path import CARRIED_S
from rules.match.play.hidden_play import suspecting
from rules.match.play.strokes import TIMING_S
from rules.match.state import LiftedFigure, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Flick, PickedUp, Placed, Rest
from rules.values.position import Outline, Position, Role

BEHIND_RAD = 0.8  # a knocked figure goes within this of the way that the other came
ADJACENT_MM = 45.0  # between centres, with little room for a finger
OFTEN_MM, FURTHEST_MM = 80.0, 220.0  # how far the other comes unseen


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Suspect the other team if it may have driven the striker into the ball (5.3.1)."""
    run = stroke.run
    knocked = run and maybe_knocked(
        run, stroke.balls[0], stroke.position, FURTHEST_MM if run.defending else ADJACENT_MM
    )
    return replace(state, suspected=state.suspected | {stroke.teams[0].opponent}) if knocked else state


def lifted(state: PlayState, fact: PickedUp, context: MatchContext) -> PlayState:
    """Remember a figure that has left its place, since it may be put down anywhere and flicked unseen."""
    figure = find(state.position, fact.figure)
    if figure is None or figure.team is None:
        return state
    return replace(state, in_a_hand=(*state.in_a_hand[-3:], LiftedFigure(fact.t, figure, fact.seen)))


def put_down(state: PlayState, fact: Placed | Rest, context: MatchContext) -> PlayState:
    return replace(state, in_a_hand=tuple(each for each in state.in_a_hand if each.figure.id != fact.figure))


def maybe_no_block_flick(state: PlayState, run: Run, towards: Outline) -> bool:
    """Whether what looks like a block-flick may be a defender that a hidden attacker ran into."""
    return run.defending and (opponent_lifted(state, run) or maybe_knocked(run, towards, state.position))


def opponent_lifted(state: PlayState, run: Run) -> bool:
    """Whether a figure of the other team had just left its place, so that it may have been flicked from anywhere."""
    return any(each.figure.team not in run.teams and run.t - each.t < CARRIED_S for each in state.in_a_hand)


def maybe_knocked(run: Run, towards: Outline, later: Position | None, within_mm: float = OFTEN_MM) -> bool:
    """Whether an opponent that was hidden at the flick, or `later`, stood where it could have sent it to a place."""
    hidden = {each.id for each in (*run.before.figures, *(later.figures if later else ())) if not each.seen}
    opponents = (each for each in run.before.figures if each.role is Role.FIELD and each.team not in run.teams)
    return any(each.id in hidden and _behind(each.outline, run, towards, within_mm) for each in opponents)


def hidden_behind(run: Run, towards: Outline) -> bool:
    """Whether any hidden figure could have sent it to a place. That is common, and so only a weak sign."""
    hidden = (each for each in run.before.figures if not each.seen and each.role is Role.FIELD)
    return any(_behind(each.outline, run, towards, FURTHEST_MM) for each in hidden if each.id != run.figure)


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Suspect a flick that was first seen beside a figure as that set off. Which way either goes is not yet known."""
    run = state.run_of(flick.figure)
    together = (each for each in state.runs if each is not run and abs(flick.t - each.t) < TIMING_S)
    if run and not flick.seen and any(apart(each.origin, flick.place) < OFTEN_MM for each in together):
        return suspecting(state.in_doubt(), run)
    return state


def _behind(other: Outline, run: Run, towards: Outline, within_mm: float) -> bool:
    origin, gap_mm = run.origin, apart(other, run.origin)
    along = (origin.x - other.x) * (towards.x - origin.x) + (origin.y - other.y) * (towards.y - origin.y)
    return gap_mm < within_mm and along > cos(BEHIND_RAD) * gap_mm * apart(origin, towards)
