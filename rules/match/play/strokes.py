"""Works out who played the ball, from where, and what it met afterwards."""

from __future__ import annotations

from rules.conditions.gaps import inside_shooting_line, nearer_end
from rules.match.cases import find, teams_of
from rules.match.context import MatchContext
from rules.match.play.ball_path import REACH_MM
from rules.match.play.dead_ball import FETCHED_S, restarts_from, surely_outside
from rules.match.play.misses import Approach, approach, turned_at
from rules.match.state import IMPLIED_FLICK, LIKELY_FLICK, BallPath, Deflection, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.calls import Restart
from rules.values.copying import replace
from rules.values.facts import Fact, Flick, Obstacle, Rebound, Touch
from rules.values.pitch import End
from rules.values.position import Figure, Outline, Position, Role, Team

REACH_S = 0.6  # a flicked figure that gets to the ball does so within this
TIMING_S = 0.1  # the error in the time of a flick or touch that was inferred
SAME_FLICK_S = 1.0  # 5.3.2: for this long, a figure that meets the ball again is on the same flick
FLICKED_AGAIN_S = 0.2  # after this, it may also have been flicked again, unseen
SLID_ON_S = 0.45  # the same, for one that was seen to strike and then meets a rebound
SAME_SAVE_S = 0.3  # after this, a goalkeeper that meets the ball again is playing it
AT_ONCE_S = 1.0  # a flick this soon after a change was begun before the referee could speak
SETTING_S = 6.0  # from an offence until a hand has set the ball
SAME_PLACE_MM = 5.0
AGAINST_MM = 2.0  # a ball this near a figure at a touch may be against it
EVEN_CHANCE = 0.5
FRAME_MM = 110.0  # a figure that is seen sliding this far from the ball does not reach it within a frame or two
UNSEEN_START_SIGMA_MM = 10.0  # a figure whose flick was missed may have been nudged since it was last seen to stop


def touched(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Classify a touch as a new stroke, a deflection, or neutral, and record it."""
    run = state.run_of(touch.figure) if touch.figure is not None else _only_run_at(state, touch)
    if driver := _driver(state, touch):
        run = replace(driver, through=True)
        state = state.with_run(run)
    known = run.before if run else state.position
    position = known if known and not touch.position.figures else context.sides.label(touch.position)
    number = run.figure if run else touch.figure
    figure = find(position, number) or find(known, number)
    maybe_replayed = state.maybe_replayed or _maybe_a_stroke(state, touch, figure, run)
    path = BallPath(position, number, (touch.place,), grazed=_grazed_as_it_was_touched(state, touch))
    state = replace(_reaching(state, run, touch), path=path, maybe_replayed=maybe_replayed)
    if _plays_the_ball(state, touch, figure, run):
        return _struck(_maybe_a_restart(state, touch, run, context), touch, position, number, figure, run)
    if number is None:
        return _turned(state, touch, context)
    if figure and (_neutral(figure, state.stroke) or (figure.id in state.neutral and not run)):
        return state
    teams, stroke = teams_of(figure, state.attacker), state.stroke
    following_through = (run.reached_ball and not run.defending) if run else bool(stroke and stroke.figure == number)
    flicked_at_it = touch.struck and not (following_through or _pushed(state, number, run))
    last = state.deflection
    again_s = SLID_ON_S if last and stroke and stroke.timed else FLICKED_AGAIN_S
    if touch.struck and following_through and stroke and touch.t - stroke.t > again_s:
        state = replace(state, maybe_replayed=True)
    earlier = (*last.earlier[-2:], last.figure.id) if last and last.figure else ()
    deflection = Deflection(
        touch.t, teams, figure, flicked_at_it, seen=touch.seen, probability=touch.probability, earlier=earlier
    )
    save = figure is not None and figure.role is Role.KEEPER and stroke is not None and teams != stroke.teams
    return replace(state, deflection=deflection, saved=state.saved or save)


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Attach a flick to the current stroke, if it is reported after the touch that it led to."""
    stroke, run = state.stroke, state.run_of(flick.figure)
    if not stroke or not run or stroke.run or not -TIMING_S < stroke.t - run.t < REACH_S:
        return state
    near = stroke.figure is None and any(apart(run.origin, ball) < REACH_MM for ball in stroke.balls)
    if not near and stroke.figure != run.figure:
        return state
    possession, spell = stroke.possession_before, stroke.spell_before
    defending = possession is not None and possession.team not in run.teams
    if defending and stroke.figure is None and run.seen and run.t > stroke.t:  # it is the block-flick that answers it
        return state
    run = replace(run, defending=defending, block=defending and bool(possession and possession.block_owed))
    teams = run.teams if run.seen or stroke.timed or (possession and not defending) else teams_of(None, run.teams[0])
    named = replace(stroke, figure=run.figure, teams=teams, balls=stroke.balls[:1], origins=(run.origin,))
    named = replace(
        named, run=run, doubtful=False, inferred=False, maybe_block=run.block and run.seen and run.sure and stroke.timed
    )
    state = replace(state.with_run(replace(run, reached_ball=True)), stroke=named)
    return replace(state, possession=possession, spell=spell) if stroke.figure is None else state


def unexplained(state: PlayState, fact: Fact) -> Touch | None:
    """Return the touch that the camera must have missed, if a resting ball has moved."""
    ball = state.ball
    if ball is None or not ball.resting or apart(ball.place, fact.place) < SAME_PLACE_MM + 3 * fact.place.sigma:
        return None
    runs = [run for run in state.runs if not run.reached_ball and apart(run.origin, ball.place) < REACH_MM]
    t = min(fact.t, runs[-1].t + REACH_S / 2) if runs else fact.t
    position = Position(t, None, ())  # nothing is known of that instant
    return Touch(t=t, place=ball.place, seen=False, figure=None, struck=True, position=position)


def rebounded(state: PlayState, rebound: Rebound, context: MatchContext) -> PlayState:
    """Note that the ball hit the goal frame. The frame is neutral (2.5.1), and matters only for 7.3.2."""
    if state.stroke is None or rebound.off is not Obstacle.GOAL_FRAME:
        return state
    return replace(state, stroke=replace(state.stroke, off_frame=End.RIGHT if rebound.place.x > 0 else End.LEFT))


def on_its_way(state: PlayState, t: float) -> Run | None:
    """Return the attacker's flick that has not yet reached the ball or stopped, if any."""
    return next(iter(on_their_way(state, t)), None)


def on_their_way(state: PlayState, t: float) -> list[Run]:
    return [run for run in state.runs if _attempt(state, run) and run.t <= t]


def _attempt(state: PlayState, run: Run) -> bool:
    return not (run.reached_ball or run.missed or run.defending or state.dispossessed(run))


def _grazed_as_it_was_touched(state: PlayState, touch: Touch) -> tuple[int, ...]:
    """Return another figure that may have met the ball so shortly before this touch that it may have been after."""
    graze = state.graze
    return (graze.figure,) if graze and graze.figure != touch.figure and touch.t - graze.t < TIMING_S / 2 else ()


def _maybe_a_stroke(state: PlayState, touch: Touch, figure: Figure | None, run: Run | None) -> bool:
    """Whether a touch that looks passive may have been a stroke: the figure or the ball may have moved unseen."""
    if touch.struck or state.resting:
        return not touch.struck
    attacking = figure is not None and figure.role is not Role.KEEPER and state.attacker in teams_of(figure)
    return attacking and (not touch.seen or (run is not None and not run.reached_ball))


def _turned(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Record a turn of the ball with no known cause. Outside the shooting area it may have been a new stroke."""
    in_area = inside_shooting_line(touch.place, nearer_end(touch.place), context.pitch, context.readings).surely_yes
    deflection = Deflection(touch.t, teams_of(None, state.attacker), None, moving=False, unexplained=True)
    return replace(state.in_doubt(), deflection=deflection, maybe_replayed=state.maybe_replayed or not in_area)


def _reaching(state: PlayState, run: Run | None, touch: Touch) -> PlayState:
    if run is None:
        return state
    reached = replace(run if run.through else turned_at(run, touch.place), reached_ball=True)
    return replace(state, runs=tuple([reached if each is run else each for each in state.runs]))


def _driver(state: PlayState, touch: Touch) -> Run | None:
    """Return the flick that drove another figure into the ball, if any. The stroke belongs to that flick."""
    if not touch.struck or touch.figure not in state.knocked:
        return None
    runs = (run for run in state.runs if run.hits and not run.reached_ball and (state.resting or not run.defending))
    return next(runs, None)


def _only_run_at(state: PlayState, touch: Touch) -> Run | None:
    """Return the run that made a touch by an unnamed figure, if exactly one can have."""
    runs = [
        run
        for run in state.runs
        if not run.reached_ball and touch.t - run.t < REACH_S and apart(run.origin, touch.place) < REACH_MM
    ]
    places = [(run, figure.outline) for run in runs if (figure := find(touch.position, run.figure)) and figure.seen]
    elsewhere = [
        run
        for run, place in places
        if apart(place, touch.place) > FRAME_MM and apart(place, run.origin) > SAME_PLACE_MM
    ]
    runs = [run for run in runs if run not in elsewhere]
    runs = [run for run in runs if not run.defending] or runs  # a block-flick is aimed to miss the ball
    return runs[0] if touch.struck and len(runs) == 1 else None


def _plays_the_ball(state: PlayState, touch: Touch, figure: Figure | None, run: Run | None) -> bool:
    """Whether this touch is a new stroke, and not a follow-through, a save, a block or a push."""
    stroke, last = state.stroke, state.deflection
    if not touch.struck:
        return False
    if stroke is None or figure is None:
        return True
    if (
        run
        and state.dispossessed(run)
        and _on_the_fly(state, run)
        and (run.reached_ball or figure.id not in state.knocked)
    ):
        return False
    if state.resting and figure.id not in state.knocked:
        return True
    if figure.role is Role.KEEPER:  # 8.1.11: a save is no stroke
        return bool(last and last.figure and last.figure.id == figure.id and touch.t - last.t > SAME_SAVE_S)
    same_flick = run.reached_ball if run else figure.id == stroke.figure and touch.t - stroke.t < SAME_FLICK_S
    held = state.possession
    # Where the change itself is in doubt, the side that plays on is taken to have kept the ball.
    blocker = (
        held is not None and held.team not in teams_of(figure) and (held.sure or held.seen_won or held.won_at is None)
    )
    return not (same_flick or blocker or _pushed(state, figure.id, run))


def _pushed(state: PlayState, number: int, run: Run | None) -> bool:
    """Whether the figure moves only because another figure, or the ball on this stroke, ran into it."""
    last = state.deflection
    met = last is not None and last.figure is not None and number in (last.figure.id, *last.earlier)
    keeper = (
        last is not None and last.figure is not None and last.figure.role is Role.KEEPER and last.figure.id == number
    )
    stood = last is not None and last.figure is not None and last.figure.id == number and not last.moving
    flicked = run is not None and not (stood and last is not None and run.t < last.t and run.defending)
    return number in state.knocked or (met and not flicked and not keeper)


def _on_the_fly(state: PlayState, run: Run) -> bool:
    """Whether the figure was flicked before all had stopped, by a team that has surely lost the ball."""
    held = state.possession
    if held is None or held.won_at is None or not (held.sure or held.seen_won):
        return False
    return run.t <= held.won_at + (AT_ONCE_S if run.rolling else 0.0)


def _neutral(figure: Figure, stroke: Stroke | None) -> bool:
    """Whether the figure is lying, and so neutral, unless it fell during this movement of the ball (2.3.7, 6.1.3)."""
    earlier = find(stroke.at_rest, figure.id) if stroke else None
    return figure.lying and (earlier is None or earlier.lying)


def _struck(
    state: PlayState, touch: Touch, position: Position, number: int | None, figure: Figure | None, run: Run | None
) -> PlayState:
    """Record a new stroke, with every doubt about it."""
    ball, teams, possession = touch.place, teams_of(figure, state.attacker), state.possession
    if run and figure and figure.role is Role.SPARE:  # where it came from shows whether it is one
        teams = run.teams
    if touch.figure is None and run and run.defending:  # the attacker's own flick may have been hidden
        teams = teams_of(None, state.attacker)
    if state.ball and state.resting and apart(state.ball.place, ball) < SAME_PLACE_MM:
        ball = min(ball, state.ball.place, key=lambda place: place.sigma)
    doubtful = state.stroke is not None and not state.resting and not run
    maybe_not_struck = doubtful or (not state.resting and touch.probability < IMPLIED_FLICK)
    by_keeper = figure is not None and figure.role is Role.KEEPER
    by_defender = possession is not None and possession.team not in teams and not by_keeper
    owed = run.block if run else possession is not None and possession.block_owed
    shot = state.stroke if by_keeper and not state.resting else None
    stroke = Stroke(
        touch.t,
        teams,
        (ball, *state.stroke.balls[-1:]) if maybe_not_struck and state.stroke else (ball,),
        number,
        (run.origin,) if run else _origins(state.position, position, figure),
        position,
        state.stroke.at_rest if state.stroke and not state.resting else position,
        run,
        (*state.set_pieces, *[Restart.FREE_FLICK] * _maybe_set_unseen(state)),
        maybe_block=by_defender and owed and _surely_the_others(state, touch, position),
        disputed=not by_keeper
        and (_disputed(state, touch, teams, run) or _maybe_stopped_first(state, position, teams)),
        by_keeper=by_keeper,
        doubtful=doubtful,
        inferred=not touch.seen and not run,
        maybe_by_hand=_maybe_by_hand(state, touch, run),
        timed=touch.seen,
        probability=1.0 if state.resting else touch.probability,  # nothing else moves a resting ball
        parried=shot and (shot.parried or shot),
        took=state.taken if state.stroke is None else None,
        possession_before=possession,
        spell_before=state.spell,
    )
    if run and run.defending and not stroke.maybe_block:  # 6.1.2: it has become an attack
        state = state.with_run(replace(state.run_of(run.figure) or run, reached_ball=True, defending=False))
    return replace(state, stroke=stroke, maybe_replayed=False, deflection=None, saved=False, set_pieces=(None,))


def _maybe_a_restart(state: PlayState, touch: Touch, run: Run | None, context: MatchContext) -> PlayState:
    """Allow for a restart whose set-up was missed, if the striker came from outside the lines, as only a taker may."""
    if state.set_pieces != (None,) or not (run and state.resting and surely_outside(run.origin, context)):
        return state
    return replace(state, set_pieces=(None, *restarts_from(touch.place, context)))


def _maybe_by_hand(state: PlayState, touch: Touch, run: Run | None) -> bool:
    """Whether what looks like a stroke may be a hand that moves the ball."""
    if touch.figure is None and run is None and touch.probability < EVEN_CHANCE:
        return True
    return _sanction_due(state, touch.t) and not (touch.seen and run and run.seen)


def _sanction_due(state: PlayState, t: float) -> bool:
    """Whether hands may now be putting things back, or setting the ball, for an offence."""
    lately = state.lapsed is not None and t - state.lapsed.call.t < SETTING_S
    return state.offence.over if state.offence else lately


def _maybe_set_unseen(state: PlayState) -> bool:
    """Whether a hand may have set the ball for the free-flick of the last offence while it was hidden."""
    offence, last = state.offence or state.lapsed, state.stroke
    if offence is None or not state.resting or state.set_pieces != (None,):
        return False
    moved_unseen = last is not None and (last.inferred or last.maybe_by_hand) and last.t - offence.call.t < SETTING_S
    return moved_unseen or (offence is state.offence and offence.call.t + FETCHED_S < state.ball_hidden_at)


def _surely_the_others(state: PlayState, touch: Touch, position: Position) -> bool:
    """Whether the attacker is seen to have kept the ball. A flick of theirs under a hand is presumed to have missed."""
    held = state.possession
    if held is None or held.presumed or not touch.seen or (state.stroke and not state.stroke.timed):
        return False
    hidden = (f for f in position.figures if f.team is held.team and not f.seen)
    return held.sure and all(apart(f.outline, touch.place) > REACH_MM for f in hidden)


def _disputed(state: PlayState, touch: Touch, teams: tuple[Team, ...], run: Run | None) -> bool:
    """Whether the striker's team may not have had possession when it played the ball."""
    held = state.possession
    if held is None or len(teams) > 1:
        return False
    last = state.stroke  # a hidden stroke is presumed lawful once the ball has stopped
    earlier_doubt = last and last.disputed and (not state.resting or (last.timed and touch.t - last.t < AT_ONCE_S))
    if earlier_doubt or (run and (run.through or any(h.moving for h in run.hits))):
        return True
    offence = state.offence if state.offence and not (held.sure or state.offence.unsanctioned) else None
    if offence and offence.offender in teams and held.by_miss and touch.t - offence.call.t < AT_ONCE_S:
        return True
    just_changed = held.won_at is not None and (run.t if run else touch.t) < held.won_at + AT_ONCE_S
    if held.team not in teams:
        return held.sure or held.presumed or just_changed or bool(run and (run.rolling or run.sure or not run.alone))
    if held.presumed and run and not run.alone:  # nobody plays on while an onside flick slides, so it may be a miss
        return True
    if not (held.sure or state.resting):  # the players cannot have settled it yet
        return True
    if last and any(each.missed and each.teams == teams and each.t > last.t for each in state.runs):
        return True
    flicks = (each for each in state.runs if each.seen or (each.probability > LIKELY_FLICK and not each.implied))
    earlier = [each for each in flicks if _attempt(state, each) and run and each.t < run.t]
    return (just_changed and not held.sure) or any(approach(each, touch) is not Approach.BRUSHED for each in earlier)


def _maybe_stopped_first(state: PlayState, position: Position, teams: tuple[Team, ...]) -> bool:
    """Whether a rolling ball was struck against an opponent, which may have met it a moment before (5.1.2c)."""
    ball, opponents = position.ball, (each for each in position.figures if each.team not in teams and not each.lying)
    if state.resting or ball is None:
        return False
    return any(
        apart(each.outline, ball.outline) < each.outline.radius + ball.outline.radius + AGAINST_MM for each in opponents
    )


def _origins(earlier: Position | None, now: Position, figure: Figure | None) -> tuple[Outline, ...]:
    """Return where a figure whose flick was missed last stood. For a new id, list each team-mate that has gone."""
    if figure is None or earlier is None:
        return ()
    if figure.role is Role.KEEPER:
        return (figure.outline,)
    staying = {each.id for each in now.figures if each.seen}
    same = find(earlier, figure.id)
    gone = [same] if same else [f for f in earlier.figures if f.team is figure.team and f.id not in staying]
    return tuple(replace(each.outline, sigma=UNSEEN_START_SIGMA_MM) for each in gone)
