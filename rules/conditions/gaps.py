"""Gaps between a piece and the lines, as they are painted at that spot."""

from __future__ import annotations

from math import hypot, inf

from rules.conditions.margin import UNKNOWN, Margin, greatest
from rules.values.judgement import Limit
from rules.values.pitch import End, Line, Pitch, Side
from rules.values.position import Outline
from rules.values.readings import Readings

# A line that was not found lies no nearer the centre spot than this share of its usual distance. The smallest legal
# pitch is three quarters of the usual one.
NEAREST_SHARE = 0.7
UNSEEN_CENTRE_SIGMA_MM = 5.0  # a centre line that was not found is still halfway between the goal lines


def nearer_end(piece: Outline) -> End:
    return End.RIGHT if piece.x >= 0 else End.LEFT


def inside_shooting_line(piece: Outline, end: End, pitch: Pitch, readings: Readings) -> Margin:
    """The cloth that shows between the piece and the goal-side edge of the shooting line."""
    if line := pitch.shooting_lines.get(end):
        return _beyond(line, end, piece.x, piece.y, piece, Limit.SHOOTING_LINE, pitch, readings)
    if not pitch.shooting_lines:  # this may be no Subbuteo cloth at all, so nothing says where they would be
        return UNKNOWN
    return _beyond_missing(pitch.length_mm / 4, end * piece.x - piece.radius, piece, Limit.SHOOTING_LINE, readings)


def inside_half(piece: Outline, end: End, pitch: Pitch, readings: Readings) -> Margin:
    """The cloth that shows between the piece and the centre line, on this end's side of it."""
    line = pitch.centre_line or Line.straight(0.0, 0.0, UNSEEN_CENTRE_SIGMA_MM)
    return _beyond(line, end, piece.x, piece.y, piece, Limit.CENTRE_LINE, pitch, readings)


def reach_into_shooting_area(piece: Outline, end: End, pitch: Pitch, readings: Readings) -> Margin:
    """How far the piece's front edge is past the midfield-side edge of the shooting line."""
    line = pitch.shooting_lines.get(end)
    if line is None:
        return UNKNOWN
    clear_of_it = _beyond(line, -end, piece.x, piece.y, piece, Limit.DEFENDER_IN_AREA, pitch, readings)
    return -clear_of_it


def over_goal_line(piece: Outline, end: End, pitch: Pitch, readings: Readings) -> Margin:
    """The cloth that shows between the piece and the outer edge of the goal line."""
    if line := pitch.goal_lines.get(end):
        return _beyond(line, end, piece.x, piece.y, piece, Limit.GOAL_LINE, pitch, readings)
    return _beyond_missing(pitch.length_mm / 2, end * piece.x - piece.radius, piece, Limit.GOAL_LINE, readings)


def over_touchline(piece: Outline, side: Side, pitch: Pitch, readings: Readings) -> Margin:
    """The cloth that shows between the piece and the outer edge of the touchline."""
    if line := pitch.touchlines.get(side):
        return _beyond(line, side, piece.y, piece.x, piece, Limit.TOUCHLINE, pitch, readings)
    return _beyond_missing(pitch.width_mm / 2, side * piece.y - piece.radius, piece, Limit.TOUCHLINE, readings)


def outside_boundary(piece: Outline, pitch: Pitch, readings: Readings) -> Margin:
    """The cloth that shows between the piece and the playing area, lines included."""
    ends = greatest(over_goal_line(piece, end, pitch, readings) for end in End)
    sides = greatest(over_touchline(piece, side, pitch, readings) for side in Side)

    def gap(past_end: float, past_side: float) -> float:
        if min(past_end, past_side) <= -piece.radius:
            return max(past_end, past_side)
        return hypot(past_end + piece.radius, past_side + piece.radius) - piece.radius  # off a corner

    floor, low, mm, high, ceiling = map(gap, ends.bounds, sides.bounds)
    return Margin(floor, low, mm, high, ceiling, greatest([ends, sides]).limit)


def _beyond(
    line: Line, way: int, across: float, along: float, piece: Outline, limit: Limit, pitch: Pitch, readings: Readings
) -> Margin:
    centre_mm = way * (across - line.middle_at(along)) - line.width_mm / 2
    sigma = hypot(piece.sigma, line.sigma_at(along), pitch.scale_sigma * centre_mm)
    return Margin.measured(centre_mm - piece.radius, sigma, limit, readings)


def _beyond_missing(usual_mm: float, rear_mm: float, piece: Outline, limit: Limit, readings: Readings) -> Margin:
    """The margin past a line that was not found: never yes, and no only well short of anywhere the line could be."""
    mm = rear_mm - usual_mm
    room = (1 - NEAREST_SHARE) * usual_mm + readings.sure_sigmas * piece.sigma
    return Margin(-inf, mm - room, mm, mm + room, mm + room, limit)
