"""Puts the facts about every piece into one stream, in the order in which they happened."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from calibration import Table
from rules.values.copying import replace
from rules.values.facts import Contact, Cut, Fact, NearMiss, Touch
from rules.values.position import BALL_RADIUS_MM, Figure, Outline, Position, Role
from vision.events.ball import BallMotion, Surroundings
from vision.events.close_passes import ClosePass, ClosePassDetector, Piece
from vision.events.cuts import CutDetector
from vision.events.figures import Doing, FigureMotion
from vision.events.occluded_touches import OccludedTouchResolver
from vision.events.trail import Step, Trail, outline_at
from vision.parameters import PARAMETERS
from vision.tracking.track import TimedDetection

P, SMOOTHING, COLLISIONS = PARAMETERS.events, PARAMETERS.smoothing, PARAMETERS.collisions


class Glimpse(NamedTuple):
    """What the tracker knows of a piece in one frame, beyond its outline."""

    t: float
    handled: bool
    resting: bool
    gone: bool  # its place is in plain view, and empty
    untold: Sequence[TimedDetection] = ()


class EventDetector:
    def __init__(self, table: Table) -> None:
        self._positions: deque[Position] = deque()
        self._pending: list[Fact] = []
        self._touched_at: dict[int | None, float] = {}  # by figure
        self._resolver: OccludedTouchResolver | None = None
        self._last_touch: Touch | None = None
        self._repeated_at, self._interval_s = -math.inf, math.inf
        self.use(table)

    def use(self, table: Table) -> None:
        """Starts afresh, where no earlier place holds."""
        self._table, self.ball, self._cuts = table, BallMotion(table), CutDetector(table.pitch)
        self._figures: dict[int, FigureMotion] = {}
        self._unsettled: set[FigureMotion] = set()  # those that are starting, or that the ball has knocked
        self._ball_trail, self._passes = Trail(), ClosePassDetector()

    def reaim(self, table: Table) -> None:
        self._table = table
        self.ball.lines.reaim(table)

    def repeated(self, t: float) -> None:
        """This frame was the last one again, so the times of those round it are only roughly right."""
        self._repeated_at = t

    def cut(self, t: float) -> None:
        """The frames after this time do not follow from those before."""
        self._pending = [fact for fact in self._pending if fact.t <= t]
        ball = self._position_at(t).ball
        self._pending.append(Cut(t=t, place=ball.outline if ball else Outline(0.0, 0.0, BALL_RADIUS_MM), seen=False))
        self._resolver = None
        self.use(self._table)

    def tell(self, position: Position, ball: Glimpse | None, glimpse_of: Callable[[int], Glimpse]) -> list[Fact]:
        t, told = position.t, len(self._pending)
        self._remember(position)
        ball_steps = (
            self._steps(position.ball.outline, ball, self._ball_trail)
            if position.ball and position.ball.seen and ball
            else None
        )
        for step in ball_steps or ():
            self._ball_trail.add(step)
            self._cuts.saw(None, self._ball_trail)
            self._note_movement(None, self._ball_trail)
        for figure in position.figures:
            motion = self._figures.get(figure.id)
            if figure.seen and not (motion and motion.figure is figure and motion.trail.prolong_rest(t)):
                self._follow(figure, glimpse_of(figure.id))
        if (cut_at := self._cuts.cut_at(t)) is not None:
            self.cut(cut_at)
            return []
        if len(self._figures) > len(position.figures):
            self._note_absences(position)
        around = Surroundings(self._table, self._figures, self._position_at)
        if any(position.ball is None or rival != position.ball.outline for rival in position.rival_balls):
            self.ball = BallMotion(self._table)
        elif ball_steps is None:
            self._take(self.ball.unseen(t, bool(ball and ball.handled), not ball or ball.gone, around), position)
        for step in ball_steps or ():
            self._take(self.ball.saw(step, around), position)
        undecided = min(t - P.lag_s, self.ball.undecided_from, self._cuts.undecided_from, self._review(t))
        undecided = min(undecided, self._review_passes(t, told))
        if self._resolver:
            finding = self._resolver.finding(position, self._figures, self._position_at)
            if finding is None:
                return self._release(self._resolver.touch.t - P.longest_hold_s)
            self._pending, self._resolver = self._pending + finding, None
        return self._release(max(undecided, t - P.longest_hold_s))

    def exchange_ball(self) -> None:
        self._pending += self.ball.exchanged()
        self._ball_trail = Trail()

    def finish(self) -> list[Fact]:
        """The facts that were still waiting when the source ended."""
        if self._resolver:
            self._pending, self._resolver = [*self._pending, self._resolver.touch], None
        return self._release(math.inf)

    def _remember(self, position: Position) -> None:
        positions = self._positions
        if positions:
            interval_s = position.t - positions[-1].t
            if interval_s > max(PARAMETERS.lines.blackout_s, 1.5 * self._interval_s):
                self.ball.lines.blackout_ended = position.t - P.row_slack_s
            self._interval_s = min(interval_s, 1.1 * self._interval_s) or self._interval_s
        positions.append(position)
        while positions[0].t < position.t - P.kept_s:
            positions.popleft()

    def _position_at(self, t: float) -> Position:
        return next((each for each in reversed(self._positions) if each.t <= t + P.row_slack_s), self._positions[0])

    def _steps(self, outline: Outline, glimpse: Glimpse, trail: Trail) -> list[Step]:
        """The sightings that a trail does not have yet. A slow piece is not measured in every frame."""
        padded = glimpse.t - self._repeated_at < SMOOTHING.padded_s
        timing_s = SMOOTHING.padded_timing_sigma_s if padded else SMOOTHING.timing_sigma_s
        steps = [
            Step(
                t + each.delay_s,
                outline_at(complex(*each.place), outline, max(each.sigma, outline.sigma)),
                hand,
                False,
                timing_s,
            )
            for t, each, hand in glimpse.untold
        ]
        steps.append(Step(glimpse.t, outline, glimpse.handled, glimpse.resting, timing_s))
        return [step for step in steps if not trail.steps or step.t > trail.steps[-1].t]

    def _follow(self, figure: Figure, glimpse: Glimpse) -> None:
        motion = self._figures.get(figure.id)
        if motion is None:
            motion = self._figures[figure.id] = FigureMotion(figure, glimpse.resting, self._table.pitch)
        for step in self._steps(figure.outline, glimpse, motion.trail):
            self._pending += motion.saw(figure, step, self._figures, self._ball_trail, self._position_at)
            self._cuts.saw(figure.id, motion.trail)
            self._note_movement(figure.id, motion.trail)
        if motion.doing is Doing.STARTING or motion.knocked_by_ball_at is not None:
            self._unsettled.add(motion)

    def _take(self, facts: list[Fact], position: Position) -> None:
        for fact in facts:
            if isinstance(fact, Touch) and fact.figure is None and fact.struck and self._resolver is None:
                self._resolver = OccludedTouchResolver(fact, position, self._ball_trail.steps[-1].outline)
            else:
                self._pending.append(fact)
            if isinstance(fact, Touch) and not (fact.figure is None and fact.struck and fact.seen):
                self._touched_at[fact.figure] = fact.t

    def _review(self, t: float) -> float:
        """Settles what has waited long enough, and gives the time after which a figure may yet have a fact."""
        undecided = math.inf
        for motion in sorted(self._unsettled, key=lambda each: each.figure.id):
            if motion.doing is Doing.STARTING and t - motion.trail.steps[-1].t > SMOOTHING.watched_s:
                self._pending += motion.lost(self._position_at)
            elif motion.doing is Doing.STARTING:
                undecided = min(undecided, motion.undecided_from)
                continue
            elif (knocked_at := motion.knocked_by_ball_at) is not None and not self._note_glance(motion, knocked_at, t):
                undecided = min(undecided, knocked_at - P.row_slack_s)
                continue
            self._unsettled.remove(motion)
        return undecided

    def _note_glance(self, motion: FigureMotion, at: float, now: float) -> bool:
        """A ball may glance off a base with no turn that shows. The base then moves, which is proof enough.

        False while the ball's own path may yet show it.
        """
        number, same_s = motion.figure.id, COLLISIONS.same_glance_s
        if min(self.ball.undecided_from, now) < at + same_s / 2 and now - at < P.longest_hold_s:
            return False
        motion.knocked_by_ball_at = None
        if all(abs(at - self._touched_at.get(who, -math.inf)) > same_s for who in (number, None)):
            place = outline_at(self._ball_trail.place_at(at), self._ball_trail.steps[-1].outline)
            self._pending.append(
                Touch(t=at, place=place, figure=number, struck=False, position=self._position_at(at))
                if self._ball_came_to(motion.trail.between(at - same_s, at)[0], at)
                else NearMiss(t=at, place=place, seen=False, probability=0.5, figure=number, other=None)
            )
        return True

    def _ball_came_to(self, base: Step, at: float) -> bool:
        """If the ball was only seen to draw away from a base, its striker may as well have knocked that."""
        start, stop = at - COLLISIONS.same_glance_s, at + COLLISIONS.same_glance_s
        first, nearest = (
            self._ball_trail.between(start, stop)[0],
            self._ball_trail.nearest_approach(base.place, start, stop),
        )
        touching = nearest < first.outline.radius + base.outline.radius + COLLISIONS.gap_mm
        return touching or first.apart(base) - nearest > COLLISIONS.gap_mm

    def _free_trails(self) -> dict[Piece, Trail]:
        """Of the pieces that have round outlines and are in no hand."""
        trails: dict[Piece, Trail] = {
            number: motion.trail
            for number, motion in self._figures.items()
            if motion.doing is not Doing.CARRIED and motion.figure.role is not Role.KEEPER and not motion.figure.lying
        }
        return trails if self.ball.carried or not self._ball_trail.steps else trails | {None: self._ball_trail}

    def _note_movement(self, piece: Piece, trail: Trail) -> None:
        *_, before, last = trail.steps[0], *trail.steps[-2:]
        if not last.resting and last.follows(before) and last.apart(before) > last.outline.sigma:
            trails = self._free_trails()
            if piece in trails:
                self._passes.moved(piece, trails)

    def _review_passes(self, t: float, told: int) -> float:
        """Gives the time after which a close pass may yet have a fact. `told` facts were pending before this frame."""
        for fact in self._pending[told:]:
            if isinstance(fact, Touch | Contact):
                self._passes.met(fact.figure, fact.other if isinstance(fact, Contact) else None, fact.t)
        if self._passes.undecided_from < t:
            trails = self._free_trails()
            self._pending += [self._as_fact(each, trails) for each in self._passes.settled(t, trails)]
        return self._passes.undecided_from

    def _as_fact(self, found: ClosePass, trails: Mapping[Piece, Trail]) -> Fact:
        t, mover, other, chance = found
        figure, other = (other, None) if mover is None else (mover, other)
        assert figure is not None
        place = outline_at(trails[other].place_at(t), trails[other].steps[-1].outline)
        if chance < PARAMETERS.close_passes.likely_chance:
            return NearMiss(t=t, place=place, seen=False, probability=chance, figure=figure, other=other)
        chance = min(chance, PARAMETERS.handling.decided_chance)
        if other is not None:
            return Contact(t=t, place=place, seen=False, probability=chance, figure=figure, other=other)
        struck, position = trails[figure].travel(t - COLLISIONS.same_touch_s, t) > 0, self._position_at(t)
        return Touch(t=t, place=place, seen=False, probability=chance, figure=figure, struck=struck, position=position)

    def _note_absences(self, position: Position) -> None:
        for number in sorted(self._figures.keys() - {figure.id for figure in position.figures}):
            absent_s = position.t - self._figures[number].trail.steps[-1].t
            if absent_s > P.vanished_s:
                self._pending += self._figures[number].vanished(position.t - P.lag_s)
            if absent_s > PARAMETERS.tracking.forget_s:
                del self._figures[number]

    def _release(self, up_to: float) -> list[Fact]:
        if not self._pending:
            return []
        due = sorted((fact for fact in self._pending if fact.t <= up_to), key=lambda fact: fact.t)
        self._pending = [fact for fact in self._pending if fact.t > up_to]
        return [self._ordered(fact) if isinstance(fact, Touch) else fact for fact in due]

    def _ordered(self, touch: Touch) -> Touch:
        """A ball that rattles between two pieces meets them more often than any camera shows."""
        last, self._last_touch = self._last_touch, touch
        if last is None or last.figure == touch.figure:
            return touch
        trapped = math.dist((last.place.x, last.place.y), (touch.place.x, touch.place.y)) < COLLISIONS.rebound_mm
        rattles = abs(touch.t - last.t) < (SMOOTHING.watched_s if trapped else COLLISIONS.unordered_s)
        return replace(touch, seen=False, probability=min(touch.probability, 0.5)) if rattles else touch
