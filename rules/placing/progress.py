"""How far each piece still has to go, as a hand moves it."""

from __future__ import annotations

from collections.abc import Iterable

from rules.placing.scene import RestartScene, apart
from rules.values.placings import Progress, Target
from rules.values.position import Outline

THERE_MM = 2.0
RENEWED_MM = 80.0  # a figure that comes out of a hand under a new id is looked for this near its target


def progress(targets: Iterable[Target], scene: RestartScene) -> tuple[Progress, ...]:
    return tuple(_progress(target, _piece(target, scene)) for target in targets)


def _progress(target: Target, piece: Outline | None) -> Progress:
    if target.place is None or piece is None:
        return Progress(target, None, there=target.place is None and piece is None)
    left_mm = apart(piece, target.place)
    return Progress(target, left_mm, left_mm <= THERE_MM)


def _piece(target: Target, scene: RestartScene) -> Outline | None:
    if target.ball:
        return scene.ball
    named = next((figure for figure in scene.position.figures if figure.id == target.figure), None)
    place = target.place
    if place is None or (named and named.seen):
        return named.outline if named else None
    newer = [figure.outline for figure in scene.figures(target.team) if figure.id > (target.figure or -1)]
    nearest = min(newer, key=lambda base: apart(base, place), default=None)
    return nearest if nearest and apart(nearest, place) < RENEWED_MM else None
