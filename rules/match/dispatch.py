"""The dispatch table of the play: which rules handle each kind of fact, and in what order.

A handler takes the play's state, a fact and the context, and returns the new state. It is named for when it runs:
`played` on a stroke, `deflected` on any other touch, `missed` on a miss, and so on.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from rules.match import attempts
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.formation import NEAR_THE_SPOT_MM
from rules.match.offences import (
    barrier,
    block_flick,
    charging,
    contested,
    flick_in,
    flick_limit,
    foul,
    goalkeeper,
    highest_count,
    locks,
    lying,
    offside,
    onside_flick,
    positional,
    restart_taken,
    spare_keeper,
    too_many,
)
from rules.match.play import (
    ball_path,
    dead_ball,
    hidden_play,
    knocks,
    leaving,
    obscured,
    possession,
    runs,
    set_pieces,
    shootable,
    strays,
    strokes,
    touches,
)
from rules.match.state import Phase, PlayState
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import (
    Contact,
    Crossing,
    Fact,
    Flick,
    NearMiss,
    Occluded,
    PickedUp,
    Placed,
    Rebound,
    Rest,
    Roll,
    Touch,
)

Step = Callable[[PlayState, Any, MatchContext], PlayState]

STILL_S, STILL_MM = 0.15, 3.0  # a ball that has moved less than this in this time has stopped
HIDDEN_S = 0.4  # the same, if its last few measurements were missed too
SLID_S = 1.5  # a figure has stopped this long after its flick


def _all(*steps: Step) -> Step:
    """Chain steps into one, which runs them in order."""

    def in_turn(state: PlayState, fact: object, context: MatchContext) -> PlayState:
        for step in steps:
            state = step(state, fact, context)
        return state

    return in_turn


def _live(*steps: Step) -> Step:
    """Chain steps that are skipped while the ball is dead or carried."""

    def while_live(state: PlayState, fact: object, context: MatchContext) -> PlayState:
        for step in steps:
            if state.phase is not Phase.LIVE:
                break
            state = step(state, fact, context)
        return state

    return while_live


_on_stroke = _all(
    charging.played_on,
    set_pieces.played_on,
    possession.confirmed,
    touches.played,
    possession.played,
    block_flick.played,
    positional.played,
    restart_taken.played,
    goalkeeper.played,
    foul.played,
    lying.played,
    locks.played,
    highest_count.played,
    flick_limit.played,
    onside_flick.played,
    flick_in.played,
    spare_keeper.played,
    too_many.played,
    offside.played,
    attempts.played,
    knocks.played,
)
_on_deflection = _all(
    block_flick.deflected,
    possession.deflected,
    locks.deflected,
    highest_count.deflected,
    flick_limit.deflected,
    goalkeeper.deflected,
    offside.deflected,
)


def _struck_or_deflected(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    after = strokes.touched(state, touch, context)
    if after.stroke is not state.stroke:
        return _on_stroke(ball_path.moved(after, touch, context), after.stroke, context)
    after = touches.met(ball_path.moved(after, touch, context), touch, context)
    if after.deflection is state.deflection:
        return after
    after = _on_deflection(after, after.deflection, context)
    return hidden_play.deflected(after, touch, context)


_touched = _all(
    set_pieces.made_live,
    _live(
        touches.flushed,
        runs.met_at_rest,
        ball_path.ended,
        attempts.overtaken,
        attempts.caught_up,
        barrier.touched,
        restart_taken.touched,
        offside.touched,
        charging.disturbed,
        _struck_or_deflected,
    ),
)


def _if_it_was_struck(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """If a resting ball has moved with no touch reported, infer the touch and handle it."""
    touch = strokes.unexplained(state, fact)
    return _touched(state, touch, context) if touch else state


def _if_it_was_kicked_off(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Infer a kick-off if the ball has left the centre spot, since the taker's hand may hide all of it."""
    left_the_spot = state.due and state.due.lined_up and apart(state.due.spot, rest.place) > NEAR_THE_SPOT_MM
    return _if_it_was_struck(state, rest, context) if left_the_spot else state


_rolling = _live(offside.sighted, restart_taken.sighted, ball_path.moved, shootable.entered)


def _rolled(state: PlayState, roll: Roll, context: MatchContext) -> PlayState:
    """Handle a rolling ball. One that has barely moved still counts as resting, so that its touch can be inferred."""
    state = leaving.rolled_while_lost(shootable.left(state, roll, context), roll, context)
    dead, state = state.phase is Phase.DEAD, dead_ball.found_rolling(state, roll.t)
    revived = dead and state.phase is Phase.LIVE
    if state.resting:
        state = _if_it_was_struck(state, roll, context)
    if revived:  # it may have been played more than once meanwhile
        state = replace(state.in_doubt(), maybe_replayed=True)
    return state if state.resting else _rolling(state, roll, context)


def _what_has_stopped(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Infer any `Rest` that was not reported, from the position in which the next flick is made."""
    ball, now = state.ball, flick.before.ball
    if state.phase is Phase.LIVE and ball and not ball.resting and now:
        since_s, gone_mm = flick.t - ball.t, apart(now.outline, ball.place)
        if (since_s > HIDDEN_S and gone_mm < ball_path.SETTLING_MM) or (
            now.seen and since_s > STILL_S and gone_mm < STILL_MM
        ):
            rest = Rest(t=ball.t, place=now.outline, seen=now.seen, figure=None, position=flick.before)
            state = apply_fact(state, rest, context)
    if again := state.run_of(flick.figure):
        just_now = flick.seen and flick.t - again.t < strokes.AT_ONCE_S
        rest = Rest(t=flick.t, place=flick.place, seen=just_now, figure=flick.figure, position=flick.before)
        state = apply_fact(state.with_run(replace(again, reflicked=True)), rest, context)
    for run in state.runs:
        if flick.t - run.t > SLID_S and (figure := find(flick.before, run.figure)) and figure.seen:
            rest = Rest(t=run.t + SLID_S, place=figure.outline, seen=False, figure=run.figure, position=flick.before)
            state = apply_fact(state, rest, context)
    return set_pieces.lined_up(state, flick.before, context)


def _named_late(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """If this flick is reported after the touch that it caused, judge that stroke again with its figure known."""
    stroke, after = state.stroke, strokes.flicked(state, flick, context)
    if stroke is None or after.stroke is stroke:
        return state
    rules: Step = _on_stroke if stroke.figure is None else offside.played
    return rules(after, after.stroke, context)


_set_off = _all(
    _what_has_stopped,
    dead_ball.replayed,
    hidden_play.played_on,
    runs.flicked,
    highest_count.flicked,
    _live(_named_late, possession.flicked, knocks.flicked, spare_keeper.attacked, barrier.flicked, offside.flicked),
    strays.moved,
)


def _flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    if runs.pushed_by_the_ball(state, flick):
        late = state.deflection is not None and flick.t - state.deflection.t > runs.PUSHED_S / 2
        return replace(
            state.in_doubt() if late or flick.seen else state,
            knocked=state.knocked | {flick.figure},
            knocked_at=flick.t,
        )
    return state.in_doubt() if runs.found_again(state, flick) else _set_off(state, flick, context)


def _lined_up(state: PlayState, fact: Rest | Placed, context: MatchContext) -> PlayState:
    return set_pieces.lined_up(state, fact.position, context)


BALL_HANDLERS: Mapping[type[Fact], Step] = {
    Touch: _touched,
    Roll: _rolled,
    Occluded: _live(hidden_play.ball_occluded),
    Rebound: _live(strokes.rebounded, ball_path.rebounded),
    Crossing: _all(
        leaving.crossed_while_lost,
        _if_it_was_struck,
        leaving.crossed_while_ready,
        _live(touches.flushed, block_flick.flushed, attempts.ball_left, offside.sighted, leaving.crossed),
        goalkeeper.shot_over,
    ),
    Rest: _all(
        shootable.left,
        leaving.turned_up,
        _if_it_was_kicked_off,
        _live(leaving.found_set, _if_it_was_struck, touches.flushed, offside.ball_rested, leaving.found_outside),
        runs.settled,
        _live(ball_path.ended, restart_taken.rested, contested.ball_rested, possession.settled),
        goalkeeper.shot_over,
        set_pieces.came_to_rest,
        _lined_up,
        _live(shootable.entered),
    ),
    PickedUp: _all(_live(touches.flushed, leaving.found_outside), goalkeeper.shot_over, dead_ball.picked_up),
    Placed: _all(
        shootable.left,
        leaving.turned_up,
        _live(leaving.found_outside),
        runs.settled,
        set_pieces.came_to_rest,
        _lined_up,
    ),
}
FIGURE_HANDLERS: Mapping[type[Fact], Step] = {
    Flick: _flicked,
    Contact: _all(
        runs.collided,
        charging.disturbed,
        _live(barrier.collided, block_flick.collided, foul.collided, hidden_play.hit_as_it_stopped),
    ),
    NearMiss: _live(hidden_play.near_miss),
    Occluded: _live(hidden_play.figure_occluded),
    Rebound: strays.off_the_barrier,
    Rest: _all(_live(attempts.ended), positional.stopped, strays.stopped, knocks.put_down, runs.settled, _lined_up),
    PickedUp: _all(
        _live(
            possession.moved_unseen,
            knocks.lifted,
            highest_count.moved_unseen,
            hidden_play.maybe_flicked,
            attempts.picked_up,
        ),
        runs.caught,
        spare_keeper.picked_up,
    ),
    Placed: _all(
        _live(possession.moved_unseen, ball_path.figure_found, attempts.picked_up),
        runs.caught,
        knocks.put_down,
        dead_ball.figure_put_back,
        spare_keeper.placed,
        strays.moved,
        runs.settled,
        _lined_up,
    ),
}


def apply_fact(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Apply one fact, which has the camera's team labels. Any calls are added to the returned state."""
    kind = type(fact)
    if isinstance(fact, Rest) and (run := state.run_of(fact.figure)) and fact.t - run.t > SLID_S:
        fact = replace(fact, seen=False)  # it stopped out of sight, and a hand may have moved it since
    if kind is not Roll:
        state = obscured.noted(state, fact)
    if not fact.seen or kind is Touch:
        state = hidden_play.noted(state, fact)
    if state.phase is Phase.LIVE and kind is not Roll:
        state = hidden_play.figures_noted(state, fact)
    if isinstance(fact, Flick | Touch | Rest):
        state = hidden_play.ball_noted(state, fact)
    step = (BALL_HANDLERS if kind is Touch or getattr(fact, "figure", None) is None else FIGURE_HANDLERS).get(kind)
    return step(state, fact, context) if step else state


def apply_timeouts(state: PlayState, t: float) -> PlayState:
    """Apply the timeouts that have expired by time `t`."""
    if state.runs:
        state = runs.forget_old(state, t)
    if state.touch_call_due:
        state = touches.overdue(state, t)
    return charging.move_ended(state, t) if state.offence else state
