"""Rule 4.2: the kick-off."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import hypot

from rules.conditions.areas import Size, reach_into_circle
from rules.conditions.gaps import inside_half
from rules.conditions.margin import Margin
from rules.placing.scene import RestartScene
from rules.restarts.procedure import BY_HAND_MM, Procedure, ball_at, off_the_spot, too_few_forward, unless
from rules.values.pitch import End
from rules.values.placings import Fault, Flaw
from rules.values.position import Outline, Team

FORWARD_MM = 90.0


def _faults(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    pitch, readings = scene.pitch, scene.readings
    yield from off_the_spot(scene, spot, "4.2.5")
    for team in Team:
        end = scene.ends.defended_by(team)
        for figure in scene.figures(team):
            base = figure.outline
            at_home = inside_half(base, end, pitch, readings)
            if inside_half(base, end.other, pitch, readings).mm > 0:
                yield from unless(at_home, "4.2.1", Flaw.WRONG_HALF, figure)
            else:
                yield from unless(at_home, "4.2.4", Flaw.ON_CENTRE_LINE, figure)
            if team is not takers:
                in_circle = reach_into_circle(base, Size(0.0, 0.0), pitch, readings)
                yield from unless(-in_circle, "4.2.1", Flaw.IN_CIRCLE, figure)
        yield from too_few_forward(scene, team, partial(forward, scene, end), "4.2.3")


def forward(scene: RestartScene, own_end: End, base: Outline) -> Margin:
    """Positive if some of the base is less than 90 mm behind the centre line."""
    widened = Outline(base.x, base.y, base.radius + FORWARD_MM, base.sigma)
    return -inside_half(widened, own_end, scene.pitch, scene.readings)


KICK_OFF = Procedure(
    ball_rule="4.2.5",
    spot=lambda near, own_end, pitch: ball_at(0.0, 0.0),
    suits=lambda ball, pitch: hypot(ball.x, ball.y) < BY_HAND_MM,
    faults=_faults,
    lock_rule="4.2.6",
)
