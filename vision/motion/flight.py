"""Whether the ball is in a lob, which could end on the roof of the net.

A ball looks further out the higher it is, so gravity shows as a steady pull towards the point under the camera.
"""

from __future__ import annotations

import math

import numpy as np

from calibration.camera import Camera
from rules.values.judgement import Verdict
from vision.motion.trail import Step, speed
from vision.motion.turns import ROLLING_MM_S2, Turn

GRAVITY_MM_S2 = 9810.0
SHORTEST_S, LONGEST_S = 0.06, 0.14  # of sightings. Reaching the height of the bar takes a slow ball about 0.1 s
LEAST_SIGHTINGS = 4
FASTEST_MM_S = 1800.0  # no roof holds a faster ball
LEAST_SHARE, MOST_SHARE = 0.65, 2.0  # of the pull: a ball that moves outwards shows less as it rises, more as it falls


class Flight:
    """The ball's latest sightings since it last met anything."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._steps: list[Step] = []

    def saw(self, step: Step) -> None:
        self._steps = [] if step.resting else [*(each for each in self._steps if step.t - each.t <= LONGEST_S), step]

    def end(self) -> None:
        self._steps = []

    def explains(self, turn: Turn) -> bool:
        """Whether gravity alone could look like this turn, whose legs are two intervals apart."""
        if len(self._steps) >= LEAST_SIGHTINGS and self.lob() is Verdict.NO:
            return False
        pull = GRAVITY_MM_S2 * math.hypot(*self._camera.lean(turn.place))
        return turn.change < MOST_SHARE * pull * 2 * (turn.after.t - turn.before.t)

    def lob(self) -> Verdict:
        """CLOSE while it slows more than a rolling ball. A long hard skid looks like a lob."""
        steps = self._steps
        if len(steps) < LEAST_SIGHTINGS or steps[-1].t - steps[0].t < SHORTEST_S or speed(*steps[-2:]) > FASTEST_MM_S:
            return Verdict.NO
        places = np.array([step.place for step in steps])
        lean = self._camera.lean(places.mean(axis=0))
        if not (steepness := math.hypot(*lean)):
            return Verdict.NO
        pull = -2 * np.polyfit([step.t - steps[0].t for step in steps], places @ lean / steepness, 2)[0]
        if pull < 2 * ROLLING_MM_S2:
            return Verdict.NO
        return Verdict.YES if pull > LEAST_SHARE * GRAVITY_MM_S2 * steepness else Verdict.CLOSE
