"""Rule 13.2: the flick-in."""

from __future__ import annotations

from collections.abc import Iterator

from rules.conditions.gaps import outside_boundary
from rules.placing.scene import RestartScene
from rules.placing.strays import half_length, half_width
from rules.restarts.procedure import BY_HAND_MM, Procedure, ball_at, off_the_spot, too_near, unless
from rules.values.pitch import End, Pitch, Side
from rules.values.placings import Fault, Flaw
from rules.values.position import Outline, Team


def _spot(near: Outline, own_end: End, pitch: Pitch) -> Outline:
    """13.2.1, 13.2.6: centred on the touchline, where it crossed."""
    side, x = Side.TOP if near.y >= 0 else Side.BOTTOM, max(-half_length(pitch), min(half_length(pitch), near.x))
    line = pitch.touchlines.get(side)
    return ball_at(x, line.middle_at(x) if line else side * half_width(pitch))


def _faults(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    ball = scene.ball or spot
    yield from off_the_spot(scene, _spot(ball, End.LEFT, scene.pitch), "13.2.6")
    yield from off_the_spot(scene, ball_at(spot.x, ball.y if ball.y * spot.y > 0 else spot.y), "13.2.1", BY_HAND_MM)
    if taker := scene.taker(takers, ball):
        outside = outside_boundary(taker.outline, scene.pitch, scene.readings)
        yield from unless(outside, "13.2.6", Flaw.TAKER_MISPLACED, taker)
    yield from too_near(scene, takers, spot, "13.2.7")


FLICK_IN = Procedure(
    ball_rule="13.2.6",
    spot=_spot,
    suits=lambda ball, pitch: abs(pitch.width_mm / 2 - abs(ball.y)) < BY_HAND_MM,
    faults=_faults,
    lock_rule="13.2.13",
    positional_flicks=1,
    positional_rules=("13.2.3", "13.2.5"),
    distance=True,
)
