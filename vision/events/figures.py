"""What a figure does: it is flicked, knocked, carried or stood up, and it comes to rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto

from rules.values.facts import Contact, Fact, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, StoodUp
from rules.values.pitch import Pitch
from rules.values.position import Figure, Position, Role
from vision.events.trail import LEG_GAP_S, Step, Trail, speed
from vision.events.turns import setting_off

LEAST_MOVE_MM = 1.5  # beyond the error of measurement
FREE_MM_S = 60.0  # a figure that moves this fast with no hand at it is sliding by itself
CONTACT_MM = 4.0  # the gap at which one base is taken to have met another
CARRY_S = 0.5  # no flick keeps a figure at the hand this long
HAND_FLICK_MM = 60.0  # a figure that is next seen at rest further off than this, at a hand, was carried
BEHIND_BALL_S = 0.35
REBOUND_MM = 5.0  # a sliding figure never turns back by itself, but a spinning one curls a little
LEAST_SURROUND_MM = 30.0  # from the lines to a figure at the barrier

PositionAt = Callable[[float], Position]


class Doing(Enum):
    RESTING = auto()
    STARTING = auto()  # it has moved, and the cause is not yet known
    SLIDING = auto()
    CARRIED = auto()
    ARRIVING = auto()  # it has no past


class FigureMotion:
    def __init__(self, figure: Figure, at_rest: bool, pitch: Pitch) -> None:
        self.figure, self.trail, self.doing = figure, Trail(), Doing.RESTING if at_rest else Doing.ARRIVING
        self._rest: Step | None = None
        self._moves: list[Step] = []
        self._lay = figure.lying
        self._pitch = pitch
        self.knocked_by_ball_at: float | None = None  # until it has been told
        self._outing: tuple[Step, Step] | None = None  # where it slid off the playing area, and its furthest since

    def saw(
        self, figure: Figure, step: Step, others: Mapping[int, FigureMotion], ball: Trail, position_at: PositionAt
    ) -> list[Fact]:
        self.figure = figure
        self.trail.add(step)
        if figure.role is Role.KEEPER:  # it is always in a hand, and always in play
            return []
        facts: list[Fact] = []
        if self.doing is Doing.RESTING:
            rest = self._rest
            if rest is None or step.apart(rest) < LEAST_MOVE_MM + 2 * max(step.outline.sigma, rest.outline.sigma):
                self._rest = step if step.resting or rest is None else rest
                return self._raised(step)
            self.doing, self._moves = Doing.STARTING, []
        if self.doing is Doing.STARTING:
            self._moves.append(step)
            facts += self._explain(others, ball, position_at)
        if self.doing is Doing.ARRIVING and not step.handled and self.trail.travel(step.t - 0.1, step.t) > CONTACT_MM:
            self.doing = Doing.SLIDING
        if self.doing is Doing.SLIDING:
            facts += self._off_barrier(step)
        if step.resting:
            self._outing = None
            ended, seen = Rest if self.doing is Doing.SLIDING else Placed, self.doing is not Doing.ARRIVING
            facts.append(ended(t=step.t, place=step.outline, seen=seen, figure=figure.id, position=position_at(step.t)))
            self.doing, self._rest = Doing.RESTING, step
            facts += self._raised(step)
        return facts

    def vanished(self, t: float) -> list[Fact]:
        """It has long been gone from where it stood, and no flick was seen."""
        if self.doing is not Doing.RESTING or self._rest is None or self.figure.role is Role.KEEPER:
            return []
        self.doing = Doing.CARRIED
        return [PickedUp(t=t, place=self._rest.outline, seen=False, figure=self.figure.id)]

    def struck_ball(self, t: float, position_at: PositionAt) -> list[Fact]:
        """Striking the ball settles that it was flicked."""
        if self.doing is not Doing.STARTING:
            return []
        return [self._flick(position_at, no_later_than=t - 1e-3)]

    def knocked(self) -> None:
        if self.doing is Doing.STARTING:
            self.doing = Doing.SLIDING

    def _beyond_lines(self, step: Step) -> float:
        return max(abs(step.outline.x) - self._pitch.length_mm / 2, abs(step.outline.y) - self._pitch.width_mm / 2)

    def _off_barrier(self, step: Step) -> list[Fact]:
        beyond = self._beyond_lines(step)
        if self._outing is None:
            if beyond > 0 and len(self.trail.steps) > 1 and (inside := self._beyond_lines(self.trail.steps[-2])) <= 0:
                last = self.trail.steps[-2]
                x, y = (last.place + inside / (inside - beyond) * (step.place - last.place)).tolist()
                self._outing = replace(step, outline=replace(step.outline, x=x, y=y)), step
            return []
        left, furthest = self._outing
        reached = self._beyond_lines(furthest)
        if beyond > reached:
            self._outing = left, step
        elif beyond < reached - REBOUND_MM:
            self._outing = None
            if reached > LEAST_SURROUND_MM and not step.handled:
                return [Rebound(t=furthest.t, place=left.outline, off=Obstacle.BARRIER, figure=self.figure.id)]
        return []

    def _raised(self, step: Step) -> list[Fact]:
        if not step.resting:
            return []
        was_lying, self._lay = self._lay, self.figure.lying
        raised = was_lying and not self._lay
        return [StoodUp(t=step.t, place=step.outline, seen=False, figure=self.figure.id)] if raised else []

    def _start(self) -> tuple[Step, float, bool]:
        assert self._rest
        first, second = self._moves[0], self._moves[1] if len(self._moves) > 1 else None
        return self._rest, setting_off(self._rest, first, second).t, first.t - self._rest.t <= LEG_GAP_S

    def _flick(self, position_at: PositionAt, no_later_than: float = float("inf")) -> Flick:
        rest, t, seen = self._start()
        self.doing = Doing.SLIDING
        before = position_at(rest.t if seen else min(t, self._moves[0].t - 1e-3))
        return Flick(t=min(t, no_later_than), place=rest.outline, seen=seen, figure=self.figure.id, before=before)

    def _explain(self, others: Mapping[int, FigureMotion], ball: Trail, position_at: PositionAt) -> list[Fact]:
        moves = self._moves
        step = moves[-1]
        if len(moves) < 2 and not step.resting:
            return []
        rest, t, seen = self._start()
        for number, other in others.items():
            if other is not self and other.trail.steps and other.trail.travel(t - 0.06, t) > LEAST_MOVE_MM:
                reach = rest.outline.radius + other.figure.outline.radius + CONTACT_MM
                if (
                    other.doing is not Doing.CARRIED
                    and other.trail.nearest_approach(rest.place, t - 0.04, t + 0.04) < reach
                ):
                    self.doing = Doing.SLIDING
                    flick = other.struck_ball(t, position_at)
                    return [*flick, Contact(t=t, place=rest.outline, seen=seen, figure=number, other=self.figure.id)]
        # A ball that meets a base may hide it for a moment. With no hand near, nothing else can have moved it.
        unhandled = not any(each.handled for each in (rest, *moves)) and moves[0].t - rest.t < BEHIND_BALL_S
        if (seen or unhandled) and _met_by(ball, rest, t, 0.0 if seen else moves[0].t - rest.t):
            self.knocked()
            self.knocked_by_ball_at = ball.nearest_time(rest.place, rest.t - 0.04, moves[0].t) if unhandled else None
            return []
        sliding = len(moves) > 1 and not step.handled and speed(moves[-2], step) > FREE_MM_S
        if sliding and not self._lay:
            return [self._flick(position_at)]
        lingering = step.t - moves[0].t > CARRY_S and all(each.handled for each in moves)
        if lingering or (step.resting and (self._lay or not seen or step.apart(rest) > HAND_FLICK_MM)):
            self.doing = Doing.CARRIED
            return [PickedUp(t=t, place=rest.outline, seen=seen, figure=self.figure.id)]
        if step.resting and not moves[0].handled:  # with no hand there, the ball or the table moved it
            self.doing = Doing.SLIDING
        elif step.resting:  # if it never left the hand, it may have been slid
            moved = self._flick(position_at)
            in_hand = all(each.handled for each in moves if each.apart(step) > LEAST_MOVE_MM)
            return [replace(moved, seen=False) if in_hand else moved]
        return []


def _met_by(ball: Trail, rest: Step, t: float, doubt_s: float) -> bool:
    """Whether a ball that was already rolling reached a resting figure within about `doubt_s` of `t`."""
    if not ball.steps or ball.travel(t - 0.1, t - 0.03) < LEAST_MOVE_MM:
        return False
    reach = rest.outline.radius + ball.steps[-1].outline.radius + CONTACT_MM
    nearest = ball.nearest_approach(rest.place, t - 0.04 - doubt_s, t + 0.04 + doubt_s)
    return nearest < reach + ball.travel(t - 0.02, t + 0.02) / 4
