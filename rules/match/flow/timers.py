"""The seconds allowed in a shoot-out, and for a penalty-flick."""

from __future__ import annotations

from rules.match.flow.shoot_out import shooter
from rules.match.flow.state import FACT_LAG_S, MatchState, Stage, Timer
from rules.match.offences.charging import Breach, build_offence, open_offence
from rules.values.calls import Period, Query, Restart
from rules.values.copying import replace
from rules.values.events import Countdown, Cue
from rules.values.refusals import Reason, require

SECONDS = {Countdown.SHOOTER: 10.0, Countdown.KEEPER: 10.0, Countdown.SHOOT: 5.0}
CLAUSES = {Countdown.SHOOTER: "16.2.2", Countdown.KEEPER: "16.2.6", Countdown.SHOOT: "16.2.8"}


def cue(match: MatchState, tap: Cue) -> MatchState:
    """Start a timer, in place of any that is running (16.2.7)."""
    due = match.play.due
    penalty = due is not None and due.restart is Restart.PENALTY_FLICK and tap.countdown is Countdown.SHOOT
    require(match.stage is not Stage.BREAK and (match.period is Period.SHOOT_OUT or penalty), Reason.NO_SHOT_DUE)
    return replace(match, timer=Timer(tap.countdown, match.now + SECONDS[tap.countdown]))


def time_passed(match: MatchState) -> MatchState:
    """Call the offence when a timer runs out. It is sure only for a shoot-out shot whose ball is seen to lie still."""
    timer, play = match.timer, match.play
    if timer is None or match.now < timer.until + FACT_LAG_S * (timer.countdown is Countdown.SHOOT):
        return match
    match = replace(match, timer=None)
    if match.period is Period.SHOOT_OUT:
        attacker, rule = shooter(match), CLAUSES[timer.countdown]
    elif play.due and play.due.team and play.due.restart is Restart.PENALTY_FLICK:
        attacker, rule = play.due.team, "11.2.5"
    else:
        return match
    team = attacker.opponent if timer.countdown is Countdown.KEEPER else attacker
    sure = timer.countdown is Countdown.SHOOT and play.resting and not play.runs and rule != "11.2.5"
    breach = Breach(timer.until, rule, team, match.ball, query=None if sure else Query.TIMER)
    offence = replace(build_offence(play, match.context, breach, attacker), over=True)
    return match.with_play(open_offence(replace(play, offence=None), offence))
