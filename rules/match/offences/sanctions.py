"""Carrying out the sanction for an offence, or taking advantage instead."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rules.match.context import MatchContext
from rules.match.offences.costs import COUNTED_WITH
from rules.match.play.dead_ball import awarded, stopped
from rules.match.play.flick_counts import uncounting, with_spell_of
from rules.match.state import Offence, Phase, PlayState, Possession, UpheldOffence
from rules.values.calls import Restart, Sanction
from rules.values.copying import replace
from rules.values.position import Team

SanctionHandler = Callable[[PlayState, Offence, MatchContext], PlayState]
KEEPS_THE_BLOCK = ("2.1.7", "8.1.13", "13.2.11", "13.2.10")
# 4.3.6: with advantage these still cost the attacker the ball.
COST_THE_BALL = (Sanction.BACK_AND_CHANGE, Sanction.CHANGE, Sanction.RESTART)


def upheld(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    """Carry out the sanction. The state before it is kept, so that the referee can still dismiss the offence."""
    call, before = offence.call, replace(state, offence=None, lapsed=None, calls=())
    assert call.sanction
    state = SANCTION_HANDLERS[call.sanction](state, offence, context)
    record = (*state.record, UpheldOffence(offence.offender, COUNTED_WITH.get(call.rule, call.rule)))
    return replace(state, offence=replace(offence, over=True, unsanctioned=before), lapsed=None, record=record)


def waived(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    """Give advantage: everything stays where it is, and the defender gets no new block-flick (6.2.9)."""
    state = replace(state, offence=None, lapsed=None)
    if state.due:
        return state
    if offence.offender is offence.attacker and offence.call.sanction in COST_THE_BALL:
        return _given_to(state, offence.offender.opponent)
    # 5.2.5: a flick that was cut off never reached the ball, so it is not among the three.
    return _kept(state, offence)


def _given_to(state: PlayState, team: Team, block_owed: bool = False) -> PlayState:
    return replace(with_spell_of(state, team), possession=Possession(team, block_owed=block_owed))


def _kept(state: PlayState, offence: Offence, block_owed: bool = False) -> PlayState:
    """Leave the attacker with the ball and the same flick count, even if the offence had seemed to lose it."""
    lost = state.spell is not None and state.spell.team is not offence.attacker
    return _given_to(replace(state, spell=offence.spell) if lost else state, offence.attacker, block_owed)


def _restored(state: PlayState, offence: Offence) -> PlayState:
    """Set targets for the pieces that go back. A pending restart stays due, unless the ball itself goes back."""
    going_back = {(target.figure, target.place) for target in offence.restore}
    for run in (*state.finished, *state.runs):
        state = uncounting(state, run.figure) if (run.figure, run.origin) in going_back else state
    if state.due and not offence.way_out and not any(target.ball for target in offence.restore):
        return replace(state, targets=(*state.targets, *offence.restore))
    phase = Phase.READY if state.resting else Phase.DEAD
    lifted_from = state.ball.place if state.ball else None
    return replace(
        stopped(state, phase), due=offence.due, way_out=None, lifted_from=lifted_from, targets=offence.restore
    )


def _back(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    return _kept(_restored(state, offence), offence, offence.call.rule in KEEPS_THE_BLOCK)


def _fly_back(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    """The attacker repeats the flick, and no block-flick follows it."""
    state = _back(state, offence, context)
    assert state.spell
    then = offence.spell or state.spell  # any flick made since is undone too
    flicks = max(then.flicks - any(target.ball for target in offence.restore), 0)  # if it had reached the ball
    spell = replace(state.spell, figure=then.figure, flicks=flicks, sure=then.sure, locks=(), replay=True)
    return replace(state, spell=spell)


def _back_and_change(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    return _given_to(replace(_restored(state, offence), due=None), offence.attacker.opponent)


def _change(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    return state if state.due else _given_to(state, offence.offender.opponent)


def _restart(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    call = offence.call
    if call.restart is None or call.taker is None:  # a shot is retaken
        state = _fly_back(state, offence, context)
        return replace(state, spell=state.spell and replace(state.spell, replay=False))
    state = awarded(state, call.t, call.restart, call.taker, call.place, context)
    # A retake is by the same side from the same place, so a ball that is played on from elsewhere is advantage.
    return replace(state, due=state.due and replace(state.due, for_offence=True))


def _warning(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    return replace(state, targets=(*state.targets, *offence.restore)) if offence.call.rule == "13.2.10" else state


def _lose_block(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    return replace(state, possession=state.possession and replace(state.possession, block_owed=False))


def _lose_figures(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    """Remove twice the excess of figures, so that a team with one too many plays on with nine (1.3.2)."""
    lost = (offence.offender,) * max(len(offence.restore) // 2, 1)
    state = replace(state, forfeited=(*state.forfeited, *lost), targets=offence.restore)
    return _change(state, offence, context) if offence.offender is offence.attacker else state


def _goal(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    return awarded(state, offence.call.t, Restart.KICK_OFF, offence.offender, offence.call.place, context)


def _miss(state: PlayState, offence: Offence, context: MatchContext) -> PlayState:
    """Give a goal-flick for a penalty-flick that was not taken in time."""
    return awarded(state, offence.call.t, Restart.GOAL_FLICK, offence.offender.opponent, offence.call.place, context)


SANCTION_HANDLERS: Mapping[Sanction, SanctionHandler] = {
    Sanction.BACK: _back,
    Sanction.FLY_BACK: _fly_back,
    Sanction.BACK_AND_CHANGE: _back_and_change,
    Sanction.CHANGE: _change,
    Sanction.RESTART: _restart,
    Sanction.RETAKE: _restart,
    Sanction.WARNING: _warning,
    Sanction.LOSE_BLOCK: _lose_block,
    Sanction.LOSE_FIGURES: _lose_figures,
    Sanction.GOAL: _goal,
    Sanction.MISS: _miss,
}
