"""Rule 10: the free-flick."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rules.conditions.areas import penalty_area, reach_into
from rules.conditions.distance import DISTANCE_MM
from rules.conditions.gaps import inside_shooting_line
from rules.conditions.margin import Margin
from rules.placing.scene import RestartScene, apart
from rules.restarts.procedure import Procedure, ball_at, off_the_spot, too_near
from rules.values.calls import Restart
from rules.values.pitch import End, Pitch
from rules.values.placings import Fault, Flaw
from rules.values.position import Figure, Outline, Team
from rules.values.readings import Readings

WALL_FIGURES = 4
SIDE_BY_SIDE_MM = 4.0  # the widest gap between neighbours in a wall
WALL_DEPTH_MM = 45.0  # a wall's ends stand this much further from the ball than its middle, at most
ROW_MM = 5.0  # how far a figure may stand out of line
PLACED_BY_EYE_MM = 10.0


def earned_at(place: Outline, own_end: End, pitch: Pitch, readings: Readings) -> tuple[Restart, bool]:
    """Return the restart for an offence at `place` by the team that defends `own_end`, and whether it is sure.

    It is a free-flick, a direct one or a penalty-flick (10.1.1, 10.2.2, 11.1.1).
    """
    zones: list[tuple[Restart, Margin]] = [
        (Restart.PENALTY_FLICK, reach_into(penalty_area(pitch), place, own_end, pitch, readings)),
        (Restart.DIRECT_FREE_FLICK, inside_shooting_line(place, own_end, pitch, readings)),
    ]
    sure = True
    for restart, inside in zones:
        sure &= inside.surely_yes or inside.surely_no
        if inside.mm > 0:
            return restart, sure
    return Restart.FREE_FLICK, sure


def _faults(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    yield from off_the_spot(scene, spot, "10.2.1", PLACED_BY_EYE_MM)
    yield from too_near(scene, takers, spot, "10.2.6")


def _faults_with_a_wall(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    """Yield a free-flick's faults and its wall's: at most four figures, side by side in one row (10.2.7)."""
    yield from _faults(scene, takers, spot)
    wall = _wall(scene, takers.opponent, scene.ball or spot)
    for figure in wall[WALL_FIGURES:]:
        yield Fault("10.2.7", Flaw.WALL_TOO_LONG, figure.team, figure.id)
    if len(wall) > 2:
        first, last = max(((a.outline, b.outline) for a in wall for b in wall), key=lambda pair: apart(*pair))
        for figure in wall:
            base = figure.outline
            twice_the_area = abs((last.x - first.x) * (base.y - first.y) - (last.y - first.y) * (base.x - first.x))
            if twice_the_area > ROW_MM * apart(first, last):
                sure = twice_the_area > 2 * ROW_MM * apart(first, last)  # a row may follow the 90 mm ring
                yield Fault("10.2.7", Flaw.WALL_NOT_A_ROW, figure.team, figure.id, sure)


def _wall(scene: RestartScene, team: Team, ball: Outline) -> list[Figure]:
    """Find the wall: the largest group of adjacent defenders near the ball, sorted from its middle outwards."""
    reach_mm = DISTANCE_MM + ball.radius + WALL_DEPTH_MM
    near = [figure for figure in scene.figures(team) if apart(figure.outline, ball) - figure.outline.radius < reach_mm]
    groups = []
    for first in near:
        group = [first]
        for member in group:
            group += [other for other in near if other not in group and _adjoin(member.outline, other.outline)]
        groups.append(group)
    wall = max(groups, key=len, default=[])
    return sorted(wall, key=lambda figure: sum(apart(figure.outline, other.outline) for other in wall))


def _adjoin(one: Outline, other: Outline) -> bool:
    return apart(one, other) < one.radius + other.radius + SIDE_BY_SIDE_MM


FREE_FLICK = Procedure(
    ball_rule="10.2.1",
    spot=lambda near, own_end, pitch: ball_at(near.x, near.y, near.sigma),
    faults=_faults,
    lock_rule="10.2.9",
    positional_flicks=2,
    positional_rules=("10.2.4", "10.2.5"),
    distance=True,
)
DIRECT_FREE_FLICK = replace(FREE_FLICK, faults=_faults_with_a_wall)
