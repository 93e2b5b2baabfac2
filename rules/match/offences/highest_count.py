"""The most flicks running that each figure can have made (5.2.1), so that what a possible fourth wins is referred.

`flick_limit` counts only the flicks that surely played the ball, and starts afresh at any doubt. This count takes every
flick, whatever came of it, and starts afresh only at a touch or a change of possession that is sure.
"""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.play.flick_counts import counting, counting_afresh
from rules.match.play.hidden_play import LIKELY_CARRY, NEAR_THE_BALL_MM
from rules.match.play.strokes import REACH_S, TIMING_S
from rules.match.state import Deflection, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Flick, PickedUp
from rules.values.position import Role


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Count a flick in open play, unless its stroke was reported first. A block-flick may become an attack (6.1.2)."""
    run, stroke = state.run_of(flick.figure), state.stroke
    if run is None or not run.live:
        return state
    if stroke and not stroke.run and _striker(stroke) == run.figure and -TIMING_S < stroke.t - run.t < REACH_S:
        return state.with_run(replace(run, counted=1))
    return _counted(state, run)


def moved_unseen(state: PlayState, fact: PickedUp, context: MatchContext) -> PlayState:
    """Count a figure that left its place beside the ball, under a hand, as flicked."""
    beside = state.ball is not None and apart(state.ball.place, fact.place) <= NEAR_THE_BALL_MM
    maybe_flicked = beside and fact.probability <= LIKELY_CARRY
    return counting(state, fact.figure, 1) if fact.figure is not None and maybe_flicked else state


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Count a stroke whose flick was not counted. One that is sure ends every other figure's count."""
    run, striker = state.run_of(stroke.figure), _striker(stroke)
    if run and not run.counted:
        state = _counted(state, run)
    elif run is None and striker is not None and not stroke.by_keeper:
        state = counting(state, striker, 1)
    sure = stroke.figure is not None and stroke.timed and not (stroke.disputed or stroke.maybe_block)
    return counting_afresh(state, but=[stroke.figure]) if sure else state


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """End the counts when the ball clearly meets a standing team-mate or a goalkeeper (5.2.1, 5.2.3)."""
    figure, stroke = last.figure, state.stroke
    if not (figure and stroke and last.seen) or figure.lying or figure.id == stroke.figure:
        return state
    return counting_afresh(state) if figure.role is Role.KEEPER or last.teams == stroke.teams else state


def _counted(state: PlayState, run: Run) -> PlayState:
    """Add a flick to its figure's count. A first one that was hidden may have been two."""
    flicks = 1 if run.seen or state.highest_counts.get(run.figure) else 2
    runs = tuple(replace(each, counted=flicks) if each is run else each for each in state.runs)
    return replace(counting(state, run.figure, flicks), runs=runs)


def _striker(stroke: Stroke) -> int | None:
    """Return the figure that made the stroke. If that is unknown, the one that played last gives the highest count."""
    return stroke.spell_before.figure if stroke.figure is None and stroke.spell_before else stroke.figure
