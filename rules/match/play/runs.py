"""Which figures are on the move, from where, and what they have run into."""

from __future__ import annotations

from rules.match.cases import find, teams_of
from rules.match.context import MatchContext
from rules.match.play.dead_ball import surely_outside
from rules.match.play.flick_counts import uncounting
from rules.match.play.hidden_play import just_stopped, suspecting
from rules.match.play.misses import COMING_S, least_slide_s, turned_at
from rules.match.play.strokes import AT_ONCE_S
from rules.match.state import RUNS_KEPT, Hit, Phase, PlayState, Possession, Run
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Contact, Flick, PickedUp, Placed, Rest, Touch
from rules.values.position import Role

PUSHED_S = 0.06  # the error in the time at which a figure sets off
SAME_SLIDE_S = 0.4  # no player flicks the same figure again so soon
KNOCKED_S = 0.15  # a figure that was knocked longer ago may have stopped, though that is not yet reported
SENT_S = 0.8  # a figure that the hardest shot has hit slides for this long
LONGEST_RUN_S = 3.0  # a figure has stopped by then, even if that was not seen


def forget_old(state: PlayState, t: float) -> PlayState:
    if not state.runs or t - state.runs[0].t < LONGEST_RUN_S:
        return state
    for run in state.runs:
        state = _lost(state, run) if t - run.t >= LONGEST_RUN_S else state
    return replace(state, knocked=frozenset())


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Start a run, recording who had the ball and whether a block-flick was owed at that moment."""
    before, held = context.sides.label(flick.before), state.possession
    teams = teams_of(find(before, flick.figure), state.attacker)
    if held and flick.seen and held.team not in teams and _settles_a_doubt(state, held, flick.t):
        held = Possession(teams[0], sure=False)
        state = replace(state, possession=held)
    defending = held is not None and held.team not in teams and state.phase is Phase.LIVE
    owed = held is not None and held.block_owed
    # 6.2.3: the answer to a miss is an attack only once the figure that missed has stopped.
    if held and held.by_miss and any(run.missed and run.teams != teams for run in state.runs):
        defending = owed = True
    run = Run(
        flick.t,
        flick.figure,
        teams,
        flick.place,
        before,
        flick.seen,
        rolling=not state.resting,
        live=state.phase is Phase.LIVE,
        probability=flick.probability,
        defending=defending,
        block=defending and owed,
        sure=held is not None and held.sure and not state.skipped and (state.due is None or state.due.sure),
        late=defending and not owed and held is not None and held.won_at is not None,
        early=owed and not defending,
        alone=not state.runs,
    )
    return (replace(state, knocked=state.knocked - {run.figure}) if state.knocked else state).with_run(run)


def _settles_a_doubt(state: PlayState, held: Possession, t: float) -> bool:
    """Whether a flick now shows who has the ball: all has long been at rest, and no block-flick is owed."""
    quiet = state.phase is Phase.LIVE and state.resting and not state.runs
    return quiet and not (held.sure or held.block_owed) and (held.won_at is None or t > held.won_at + AT_ONCE_S)


def pushed_by_the_ball(state: PlayState, flick: Flick) -> bool:
    """Whether this "flick" is only a figure that the ball has just run into, which looks much the same."""
    last = state.deflection
    met = last is not None and last.figure is not None and last.figure.id == flick.figure and not last.moving
    return met and last is not None and abs(flick.t - last.t) < PUSHED_S


def found_again(state: PlayState, flick: Flick) -> bool:
    """Whether this "flick" is more likely the same slide, seen again after the figure was hidden for a moment."""
    run = state.run_of(flick.figure)
    return run is not None and not (flick.seen or run.reached_ball or run.defending) and flick.t - run.t < SAME_SLIDE_S


def met_at_rest(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Cancel a run that turns out to be a figure pushed by the ball, when its "flick" was reported first."""
    run, held = state.run_of(touch.figure), state.possession
    if run is None or touch.struck or touch.t - run.t > PUSHED_S:
        return state
    if run.seen:  # a finger may have sent it just as the ball came
        state = suspecting(state, run)
    if not run.defending and touch.t - run.t > PUSHED_S / 2:  # early enough to have been a shot on the fly
        state = replace(state, maybe_replayed=True)
    state = replace(
        uncounting(state, run.figure),
        runs=tuple(each for each in state.runs if each is not run),
        knocked=state.knocked | {run.figure},
        knocked_at=touch.t,
    )
    return replace(state, possession=held and replace(held, block_owed=run.block or run.early))


def collided(state: PlayState, contact: Contact, context: MatchContext) -> PlayState:
    one, other = state.run_of(contact.figure), state.run_of(contact.other)
    # The other may have stopped already, since a stop is reported late. The barrier stops it at once.
    sliding = other is not None and contact.t - other.t < max(
        least_slide_s(apart(other.origin, contact.place)), COMING_S
    )
    sliding = sliding and not surely_outside(contact.place, context)
    hit_figure = find(state.position, contact.other)
    keeper = hit_figure is not None and hit_figure.role is Role.KEEPER
    if one:
        shaken = _maybe_sent_by_the_ball(state, contact.other, contact.t)
        moving, attacking = bool(other) or contact.other in state.knocked, state.attacker in one.teams
        hit = Hit(contact.t, contact.other, contact.place, moving, contact.seen, contact.probability)
        hit = hit._replace(seen=False, probability=hit.probability / 2) if shaken and attacking else hit
        maybe_stopped = not sliding if other else moving and contact.t - state.knocked_at > KNOCKED_S
        maybe_diving = keeper and attacking and not state.resting
        if maybe_diving or just_stopped(state, contact.other, contact.t):  # it may have been moving
            hit = hit._replace(seen=False)
        if attacking and maybe_stopped and (other is None or (other.teams == one.teams and other.reached_ball)):
            hit = hit._replace(moving=False, seen=False, probability=hit.probability / 2)
        elif attacking and maybe_stopped and other and not one.reached_ball:
            state = suspecting(state, one)  # the other figure may have stopped, which makes this a foul
        state = _noting(state, one, hit)
    if other:
        chance = contact.probability if sliding else contact.probability / 2
        return _noting(
            state, other, Hit(contact.t, contact.figure, contact.place, True, contact.seen and sliding, chance)
        )
    if keeper:  # its rod holds it
        return state
    return replace(state, knocked=state.knocked | {contact.other}, knocked_at=contact.t)


def _maybe_sent_by_the_ball(state: PlayState, figure: int, t: float) -> bool:
    """Whether the ball has lately met this figure. It may slide on after the ball has stopped."""
    last = state.deflection
    if last is None or last.figure is None or figure not in (last.figure.id, *last.earlier):
        return False
    return not state.resting or t - last.t < SENT_S


def settled(state: PlayState, fact: Rest | Placed, context: MatchContext) -> PlayState:
    """End the run of a piece that has stopped or been put down, and keep the new position."""
    run = state.run_of(fact.figure)
    return replace(
        state,
        finished=(*state.finished, replace(run, end=fact.place))[-RUNS_KEPT:] if run else state.finished,
        position=context.sides.label(fact.position),
        runs=tuple([run for run in state.runs if run.figure != fact.figure]),
        knocked=state.knocked and state.knocked - {fact.figure},
    )


def caught(state: PlayState, fact: PickedUp | Placed, context: MatchContext) -> PlayState:
    run = state.run_of(fact.figure)
    return _lost(state, run) if run else state


def _lost(state: PlayState, run: Run) -> PlayState:
    """Drop a run whose end was not seen. An attacker's may have been a miss, so possession is put in doubt."""
    state = replace(state, runs=tuple(other for other in state.runs if other is not run))
    return (
        state if run.reached_ball or run.missed or run.defending or state.phase is not Phase.LIVE else state.in_doubt()
    )


def _noting(state: PlayState, run: Run, hit: Hit) -> PlayState:
    noted = replace(turned_at(run, hit.place), hits=(*run.hits, hit))
    return replace(state, runs=tuple(noted if each is run else each for each in state.runs))
