"""Rules 3 and 4.1: the periods, and which follows which."""

from __future__ import annotations

from rules.match.flow.state import CENTRE, FACT_LAG_S, Clock, MatchState, Stage
from rules.match.play.dead_ball import awarded, stopped
from rules.match.state import DueRestart, Phase, PlayState
from rules.values.calls import Call, Kind, Period, Restart
from rules.values.copying import replace
from rules.values.ends import Ends, EndsFrom
from rules.values.events import AllowFlicks, EndPeriod, SetEnds, StartPeriod, SwapEnds, Toss
from rules.values.position import Team
from rules.values.refusals import Reason, require
from rules.values.terms import Draw

ORDER = list(Period)
CLAUSES = {Period.SUDDEN_DEATH: "3.3.1", Period.SHOOT_OUT: "16.1.1"}
LONGEST_SHOT_S = 5.0
LONGEST_ALLOWANCE_S = 120.0  # for flicks that were allowed after the signal, and never made
MOST_EXTRA_FLICKS = 3


def length_s(match: MatchState) -> float | None:
    if match.period is Period.SUDDEN_DEATH:
        return match.terms.sudden_death_s
    return match.terms.half_s if match.period in (Period.FIRST_HALF, Period.SECOND_HALF) else None


def next_period(match: MatchState) -> Period | None:
    """Return the period that follows this one, or None if the match is over (3.3.1, 3.3.3, 3.3.4)."""
    if match.loser or match.period is Period.SHOOT_OUT:
        return None
    if ORDER.index(match.period) < ORDER.index(Period.SECOND_HALF):
        return Period.SECOND_HALF if match.period is Period.FIRST_HALF else Period.FIRST_HALF
    if match.score(Team.HOME) != match.score(Team.AWAY) or match.terms.draw is Draw.STANDS:
        return None
    sudden_death = match.period is Period.SECOND_HALF and match.terms.draw is Draw.SUDDEN_DEATH
    return Period.SUDDEN_DEATH if sudden_death else Period.SHOOT_OUT


def is_over(match: MatchState) -> bool:
    return match.stage is Stage.BREAK and next_period(match) is None


def kicks_off(match: MatchState, period: Period | None) -> Team | None:
    """Return who starts the period: as tossed (3.3.2, 16.1.3), or for the second half the other player (4.1.1)."""
    return match.tossed or (match.first.opponent if match.first and period is Period.SECOND_HALF else None)


def begun(match: MatchState, period: Period, t: float) -> MatchState:
    call = Call(t=t, kind=Kind.START, rule=CLAUSES.get(period, "3.1.1"), place=CENTRE, period=period)
    opening = match.period is Period.OPENING  # the play before a recording's first kick-off may have been warm-up
    match = replace(
        match,
        period=period,
        play=replace(
            match.play, offence=None, lapsed=None, keeper_fault=None, record=() if opening else match.play.record
        ),
        clock=Clock(0.0, None if period is Period.SHOOT_OUT else t),
        stoppage=None,
        extra_flicks=None,
        tossed=match.tossed if period is Period.SHOOT_OUT else None,
        kicked_off_from=None,
        before_kick_off=call,
        strokes=0,
        timer=None,
        goals=() if opening else match.goals,
        warm_up_until=t if opening else match.warm_up_until,
    )
    return match.at_stage(Stage.PLAYING).calling(call)


def signalled(match: MatchState, t: float) -> MatchState:
    """Give the time signal. The period closes later, once any shot on its way has been judged."""
    call = Call(t=t, kind=Kind.TIME, rule=CLAUSES.get(match.period, "3.1.1"), place=CENTRE, period=match.period)
    match = replace(match, clock=match.clock.stopped(t), signal=t, stoppage=None, extra_flicks=None, timer=None)
    match = replace(match, closed_from=match.kicked_off_from or match.context.sides.ends.home)
    return match.at_stage(Stage.CLOSING).calling(call)


def closed(match: MatchState) -> MatchState:
    return replace(match, extra_flicks=None).at_stage(Stage.BREAK)


def time_passed(match: MatchState) -> MatchState:
    """Give the time signal when this device's clock runs out (3.1.4), and close the period once play has stopped."""
    clock, now = match.clock, match.now
    if match.stage is Stage.PLAYING and clock.since is not None:
        length = length_s(match)
        if length is None or clock.played_s + now - clock.since < length:
            return match
        match = signalled(match, clock.since + max(length - clock.played_s, 0.0))
    if match.stage is not Stage.CLOSING:
        return match
    play = match.play
    waited_s = now - max(match.signal, play.stroke.t if play.stroke else match.signal)
    if match.extra_flicks:
        return closed(match) if waited_s > LONGEST_ALLOWANCE_S else match
    still = play.phase is not Phase.LIVE or (not play.runs and (play.resting or play.ball is None))
    return closed(match) if waited_s > (2 * FACT_LAG_S if still else LONGEST_SHOT_S) else match


def start(match: MatchState, tap: StartPeriod) -> MatchState:
    """Start the next period, or the one named: a team match may need one that this score would not (3.4.1, 3.4.6)."""
    require(not match.loser, Reason.MATCH_OVER)
    if tap.period is Period.WARM_UP:
        require(match.period is Period.FIRST_HALF, Reason.NOT_NEXT)
        fresh = MatchState.before(replace(match.terms, recording=False))
        context = replace(match.context, judging=False)
        return replace(fresh, context=context, now=match.now, bookings=match.bookings, tossed=match.first)
    require(match.stage is not Stage.PLAYING or match.period is Period.OPENING, Reason.IN_PLAY)
    period = tap.period or next_period(match)
    require(not match.unsettled or period in (Period.FIRST_HALF, Period.SECOND_HALF), Reason.GOAL_UNSETTLED)
    require(period, Reason.MATCH_OVER)
    assert period
    require(period is not Period.OPENING and ORDER.index(period) > ORDER.index(match.period), Reason.NOT_NEXT)
    team, sides, due = kicks_off(match, period), match.context.sides, match.play.due
    lined_up = due is not None and due.lined_up
    if period is Period.SECOND_HALF and not lined_up and match.closed_from is sides.ends.home:
        match = _ends_changed(match)
    match = replace(match, first=match.first or (team if period is Period.FIRST_HALF else None))
    return replace(begun(match, period, match.now), play=_set_for_kick_off(match, team, period))


def _set_for_kick_off(match: MatchState, team: Team | None, period: Period) -> PlayState:
    play = replace(match.play, offence=None, lapsed=None, keeper_fault=None)
    lined_up = play.due is not None and play.due.lined_up
    if period is Period.SHOOT_OUT:
        return replace(stopped(play, Phase.READY), due=None, possession=None, spell=None, targets=())
    play = awarded(play, match.now, Restart.KICK_OFF, team or Team.HOME, CENTRE, match.context)
    due = DueRestart(
        match.now, Restart.KICK_OFF, team, CENTRE, ball_set=bool(play.due and play.due.ball_set), lined_up=lined_up
    )
    return replace(play, due=due) if team else replace(play, due=due, possession=None, spell=None)


def end(match: MatchState, tap: EndPeriod) -> MatchState:
    """End the period by hand, as on the organisers' signal. A shot that is on its way is still judged."""
    require(match.stage is not Stage.BREAK, Reason.NOT_IN_PLAY)
    require(match.period is not Period.SHOOT_OUT, Reason.SHOOT_OUT)
    return signalled(match, match.now) if match.stage is Stage.PLAYING else closed(match)


def allow_flicks(match: MatchState, tap: AllowFlicks) -> MatchState:
    """Allow up to three flicks after the time signal (3.2.1, 3.2.2, 3.2.3)."""
    require(not match.loser, Reason.MATCH_OVER)
    require(match.period is not Period.SHOOT_OUT, Reason.SHOOT_OUT)
    require(match.period is not Period.WARM_UP, Reason.NOT_IN_PLAY)
    require(match.stage is not Stage.PLAYING, Reason.IN_PLAY)
    require(0 < tap.flicks <= MOST_EXTRA_FLICKS, Reason.OUT_OF_RANGE)
    return replace(match, extra_flicks=tap.flicks, signal=match.now).at_stage(Stage.CLOSING)


def toss(match: MatchState, tap: Toss) -> MatchState:
    shoot_out = Period.SHOOT_OUT in (match.period, next_period(match))
    require(not match.loser and not match.shots, Reason.MATCH_OVER if is_over(match) else Reason.IN_PLAY)
    require(match.stage is not Stage.PLAYING or match.period in (Period.OPENING, Period.SHOOT_OUT), Reason.IN_PLAY)
    match = replace(match, tossed=tap.first)
    if tap.end is None:
        return match
    if shoot_out:
        return replace(match, shoot_out_end=tap.end)
    return _with_home_at(match, swapped=tap.end is not match.context.sides.ends.home)


def swap_ends(match: MatchState, tap: SwapEnds) -> MatchState:
    """Swap the ends. In a break the players have changed ends; during play the engine had them wrong all along."""
    if match.stage is Stage.BREAK:
        return _ends_changed(match)
    match = _with_home_at(match, swapped=True)
    play = replace(match.play, passing=None, starts=(), played_from_offside=None, visit=None)
    return replace(match, play=play, kicked_off_from=match.kicked_off_from and match.context.sides.ends.home)


def set_ends(match: MatchState, tap: SetEnds) -> MatchState:
    right = tap.home is match.context.sides.ends.home
    match = _with_home_at(match, swapped=False) if right else swap_ends(match, SwapEnds(tap.t))
    if tap.sure:
        return _with_home_at(match, swapped=False)
    guess = replace(match.context.sides, ends=Ends(tap.home, EndsFrom.GUESSED))
    guess = replace(guess, learning=match.terms.recording or not match.terms.ends_given, home_left_log_odds=0.0)
    return replace(match, context=replace(match.context, sides=guess))


def _ends_changed(match: MatchState) -> MatchState:
    sides = match.context.sides
    if sides.ends.source is not EndsFrom.GUESSED:
        return _with_home_at(match, swapped=True)
    return replace(match, context=replace(match.context, sides=sides.turned()))


def _with_home_at(match: MatchState, swapped: bool) -> MatchState:
    sides = match.context.sides
    home = sides.ends.home.other if swapped else sides.ends.home
    return replace(match, context=replace(match.context, sides=sides.with_home_at(home)))
