"""Rule 16: the places of the shots, and their set-up."""

from __future__ import annotations

from collections.abc import Iterator

from rules.conditions.areas import gap_between, penalty_area
from rules.conditions.gaps import inside_shooting_line
from rules.placing.scene import CLEAR_MM, RestartScene
from rules.restarts.open_play import keeper_outside
from rules.restarts.procedure import BY_HAND_MM, ball_at, off_the_spot, unless
from rules.values.pitch import End, Line, Pitch
from rules.values.placings import Fault, Flaw
from rules.values.position import BALL_RADIUS_MM, Outline, Team

SHOTS = 5
LINE_MM = 3.0  # the widest allowed


def shot_spot(shot: int, end: End, pitch: Pitch) -> Outline:
    """Return the spot of a team's shot, counted from zero. They run from the left, facing the goal (16.1.4, 16.1.5)."""
    wing_mm = pitch.width_mm / 2 - LINE_MM - CLEAR_MM - BALL_RADIUS_MM
    side = penalty_area(pitch).half_width
    y = end * (wing_mm, side.mm, 0.0, -side.mm, -wing_mm)[shot % SHOTS]
    line = pitch.shooting_lines.get(end) or Line.straight(end * pitch.length_mm / 4, LINE_MM)
    x = line.middle_at(y) + end * (line.width_mm / 2 + CLEAR_MM + BALL_RADIUS_MM)
    return ball_at(x, y, side.sigma if shot % SHOTS % 2 else 0.0)


def shot_faults(scene: RestartScene, shooters: Team, spot: Outline, end: End) -> Iterator[Fault]:
    if ball := scene.ball:
        yield from off_the_spot(scene, spot, "16.1.4", BY_HAND_MM)
        inside = inside_shooting_line(ball, end, scene.pitch, scene.readings)
        if inside.mm <= 0:
            yield from unless(inside, "16.1.5", Flaw.BALL_MISPLACED)
        if shooter := scene.taker(shooters, ball):
            yield from unless(gap_between(shooter.outline, ball, scene.readings), "16.2.3", Flaw.TOUCHING_BALL, shooter)
    if keeper := scene.keeper(scene.ends.defending(end)):
        yield from (Fault("16.2.5", f.flaw, shooters.opponent, f.figure, f.sure) for f in keeper_outside(scene, keeper))
