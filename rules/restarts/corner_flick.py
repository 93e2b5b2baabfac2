"""Rule 15.2: the corner-flick."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot

from rules.conditions.areas import CORNER_ARC_MM
from rules.placing.scene import RestartScene
from rules.restarts.procedure import BY_HAND_MM, Procedure, ball_at, off_the_spot, too_near
from rules.values.pitch import End, Pitch
from rules.values.placings import Fault
from rules.values.position import Outline, Team

ARC_SIGMA_MM = 2.0
INSET_MM = 12.0  # from each line, which is inside the smallest arc


def _spot(near: Outline, own_end: End, pitch: Pitch) -> Outline:
    """15.2.1: in the arc on the side where the ball went out."""
    side = 1 if near.y >= 0 else -1
    return ball_at(own_end.other * (pitch.length_mm / 2 - INSET_MM), side * (pitch.width_mm / 2 - INSET_MM))


def _suits(ball: Outline, pitch: Pitch) -> bool:
    return hypot(pitch.length_mm / 2 - abs(ball.x), pitch.width_mm / 2 - abs(ball.y)) < CORNER_ARC_MM + BY_HAND_MM + 5


def _faults(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    x, y = (mm + (INSET_MM if mm > 0 else -INSET_MM) for mm in (spot.x, spot.y))
    yield from off_the_spot(scene, ball_at(x, y, ARC_SIGMA_MM), "15.2.1", CORNER_ARC_MM)
    yield from too_near(scene, takers, spot, "15.2.5")


CORNER_FLICK = Procedure(
    ball_rule="15.2.1",
    spot=_spot,
    suits=_suits,
    faults=_faults,
    lock_rule="15.2.7",
    positional_flicks=3,
    positional_rules=("15.2.3", "15.2.4"),
    distance=True,
)
