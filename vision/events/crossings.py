"""Whether the ball left the playing area, and whether it went into a goal.

One camera cannot see height, and a lifted ball looks further from the camera than it is. So a fast ball is judged
by what becomes of it: the net stops a ball or sends it back, and only one that cleared the bar flies on. A lob
can stop on the roof, where it looks as if it were inside, so it is referred.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from calibration import Table
from calibration.camera import Floats
from rules.values.facts import Crossing
from rules.values.judgement import Verdict
from rules.values.pitch import End, Goal, Side
from rules.values.position import Outline
from rules.values.readings import Readings
from vision.events.blackout import goal_missed
from vision.events.flight import Course, Flight
from vision.events.trail import LEG_GAP_S, Step, speed, velocity
from vision.events.turns import Turn

SURE_SIGMAS = Readings().sure_sigmas
POST_ROOM_MM = 6.0  # a ball whose centre is this near a post has met it, and may have gone either way
GROUNDED_MM_S = 450.0  # a slower ball is on the cloth
LIFT_MM = 50.0  # how high a fast ball's underside may be: a chip that just passes under the bar
CAUGHT_MM_S = 900.0  # a ball that cleared the bar crosses the roof of the net faster than this
PATIENCE_S = 0.45  # how long a ball that was lost on its way out has to show itself again
LOOK_AHEAD_S = 0.09  # a lost ball is presumed to have kept on this long
ASLANT_MM = 200.0  # from the middle of the goal, the widest that a lob into it seems to cross the line
UNMEASURED_LINE_MM = 1e4


@dataclass(frozen=True)
class Boundary:
    line: End | Side
    table: Table = field(repr=False)

    @property
    def axis(self) -> int:
        return 0 if isinstance(self.line, End) else 1

    @property
    def goal(self) -> Goal:
        """Only a goal line's is of any use."""
        return self.table.pitch.goal_near(self.line)

    def depth(self, place: Floats) -> float:
        """Of a point beyond the line's outer edge. Nothing is ever beyond a line that was not found."""
        pitch = self.table.pitch
        painted = pitch.goal_lines.get(self.line) if isinstance(self.line, End) else pitch.touchlines.get(self.line)
        if painted is None:
            return -UNMEASURED_LINE_MM
        return float(self.line * (place[self.axis] - painted.middle_at(place[1 - self.axis])) - painted.width_mm / 2)

    def sigma(self, ball: Outline) -> float:
        pitch = self.table.pitch
        painted = pitch.goal_lines.get(self.line) if isinstance(self.line, End) else pitch.touchlines.get(self.line)
        return math.hypot(ball.sigma, painted.sigma_at((ball.y, ball.x)[self.axis]) if painted else 0.0)

    def parallax(self, place: Floats) -> float:
        """How much further out a ball looks for each millimetre that it is lifted."""
        return max(float(self.line * self.table.camera.lean(place)[self.axis]), 0.0)


@dataclass
class Departure:
    """A ball that is, or may be, across a line, while the evidence comes in."""

    boundary: Boundary
    t: float
    place: Outline  # as it crossed
    seen: bool
    deepest: float = -math.inf  # the greatest margin seen or inferred
    deepest_sigma: float = 0.0
    lift: float = 0.0
    in_net: int = 0  # slow sightings
    blind: bool = False  # no frames came as it crossed
    lobbed: bool = False

    @property
    def at_mouth(self) -> bool:
        return self.boundary.axis == 0 and (self.lobbed or not self.wide(self.place))

    def wide(self, ball: Outline) -> bool:
        """Whether it is outside the posts however high it may be."""
        lifted = ball.y - float(self.boundary.table.camera.lean((ball.x, ball.y))[1]) * self.lift
        return ball.y * lifted > 0 and max(map(self.boundary.goal.inside_posts, (ball.y, lifted))) <= -POST_ROOM_MM

    def reached(self, margin: float, sigma: float) -> None:
        if margin - SURE_SIGMAS * sigma > self.deepest - SURE_SIGMAS * self.deepest_sigma:
            self.deepest, self.deepest_sigma = margin, sigma

    def note_lob(self, course: Course, lost_aloft: bool, netted: bool) -> None:
        if self.at_mouth:
            self.lobbed |= lost_aloft or course is Course.LOB
        else:
            self.lobbed |= netted  # only a lifted ball seems to get in through the side of the net
        if self.lobbed or course is Course.LOB:
            self.lift = LIFT_MM

    def missed_goal(self, last: Step, step: Step, grounded: bool) -> bool:
        """Whether a ball that is across the line has flown past the goal, or is surely wide of it."""
        boundary, ball, goal = self.boundary, step.outline, self.boundary.goal
        behind = max(goal.depth_mm, goal.deepest_mm - ball.radius)
        behind += boundary.parallax(step.place) * (goal.height_mm - 2 * ball.radius)
        if boundary.depth(step.place) > behind:
            return True
        # A lifted ball seems to cross early, so one that comes aslant may yet reach the mouth.
        closing = abs(ball.y) + boundary.sigma(ball) < min(abs(last.outline.y), ASLANT_MM)
        if closing and boundary.axis == 0 and not grounded:
            return False
        beside = goal.inside_posts(ball.y) < -POST_ROOM_MM and (grounded or speed(last, step) < CAUGHT_MM_S)
        return not self.at_mouth or beside or (step.t - last.t <= LEG_GAP_S and self.wide(ball))

    def surely_across(self) -> bool:
        looks = self.boundary.parallax(np.array((self.place.x, self.place.y))) * self.lift
        # A ball that came off the bar was never over the line, however far out it looked up there.
        looks = max(looks - 2 * self.place.radius, looks / 4) if self.at_mouth else looks / 2
        return self.deepest - SURE_SIGMAS * self.deepest_sigma > looks

    def fact(self, across: Verdict, into_goal: Verdict) -> Crossing:
        if self.lobbed and into_goal is Verdict.YES:  # it may be on the roof, or even have dropped short
            across = into_goal = Verdict.CLOSE
        line, into_goal = self.boundary.line, Verdict.CLOSE if self.blind and self.at_mouth else into_goal
        return Crossing(t=self.t, place=self.place, seen=self.seen, line=line, across=across, into_goal=into_goal)

    def unsettled(self) -> Crossing:
        across = Verdict.YES if self.surely_across() else Verdict.CLOSE
        return self.fact(across, Verdict.CLOSE if self.at_mouth else Verdict.NO)


def _in_net(goal: Goal, depth_mm: float, ball: Outline) -> bool:
    """Whether a ball whose centre is so far beyond the goal line is inside the goal. Behind it, it would be further."""
    return depth_mm < min(goal.depth_mm, goal.shallowest_mm + ball.radius) and goal.inside_posts(ball.y) > 3


class LineJudge:
    """Takes the ball's sightings and turns in order, and gives one Crossing each time that it leaves."""

    def __init__(self, table: Table) -> None:
        self._pitch, self._boundaries = table.pitch, [Boundary(line, table) for line in (*End, *Side)]
        self._steps: list[Step] = []
        self._flight = Flight(table.camera)
        self._inside = False
        self.departure: Departure | None = None
        self.blackout_ended = -math.inf
        self._before_blackout: list[Step] = []

    def reaim(self, table: Table) -> None:
        """Takes a new pose of the camera, and any lines that it has come to see."""
        self._pitch, self._boundaries = table.pitch, [replace(each, table=table) for each in self._boundaries]
        self._flight.camera = table.camera
        if self.departure:
            self.departure.boundary = replace(self.departure.boundary, table=table)

    def restart(self, step: Step) -> None:
        """From a ball that a hand has put down, or that is seen for the first time."""
        self._steps, self.departure, self._before_blackout = [step], None, []
        self._flight.end()
        self._inside = self._farthest(step)[1] < 0

    def _farthest(self, step: Step) -> tuple[Boundary, float]:
        place = step.place
        margins = [(each, each.depth(place) - step.outline.radius) for each in self._boundaries]
        return max(margins, key=lambda pair: pair[1])

    def turned(self, turn: Turn, off_piece: bool) -> None:
        """A turn beyond a line shows that the ball was there, between two frames."""
        outline = replace(turn.before.outline, x=float(turn.place[0]), y=float(turn.place[1]), sigma=turn.sigma)
        step = Step(turn.t, outline)
        boundary, margin = self._farthest(step)
        if off_piece or not self._flight.explains(turn):
            self._flight.end()
        if self._inside and self._steps and margin > (0 if off_piece else -turn.sigma):
            departure = self.departure or self._depart(boundary, self._steps[-1], step, seen=False)
            departure.reached(departure.boundary.depth(turn.place) - outline.radius, turn.sigma)

    def saw(self, step: Step) -> Crossing | None:
        last, before = (self._steps or [step])[-1], self._before_blackout
        self._before_blackout = self._steps if last.t < self.blackout_ended <= step.t else []
        self._steps = [*self._steps[-2:], step]
        self._flight.saw(step)
        boundary, margin = self._farthest(step)
        sigma = boundary.sigma(step.outline)
        if not self._inside:
            self._inside = margin < -max(SURE_SIGMAS * sigma, 5.0)
            return None
        if self.departure is None and margin > (-SURE_SIGMAS * sigma if step.resting else 0):
            self._depart(boundary, last, step, seen=step.t - last.t <= LEG_GAP_S)
        if self.departure is None:
            return self._in_the_dark(before, last, step) if before else None
        self.departure.blind |= bool(self._before_blackout)
        crossing = self._weigh(self.departure, last, step)
        if crossing:
            self._inside, self.departure = False, None
        return crossing

    def _in_the_dark(self, before: list[Step], first: Step, second: Step) -> Crossing | None:
        end = goal_missed(self._pitch, before, first, second)
        if end is None:
            return None
        mouth = replace(first.outline, x=end * (self._pitch.length_mm / 2 + first.outline.radius), y=0.0)
        t = (before[-1].t + first.t) / 2
        return Crossing(t=t, place=mouth, seen=False, line=end, across=Verdict.CLOSE, into_goal=Verdict.CLOSE)

    def unseen(self, t: float, hidden: bool) -> Crossing | None:
        """The ball has not been seen up to now. `hidden` says whether a hand explains that."""
        if not self._inside or len(self._steps) < 2 or self._steps[-1].resting:
            return None
        earlier, last = self._steps[-2:]
        moving = velocity(earlier, last)
        if self.departure is None and moving is not None and t > last.t:
            x, y = (last.place + moving * LOOK_AHEAD_S).tolist()
            ahead = Step(last.t + LOOK_AHEAD_S, replace(last.outline, x=x, y=y))
            boundary, margin = self._farthest(ahead)
            if margin > 0:
                self._depart(boundary, last, ahead, seen=False)
        departure = self.departure
        if departure is None or t - last.t < PATIENCE_S:
            return None
        self._inside, self.departure = False, None
        if not departure.at_mouth and not hidden and self._in_full_flight():
            return departure.fact(Verdict.YES, Verdict.NO)  # nothing on the pitch could have hidden it
        return departure.unsettled()

    def _in_full_flight(self) -> bool:
        """Whether the last three sightings agree on a fast ball. Any two do, even if one is of something else."""
        paces = [speed(*leg) for leg in pairwise(self._steps)]
        return len(paces) > 1 and min(paces) > max(GROUNDED_MM_S, max(paces) / 2)

    def _depart(self, boundary: Boundary, inside: Step, outside: Step, seen: bool) -> Departure:
        radius = outside.outline.radius
        short, over = (boundary.depth(step.place) - radius for step in (inside, outside))
        share = min(max(-short / (over - short), 0), 1) if over > short else 1.0
        x, y = (inside.place + share * (outside.place - inside.place)).tolist()
        fast = speed(inside, outside) > GROUNDED_MM_S or not seen
        place = replace(outside.outline, x=x, y=y)
        self.departure = Departure(
            boundary, inside.t + share * (outside.t - inside.t), place, seen, lift=LIFT_MM * fast
        )
        return self.departure

    def _weigh(self, departure: Departure, last: Step, step: Step) -> Crossing | None:
        boundary, ball = departure.boundary, step.outline
        depth, sigma = boundary.depth(step.place), boundary.sigma(ball)
        margin, pace = depth - ball.radius, 0.0 if step.resting else speed(last, step)
        followed = step.t - last.t <= LEG_GAP_S
        grounded = step.resting or (followed and pace < GROUNDED_MM_S and departure.lift == 0)
        across = margin > SURE_SIGMAS * sigma
        if margin > 0:
            departure.reached(margin, sigma)
        in_net = boundary.axis == 0 and _in_net(boundary.goal, depth, ball)
        course = self._flight.course() if boundary.axis == 0 else Course.UNKNOWN
        departure.note_lob(course, lost_aloft=self._flight.lost_aloft, netted=across and in_net)

        if across and in_net and departure.at_mouth:
            departure.in_net += pace < CAUGHT_MM_S and followed and (departure.lobbed or course is Course.LEVEL)
            clear = grounded or margin > SURE_SIGMAS * sigma + boundary.parallax(step.place) * departure.lift / 5
            if clear and (departure.in_net >= 3 or step.resting):
                # After a long gap a hand may have put it there.
                watched = step.t - departure.t < PATIENCE_S + 0.3 and (departure.seen or departure.lift > 0)
                return departure.fact(Verdict.YES, Verdict.YES if watched or departure.seen else Verdict.CLOSE)
        elif across and (grounded or departure.surely_across()) and departure.missed_goal(last, step, grounded):
            return departure.fact(Verdict.YES, Verdict.NO)
        if margin < -SURE_SIGMAS * sigma - 1 and step.t > departure.t:
            return self._came_back(departure)
        if step.resting:
            if margin < -SURE_SIGMAS * sigma:
                return self._came_back(departure)
            mouth = Verdict.YES if in_net else Verdict.CLOSE if departure.at_mouth else Verdict.NO
            return departure.fact(Verdict.YES if across or departure.surely_across() else Verdict.CLOSE, mouth)
        return None

    def _came_back(self, departure: Departure) -> Crossing | None:
        if departure.surely_across():
            between_posts = departure.boundary.goal.inside_posts(departure.place.y) > POST_ROOM_MM
            mouth = Verdict.YES if between_posts else Verdict.CLOSE
            return departure.fact(Verdict.YES, mouth if departure.at_mouth else Verdict.NO)
        if departure.deepest > -departure.deepest_sigma:
            return departure.unsettled()
        self.departure = None
        return None
