"""What follows when an attacking flick fails: at the end of its run, or as soon as something else meets the ball."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences import block_flick, flick_in, flick_limit, foul, locks, onside_flick
from rules.match.play import misses, possession, shootable
from rules.match.play.dead_ball import surely_outside
from rules.match.play.misses import Approach
from rules.match.play.strokes import on_their_way
from rules.match.state import Run, Sighting, State, Stroke
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Rest, Touch

TOLD_LATE_S = 0.25  # a figure has been still for up to this long when its rest is told


def overtaken(state: State, touch: Touch, context: MatchContext) -> State:
    """5.1.2, 6.2.11: the ball was lost as the figure went past it, so what touches it now is judged accordingly."""
    for run in on_their_way(state, touch.t):
        if touch.figure == run.figure:
            state = state if touch.struck or touch.t - run.t < misses.COMING_S else _disputed(state)
        elif touch.figure not in (None, *state.knocked) and state.attacker in run.teams:
            if not possession.played_since(state, run):
                state = _overtaken(state, run, touch, context)
            elif misses.approach(run, touch) in (Approach.UNKNOWN, Approach.PASSED):
                state = _disputed(state)
    return state


def _disputed(state: State) -> State:
    """A flick may have missed, and nothing more will show whether it did."""
    return replace(state.in_doubt(), stroke=state.stroke and replace(state.stroke, disputed=True))


def _overtaken(state: State, run: Run, touch: Touch, context: MatchContext) -> State:
    approach, other = misses.approach(run, touch), state.run_of(touch.figure)
    if approach is Approach.PASSED and onside_flick.may_be_one(state, run, context):
        approach = Approach.UNKNOWN
    if approach is Approach.COMING and surely_outside(misses.so_far(run, touch).place, context):  # at the barrier
        approach = Approach.UNKNOWN
    if approach is Approach.PASSED:
        state = state.with_run(replace(run, missed=True))
        rest = misses.so_far(run, touch)
        return _answered_late(_missed(state, run, rest, context), run, rest, context)
    if approach is Approach.BRUSHED or not touch.struck or other is None or other.reached_ball:
        return state
    first = Stroke(touch.t, other.teams, (touch.place,), other.figure, position=touch.position, run=other)
    if other.teams == run.teams:
        return state.with_run(replace(run, beaten_to=first))
    if approach is Approach.COMING:
        return state
    return possession.perhaps_lost(state.with_run(replace(run, missed=True, beaten_to=first)), run, touch.t)


def caught_up(state: State, touch: Touch, context: MatchContext) -> State:
    """The attacking figure has reached the ball after all, just behind the other one."""
    run = state.run_of(touch.figure)
    if run is None or run.beaten_to is None:
        return state
    state = state.with_run(replace(run, beaten_to=None))
    return state if run.beaten_to.teams == run.teams else block_flick.won_the_race(state, run, run.beaten_to, context)


def ended(state: State, rest: Rest, context: MatchContext) -> State:
    run = state.run_of(rest.figure)
    if run is None:
        return possession.slid_unflicked(state, rest, context)
    if run.beaten_to:
        return _beaten(state, run, run.beaten_to, rest, context)
    if run.missed:
        return _answered_late(state, run, rest, context)
    if not possession.missed_the_ball(state, run, rest):
        flicked = run.seen and (run.hits or apart(run.origin, rest.place) > 2 * misses.LEAST_MISS_MM)
        if flicked and run in on_their_way(
            state, rest.t
        ):  # it set off as the ball was played, and was not just brushed
            state = state.in_doubt()
        return flick_in.taker_stopped(block_flick.stopped(state, run, rest, context), run, rest, context)
    if misses.put_back(run, rest, context):
        return state if any(target.figure == run.figure for target in state.targets) else state.in_doubt()
    if onside_flick.presumed(state, run, rest, context):
        return onside_flick.returned(_weighed(state, run, rest, context), run, rest, context)
    state = _answered_late(_missed(state, run, rest, context), run, rest, context)
    # A ball that lies in its owner's shooting area becomes shootable when it changes hands.
    return shootable.entered(state, rest, context) if state.resting and state.attacker not in run.teams else state


def _answered_late(state: State, run: Run, rest: Rest, context: MatchContext) -> State:
    """6.2.3: a block-flick that was sent after this figure had stopped was an attack, and may have missed in turn."""
    slide_s = 0.0 if surely_outside(rest.place, context) else misses.least_slide_s(apart(run.origin, rest.place))
    stopped_t = max(rest.t - TOLD_LATE_S, run.t + slide_s)
    answers = (each for each in (*state.finished, *state.runs) if each.teams != run.teams and not each.reached_ball)
    return state.in_doubt() if any(each.t > stopped_t for each in answers) else state


def _beaten(state: State, run: Run, first: Stroke, rest: Rest, context: MatchContext) -> State:
    """The whole run now shows whether it would have reached the ball that another figure played."""
    on_course = misses.came_near(run, rest, [Sighting(t, first.balls[0], True) for t in (run.t, rest.t)], context)
    if first.teams == run.teams:
        missed = run.seen and not on_course and apart(run.origin, rest.place) > 2 * misses.LEAST_MISS_MM
        return block_flick.played_too_late(state.in_doubt(), first, context) if missed else state
    if on_course:
        return block_flick.won_the_race(state, run, first, context)
    sure = run.sure and run.seen and rest.seen and misses.over_by(run, rest, first)
    return possession.changed(state, first.t, first.balls[0], first.teams[0], sure)


def _weighed(state: State, run: Run, rest: Rest, context: MatchContext) -> State:
    if misses.ball_hidden(rest) or misses.may_have_grazed(state, run, rest, context):
        return replace(state.in_doubt(), maybe_replayed=True)
    return state if run.seen else state.in_doubt()  # a hand may have slid it


def _missed(state: State, run: Run, rest: Rest, context: MatchContext) -> State:
    state, hidden = _weighed(state, run, rest, context), misses.ball_hidden(rest)
    if not hidden:
        state = locks.missed(flick_limit.missed(state, run, context), run, context)
    state = block_flick.after_a_miss(foul.missed(state, run, context), run, context)
    if hidden:  # the ball will show whether it was played
        return state
    return block_flick.after_the_change(possession.lost_by_miss(state, run, rest), run, context)
