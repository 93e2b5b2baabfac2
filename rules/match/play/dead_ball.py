"""Rule 4.3: the ball in and out of play."""

from __future__ import annotations

from rules.conditions.gaps import outside_boundary
from rules.match.context import MatchContext
from rules.match.state import RUNS_KEPT, Due, Loss, Phase, Possession, Spell, State
from rules.placing.clearance import clearance_targets
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.values.calls import Call, Query, Restart
from rules.values.copying import replace
from rules.values.facts import Fact, Flick, PickedUp, Placed
from rules.values.position import Outline, Team

WELL_INSIDE_MM = 10.0  # no boundary line wanders so far in
AT_THE_SPOT_MM = 30.0  # a free-flick's place is judged by eye
PUT_BACK_MM = 15.0  # and so is the place that a figure came from


def stopped(state: State, phase: Phase = Phase.DEAD) -> State:
    """Nothing of the move outlasts a dead ball, and nor does a block-flick (6.2.14)."""
    return replace(
        state,
        phase=phase,
        possession=state.possession and Possession(state.possession.team, state.possession.sure),
        runs=(),
        finished=(*state.finished, *state.runs)[-RUNS_KEPT:],
        stroke=None,
        unconfirmed=None,
        untold=False,
        maybe_replayed=False,
        deflection=None,
        saved=False,
        trail=(),
        leg=None,
        passing=None,
        starts=(),
        played_from_offside=None,
        blocker=None,
        contested=False,
        set_pieces=(None,),
        taken=None,
    )


def awarded(state: State, t: float, restart: Restart, team: Team, near: Outline, context: MatchContext) -> State:
    """5.1.2d, 12.4.4: whoever has the restart has possession, and starts afresh."""
    spot = PROCEDURES[restart].spot(near, context.defended_by(team), context.pitch)
    spell = Spell(team)
    if state.spell and state.spell.team is team and restart in (Restart.FREE_FLICK, Restart.DIRECT_FREE_FLICK):
        spell = Spell(team, returns=state.spell.returns, empty_goal=state.spell.empty_goal)
    cleared = restart is Restart.PENALTY_FLICK and state.position
    targets = clearance_targets(context.scene(cleared), context.attacked_by(team), None) if cleared else ()
    there = state.ball is not None and state.resting and apart(state.ball.place, spot) < AT_THE_SPOT_MM
    return replace(
        stopped(state, Phase.READY if state.resting else Phase.DEAD),
        due=Due(t, restart, team, spot, ball_set=there, was_set=there),
        set_pieces=(restart,) if there else (None,),
        possession=Possession(team),
        spell=spell,
        uncounted=None,
        visit=None,
        skipped=None,
        way_out=None,
        lifted_from=None,
        lost=None,
        targets=tuple(targets),
    )


def went_out(state: State, call: Call, context: MatchContext) -> State:
    assert call.restart and call.taker
    state = awarded(state, call.t, call.restart, call.taker, call.place, context)
    assert state.due
    return replace(
        state,
        # A ball that may never have been out can be played on at once.
        phase=Phase.READY if call.query in (Query.LINE, Query.UNSEEN) else Phase.DEAD,
        ball=None,
        due=replace(state.due, sure=call.query is None, ball_set=False, was_set=False),
        set_pieces=(None,),
        possession=Possession(call.taker, call.query is None),
        way_out=call,
    )


def picked_up(state: State, fact: Fact, context: MatchContext) -> State:
    """A ball that is put back where it was is on the same visit, with the same count of flicks."""
    due, live = state.due or (state.skipped and state.skipped[0]), state.phase is Phase.LIVE
    return replace(
        stopped(state),
        ball=None,
        due=due and replace(due, ball_set=False, lined_up=False),
        skipped=None,
        lifted_from=state.ball.place if live and state.ball else state.lifted_from,
        lost=Loss(fact.t, state.ball.place, fact.seen)
        if live and state.ball and isinstance(fact, PickedUp)
        else state.lost,
    )


def given_aloud(state: State) -> State:
    """The referee has given a back or a free-flick with no tap. Whoever flicks next has the ball, with a new count."""
    spell = state.spell
    uncounted = (spell.figure, spell.flicks) if spell and spell.figure is not None else state.uncounted
    return replace(state, possession=None, unconfirmed=None, spell=None, visit=None, uncounted=uncounted)


def replayed(state: State, flick: Flick, context: MatchContext) -> State:
    """After a back, play starts again with the next flick, which may miss like any other."""
    upheld = state.offence is not None and state.offence.unsanctioned is not None
    if state.phase is Phase.READY and upheld and flick.seen and state.resting and not state.due:
        return replace(state, phase=Phase.LIVE, way_out=None, lifted_from=None)
    return state


def figure_put_back(state: State, placed: Placed, context: MatchContext) -> State:
    """A figure that a hand returns to where it was flicked from shows a back, even if the ball stays where it is."""
    run = next((run for run in reversed(state.finished) if run.figure == placed.figure), None)
    if run is None or run.took:
        return state
    if apart(run.origin, placed.place) >= min(PUT_BACK_MM, apart(run.origin, run.end) / 2 if run.end else PUT_BACK_MM):
        return state
    if due := state.due:  # 4.3.9: the back may have been chosen instead of the free-flick
        return replace(state, due=replace(due, sure=False)) if due.for_offence else state
    if any(
        target.figure == placed.figure for target in (*state.targets, *(state.offence.restore if state.offence else ()))
    ):
        return state
    after = given_aloud(state)
    if after.uncounted and after.uncounted[0] == run.figure and run.reached_ball:  # 6.2.7: that flick is made again
        after = replace(after, uncounted=(run.figure, after.uncounted[1] - 1))
    if state.offence and state.offence.unsanctioned:  # its sanction has settled who has the ball
        spell = state.spell and replace(state.spell, figure=None, flicks=0, locks=())
        return replace(after, possession=state.possession, spell=spell)
    return after


def surely_outside(piece: Outline, context: MatchContext) -> bool:
    pitch = context.pitch
    if abs(piece.x) < pitch.length_mm / 2 - WELL_INSIDE_MM and abs(piece.y) < pitch.width_mm / 2 - WELL_INSIDE_MM:
        return False
    return outside_boundary(piece, pitch, context.readings).surely_yes
