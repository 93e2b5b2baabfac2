"""Rule 5.1: who is the attacker. Where belief and table differ, the table wins: whoever plays the ball has it."""

from __future__ import annotations

from dataclasses import replace

from rules.match.cases import apart
from rules.match.ground import Ground
from rules.match.offside_line import start_of
from rules.match.state import Possession, State
from rules.match.strokes import TIMING_S
from rules.values.facts import Flick, Rest, Touch

LEAST_MISS_MM = 8.0  # a figure that went less far was only brushed by a hand


def flicked(state: State, flick: Flick, ground: Ground) -> State:
    """The first team to flick has possession."""
    run = state.run_of(flick.figure)
    if run and run.reached_ball:
        return _played(state)
    if run and state.possession is None and len(run.teams) == 1:
        return replace(state, possession=Possession(run.teams[0], sure=run.seen))
    return state


def touched(state: State, touch: Touch, ground: Ground) -> State:
    last, held = state.deflection, state.possession
    if last is None:
        return _played(state) if state.stroke and state.stroke.t == touch.t else state
    keeper = last.figure is not None and last.figure.keeps is not None
    if last.t != touch.t or (held and held.by_miss) or (last.moving and not keeper):
        return state
    # 5.1.2c, 5.2.2, 8.1.2: it belongs to the side that it touched last.
    kept = held is not None and held.team is last.teams[0] and held.block_owed
    return replace(state, possession=Possession(last.teams[0], sure=len(last.teams) == 1, block_owed=kept))


def figure_rested(state: State, rest: Rest, ground: Ground) -> State:
    """5.1.2a, b: the attacker's figure missed the ball. 6.2.1: the defender's has spent the block-flick."""
    run, held = state.run_of(rest.figure), state.possession
    if run is None or held is None or run.reached_ball or apart(run.origin, rest.place) < LEAST_MISS_MM:
        return state
    if held.team not in run.teams:
        return replace(state, possession=replace(held, block_owed=False))
    if state.stroke and state.stroke.t > run.t - TIMING_S:
        return state
    if state.deflection and state.deflection.t > run.t:  # it set off as a block-flick, before the ball changed hands
        return state
    if len(run.teams) > 1:
        return replace(state, possession=Possession(held.team, sure=False))
    if state.resting and start_of(run, held.team, ground).margin.high > 0:  # 12.4.1: presumed an onside flick
        return state
    return replace(state, possession=Possession(held.team.opponent, held.sure and run.seen, by_miss=True))


def _played(state: State) -> State:
    stroke, held = state.stroke, state.possession
    if stroke is None or (held is None and len(stroke.teams) > 1):
        return state
    if held and len(stroke.teams) > 1:
        return replace(state, possession=Possession(held.team, held.sure))
    return replace(state, possession=Possession(stroke.teams[0], sure=not stroke.maybe_block, block_owed=True))
