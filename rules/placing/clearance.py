"""Rule 11.2.2: clearing the area for a penalty-flick."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

from rules.conditions.areas import circle, from_goal_line, penalty_area, penalty_spot
from rules.placing.scene import CLEAR_MM, RestartScene, moved
from rules.placing.strays import clear_upfield
from rules.values.pitch import End, Pitch
from rules.values.placings import Target
from rules.values.position import Outline


def clearance_targets(scene: RestartScene, end: End, taker: int | None) -> Iterator[Target]:
    """Yield a target for each figure that must clear the area. Each moves at right angles to the goal line."""
    given: list[Outline] = []
    for figure in sorted(scene.figures(), key=lambda figure: end * figure.outline.x):
        base = figure.outline
        if figure.id != taker and encroaching_mm(base, end, scene.pitch) > 0:
            place = moved(base, base.x - end * (encroaching_mm(base, end, scene.pitch) + CLEAR_MM), base.y)
            given.append(clear_upfield(scene, figure, place, end, given))
            yield Target("11.2.2", given[-1], figure.id, figure.team)


def encroaching_mm(base: Outline, end: End, pitch: Pitch) -> float:
    """How far the base must move to be out of the penalty area, out of its arc, and behind the spot."""
    area, spot_mm = penalty_area(pitch), penalty_spot(pitch).mm
    aside_mm, arc_mm = max(abs(base.y) - area.half_width.mm, 0.0), circle(pitch).mm + base.radius
    limits = [spot_mm + base.radius]
    if aside_mm < base.radius:
        limits.append(area.depth.mm + sqrt(base.radius**2 - aside_mm**2))
    if abs(base.y) < arc_mm:
        limits.append(spot_mm + sqrt(arc_mm**2 - base.y**2))
    return max(limits) - from_goal_line(base, end, pitch)
