"""Puts the facts about every piece into one stream, in the order in which they happened."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from calibration import Table
from rules.values.facts import Fact, Touch
from rules.values.position import Outline, Position
from vision.events.ball import BallMotion, Surroundings
from vision.events.blackout import BLACKOUT_S
from vision.events.figures import FigureMotion
from vision.events.occluded_touches import OccludedTouchResolver
from vision.events.trail import KEPT_S, Step, Trail

LAG_S = 0.06  # a flick is known two sightings after it began
LONGEST_HOLD_S = 0.6  # later facts wait this long, at most, for an earlier one to be settled
SAME_GLANCE_S = 0.15
VANISHED_S = 0.8  # a flicked figure shows again sooner
ROW_SLACK_S = 0.011  # a step's time is its row's, which may be half a readout before its frame's


@dataclass(frozen=True)
class Glimpse:
    """What the tracker knows of a piece in one frame, beyond its outline."""

    t: float
    handled: bool
    resting: bool
    gone: bool  # its place is in plain view, and empty


class EventDetector:
    def __init__(self, table: Table) -> None:
        self._positions: deque[Position] = deque()
        self._pending: list[Fact] = []
        self._touched_at: dict[int | None, float] = {}  # by figure
        self._inquest: OccludedTouchResolver | None = None
        self.use(table)

    def use(self, table: Table) -> None:
        """Starts afresh on a pitch that has been measured again, where no earlier place holds."""
        self._table, self.ball = table, BallMotion(table)
        self._figures: dict[int, FigureMotion] = {}
        self._ball_trail = Trail()

    def reaim(self, table: Table) -> None:
        self._table = table
        self.ball.lines.reaim(table)

    def _position_at(self, t: float) -> Position:
        return next((each for each in reversed(self._positions) if each.t <= t + ROW_SLACK_S), self._positions[0])

    def tell(self, position: Position, ball: Glimpse | None, glimpse_of: Callable[[int], Glimpse]) -> list[Fact]:
        if self._positions and position.t - self._positions[-1].t > BLACKOUT_S:
            self.ball.lines.blackout_ended = position.t - ROW_SLACK_S
        self._positions.append(position)
        while self._positions[0].t < position.t - KEPT_S:
            self._positions.popleft()
        ball_step = _step(position.ball.outline, ball) if position.ball and position.ball.seen and ball else None
        steps = self._ball_trail.steps
        stale = bool(ball_step and steps and ball_step.t <= steps[-1].t)  # a slow ball is not measured every frame
        if ball_step:
            self._ball_trail.add(ball_step)
        for figure in position.figures:
            motion = self._figures.get(figure.id)
            if not figure.seen or (motion and motion.figure is figure and motion.trail.prolong_rest(position.t)):
                continue
            step = _step(figure.outline, glimpse_of(figure.id))
            if motion is None:
                motion = self._figures[figure.id] = FigureMotion(figure, step.resting, self._table.pitch)
            if not motion.trail.steps or step.t > motion.trail.steps[-1].t:  # a slow figure is not measured every frame
                self._pending += motion.saw(figure, step, self._figures, self._ball_trail, self._position_at)
        if len(self._figures) > len(position.figures):
            self._note_absences(position)
        around = Surroundings(self._table, self._figures, self._position_at)
        if any(position.ball is None or rival != position.ball.outline for rival in position.rival_balls):
            self.ball = BallMotion(self._table)
        elif ball_step:
            self._take([] if stale else self.ball.saw(ball_step, around), position)
        else:
            self._take(
                self.ball.unseen(position.t, bool(ball and ball.handled), not ball or ball.gone, around), position
            )
        self._note_glances(position)
        if self._inquest:
            finding = self._inquest.finding(position, self._figures, self._position_at)
            if finding is None:
                return self._release(self._inquest.touch.t - LONGEST_HOLD_S)
            self._pending, self._inquest = self._pending + finding, None
        return self._release(max(min(position.t - LAG_S, self.ball.undecided_from), position.t - LONGEST_HOLD_S))

    def exchange_ball(self) -> None:
        self._pending += self.ball.exchanged()

    def _take(self, facts: list[Fact], position: Position) -> None:
        for fact in facts:
            if isinstance(fact, Touch) and fact.figure is None and fact.struck and self._inquest is None:
                self._inquest = OccludedTouchResolver(fact, position, self._ball_trail.steps[-1].outline)
            else:
                self._pending.append(fact)
            if isinstance(fact, Touch):
                self._touched_at[fact.figure] = fact.t

    def _note_glances(self, position: Position) -> None:
        """A ball may glance off a base with no turn that shows. The base then moves, which is proof enough."""
        for number, motion in self._figures.items():
            t = motion.knocked_by_ball_at
            if t is None or min(self.ball.undecided_from, position.t) < t + SAME_GLANCE_S / 2:
                continue
            motion.knocked_by_ball_at = None
            if all(abs(t - self._touched_at.get(who, -math.inf)) > SAME_GLANCE_S for who in (number, None)):
                x, y = self._ball_trail.place_at(t).tolist()
                place = replace(self._ball_trail.steps[-1].outline, x=x, y=y)
                self._pending.append(
                    Touch(t=t, place=place, figure=number, struck=False, position=self._position_at(t))
                )

    def _note_absences(self, position: Position) -> None:
        for number in self._figures.keys() - {figure.id for figure in position.figures}:
            absent_s = position.t - self._figures[number].trail.steps[-1].t
            if absent_s > VANISHED_S:
                self._pending += self._figures[number].vanished(position.t - LAG_S)
            if absent_s > KEPT_S:
                del self._figures[number]

    def finish(self) -> list[Fact]:
        """The facts that were still waiting when the source ended."""
        if self._inquest:
            self._pending, self._inquest = [*self._pending, self._inquest.touch], None
        return self._release(float("inf"))

    def _release(self, up_to: float) -> list[Fact]:
        due = sorted((fact for fact in self._pending if fact.t <= up_to), key=lambda fact: fact.t)
        self._pending = [fact for fact in self._pending if fact.t > up_to]
        return due


def _step(outline: Outline, glimpse: Glimpse) -> Step:
    return Step(glimpse.t, outline, glimpse.handled, glimpse.resting)
