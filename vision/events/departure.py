"""Gathers the evidence that a ball is across one boundary line, and between the posts."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from calibration import Table
from rules.values.facts import Crossing
from rules.values.judgement import Verdict
from rules.values.pitch import End, Goal, Side
from rules.values.position import Outline
from vision.events.flight import lean
from vision.events.probability import is_sure, normal_cdf
from vision.events.smoother import PathPoint
from vision.parameters import PARAMETERS

P, HEIGHT = PARAMETERS.lines, PARAMETERS.height


class Boundary:
    def __init__(self, line: End | Side, table: Table) -> None:
        self.line, self.table, self.is_goal_line = line, table, isinstance(line, End)
        pitch = table.pitch
        self._painted = pitch.goal_lines.get(line) if isinstance(line, End) else pitch.touchlines.get(line)
        self.goal: Goal = pitch.goal_near(line)  # only a goal line's is of any use

    def _split(self, place: complex) -> tuple[float, float]:
        """Return a place's coordinates across the line and along it."""
        return (place.real, place.imag) if self.is_goal_line else (place.imag, place.real)

    def depth(self, place: complex) -> float:
        """Return how far a point is beyond the line's outer edge. Nothing is beyond a line that was not found."""
        if self._painted is None:
            return -math.inf
        across, along = self._split(place)
        return self.line * (across - self._painted.middle_at(along)) - self._painted.width_mm / 2

    def sigma(self, ball: Outline) -> float:
        along = ball.y if self.is_goal_line else ball.x
        return math.hypot(ball.sigma, self._painted.sigma_at(along) if self._painted else 0.0)

    def parallax(self, place: complex) -> float:
        """Return how much further out a ball looks for each millimetre that it is lifted."""
        return max(self.line * self._split(lean(self.table.camera, place))[0], 0.0)

    def in_net(self, ball: Outline) -> bool:
        """Return whether a ball that is across the line is inside the goal. Behind it, it would be further."""
        deepest = min(self.goal.depth_mm, self.goal.shallowest_mm + ball.radius)
        between_posts = self.is_goal_line and self.goal.inside_posts(ball.y) > P.in_net_mm
        return between_posts and self.depth(complex(ball.x, ball.y)) < deepest


@dataclass
class PendingCrossing:
    """A ball that is, or may be, across a line, while the evidence comes in."""

    boundary: Boundary
    t: float
    place: Outline  # as it crossed
    seen: bool
    lift: float  # how high it may be
    patience_s: float = P.patience_s
    maybe_chipped: bool = False  # it was struck at the line, so lately that it may be in the air, however slow
    blind: bool = False  # no frames came as it crossed
    roof_chance: float = 0.0  # that it is on the net, and not in it
    in_net: int = 0  # slow samples
    suggested: bool = False  # something put it across, or within error of that
    _chance: float = 0.0  # from evidence that no few outliers could give
    _sightings: list[float] = field(default_factory=list)  # the chance by each alone, the highest first

    @property
    def chance(self) -> float:
        """The probability that the ball was wholly across. It is capped while the samples could all be outliers."""
        most_outliers, sightings = PARAMETERS.smoothing.most_outliers, self._sightings
        robust = sightings[most_outliers] if len(sightings) > most_outliers else 0.0
        return max(self._chance, robust, min(sightings[0], P.unconfirmed_chance) if sightings else 0.0)

    @property
    def at_mouth(self) -> bool:
        return self.boundary.is_goal_line and (self.roof_chance > 0.5 or not self.wide(self.place))

    def wide(self, ball: Outline) -> bool:
        """Return whether the ball is outside the posts however high it may be."""
        lifted = ball.y - lean(self.boundary.table.camera, complex(ball.x, ball.y)).imag * self.lift
        return ball.y * lifted > 0 and max(map(self.boundary.goal.inside_posts, (ball.y, lifted))) <= -P.post_room_mm

    def reached(self, ball: Outline, grounded: bool, drift_mm: float | None, independent: bool = True) -> None:
        """Add a place that the ball reached. Outliers could shift it by `drift_mm`; None if it may be one itself.

        One that may be extrapolated from outliers is not `independent`, and does not count as another sighting.
        """
        margin, sigma = self.boundary.depth(complex(ball.x, ball.y)) - ball.radius, self.boundary.sigma(ball)
        self.suggested |= margin > -sigma
        margin -= 0.0 if grounded and not self.maybe_chipped else self._by_height()
        if independent:
            self._sightings = sorted([*self._sightings, normal_cdf(margin / sigma)], reverse=True)[:8]
        if drift_mm is not None:
            self._chance = max(self._chance, normal_cdf((margin - drift_mm) / sigma))

    def _by_height(self) -> float:
        """Return how far parallax alone could carry the ball across the line, as when it comes off the bar."""
        parallax = self.boundary.parallax(complex(self.place.x, self.place.y))
        if self.at_mouth:
            return max(parallax * self.lift - 2 * self.place.radius, parallax * self.lift / 4)
        return parallax * (HEIGHT.highest_chip_mm if self.maybe_chipped else self.lift / 2)

    def missed_goal(self, last: PathPoint, point: PathPoint, grounded: bool) -> bool:
        """Return whether a ball that is across the line has flown past the goal, or is surely wide of it."""
        boundary, sample = self.boundary, point.sample
        ball, goal = sample.outline, boundary.goal
        if not boundary.is_goal_line:
            return True
        behind = max(goal.depth_mm, goal.deepest_mm - ball.radius)
        if boundary.depth(sample.place) > behind + boundary.parallax(sample.place) * (goal.height_mm - 2 * ball.radius):
            return True
        # A lifted ball seems to cross early, so one that comes aslant may yet reach the mouth.
        if not grounded and abs(ball.y) + boundary.sigma(ball) < min(abs(last.sample.outline.y), P.aslant_mm):
            return False
        beside = goal.inside_posts(ball.y) < -P.post_room_mm and (grounded or abs(point.velocity) < HEIGHT.caught_mm_s)
        # One that came in level and well inside the posts may be pushing the side netting out.
        came_in = goal.inside_posts(self.place.y) > 2 * ball.radius and self.roof_chance < 0.5
        return not self.at_mouth or (not came_in and (beside or (sample.follows(last.sample) and self.wide(ball))))

    def fact(self, into_goal: Verdict | None = None) -> Crossing:
        """Return the crossing. With no verdict given, a ball at the goal mouth is too close to call."""
        chance = self.chance
        if into_goal is Verdict.YES:  # on the roof it may even have dropped short
            chance *= 1 - self.roof_chance * (self.roof_chance > 0.5)
            into_goal = into_goal if is_sure(1 - self.roof_chance) else Verdict.CLOSE
        if into_goal is None or self.blind:
            into_goal = Verdict.CLOSE if self.at_mouth else into_goal or Verdict.NO
        across, line = Verdict.YES if is_sure(chance) else Verdict.CLOSE, self.boundary.line
        return Crossing(
            t=self.t,
            place=self.place,
            seen=self.seen,
            probability=chance,
            line=line,
            across=across,
            into_goal=into_goal,
        )
