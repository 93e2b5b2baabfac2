"""What a figure does: it is flicked, knocked, carried or stood up, and it comes to rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import Enum, auto

from rules.values.facts import Contact, Fact, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, StoodUp
from rules.values.pitch import Pitch
from rules.values.position import Figure, Position, Role
from vision.events.handling import free_chance, set_off_at
from vision.events.probability import below, is_sure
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
        self.knocked_by_ball_at: float | None = None  # until it has been told
        self._outing: tuple[complex, Step] | None = None  # where it slid off the playing area, and its furthest since

    @property
    def undecided_from(self) -> float:
        """A flick may yet be found for any time after this."""
        if self.doing is not Doing.STARTING or self._rest is None:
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
        facts: list[Fact] = []
        if self.doing is Doing.SLIDING and len(steps) > 3 and _sets_off_again(*steps[-4:]):
            stopped = steps[-2]
            facts.append(Rest(t=stopped.t, place=stopped.outline, figure=figure.id, position=position_at(stopped.t)))
            self.doing, self._rest, self._outing = Doing.RESTING, stopped, None
        if self._rest and self.doing in (Doing.RESTING, Doing.STARTING) and not step.moved_from(self._rest):
            self.doing = Doing.RESTING  # whatever was seen meanwhile was an outlier, or it only wobbled
        elif self._rest and self.doing is Doing.RESTING:
            self.doing, self._moves = Doing.STARTING, []
        if self.doing is Doing.RESTING:
            self._rest = step if step.resting or self._rest is None else self._rest
            return self._raised(step)
        if self.doing is Doing.STARTING:
            self._moves.append(step)
            facts += self._explain(others, ball, position_at)
        elif (
            self.doing is Doing.ARRIVING
            and not step.handled
            and self.trail.travel(step.t - 0.1, step.t) > P.least_move_mm
        ):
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
        if (watched or unhandled) and _met_by(ball, rest, t, 0.0 if watched else moves[0].t - rest.t):
            self.knocked()
            self.knocked_by_ball_at = (
                ball.nearest_time(rest.place, rest.t - INSTANT_S, moves[0].t) if unhandled else None
            )
            return []
        chance = 0.0 if self._lay else free_chance(rest, moves, P.sliding)
        final = step.resting or step.t - moves[0].t > P.window_s
        if chance > P.decided_chance or (final and chance > 0.5):
            return [self._flick(position_at, chance)]
        near = step.apart(rest) < P.far_mm and watched and not self._lay and chance > 1 - P.decided_chance
        if step.resting and near and not moves[0].handled:  # with no hand there, the ball or the table moved it
            self.doing = Doing.SLIDING
        elif step.resting or step.t - moves[0].t > P.carry_s:
            self.doing = Doing.CARRIED
            seen = watched and is_sure(1 - chance)
            return [PickedUp(t=t, place=rest.outline, seen=seen, probability=1 - chance, figure=self.figure.id)]
        return []

    def _run_into(self, others: Mapping[int, FigureMotion], position_at: PositionAt) -> list[Fact]:
        rest, t, watched = self._start()
        for number, other in others.items():
            trail = other.trail
            if other is self or (
                other.doing in (Doing.RESTING, Doing.CARRIED) and other.figure.role is not Role.KEEPER
            ):
                continue
            if not trail.steps or trail.steps[-1].t < t - INSTANT_S or not trail.travel(t - 1.5 * INSTANT_S, t):
                continue
            gap = trail.nearest_approach(rest.place, t - INSTANT_S, t + INSTANT_S)
            gap -= rest.outline.radius + other.figure.outline.radius + 2 * COLLISIONS.gap_mm
            # What is hit goes away from what hit it.
            away = (
                (self._moves[-1].place - rest.place) * (rest.place - trail.place_at(t - INSTANT_S)).conjugate()
            ).real
            if gap < 0 < away and not other._starts_after(t):
                around = trail.between(t, t)
                chance = below(-gap / COLLISIONS.gap_sigma_mm + 1)
                seen = watched and around[-1].follows(around[0]) and is_sure(chance) and not self._moves[0].handled
                self.doing = Doing.SLIDING
                contact = Contact(
                    t=t, place=rest.outline, seen=seen, probability=chance, figure=number, other=self.figure.id
                )
                return [*other.struck(t, position_at), contact]
        return []

    def _starts_after(self, t: float) -> bool:
        return self.doing is Doing.STARTING and self._start()[1] > t + INSTANT_S / 2


def _sets_off_again(earlier: Step, before: Step, last: Step, step: Step) -> bool:
    """Whether a figure that had stopped is moving, too soon for it to have been told to be at rest."""
    stopped = not last.moved_from(before) and (last.t - before.t > INSTANT_S or not last.moved_from(earlier))
    return (
        stopped and step.apart(last) > 3 * P.least_move_mm + 2 * step.outline.sigma and speed(last, step) > P.free_mm_s
    )


def _met_by(ball: Trail, rest: Step, t: float, doubt_s: float) -> bool:
    """Whether a ball that was already rolling reached a resting figure within about `doubt_s` of `t`."""
    if not ball.steps or ball.travel(t - 0.1, t - 0.03) < P.least_move_mm:
        return False
    reach = rest.outline.radius + ball.steps[-1].outline.radius + 2 * COLLISIONS.gap_mm
    nearest = ball.nearest_approach(rest.place, t - INSTANT_S - doubt_s, t + INSTANT_S + doubt_s)
    return nearest < reach + ball.travel(t - INSTANT_S / 2, t + INSTANT_S / 2) / 4
