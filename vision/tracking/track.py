"""One piece, followed from frame to frame."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from calibration.camera import Floats
from vision.detection.outline import BALL, KEEPER, LYING, STANDING, Detection

REST_S = 0.2  # in one place for this long is at rest
STILL_SIGMAS, STILL_MM = 2.0, 0.35  # how far a detection may stray from that place
COASTING_S = 0.1  # a lost piece is presumed to keep on this long. A figure still lost has more likely been stopped
GLIMPSE_MM, OBSCURED = 3.0, 1.8  # a detection this near, with this many times the sigma, moves nothing
AVERAGED = 4  # detections. Their errors are mostly shared, so more would not help
RESTATE_MM = 0.25  # a resting piece's place is restated only for a larger correction
CONFIRMING_SIGHTINGS = 3
MEMORY = 0.7  # of what earlier detections said about kind and look, against a new one as clear


class Track:
    def __init__(self, number: int, t: float, detection: Detection, from_start: bool) -> None:
        self.id = number
        self.born = self.seen_at = self.looked_at = self.still_since = t
        self.first_place = self.place = detection.place
        self.sigma = detection.sigma
        self.velocity = np.zeros(2)
        self.seen = True
        self.missing_since: float | None = None  # its place has been in plain view, and empty
        self.resting = from_start
        self.moving = not from_start  # its newest detection was somewhere else
        self.left_at = -math.inf if from_start else t  # when it last set off
        self._believe(detection.chances)
        self.edition = 0  # goes up with anything that could change how it is reported
        self.look, self.blur = detection.look, detection.blur
        self.detections = CONFIRMING_SIGHTINGS if from_start else 1
        self.last = self.best = detection  # the newest, and the clearest in this place
        self.shuffled = False  # it was taken off with others like it, so who comes back is unknown
        self.left_unseen: Floats | None = None  # a place that it is only presumed to have left
        self._still = deque([detection], AVERAGED)
        self.proven = detection.kind if detection.plain else None  # what it last plainly was
        self.was_credible_ball = detection.credible_ball
        self.clear = detection  # the newest plain one, if there has been one

    @property
    def confirmed(self) -> bool:
        return self.detections >= CONFIRMING_SIGHTINGS

    def _believe(self, chances: Floats) -> None:
        self.chances: Floats = chances
        standing, lying, ball, keeper, nothing = chances.tolist()
        self.chance: float = 1 - nothing  # of being a piece at all
        figure = STANDING if standing >= lying else LYING
        self.kind: int = max((standing + lying, figure), (ball, BALL), (keeper, KEEPER))[1]

    def expected(self, t: float) -> Floats:
        if not self.moving or (not self.seen and self.kind != BALL and t - self.seen_at > COASTING_S):
            return self.place
        return np.asarray(self.place + self.velocity * min(t - self.seen_at, COASTING_S))

    def saw(self, t: float, detection: Detection) -> None:
        stray = math.dist(detection.place, self.place)
        self.seen, self.missing_since, self.shuffled = True, None, False
        self.edition += 1
        if self.resting and self.proven is not None and stray < GLIMPSE_MM and self._obscured(detection):
            self.seen_at = t  # it is still there, and nothing more can be learnt past a finger
            return
        if stray > STILL_MM + STILL_SIGMAS * max(detection.sigma, min(self.sigma, 2 * detection.sigma)):
            self._move(t, detection)
        else:
            self._stay(t, detection)
        weight = 1 - MEMORY
        self._believe(self.chances + weight * (detection.chances - self.chances))
        share = weight / (weight + MEMORY * (detection.blur / self.blur) ** 4)
        self.look = self.look + share * (detection.look - self.look)
        self.blur += share * (detection.blur - self.blur)
        self.seen_at, self.last = t, detection
        if detection.plain:
            self.proven, self.clear = detection.kind, detection
        self.was_credible_ball = self.was_credible_ball or detection.credible_ball
        self.detections += 1

    def _obscured(self, detection: Detection) -> bool:
        return not detection.plain and detection.sigma > OBSCURED * self.sigma and self.kind != KEEPER

    def _move(self, t: float, detection: Detection) -> None:
        gap = t - self.seen_at
        self.velocity = (detection.place - self.last.place) / gap if 0 < gap < 0.15 else np.zeros(2)
        self.place, self.sigma, self.best = detection.place, detection.sigma, detection
        self.left_at = self.left_at if self.moving else t
        self.resting, self.moving, self.still_since = False, True, t
        self._still = deque([detection], AVERAGED)

    def _stay(self, t: float, detection: Detection) -> None:
        self.velocity, self.moving = np.zeros(2), False
        if detection.sigma < 1.5 * self.sigma:  # a glimpse past a finger adds nothing to a clear view
            self._still.append(detection)
        weights = np.array([each.sigma for each in self._still]) ** -4
        place = weights @ [each.place for each in self._still] / weights.sum()
        best = min(self._still, key=lambda each: each.sigma)
        if not self.resting or math.dist(place, self.place) > RESTATE_MM or best.sigma < 0.7 * self.sigma:
            self.place, self.sigma, self.best = place, best.sigma, best
        self.resting = self.resting or t - self.still_since >= REST_S

    def missed(self, t: float, hidden: bool) -> None:
        self.edition += self.seen
        self.seen = False
        if not hidden and self.missing_since is None:
            self.missing_since = t

    def relocate(self, new_place: Callable[[Floats], Floats]) -> None:
        self.place, self.first_place = new_place(self.place), new_place(self.first_place)
        # Measured through another calibration, they count for little against the next.
        self._still = deque([replace(self.best, place=self.place, sigma=3 * self.sigma)], AVERAGED)
        self.sigma *= 1.5
        self.edition += 1
