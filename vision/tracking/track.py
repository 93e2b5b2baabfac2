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
STILL_SIGMAS, STILL_MM = 2.0, 0.35  # how far a sighting may stray from that place
COASTING_S = 0.1  # a lost piece is presumed to keep on this long. A figure still lost has more likely been stopped
GLIMPSE_MM, OBSCURED = 3.0, 1.8  # a sighting this near, with this many times the sigma, moves nothing
AVERAGED = 4  # sightings. Their errors are mostly shared, so more would not help
RESTATE_MM = 0.25  # a resting piece's place is restated only for a larger correction
CONFIRMING_SIGHTINGS = 3
MEMORY = 0.7  # of what earlier sightings said about kind and look, against a new one as clear


class Track:
    def __init__(self, number: int, t: float, sighting: Detection, from_start: bool) -> None:
        self.id = number
        self.born = self.seen_at = self.looked_at = self.still_since = t
        self.first_place = self.place = sighting.place
        self.sigma = sighting.sigma
        self.velocity = np.zeros(2)
        self.seen = True
        self.missing_since: float | None = None  # its place has been in plain view, and empty
        self.resting = from_start
        self.moving = not from_start  # its newest sighting was somewhere else
        self.left_at = -math.inf if from_start else t  # when it last set off
        self._believe(sighting.chances)
        self.edition = 0  # goes up with anything that could change how it is reported
        self.look, self.blur = sighting.look, sighting.blur
        self.sightings = CONFIRMING_SIGHTINGS if from_start else 1
        self.last = self.best = sighting  # the newest, and the clearest in this place
        self.shuffled = False  # it was taken off with others like it, so who comes back is unknown
        self.left_unseen: Floats | None = None  # a place that it is only presumed to have left
        self._still = deque([sighting], AVERAGED)
        self.proven = sighting.kind if sighting.plain else None  # what it last plainly was
        self.was_credible_ball = sighting.credible_ball
        self.clear = sighting  # the newest plain one, if there has been one

    @property
    def confirmed(self) -> bool:
        return self.sightings >= CONFIRMING_SIGHTINGS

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

    def saw(self, t: float, sighting: Detection) -> None:
        stray = math.dist(sighting.place, self.place)
        self.seen, self.missing_since, self.shuffled = True, None, False
        self.edition += 1
        if self.resting and self.proven is not None and stray < GLIMPSE_MM and self._obscured(sighting):
            self.seen_at = t  # it is still there, and nothing more can be learnt past a finger
            return
        if stray > STILL_MM + STILL_SIGMAS * max(sighting.sigma, min(self.sigma, 2 * sighting.sigma)):
            self._move(t, sighting)
        else:
            self._stay(t, sighting)
        weight = 1 - MEMORY
        self._believe(self.chances + weight * (sighting.chances - self.chances))
        share = weight / (weight + MEMORY * (sighting.blur / self.blur) ** 4)
        self.look = self.look + share * (sighting.look - self.look)
        self.blur += share * (sighting.blur - self.blur)
        self.seen_at, self.last = t, sighting
        if sighting.plain:
            self.proven, self.clear = sighting.kind, sighting
        self.was_credible_ball = self.was_credible_ball or sighting.credible_ball
        self.sightings += 1

    def _obscured(self, sighting: Detection) -> bool:
        return not sighting.plain and sighting.sigma > OBSCURED * self.sigma and self.kind != KEEPER

    def _move(self, t: float, sighting: Detection) -> None:
        gap = t - self.seen_at
        self.velocity = (sighting.place - self.last.place) / gap if 0 < gap < 0.15 else np.zeros(2)
        self.place, self.sigma, self.best = sighting.place, sighting.sigma, sighting
        self.left_at = self.left_at if self.moving else t
        self.resting, self.moving, self.still_since = False, True, t
        self._still = deque([sighting], AVERAGED)

    def _stay(self, t: float, sighting: Detection) -> None:
        self.velocity, self.moving = np.zeros(2), False
        if sighting.sigma < 1.5 * self.sigma:  # a glimpse past a finger adds nothing to a clear view
            self._still.append(sighting)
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
