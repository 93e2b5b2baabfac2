"""Who played the ball, from where, and what it met afterwards (A34)."""

from __future__ import annotations

from dataclasses import replace

from rules.match.cases import apart, find, teams_of
from rules.match.ground import Ground
from rules.match.state import Deflection, Run, State, Stroke
from rules.values.facts import Fact, Flick, Obstacle, Rebound, Rest, Touch
from rules.values.pitch import End
from rules.values.position import Figure, Outline, Position, Role

REACH_S = 0.6  # a flicked figure that gets to the ball does so within this
REACH_MM = 250.0  # as far as a hand hides, so as far as an unseen striker can have come
TIMING_S = 0.1  # the error in the time of a flick or touch that was inferred
SAME_FLICK_S = 1.0  # 5.3.2: for this long, a figure that meets the ball again is on the same flick
SAME_SAVE_S = 0.3  # after this, a goalkeeper that meets the ball again is playing it
SAME_PLACE_MM = 5.0
UNWATCHED_S = 0.5  # a ball may have been played again in a gap this long
UNSEEN_START_SIGMA_MM = 10.0  # a figure whose flick was missed may have been nudged since it was last seen to stop


def touched(state: State, touch: Touch, ground: Ground) -> State:
    position = ground.sides.label(touch.position)
    run = state.run_of(touch.figure) if touch.figure is not None else _only_run_at(state, touch)
    number = run.figure if run else touch.figure
    figure = find(position, number) or find(run.before if run else state.position, number)
    if run:
        reached = replace(run, reached_ball=True)
        state = replace(state, runs=tuple(reached if each is run else each for each in state.runs))
    if _plays_the_ball(state, touch, figure, run):
        return _struck(state, touch, position, number, figure, run)
    if figure and _neutral(figure, state.stroke):
        return state
    flicked_at_it = (
        touch.struck and number not in state.knocked and not (state.stroke and state.stroke.figure == number)
    )
    return replace(state, deflection=Deflection(touch.t, teams_of(figure, state.attacker), figure, flicked_at_it))


def flicked(state: State, flick: Flick, ground: Ground) -> State:
    """A flick may be reported after the touch that it led to."""
    stroke, run = state.stroke, state.run_of(flick.figure)
    if not stroke or not run or stroke.run or not -TIMING_S < stroke.t - run.t < REACH_S:
        return state
    near = stroke.figure is None and any(apart(run.origin, ball) < REACH_MM for ball in stroke.balls)
    if not near and stroke.figure != run.figure:
        return state
    reached = replace(run, reached_ball=True)
    stroke = replace(
        stroke, figure=run.figure, teams=run.teams, balls=stroke.balls[:1], origins=(run.origin,), run=reached
    )
    return replace(state, stroke=stroke, runs=tuple(reached if each is run else each for each in state.runs))


def sighted(state: State, fact: Fact, ground: Ground) -> State:
    """A ball that has moved with no touch seen was played by somebody, so the last stroke no longer explains it."""
    ball = state.ball
    if ball is None or not ball.resting or apart(ball.place, fact.place) < SAME_PLACE_MM + 3 * fact.place.sigma:
        return state
    stroke = Stroke(fact.t, teams_of(None, state.attacker), (ball.place,), set_pieces=state.set_pieces)
    return replace(state, stroke=stroke, deflection=None, set_pieces=(None,))


def rebounded(state: State, rebound: Rebound, ground: Ground) -> State:
    if state.stroke is None or rebound.off is not Obstacle.GOAL_FRAME:
        return state
    return replace(state, stroke=replace(state.stroke, off_frame=End.RIGHT if rebound.place.x > 0 else End.LEFT))


def unwatched(state: State, fact: Fact) -> bool:
    """Whether the ball has gone far since it was last seen, as while the camera is refitted."""
    ball = state.ball
    resting_again = isinstance(fact, Rest) and ball is not None and apart(ball.place, fact.place) < 4 * SAME_PLACE_MM
    return ball is not None and not ball.resting and fact.t - ball.t > UNWATCHED_S and not resting_again


def _only_run_at(state: State, touch: Touch) -> Run | None:
    runs = [
        run
        for run in state.runs
        if not run.reached_ball and touch.t - run.t < REACH_S and apart(run.origin, touch.place) < REACH_MM
    ]
    return runs[0] if touch.struck and len(runs) == 1 else None


def _plays_the_ball(state: State, touch: Touch, figure: Figure | None, run: Run | None) -> bool:
    stroke, last = state.stroke, state.deflection
    if not touch.struck:
        return False
    if stroke is None or state.resting or figure is None:
        return True
    if figure.role is Role.KEEPER:  # 8.1.11: a save is no stroke
        return bool(last and last.figure and last.figure.id == figure.id and touch.t - last.t > SAME_SAVE_S)
    same_flick = run.reached_ball if run else figure.id == stroke.figure and touch.t - stroke.t < SAME_FLICK_S
    blocker = state.attacker is not None and state.attacker not in teams_of(figure)
    return not (same_flick or blocker or figure.id in state.knocked)


def _neutral(figure: Figure, stroke: Stroke | None) -> bool:
    """2.3.7: a lying figure, unless it fell during this movement of the ball."""
    earlier = find(stroke.position, figure.id) if stroke else None
    return figure.lying and (earlier is None or earlier.lying)


def _struck(
    state: State, touch: Touch, position: Position, number: int | None, figure: Figure | None, run: Run | None
) -> State:
    ball, teams, possession = touch.place, teams_of(figure, state.attacker), state.possession
    if state.ball and state.resting and apart(state.ball.place, ball) < SAME_PLACE_MM:
        ball = min(ball, state.ball.place, key=lambda place: place.sigma)
    balls: tuple[Outline, ...] = (ball,)
    if state.stroke and not state.resting and not run:  # with no flick seen, it may only have been a deflection
        balls += state.stroke.balls[-1:]
    by_defender = possession is not None and possession.block_owed and possession.team not in teams
    stroke = Stroke(
        touch.t,
        teams,
        balls,
        number,
        (run.origin,) if run else _origins(state.position, position, figure),
        position,
        run,
        state.set_pieces,
        maybe_block=by_defender and not (figure and figure.role is Role.KEEPER),
    )
    return replace(state, stroke=stroke, deflection=None, set_pieces=(None,))


def _origins(earlier: Position | None, now: Position, figure: Figure | None) -> tuple[Outline, ...]:
    """Where a figure whose flick was missed last stood. If it is new, any team-mate that has left its place."""
    if figure is None or earlier is None:
        return ()
    if figure.role is Role.KEEPER:
        return (figure.outline,)
    staying = {each.id for each in now.figures if each.seen}
    same = find(earlier, figure.id)
    gone = [same] if same else [f for f in earlier.figures if f.team is figure.team and f.id not in staying]
    return tuple(replace(each.outline, sigma=UNSEEN_START_SIGMA_MM) for each in gone)
