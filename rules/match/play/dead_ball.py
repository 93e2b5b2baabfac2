"""Rule 4.3: the ball in and out of play."""

from __future__ import annotations

from rules.conditions.gaps import outside_boundary
from rules.match.ground import Ground
from rules.match.state import Due, Phase, Possession, Spell, State
from rules.placing.clearance import clearance_targets
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.values.calls import Call, Query, Restart
from rules.values.copying import replace
from rules.values.facts import Fact
from rules.values.position import Outline, Team

WELL_INSIDE_MM = 10.0  # no boundary line wanders so far in
AT_THE_SPOT_MM = 30.0  # a free-flick's place is judged by eye


def stopped(state: State, phase: Phase = Phase.DEAD) -> State:
    """Nothing of the move outlasts a dead ball, and nor does a block-flick (6.2.14)."""
    return replace(
        state,
        phase=phase,
        possession=state.possession and Possession(state.possession.team, state.possession.sure),
        runs=(),
        finished=(*state.finished, *state.runs)[-3:],
        stroke=None,
        untold=False,
        maybe_replayed=False,
        deflection=None,
        leg=None,
        passing=None,
        starts=(),
        played_from_offside=None,
        blocker=None,
        contested=False,
        set_pieces=(None,),
        taken=None,
    )


def awarded(state: State, t: float, restart: Restart, team: Team, near: Outline, ground: Ground) -> State:
    """5.1.2d, 12.4.4: whoever has the restart has possession, and starts afresh."""
    spot = PROCEDURES[restart].spot(near, ground.defended_by(team), ground.pitch)
    spell = Spell(team)
    if state.spell and state.spell.team is team and restart in (Restart.FREE_FLICK, Restart.DIRECT_FREE_FLICK):
        spell = Spell(team, returns=state.spell.returns)  # A31
    cleared = restart is Restart.PENALTY_FLICK and state.position
    targets = clearance_targets(ground.scene(cleared), ground.attacked_by(team), None) if cleared else ()
    there = state.ball is not None and state.resting and apart(state.ball.place, spot) < AT_THE_SPOT_MM
    return replace(
        stopped(state, Phase.READY if state.resting else Phase.DEAD),
        due=Due(t, restart, team, spot, ball_set=there),
        set_pieces=(restart,) if there else (None,),
        possession=Possession(team),
        spell=spell,
        visit=None,
        skipped=None,
        way_out=None,
        lifted_from=None,
        targets=tuple(targets),
    )


def went_out(state: State, call: Call, ground: Ground) -> State:
    assert call.restart and call.taker
    state = awarded(state, call.t, call.restart, call.taker, call.place, ground)
    assert state.due
    return replace(
        state,
        # A ball that may never have been out can be played on at once.
        phase=Phase.READY if call.query in (Query.LINE, Query.UNSEEN) else Phase.DEAD,
        ball=None,
        due=replace(state.due, sure=call.query is None, ball_set=False),
        set_pieces=(None,),
        possession=Possession(call.taker, call.query is None),
        way_out=call,
    )


def picked_up(state: State, fact: Fact, ground: Ground) -> State:
    """A ball that is put back where it was is on the same visit, with the same count of flicks."""
    due, live = state.due or (state.skipped and state.skipped[0]), state.phase is Phase.LIVE
    return replace(
        stopped(state),
        ball=None,
        due=due and replace(due, ball_set=False, lined_up=False),
        skipped=None,
        lifted_from=state.ball.place if live and state.ball else state.lifted_from,
    )


def surely_outside(piece: Outline, ground: Ground) -> bool:
    pitch = ground.pitch
    if abs(piece.x) < pitch.length_mm / 2 - WELL_INSIDE_MM and abs(piece.y) < pitch.width_mm / 2 - WELL_INSIDE_MM:
        return False
    return outside_boundary(piece, pitch, ground.readings).surely_yes
