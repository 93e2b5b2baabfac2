"""The areas, circle and spots. One that was not found gets its usual size, with a sigma that spans all legal sizes."""

from __future__ import annotations

from math import hypot
from typing import NamedTuple

from rules.conditions.margin import Margin
from rules.values.judgement import Limit
from rules.values.pitch import End, Pitch
from rules.values.position import Outline
from rules.values.readings import Readings

FOUND_SIGMA_MM = 0.7
CORNER_ARC_MM = 25.0  # never measured; the legal ones are within 5 mm of it


class Size(NamedTuple):
    mm: float
    sigma: float


class Box(NamedTuple):
    """A goal area or penalty area, including its lines. It is taken to continue behind the goal line."""

    depth: Size
    half_width: Size


def _size(found: float | None, usual_mm: float, sigma_mm: float, share: float = 1.0) -> Size:
    return Size(usual_mm * share, sigma_mm * share) if found is None else Size(found * share, FOUND_SIGMA_MM)


def goal_area(pitch: Pitch) -> Box:
    found = pitch.markings
    return Box(_size(found.goal_area_depth_mm, 65, 6), _size(found.goal_area_width_mm, 255, 14, 0.5))


def penalty_area(pitch: Pitch) -> Box:
    found = pitch.markings
    return Box(_size(found.penalty_area_depth_mm, 180, 24), _size(found.penalty_area_width_mm, 480, 72, 0.5))


def penalty_spot(pitch: Pitch) -> Size:
    return _size(pitch.markings.penalty_spot_mm, 125, 18)


def circle(pitch: Pitch) -> Size:
    """The radius of the centre circle, which the penalty arc is taken to share."""
    return _size(pitch.markings.centre_circle_radius_mm, 90, 12)


def from_goal_line(piece: Outline, end: End, pitch: Pitch) -> float:
    """Distance from the goal line's outer edge to the piece's centre, positive towards midfield."""
    return pitch.length_mm / 2 - end * piece.x


def reach_into(box: Box, piece: Outline, end: End, pitch: Pitch, readings: Readings) -> Margin:
    """How far the piece reaches into the area. Positive if it is inside or touches the area's lines."""
    ahead, aside = from_goal_line(piece, end, pitch) - box.depth.mm, abs(piece.y) - box.half_width.mm
    gap = hypot(ahead, aside) if min(ahead, aside) > 0 else max(ahead, aside)

    def bound(sigmas: float) -> float:
        ahead_by, aside_by = ahead - sigmas * box.depth.sigma, aside - sigmas * box.half_width.sigma
        outside = hypot(ahead_by, aside_by) if min(ahead_by, aside_by) > 0 else max(ahead_by, aside_by)
        return piece.radius - outside + sigmas * piece.sigma

    low, high = bound(-readings.sure_sigmas), bound(readings.sure_sigmas)
    return Margin(low, low, piece.radius - gap, high, high, Limit.GOAL_LINE)


def centred_in(box: Box, piece: Outline, end: End, pitch: Pitch, readings: Readings) -> Margin:
    """How far the piece's centre is inside the area, lines included."""
    return reach_into(box, Outline(piece.x, piece.y, 0.0, piece.sigma), end, pitch, readings)


def reach_into_circle(piece: Outline, centre_x: Size, pitch: Pitch, readings: Readings) -> Margin:
    radius = circle(pitch)
    mm = radius.mm + piece.radius - hypot(piece.x - centre_x.mm, piece.y)
    return Margin.measured(mm, hypot(piece.sigma, radius.sigma, centre_x.sigma), Limit.CENTRE_LINE, readings)


def gap_between(one: Outline, other: Outline, readings: Readings, less_mm: float = 0.0) -> Margin:
    mm = hypot(one.x - other.x, one.y - other.y) - one.radius - other.radius - less_mm
    return Margin.measured(mm, hypot(one.sigma, other.sigma), Limit.BALL, readings)
