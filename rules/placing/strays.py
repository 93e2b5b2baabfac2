"""Rules 2.1 and 2.2: figures that have left the pitch, or stopped in a goal area."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import copysign

from rules.conditions.areas import goal_area, reach_into
from rules.conditions.gaps import nearer_end, outside_boundary, over_goal_line
from rules.placing.scene import CLEAR_MM, RestartScene, moved
from rules.values.pitch import End, Pitch, Side
from rules.values.placings import Target
from rules.values.position import Figure, Outline, Role, Team

BESIDE_MM = 20.0  # the gap left to a figure that already has the place (2.2.3)
USUAL_BASE_MM = 10.0


def stray_targets(scene: RestartScene, exits: Mapping[int, Outline], only: int | None = None) -> Iterator[Target]:
    """Yield a target for each stray figure: its entry in `exits`, or else the nearest point of the line."""
    given: list[Outline] = []
    for figure in scene.figures():
        if figure.role is Role.FIELD and only in (None, figure.id) and (found := _place(scene, figure, exits, given)):
            rule, place = found
            given.append(place)
            yield Target(rule, place, figure.id, figure.team)


def fallen_target(team: Team, side: Side, pitch: Pitch) -> Target:
    """Return the target for a figure that fell off: on that side's touchline, level with the centre line (2.1.10)."""
    return Target("2.1.10", Outline(0.0, side * half_width(pitch), USUAL_BASE_MM), team=team)


def half_width(pitch: Pitch) -> float:
    """The distance from the centre spot to the middle of a touchline."""
    return (pitch.width_mm - next((line.width_mm for line in pitch.touchlines.values()), 0.0)) / 2


def half_length(pitch: Pitch) -> float:
    return (pitch.length_mm - next((line.width_mm for line in pitch.goal_lines.values()), 0.0)) / 2


def exit_point(origin: Outline, outside: Outline, pitch: Pitch) -> Outline:
    """Where a straight run crossed the boundary. One that set off from on the line left it there."""
    ways = ((origin.x, outside.x, half_length(pitch)), (origin.y, outside.y, half_width(pitch)))
    shares = [
        max((copysign(line, stop) - start) / (stop - start), 0.0)
        for start, stop, line in ways
        if abs(start) < min(line + origin.radius, abs(stop)) and line < abs(stop)
    ]
    share = min(shares, default=1.0)
    x, y = (max(-line, min(line, start + share * (stop - start))) for start, stop, line in ways)
    return moved(outside, x, y)


def _place(
    scene: RestartScene, figure: Figure, exits: Mapping[int, Outline], given: list[Outline]
) -> tuple[str, Outline] | None:
    pitch, readings, base = scene.pitch, scene.readings, figure.outline
    end, area = nearer_end(base), goal_area(pitch)
    if abs(base.x) < pitch.length_mm / 4 and abs(base.y) < pitch.width_mm / 2 and figure.id not in exits:
        return None
    if reach_into(area, base, end, pitch, readings).mm > 0:  # 2.2.1: its lines are part of it
        if over_goal_line(base, end, pitch, readings).mm > 0:
            return "2.2.3", _beside_the_area(scene, figure, end, given)
        place = moved(base, end * (pitch.length_mm / 2 - area.depth.mm - CLEAR_MM - base.radius), base.y)
        return "2.2.2", clear_upfield(scene, figure, place, end, given)
    if figure.id in exits:  # 2.1.4: it may have come back off the barrier
        return "2.1.1" if outside_boundary(base, pitch, readings).mm > 0 else "2.1.4", exits[figure.id]
    if outside_boundary(base, pitch, readings).mm > 0:  # 2.1.2: one that touches the line stays
        return "2.1.1", exit_point(base, base, pitch)
    return None


def clear_upfield(scene: RestartScene, figure: Figure, place: Outline, end: End, given: list[Outline]) -> Outline:
    """Return `place`, or the first free place further from the goal line."""
    while scene.taken(place, figure, given):
        place = moved(place, place.x - end * CLEAR_MM, place.y)
    return place


def _beside_the_area(scene: RestartScene, figure: Figure, end: End, given: list[Outline]) -> Outline:
    base, side = figure.outline, 1 if figure.outline.y >= 0 else -1
    aside_mm = goal_area(scene.pitch).half_width.mm + CLEAR_MM + base.radius
    place = moved(base, end * half_length(scene.pitch), side * aside_mm)
    while occupant := scene.taken(place, figure, given):
        place = moved(base, place.x, occupant.y + side * (occupant.radius + BESIDE_MM + base.radius))
    return place
