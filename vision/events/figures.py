"""Detects a figure's events: it is flicked, knocked, carried or stood up, and it comes to rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import Enum, auto

from rules.values.facts import Contact, Fact, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, StoodUp
from rules.values.pitch import Pitch
from rules.values.position import Figure, Position, Role
from vision.events.handling import set_off_at, struck_chance
from vision.events.probability import is_sure
from vision.events.trajectory import TrackSample, Trajectory, outline_at, speed
from vision.parameters import PARAMETERS

P, COLLISIONS = PARAMETERS.handling, PARAMETERS.collisions
INSTANT_S = 0.04  # the error in the time at which a figure sets off

PositionAt = Callable[[float], Position]


class FigureState(Enum):
    RESTING = auto()
    STARTING = auto()  # it has moved, and the cause is not yet known
    SLIDING = auto()
    CARRIED = auto()
    ARRIVING = auto()  # it has no past


class FigureMotion:
    def __init__(self, figure: Figure, at_rest: bool, pitch: Pitch) -> None:
        self.figure = figure
        self.path = Trajectory()
        self.state = FigureState.RESTING if at_rest else FigureState.ARRIVING
        self._rest: TrackSample | None = None
        self._moves: list[TrackSample] = []
        self._lay = figure.lying
        self._pitch = pitch
        self.pushed_at = -math.inf  # by the ball
        self.knocked_by_ball_at: float | None = None  # until it has been reported
        self._excursion: tuple[complex, TrackSample] | None = None  # where it left the lines, and its furthest

    @property
    def undecided_from(self) -> float:
        """The time after which a flick may yet be found."""
        if self.state is not FigureState.STARTING or self._rest is None or not self._moves:
            return math.inf
        return set_off_at(self._rest, self._moves, P.sliding) - INSTANT_S

    def observe(
        self,
        figure: Figure,
        sample: TrackSample,
        others: Mapping[int, FigureMotion],
        ball: Trajectory,
        position_at: PositionAt,
    ) -> list[Fact]:
        self.figure, samples = figure, self.path.samples
        if self.state is FigureState.RESTING and self._rest and samples[-1].resting:
            self._rest = samples[-1]  # whose time has been kept up
        self.path.add(sample)
        if figure.role is Role.KEEPER:  # it is always in a hand, and always in play
            return []
        facts = self._end_stale_movement(sample, position_at)
        if (
            self._rest
            and self.state in (FigureState.RESTING, FigureState.STARTING)
            and not sample.moved_from(self._rest)
        ):
            self.state = FigureState.RESTING  # whatever was seen meanwhile was an outlier, or it only wobbled
        elif self._rest and self.state is FigureState.RESTING:
            self.state, self._moves = FigureState.STARTING, []
        if self.state is FigureState.RESTING:
            self._rest = sample if sample.resting or self._rest is None else self._rest
            return facts + self._raised(sample)
        if self.state in (FigureState.STARTING, FigureState.ARRIVING):
            self._moves.append(sample)
            facts += (
                self._classify_start(others, ball, position_at)
                if self.state is FigureState.STARTING
                else self._classify_arrival(position_at)
            )
        if self.state is FigureState.SLIDING:
            facts += self._off_barrier(sample)
        if sample.resting:
            self._excursion = None
            ended, seen = Rest if self.state is FigureState.SLIDING else Placed, self.state is not FigureState.ARRIVING
            facts.append(
                ended(t=sample.t, place=sample.outline, seen=seen, figure=figure.id, position=position_at(sample.t))
            )
            self.state, self._rest = FigureState.RESTING, sample
            facts += self._raised(sample)
        return facts

    def _end_stale_movement(self, sample: TrackSample, position_at: PositionAt) -> list[Fact]:
        """End a movement that was over before this sample, though the figure was not reported to be at rest."""
        samples = self.path.samples
        long_lost = len(samples) > 1 and sample.t - samples[-2].t > P.carry_s
        if self.state is FigureState.SLIDING and len(samples) > 3:
            if _sets_off_again(*samples[-4:]) or (long_lost and sample.apart(samples[-2]) > P.far_mm):
                last, t = samples[-2], samples[-2].t + P.window_s * long_lost
                self.state, self._rest, self._excursion = FigureState.RESTING, last, None
                return [
                    Rest(t=t, place=last.outline, seen=not long_lost, figure=self.figure.id, position=position_at(t))
                ]
        elif long_lost:
            self.state, self._moves = FigureState.ARRIVING if self.state is FigureState.CARRIED else self.state, []
        return []

    def _classify_arrival(self, position_at: PositionAt) -> list[Fact]:
        """Report a flick from an unknown place, if a figure that has just appeared is sliding."""
        moves = self._moves = self._moves[-PARAMETERS.smoothing.most_samples :]
        while len(moves) > 1 and not moves[1].moved_from(moves[0]):
            del moves[0]
        if len(moves) > 3 and (chance := struck_chance(moves[0], moves[1:], P.sliding)) > P.decided_chance:
            return [self._flick_of_unknown_origin(position_at, chance, moves[0].t)]
        return []

    def _flick_of_unknown_origin(self, position_at: PositionAt, chance: float, no_later_than: float) -> Flick:
        first, self.state, self._rest = self._moves[0], FigureState.SLIDING, None
        t, place = min(first.t, no_later_than), outline_at(first.place, first.outline, P.far_mm)
        return Flick(
            t=t,
            place=place,
            seen=False,
            probability=chance,
            figure=self.figure.id,
            before=position_at(self._moves[-1].t),
        )

    def lost(self, position_at: PositionAt) -> list[Fact]:
        """Decide from the samples so far whether a figure that went from sight as it set off was flicked."""
        assert self._rest
        if len(self._moves) > 1 and (chance := struck_chance(self._rest, self._moves, P.sliding)) > 0.5:
            return [self._flick(position_at, chance)]
        return []

    def vanished(self, t: float) -> list[Fact]:
        """Report a figure as picked up, when it has long been gone from its place and no flick was seen."""
        if (
            self.state not in (FigureState.RESTING, FigureState.STARTING)
            or self._rest is None
            or self.figure.role is Role.KEEPER
        ):
            return []
        self.state = FigureState.CARRIED
        return [PickedUp(t=t, place=self._rest.outline, seen=False, figure=self.figure.id)]

    def struck(self, t: float, position_at: PositionAt) -> list[Fact]:
        """Report a flick for a figure that has hit the ball or another figure, since that settles it."""
        if self.state is FigureState.ARRIVING and self._moves:
            return [self._flick_of_unknown_origin(position_at, 1.0, t - 1e-3)]
        return [self._flick(position_at, 1.0, no_later_than=t - 1e-3)] if self.state is FigureState.STARTING else []

    def knocked(self) -> None:
        if self.state is FigureState.STARTING:
            self.state = FigureState.SLIDING

    def _beyond_lines(self, sample: TrackSample) -> float:
        return max(abs(sample.outline.x) - self._pitch.length_mm / 2, abs(sample.outline.y) - self._pitch.width_mm / 2)

    def _off_barrier(self, sample: TrackSample) -> list[Fact]:
        beyond = self._beyond_lines(sample)
        if self._excursion is None:
            inside = (
                next((each for each in reversed(self.path.samples) if self._beyond_lines(each) <= 0), None)
                if beyond > 0
                else None
            )
            if (
                inside
                and inside in self.path.samples[-len(self._moves) - 1 :]
                and self._came_straight_from(inside, sample)
            ):
                within = self._beyond_lines(inside)
                self._excursion = inside.place + within / (within - beyond) * (sample.place - inside.place), sample
            return []
        left_at, furthest = self._excursion
        reached = self._beyond_lines(furthest)
        if beyond > reached:
            self._excursion = left_at, sample
        elif beyond < reached - COLLISIONS.rebound_mm:
            self._excursion = None
            if reached > COLLISIONS.least_surround_mm and not sample.handled:
                place = outline_at(left_at, furthest.outline)
                return [Rebound(t=furthest.t, place=place, off=Obstacle.BARRIER, figure=self.figure.id)]
        return []

    def _came_straight_from(self, inside: TrackSample, sample: TrackSample) -> bool:
        """Return whether the figure is as far beyond the lines as it has been since the sample `inside`."""
        return all(
            self._beyond_lines(each) <= self._beyond_lines(sample) for each in self.path.between(inside.t, sample.t)
        )

    def _raised(self, sample: TrackSample) -> list[Fact]:
        if not sample.resting:
            return []
        was_lying, self._lay = self._lay, self.figure.lying
        raised = was_lying and not self._lay
        return [StoodUp(t=sample.t, place=sample.outline, seen=False, figure=self.figure.id)] if raised else []

    def _start(self) -> tuple[TrackSample, float, bool]:
        assert self._rest
        return self._rest, set_off_at(self._rest, self._moves, P.sliding), self._moves[0].follows(self._rest)

    def _flick(self, position_at: PositionAt, chance: float, no_later_than: float = math.inf) -> Flick:
        rest, t, watched = self._start()
        self.state = FigureState.SLIDING
        before = position_at(rest.t if watched else min(t, self._moves[0].t - 1e-3))
        seen, t = watched and chance >= P.decided_chance, min(t, no_later_than)
        return Flick(t=t, place=rest.outline, seen=seen, probability=chance, figure=self.figure.id, before=before)

    def _classify_start(
        self, others: Mapping[int, FigureMotion], ball: Trajectory, position_at: PositionAt
    ) -> list[Fact]:
        moves = self._moves
        sample = moves[-1]
        if len(moves) < 3 and not sample.resting:
            return []
        rest, t, watched = self._start()
        if contact := self._run_into(others, position_at):
            return contact
        # A ball that meets a base may hide it for a moment. With no hand near, nothing else can have moved it.
        unhandled = not any(each.handled for each in moves) and moves[0].t - rest.t < COLLISIONS.behind_ball_s
        if (watched or unhandled) and (met_at := self._pushed_by(ball, COLLISIONS.gap_mm)) is not None:
            self.knocked()
            self.pushed_at = met_at
            self.knocked_by_ball_at = met_at if self._slides() else None
            return []
        chance = 0.0 if self._lay else struck_chance(rest, moves, P.sliding)
        final = sample.resting or sample.t - moves[0].t > P.window_s
        if chance > P.decided_chance or (final and chance > 0.5):
            paths = [ball, *(other.path for other in others.values() if other is not self)]
            crowded = any(self._pushed_by(path, COLLISIONS.near_miss_mm) is not None for path in paths)
            return [self._flick(position_at, chance / 2 if crowded else chance)]
        near = sample.apart(rest) < P.far_mm and watched and not self._lay and chance > 1 - P.decided_chance
        if sample.resting and near and not moves[0].handled:  # with no hand there, the ball or the table moved it
            self.state = FigureState.SLIDING
        elif sample.resting or sample.t - moves[0].t > P.carry_s:
            self.state = FigureState.CARRIED
            seen = watched and is_sure(1 - chance)
            return [PickedUp(t=t, place=rest.outline, seen=seen, probability=1 - chance, figure=self.figure.id)]
        return []

    def _run_into(self, others: Mapping[int, FigureMotion], position_at: PositionAt) -> list[Fact]:
        rest, _, watched = self._start()
        for number, other in others.items():
            if (
                other is self
                or other.state is FigureState.CARRIED
                or (t := self._pushed_by(other.path, COLLISIONS.gap_mm)) is None
            ):
                continue
            around = other.path.between(t, t)
            if other.path.nearest_approach(rest.place, t, t) < rest.outline.radius:
                continue  # no base passes through another, so the two have been taken for each other
            plain = around[-1].follows(around[0]) and self._pushed_by(other.path, 0.0) is not None and self._slides()
            chance, self.state = PARAMETERS.events.sure_chance if plain else P.decided_chance, FigureState.SLIDING
            contact = Contact(
                t=t, place=rest.outline, seen=watched and plain, probability=chance, figure=number, other=self.figure.id
            )
            return [*other.struck(t, position_at), contact]
        return []

    def _pushed_by(self, path: Trajectory, room_mm: float) -> float | None:
        """Return when another piece came within `room_mm` as this one set off, if this one then moved away from it."""
        rest, t, watched = self._start()
        start, stop = (t if watched else rest.t) - INSTANT_S, self._moves[0].t + INSTANT_S / 4
        if (
            not path.samples
            or path.samples[-1].t < start
            or abs(path.samples[-1].place - rest.place) > COLLISIONS.longest_flick_mm
        ):
            return None
        start = min(start, rest.t) if watched else max(start, stop - P.carry_s)
        if not (travel := path.travel(start - INSTANT_S, stop + INSTANT_S)):
            return None
        reach = rest.outline.radius + path.samples[-1].outline.radius
        # The other's path bends at the contact, so the line between two of its samples cuts the corner.
        slack = COLLISIONS.gap_mm + room_mm + COLLISIONS.corner_share * min(travel, COLLISIONS.longest_corner_mm) / 2
        if path.nearest_approach(rest.place, start, stop) > reach + slack:
            return None
        heading = self._moves[min(len(self._moves) - 1, 2)].place - rest.place
        behind = rest.place - reach * heading / (abs(heading) or 1.0)
        if path.nearest_approach(behind, start, stop) > COLLISIONS.normal_sigma_mm + slack:
            return None
        return t if watched else path.nearest_time(behind, start, stop)

    def _slides(self) -> bool:
        """Return whether it really moved. A fingertip beside a base can seem to shift it a little."""
        assert self._rest
        far = self._moves[-1].apart(self._rest) > COLLISIONS.rebound_mm
        return far or not any(sample.handled for sample in self._moves)

    def had_stopped(self, t: float) -> bool:
        """Return whether it was at rest then, or its last two samples before then were in one place."""
        if all(sample.resting for sample in self.path.between(t, t)):
            return True
        before = [
            sample for sample in self.path.samples[-PARAMETERS.smoothing.most_samples :] if sample.t < t - INSTANT_S / 8
        ]
        return len(before) > 1 and before[-1].apart(before[-2]) < P.least_move_mm and speed(*before[-2:]) < P.free_mm_s

    def stood_at(self, t: float) -> TrackSample | None:
        """Return its resting sample, if it was still there just before this time."""
        rest = self._rest
        if rest is None or self.state in (FigureState.CARRIED, FigureState.ARRIVING) or self.figure.role is Role.KEEPER:
            return None
        left = self.state is not FigureState.RESTING and self._moves and self._moves[0].t < t - INSTANT_S / 4
        return None if left else rest


def _sets_off_again(earlier: TrackSample, before: TrackSample, last: TrackSample, sample: TrackSample) -> bool:
    """Return whether a figure that had stopped is moving, too soon for it to have been reported to be at rest."""
    stopped = not last.moved_from(before) and (last.t - before.t > INSTANT_S or not last.moved_from(earlier))
    return (
        stopped
        and sample.apart(last) > 3 * P.least_move_mm + 2 * sample.outline.sigma
        and speed(last, sample) > P.free_mm_s
    )
