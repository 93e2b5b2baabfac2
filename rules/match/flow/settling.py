"""Rules 4.3.3 to 4.3.6: an offence is upheld, waived for advantage, or dismissed."""

from __future__ import annotations

from rules.match.flow import goals, shoot_out
from rules.match.flow.state import MatchState
from rules.match.offences import sanctions
from rules.match.offences.charging import open_offence
from rules.match.play.dead_ball import AT_THE_SPOT_MM, awarded, given_aloud, went_out
from rules.match.play.rulings import THE_OTHER_WAY
from rules.match.state import Offence, Phase, PlayState
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.values.calls import Call, Kind, Period, Restart, Sanction
from rules.values.copying import replace
from rules.values.facts import Placed
from rules.values.position import Team
from rules.values.terms import Mode

PUT_BACK_MM = 10.0


def uphold(match: MatchState, offence: Offence) -> MatchState:
    """Carry out the offence's sanction, and cancel any goal that followed it."""
    call, team = offence.call, offence.offender
    if offence.way_out:  # play had stopped before the ball got there
        match = goals.cancelled(match, offence.way_out.called)
    match = replace(match, play=sanctions.upheld(match.play, offence, match.context))
    if match.period is Period.SHOOT_OUT:
        return _in_a_shoot_out(match, call, team)
    if call.sanction is Sanction.GOAL:
        return goals.given(match, goals.goal_call(call.t, team.opponent, call.rule))
    return replace(match, before_kick_off=call, strokes=0) if call.restart is Restart.KICK_OFF else match


def waive(match: MatchState, offence: Offence) -> MatchState:
    """Give advantage. If the ball has since left play, the offended team has the goal or the restart."""
    match = _unsanctioned(match, offence)
    play, offended = sanctions.waived(match.play, offence, match.context), offence.offender.opponent
    match, way_out = replace(match, play=play), offence.way_out.called if offence.way_out else None
    if way_out is None or match.period is Period.SHOOT_OUT:
        return match
    if way_out.kind is Kind.GOAL and way_out.team is offended:  # 4.3.5
        goal = goals.find_goal(match, way_out.id)
        return goals.counted(match, goal) if goal else goals.recorded(match, way_out, counted=True)
    if way_out.kind is Kind.GOAL:  # 4.3.4
        match = replace(goals.cancelled(match, way_out), before_kick_off=None)
        return replace(match, play=awarded(play, way_out.t, Restart.GOAL_FLICK, offended, way_out.place, match.context))
    return restart_given_to(match, offended) if play.due else match  # 4.3.3


def dismiss(match: MatchState, offence: Offence) -> MatchState:
    """Drop the offence, and release the goal, restart or next offence that was held behind it."""
    match = _unsanctioned(match, offence)
    play = replace(match.play, offence=None, lapsed=None)
    if offence.way_out and match.period is not Period.SHOOT_OUT:
        called, released = offence.way_out.called, offence.way_out.if_dismissed
        was = goals.find_goal(match, called.id)
        if called != released and not (was and was.counted):
            still_dead = play.way_out == called and play.phase is not Phase.LIVE
            play = _as_it_lies(went_out(play, released, match.context), play) if still_dead else play
            match = goals.recorded(goals.cancelled(replace(match, play=play), called).calling(released), released)
            play = match.play
        elif not was:
            match = goals.recorded(replace(match, play=play), called)
    if offence.held and offence is not match.play.lapsed:
        play = open_offence(play, replace(offence.held[0], held=offence.held[1:], over=offence.over))
    return match.with_play(play)


def uphold_in_auto(match: MatchState) -> MatchState:
    """In auto mode, uphold a sure offence once the move is over, unless the offended team has scored."""
    offence = match.play.offence
    if offence is None or not offence.over or offence.unsanctioned or offence.call.query:
        return match
    if match.terms.mode is not Mode.AUTO or offence.silent:
        return match
    way_out = offence.way_out.called if offence.way_out else None
    if way_out and way_out.kind is Kind.GOAL and way_out.team is not offence.offender:
        return replace(match, play=replace(match.play, offence=None))
    return _upheld_untapped(match, offence)


def uphold_if_carried_out(match: MatchState, placed: Placed) -> MatchState:
    """Uphold the offence if the players carry out its sanction, which shows that the referee gave it aloud."""
    offence, context = match.play.offence, match.context
    if offence is None or offence.unsanctioned:
        return match
    call = offence.call
    if call.restart and call.taker:
        spot = PROCEDURES[call.restart].spot(call.place, context.defended_by(call.taker), context.pitch)
        carried_out = placed.figure is None and apart(spot, placed.place) < AT_THE_SPOT_MM
    else:
        places = [t.place for t in offence.restore if t.place and t.figure == placed.figure]
        carried_out = call.kind is Kind.BACK and any(apart(place, placed.place) < PUT_BACK_MM for place in places)
    return _upheld_untapped(match, offence) if carried_out else match


def _upheld_untapped(match: MatchState, offence: Offence) -> MatchState:
    """Uphold with no tap. The restart is unsure if this was referred, or another offence could be chosen (4.3.9)."""
    match = uphold(match, offence)
    play = match.play
    if play.due and (offence.call.query or offence.held):
        return replace(match, play=replace(play, due=replace(play.due, sure=False)))
    return replace(match, play=given_aloud(play)) if offence.call.query else match


def restart_given_to(match: MatchState, team: Team) -> MatchState:
    """Give the due restart to this team. If it changes hands, a goal-flick becomes a corner-flick, and the reverse."""
    due = match.play.due
    assert due
    restart = due.restart if due.team in (team, None) else THE_OTHER_WAY.get(due.restart, due.restart)
    play = awarded(match.play, due.t, restart, team, due.spot, match.context)
    if restart is due.restart and play.due and restart is not Restart.PENALTY_FLICK:
        play = _as_it_lies(replace(play, due=replace(due, team=team, sure=True)), match.play)
        play = replace(play, set_pieces=(restart,)) if due.ball_set else play
    return replace(match, play=play)


def _as_it_lies(play: PlayState, before: PlayState) -> PlayState:
    return replace(play, ball=before.ball, phase=before.phase)


def _unsanctioned(match: MatchState, offence: Offence) -> MatchState:
    """Undo the sanction, if this offence has already been upheld."""
    before, play, call = offence.unsanctioned, match.play, offence.call
    if before is None:
        return match
    match = replace(match, play=replace(before, ball=play.ball, position=play.position, strays=play.strays))
    if match.period is Period.SHOOT_OUT:
        return shoot_out.with_shots(
            match, tuple(s for s in match.shots if (s.call.t, s.call.rule) != (call.t, call.rule))
        )
    return goals.cancelled(match, goals.goal_call(call.t, offence.offender.opponent, call.rule))


def _in_a_shoot_out(match: MatchState, call: Call, offender: Team) -> MatchState:
    match, shots = replace(match, play=replace(match.play, due=None, targets=())), match.shots
    spoiled = shots and shots[-1].team is not offender and not shots[-1].scored and call.rule != "16.2.6"
    if spoiled and call.sanction in (Sanction.RETAKE, Sanction.GOAL):
        match = shoot_out.with_shots(match, shots[:-1])
    if call.sanction not in (Sanction.GOAL, Sanction.MISS):
        return match
    team = offender.opponent if call.sanction is Sanction.GOAL else offender
    if team is not shoot_out.shooter(match) or shoot_out.winner(match.shots):
        return match
    return shoot_out.taken(replace(match, shot=None), call.t, team, call.sanction is Sanction.GOAL, call.rule)
