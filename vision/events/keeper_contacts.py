"""Detects a sliding figure that meets a goalkeeper. Its rod holds it, so only a turn of the slide shows a contact."""

from __future__ import annotations

import math
from collections.abc import Iterable

from rules.values.facts import Contact, Fact, NearMiss
from rules.values.position import Figure
from vision.events.slides import sharp_turn, turned_within
from vision.events.trajectory import Trajectory, outline_at
from vision.parameters import PARAMETERS

P = PARAMETERS.handling


class KeeperContactDetector:
    def __init__(self, figure: int) -> None:
        self._figure = figure
        self._met_at = self._passed_at = -math.inf

    def observe(self, path: Trajectory, keepers: Iterable[tuple[Figure, Trajectory]]) -> list[Fact]:
        """Return a contact if the slide turned sharply at a goalkeeper, or a near miss if it only came within reach."""
        last, figure = path.samples[-1], self._figure
        if last.t - self._met_at < P.carry_s:
            return []
        corner, reach = sharp_turn(path.samples), last.outline.radius + PARAMETERS.collisions.keeper_reach_mm
        for keeper, moves in keepers:
            place = moves.place_at((corner or last).t)
            if corner and turned_within(path, place, reach):
                self._met_at, at, chance = corner.t, outline_at(place, keeper.outline), P.decided_chance
                return [Contact(t=corner.t, place=at, seen=False, probability=chance, figure=figure, other=keeper.id)]
            near = abs(place - last.place) < reach or (corner and turned_within(path, place, 2 * reach))
            if near and last.t - self._passed_at > P.carry_s:
                self._passed_at, at = last.t, outline_at(place, keeper.outline)
                chance = PARAMETERS.close_passes.suggested_chance
                return [NearMiss(t=last.t, place=at, seen=False, probability=chance, figure=figure, other=keeper.id)]
        return []
