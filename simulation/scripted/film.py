"""The scripted match through the scene generator's camera."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from simulation.scripted.table import BALL, FIGURES, HAND, SPARE, ScriptedTable
from simulation.studio import Actor, Point, Studio
from vision.frame import Pixels

PARTS = {BALL: "ball", HAND: "hand", SPARE: "spare"} | {n: str(team) for team in FIGURES for n in FIGURES[team]}
HAND_HEIGHT_MM = 25.0


def film(table: ScriptedTable, stage: Studio) -> Iterator[tuple[float, Pixels]]:
    actors = [Actor(PARTS.get(piece, "keeper"), partial(_where, table, piece)) for piece in table.pieces]
    return stage.film(actors, table.t + 1, table.fps)


def _where(table: ScriptedTable, piece: int, t: float) -> Point | None:
    place = table.at(piece, t)
    return None if place is None else (place.real, place.imag, HAND_HEIGHT_MM * (piece == HAND))
