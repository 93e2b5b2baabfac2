"""The whole state of a match, as the fold keeps it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from rules.match.context import MatchContext
from rules.match.sides import Sides
from rules.match.state import PlayState, Stroke
from rules.values.calls import Call, Card, Period
from rules.values.copying import replace
from rules.values.events import Countdown
from rules.values.pitch import End, Pitch
from rules.values.position import BALL_RADIUS_MM, Outline, Team
from rules.values.terms import FULL_HALF_S, Terms

CENTRE = Outline(0.0, 0.0, BALL_RADIUS_MM)
FACT_LAG_S = 0.7  # the longest delay with which a fact is reported; ticks and taps have none


class Stage(Enum):
    PLAYING = auto()
    CLOSING = auto()  # the signal has gone, and a shot may still be on its way
    BREAK = auto()


class Clock(NamedTuple):
    """The match clock: the time played up to `since`, when it last started."""

    played_s: float = 0.0
    since: float | None = None  # None while it is stopped

    def at(self, t: float) -> float:
        return self.played_s + (0.0 if self.since is None else max(t - self.since, 0.0))

    def stopped(self, t: float) -> Clock:
        return Clock(self.at(t))


class Stoppage(NamedTuple):
    t: float
    suspended: bool


@dataclass(frozen=True)
class ScoredGoal:
    call: Call
    period: Period
    played_s: float
    counted: bool  # false while it waits for the referee
    agreed: bool = False  # confirmed by the referee, or by a kick-off at the same ends


@dataclass(frozen=True)
class Booking:
    team: Team
    card: Card
    period: Period
    played_s: float


@dataclass(frozen=True)
class Shot:
    team: Team
    call: Call
    scored: bool | None  # None while it waits for the referee


class Timer(NamedTuple):
    countdown: Countdown
    until: float


@dataclass(frozen=True)
class MatchState:
    terms: Terms
    context: MatchContext
    period: Period
    stage: Stage
    play: PlayState
    now: float = 0.0
    clock: Clock = Clock()  # noqa: RUF009
    stoppage: Stoppage | None = None
    signal: float = 0.0  # when the last period ended, or extra flicks were allowed
    extra_flicks: int | None = None  # flicks still allowed after the signal (3.2); None if none were given
    first: Team | None = None  # who kicked off the match
    tossed: Team | None = None  # who starts the next period, or the shoot-out
    kicked_off_from: End | None = None  # home's end, once this period's first kick-off has shown it
    closed_from: End | None = None  # home's end in the last period that ended
    before_kick_off: Call | None = None  # the call that would explain a kick-off now
    strokes: int = 0  # strokes since that call, or since the last kick-off
    warm_up_until: float | None = None
    longest_half_s: float = FULL_HALF_S  # with no clock: the first half and its break set a limit for the second
    goals: tuple[ScoredGoal, ...] = ()
    bookings: tuple[Booking, ...] = ()
    loser: Team | None = None  # by forfeit or a red card
    shots: tuple[Shot, ...] = ()
    shot: Stroke | None = None  # the shoot-out shot that is on its way
    shoot_out_end: End = End.RIGHT
    timer: Timer | None = None
    calls: tuple[Call, ...] = ()  # made on the latest event

    @classmethod
    def before(cls, terms: Terms) -> MatchState:
        sides = Sides.at_start(terms)
        context = MatchContext(Pitch.regular(), sides, terms.readings, judging=terms.recording, scope=terms.scope)
        period, stage = (Period.OPENING, Stage.PLAYING) if terms.recording else (Period.WARM_UP, Stage.BREAK)
        return cls(terms, context, period, stage, PlayState())

    def score(self, team: Team) -> int:
        return sum(goal.counted and goal.call.team is team for goal in self.goals)

    @property
    def unsettled(self) -> bool:
        return any(not goal.counted for goal in self.goals) or any(shot.scored is None for shot in self.shots)

    @property
    def ball(self) -> Outline:
        """Where the ball was last known to be."""
        play = self.play
        return play.ball.place if play.ball else play.lifted_from or (play.due.spot if play.due else CENTRE)

    def calling(self, *calls: Call) -> MatchState:
        return replace(self, calls=(*self.calls, *calls))

    def with_play(self, play: PlayState) -> MatchState:
        """Replace the play's state, and move its new calls to the match."""
        return replace(self, play=replace(play, calls=()), calls=(*self.calls, *play.calls))

    def at_stage(self, stage: Stage) -> MatchState:
        judging = stage is not Stage.BREAK and self.period is not Period.SHOOT_OUT
        return replace(self, stage=stage, context=replace(self.context, judging=judging))
