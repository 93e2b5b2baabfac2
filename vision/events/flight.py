"""Whether the ball is in a lob, which could end on the roof of the net.

A ball looks further out the higher it is, so gravity shows as a steady pull towards the point under the camera.
"""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np

from calibration.camera import Camera
from vision.events.trail import LEG_GAP_S, Step, speed
from vision.events.turns import ROLLING_MM_S2, Turn

GRAVITY_MM_S2 = 9810.0
WINDOW_S = 0.14  # about the shortest flight that ends at the height of the bar
LEAST_SIGHTINGS, LEAST_S = 4, 0.06
FASTEST_MM_S = 1800.0  # no roof holds a faster ball
LEAST_SHARE, MOST_SHARE = 0.65, 2.0  # of the pull: a ball that moves outwards shows less as it rises, more as it falls
ARC_SIGMAS = 2.0  # how far its sightings may stray from a parabola


class Course(Enum):
    LEVEL = auto()
    LOB = auto()  # under a high camera, a long hard skid looks the same
    UNKNOWN = auto()  # sightings are few, or it slows oddly


class Flight:
    """The ball's latest sightings since it last met anything."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self._steps: list[Step] = []
        self.lost_aloft = False  # whether the latest sighting ends a gap that began in a lob

    def saw(self, step: Step) -> None:
        gap = bool(self._steps) and step.t - self._steps[-1].t > LEG_GAP_S
        self.lost_aloft = gap and self.course() is Course.LOB
        if step.resting or gap:
            self.end()
        steps = self._steps
        steps.append(step)
        while len(steps) > LEAST_SIGHTINGS and step.t - steps[0].t > WINDOW_S:
            del steps[0]

    def end(self) -> None:
        self._steps = []

    def explains(self, turn: Turn) -> bool:
        """Whether gravity alone could look like this turn, whose legs are about two intervals apart."""
        apart_s = 2 * (turn.after.t - turn.before.t)
        return turn.change < MOST_SHARE * self._gravity(turn.before) * apart_s and self.course() is not Course.LEVEL

    def course(self) -> Course:
        if (arc := self._arc()) is None:
            return Course.UNKNOWN
        (pull, stray), gravity = arc, self._gravity(self._steps[len(self._steps) // 2])
        if pull < 2 * ROLLING_MM_S2 or speed(*self._steps[-2:]) > FASTEST_MM_S:
            return Course.LEVEL
        lobbed = LEAST_SHARE * gravity < pull < MOST_SHARE * gravity and stray < ARC_SIGMAS
        return Course.LOB if lobbed else Course.UNKNOWN

    def _gravity(self, step: Step) -> float:
        return GRAVITY_MM_S2 * math.hypot(*self.camera.lean(step.place))

    def _arc(self) -> tuple[float, float] | None:
        """The pull in mm/s², and how many sigmas the sightings stray from it."""
        steps = self._steps
        if len(steps) < LEAST_SIGHTINGS or steps[-1].t - steps[0].t < LEAST_S:
            return None
        times, places = [step.t - steps[0].t for step in steps], np.array([step.place for step in steps])
        lean = self.camera.lean(places.mean(axis=0))
        outwards = places @ lean / (math.hypot(*lean) or 1.0)
        parabola = np.polyfit(times, outwards, 2)
        stray = np.std(outwards - np.polyval(parabola, times)) / max(step.outline.sigma for step in steps)
        return float(-2 * parabola[0]), float(stray)
