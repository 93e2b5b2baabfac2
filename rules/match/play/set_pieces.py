"""Recognising a restart from how the table is set, and seeing it taken."""

from __future__ import annotations

from math import hypot

from rules.conditions.gaps import inside_shooting_line, nearer_end, reach_into_shooting_area
from rules.match.cases import find, teams_of
from rules.match.context import MatchContext
from rules.match.formation import (
    KICKED_OFF_MM,
    NEAR_THE_SPOT_MM,
    ON_THE_SPOT_MM,
    home_end_at_kick_off,
    home_end_of_formation,
)
from rules.match.play.dead_ball import (
    AT_THE_SPOT_MM,
    FETCHED_S,
    given_aloud,
    picked_up,
    restarts_from,
    stopped,
    surely_outside,
)
from rules.match.play.strokes import AT_ONCE_S, SAME_PLACE_MM
from rules.match.state import BallSample, DueRestart, Phase, PlayState, Possession, SkippedRestart, Spell
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.restarts.procedure import ball_at
from rules.values.calls import Restart
from rules.values.copying import replace
from rules.values.facts import Placed, Rest, Touch
from rules.values.position import Outline, Position, Team

AT_THE_FAR_END = (Restart.CORNER_FLICK, Restart.PENALTY_FLICK)
LIKELY_STRUCK = 0.9
SET_UP_S = 20.0  # from an offence until its free-flick has been set up, with the positional flicks
SKIPPED_STROKES = 3  # after this many strokes, play has clearly gone on without the restart


def came_to_rest(state: PlayState, fact: Rest | Placed, context: MatchContext) -> PlayState:
    """Record where the ball stopped or was put, and recognise the restart that this place suggests."""
    ball, by_hand = fact.place, isinstance(fact, Placed)
    if by_hand and state.phase is Phase.LIVE:
        state = picked_up(state, fact, context)
    if state.phase is not Phase.LIVE:
        if surely_outside(ball, context):
            state = replace(state, phase=Phase.DEAD)
        elif by_hand or not (state.ball and state.resting and apart(state.ball.place, ball) < SAME_PLACE_MM):
            state = _set_down(replace(state, phase=Phase.READY), fact.t, ball, by_hand, context)
    elif state.ball is None and state.stroke is None:  # nothing is known of how the ball got there
        state = replace(state, set_pieces=(*restarts_from(ball, context), None))
    return replace(state, ball=BallSample(fact.t, ball, True))


def lined_up(state: PlayState, position: Position, context: MatchContext) -> PlayState:
    """Make a kick-off due if the teams are lined up for one, whatever the state was before."""
    state, ball = _formation_noted(state, position), position.ball
    if ball is None or abs(ball.outline.x) > NEAR_THE_SPOT_MM or (state.due and state.due.lined_up):
        return state
    live = state.phase is Phase.LIVE
    rolled_there = bool(state.trail) and apart(state.trail[-1].place, ball.outline) < NEAR_THE_SPOT_MM
    if (live and state.stroke and (rolled_there or not state.resting)) or home_end_at_kick_off(
        position, dead_ball=not live
    ) is None:
        return state
    known = state.due if state.due and state.due.restart is Restart.KICK_OFF else None
    # A back soon after a kick-off also leaves the teams in their halves, with the ball near the spot.
    from_afar = state.lifted_from is not None and abs(state.lifted_from.x) > KICKED_OFF_MM
    put_back = not from_afar and any(_as_before(position, run.before) for run in state.finished)
    if put_back and state.offence and not known:
        return state
    awaited = known is not None and (known.sure or state.way_out is not None)
    # A ball that was last played in midfield has not been in a goal, so this may be a free-flick.
    maybe_not = put_back or (bool(state.offence or (state.finished and state.lifted_from)) and not from_afar)
    sure = awaited or (hypot(ball.outline.x, ball.outline.y) < ON_THE_SPOT_MM and not maybe_not)
    team = known.team if known else None
    due = DueRestart(position.t, Restart.KICK_OFF, team, ball_at(0.0, 0.0), sure, ball_set=True, lined_up=True)
    return replace(
        stopped(state, Phase.READY),
        ball=BallSample(position.t, ball.outline, True),
        due=due,
        set_pieces=(Restart.KICK_OFF,),
        possession=state.possession if known else None,
        spell=None,
        visit=None,
        skipped=None,
        targets=(),
        strays=(),
        neutral=frozenset(),
    )


def _as_before(position: Position, before: Position) -> bool:
    """Whether the ball and most of the figures are where they were."""
    if not (position.ball and before.ball) or apart(position.ball.outline, before.ball.outline) > ON_THE_SPOT_MM:
        return False
    pairs = ((figure, find(before, figure.id)) for figure in position.figures)
    unmoved = sum(was is not None and apart(was.outline, now.outline) < SAME_PLACE_MM for now, was in pairs)
    return unmoved > len(position.figures) / 2


def _formation_noted(state: PlayState, position: Position) -> PlayState:
    """Remember a line-up whose ball may be on the spot, until the ball is played or is seen far from there."""
    ball = position.ball if position.ball and position.ball.seen else None
    if ball and hypot(ball.outline.x, ball.outline.y) > KICKED_OFF_MM:
        return replace(state, formation=None) if state.formation else state
    if state.formation or state.stroke:
        return state
    lay_at = ball.outline if ball else state.ball.place if state.ball and state.resting else None
    on_the_spot = lay_at is None or hypot(lay_at.x, lay_at.y) < NEAR_THE_SPOT_MM
    in_halves = on_the_spot and home_end_of_formation(position, strays=int(state.phase is not Phase.LIVE))
    return replace(state, formation=position) if in_halves else state


def made_live(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Make a dead ball live when it is struck (4.3.1). If no figure can be named, it is more likely being fetched."""
    if state.phase is Phase.LIVE or not touch.struck:
        return state
    run = state.run_of(touch.figure) or (state.runs[-1] if state.runs and touch.figure is None else None)
    if run is None and not touch.seen and touch.probability < LIKELY_STRUCK:  # a hand carried a figure past it
        return state
    misplaced = state.ball is not None and state.resting and apart(state.ball.place, touch.place) > AT_THE_SPOT_MM
    if state.phase is Phase.DEAD or misplaced:  # the camera missed the ball being put down
        if run is None or surely_outside(touch.place, context) or (state.due and touch.t - state.due.t < FETCHED_S):
            return state
        placed = Placed(t=run.t, place=touch.place, figure=None, position=touch.position)
        state = came_to_rest(state, placed, context)
    if touch.figure is None and (
        surely_outside(touch.place, context) or (not state.set_pieces[0] and (state.due or not run))
    ):
        return state
    figure = find(run.before, run.figure) if run else find(context.sides.label(touch.position), touch.figure)
    teams = teams_of(figure, state.attacker)
    earlier = [each for each in (*state.finished, *state.runs) if run and 0 < run.t - each.t < AT_ONCE_S]
    if not state.due and any(each.teams == teams and each.seen and not each.reached_ball for each in earlier):
        # That flick was too recent to be a positional one, so it may have been a miss.
        state = replace(state, possession=Possession(teams[0], sure=False, won_at=touch.t))
    unsure = not (state.due.sure if state.due else state.possession and state.possession.sure)
    contested = unsure and any(each.teams != teams and each.seen and not each.reached_ball for each in state.runs)
    if state.way_out and state.due and not state.resting:  # it may be out, and has not even stopped
        state = replace(state, skipped=SkippedRestart(state.due, 0))
    state = _live(state, teams)
    # The other team's flick is still on its way, so this may be the block-flick that answers it.
    first = next((each for each in state.runs if run and each.t < run.t and each.teams != teams), None)
    return replace(state, possession=Possession(teams[0], sure=False, won_at=touch.t)) if contested and first else state


def played_on(state: PlayState, stroke: object, context: MatchContext) -> PlayState:
    state = replace(state, formation=None) if state.formation else state
    if state.skipped is None:
        return state
    due, strokes = state.skipped
    return replace(state, skipped=SkippedRestart(due, strokes + 1) if strokes < SKIPPED_STROKES else None)


def _live(state: PlayState, teams: tuple[Team, ...]) -> PlayState:
    """Make the ball live, and record whether the restart that was due has been taken or skipped."""
    due, state = state.due, replace(state, phase=Phase.LIVE, due=None, way_out=None, lifted_from=None)
    if due is None:
        return state
    if due.ball_set and (due.team in teams or not due.for_offence):
        team = due.team if len(teams) > 1 and due.team else teams[0]
        fresh = state.spell is None or state.spell.team is not team
        held = Possession(team, sure=due.sure or len(teams) == 1)  # or else nothing has shown whose restart it was
        state = replace(state, possession=held, spell=Spell(team) if fresh else state.spell)
        expected = teams == (due.team or team,)
        wrong_team = due.sure and due.team is not None and due.team not in teams
        if not (
            due.sure or expected or due.restart is Restart.KICK_OFF
        ):  # so the ball was put there for something else
            return replace(state, set_pieces=(None, *filter(None, state.set_pieces)))
        spot = state.ball.place if state.ball and due.restart is Restart.FLICK_IN else due.spot
        taken = replace(
            due, team=team, spot=replace(spot, y=due.spot.y), sure=due.sure and expected, wrong_team=wrong_team
        )
        return replace(state, taken=taken)
    # The team that plays on is the attacker. That is not called as a change of possession.
    state = replace(state, possession=None, spell=None, set_pieces=(None,) if due.ball_set else state.set_pieces)
    return replace(state, skipped=SkippedRestart(due, 0)) if due.sure and not due.for_offence else state


def _set_down(state: PlayState, t: float, ball: Outline, by_hand: bool, context: MatchContext) -> PlayState:
    """Work out what it means that a dead ball has been put here."""
    due, suited = state.due, restarts_from(ball, context)
    if due and _fits(due, ball, suited):
        sure = due.sure or by_hand
        if due.restart is Restart.FLICK_IN and Restart.CORNER_FLICK in suited:  # the referee may have given that
            due = replace(due, sure=False)
        return replace(
            state, due=replace(due, ball_set=sure, was_set=sure), set_pieces=(due.restart,) + (None,) * (not sure)
        )
    state = replace(state, due=due and replace(due, ball_set=False, lined_up=False))
    near = [(state.lifted_from, SAME_PLACE_MM), *((each.place, AT_THE_SPOT_MM) for each in state.targets if each.ball)]
    if by_hand and state.offence and state.spell and not any(each.ball for each in state.offence.restore):
        state = replace(state, spell=replace(state.spell, sure=False))  # the referee may have undone the last flick too
    if not by_hand or any(place and apart(place, ball) < mm for place, mm in near):
        retaken = suited if by_hand and state.offence else ()  # the back may have undone a restart
        offended = state.offence is not None or (state.lapsed is not None and t - state.lapsed.call.t < SET_UP_S)
        maybe_set = state.maybe_free_flick or (by_hand and offended and not state.targets)  # and then lifted again
        return replace(state, set_pieces=(*suited, None) if due else (None, *retaken), maybe_free_flick=maybe_set)
    nudged = state.lifted_from is not None and apart(state.lifted_from, ball) < AT_THE_SPOT_MM
    earlier = (run.before.ball.outline for run in state.finished if run.before.ball)
    put_back = nudged or any(apart(place, ball) < AT_THE_SPOT_MM for place in earlier)
    if nudged or not suited or (put_back and state.offence and not due):
        state = state.in_doubt() if due else given_aloud(state)
        state = replace(state, maybe_free_flick=not put_back, maybe_taker=state.maybe_taker if put_back else None)
        return replace(state, set_pieces=(None, *_free_flicks(ball, context), *suited))
    if due and due.sure and due.restart is Restart.KICK_OFF:  # after a goal it is only on its way to the centre
        return replace(state, set_pieces=(*suited, None))
    return _recognised(state, t, suited[0], ball, context)


def _free_flicks(ball: Outline, context: MatchContext) -> tuple[Restart, ...]:
    """List the free-flicks that a ball here may be. One in a shooting area is direct, like any shot (10.1.1)."""
    inside = inside_shooting_line(ball, nearer_end(ball), context.pitch, context.readings)
    reach = reach_into_shooting_area(ball, nearer_end(ball), context.pitch, context.readings)
    return () if inside.surely_yes else (Restart.FREE_FLICK, *[Restart.DIRECT_FREE_FLICK] * (not reach.surely_no))


def _recognised(state: PlayState, t: float, restart: Restart, ball: Outline, context: MatchContext) -> PlayState:
    """Make a restart due, unsurely, because the ball has been put where that restart is taken."""
    defenders = context.sides.ends.defending(nearer_end(ball))
    whose = {Restart.GOAL_FLICK: defenders} | dict.fromkeys(AT_THE_FAR_END, defenders.opponent)
    team = whose.get(restart)
    spot = PROCEDURES[restart].spot(ball, context.defended_by(team or defenders), context.pitch)
    others = (Restart.FREE_FLICK,) if restart is Restart.PENALTY_FLICK else (None,) if state.offence else ()
    return replace(
        state,
        due=DueRestart(t, restart, team, spot, sure=False, ball_set=True),
        set_pieces=(restart, *others),  # after an offence, the ball may only have been put back there
        possession=Possession(team, sure=False) if team else None,
        spell=None,
        targets=(),
    )


def _fits(due: DueRestart, ball: Outline, suited: tuple[Restart, ...]) -> bool:
    if due.restart is Restart.FLICK_IN:
        return due.restart in suited and ball.y * due.spot.y > 0
    return (due.restart in suited and ball.x * due.spot.x >= 0) or apart(ball, due.spot) < AT_THE_SPOT_MM
