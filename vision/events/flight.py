"""Estimates the ball's height from one camera. A ball looks further out the higher it is, so gravity shows as a steady
acceleration towards the point under the camera.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from calibration.camera import Camera
from rules.values.pitch import Pitch
from rules.values.position import Outline
from vision.events.path_fit import Parabola
from vision.events.probability import log_density, sigmoid
from vision.events.trajectory import TrackSample, speed
from vision.parameters import PARAMETERS

P = PARAMETERS.height


def lean(camera: Camera, place: complex) -> complex:
    """Return how far a point over a place seems to move across the cloth for each millimetre that it rises."""
    x, y, height = camera.position_mm
    return (place - complex(x, y)) / height


def lift_sigma(current_speed: float) -> float:
    """Return how far off the cloth a ball of this speed may be."""
    return min(max(current_speed - P.grounded_mm_s, 0) * P.lift_sigma_s, P.most_lift_sigma_mm)


def maybe_lifted(ball: Outline, lift: float, camera: Camera) -> Outline:
    """Return the outline of a ball whose height has a sigma of `lift`."""
    if not lift:
        return ball
    return Outline(
        ball.x, ball.y, ball.radius, math.hypot(ball.sigma, lift * abs(lean(camera, complex(ball.x, ball.y))))
    )


def _climb(flown_s: float, to_go_s: float) -> tuple[float, float]:
    """Return how fast a ball must now be rising, and the sigma of that, if it is to clear the bar in `to_go_s`."""
    whole_s = min(max(flown_s + to_go_s, P.least_s), P.longest_flight_s)
    at_first = P.over_the_bar_mm / whole_s + P.gravity_mm_s2 * whole_s / 2
    return at_first - P.gravity_mm_s2 * (whole_s - min(max(to_go_s, 0.0), whole_s)), P.over_the_bar_sigma_mm / whole_s


class LiftEstimator:
    """Estimates the ball's height from its apparent size, which shows even a slow chip."""

    def __init__(self) -> None:
        self._samples = deque[TrackSample](maxlen=2)
        self._radii = deque[float](maxlen=P.usual_size_samples)
        self._lifted_at = -math.inf

    def observe(self, sample: TrackSample, camera: Camera) -> float:
        """Take the next sample on the ball's path, and return the height there."""
        self._samples.append(sample)
        if sample.size and not sample.resting:
            self._radii.append(sample.size.radius)
        if lift_mm := self._lift_mm(camera):
            self._lifted_at = sample.t
        return lift_mm

    def maybe_aloft(self, t: float, later: Sequence[TrackSample], camera: Camera) -> bool:
        """Return whether it was in the air or landing at this time, which lies before the `later` samples."""
        return t - self._lifted_at < P.landing_s or self._lift_mm(camera, later) > 0

    def _lift_mm(self, camera: Camera, later: Sequence[TrackSample] = ()) -> float:
        """Return the height at the newest two samples, `later` ones included, or 0 if they do not both show one."""
        sizes = [each.size for each in (*self._samples, *later)[-2:] if each.size and not each.resting]
        if len(sizes) < 2 or len(self._radii) < P.size_samples:
            return 0.0
        usual, (radius, sigma) = median(self._radii), min(sizes)
        lifted = radius - usual > P.lifted_sigmas * sigma
        return min(camera.position_mm[2] * (1 - usual / radius), P.highest_chip_mm) if lifted else 0.0


class LobDetector:
    """Tests the ball's samples since its last contact for the pull of gravity."""

    def __init__(self) -> None:
        self._samples: list[TrackSample] = []
        self._began = 0.0  # the time of the first sample since the contact

    def observe(self, sample: TrackSample) -> None:
        if sample.resting or (self._samples and not sample.follows(self._samples[-1])):
            self.end()
        samples = self._samples
        self._began = self._began if samples else sample.t
        samples.append(sample)
        while len(samples) > P.least_samples and sample.t - samples[0].t > P.window_s:
            del samples[0]

    def end(self) -> None:
        self._samples = []

    def too_fast(self, seeming_speed: float, sample: TrackSample, camera: Camera, pitch: Pitch) -> bool:
        """Return whether no roof could hold the ball. A steep chip from close range seems much faster than it is."""
        if seeming_speed <= P.fastest_lob_mm_s:
            return False
        to_go_s = (pitch.length_mm / 2 - abs(sample.place.real)) / seeming_speed
        climb = P.over_the_bar_mm / max(sample.t - self._began + max(to_go_s, 0.0), P.least_s)
        return seeming_speed - climb * abs(lean(camera, sample.place)) > P.roof_holds_mm_s

    def lob_chance(self, camera: Camera, pitch: Pitch) -> float | None:
        """Return the probability of a flight that could end on the roof of the net, or None with too few samples."""
        samples = self._samples
        if len(samples) > 1 and all(self.too_fast(speed(a, b), b, camera, pitch) for a, b in pairwise(samples[-3:])):
            return 0.0  # one such step could be an outlier
        if len(samples) < P.least_samples or samples[-1].t - samples[0].t < P.least_s:
            return None
        first, middle, last = samples[0], samples[len(samples) // 2], samples[-1]
        outwards = lean(camera, middle.place)
        way, velocity = outwards / abs(outwards) if outwards else 1, (last.place - first.place) / (last.t - first.t)
        closing = (velocity / way).real
        points = [
            (
                s.t - middle.t,
                ((s.place - middle.place) / way).real,
                s.outline.sigma**2 + (closing * s.timing_s / 4) ** 2,
            )
            for s in samples
        ]
        fit = Parabola(points)
        if sum((value - fit.at(t)) ** 2 / variance for t, value, variance in points) > PARAMETERS.smoothing.gate:
            return None  # it has met something
        pull, variance, along = -fit.acceleration, fit.acceleration_variance, closing / (abs(velocity) or 1.0)
        to_go_s = (pitch.length_mm / 2 - abs(middle.place.real)) / max(abs(velocity.real), P.grounded_mm_s)
        climb, climb_sigma = _climb(middle.t - self._began, to_go_s)
        # A ball that rises as it moves outwards seems to gather speed, which hides some of the pull.
        gravity, per_climb = P.pull_share * P.gravity_mm_s2 * abs(outwards), 2 * closing / camera.position_mm[2]
        spread = (P.pull_sigma * gravity) ** 2 + (per_climb * climb_sigma) ** 2
        aloft = log_density(pull, gravity - per_climb * climb, variance + spread)
        level = sum(
            share
            * math.exp(log_density(pull, each.friction_mm_s2 * along, variance + each.acceleration_sigma_mm_s2**2))
            for share, each in P.frictions
        )
        return sigmoid(math.log(P.lob_chance / (1 - P.lob_chance)) + aloft - math.log(level + 1e-12))
