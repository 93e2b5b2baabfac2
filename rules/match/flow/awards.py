"""Decisions that the referee makes unprompted. They are enough to run a match with no camera."""

from __future__ import annotations

from rules.match.flow import goals, settling, shoot_out
from rules.match.flow.state import CENTRE, MatchState, Stage
from rules.match.offences.charging import Breach, build_offence, undo_flick
from rules.match.offences.costs import COSTS, FREE_FLICK
from rules.match.offences.too_many import fielded, nearest
from rules.match.play.dead_ball import awarded
from rules.match.play.flick_counts import with_spell_of
from rules.match.state import BallOutCalls, PlayState, Possession
from rules.placing.distance import distance_targets
from rules.placing.strays import fallen_target
from rules.restarts import PROCEDURES
from rules.restarts.procedure import ball_at
from rules.values.calls import ANY_BACK, Call, Period, Restart, Sanction
from rules.values.copying import replace
from rules.values.events import (
    AskDistance,
    AwardBack,
    AwardGoal,
    AwardRestart,
    FellOff,
    Missed,
    Penalise,
    Point,
    SetMode,
    SetPossession,
    SetScope,
)
from rules.values.placings import Target
from rules.values.position import FIELD_FIGURES, Outline, Team
from rules.values.refusals import Reason, require

SURROUND_MM = 300.0
RESTORING = (Sanction.BACK, Sanction.BACK_AND_CHANGE, Sanction.FLY_BACK, Sanction.RETAKE)
FREE_FLICKS = (Restart.FREE_FLICK, Restart.DIRECT_FREE_FLICK)
FAULTY_FLICK = "1.1.1"  # its sanction is a plain back, after which the offended team has the ball


def set_possession(match: MatchState, tap: SetPossession) -> MatchState:
    _require_play(match)
    play = replace(match.play, offence=None, lapsed=None, skipped=None)
    if play.due:
        return settling.restart_given_to(replace(match, play=play), tap.team)
    play = with_spell_of(play, tap.team)
    owed = play.possession is not None and play.possession.team is tap.team and play.possession.block_owed
    return replace(match, play=replace(play, possession=Possession(tap.team, block_owed=owed)))


def award_goal(match: MatchState, tap: AwardGoal) -> MatchState:
    """Give a goal. If the camera has just proposed the same goal, confirm that one instead of adding a second."""
    if match.period is Period.SHOOT_OUT:
        return _shot(match, tap.team, scored=True)
    _require_begun(match)
    won = any(goal.counted and goal.period is Period.SUDDEN_DEATH for goal in match.goals)
    require(not won, Reason.MATCH_OVER)
    match = replace(match, play=replace(match.play, offence=None, lapsed=None))
    proposed = goals.find_goal(match, match.before_kick_off.id) if match.before_kick_off else None
    if proposed and not proposed.counted and proposed.call.team is tap.team and match.strokes <= goals.IDLE_STROKES:
        return goals.counted(match, proposed)
    t = match.now
    while goals.find_goal(match, goals.goal_call(t, tap.team).id):  # two taps in one instant are two goals
        t += 0.001
    return goals.given(match, goals.goal_call(t, tap.team))


def missed(match: MatchState, tap: Missed) -> MatchState:
    require(match.period is Period.SHOOT_OUT, Reason.NO_SHOT_DUE)
    return _shot(match, tap.team, scored=False)


def award_restart(match: MatchState, tap: AwardRestart) -> MatchState:
    _require_play(match)
    play = replace(match.play, offence=None, lapsed=None)
    place = _place_in_play(match) if tap.restart in FREE_FLICKS and not tap.near else _place(match, tap.near)
    play = awarded(play, match.now, tap.restart, tap.team, place, match.context)
    return replace(match, play=play, before_kick_off=None, strokes=int(tap.restart is not Restart.KICK_OFF))


def award_back(match: MatchState, tap: AwardBack) -> MatchState:
    require(match.period is not Period.SHOOT_OUT, Reason.SHOOT_OUT)
    return penalise(match, Penalise(tap.t, tap.team.opponent, FAULTY_FLICK), cited=ANY_BACK)


def penalise(match: MatchState, tap: Penalise, cited: str | None = None) -> MatchState:
    """Sanction an offence that the referee saw. This is also allowed just after the time signal (3.2.1).

    The call cites the offence's own clause, unless another is `cited`.
    """
    _require_begun(match)
    require(tap.rule in COSTS, Reason.NO_SUCH_OFFENCE)
    shooting_out, play, context = match.period is Period.SHOOT_OUT, match.play, match.context
    require(shooting_out or not tap.rule.startswith("16."), Reason.NO_SHOT_DUE)
    took = play.stroke.took if play.stroke else None
    retake = (
        took.restart if took else play.due.restart if play.due and tap.rule in ("4.2.5", "11.2.4", "15.2.6") else None
    )
    corner = took or play.due if tap.rule == "15.2.6" and not tap.at else None  # a repeat is taken from the corner
    in_play = FREE_FLICK in COSTS[tap.rule].attacker and not tap.at
    place = corner.spot if corner else _place_in_play(match) if in_play else _place(match, tap.at)
    breach = Breach(match.now, tap.rule, tap.team, place, retake=None if shooting_out else retake)
    attacker = _attacker(play, tap.team)
    offence = build_offence(play, context, breach, attacker)
    call = replace(offence.call, query=None, rule=cited or tap.rule)
    restore = tuple(replace(each, rule=call.rule) for each in _moved(match, call, tap.team, attacker))
    # A ball that was knocked into the goal during a break was never called, and advantage must not make it count.
    called = play.way_out if play.way_out and (context.judging or goals.find_goal(match, play.way_out.id)) else None
    way_out = BallOutCalls(called, called) if called else None
    offence = replace(offence, call=call, restore=restore, over=True, way_out=way_out, silent=False)
    match = match.calling(call)
    return settling.waive(match, offence) if tap.advantage else settling.uphold(match, offence)


def ask_distance(match: MatchState, tap: AskDistance) -> MatchState:
    """Give targets to defenders too near a restart. They move only on request (2.4.1, 10.2.6, 13.2.7, 15.2.5)."""
    due, context = match.play.due, match.context
    require(context.judging and due and PROCEDURES[due.restart].distance, Reason.NO_DISTANCE)
    assert due
    scene = context.scene(context.sides.label(tap.position))
    ball = scene.ball if scene.ball and due.ball_set else due.spot
    taker = next(filter(None, (scene.taker(team, ball) for team in Team)), None)
    takers = due.team or (taker.team if taker else None)
    require(takers, Reason.NO_DISTANCE)
    assert takers
    kept = tuple(target for target in match.play.targets if not target.rule.startswith("2.4."))
    return replace(match, play=replace(match.play, targets=(*kept, *distance_targets(scene, ball, takers.opponent))))


def fell_off(match: MatchState, tap: FellOff) -> MatchState:
    _require_play(match)
    target = fallen_target(tap.team, tap.side, match.context.pitch)
    kept = tuple(each for each in match.play.targets if each != target)
    return replace(match, play=replace(match.play, targets=(*kept, target)))


def set_mode(match: MatchState, tap: SetMode) -> MatchState:
    return replace(match, terms=replace(match.terms, mode=tap.mode))


def set_scope(match: MatchState, tap: SetScope) -> MatchState:
    return replace(match, context=replace(match.context, scope=tap.scope))


def _require_begun(match: MatchState) -> None:
    require(not match.loser, Reason.MATCH_OVER)
    require(match.period is not Period.WARM_UP, Reason.NOT_IN_PLAY)


def _require_play(match: MatchState) -> None:
    require(match.period is not Period.SHOOT_OUT, Reason.SHOOT_OUT)
    require(match.stage is not Stage.BREAK, Reason.NOT_IN_PLAY)


def _place(match: MatchState, point: Point | None) -> Outline:
    if point is None:
        return match.play.way_out.place if match.play.way_out else match.ball
    pitch, (x, y) = match.context.pitch, point
    on_the_table = abs(x) < pitch.length_mm / 2 + SURROUND_MM and abs(y) < pitch.width_mm / 2 + SURROUND_MM
    require(on_the_table, Reason.OUT_OF_RANGE)
    return ball_at(x, y)


def _place_in_play(match: MatchState) -> Outline:
    """Return the place of a free-flick that was given none: where the ball is, or if it is out, was last played.

    The place where it went out, or the spot of the restart that is due, would put the free-flick on a line.
    """
    play = match.play
    if play.way_out:
        balls = (run.before.ball for run in reversed(play.finished) if run.reached_ball)
        return next((ball.outline for ball in balls if ball), CENTRE)
    unseen = not (play.ball or play.lifted_from)
    return CENTRE if unseen and play.due and play.due.restart not in FREE_FLICKS else match.ball


def _shot(match: MatchState, team: Team, scored: bool) -> MatchState:
    require(match.stage is Stage.PLAYING, Reason.MATCH_OVER)
    match = replace(match, play=replace(match.play, offence=None, lapsed=None))  # the next shot closes any open offence
    last = match.shots[-1] if match.shots else None
    if last and last.scored is None and last.team is team:
        return shoot_out.with_shots(match, (*match.shots[:-1], replace(last, scored=scored)))
    require(team is shoot_out.shooter(match) or not match.shots, Reason.NO_SHOT_DUE)
    return shoot_out.taken(
        replace(match, shot=None, tossed=match.tossed if last else team), match.now, team, scored, "16.1.4"
    )


def _attacker(play: PlayState, offender: Team) -> Team:
    """Return who was attacking at the offender's last flick. Possession may have changed before the tap."""
    run = next((run for run in reversed((*play.finished, *play.runs)) if offender in run.teams), None)
    if run and (play.due is None or play.way_out):
        return offender.opponent if run.defending else offender
    return play.attacker or offender


def _moved(match: MatchState, call: Call, offender: Team, attacker: Team) -> tuple[Target, ...]:
    """Return the targets for the pieces that this sanction puts back or removes."""
    play, context = match.play, match.context
    if call.sanction is Sanction.LOSE_FIGURES:
        count = len(fielded(play.position, offender, context)) if play.position else 0
        excess = max(count - FIELD_FIGURES + play.forfeited.count(offender), 1)
        return nearest(play.position, offender, match.ball, 2 * excess, context)
    if call.sanction not in RESTORING or call.restart:
        return ()
    replayed = call.sanction in (Sanction.FLY_BACK, Sanction.RETAKE) or call.rule == "8.1.13"
    targets: tuple[Target, ...] = ()
    for team in dict.fromkeys((offender, attacker) if replayed else (offender,)):
        if run := next((run for run in reversed((*play.finished, *play.runs)) if team in run.teams), None):
            struck = play.stroke.balls[0] if play.stroke and play.stroke.figure == run.figure else None
            ball = struck or (run.before.ball.outline if run.before.ball else None)
            wanted = run.reached_ball and not any(target.ball for target in targets)
            targets += undo_flick(run, ball if wanted else None)
    return targets
