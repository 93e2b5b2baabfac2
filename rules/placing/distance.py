"""Rule 2.4: where defenders go when the attacker asks for distance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt

from rules.conditions.areas import goal_area, reach_into
from rules.conditions.assessment import assess
from rules.conditions.distance import ring_radius
from rules.conditions.gaps import nearer_end, outside_boundary
from rules.placing.scene import RestartScene, apart, moved
from rules.values.placings import Target
from rules.values.position import Figure, Outline, Team

STEP_MM = 2.0  # the step of the search for a free place


def distance_targets(scene: RestartScene, ball: Outline, defenders: Team) -> Iterator[Target]:
    """Yield a target for each defending figure that is too near (2.4.1). The nearest is placed first."""
    for figure in sorted(scene.figures(defenders), key=lambda figure: apart(figure.outline, ball)):
        ring_mm = ring_radius(ball, scene.readings) + figure.outline.radius * scene.readings.distance_between_edges
        if apart(figure.outline, ball) < ring_mm:
            target = _target(scene, figure, ball, ring_mm)
            yield target
            scene = _with(scene, figure, target.place or figure.outline)


def _target(scene: RestartScene, figure: Figure, ball: Outline, ring_mm: float) -> Target:
    base = figure.outline
    stretch = ring_mm / max(apart(base, ball), 1e-6)
    radial = moved(base, ball.x + (base.x - ball.x) * stretch, ball.y + (base.y - ball.y) * stretch)
    if not _allowed(scene, figure, radial) or apart(radial, ball) < ring_mm / 2:
        rule = "2.4.2"
    elif _offside(_with(scene, figure, radial)) != _offside(scene):
        rule = "2.4.3"
    else:
        return Target("2.4.2", radial, figure.id, figure.team)
    # Parallel to the goal line, by the shorter way that is allowed.
    least_mm = sqrt(ring_mm**2 - (base.x - ball.x) ** 2)
    steps = range(round(scene.pitch.width_mm / STEP_MM))
    places = [moved(base, base.x, ball.y + way * (least_mm + n * STEP_MM)) for way in (1, -1) for n in steps]
    places.sort(key=lambda place: abs(place.y - base.y))
    return Target(rule, next((p for p in places if _allowed(scene, figure, p)), places[0]), figure.id, figure.team)


def _allowed(scene: RestartScene, figure: Figure, place: Outline) -> bool:
    pitch, readings = scene.pitch, scene.readings
    return (
        outside_boundary(place, pitch, readings).mm < 0
        and reach_into(goal_area(pitch), place, nearer_end(place), pitch, readings).mm < 0
        and not scene.taken(place, figure, [])
    )


def _with(scene: RestartScene, figure: Figure, place: Outline) -> RestartScene:
    figures = tuple(replace(f, outline=place) if f.id == figure.id else f for f in scene.position.figures)
    return replace(scene, position=replace(scene.position, figures=figures))


def _offside(scene: RestartScene) -> set[int]:
    judged = assess(replace(scene.position, blind_spots=()), scene.pitch, scene.ends, scene.readings).offside
    return {number for number, judgement in judged.items() if (judgement.margin_mm or 0) > 0}
