"""Films any stretch of a simulated game."""

from __future__ import annotations

import cmath
from collections.abc import Iterator
from functools import partial

from simulation.bodies import SIDES, Bodies
from simulation.history import History
from simulation.physics import BALL, KEEPERS, SPARES, team_of
from simulation.studio import Actor, Point, Studio
from vision.frame import Pixels

FINGERTIP_MM = 14.0  # above the cloth


def film(
    history: History, bodies: Bodies, stage: Studio, from_s: float, to_s: float, fps: float
) -> Iterator[tuple[float, Pixels]]:
    """Yield RGB frames with their times from the stretch's start. Each arm comes straight from its player's side."""

    def piece_at(piece: int, lying: bool, t: float) -> Point | None:
        _, place, height, is_lying = history.at(piece, from_s + t)
        return (place.real, place.imag, height) if place is not None and is_lying == lying else None

    def hand_at(team: str, t: float) -> Point | None:
        pose = bodies.pose(team, from_s + t)
        return (pose.fingertip.real, pose.fingertip.imag, FINGERTIP_MM) if pose else None

    parts = {BALL: "ball"} | dict.fromkeys(KEEPERS.values(), "keeper") | dict.fromkeys(SPARES.values(), "spare")
    actors = [
        Actor(parts.get(piece) or team_of(piece), partial(piece_at, piece, lying), lying)
        for piece in history.samples
        for lying in (False, True)[: 1 + (piece not in parts)]
    ]
    actors += [Actor("hand", partial(hand_at, team), from_angle=cmath.phase(side * 1j)) for team, side in SIDES.items()]
    return stage.film(actors, to_s - from_s, fps)
