"""Rule 14.2: the goal-flick."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rules.conditions.areas import centred_in, from_goal_line, gap_between, goal_area
from rules.conditions.gaps import inside_shooting_line, nearer_end
from rules.conditions.margin import Margin, least
from rules.placing.scene import RestartScene
from rules.restarts.kick_off import forward
from rules.restarts.procedure import BY_HAND_MM, Procedure, ball_at, too_few_forward, unless
from rules.values.pitch import End, Pitch
from rules.values.placings import Fault, Flaw
from rules.values.position import Outline, Team

APART_MM = 20.0  # 14.2.2


def _spot(near: Outline, own_end: End, pitch: Pitch) -> Outline:
    """Suggest the middle of the goal area's half on the side where the ball went out. Anywhere in the area is legal."""
    area = goal_area(pitch)
    side = 1 if near.y >= 0 else -1
    return ball_at(own_end * (pitch.length_mm - area.depth.mm) / 2, side * area.half_width.mm / 2)


def _suits(ball: Outline, pitch: Pitch) -> bool:
    area = goal_area(pitch)
    ahead_mm = from_goal_line(ball, nearer_end(ball), pitch)
    return -BY_HAND_MM < ahead_mm < area.depth.mm + BY_HAND_MM and abs(ball.y) < area.half_width.mm + BY_HAND_MM


def _faults(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    pitch, readings, end = scene.pitch, scene.readings, scene.ends.defended_by(takers)
    if scene.ball:
        inside = centred_in(goal_area(pitch), scene.ball, end, pitch, readings)
        yield from unless(inside, "14.2.6", Flaw.BALL_MISPLACED)
    if taker := scene.taker(takers, scene.ball or spot):  # 14.2.7: with none, the goalkeeper takes it
        yield from unless(
            centred_in(goal_area(pitch), taker.outline, end, pitch, readings), "14.2.5", Flaw.TAKER_MISPLACED, taker
        )
        if taker.outline.y * spot.y < 0:
            yield Fault("14.2.5", Flaw.TAKER_MISPLACED, takers, taker.id, abs(taker.outline.y) > taker.outline.radius)
    for figure in scene.figures(takers.opponent):
        gaps = (gap_between(figure.outline, other.outline, readings, APART_MM) for other in scene.figures(takers))
        yield from unless(least(gaps), "14.2.2", Flaw.CROWDING, figure)
    for team in Team:
        own_end = scene.ends.defended_by(team)
        yield from too_few_forward(scene, team, partial(_in_the_band, scene, own_end), "14.2.3")
        for figure in scene.figures(team):
            outside = -_reach_past_line(scene, own_end.other, figure.outline)
            yield from unless(outside, "14.2.4", Flaw.IN_OPPONENTS_AREA, figure)


def _in_the_band(scene: RestartScene, own_end: End, base: Outline) -> Margin:
    short_of_area = -inside_shooting_line(base, own_end.other, scene.pitch, scene.readings)
    return least([forward(scene, own_end, base), short_of_area])


def _reach_past_line(scene: RestartScene, end: End, base: Outline) -> Margin:
    """Positive if any part of the base is in that shooting area."""
    front = Outline(base.x + end * base.radius, base.y, 0.0, base.sigma)
    return inside_shooting_line(front, end, scene.pitch, scene.readings)


GOAL_FLICK = Procedure(ball_rule="14.2.6", spot=_spot, suits=_suits, faults=_faults, lock_rule="14.2.9")
