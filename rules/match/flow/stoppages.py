"""Rule 1.4.1: "Stop" and "Play", which also stop and start the clock."""

from __future__ import annotations

from rules.match.flow.periods import length_s
from rules.match.flow.state import Clock, MatchState, Stage, Stoppage
from rules.match.offences.charging import Breach, charge, undo_stroke
from rules.match.play.dead_ball import stopped
from rules.match.state import Phase, Stroke
from rules.values.calls import Period, Query, Restart
from rules.values.copying import replace
from rules.values.events import Play, SetClock, Stop
from rules.values.refusals import Reason, require

TAKEN_EARLY: dict[Restart | None, str] = {Restart.FLICK_IN: "13.2.8", Restart.CORNER_FLICK: "15.2.6"}


def stop(match: MatchState, tap: Stop) -> MatchState:
    require(match.stage is Stage.PLAYING, Reason.NOT_IN_PLAY)
    require(match.period is not Period.SHOOT_OUT, Reason.SHOOT_OUT)
    require(match.stoppage is None or (tap.suspend and not match.stoppage.suspended), Reason.CLOCK_STOPPED)
    return replace(match, stoppage=Stoppage(match.now, tap.suspend), clock=match.clock.stopped(match.now), timer=None)


def play(match: MatchState, tap: Play) -> MatchState:
    require(match.stage is Stage.PLAYING, Reason.NOT_IN_PLAY)
    require(match.stoppage, Reason.CLOCK_RUNNING)
    if match.stoppage and match.stoppage.suspended:  # anything may have been moved meanwhile
        set_pieces = match.play.set_pieces
        match = replace(match, play=replace(stopped(match.play, Phase.READY), ball=None, set_pieces=set_pieces))
    return _resumed(match, match.now)


def played_early(match: MatchState, stroke: Stroke) -> MatchState:
    """Restart the clock on a stroke during a stoppage, and refer it as an offence (6.2.8, 6.2.12).

    It is only referred because the referee may have said "Play" without a tap.
    """
    if match.stoppage is None or stroke.flicked_at < match.stoppage.t:
        return match
    restart = stroke.took.restart if stroke.took else None
    rule, team = TAKEN_EARLY.get(restart, "1.4.1"), stroke.teams[0]
    breach = Breach(
        stroke.t, rule, team, stroke.balls[0], stroke.figure, Query.CONSENT, undo_stroke(stroke), retake=restart
    )
    return _resumed(match, stroke.flicked_at).with_play(charge(match.play, match.context, breach))


def set_clock(match: MatchState, tap: SetClock) -> MatchState:
    """Set the time played. This also reopens a period that ran out because a stoppage was not tapped."""
    require(not match.loser, Reason.MATCH_OVER)
    require(match.period in (Period.FIRST_HALF, Period.SECOND_HALF, Period.SUDDEN_DEATH), Reason.NOT_IN_PLAY)
    require(not any(goal.counted and goal.period is Period.SUDDEN_DEATH for goal in match.goals), Reason.MATCH_OVER)
    require(0 <= tap.played_s < (length_s(match) or float("inf")), Reason.OUT_OF_RANGE)
    clock = Clock(tap.played_s, None if match.stoppage else match.now)
    return replace(match, clock=clock, extra_flicks=None).at_stage(Stage.PLAYING)


def _resumed(match: MatchState, t: float) -> MatchState:
    return replace(match, stoppage=None, clock=Clock(match.clock.played_s, t))
