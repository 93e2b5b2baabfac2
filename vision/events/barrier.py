"""Detects a sliding figure that leaves the pitch and comes back off the barrier."""

from __future__ import annotations

from rules.values.facts import Fact, Obstacle, Rebound
from rules.values.pitch import Pitch
from vision.events.trajectory import TrackSample, Trajectory, outline_at
from vision.parameters import PARAMETERS

P = PARAMETERS.collisions


class BarrierDetector:
    def __init__(self, figure: int, pitch: Pitch) -> None:
        self._figure, self._pitch = figure, pitch
        self._excursion: tuple[complex, TrackSample] | None = None  # where it left the lines, and its furthest

    def reset(self) -> None:
        self._excursion = None

    def observe(self, path: Trajectory, recent: int) -> list[Fact]:
        """Take the path's newest sample. The figure must have been inside the lines within the `recent` last ones."""
        sample = path.samples[-1]
        beyond = self._beyond_lines(sample)
        if self._excursion is None:
            earlier = reversed(path.samples[-recent:]) if beyond > 0 else ()
            inside = next((each for each in earlier if self._beyond_lines(each) <= 0), None)
            if inside and all(self._beyond_lines(each) <= beyond for each in path.between(inside.t, sample.t)):
                within = self._beyond_lines(inside)
                self._excursion = inside.place + within / (within - beyond) * (sample.place - inside.place), sample
            return []
        left_at, furthest = self._excursion
        reached = self._beyond_lines(furthest)
        if beyond > reached:
            self._excursion = left_at, sample
        elif beyond < reached - P.rebound_mm:
            self._excursion = None
            if reached > P.least_surround_mm and not sample.handled:
                place = outline_at(left_at, furthest.outline)
                return [Rebound(t=furthest.t, place=place, off=Obstacle.BARRIER, figure=self._figure)]
        return []

    def _beyond_lines(self, sample: TrackSample) -> float:
        return max(abs(sample.outline.x) - self._pitch.length_mm / 2, abs(sample.outline.y) - self._pitch.width_mm / 2)
