"""What the ball does: it is struck, rolls, turns off things, leaves the pitch, rests, or is carried."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from calibration import Table
from rules.values.facts import Fact, Obstacle, PickedUp, Placed, Rebound, Rest, Roll, Touch
from rules.values.position import Outline, Position, Role
from vision.events.crossings import GROUNDED_MM_S, LineJudge
from vision.events.figures import Doing, FigureMotion, PositionAt
from vision.events.trail import LEG_GAP_S, Step, speed, velocity
from vision.events.turns import Turn, setting_off, turn_between

LEAST_MOVE_MM = 1.0  # beyond the error of measurement
TOUCH_MM = 4.0  # the gap at which a base is taken to have met the ball
KEEPER_REACH_MM = 16.0  # from its middle: it has arms, and no round outline
POST_REACH_MM = 9.0
FAR_MM = 60.0
ROW_S = 0.005  # between the rows of two pieces near each other in one frame
SWERVE_COSINE = 0.9  # a turn of more than this is no bounce, and no error of measurement
UNSEEN_NEAR_MM = 90.0
SAME_TOUCH_S = 0.08
FREE_MM_S = 60.0  # a ball that moves this fast with no hand at it is rolling by itself
UNEXPLAINED_S = 0.3  # how long a ball may move at a hand before it is taken to be in it
LEAST_SLOWING_MM_S = 20.0  # by friction, from the first half of that time to the second
CARRY_S = 0.5  # out of sight this long and then at rest elsewhere, it was carried
# A ball is lifted by a hard strike, and rarely by more than a hundredth of a second's travel.
LIFT_SIGMA_S, LIFT_SIGMA_MOST_MM = 0.006, 20.0
CARRIED_SIGMA_MM = 60.0


@dataclass(frozen=True)
class Surroundings:
    table: Table
    figures: Mapping[int, FigureMotion]
    position_at: PositionAt


class BallMotion:
    """Runs two sightings behind the camera, since a turn shows only in the leg that follows it."""

    def __init__(self, table: Table) -> None:
        self.lines = LineJudge(table)
        self.carried = False
        self._pace = 0.0
        self._rest: Step | None = None  # while it is at rest, or has left it for a cause not yet known
        self._done: list[Step] = []
        self._waiting: list[Step] = []
        self._last_touch: tuple[float, int | None] = (-math.inf, None)

    @property
    def undecided_from(self) -> float:
        """Facts may yet be found for any time after this."""
        departure = self.lines.departure
        behind = (self._done or self._waiting)[-1].t if self._waiting else math.inf
        return min(departure.t if departure else math.inf, behind)

    @property
    def lift_sigma_mm(self) -> float:
        """How far off the cloth it may be."""
        return CARRIED_SIGMA_MM if self.carried else _lift_sigma(self._pace)

    def saw(self, step: Step, around: Surroundings) -> list[Fact]:
        if not self._done or self.carried:
            return self._begin(step, around)
        rest = self._rest
        if rest and step.apart(rest) < LEAST_MOVE_MM + 2 * max(step.outline.sigma, rest.outline.sigma):
            self._waiting = []
            if step.resting:
                self._rest, self._done = step, [rest, step]
                if step.outline != rest.outline:  # measured afresh, which may settle a close call
                    return [*self._judge(step), _at_rest(Rest, step, around)]
            return []
        self._pace = speed((self._waiting or self._done)[-1], step)
        self._waiting.append(step)
        facts = self._start(rest, around) if rest else []
        if self._rest is None and not self.carried:
            facts += self._advance(around, keep=0 if step.resting else 2)
        if step.resting:
            facts.append(_at_rest(Placed if self.carried else Rest, step, around))
            self._settle(step)
        return facts

    def unseen(self, t: float, hidden: bool, gone: bool, around: Surroundings) -> list[Fact]:
        """`hidden`: a hand is where it should be. `gone`: its place is in plain view, and empty."""
        facts: list[Fact] = []
        if self.carried or not self._done:
            return facts
        last = (self._waiting or self._done)[-1]
        if t - last.t > LEG_GAP_S and self._waiting:
            facts += self._start(self._rest, around, final=True) if self._rest else []
            facts += [] if self.carried else self._advance(around, keep=0)
        if not self._waiting and (crossing := self.lines.unseen(t, hidden)):
            facts.append(crossing)
        if gone and t - last.t > CARRY_S and self.lines.departure is None and last.handled and not self.carried:
            facts.append(self._pick_up(last, last.t, seen=False))
        return facts

    def exchanged(self) -> list[Fact]:
        """The next sighting is of another ball, which a hand put there."""
        return [self._pick_up(self._done[-1], self._done[-1].t, seen=False)] if self._done and not self.carried else []

    def _begin(self, step: Step, around: Surroundings) -> list[Fact]:
        """Waits for a ball that is new or in a hand to lie still, or to roll away by itself."""
        self._waiting = [*self._waiting[-2:], step]
        free = len(self._waiting) > 2 and not any(each.handled for each in self._waiting)
        if not step.resting and not (free and not self.carried):
            return []
        facts: list[Fact] = [_at_rest(Placed if self.carried else Rest, step, around)] if step.resting else []
        self.lines.restart(step)
        self._settle(step)
        return facts

    def _settle(self, step: Step) -> None:
        if self.carried:
            self.lines.restart(step)
        self._rest, self._done, self._waiting = step if step.resting else None, [step], []
        self.carried, self._pace = False, 0.0

    def _pick_up(self, step: Step, t: float, seen: bool) -> PickedUp:
        self.carried, self._rest, self._waiting, self.lines.departure = True, None, [], None
        return PickedUp(t=t, place=step.outline, seen=seen, figure=None)

    def _start(self, rest: Step, around: Surroundings, final: bool = False) -> list[Fact]:
        """Finds what moved a resting ball, once there are sightings enough."""
        moves = self._waiting
        step, final = moves[-1], final or moves[-1].resting
        if len(moves) < 3 and not final:
            return []
        turn = setting_off(rest, moves[0], moves[1] if len(moves) > 1 else None)
        watched = moves[0].t - rest.t <= LEG_GAP_S
        rolling = any(not b.handled and speed(a, b) > FREE_MM_S for a, b in pairwise(moves))
        # No hand can carry it far and get clear so soon.
        rolling |= not moves[0].handled and moves[0].t - rest.t < CARRY_S and moves[0].apart(rest) > FAR_MM
        rolling |= _rolls_freely(moves)
        striker = self._met(turn, around) if watched or rolling or step.apart(rest) < FAR_MM else None
        by_hand = any(each.handled for each in (rest, moves[0])) or not watched
        if striker is None and by_hand and not rolling:
            if final or step.t - moves[0].t > UNEXPLAINED_S:
                return [self._pick_up(rest, turn.t, watched)]
            return []
        self._rest = None
        # From here on the ball's first leg starts where and when it was struck.
        self._done = [Step(turn.t - 1e-3, rest.outline)]
        self.lines.saw(self._done[0])
        return self._touch(turn, striker, around, watched)

    def _advance(self, around: Surroundings, keep: int) -> list[Fact]:
        facts: list[Fact] = []
        while len(self._waiting) > keep and not self.carried:
            steps = [*self._done[-2:], *self._waiting[:3]]
            turn = _sharpest(steps) if len(self._done) > 1 and len(steps) > 3 else None
            if turn:
                facts += self._explain(turn, around)
                self._done = self._done[-1:] if self._done else []
            elif self._set_down(self._done[-1], self._waiting):
                facts.append(self._pick_up(self._done[-1], self._done[-1].t, seen=False))
            if not self.carried:
                last, step = self._done[-1], self._waiting.pop(0)
                self._done = [step] if turn else [last, step]
                facts += self._judge(step)
                if not step.resting:
                    place = maybe_lifted(step.outline, _lift_sigma(speed(last, step)), around.table)
                    facts.append(Roll(t=step.t, place=place))
        return facts

    def _set_down(self, last: Step, later: list[Step]) -> bool:
        """Whether a ball that was long out of sight has come back in a hand, or still and far from where it went."""
        step = later[0]
        if step.t - last.t < CARRY_S or step.apart(last) < FAR_MM or self.lines.departure:
            return False
        return step.handled or len(later) < 2 or speed(step, later[1]) < FREE_MM_S

    def _judge(self, step: Step) -> list[Fact]:
        crossing = self.lines.saw(step)
        return [crossing] if crossing else []

    def _explain(self, turn: Turn, around: Surroundings) -> list[Fact]:
        figure = self._met(turn, around)
        self.lines.turned(turn, off_piece=figure is not None)
        place = _at(turn)
        if figure:
            return self._touch(turn, figure, around, turn.after.t - turn.before.t <= LEG_GAP_S)
        pitch = around.table.pitch
        beyond_end, beyond_side = abs(place.x) - pitch.length_mm / 2, abs(place.y) - pitch.width_mm / 2
        goal = pitch.goal_near(place.x)
        if math.hypot(beyond_end, goal.inside_posts(place.y)) < place.radius + POST_REACH_MM + turn.sigma:
            return [Rebound(t=turn.t, place=place, off=Obstacle.GOAL_FRAME)]
        if 0 < beyond_end < goal.depth_mm + place.radius and goal.inside_posts(place.y) > -place.radius:
            return [Rebound(t=turn.t, place=place, off=Obstacle.NET)]
        if max(beyond_end, beyond_side) > 2 * place.radius:
            return [Rebound(t=turn.t, place=place, off=Obstacle.BARRIER)]
        if all(step.handled for step in (turn.before, *self._waiting)) and self.lines.departure is None:
            moving = velocity(*self._waiting[:2])
            if moving is None or math.hypot(*moving) < FREE_MM_S:  # a hand has stopped it
                return [self._pick_up(turn.before, turn.t, seen=True)]
        if max(beyond_end, beyond_side) < 0 and self._swerved() and _out_of_sight_near(turn, around):
            position = _with_ball_at(around.position_at(turn.before.t), turn)
            return [Touch(t=turn.t, place=place, seen=False, figure=None, struck=False, position=position)]
        return []

    def _swerved(self) -> bool:
        legs = velocity(*self._done[-2:]), velocity(*self._waiting[:2])
        if legs[0] is None or legs[1] is None:
            return False
        paces = math.hypot(*legs[0]), math.hypot(*legs[1])
        return min(paces) > FREE_MM_S and float(legs[0] @ legs[1]) < SWERVE_COSINE * paces[0] * paces[1]

    def _met(self, turn: Turn, around: Surroundings) -> FigureMotion | None:
        """The figure that was at the ball when it turned. A resting ball needs one that moved."""
        start, stop = turn.before.t - 0.01, turn.after.t + 0.01
        gaps = {}
        for motion in around.figures.values():
            figure, trail = motion.figure, motion.trail
            if not trail.steps or motion.doing is Doing.CARRIED:
                continue
            keeper = figure.role is Role.KEEPER
            reach = turn.before.outline.radius + (KEEPER_REACH_MM if keeper else figure.outline.radius)
            gap = trail.nearest_approach(turn.place, start, stop) - reach
            if gap > FAR_MM:
                continue
            travel = trail.travel(start - 0.02, stop + 0.02)
            # Its path bends at the ball too, so the straight line between two sightings cuts the corner.
            slack = TOUCH_MM + 2 * turn.sigma + 0.25 * min(travel, 80)
            if gap < slack and (travel > 0 or not turn.before.resting):
                gaps[motion] = gap - min(travel, 10)
        return min(gaps, key=gaps.__getitem__, default=None)

    def _touch(self, turn: Turn, by: FigureMotion | None, around: Surroundings, seen: bool) -> list[Fact]:
        number = by.figure.id if by else None
        (then, who), self._last_touch = self._last_touch, (turn.t, number)
        if who == number and turn.t - then < SAME_TOUCH_S:
            return []
        struck = turn.before.resting or not by or _came_to_it(by, turn)
        place, position = _at(turn), _with_ball_at(around.position_at(turn.before.t if seen else turn.t), turn)
        flick = by.struck_ball(turn.t, around.position_at) if by and struck else []
        return [*flick, Touch(t=turn.t, place=place, seen=seen, figure=number, struck=struck, position=position)]


def _rolls_freely(moves: list[Step]) -> bool:
    """Whether a ball set off at full speed, and has kept straight on as friction slows it. A hand gathers speed."""
    first, middle, last = moves[0], moves[len(moves) // 2], moves[-1]
    if last.t - first.t < UNEXPLAINED_S or any(b.t - a.t > LEG_GAP_S for a, b in pairwise(moves)):
        return False
    straight = first.apart(middle) + middle.apart(last) < 1.01 * first.apart(last)
    return straight and FREE_MM_S < speed(middle, last) < speed(first, middle) - LEAST_SLOWING_MM_S


def _sharpest(steps: list[Step]) -> Turn | None:
    """The turn between the second and third sightings, unless the next interval holds it."""
    turn = turn_between(steps[:4])
    following = turn_between(steps[1:]) if turn and len(steps) > 4 else None
    return None if turn and following and following.change > turn.change * 1.02 else turn


def _came_to_it(by: FigureMotion, turn: Turn) -> bool:
    """A figure may be flicked at a rolling ball, and reach it, between two frames."""
    if by.trail.travel(turn.before.t - 0.05, turn.before.t) > 0:
        return True
    stood = by.trail.between(turn.before.t + ROW_S, turn.before.t + ROW_S)[0]
    gap = math.dist(stood.place, turn.place) - turn.before.outline.radius - stood.outline.radius
    return by.figure.role is not Role.KEEPER and gap > 2 * (TOUCH_MM + turn.sigma)


def _out_of_sight_near(turn: Turn, around: Surroundings) -> bool:
    """Whether something that is not seen could have turned it: a hidden figure, a goalkeeper or its rod."""
    figures = around.position_at(turn.after.t).figures
    unsure = [figure.outline for figure in figures if not figure.seen or figure.role is Role.KEEPER]
    at_goal = math.hypot(abs(turn.place[0]) - around.table.pitch.length_mm / 2, turn.place[1]) < UNSEEN_NEAR_MM
    return at_goal or any(math.dist((each.x, each.y), turn.place) < UNSEEN_NEAR_MM for each in unsure)


def _with_ball_at(position: Position, turn: Turn) -> Position:
    return replace(position, t=turn.t, ball=position.ball and replace(position.ball, outline=_at(turn), seen=True))


def _at(turn: Turn) -> Outline:
    return replace(turn.before.outline, x=float(turn.place[0]), y=float(turn.place[1]), sigma=turn.sigma)


def _at_rest(fact: type[Rest] | type[Placed], step: Step, around: Surroundings) -> Fact:
    return fact(t=step.t, place=step.outline, figure=None, position=around.position_at(step.t))


def _lift_sigma(pace: float) -> float:
    return min(max(pace - GROUNDED_MM_S, 0) * LIFT_SIGMA_S, LIFT_SIGMA_MOST_MM)


def maybe_lifted(ball: Outline, lift: float, table: Table) -> Outline:
    """The outline of a ball whose height has a sigma of `lift`."""
    return replace(ball, sigma=math.hypot(ball.sigma, lift * math.hypot(*table.camera.lean((ball.x, ball.y)))))
