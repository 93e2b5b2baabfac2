"""What the referee may be asked to check when no restart is due."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from rules.conditions.areas import centred_in, gap_between, goal_area
from rules.conditions.gaps import nearer_end
from rules.placing.scene import RestartScene, apart
from rules.values.placings import Fault, Flaw
from rules.values.position import Figure, Team

TANGLED_MM = 2.0  # bases that only touch do not overlap by so much
KEEPER_HALF_MM = 3.0  # half of the goalkeeper's thickness, since no part may pass the line
KEEPER_DOUBT_MM = 6.0  # it leans, and has no round outline


def open_play_faults(scene: RestartScene) -> Iterator[Fault]:
    """Yield figures to stand up (2.3.1, 2.3.2) or to part (2.3.6), and goalkeepers out of place (8.1.9)."""
    yield from (Fault("2.3.1", Flaw.LYING, figure.team, figure.id) for figure in scene.figures() if figure.lying)
    for one, other in combinations([figure for figure in scene.figures() if not figure.lying], 2):
        overlap = apart(one.outline, other.outline) < one.outline.radius + other.outline.radius - TANGLED_MM
        if overlap and gap_between(one.outline, other.outline, scene.readings).surely_no:
            yield Fault("2.3.6", Flaw.TANGLED, other.team, other.id)
    for keeper in filter(None, map(scene.keeper, Team)):
        yield from keeper_outside(scene, keeper)


def keeper_outside(scene: RestartScene, keeper: Figure) -> Iterator[Fault]:
    place = keeper.outline
    inside = centred_in(goal_area(scene.pitch), place, nearer_end(place), scene.pitch, scene.readings)
    if inside.mm < KEEPER_HALF_MM:
        yield Fault("8.1.9", Flaw.KEEPER_OUTSIDE, keeper.team, keeper.id, inside.high < -KEEPER_DOUBT_MM)
