"""Filters the state of one piece. Only the tracker changes it, and `Track` says what its attributes mean."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from vision.parameters import PARAMETERS, MotionModel
from vision.tracking.kalman import KalmanState, correct, from_two_points, predict
from vision.tracking.track import TimedDetection
from vision.values.detection import BALL, KEEPER, LYING, STANDING, Detection, Place

P = PARAMETERS.tracking


class MotionMode(Enum):
    RESTING = auto()  # its place is the mean of its last few detections
    SLIDING = auto()  # friction slows it along a straight line
    HELD = auto()  # a hand or a rod moves it, any way at all


class PieceFilter:
    def __init__(self, number: int, t: float, detection: Detection, from_start: bool, at_a_hand: bool = False) -> None:
        """Start a track. If `from_start`, a scan of the whole table found it, so it needs no confirming."""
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
        self._set_probabilities(detection.probabilities)
        self.revision = 0
        self.appearance, self.appearance_noise = detection.appearance, detection.appearance_noise
        self.confirmed = from_start
        self.last = self.best = self.clear = detection
        self._still = deque([detection], P.averaged_detections)
        self.proven = detection.kind if detection.plain else None
        self.has_stood = self.proven == STANDING  # plainly, at any time
        self.was_credible_ball = detection.credible_ball
        self.first_detections = [TimedDetection(t, detection, at_a_hand)]  # until it is confirmed
        self.suspect = False  # see `left_behind`
        self.backlog: Sequence[TimedDetection] = ()
        self._partly_seen_from: float | None = None  # since then there have been only partial views of it, at a hand

    @property
    def present_at(self) -> float:
        """When it was last surely at its place. The finger that has just flicked it can pass for part of it."""
        return self.seen_at if self._partly_seen_from is None else self._partly_seen_from

    @property
    def first_velocity(self) -> complex:
        first, last = self.first_detections[0], self.first_detections[-1]
        return (complex(*last.detection.place) - complex(*first.detection.place)) / (last.t - first.t or math.inf)

    def _set_motion(self, motion: KalmanState | None) -> None:
        """Set the Kalman state, which is None while the piece is still or its velocity is unknown."""
        self._motion, self.velocity = motion, motion.velocity if motion else 0j
        self.speed = abs(self.velocity)

    @property
    def _model(self) -> MotionModel:
        return P.held if self.mode is MotionMode.HELD else P.rolling if self.kind == BALL else P.sliding

    def expected(self, t: float) -> Place:
        """Predict its place. A figure that stays lost has more likely been stopped, so it is sought where last seen."""
        if self._motion is None or (not self.seen and self.kind != BALL and t - self.seen_at > P.coasting_s):
            return self.place
        if self._expected[0] != t:
            ahead = self._ahead(self._motion, t).place
            self._expected = t, (ahead.real, ahead.imag)
        return self._expected[1]

    def predicted_sigma(self, t: float) -> float:
        return math.sqrt(self._ahead(self._motion, t).place_variance) if self._motion else self.sigma

    def _ahead(self, motion: KalmanState, t: float) -> KalmanState:
        return predict(motion, min(t, motion.t + P.coasting_s), self._model)

    def observe(self, t: float, detection: Detection, at_a_hand: bool) -> None:
        stray = math.dist(detection.place, self.place)
        self.seen, self.missing_since, self.measured_at, self.backlog = True, None, t, ()
        self.revision += 1
        if (
            self.resting
            and self.proven is not None
            and stray < P.partial_view_mm
            and self._obscured(detection, at_a_hand)
        ):
            self._partly_seen_from, self.seen_at = self.present_at, t  # nothing more can be learnt past a finger
            return
        self._partly_seen_from = self.present_at if self.resting and at_a_hand and not detection.plain else None
        self.suspect = False
        if not self.confirmed:
            self.first_detections.append(TimedDetection(t, detection, at_a_hand))
        if stray > P.still_mm + P.still_sigmas * max(detection.sigma, min(self.sigma, 2 * detection.sigma)):
            self._move(t, detection, at_a_hand)
        else:
            self._stay(t, detection)
        weight = 1 - P.memory
        self._set_probabilities(
            tuple([a + weight * (b - a) for a, b in zip(self.probabilities, detection.probabilities, strict=True)])
        )
        self._update_appearance(detection, clear=detection.plain and not at_a_hand)
        self.seen_at, self.last = t, detection
        if detection.plain:
            self.proven, self.clear = detection.kind, detection
            self.has_stood |= detection.kind == STANDING
        self.was_credible_ball = self.was_credible_ball or detection.credible_ball
        self.confirmed = self.confirmed or len(self.first_detections) >= P.confirming_detections

    def missed(self, t: float, gone: bool) -> None:
        self.revision += self.seen
        self.seen, self.misses = False, self.misses * (not self.seen) + 1
        if gone and self.missing_since is None:
            self.missing_since = t

    def relocate(self, new_place: Callable[[Place], Place]) -> None:
        """Move the track to a new calibration, and widen its sigma so that the next detection prevails."""
        self.place, self.first_place = new_place(self.place), new_place(self.first_place)
        self._set_motion(None)
        self._still = deque([replace(self.best, place=self.place, sigma=3 * self.sigma)], P.averaged_detections)
        self.sigma *= 1.5
        self.resting = False
        self.revision += 1

    def left_behind(self, number: int) -> PieceFilter:
        """Return a tentative track at a hidden place that this piece is presumed to have left."""
        other = PieceFilter(number, self.seen_at, replace(self.best, place=self.place), from_start=False)
        other.seen, other.moving, other.suspect, other.first_detections = False, False, True, []
        return other

    def continue_with(self, new: PieceFilter) -> None:
        """Take the detections of a new track that has proved to be this piece."""
        self._set_motion(None)
        self.resting = False
        for step in new.first_detections:
            self.observe(*step)
        self.backlog = new.first_detections[:-1]

    def _set_probabilities(self, probabilities: tuple[float, ...]) -> None:
        self.probabilities = probabilities
        standing, lying, ball, keeper, nothing = probabilities
        self.chance = 1 - nothing
        figure = STANDING if standing >= lying else LYING
        self.kind: int = max((standing + lying, figure), (ball, BALL), (keeper, KEEPER))[1]

    def _update_appearance(self, detection: Detection, clear: bool) -> None:
        """Blend in a detection's appearance, weighted by sharpness. A clear view prevails over one past a finger."""
        weight = (self.appearance_noise / detection.appearance_noise) ** 4
        if clear:
            weight = max(weight, P.clear_view_weight)
        elif self.proven is not None:
            weight = min(weight, P.partial_view_weight)
        share = (1 - P.memory) * weight / ((1 - P.memory) * weight + P.memory)
        self.appearance = self.appearance + share * (detection.appearance - self.appearance)
        self.appearance_noise += share * (detection.appearance_noise - self.appearance_noise)

    def _obscured(self, detection: Detection, at_a_hand: bool) -> bool:
        blurred = detection.sigma > P.obscured_sigma_ratio * self.sigma
        covered = at_a_hand or detection.hidden > PARAMETERS.association.half_hidden
        return not detection.plain and (blurred or covered) and self.kind != KEEPER

    def _move(self, t: float, detection: Detection, at_a_hand: bool) -> None:
        measured, variance = complex(*detection.place), detection.sigma**2
        prior = predict(self._motion, t, self._model) if self._motion else None
        timing_mm = self.speed * P.timing_sigma_s
        if prior and abs(measured - prior.place) ** 2 < P.gate * (prior.place_variance + variance + timing_mm**2):
            self._set_motion(correct(prior, measured, variance))
        else:  # it has set off, or met something
            followed = 0 < t - self.seen_at < P.longest_interval_s
            before = complex(*self.last.place)
            self._set_motion(from_two_points(self.seen_at, before, t, measured, variance) if followed else None)
            self.left_at = t if self.resting or self.speed > PARAMETERS.handling.free_mm_s else self.left_at
        in_hand = self.kind == KEEPER or (at_a_hand and self.speed < P.fastest_hand_mm_s)
        self.mode = MotionMode.HELD if in_hand else MotionMode.SLIDING
        self.place, self.sigma, self.best = detection.place, detection.sigma, detection
        self._partly_seen_from = None
        self.resting, self.moving, self._still_since, self._expected = False, True, t, (t, detection.place)
        self._still = deque([detection], P.averaged_detections)

    def _stay(self, t: float, detection: Detection) -> None:
        self._set_motion(None)
        self.moving, self.mode = False, MotionMode.RESTING
        if detection.sigma < 1.5 * self.sigma:  # a partial view past a finger adds nothing to a clear view
            self._still.append(detection)
        mean = sum(complex(*each.place) / each.sigma**4 for each in self._still) / sum(
            each.sigma**-4 for each in self._still
        )
        place, best = (round(mean.real, 2), round(mean.imag, 2)), min(self._still, key=lambda each: each.sigma)
        if not self.resting or math.dist(place, self.place) > P.restate_mm or best.sigma < 0.7 * self.sigma:
            self.place, self.sigma, self.best = place, best.sigma, best
        self.resting = self.resting or t - self._still_since >= P.rest_s
