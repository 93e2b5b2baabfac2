"""Makes the one call for a ball that leaves play. It is sure only if every possible case gives the same ruling."""

from __future__ import annotations

from math import copysign

from rules.conditions.gaps import (
    nearer_end,
    outside_boundary,
    over_goal_line,
    over_touchline,
)
from rules.conditions.in_goal import in_goal
from rules.conditions.shootable import shootable
from rules.match.cases import first_doubt
from rules.match.context import MatchContext
from rules.match.play import obscured
from rules.match.play.ball_path import UNDER_THE_HAND_MM
from rules.match.play.dead_ball import (
    AT_THE_SPOT_MM,
    FETCHED_S,
    maybe_in_play,
    played_since_lost,
    surely_outside,
    went_out,
)
from rules.match.play.exits import ALONG_THE_LINE_MM, exits, heading_for, unseen_exits
from rules.match.play.rulings import BallExit, ExitLine, LastTouch, OutRuling, ruling
from rules.match.play.strokes import REACH_S, TIMING_S
from rules.match.state import IMPLIED_FLICK, BallOutCalls, Phase, PlayState, Stroke
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.values.calls import Call, Kind, Query, Restart
from rules.values.copying import replace
from rules.values.facts import Crossing, PickedUp, Placed, Rest, Roll
from rules.values.judgement import RULED_OUT, Verdict
from rules.values.pitch import End, Side
from rules.values.position import Outline

CHIP_SIGMAS = 10.0  # how much further out a chip may look. A `Roll`'s sigma seldom allows for more than a skip
UNHEARD_S = 5.0  # a shot this soon after an offence may have come before the call was heard
FLICKS_IN_PLAY = 2  # more than the positional flicks before a flick-in or a free-flick
AFTER_A_BALL_OUT = (Restart.FLICK_IN, Restart.GOAL_FLICK, Restart.CORNER_FLICK)
STROKE_IN_DOUBT = (Query.UNSEEN, Query.SET_PIECE, Query.BLOCK_FLICK, Query.OFFENCE, Query.HIDDEN)
QUERIES = {  # by the field of a BallExit that is in doubt
    "into_goal": Query.GOAL_MOUTH,
    "attacker": Query.STRIKER,
    "last": Query.LAST_TOUCH,
    "shootable": Query.SHOT,
    "from_far_half": Query.SHOT,
    "forced": Query.FORCING,
    "active_save": Query.KEEPER,
    "off_far_frame": Query.HIDDEN,
    "set_piece": Query.SET_PIECE,
    "offended": Query.OFFENCE,
    "wronged": Query.OFFENCE,
    "saved": Query.KEEPER,
    "barred": Query.CONSENT,
}


def crossed(state: PlayState, crossing: Crossing, context: MatchContext, unsure: Query = Query.LINE) -> PlayState:
    """Stop play (4.3.2) and make the call. With an offence open, also work out the call for if it is dismissed."""
    call, offence = _call(state, crossing, context, unsure), state.offence
    if offence:
        released = _call(replace(state, offence=None), crossing, context, unsure)
        if offence.silent and call != released:  # the call depends on the offence, so announce that after all
            state, offence = state.calling(offence.call), replace(offence, silent=False)
        if call != released and state.inferred_at > offence.call.t:  # a hidden stroke would have waived it (4.3.7)
            call = replace(call, query=call.query or Query.HIDDEN)
        offence = replace(offence, way_out=BallOutCalls(call, released))
    state = replace(state, offence=offence, maybe_goal=_maybe_goal(state, crossing, call, context))
    return went_out(state, call, context).calling(call)


def _maybe_goal(state: PlayState, crossing: Crossing, call: Call, context: MatchContext) -> bool:
    if crossing.into_goal is Verdict.NO:
        return False
    if state.skipped or call.query in STROKE_IN_DOUBT:
        return True
    stroke = _stroke(state, crossing, context)
    ways_out = [
        *exits(state, stroke, crossing, context),
        *(way for _, way in unseen_exits(state, stroke, crossing, context)),
    ]
    return any(ruling(way_out).kind is Kind.GOAL for way_out in ways_out)


def _stroke(state: PlayState, crossing: Crossing, context: MatchContext) -> Stroke:
    return state.stroke or Stroke(crossing.t, heading_for(state, crossing, context), ())


def _call(state: PlayState, crossing: Crossing, context: MatchContext, unsure: Query) -> Call:
    """Rule on the likeliest case, and refer the call if any other case would be ruled differently."""
    stroke = _stroke(state, crossing, context)
    likeliest, *others = exits(state, stroke, crossing, context)
    ruled = ruling(likeliest)
    rivals = [other for other in others if ruling(other).differs_from(ruled)]
    if crossing.across is not Verdict.YES:
        query: Query | None = unsure
    elif _by_the_corner(crossing.place, context) or _lifted_past_the_corner(state, crossing, context):
        query = Query.LINE
    elif state.deflection and state.deflection.unexplained and not (likeliest.into_goal and ruled.rule == "7.1.1"):
        query = Query.LAST_TOUCH
    elif rivals:
        differences = min(([n for n in QUERIES if getattr(likeliest, n) != getattr(r, n)] for r in rivals), key=len)
        query = QUERIES[differences[0]]
        query = Query.ENDS if query is Query.STRIKER and len(stroke.teams) == 1 else query
    else:
        doubts = (
            doubt
            for doubt, other in unseen_exits(state, stroke, crossing, context)
            if ruling(other).differs_from(ruled)
        )
        query = _referees_choice(state, stroke, likeliest, ruled, context.ends_guessed) or next(doubts, None)
        query = query or first_doubt((Query.HIDDEN, obscured.before_leaving(state, crossing.t)))
    if query is Query.OFFENCE and not (state.offence or state.lapsed):  # there is none to settle, only a suspicion
        query = Query.HIDDEN
    at_goal = likeliest.way is ExitLine.DEFENDERS_LINE and likeliest.into_goal and bool(stroke.balls)
    at_goal = at_goal and likeliest.set_piece is not Restart.DIRECT_FREE_FLICK
    judgement = shootable(stroke.balls[0], context.pitch, context.readings) if at_goal else None
    if judgement and nearer_end(stroke.balls[0]) is not crossing.line:  # that is the other goal's shooting line
        judgement = RULED_OUT
    return Call(t=crossing.t, place=crossing.place, query=query, judgement=judgement, **ruled._asdict())


def _by_the_corner(ball: Outline, context: MatchContext) -> bool:
    """Whether the ball left so near a corner that it may have crossed the other line first."""
    pitch, readings = context.pitch, context.readings
    past_the_end = over_goal_line(ball, nearer_end(ball), pitch, readings)
    past_the_side = over_touchline(ball, Side.TOP if ball.y > 0 else Side.BOTTOM, pitch, readings)
    return min(past_the_end.high, past_the_side.high) > -ALONG_THE_LINE_MM


def _lifted_past_the_corner(state: PlayState, crossing: Crossing, context: MatchContext) -> bool:
    """Whether a ball that seems to leave at a shallow angle may be in the air, and reach the other line first."""
    if state.path is None or state.ball is None:
        return False
    start, ball, pitch = state.path.places[0], crossing.place, context.pitch
    along, across = ball.x - start.x, ball.y - start.y
    place, half_mm = ball.x, pitch.length_mm / 2
    if isinstance(crossing.line, End):
        along, across, place, half_mm = across, along, ball.y, pitch.width_mm / 2
    to_go_mm = half_mm + ball.radius - copysign(1, along) * place
    return to_go_mm * abs(across) < CHIP_SIGMAS * state.ball.place.sigma * abs(along)


def found_outside(state: PlayState, rest: Rest | PickedUp | Placed, context: MatchContext) -> PlayState:
    """Refer a live ball that is found out of play with no crossing seen, since it may have been carried there."""
    last, ball = state.ball, rest.place
    if last is None or not surely_outside(ball, context):
        return state
    if surely_outside(last.place, context) and (last.resting or not state.stroke):  # it was there when first seen
        return state
    flicks = [run.t for run in state.runs if state.attacker in run.teams and run.t > last.t]
    return _left_unseen(state, min(flicks, default=rest.t if last.resting else last.t), ball, context)


def found_set(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Refer a live ball that was out of sight for long enough to be fetched, and is next seen set for a restart."""
    ball, stroke = state.ball, state.stroke
    if ball is None or stroke is None or state.offence or not _set_for_a_restart(rest.place, context):
        return state
    samples = (ball,) if ball.resting else (*state.trail, ball)
    last = next((each for each in reversed(samples) if apart(each.place, rest.place) > AT_THE_SPOT_MM), None)
    if last is None:
        return state
    t, arrived = last.t, min((each.t for each in samples if each.t > last.t), default=rest.t)
    if last.resting or (stroke.inferred and last.t == stroke.t):  # only a flick shows that it was played, and when
        attacks = (run.t for run in state.finished if not (run.defending or run.reached_ball))
        t = max((at for at in attacks if rest.t - at < UNHEARD_S), default=arrived)
    return _left_unseen(state, t, rest.place, context) if arrived - t > FETCHED_S else state


def _set_for_a_restart(ball: Outline, context: MatchContext) -> bool:
    return any(PROCEDURES[restart].suits(ball, context.pitch) for restart in AFTER_A_BALL_OUT)


def rolled_while_lost(state: PlayState, roll: Roll, context: MatchContext) -> PlayState:
    """Note a lost ball that rolls out of play, and refer it if it rolls back. Until then, it may yet end in the net."""
    if state.lost is None or state.phase is not Phase.DEAD:
        return state
    if surely_outside(roll.place, context):
        return replace(state, lost=state.lost._replace(outside=roll.place))
    return turned_up(state, roll, context) if state.lost.outside else state


def crossed_while_lost(state: PlayState, crossing: Crossing, context: MatchContext) -> PlayState:
    """Refer a ball that leaves play after it only seemed to be picked up."""
    if not maybe_in_play(state):
        return state
    return crossed(state, replace(crossing, seen=False, across=Verdict.CLOSE), context, unsure=Query.UNSEEN)


def crossed_while_ready(state: PlayState, crossing: Crossing, context: MatchContext) -> PlayState:
    """Refer a ball that was put down on the pitch, and leaves it with no striker seen.

    While a restart or a back is being set up, it has more likely been rolled aside, unless it goes in from its spot.
    """
    on_the_pitch = state.ball is not None and not surely_outside(state.ball.place, context)
    on_its_spot, setting_up = state.due is None or state.due.ball_set, state.due or state.offence
    rolled_aside = not on_its_spot or (setting_up and crossing.into_goal is Verdict.NO)
    if state.phase is not Phase.READY or not on_the_pitch or rolled_aside:
        return state
    return crossed(state, replace(crossing, seen=False, across=Verdict.CLOSE), context, unsure=Query.UNSEEN)


def turned_up(state: PlayState, rest: Rest | Placed | Roll, context: MatchContext) -> PlayState:
    """Refer a ball that went out of sight in play, and is next seen out of play or set for a restart."""
    if state.lost is None:
        return state
    (t, lost_at, picked_up, live, was_out), state = state.lost, replace(state, lost=None)
    ball = was_out if was_out and not surely_outside(rest.place, context) else rest.place
    outside = surely_outside(ball, context)
    unmoved = apart(lost_at, ball) < AT_THE_SPOT_MM and not outside
    if played_since_lost(state) or surely_outside(lost_at, context) or unmoved:
        return state
    not_in_goal = in_goal(ball, context.pitch, context.readings).verdict is Verdict.NO
    if state.due or (not_in_goal if state.offence else not live):
        # It may only have been put aside for a restart, unless play seems to have gone on.
        since = [run for run in (*state.finished, *state.runs) if run.t > t - REACH_S]
        on_a_line = state.due is not None and state.due.restart in AFTER_A_BALL_OUT  # so a hand may nudge it over
        just_out = not on_a_line and outside_boundary(ball, context.pitch, context.readings).mm < AT_THE_SPOT_MM
        flicked_at = any(run.t < t + TIMING_S and apart(run.origin, lost_at) < UNDER_THE_HAND_MM for run in since)
        played = state.due is None or just_out or flicked_at or len(since) > FLICKS_IN_PLAY * not_in_goal
        left_at = max([t, *(run.t for run in since)])
        return _left_unseen(state, left_at, ball, context) if played and outside and not picked_up else state
    played_on = outside and any(run.t > t for run in (*state.finished, *state.runs))  # so it was struck, not lifted
    # A ball that rolls over the line beside a hand looks as if that hand took it.
    at_the_line = outside and outside_boundary(lost_at, context.pitch, context.readings).mm > -AT_THE_SPOT_MM
    if not_in_goal and ((picked_up and not (played_on or at_the_line)) or (not outside and rest.t - t < FETCHED_S)):
        return state
    return _left_unseen(state, t, ball, context) if outside or _set_for_a_restart(ball, context) else state


def _left_unseen(state: PlayState, t: float, ball: Outline, context: MatchContext) -> PlayState:
    pitch, readings = context.pitch, context.readings
    end, side = nearer_end(ball), Side.TOP if ball.y > 0 else Side.BOTTOM
    past_the_end = over_goal_line(ball, end, pitch, readings).mm > over_touchline(ball, side, pitch, readings).mm
    line, into_goal = end if past_the_end else side, in_goal(ball, pitch, readings).verdict
    crossing = Crossing(t=t, place=ball, seen=False, line=line, across=Verdict.CLOSE, into_goal=into_goal)
    return crossed(state, crossing, context, unsure=Query.UNSEEN)


def _scrambled(stroke: Stroke) -> bool:
    """Whether both teams played the rolling ball with possession in doubt, so that either may have offended."""
    held, spell, run = stroke.possession_before, stroke.spell_before, stroke.run
    after_the_others = spell is not None and spell.team not in stroke.teams and not spell.sure
    return stroke.disputed and after_the_others and bool(held and not held.sure) and bool(run and not run.alone)


def _referees_choice(
    state: PlayState, stroke: Stroke, way_out: BallExit, ruled: OutRuling, ends_guessed: bool
) -> Query | None:
    """Return a query if the rules leave the outcome to a player or the referee, even when everything was seen."""
    scorer = ruled.team if ruled.kind is Kind.GOAL else None
    lapsed = state.lapsed
    unheard = lapsed and lapsed.call.query is None and stroke.t - lapsed.call.t < UNHEARD_S
    recent = (state.offence, *state.offence.held) if state.offence else (lapsed,) if lapsed and unheard else ()
    skipped, held = state.skipped.due.restart if state.skipped else None, state.possession
    # The rules do not say what a ball can still win for a side that has since lost it by a miss.
    lost = held is not None and held.by_miss and held.team is not way_out.attacker
    blocked = way_out.last is LastTouch.BLOCKER and ruled.rule not in ("7.1.1", "4.3.4")
    gains = ruled.team is way_out.attacker and ruled.kind is not Kind.NO_GOAL
    irregular_shot = ruled.kind is Kind.NO_GOAL and ruled.taker is not way_out.attacker  # 4.3.5 may make it a goal
    played_on = state.offence is not None and stroke.flicked_at > state.offence.call.t  # 4.3.7 may have waived it
    backwards = way_out.way is ExitLine.ATTACKERS_LINE  # which is how a shot by the other team would look
    return first_doubt(
        (Query.BLOCK_FLICK, stroke.maybe_block or blocked),
        (Query.OFFENCE, any(each.stops_play and each.offender is scorer is each.attacker for each in recent)),
        (
            Query.OFFENCE,
            way_out.wronged and (way_out.offended or irregular_shot or (played_on and ruled.rule == "4.3.3")),
        ),
        (Query.POSSESSION, (gains and (stroke.disputed or lost)) or (scorer and stroke.disputed) or _scrambled(stroke)),
        (Query.HIDDEN, scorer is way_out.attacker and scorer in state.suspected_flicks),
        (Query.HIDDEN, irregular_shot and (way_out.attacker.opponent in state.suspected or not stroke.timed)),
        (Query.STRIKER, stroke.probability < IMPLIED_FLICK or (backwards and not stroke.timed)),
        (Query.ENDS, ends_guessed and ruled.rule == "7.3.1"),  # an own goal is how a goal looks from the wrong end
        (Query.COUNT, stroke.maybe_fourth and gains),
        (Query.SET_PIECE, stroke.maybe_taker_again and gains),
        (Query.SET_PIECE, ruled.rule == "15.1.2" and ruled.kind is Kind.NO_GOAL),
        (Query.NO_KICK_OFF if skipped is Restart.KICK_OFF else Query.RESTART, skipped),
    )
