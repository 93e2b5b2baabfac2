"""Detects the ball's events: it is struck, rolls, rebounds, leaves the pitch, rests, or is carried."""

from __future__ import annotations

import math
from collections.abc import Mapping
from copy import copy
from itertools import pairwise
from typing import NamedTuple

from calibration import Table
from rules.values.copying import replace
from rules.values.facts import Fact, Obstacle, PickedUp, Placed, Rebound, Rest, Roll, Touch
from rules.values.position import Ball, Position, Role
from vision.events.collisions import FigureHit, came_to_it, figure_hit, hit_something_unseen, obstacle_hit, sped_up
from vision.events.crossings import CrossingDetector
from vision.events.figures import FigureMotion, PositionAt
from vision.events.flight import LiftEstimator, lift_sigma, maybe_lifted
from vision.events.handling import rolls_freely, struck_chance
from vision.events.probability import is_sure
from vision.events.slides import latest_stop
from vision.events.smoother import BallSmoother, ChangePoint, PathPoint
from vision.events.trajectory import TrackSample, Trajectory, from_segment, speed
from vision.parameters import PARAMETERS

P, SMOOTHING = PARAMETERS.handling, PARAMETERS.smoothing


class BallContext(NamedTuple):
    table: Table
    figures: Mapping[int, FigureMotion]
    position_at: PositionAt


class BallMotion:
    def __init__(self, table: Table) -> None:
        self.lines = CrossingDetector(table)
        self.carried, self._surely_taken, self._lift = False, False, LiftEstimator()
        self._path: BallSmoother | None = None  # None while it is new, or in a hand
        self._first: list[TrackSample] = []  # its samples until then
        self._rest: TrackSample | None = None  # while it is reported to be at rest
        self._start: list[PathPoint | ChangePoint] = []  # its path since it left that rest, while the cause is unknown
        self._speed, self._gone_at, self._rested_at = 0.0, math.inf, -math.inf
        self._last_touch: tuple[float, int | None] = (-math.inf, None)

    @property
    def undecided_from(self) -> float:
        """The time after which more facts may yet be found."""
        path, departure = self._path, self.lines.departure
        times = [departure.t] if departure else []
        if isinstance(start := next(iter(self._start), None), ChangePoint):
            times.append(start.t - PARAMETERS.events.lag_s)
        if path and path.waiting:
            times.append(max(path.last.t, path.waiting[0].t - P.carry_s) - PARAMETERS.events.lag_s)
        return min(times, default=math.inf)

    @property
    def lift_sigma_mm(self) -> float:
        """How far off the cloth it may be."""
        return PARAMETERS.height.carried_sigma_mm if self.carried else lift_sigma(self._speed)

    def observe(self, sample: TrackSample, around: BallContext) -> list[Fact]:
        path, self._gone_at = self._path, math.inf
        sample = copy(sample) if sample.resting else sample  # its time is kept up below, and others hold it too
        if path is None:
            return self._begin(sample, around)
        if (rest := self._rest) and sample.resting and sample.outline == rest.outline and not path.waiting:
            path.last.t, path.last.handled = sample.t, sample.handled
            return []
        path.camera, self._speed = around.table.camera, speed(path.waiting[-1] if path.waiting else path.last, sample)
        return self._follow(path.add(sample), around, final=sample.resting)

    def unseen(self, t: float, hidden: bool, gone: bool, around: BallContext) -> list[Fact]:
        """Handle a frame without the ball. `hidden`: a hand is at its place. `gone`: its place is seen empty."""
        if (path := self._path) is None:
            return []
        facts, last = [], path.waiting[-1] if path.waiting else path.last
        if t - last.t > SMOOTHING.watched_s and (path.waiting or self._start) and not self._lone_outlier(path, gone):
            facts = self._follow(path.settle(final=True), around, final=True)
        if self._path and not (path.waiting or self._start) and (crossing := self.lines.unseen(t, hidden, path.leg)):
            facts.append(crossing)
        self._gone_at = min(self._gone_at, t) if gone else math.inf
        if (
            self._path
            and t - self._gone_at > P.carry_s
            and self.lines.departure is None
            and last.handled
            and path.leg.still
        ):
            facts.append(self._pick_up(last, last.t))
        return facts

    def exchanged(self) -> list[Fact]:
        """Report the ball as picked up, because the next sample is of another that a hand put there."""
        self._lift = LiftEstimator()
        return [self._pick_up(self._path.last, self._path.last.t)] if self._path else []

    def _lone_outlier(self, path: BallSmoother, gone: bool) -> bool:
        """Drop a resting ball's single displaced sample at a hand, as an outlier. Return whether there was one."""
        lone = bool(self._rest and len(path.waiting) == 1 and path.waiting[0].handled and not (gone or self._start))
        if lone:
            path.waiting.clear()
        return lone

    def _begin(self, sample: TrackSample, around: BallContext) -> list[Fact]:
        """Wait for a ball that is new or in a hand to lie still, or to roll by itself."""
        lately = sum(sample.t - each.t < P.window_s for each in self._first)
        self._first = [*self._first[-max(SMOOTHING.most_samples, lately + 1) :], sample]
        stop = latest_stop(self._first) if self.carried and not sample.resting else None
        if stop and len(stop.moves) > 2 and struck_chance(stop.rest, stop.moves, SMOOTHING.rolling) > P.decided_chance:
            # It was played too soon after it was put down to have been seen at rest.
            samples = [TrackSample(stop.rest.t, stop.rest.outline, resting=True), *stop.moves]
            return [fact for each in samples for fact in self.observe(each, around)]
        if self.carried and not (self._surely_taken or sample.resting) and rolls_freely(self._first):
            self.carried = False
        samples = self._first[-SMOOTHING.most_outliers - 1 :]
        free = len(samples) > SMOOTHING.most_outliers and not self.carried and not any(each.handled for each in samples)
        if not (sample.resting or free):
            return []
        facts: list[Fact] = [self._at_rest(Placed if self.carried else Rest, sample, around)] if sample.resting else []
        self._path = BallSmoother(around.table.camera, [sample] if sample.resting else samples[-2:])
        self._rest, self._first, self.carried, self._speed = sample if sample.resting else None, [], False, 0.0
        self.lines.restart(sample)
        return facts

    def _at_rest(self, fact: type[Rest] | type[Placed], sample: TrackSample, around: BallContext) -> Fact:
        self._rested_at = sample.t
        return fact(t=sample.t, place=sample.outline, figure=None, position=around.position_at(sample.t))

    def _pick_up(self, sample: TrackSample, t: float, chance: float = 0.5) -> PickedUp:
        self.carried, self._path, self._rest, self._start, self.lines.departure = True, None, None, [], None
        self._surely_taken = chance >= P.decided_chance
        return PickedUp(t=t, place=sample.outline, seen=self._surely_taken, probability=chance, figure=None)

    def _follow(self, found: list[PathPoint | ChangePoint], around: BallContext, final: bool) -> list[Fact]:
        facts: list[Fact] = []
        while found and self._path:
            if self._rest is None and isinstance(first := found[0], ChangePoint) and self._lay_still(first):
                self._rest = first.before  # it is played again too soon to have been reported to be at rest
                facts.append(self._at_rest(Rest, first.before, around))
            if self._rest and (self._start or isinstance(found[0], ChangePoint)):
                self._start, found = self._start + found, []
                break
            each = found.pop(0)
            facts += self._turned(each, around) if isinstance(each, ChangePoint) else self._passed(each, around)
        if self._start and (cause := self._set_off(around, final)) is not None:
            found, self._start, self._rest = self._start[1:], [], None
            facts += cause + self._follow(found, around, final)
        elif self.carried and found and isinstance(last := found[-1], PathPoint):
            facts += self._begin(last.sample, around)
        return facts

    def _lay_still(self, turn: ChangePoint) -> bool:
        return not turn.incoming and abs(turn.outgoing) > P.free_mm_s and self.lines.is_inside(turn.before)

    def _passed(self, point: PathPoint, around: BallContext) -> list[Fact]:
        sample, rest = point.sample, self._rest
        if rest and (not sample.resting or sample.outline == rest.outline):
            return []
        measured_mm = self._lift.observe(sample, around.table.camera)
        facts: list[Fact] = [crossing] if (crossing := self.lines.observe(point)) else []
        if sample.resting:  # or it has been measured afresh, which may settle a close call
            self._rest, self._speed = sample, 0.0
            return [*facts, self._at_rest(Rest, sample, around)]
        lift_mm = max(lift_sigma(abs(point.velocity)), measured_mm)
        place = maybe_lifted(sample.outline, lift_mm, around.table.camera)
        return [*facts, Roll(t=sample.t, place=place)]

    def _set_off(self, around: BallContext, final: bool) -> list[Fact] | None:
        """Return the facts of what moved a resting ball, or None while more samples may tell."""
        turn, *later = self._start
        assert isinstance(turn, ChangePoint)
        turn = turn._replace(t=max(turn.t, self._rested_at))
        rest, moves = turn.before, [each.sample for each in later if isinstance(each, PathPoint)]
        next_turn = next((each.t for each in later if isinstance(each, ChangePoint)), math.inf)
        first_leg = [sample for sample in moves if sample.t < next_turn] or moves[:1]
        # A hand that gathers speed makes a row of short legs, where a struck ball meets something and slows.
        quickens = any(isinstance(each, ChangePoint) and abs(each.outgoing) > abs(each.incoming) for each in later)
        chance = struck_chance(rest, moves if quickens else first_leg, SMOOTHING.rolling)
        plausible = turn.watched or chance > 0.5 or moves[-1].apart(rest) < P.far_mm
        hit = figure_hit(turn, around.figures.values(), around.table.camera) if plausible else None
        final = final or moves[-1].t - moves[0].t > P.window_s
        untouched = (
            turn.watched and not any(sample.handled for sample in (rest, *moves)) and chance > 1 - P.decided_chance
        )
        if (
            final
            and untouched
            and not hit
            and chance < 0.5
            and moves[-1].apart(rest) < PARAMETERS.collisions.rebound_mm
        ):
            self.lines.restart(rest, afresh=False)
            return []  # it has only settled on the cloth
        if hit or (final and (chance > 0.5 or untouched)) or (chance > P.decided_chance and len(moves) > len(turn.leg)):
            missed = [crossing] if (crossing := self.lines.during_frame_gap(turn)) else []
            timed = turn.watched or turn.probability > 0.5  # or else it may have set off at any time since its rest
            self.lines.restart(turn.as_sample if timed else rest, afresh=False)
            # A hand that takes the ball hides the figures beside it, whose guessed paths may then seem to reach it.
            struck = 1.0 if hit and (chance > 0.5 or _watched_at(hit.motion, turn)) else P.decided_chance
            return [*self._touch(turn._replace(probability=struck if hit else chance), hit, around), *missed]
        if final or chance < (1 - P.decided_chance) / 2:
            picked_up = self._pick_up(rest, turn.t, 1 - chance if turn.watched else 0.5)
            return [picked_up, *self._begin(moves[-1], around)]
        return None

    def _turned(self, turn: ChangePoint, around: BallContext) -> list[Fact]:
        place, pitch, after = turn.as_sample.outline, around.table.pitch, turn.leg
        long_unseen = turn.after.t - turn.before.t > P.carry_s and turn.after.apart(turn.before) > P.far_mm
        in_a_hand = (
            all(sample.handled for sample in after) and abs(turn.outgoing) > P.free_mm_s and not self.lines.departure
        )
        if long_unseen and in_a_hand and struck_chance(turn.before, after, SMOOTHING.rolling) < 0.5:
            return [self._pick_up(turn.before, turn.before.t)]
        fetched = turn.after.t - turn.before.t > P.fetch_s and abs(turn.outgoing) < P.free_mm_s
        if long_unseen and fetched and not self.lines.departure and self.lines.is_inside(turn.after):
            return [self._pick_up(turn.before, turn.before.t)]
        hit = figure_hit(turn, around.figures.values(), around.table.camera)
        if hit and obstacle_hit(turn, pitch) is Obstacle.GOAL_FRAME:
            hit = hit._replace(probability=min(hit.probability, P.decided_chance))  # or the post beside it
        facts: list[Fact] = [crossing] if (crossing := self.lines.turned(turn, off_piece=hit is not None)) else []
        if hit:
            return facts + self._touch(turn, hit, around)
        if obstacle := obstacle_hit(turn, pitch):
            return [*facts, Rebound(t=turn.t, place=place, probability=turn.probability, off=obstacle)]
        stopped_dead = abs(turn.outgoing) < P.free_mm_s < abs(turn.incoming) / 3 and turn.watched
        if stopped_dead and all(sample.handled for sample in (turn.before, *after)) and self.lines.departure is None:
            return [*facts, self._pick_up(turn.before, turn.t)]
        if not hit_something_unseen(turn, around.position_at(turn.after.t), pitch, around.table.camera):
            return facts
        if abs(turn.outgoing) > PARAMETERS.collisions.driven_gain * abs(turn.incoming):
            return facts + self._touch(turn, None, around)
        position = _with_ball_at(around.position_at(turn.before.t), turn)
        touch = Touch(t=turn.t, place=place, seen=False, figure=None, struck=False, position=position)
        return [*facts, replace(touch, probability=turn.probability)]

    def _touch(self, turn: ChangePoint, hit: FigureHit | None, around: BallContext) -> list[Fact]:
        number = hit.motion.figure.id if hit else None
        if hit and not (turn.incoming or turn.watched) and hit.motion.figure.role is not Role.KEEPER:
            turn = turn._replace(t=_reached_at(hit.motion.path, turn))
        (then, who), self._last_touch = self._last_touch, (turn.t, number)
        if who == number and turn.t - then < PARAMETERS.collisions.same_touch_s:
            return []
        struck = not turn.incoming or not hit or came_to_it(hit.motion, turn)
        probability = turn.probability * (hit.probability if hit else 1.0)
        if not struck and sped_up(turn):  # it was flicked as the ball came, or a hidden figure struck the ball
            struck, probability = True, min(probability, P.decided_chance)
        gentle = turn.incoming or abs(turn.outgoing) < 2 * P.free_mm_s  # only a flick sends a resting ball off faster
        if hit and struck and gentle and hit.motion.nearly_stopped(turn.t):
            probability = min(probability, P.decided_chance)  # it may have been at rest
        off_a_base = turn.incoming and hit and hit.motion.figure.role is not Role.KEEPER
        if off_a_base and self._lift.maybe_aloft(turn.t, turn.leg, around.table.camera):
            probability = min(probability, P.decided_chance)  # it may have flown over the base, or landed beside it
        if turn.incoming and len(turn.leg) < SMOOTHING.most_outliers:
            probability = min(probability, P.decided_chance)  # any two samples make a leg, outliers too
        if hit and _nudged_earlier(hit.motion, turn):
            probability = min(probability, P.decided_chance)  # so its order among other contacts is not known
        position = _with_ball_at(around.position_at(turn.before.t if turn.watched else turn.t), turn)
        touch = Touch(
            t=turn.t,
            place=turn.as_sample.outline,
            seen=turn.watched and (is_sure(probability) if hit else not turn.incoming),
            probability=probability,
            figure=number,
            struck=struck,
            position=position,
        )
        return [*(hit.motion.struck(turn.t, around.position_at) if hit and struck else []), touch]


def _watched_at(striker: FigureMotion, turn: ChangePoint) -> bool:
    return striker.path.watched(turn.t, turn.t)


def _nudged_earlier(striker: FigureMotion, turn: ChangePoint) -> bool:
    """Return whether a resting ball crept off some frames after its striker passed. So slow a start shows late."""
    if turn.incoming or abs(turn.outgoing) > P.free_mm_s:
        return False
    passed_at = striker.path.nearest_time(turn.place, turn.t - PARAMETERS.collisions.same_glance_s, turn.t)
    return turn.t - passed_at > PARAMETERS.collisions.simultaneous_s


def _reached_at(striker: Trajectory, turn: ChangePoint) -> float:
    """Return when a resting ball that was lost as it set off was struck: when its striker was seen to come to it."""
    samples = striker.between(turn.before.t, turn.t)
    reach = turn.before.outline.radius + samples[0].outline.radius + PARAMETERS.collisions.near_miss_mm
    for one, other in pairwise(samples):
        if other.follows(one) and from_segment(turn.place, one.place, other.place) < reach and other.moved_from(one):
            return min(max(striker.nearest_time(turn.place, one.t, other.t), turn.before.t), turn.t)
    return turn.t


def _with_ball_at(position: Position, turn: ChangePoint) -> Position:
    return replace(position, t=turn.t, ball=position.ball and Ball(turn.as_sample.outline))
