"""Recognising a restart from how the table is set, and seeing it taken."""

from __future__ import annotations

from rules.conditions.gaps import nearer_end
from rules.match.cases import find, teams_of
from rules.match.formation import NEAR_THE_SPOT_MM, home_end_at_kick_off
from rules.match.ground import Ground
from rules.match.play.dead_ball import AT_THE_SPOT_MM, picked_up, stopped, surely_outside
from rules.match.play.strokes import SAME_PLACE_MM
from rules.match.state import Due, Phase, Possession, Sighting, Spell, State
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.restarts.procedure import ball_at
from rules.values.calls import Restart
from rules.values.copying import replace
from rules.values.facts import Placed, Rest, Touch
from rules.values.position import Outline, Position, Team

AT_THE_FAR_END = (Restart.CORNER_FLICK, Restart.PENALTY_FLICK)
FETCHED_S = 1.5  # no ball is fetched and set sooner
SKIPPED_STROKES = 3  # after so many, play has plainly gone on without the restart


def came_to_rest(state: State, fact: Rest | Placed, ground: Ground) -> State:
    ball, by_hand = fact.place, isinstance(fact, Placed)
    if by_hand and state.phase is Phase.LIVE:
        state = picked_up(state, fact, ground)
    if state.phase is not Phase.LIVE:
        if surely_outside(ball, ground):
            state = replace(state, phase=Phase.DEAD)
        elif by_hand or not (state.ball and state.resting and apart(state.ball.place, ball) < SAME_PLACE_MM):
            state = _set_down(replace(state, phase=Phase.READY), fact.t, ball, by_hand, ground)
    elif state.ball is None and state.stroke is None:  # its past is unknown
        state = replace(state, set_pieces=(*_suited(ball, ground), None))
    return replace(state, ball=Sighting(fact.t, ball, True))


def lined_up(state: State, position: Position, ground: Ground) -> State:
    """A kick-off set-up overrules whatever was believed."""
    ball = position.ball
    if ball is None or abs(ball.outline.x) > NEAR_THE_SPOT_MM or (state.due and state.due.lined_up):
        return state
    live = state.phase is Phase.LIVE
    if (live and state.stroke and not state.resting) or home_end_at_kick_off(position, dead_ball=not live) is None:
        return state
    known = state.due if state.due and state.due.restart is Restart.KICK_OFF else None
    due = Due(
        position.t, Restart.KICK_OFF, known.team if known else None, ball_at(0.0, 0.0), ball_set=True, lined_up=True
    )
    return replace(
        stopped(state, Phase.READY),
        ball=Sighting(position.t, ball.outline, True),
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


def revived(state: State, touch: Touch, ground: Ground) -> State:
    """4.3.1: the ball is live once it is struck. With no figure to name, it is more likely a hand that fetches it."""
    if state.phase is Phase.LIVE or not touch.struck:
        return state
    run = state.run_of(touch.figure) or (state.runs[-1] if state.runs and touch.figure is None else None)
    misplaced = state.ball is not None and state.resting and apart(state.ball.place, touch.place) > AT_THE_SPOT_MM
    if state.phase is Phase.DEAD or misplaced:  # its being put down was missed
        if run is None or surely_outside(touch.place, ground) or (state.due and touch.t - state.due.t < FETCHED_S):
            return state
        placed = Placed(t=run.t, place=touch.place, figure=None, position=touch.position)
        state = came_to_rest(state, placed, ground)
    if touch.figure is None and not state.set_pieces[0] and (state.due or not run):
        return state
    figure = find(run.before, run.figure) if run else find(ground.sides.label(touch.position), touch.figure)
    return _live(state, teams_of(figure, state.attacker))


def played_on(state: State, stroke: object, ground: Ground) -> State:
    if state.skipped is None:
        return state
    due, strokes = state.skipped
    return replace(state, skipped=(due, strokes + 1) if strokes < SKIPPED_STROKES else None)


def _live(state: State, teams: tuple[Team, ...]) -> State:
    due, state = state.due, replace(state, phase=Phase.LIVE, due=None, way_out=None, lifted_from=None)
    if due is None:
        return state
    if due.ball_set and (due.team in teams or not due.for_offence):
        team = due.team if len(teams) > 1 and due.team else teams[0]
        fresh = state.spell is None or state.spell.team is not team
        state = replace(state, possession=Possession(team), spell=Spell(team) if fresh else state.spell)
        expected = teams == (due.team or team,)
        usurped = due.sure and due.team is not None and due.team not in teams
        return replace(state, taken=replace(due, team=team, sure=due.sure and expected, usurped=usurped))
    # The side that plays on is the attacker, and that is no change of possession to tell of.
    state = replace(state, possession=None, spell=None, set_pieces=(None,) if due.ball_set else state.set_pieces)
    return replace(state, skipped=(due, 0)) if due.sure and not due.for_offence else state


def _set_down(state: State, t: float, ball: Outline, by_hand: bool, ground: Ground) -> State:
    due, suited = state.due, _suited(ball, ground)
    if due and _fits(due, ball, suited):
        sure = due.sure or by_hand
        return replace(state, due=replace(due, ball_set=sure), set_pieces=(due.restart,) + (None,) * (not sure))
    state = replace(state, due=due and replace(due, ball_set=False, lined_up=False))
    put_back = [state.lifted_from, *(target.place for target in state.targets if target.ball)]
    if not by_hand or any(place and apart(place, ball) < AT_THE_SPOT_MM for place in put_back):
        return replace(state, set_pieces=(*suited, None) if due else (None,))
    if not suited:  # the referee may have given a free-flick aloud
        return replace(state.in_doubt(), set_pieces=(None, Restart.FREE_FLICK), spell=None)
    if due and due.sure and due.restart is Restart.KICK_OFF:  # after a goal it is only on its way to the centre
        return replace(state, set_pieces=(*suited, None))
    return _recognised(state, t, suited[0], ball, ground)


def _recognised(state: State, t: float, restart: Restart, ball: Outline, ground: Ground) -> State:
    defenders = ground.sides.ends.defending(nearer_end(ball))
    whose = {Restart.GOAL_FLICK: defenders} | dict.fromkeys(AT_THE_FAR_END, defenders.opponent)
    team = whose.get(restart)
    spot = PROCEDURES[restart].spot(ball, ground.defended_by(team or defenders), ground.pitch)
    return replace(
        state,
        due=Due(t, restart, team, spot, sure=False, ball_set=True),
        set_pieces=(restart, Restart.FREE_FLICK) if restart is Restart.PENALTY_FLICK else (restart,),
        possession=Possession(team, sure=False) if team else None,
        spell=None,
        targets=(),
    )


def _fits(due: Due, ball: Outline, suited: tuple[Restart, ...]) -> bool:
    if due.restart is Restart.FLICK_IN:
        return due.restart in suited and ball.y * due.spot.y > 0
    return (due.restart in suited and ball.x * due.spot.x >= 0) or apart(ball, due.spot) < AT_THE_SPOT_MM


def _suited(ball: Outline, ground: Ground) -> tuple[Restart, ...]:
    return tuple(restart for restart, procedure in PROCEDURES.items() if procedure.suits(ball, ground.pitch))
