"""How the match stands, as a scoreboard or the referee's tablet would show it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from rules.match.flow import periods, shoot_out
from rules.match.flow.answers import OpenCall, open_calls
from rules.match.flow.state import Booking, MatchState, Shot, Stage
from rules.match.offences.onside_flick import RETURNS
from rules.match.state import Phase
from rules.restarts import PROCEDURES
from rules.values.calls import Period, Restart
from rules.values.ends import Ends
from rules.values.events import Countdown, Point
from rules.values.position import Team
from rules.values.terms import Mode, Scope

FORFEIT_GOALS = 5


@dataclass(frozen=True, kw_only=True)
class InPlay:
    attacker: Team | None
    sure: bool
    live: bool  # the ball is in play
    figure: int | None  # the figure that played the ball last
    flicks: int  # consecutive flicks by that figure
    block_owed: bool
    onside_flicks_left: int
    restart: Restart | None  # the attacker's restart that is due
    spot: Point | None  # where it is taken
    positional_flicks_left: Mapping[Team, int]


@dataclass(frozen=True, kw_only=True)
class Standing:
    t: float  # of the newest event. Times below are as they were then
    mode: Mode
    scope: Scope
    period: Period  # in a break, the one that has ended
    next_period: Period | None  # only in a break
    over: bool
    clock_running: bool
    played_s: float
    length_s: float | None
    score: Mapping[Team, int]
    ends: Ends
    play: InPlay | None  # None in a break, and in a shoot-out
    next_to_start: Team | None  # who starts the next period, or takes the next shot of a shoot-out
    calls: tuple[OpenCall, ...]  # those that the referee can answer
    bookings: tuple[Booking, ...]
    shots: tuple[Shot, ...]
    countdown: tuple[Countdown, float] | None  # the running timer, and its seconds left
    warm_up_until: float | None  # in a recording, calls before this may have been warm-up


def score(match: MatchState) -> dict[Team, int]:
    """Return each team's goals. A forfeit or a red card loses 0-5 (3.1.2, 17.1.3)."""
    return {team: FORFEIT_GOALS * (team is not match.loser) if match.loser else match.score(team) for team in Team}


def standing(match: MatchState) -> Standing:
    upcoming, timer = periods.next_period(match) if match.stage is Stage.BREAK else None, match.timer
    shooting = match.period is Period.SHOOT_OUT and match.stage is Stage.PLAYING
    return Standing(
        t=match.now,
        mode=match.terms.mode,
        scope=match.context.scope,
        period=match.period,
        next_period=upcoming,
        over=periods.is_over(match),
        clock_running=match.clock.since is not None,
        played_s=match.clock.at(match.now),
        length_s=periods.length_s(match),
        score=score(match),
        ends=match.context.sides.ends,
        play=_in_play(match) if match.context.judging else None,
        next_to_start=shoot_out.shooter(match) if shooting else periods.kicks_off(match, upcoming),
        calls=open_calls(match),
        bookings=match.bookings,
        shots=match.shots,
        countdown=timer and (timer.countdown, max(timer.until - match.now, 0.0)),
        warm_up_until=match.warm_up_until,
    )


def _in_play(match: MatchState) -> InPlay:
    play = match.play
    held, due = play.possession, play.due
    spell = play.spell if play.spell and play.spell.team is play.attacker else None
    allowed = PROCEDURES[due.restart].positional_flicks if due else 0
    return InPlay(
        attacker=play.attacker,
        sure=held is not None and held.sure,
        live=play.phase is Phase.LIVE,
        figure=spell.figure if spell else None,
        flicks=spell.flicks if spell else 0,
        block_owed=held is not None and held.block_owed,
        onside_flicks_left=max(RETURNS - len(spell.returns), 0) if spell else RETURNS,
        restart=due.restart if due else None,
        spot=(round(float(due.spot.x), 1), round(float(due.spot.y), 1)) if due else None,
        positional_flicks_left={team: max(allowed - due.flicks.count(team), 0) if due else 0 for team in Team},
    )
