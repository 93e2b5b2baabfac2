"""What a figure does: it is flicked, knocked, carried or stood up, and it comes to rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import Enum, auto

from rules.values.facts import Contact, Fact, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, StoodUp
from rules.values.pitch import Pitch
from rules.values.position import Figure, Position, Role
from vision.events.handling import free_chance, set_off_at
from vision.events.probability import is_sure
from vision.events.trail import Step, Trail, outline_at, speed
from vision.parameters import PARAMETERS

P, COLLISIONS = PARAMETERS.handling, PARAMETERS.collisions
INSTANT_S = 0.04  # the error in the time at which a figure sets off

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
        self.pushed_at = -math.inf  # by the ball
        self.knocked_by_ball_at: float | None = None  # until it has been told
        self._outing: tuple[complex, Step] | None = None  # where it slid off the playing area, and its furthest since

    @property
    def undecided_from(self) -> float:
        """A flick may yet be found for any time after this."""
        if self.doing is not Doing.STARTING or self._rest is None or not self._moves:
            return math.inf
        return set_off_at(self._rest, self._moves, P.sliding) - INSTANT_S

    def saw(
        self, figure: Figure, step: Step, others: Mapping[int, FigureMotion], ball: Trail, position_at: PositionAt
    ) -> list[Fact]:
        self.figure, steps = figure, self.trail.steps
        if self.doing is Doing.RESTING and self._rest and steps[-1].resting:
            self._rest = steps[-1]  # whose time has been kept up
        self.trail.add(step)
        if figure.role is Role.KEEPER:  # it is always in a hand, and always in play
            return []
        facts = self._begin_again(step, position_at)
        if self._rest and self.doing in (Doing.RESTING, Doing.STARTING) and not step.moved_from(self._rest):
            self.doing = Doing.RESTING  # whatever was seen meanwhile was an outlier, or it only wobbled
        elif self._rest and self.doing is Doing.RESTING:
            self.doing, self._moves = Doing.STARTING, []
        if self.doing is Doing.RESTING:
            self._rest = step if step.resting or self._rest is None else self._rest
            return facts + self._raised(step)
        if self.doing in (Doing.STARTING, Doing.ARRIVING):
            self._moves.append(step)
            facts += (
                self._explain(others, ball, position_at) if self.doing is Doing.STARTING else self._arrive(position_at)
            )
        if self.doing is Doing.SLIDING:
            facts += self._off_barrier(step)
        if step.resting:
            self._outing = None
            ended, seen = Rest if self.doing is Doing.SLIDING else Placed, self.doing is not Doing.ARRIVING
            facts.append(ended(t=step.t, place=step.outline, seen=seen, figure=figure.id, position=position_at(step.t)))
            self.doing, self._rest = Doing.RESTING, step
            facts += self._raised(step)
        return facts

    def _begin_again(self, step: Step, position_at: PositionAt) -> list[Fact]:
        """Ends a movement that was over before this sighting, though the figure was not told to be at rest."""
        steps = self.trail.steps
        long_lost = len(steps) > 1 and step.t - steps[-2].t > P.carry_s
        if self.doing is Doing.SLIDING and len(steps) > 3:
            if _sets_off_again(*steps[-4:]) or (long_lost and step.apart(steps[-2]) > P.far_mm):
                last, t = steps[-2], steps[-2].t + P.window_s * long_lost
                self.doing, self._rest, self._outing = Doing.RESTING, last, None
                return [
                    Rest(t=t, place=last.outline, seen=not long_lost, figure=self.figure.id, position=position_at(t))
                ]
        elif long_lost:
            self.doing, self._moves = Doing.ARRIVING if self.doing is Doing.CARRIED else self.doing, []
        return []

    def _arrive(self, position_at: PositionAt) -> list[Fact]:
        """A figure that turns up sliding was flicked, from a place that is not known."""
        moves = self._moves = self._moves[-PARAMETERS.smoothing.most_steps :]
        while len(moves) > 1 and not moves[1].moved_from(moves[0]):
            del moves[0]
        if len(moves) > 3 and (chance := free_chance(moves[0], moves[1:], P.sliding)) > P.decided_chance:
            return [self._flick_from_nowhere(position_at, chance, moves[0].t)]
        return []

    def _flick_from_nowhere(self, position_at: PositionAt, chance: float, no_later_than: float) -> Flick:
        first, self.doing, self._rest = self._moves[0], Doing.SLIDING, None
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
        """It has gone from sight on its way, so what has been seen must do."""
        assert self._rest
        if len(self._moves) > 1 and (chance := free_chance(self._rest, self._moves, P.sliding)) > 0.5:
            return [self._flick(position_at, chance)]
        return []

    def vanished(self, t: float) -> list[Fact]:
        """It has long been gone from where it stood, and no flick was seen."""
        if self.doing not in (Doing.RESTING, Doing.STARTING) or self._rest is None or self.figure.role is Role.KEEPER:
            return []
        self.doing = Doing.CARRIED
        return [PickedUp(t=t, place=self._rest.outline, seen=False, figure=self.figure.id)]

    def struck(self, t: float, position_at: PositionAt) -> list[Fact]:
        """Striking the ball or a figure settles that it was flicked."""
        if self.doing is Doing.ARRIVING and self._moves:
            return [self._flick_from_nowhere(position_at, 1.0, t - 1e-3)]
        return [self._flick(position_at, 1.0, no_later_than=t - 1e-3)] if self.doing is Doing.STARTING else []

    def knocked(self) -> None:
        if self.doing is Doing.STARTING:
            self.doing = Doing.SLIDING

    def _beyond_lines(self, step: Step) -> float:
        return max(abs(step.outline.x) - self._pitch.length_mm / 2, abs(step.outline.y) - self._pitch.width_mm / 2)

    def _off_barrier(self, step: Step) -> list[Fact]:
        beyond = self._beyond_lines(step)
        if self._outing is None:
            inside = (
                next((each for each in reversed(self.trail.steps) if self._beyond_lines(each) <= 0), None)
                if beyond > 0
                else None
            )
            if (
                inside
                and inside in self.trail.steps[-len(self._moves) - 1 :]
                and self._came_straight_from(inside, step)
            ):
                within = self._beyond_lines(inside)
                self._outing = inside.place + within / (within - beyond) * (step.place - inside.place), step
            return []
        left_at, furthest = self._outing
        reached = self._beyond_lines(furthest)
        if beyond > reached:
            self._outing = left_at, step
        elif beyond < reached - COLLISIONS.rebound_mm:
            self._outing = None
            if reached > COLLISIONS.least_surround_mm and not step.handled:
                place = outline_at(left_at, furthest.outline)
                return [Rebound(t=furthest.t, place=place, off=Obstacle.BARRIER, figure=self.figure.id)]
        return []

    def _came_straight_from(self, inside: Step, step: Step) -> bool:
        """Whether it is as far out as it has been since then."""
        return all(
            self._beyond_lines(each) <= self._beyond_lines(step) for each in self.trail.between(inside.t, step.t)
        )

    def _raised(self, step: Step) -> list[Fact]:
        if not step.resting:
            return []
        was_lying, self._lay = self._lay, self.figure.lying
        raised = was_lying and not self._lay
        return [StoodUp(t=step.t, place=step.outline, seen=False, figure=self.figure.id)] if raised else []

    def _start(self) -> tuple[Step, float, bool]:
        assert self._rest
        return self._rest, set_off_at(self._rest, self._moves, P.sliding), self._moves[0].follows(self._rest)

    def _flick(self, position_at: PositionAt, chance: float, no_later_than: float = math.inf) -> Flick:
        rest, t, watched = self._start()
        self.doing = Doing.SLIDING
        before = position_at(rest.t if watched else min(t, self._moves[0].t - 1e-3))
        seen, t = watched and chance >= P.decided_chance, min(t, no_later_than)
        return Flick(t=t, place=rest.outline, seen=seen, probability=chance, figure=self.figure.id, before=before)

    def _explain(self, others: Mapping[int, FigureMotion], ball: Trail, position_at: PositionAt) -> list[Fact]:
        moves = self._moves
        step = moves[-1]
        if len(moves) < 3 and not step.resting:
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
        chance = 0.0 if self._lay else free_chance(rest, moves, P.sliding)
        final = step.resting or step.t - moves[0].t > P.window_s
        if chance > P.decided_chance or (final and chance > 0.5):
            trails = [ball, *(other.trail for other in others.values() if other is not self)]
            crowded = any(self._pushed_by(trail, COLLISIONS.near_miss_mm) is not None for trail in trails)
            return [self._flick(position_at, chance / 2 if crowded else chance)]
        near = step.apart(rest) < P.far_mm and watched and not self._lay and chance > 1 - P.decided_chance
        if step.resting and near and not moves[0].handled:  # with no hand there, the ball or the table moved it
            self.doing = Doing.SLIDING
        elif step.resting or step.t - moves[0].t > P.carry_s:
            self.doing = Doing.CARRIED
            seen = watched and is_sure(1 - chance)
            return [PickedUp(t=t, place=rest.outline, seen=seen, probability=1 - chance, figure=self.figure.id)]
        return []

    def _run_into(self, others: Mapping[int, FigureMotion], position_at: PositionAt) -> list[Fact]:
        rest, _, watched = self._start()
        for number, other in others.items():
            if (
                other is self
                or other.doing is Doing.CARRIED
                or (t := self._pushed_by(other.trail, COLLISIONS.gap_mm)) is None
            ):
                continue
            around = other.trail.between(t, t)
            if other.trail.nearest_approach(rest.place, t, t) < rest.outline.radius:
                continue  # no base passes through another, so the two have been taken for each other
            plain = around[-1].follows(around[0]) and self._pushed_by(other.trail, 0.0) is not None and self._slides()
            chance, self.doing = PARAMETERS.events.sure_chance if plain else P.decided_chance, Doing.SLIDING
            contact = Contact(
                t=t, place=rest.outline, seen=watched and plain, probability=chance, figure=number, other=self.figure.id
            )
            return [*other.struck(t, position_at), contact]
        return []

    def _pushed_by(self, trail: Trail, room_mm: float) -> float | None:
        """When another piece came within this of its outline as it set off, if it then went away from that piece."""
        rest, t, watched = self._start()
        start, stop = (t if watched else rest.t) - INSTANT_S, self._moves[0].t + INSTANT_S / 4
        if (
            not trail.steps
            or trail.steps[-1].t < start
            or abs(trail.steps[-1].place - rest.place) > COLLISIONS.longest_flick_mm
        ):
            return None
        start = min(start, rest.t) if watched else max(start, stop - P.carry_s)
        if not (travel := trail.travel(start - INSTANT_S, stop + INSTANT_S)):
            return None
        reach = rest.outline.radius + trail.steps[-1].outline.radius
        # The other's path bends at the contact, so the line between two of its sightings cuts the corner.
        slack = COLLISIONS.gap_mm + room_mm + COLLISIONS.corner_share * min(travel, COLLISIONS.longest_corner_mm) / 2
        if trail.nearest_approach(rest.place, start, stop) > reach + slack:
            return None
        heading = self._moves[min(len(self._moves) - 1, 2)].place - rest.place
        behind = rest.place - reach * heading / (abs(heading) or 1.0)
        if trail.nearest_approach(behind, start, stop) > COLLISIONS.normal_sigma_mm + slack:
            return None
        return t if watched else trail.nearest_time(behind, start, stop)

    def _slides(self) -> bool:
        """A fingertip beside a base can seem to shift it a little."""
        assert self._rest
        far = self._moves[-1].apart(self._rest) > COLLISIONS.rebound_mm
        return far or not any(step.handled for step in self._moves)

    def had_stopped(self, t: float) -> bool:
        """Whether it was at rest then, or its last two sightings before then were in one place."""
        if all(step.resting for step in self.trail.between(t, t)):
            return True
        before = [step for step in self.trail.steps[-PARAMETERS.smoothing.most_steps :] if step.t < t - INSTANT_S / 8]
        return len(before) > 1 and before[-1].apart(before[-2]) < P.least_move_mm and speed(*before[-2:]) < P.free_mm_s

    def stood_at(self, t: float) -> Step | None:
        """Its rest, if it was still there a moment before this time."""
        rest = self._rest
        if rest is None or self.doing in (Doing.CARRIED, Doing.ARRIVING) or self.figure.role is Role.KEEPER:
            return None
        left = self.doing is not Doing.RESTING and self._moves and self._moves[0].t < t - INSTANT_S / 4
        return None if left else rest


def _sets_off_again(earlier: Step, before: Step, last: Step, step: Step) -> bool:
    """Whether a figure that had stopped is moving, too soon for it to have been told to be at rest."""
    stopped = not last.moved_from(before) and (last.t - before.t > INSTANT_S or not last.moved_from(earlier))
    return (
        stopped and step.apart(last) > 3 * P.least_move_mm + 2 * step.outline.sigma and speed(last, step) > P.free_mm_s
    )
