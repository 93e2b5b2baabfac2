"""Counts possession, flicks and shots. docs/report.md defines each."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from rules.conditions.assessment import Assessment
from rules.values.calls import Call, Kind
from rules.values.facts import Crossing, Fact, Flick, Obstacle, PickedUp, Rebound, Rest, Touch
from rules.values.pitch import GOAL_WIDTH_MM, End, Pitch
from rules.values.position import Outline, Role, Team

AIMED_MM = 1.5 * GOAL_WIDTH_MM  # from the middle of the goal: a ball that heads further off is a pass or a cross
LONGEST_FLICK_S = 3.0
IDLE_S = 10.0  # with nothing happening for so long the players have stopped, though the ball is on the pitch
LEAST_FLICK_MM = 3.0  # a figure that rests nearer than this to where it stood was only mistaken for a fingertip
SAME_STRIKE_S = 0.15  # a figure often meets the ball twice as it follows through
BALL_SAMPLE_S = 0.5


class Outcome(StrEnum):
    GOAL = "goal"
    NO_GOAL = "no goal"  # it went in, but was not regular
    SAVED = "saved"
    BLOCKED = "blocked"
    MISSED = "missed"  # wide, over or off the frame


@dataclass
class PossessionPeriod:
    team: Team
    from_s: float
    to_s: float


@dataclass
class CountedFlick:
    t: float
    team: Team
    figure: int
    place: Outline
    in_play: bool
    attacking: bool
    hit: bool = False


@dataclass
class CountedShot:
    t: float
    team: Team
    place: Outline
    end: End
    outcome: Outcome | None = None  # None while it may be only a pass
    call: Call | None = None


class PossessionSample(NamedTuple):
    """Where the ball was, in whole millimetres, and who had it."""

    t: float
    team: Team
    x: int
    y: int


class FirstRebound(NamedTuple):
    """The first figure or goalkeeper that a played ball ran into, and how much had been counted by then."""

    t: float
    played_by: Team
    periods: int
    samples: int


class MatchStatistics:
    def __init__(self) -> None:
        self.ball: list[PossessionSample] = []
        self.possession: list[PossessionPeriod] = []
        self.flicks: list[CountedFlick] = []
        self.shots: list[CountedShot] = []
        self._holder: Team | None = None
        self._attacker: Team | None = None
        self._live = True
        self._last_action_s = 0.0
        self.strike: CountedShot | None = None  # the last time that the ball was played
        self._striker: int | None = None
        self._flying = False  # it has met nothing since
        self._deflection: FirstRebound | None = None  # until the ball is played again, or stops on the pitch
        # What the ball met with no strike seen, since the last flick.
        self._unexplained: tuple[Outline, Outcome] | None = None

    def count_possession(self, t: float, attacker: Team | None, live: bool) -> None:
        """Count a frame, after its facts. `live` is false while the ball is dead or the table cannot be seen."""
        self._attacker, self._live = attacker, live
        holder = attacker if live and t - self._last_action_s <= IDLE_S else None
        if self._holder:
            self.possession[-1].to_s = t
        if holder and holder is not self._holder:
            self.possession.append(PossessionPeriod(holder, t, t))
        self._holder = holder

    def sample_ball(self, t: float, ball: Outline) -> None:
        """Note the ball's place at even intervals while a team has it. Call it after `count_possession`."""
        if self._holder and not (self.ball and t - self.ball[-1].t < BALL_SAMPLE_S):
            self.ball.append(PossessionSample(round(t, 2), self._holder, round(ball.x), round(ball.y)))

    def fact(self, fact: Fact, assessment: Assessment, pitch: Pitch) -> None:
        if not isinstance(fact, Flick | Touch | Rebound | Crossing | Rest | PickedUp):
            return
        if isinstance(fact, Flick | Touch):
            self._last_action_s = fact.t
        number = getattr(fact, "figure", None)
        figure = next((figure for figure in assessment.position.figures if figure.id == number), None)
        keeper = figure is not None and figure.role is Role.KEEPER
        team = figure.team if figure and not keeper else None
        if isinstance(fact, Flick):
            self._unexplained = None
            if team:
                self.flicks.append(
                    CountedFlick(fact.t, team, fact.figure, fact.place, self._live, self._attacker in (None, team))
                )
        elif isinstance(fact, Touch):
            self._touched(fact, team, keeper, assessment, pitch)
        elif isinstance(fact, Rest) and (flick := self._flick_of(number, fact.t)):
            if (
                not flick.hit
                and math.hypot(fact.place.x - flick.place.x, fact.place.y - flick.place.y) < LEAST_FLICK_MM
            ):
                self.flicks.remove(flick)
        elif number is None and isinstance(fact, Rest | PickedUp):
            self._flying = False
            if abs(fact.place.x) < pitch.length_mm / 2 and abs(fact.place.y) < pitch.width_mm / 2:
                self._deflection = None
        elif number is None and (isinstance(fact, Crossing) or getattr(fact, "off", None) is Obstacle.GOAL_FRAME):
            self._ball_met(fact.place, Outcome.MISSED, pitch)

    def call(self, call: Call, assessment: Assessment, pitch: Pitch) -> None:
        shot = self.strike
        if call.kind in (Kind.GOAL, Kind.NO_GOAL, Kind.OUT):
            self._discount_deflection()
        if call.kind is Kind.TOUCH:  # the rules also infer the touches that the camera missed
            flick = self._flick_of(call.figure, call.t)
            if flick and flick.attacking and not flick.hit:
                flick.hit = True
                if not shot or shot.t < flick.t:
                    self._struck(flick.t, flick.team, flick.figure, call.place, assessment)
                    if self._unexplained:
                        self._ball_met(*self._unexplained, pitch)
        elif shot and call.kind in (Kind.GOAL, Kind.NO_GOAL) and shot.end * call.place.x > 0 and shot.t <= call.t:
            if shot.outcome is None:  # a ball that goes in was a shot, wherever it came from
                self.shots.append(shot)
            shot.outcome, shot.call = Outcome.GOAL if call.kind is Kind.GOAL else Outcome.NO_GOAL, call

    def _discount_deflection(self) -> None:
        """Give the time since a deflection to the team that played the ball, now that it has gone out or in."""
        deflection, self._deflection = self._deflection, None
        if deflection is None:
            return
        team = deflection.played_by
        for period in self.possession[deflection.periods :]:
            period.team = team
        self.ball[deflection.samples :] = [each._replace(team=team) for each in self.ball[deflection.samples :]]
        if self._holder:
            self._holder = self.possession[-1].team

    def _flick_of(self, figure: int | None, t: float) -> CountedFlick | None:
        recent = (flick for flick in reversed(self.flicks[-4:]) if t - flick.t < LONGEST_FLICK_S)
        return next((flick for flick in recent if flick.figure == figure), None)

    def _struck(self, t: float, team: Team, figure: int | None, place: Outline, assessment: Assessment) -> None:
        self.strike = CountedShot(t, team, place, assessment.ends.defended_by(team.opponent))
        self._striker, self._flying = figure, True
        if self._deflection and t >= self._deflection.t:
            self._deflection = None

    def _touched(self, touch: Touch, team: Team | None, keeper: bool, assessment: Assessment, pitch: Pitch) -> None:
        if touch.struck and (flick := self._flick_of(touch.figure, touch.t)):
            flick.hit = True
        strike = self.strike
        if strike and touch.figure == self._striker and touch.t - strike.t < SAME_STRIKE_S:
            return
        if keeper or not touch.struck or (self._flying and strike and team is strike.team.opponent):
            if not self._deflection and (played_by := strike.team if strike and self._flying else self._attacker):
                self._deflection = FirstRebound(touch.t, played_by, len(self.possession), len(self.ball))
            self._ball_met(touch.place, Outcome.SAVED if keeper else Outcome.BLOCKED, pitch, team)
        elif striker := team or self._attacker:
            self._struck(touch.t, striker, touch.figure, touch.place, assessment)

    def _ball_met(self, place: Outline, outcome: Outcome, pitch: Pitch, team: Team | None = None) -> None:
        """Count the last strike as a shot if it was heading for goal, as shown by the first thing that it met."""
        shot, flying, self._flying = self.strike, self._flying, False
        if not flying and not team:
            self._unexplained = self._unexplained or (place, outcome)
        if not (shot and flying) or team is shot.team:
            return
        start, onward = shot.end * shot.place.x, shot.end * (place.x - shot.place.x)
        if onward > 0 and start > pitch.length_mm / 4:
            at_the_line = shot.place.y + (place.y - shot.place.y) * (pitch.length_mm / 2 - start) / onward
            if abs(at_the_line) < (GOAL_WIDTH_MM / 2 if outcome is Outcome.BLOCKED else AIMED_MM):
                shot.outcome = outcome
                self.shots.append(shot)
