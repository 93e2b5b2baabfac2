"""The estimate of one piece, which only the tracker changes. `Track` says what its attributes mean."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from vision.parameters import PARAMETERS, MotionModel
from vision.tracking.kalman import Gaussian, corrected, from_two_points, predicted
from vision.values.detection import BALL, KEEPER, LYING, STANDING, Detection, Place

P = PARAMETERS.tracking


class Mode(Enum):
    RESTING = auto()  # its place is the mean of its last few detections
    SLIDING = auto()  # friction slows it along a straight line
    HELD = auto()  # a hand or a rod moves it, any way at all


class PieceFilter:
    def __init__(self, number: int, t: float, detection: Detection, from_start: bool) -> None:
        """`from_start`: it was found by a survey, and is taken to have been there all along."""
        self.id = number
        self.seen_at = self.measured_at = self._still_since = t
        self.first_place = self.place = detection.place
        self.sigma = detection.sigma
        self.mode = Mode.RESTING
        self._motion: Gaussian | None = None  # None while it is still, or its velocity is unknown
        self._expected = t, self.place
        self.seen = True
        self.missing_since: float | None = None
        self.resting, self.moving = from_start, not from_start
        self.left_at = -math.inf if from_start else t
        self._believe(detection.chances)
        self.edition = 0
        self.look, self.blur = detection.look, detection.blur
        self._detections = P.confirming_detections if from_start else 1
        self.confirmed = from_start
        self.last = self.best = self.clear = detection
        self._still = deque([detection], P.averaged_detections)
        self.proven = detection.kind if detection.plain else None
        self.was_credible_ball = detection.credible_ball
        self.shuffled = False  # it was taken off with others like it, so who comes back is unknown
        self.left_unseen: Detection | None = None  # of a place that it is only presumed to have left

    @property
    def speed(self) -> float:
        return abs(self._motion.velocity) if self._motion else 0.0

    @property
    def _model(self) -> MotionModel:
        return P.held if self.mode is Mode.HELD else P.rolling if self.kind == BALL else P.sliding

    def expected(self, t: float) -> Place:
        """A figure that is still lost after coasting has more likely been stopped, so it is sought where last seen."""
        if self._motion is None or (not self.seen and self.kind != BALL and t - self.seen_at > P.coasting_s):
            return self.place
        if self._expected[0] != t:
            ahead = self._ahead(self._motion, t).place
            self._expected = t, (ahead.real, ahead.imag)
        return self._expected[1]

    def spread(self, t: float) -> float:
        return math.sqrt(self._ahead(self._motion, t).place_variance) if self._motion else self.sigma

    def _ahead(self, motion: Gaussian, t: float) -> Gaussian:
        return predicted(motion, min(t, motion.t + P.coasting_s), self._model)

    def saw(self, t: float, detection: Detection, at_a_hand: bool) -> None:
        stray = math.dist(detection.place, self.place)
        self.seen, self.missing_since, self.shuffled, self.measured_at = True, None, False, t
        self.edition += 1
        if self.resting and self.proven is not None and stray < P.glimpse_mm and self._obscured(detection):
            self.seen_at = t  # it is still there, and nothing more can be learnt past a finger
            return
        if stray > P.still_mm + P.still_sigmas * max(detection.sigma, min(self.sigma, 2 * detection.sigma)):
            self._move(t, detection, at_a_hand)
        else:
            self._stay(t, detection)
        weight = 1 - P.memory
        self._believe(tuple([a + weight * (b - a) for a, b in zip(self.chances, detection.chances, strict=True)]))
        share = weight / (weight + P.memory * (detection.blur / self.blur) ** 4)
        self.look = self.look + share * (detection.look - self.look)
        self.blur += share * (detection.blur - self.blur)
        self.seen_at, self.last = t, detection
        if detection.plain:
            self.proven, self.clear = detection.kind, detection
        self.was_credible_ball = self.was_credible_ball or detection.credible_ball
        self._detections += 1
        self.confirmed = self._detections >= P.confirming_detections

    def missed(self, t: float, gone: bool) -> None:
        self.edition += self.seen
        self.seen = False
        if gone and self.missing_since is None:
            self.missing_since = t

    def relocate(self, new_place: Callable[[Place], Place]) -> None:
        """Measured through another calibration, its detections count for little against the next."""
        self.place, self.first_place, self._motion = new_place(self.place), new_place(self.first_place), None
        self._still = deque([replace(self.best, place=self.place, sigma=3 * self.sigma)], P.averaged_detections)
        self.sigma *= 1.5
        self.resting = False
        self.edition += 1

    def exchange(self, other: PieceFilter) -> None:
        """Each takes over the other's estimate, and keeps its own id."""
        edition = max(self.edition, other.edition) + 1
        mine, theirs = (vars(a) | {"id": b.id, "edition": edition} for a, b in ((other, self), (self, other)))
        self.__dict__, other.__dict__ = mine, theirs

    def _believe(self, chances: tuple[float, ...]) -> None:
        self.chances = chances
        standing, lying, ball, keeper, nothing = chances
        self.chance = 1 - nothing
        figure = STANDING if standing >= lying else LYING
        self.kind: int = max((standing + lying, figure), (ball, BALL), (keeper, KEEPER))[1]

    def _obscured(self, detection: Detection) -> bool:
        return not detection.plain and detection.sigma > P.obscured_sigma_ratio * self.sigma and self.kind != KEEPER

    def _move(self, t: float, detection: Detection, at_a_hand: bool) -> None:
        measured, variance = complex(*detection.place), detection.sigma**2
        prior = predicted(self._motion, t, self._model) if self._motion else None
        timing_mm = self.speed * P.timing_sigma_s
        if prior and abs(measured - prior.place) ** 2 < P.gate * (prior.place_variance + variance + timing_mm**2):
            self._motion = corrected(prior, measured, variance)
        else:  # it has set off, or met something
            followed = 0 < t - self.seen_at < P.longest_interval_s
            before = complex(*self.last.place)
            self._motion = from_two_points(self.seen_at, before, t, measured, variance) if followed else None
            self.left_at = t
        in_hand = self.kind == KEEPER or (at_a_hand and self.speed < P.fastest_hand_mm_s)
        self.mode = Mode.HELD if in_hand else Mode.SLIDING
        self.place, self.sigma, self.best = detection.place, detection.sigma, detection
        self.resting, self.moving, self._still_since, self._expected = False, True, t, (t, detection.place)
        self._still = deque([detection], P.averaged_detections)

    def _stay(self, t: float, detection: Detection) -> None:
        self._motion, self.moving, self.mode = None, False, Mode.RESTING
        if detection.sigma < 1.5 * self.sigma:  # a glimpse past a finger adds nothing to a clear view
            self._still.append(detection)
        mean = sum(complex(*each.place) / each.sigma**4 for each in self._still) / sum(
            each.sigma**-4 for each in self._still
        )
        place, best = (round(mean.real, 2), round(mean.imag, 2)), min(self._still, key=lambda each: each.sigma)
        if not self.resting or math.dist(place, self.place) > P.restate_mm or best.sigma < 0.7 * self.sigma:
            self.place, self.sigma, self.best = place, best.sigma, best
        self.resting = self.resting or t - self._still_since >= P.rest_s
