"""Rule 4.3: the ball in and out of play."""

from __future__ import annotations

from rules.conditions.gaps import outside_boundary
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.flick_counts import uncounting
from rules.match.state import (
    RUNS_KEPT,
    BallLoss,
    BallSample,
    DueRestart,
    Offence,
    Phase,
    PlayState,
    Possession,
    Spell,
)
from rules.placing.clearance import clearance_targets
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.values.calls import Call, Query, Restart
from rules.values.copying import replace
from rules.values.facts import Fact, Flick, PickedUp, Placed
from rules.values.position import Outline, Team

PUT_ON_THE_SPOT = "13.2.10"
FETCHED_S = 1.5  # no ball is fetched and set sooner
WELL_INSIDE_MM = 10.0  # no boundary line wanders so far in
AT_THE_SPOT_MM = 30.0  # a free-flick's place is judged by eye
PUT_BACK_MM = 15.0  # a figure's original place is judged by eye too


def stopped(state: PlayState, phase: Phase = Phase.DEAD) -> PlayState:
    """Make the ball dead, and forget the move. A block-flick that was owed is lost too (6.2.14)."""
    return replace(
        state,
        phase=phase,
        possession=state.possession and Possession(state.possession.team, state.possession.sure),
        runs=(),
        finished=(*state.finished, *state.runs)[-RUNS_KEPT:],
        stroke=None,
        unconfirmed=None,
        touch_call_due=False,
        maybe_replayed=False,
        deflection=None,
        saved=False,
        trail=(),
        path=None,
        passing=None,
        starts=(),
        played_from_offside=None,
        blocker=None,
        contested=False,
        suspected=frozenset(),
        suspected_flicks=frozenset(),
        set_pieces=(None,),
        taken=None,
        strays=tuple(target for target in state.strays if target.rule != PUT_ON_THE_SPOT),
    )


def awarded(
    state: PlayState, t: float, restart: Restart, team: Team, near: Outline, context: MatchContext
) -> PlayState:
    """Make a restart due. Its team has possession, and starts with fresh counts (5.1.2d, 12.4.4)."""
    spot = PROCEDURES[restart].spot(near, context.defended_by(team), context.pitch)
    spell = Spell(team)
    if state.spell and state.spell.team is team and restart in (Restart.FREE_FLICK, Restart.DIRECT_FREE_FLICK):
        spell = Spell(team, returns=state.spell.returns, empty_goal=state.spell.empty_goal)
    cleared = restart is Restart.PENALTY_FLICK and state.position
    targets = clearance_targets(context.scene(cleared), context.attacked_by(team), None) if cleared else ()
    there = state.ball is not None and state.resting and apart(state.ball.place, spot) < AT_THE_SPOT_MM
    return replace(
        stopped(state, Phase.READY if state.resting else Phase.DEAD),
        due=DueRestart(t, restart, team, spot, ball_set=there, was_set=there),
        set_pieces=(restart,) if there else (None,),
        possession=Possession(team),
        spell=spell,
        highest_counts={},
        visit=None,
        skipped=None,
        way_out=None,
        lifted_from=None,
        lost=None,
        targets=tuple(targets),
    )


def went_out(state: PlayState, call: Call, context: MatchContext) -> PlayState:
    """Make the restart of this call due, after the ball has left play."""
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


def picked_up(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Make the ball dead, and remember its place: if it is put back there, the flick count and "Shootable" carry on."""
    due, live = state.due or (state.skipped and state.skipped.due), state.phase is Phase.LIVE
    maybe_live = state.phase is not Phase.DEAD  # the taker's hand may have hidden the stroke that made it live
    lost = state.lost
    if maybe_live and state.ball and isinstance(fact, PickedUp):
        earlier = lost if live and not played_since_lost(state) else None  # it may have been out of play since then
        place = fact.place if live else state.ball.place  # a ball that was ready may have been struck unseen
        lost = (earlier or BallLoss(fact.t, place, fact.seen, live))._replace(place=place)
    return replace(
        stopped(state),
        runs=() if live else state.runs,  # a positional flick may be made as the ball is lifted
        ball=None,
        due=due and replace(due, ball_set=False, lined_up=False),
        skipped=None,
        lifted_from=state.ball.place if live and state.ball else state.lifted_from,
        lost=lost,
    )


def maybe_in_play(state: PlayState) -> BallLoss | None:
    """Return the loss of a live ball that is taken to be dead, though no hand was seen to take it."""
    lost = state.lost
    return lost if lost and lost.live and not (lost.picked_up or state.due) and state.phase is Phase.DEAD else None


def found_rolling(state: PlayState, t: float) -> PlayState:
    """Make the ball live again, where it was lost, unless it may be rolling back for an offence that was called.

    A long loss is kept, since the ball may have left play meanwhile and be on its way back.
    """
    lost = maybe_in_play(state)
    if lost is None or lost.outside or (state.offence and not state.offence.silent):
        return state
    ball, kept = BallSample(lost.t, lost.place, True), lost if t - lost.t > FETCHED_S else None
    return replace(state.in_doubt(), phase=Phase.LIVE, ball=ball, lost=kept, lifted_from=None)


def played_since_lost(state: PlayState) -> bool:
    """Whether a figure has been named for a stroke. One that is only inferred may be a hand that returns the ball."""
    return state.stroke is not None and state.stroke.figure is not None


def given_aloud(state: PlayState) -> PlayState:
    """Forget possession after a back or free-flick given aloud. Whoever flicks next has the ball, with a new count."""
    return replace(state, possession=None, unconfirmed=None, spell=None, visit=None)


def replayed(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Make the ball live at the first flick after a back, since that flick may miss like any other."""
    upheld = state.offence is not None and state.offence.unsanctioned is not None
    if state.phase is Phase.READY and upheld and flick.seen and state.resting and not state.due:
        return replace(state, phase=Phase.LIVE, way_out=None, lifted_from=None)
    return state


def figure_put_back(state: PlayState, placed: Placed, context: MatchContext) -> PlayState:
    """Infer a back given aloud when a hand returns a figure to where it was flicked from."""
    if state.offence and _moved_beyond_the_sanction(state, state.offence, placed):
        state = state.in_doubt()
    run = next((run for run in reversed(state.finished) if run.figure == placed.figure), None)
    if run is None or run.took:
        return state
    if apart(run.origin, placed.place) >= min(PUT_BACK_MM, apart(run.origin, run.end) / 2 if run.end else PUT_BACK_MM):
        return state
    if due := state.due:  # 4.3.9: the back may have been chosen instead of the free-flick
        return replace(state, due=replace(due, sure=False)) if due.for_offence else state
    state = uncounting(state, run.figure)  # 6.2.7: that flick is made again
    if any(
        target.figure == placed.figure for target in (*state.targets, *(state.offence.restore if state.offence else ()))
    ):
        spell = state.spell
        undone = spell is not None and spell.figure == run.figure and not spell.replay  # its flick may be made again
        return replace(state, spell=replace(spell, sure=False)) if spell and undone else state
    after = given_aloud(state)
    if state.offence and state.offence.unsanctioned:  # its sanction has settled who has the ball
        spell = state.spell and replace(state.spell, figure=None, flicks=0, locks=())
        return replace(after, possession=state.possession, spell=spell)
    return after


def _moved_beyond_the_sanction(state: PlayState, offence: Offence, placed: Placed) -> bool:
    """Whether a hand moved a figure that this offence does not put back, so that the referee may have given another."""
    expected = {target.figure for target in (*offence.restore, *state.targets, *state.strays)}
    was = find(state.position, placed.figure)
    moved = was is None or apart(was.outline, placed.place) > PUT_BACK_MM
    return moved and placed.figure not in expected and not (state.due and state.due.sure)


def restarts_from(ball: Outline, context: MatchContext) -> tuple[Restart, ...]:
    """List the restarts that are taken from this place."""
    return tuple(restart for restart, procedure in PROCEDURES.items() if procedure.suits(ball, context.pitch))


def surely_outside(piece: Outline, context: MatchContext) -> bool:
    pitch = context.pitch
    if abs(piece.x) < pitch.length_mm / 2 - WELL_INSIDE_MM and abs(piece.y) < pitch.width_mm / 2 - WELL_INSIDE_MM:
        return False
    return outside_boundary(piece, pitch, context.readings).surely_yes
