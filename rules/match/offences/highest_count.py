"""The most flicks running that each figure can have made (5.2.1), so that what a possible fourth wins is referred.

`flick_limit` counts only the flicks that surely played the ball, and starts afresh at any doubt. This count takes every
flick, whatever came of it, and starts afresh only at a touch that was clearly seen.
"""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.play.hidden_play import LIKELY_CARRY, NEAR_THE_BALL_MM
from rules.match.state import Deflection, PlayState, Stroke
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Flick, PickedUp
from rules.values.position import Role


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Count a flick in open play. A block-flick may become an attack (6.1.2), and a hidden first flick may be two."""
    run = state.run_of(flick.figure)
    if run is None or not run.live:
        return state
    return state.counting(run.figure, 1 if run.seen or run.figure in state.highest_counts else 2)


def moved_unseen(state: PlayState, fact: PickedUp, context: MatchContext) -> PlayState:
    """Count a figure that left its place beside the ball, under a hand, as flicked."""
    beside = state.ball is not None and apart(state.ball.place, fact.place) <= NEAR_THE_BALL_MM
    maybe_flicked = beside and fact.probability <= LIKELY_CARRY
    return state.counting(fact.figure, 1) if fact.figure is not None and maybe_flicked else state


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Count a stroke whose flick was not counted. One that is sure ends every other figure's count."""
    run = stroke.run
    if stroke.figure is None:
        return state
    if not stroke.by_keeper and (run is None or not run.live):
        state = state.counting(stroke.figure, 1)
    sure = stroke.timed and not (stroke.disputed or stroke.maybe_block)
    return _ended(state, but=stroke.figure) if sure else state


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """End the counts when the ball clearly meets a standing team-mate or a goalkeeper (5.2.1, 5.2.3)."""
    figure, stroke = last.figure, state.stroke
    if not (figure and stroke and last.seen) or figure.lying or figure.id == stroke.figure:
        return state
    return _ended(state, but=None) if figure.role is Role.KEEPER or last.teams == stroke.teams else state


def _ended(state: PlayState, but: int | None) -> PlayState:
    """Start all the counts afresh `but` one. A flick that is still on its way is the first of a new count."""
    counts = {run.figure: 1 for run in state.runs if run.figure in state.highest_counts and not run.reached_ball}
    return replace(state, highest_counts=counts | {k: n for k, n in state.highest_counts.items() if k == but})
