"""The pitch as it is painted on one cloth."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

GOAL_WIDTH_MM = 125.0  # between the posts
GOAL_HEIGHT_MM = 60.0


class End(IntEnum):
    """An end of the pitch. Its value is the sign of x there."""

    LEFT = -1
    RIGHT = 1

    @property
    def other(self) -> End:
        return End(-self)


class Side(IntEnum):
    """A side of the pitch. Its value is the sign of y there."""

    BOTTOM = -1
    TOP = 1


@dataclass(frozen=True)
class Line:
    """A painted line, measured at several points (stations) along it, because cloth stretches and lines wander.

    For a line across the pitch, stations are y values and middles are x values. For a touchline it is the reverse.
    """

    stations_mm: tuple[float, ...]  # ascending
    middles_mm: tuple[float, ...]
    sigmas_mm: tuple[float, ...]  # of the painted edges; wider where the line was hidden
    width_mm: float

    @classmethod
    def straight(cls, middle_mm: float, width_mm: float, sigma_mm: float = 0.0) -> Line:
        return cls((0.0,), (middle_mm,), (sigma_mm,), width_mm)

    def middle_at(self, along_mm: float) -> float:
        return self._between_stations(self.middles_mm, along_mm)

    def sigma_at(self, along_mm: float) -> float:
        return self._between_stations(self.sigmas_mm, along_mm)

    def _between_stations(self, values: tuple[float, ...], along_mm: float) -> float:
        after = bisect_right(self.stations_mm, along_mm)
        if after == 0:
            return values[0]
        if after == len(values):
            return values[-1]
        start, stop = self.stations_mm[after - 1], self.stations_mm[after]
        share = (along_mm - start) / (stop - start)
        return values[after - 1] * (1 - share) + values[after] * share


@dataclass(frozen=True)
class Markings:
    """Sizes of the smaller markings, to the outer edges of their lines. None where one was not found."""

    centre_circle_radius_mm: float | None = None
    penalty_area_depth_mm: float | None = None
    penalty_area_width_mm: float | None = None
    goal_area_depth_mm: float | None = None
    goal_area_width_mm: float | None = None
    penalty_spot_mm: float | None = None  # from the outer edge of the goal line


@dataclass(frozen=True)
class Goal:
    """A goal as it stands. The defaults are for one that was not measured: they span regulation and shop goals."""

    middle_mm: float = 0.0  # the y halfway between the posts
    width_mm: float = GOAL_WIDTH_MM  # between the posts
    post_sigma_mm: float = 2.5  # of each post's y. A goal is centred by eye
    height_mm: float = GOAL_HEIGHT_MM
    depth_mm: float = 70.0  # from the outer edge of the goal line to the foot of the net
    depth_sigma_mm: float = 10.0

    @property
    def deepest_mm(self) -> float:
        return self.depth_mm + 2 * self.depth_sigma_mm

    @property
    def shallowest_mm(self) -> float:
        return self.depth_mm - 2 * self.depth_sigma_mm

    def inside_posts(self, y_mm: float) -> float:
        """How far a point is from the nearer post, positive between the two."""
        return self.width_mm / 2 - abs(y_mm - self.middle_mm)


USUAL_GOAL = Goal()


@dataclass(frozen=True)
class Pitch:
    """A line that was not found is absent from its mapping, and nothing is judged against it."""

    length_mm: float  # to the outer edges of the lines
    width_mm: float
    goal_lines: Mapping[End, Line]
    shooting_lines: Mapping[End, Line]
    touchlines: Mapping[Side, Line]
    centre_line: Line | None
    markings: Markings = field(default_factory=Markings)
    scale_sigma: float = 0.0  # relative uncertainty of every length
    goals: Mapping[End, Goal] = field(default_factory=dict)  # those that were measured

    def goal_near(self, x_mm: float) -> Goal:
        """The goal in the half that contains this x. An `End` may be passed as x."""
        return self.goals.get(End.RIGHT if x_mm >= 0 else End.LEFT, USUAL_GOAL)

    @classmethod
    def regular(cls, length_mm: float = 1200.0, width_mm: float = 800.0, line_mm: float = 2.0) -> Pitch:
        """A pitch with every line straight and in its regulation place."""
        return cls(
            length_mm,
            width_mm,
            goal_lines={end: Line.straight(end * (length_mm - line_mm) / 2, line_mm) for end in End},
            shooting_lines={end: Line.straight(end * length_mm / 4, line_mm) for end in End},
            touchlines={side: Line.straight(side * (width_mm - line_mm) / 2, line_mm) for side in Side},
            centre_line=Line.straight(0.0, line_mm),
        )
