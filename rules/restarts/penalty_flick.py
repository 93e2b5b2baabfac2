"""Rule 11.2: the penalty-flick."""

from __future__ import annotations

from collections.abc import Iterator

from rules.conditions.areas import from_goal_line, penalty_area, penalty_spot
from rules.conditions.gaps import nearer_end
from rules.placing.clearance import encroaching_mm
from rules.placing.scene import RestartScene, apart
from rules.restarts.procedure import BY_HAND_MM, Procedure, ball_at, off_the_spot
from rules.values.pitch import End, Pitch
from rules.values.placings import Fault, Flaw
from rules.values.position import Outline, Team

ON_THE_LINE_MM = 8.0  # a goalkeeper has no round outline, so its place is rough


def _spot(near: Outline, own_end: End, pitch: Pitch) -> Outline:
    spot = penalty_spot(pitch)
    return ball_at(own_end.other * (pitch.length_mm / 2 - spot.mm), 0.0, spot.sigma)


def _faults(scene: RestartScene, takers: Team, spot: Outline) -> Iterator[Fault]:
    pitch, end, sigmas = scene.pitch, scene.ends.defended_by(takers.opponent), scene.readings.sure_sigmas
    yield from off_the_spot(scene, spot, "11.2.1")
    taker = scene.taker(takers, scene.ball or spot)
    doubt_mm = sigmas * max(penalty_area(pitch).depth.sigma, spot.sigma)
    for figure in scene.figures():
        if figure is not taker and (mm := encroaching_mm(figure.outline, end, pitch)) > 0:
            yield Fault(
                "11.2.2", Flaw.NOT_CLEARED, figure.team, figure.id, mm > doubt_mm + sigmas * figure.outline.sigma
            )
    if keeper := scene.keeper(takers.opponent):
        off_mm = abs(from_goal_line(keeper.outline, end, pitch)) - ON_THE_LINE_MM
        if off_mm > 0:
            yield Fault("11.2.4", Flaw.KEEPER_OFF_LINE, keeper.team, keeper.id, off_mm > ON_THE_LINE_MM)


def _suits(ball: Outline, pitch: Pitch) -> bool:
    return apart(ball, _spot(ball, nearer_end(ball).other, pitch)) < BY_HAND_MM


PENALTY_FLICK = Procedure(ball_rule="11.2.1", spot=_spot, suits=_suits, faults=_faults, lock_rule="11.2.6")
