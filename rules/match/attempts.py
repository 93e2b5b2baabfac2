"""Handles an attacking flick that fails to reach the ball, when the figure stops or something else meets the ball."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences import block_flick, flick_in, flick_limit, foul, locks, onside_flick
from rules.match.play import hidden_play, knocks, misses, possession, shootable
from rules.match.play.dead_ball import surely_outside
from rules.match.play.miss_chance import miss_chance
from rules.match.play.misses import Approach
from rules.match.play.strokes import on_their_way
from rules.match.state import BallSample, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Crossing, PickedUp, Placed, Rest, Touch

UNLIKELY_MISS = 0.3  # below this chance, the attacker keeps the ball, in doubt


def overtaken(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Before a touch is judged, settle each attacking flick that is still on its way.

    If one has gone past the ball, possession changed at that moment and the touch is judged accordingly (5.1.2,
    6.2.11).
    """
    for run in on_their_way(state, touch.t):
        if touch.figure == run.figure:
            state = state if touch.struck or touch.t - run.t < misses.COMING_S else _disputed(state)
        elif touch.figure not in (None, *state.knocked) and state.attacker in run.teams:
            if not possession.played_since(state, run):
                state = _overtaken(state, run, touch, context)
            elif misses.approach(run, touch) in (Approach.UNKNOWN, Approach.PASSED):
                state = _disputed(state)
    return state


def _disputed(state: PlayState) -> PlayState:
    """Put possession and the current stroke in doubt: a flick may have missed, and nothing later will show it."""
    return replace(state.in_doubt(), stroke=state.stroke and replace(state.stroke, disputed=True))


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Doubt a stroke by a figure that may have missed the ball, and met it on the way back from a post (5.1.3)."""
    return _disputed(state) if misses.maybe_off_a_post(stroke, context) else state


def _overtaken(state: PlayState, run: Run, touch: Touch, context: MatchContext) -> PlayState:
    approach, other = misses.approach(run, touch), state.run_of(touch.figure)
    if approach is Approach.PASSED and onside_flick.may_be_one(state, run, context):
        approach = Approach.UNKNOWN
    if any(hit.figure == touch.figure for hit in run.hits):  # it may have driven that figure into the ball
        state = _disputed(state)
    # The barrier may have stopped it.
    if approach is Approach.COMING and surely_outside(misses.so_far(run, touch).place, context):
        approach = Approach.UNKNOWN
    if approach is Approach.PASSED:
        state = state.with_run(replace(run, missed=True))
        if run.hits and state.knocked:  # what it hit may yet be driven into the ball, which makes it a foul (5.3.1)
            state = state.in_doubt()
        return _missed(state, run, misses.so_far(run, touch), context)
    if approach is Approach.BRUSHED or not touch.struck or other is None or other.reached_ball:
        return state
    first = Stroke(touch.t, other.teams, (touch.place,), other.figure, position=touch.position, run=other)
    if other.teams == run.teams:
        return state.with_run(replace(run, beaten_to=first))
    if approach is Approach.COMING:
        return state
    return possession.perhaps_lost(state.with_run(replace(run, missed=True, beaten_to=first)), run, touch.t)


def caught_up(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Handle an attacking figure that reaches the ball after all, just after another figure played it."""
    run = state.run_of(touch.figure)
    if run is None or run.beaten_to is None or not touch.struck:
        return state
    state = state.with_run(replace(run, beaten_to=None))
    return state if run.beaten_to.teams == run.teams else block_flick.won_the_race(state, run, run.beaten_to, context)


def ball_left(state: PlayState, crossing: Crossing, context: MatchContext) -> PlayState:
    """Judge each attacking flick that has hit a figure, now that it can no longer reach the ball."""
    for run in state.runs:
        if run in on_their_way(state, crossing.t) and run.likely_hit:
            maybe_out = crossing.t - run.hits[0].t < misses.TIMING_S  # and then it is no offence
            state = foul.missed(state.in_doubt() if maybe_out else state, run, context)
        state = _hit_before_the_change(state, run, context)
        if run.beaten_to:  # only the end of its run would have shown whether it or the other flick offended
            state = hidden_play.suspecting(state, *filter(None, (run, run.beaten_to.run)))
    return state


def picked_up(state: PlayState, fact: PickedUp | Placed, context: MatchContext) -> PlayState:
    """Judge an attacking flick that hit a figure, and whose own figure is in a hand before it was seen to stop."""
    run = state.run_of(fact.figure)
    if run and run.likely_hit and run in on_their_way(state, fact.t):
        return foul.missed(state.in_doubt(), run, context)
    return state


def _hit_before_the_change(state: PlayState, run: Run, context: MatchContext) -> PlayState:
    """Refer an attacking flick that hit a figure, and was still sliding when its team lost the ball in another way."""
    won_at = state.possession.won_at if state.possession else None
    unjudged = state.dispossessed(run) and not (run.reached_ball or run.missed or run.late)
    hit_before = won_at is not None and run.likely_hit and run.hits[0].t < won_at
    return foul.missed(state.in_doubt(), run, context) if unjudged and hit_before else state


def ended(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Judge a figure that has stopped: it may have missed, made an onside flick, or been put back by hand."""
    run = state.run_of(rest.figure)
    if run is None:
        return possession.slid_unflicked(state, rest, context)
    if run.beaten_to:
        return _beaten(state, run, run.beaten_to, rest, context)
    if run.missed:
        return _answered_late(_answers_as_attacks(state, run, rest), run, rest, context)
    if not possession.missed_the_ball(state, run, rest):
        flicked = run.seen and (run.hits or apart(run.origin, rest.place) > 2 * misses.LEAST_MISS_MM)
        # It set off as the ball was played, and was not just brushed by a hand.
        if flicked and run in on_their_way(state, rest.t):
            state = state.in_doubt()
            state = foul.missed(state, run, context) if run.likely_hit else state
        state = _hit_before_the_change(state, run, context)
        if state.dispossessed(run) and not (run.reached_ball or run.late):
            state = _answered_late(_answers_as_attacks(state, run, rest), run, rest, context)
        return flick_in.taker_stopped(block_flick.stopped(state, run, rest, context), run, rest, context)
    if misses.put_back(run, rest, context):
        return state if any(target.figure == run.figure for target in state.targets) else state.in_doubt()
    flicked = run.seen and (
        apart(run.origin, rest.place) > misses.NUDGED_MM or onside_flick.presumed(state, run, rest, context)
    )
    if not (flicked or run.hits or misses.went_at_the_ball(run, rest)):  # more likely a hand has tidied or brushed it
        state = onside_flick.maybe_returned(state, run, rest, context)
        return state.in_doubt() if state.resting else _disputed(state)
    if onside_flick.presumed(state, run, rest, context):
        return onside_flick.returned(_doubt_unseen_miss(state, run, rest, context), run, rest, context)
    state = _answers_as_attacks(_missed(state, run, rest, context), run, rest)
    state = state.in_doubt() if onside_flick.looks_like_one(run, rest, context) else state
    # A ball that lies in its owner's shooting area becomes shootable when it changes hands.
    return shootable.entered(state, rest, context) if state.resting and state.attacker not in run.teams else state


def _answered_late(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Put possession in doubt if the other team flicked after this figure had stopped.

    That flick was then an attack and not a block-flick (6.2.3), and it may have missed too.
    """
    outside = surely_outside(rest.place, context)
    answers = (each for each in (*state.finished, *state.runs) if each.teams != run.teams and not each.reached_ball)
    late = any(each.t > run.t and misses.may_have_stopped_before(run, rest, each, outside) for each in answers)
    return state.in_doubt() if late else state


def _answers_as_attacks(state: PlayState, run: Run, rest: Rest) -> PlayState:
    """Follow as an attack each flick that the other team most likely made after this figure had stopped (6.2.3)."""
    for answer in state.runs:
        blocking = answer.defending and state.attacker in answer.teams and not answer.reached_ball
        if blocking and answer.t > run.t and misses.likely_stopped_before(run, rest, answer):
            state = state.with_run(replace(answer, defending=False, block=False, late=False, sure=False))
    return state


def _beaten(state: PlayState, run: Run, first: Stroke, rest: Rest, context: MatchContext) -> PlayState:
    """Decide from the whole run whether this figure had already missed the ball that another figure played first."""
    on_course = misses.came_near(run, rest, [BallSample(t, first.balls[0], True) for t in (run.t, rest.t)], context)
    if first.teams == run.teams:
        flicked = run.seen and apart(run.origin, rest.place) > 2 * misses.LEAST_MISS_MM
        state = state.in_doubt() if flicked else state  # it has missed, whether before that stroke or after
        state = foul.missed(state, run, context) if flicked and run.likely_hit else state
        missed = flicked and run.live and not on_course and misses.over_by(run, rest, first)
        return block_flick.played_too_late(state, first, context) if missed else state
    if run.likely_hit and run.hits[0].t < first.t:  # it never reached the ball, whoever had that by then
        state = foul.missed(state.in_doubt(), run, context)
    flicked = run.seen or apart(run.origin, rest.place) > misses.NUDGED_MM
    if on_course or (flicked and not misses.over_by(run, rest, first)):
        return block_flick.won_the_race(state, run, first, context)
    sure = run.sure and run.seen and rest.seen and not run.hits
    return possession.changed(state, first.t, first.balls[0], first.teams[0], sure)


def _doubt_unseen_miss(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Put possession in doubt if the miss was not clearly seen."""
    if misses.ball_hidden(rest) or misses.may_have_grazed(state, run, rest, context):
        return replace(state.in_doubt(), maybe_replayed=True)
    if run.hits and state.deflection and state.deflection.t >= run.hits[0].t:  # it may have driven that figure into it
        return state.in_doubt()
    flicked = run.seen and not knocks.maybe_knocked(run, run.hits[0].place if run.hits else rest.place, rest.position)
    return state if flicked else state.in_doubt()  # a hand may have slid it, or a hidden figure knocked it


def _missed(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    chance = miss_chance(state, run, rest, context)
    state = _doubt_unseen_miss(state, run, rest, context)
    hidden = misses.ball_hidden(rest) or (chance < UNLIKELY_MISS and not (state.possession and state.possession.sure))
    if not hidden:
        state = locks.missed(flick_limit.missed(state, run, rest, context), run, context)
    elif state.spell:  # whether it missed or not, its count may have begun afresh
        state = replace(state, spell=replace(state.spell, figure=None, flicks=0))
    state = foul.missed(state, run, context, misses.passed_a_hidden_ball(state, run, rest))
    if state.blocker:
        state = block_flick.after_a_miss(_answered_late(state, run, rest, context), run, context)
    if not hidden:  # or else the ball will show whether it was played
        state = block_flick.after_the_change(possession.lost_by_miss(state, run, rest, chance), run, context)
    return _answered_late(state, run, rest, context)
