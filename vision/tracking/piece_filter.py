"""The estimate of one piece, which only the tracker changes. `Track` says what its attributes mean."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from vision.parameters import PARAMETERS, MotionModel
from vision.tracking.kalman import Gaussian, corrected, from_two_points, predicted
from vision.tracking.track import TimedDetection
from vision.values.detection import BALL, KEEPER, LYING, STANDING, Detection, Place

P = PARAMETERS.tracking


class MotionMode(Enum):
    RESTING = auto()  # its place is the mean of its last few detections
    SLIDING = auto()  # friction slows it along a straight line
    HELD = auto()  # a hand or a rod moves it, any way at all


class PieceFilter:
    def __init__(self, number: int, t: float, detection: Detection, from_start: bool, at_a_hand: bool = False) -> None:
        """`from_start`: it was found by a survey, and is taken to have been there all along."""
        self.id = number
        self.seen_at = self.measured_at = self._still_since = t
        self.first_place = self.place = detection.place
        self.sigma = detection.sigma
        self.mode = MotionMode.RESTING
        self._set_motion(None)
        self._expected = t, self.place
        self.seen, self.misses = True, 0  # frames in a row
        self.missing_since: float | None = None
        self.resting, self.moving = from_start, not from_start
        self.left_at = -math.inf if from_start else t
        self._believe(detection.probabilities)
        self.edition = 0
        self.appearance, self.appearance_noise = detection.appearance, detection.appearance_noise
        self.confirmed = from_start
        self.last = self.best = self.clear = detection
        self._still = deque([detection], P.averaged_detections)
        self.proven = detection.kind if detection.plain else None
        self.was_credible_ball = detection.credible_ball
        self.first_steps = [TimedDetection(t, detection, at_a_hand)]  # until it is confirmed
        self.doubted = False  # see `left_behind`
        self.untold: Sequence[TimedDetection] = ()
        self._glimpsed_from: float | None = None  # since then there have been only scraps of it, at a hand

    @property
    def present_at(self) -> float:
        """When it was last surely at its place. The finger that has just flicked it can pass for a scrap of it."""
        return self.seen_at if self._glimpsed_from is None else self._glimpsed_from

    @property
    def first_velocity(self) -> complex:
        first, last = self.first_steps[0], self.first_steps[-1]
        return (complex(*last.detection.place) - complex(*first.detection.place)) / (last.t - first.t or math.inf)

    def _set_motion(self, motion: Gaussian | None) -> None:
        """None while it is still, or its velocity is unknown."""
        self._motion, self.velocity = motion, motion.velocity if motion else 0j
        self.speed = abs(self.velocity)

    @property
    def _model(self) -> MotionModel:
        return P.held if self.mode is MotionMode.HELD else P.rolling if self.kind == BALL else P.sliding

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
        self.seen, self.missing_since, self.measured_at, self.untold = True, None, t, ()
        self.edition += 1
        if self.resting and self.proven is not None and stray < P.glimpse_mm and self._obscured(detection, at_a_hand):
            self._glimpsed_from, self.seen_at = self.present_at, t  # nothing more can be learnt past a finger
            return
        self._glimpsed_from = self.present_at if self.resting and at_a_hand and not detection.plain else None
        self.doubted = False
        if not self.confirmed:
            self.first_steps.append(TimedDetection(t, detection, at_a_hand))
        if stray > P.still_mm + P.still_sigmas * max(detection.sigma, min(self.sigma, 2 * detection.sigma)):
            self._move(t, detection, at_a_hand)
        else:
            self._stay(t, detection)
        weight = 1 - P.memory
        self._believe(
            tuple([a + weight * (b - a) for a, b in zip(self.probabilities, detection.probabilities, strict=True)])
        )
        self._learn_look(detection, clear=detection.plain and not at_a_hand)
        self.seen_at, self.last = t, detection
        if detection.plain:
            self.proven, self.clear = detection.kind, detection
        self.was_credible_ball = self.was_credible_ball or detection.credible_ball
        self.confirmed = self.confirmed or len(self.first_steps) >= P.confirming_detections

    def missed(self, t: float, gone: bool) -> None:
        self.edition += self.seen
        self.seen, self.misses = False, self.misses * (not self.seen) + 1
        if gone and self.missing_since is None:
            self.missing_since = t

    def relocate(self, new_place: Callable[[Place], Place]) -> None:
        """Measured through another calibration, its detections count for little against the next."""
        self.place, self.first_place = new_place(self.place), new_place(self.first_place)
        self._set_motion(None)
        self._still = deque([replace(self.best, place=self.place, sigma=3 * self.sigma)], P.averaged_detections)
        self.sigma *= 1.5
        self.resting = False
        self.edition += 1

    def left_behind(self, number: int) -> PieceFilter:
        """A tentative track at a hidden place that this piece is presumed to have left, until the place is seen."""
        other = PieceFilter(number, self.seen_at, replace(self.best, place=self.place), from_start=False)
        other.seen, other.moving, other.doubted, other.first_steps = False, False, True, []
        return other

    def continue_with(self, new: PieceFilter) -> None:
        """Takes the detections of a new track that has proved to be this piece."""
        self._set_motion(None)
        self.resting = False
        for step in new.first_steps:
            self.saw(*step)
        self.untold = new.first_steps[:-1]

    def _believe(self, probabilities: tuple[float, ...]) -> None:
        self.probabilities = probabilities
        standing, lying, ball, keeper, nothing = probabilities
        self.chance = 1 - nothing
        figure = STANDING if standing >= lying else LYING
        self.kind: int = max((standing + lying, figure), (ball, BALL), (keeper, KEEPER))[1]

    def _learn_look(self, detection: Detection, clear: bool) -> None:
        """A sharper look counts for more. The network can be sure of a finger's colour, so a clear view goes first."""
        trust = (self.appearance_noise / detection.appearance_noise) ** 4
        if clear:
            trust = max(trust, P.clear_look_trust)
        elif self.proven is not None:
            trust = min(trust, P.partial_look_trust)
        share = (1 - P.memory) * trust / ((1 - P.memory) * trust + P.memory)
        self.appearance = self.appearance + share * (detection.appearance - self.appearance)
        self.appearance_noise += share * (detection.appearance_noise - self.appearance_noise)

    def _obscured(self, detection: Detection, at_a_hand: bool) -> bool:
        blurred = detection.sigma > P.obscured_sigma_ratio * self.sigma
        covered = at_a_hand or detection.hidden > PARAMETERS.association.half_hidden
        return not detection.plain and (blurred or covered) and self.kind != KEEPER

    def _move(self, t: float, detection: Detection, at_a_hand: bool) -> None:
        measured, variance = complex(*detection.place), detection.sigma**2
        prior = predicted(self._motion, t, self._model) if self._motion else None
        timing_mm = self.speed * P.timing_sigma_s
        if prior and abs(measured - prior.place) ** 2 < P.gate * (prior.place_variance + variance + timing_mm**2):
            self._set_motion(corrected(prior, measured, variance))
        else:  # it has set off, or met something
            followed = 0 < t - self.seen_at < P.longest_interval_s
            before = complex(*self.last.place)
            self._set_motion(from_two_points(self.seen_at, before, t, measured, variance) if followed else None)
            self.left_at = t if self.resting or self.speed > PARAMETERS.handling.free_mm_s else self.left_at
        in_hand = self.kind == KEEPER or (at_a_hand and self.speed < P.fastest_hand_mm_s)
        self.mode = MotionMode.HELD if in_hand else MotionMode.SLIDING
        self.place, self.sigma, self.best = detection.place, detection.sigma, detection
        self._glimpsed_from = None
        self.resting, self.moving, self._still_since, self._expected = False, True, t, (t, detection.place)
        self._still = deque([detection], P.averaged_detections)

    def _stay(self, t: float, detection: Detection) -> None:
        self._set_motion(None)
        self.moving, self.mode = False, MotionMode.RESTING
        if detection.sigma < 1.5 * self.sigma:  # a glimpse past a finger adds nothing to a clear view
            self._still.append(detection)
        mean = sum(complex(*each.place) / each.sigma**4 for each in self._still) / sum(
            each.sigma**-4 for each in self._still
        )
        place, best = (round(mean.real, 2), round(mean.imag, 2)), min(self._still, key=lambda each: each.sigma)
        if not self.resting or math.dist(place, self.place) > P.restate_mm or best.sigma < 0.7 * self.sigma:
            self.place, self.sigma, self.best = place, best.sigma, best
        self.resting = self.resting or t - self._still_since >= P.rest_s
