"""Weighted least squares for a piece's path between two contacts: a place, a velocity and a steady acceleration."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vision.events.trajectory import TrackSample, speed
from vision.parameters import PARAMETERS, MotionModel

P = PARAMETERS.smoothing
UNKNOWN_MM_S2 = 1e5


class Parabola:
    """A least-squares parabola through (time, value, variance) points, with a prior on its acceleration."""

    __slots__ = ("_covariance", "acceleration", "acceleration_variance", "value", "velocity")

    def __init__(
        self, points: Iterable[tuple[float, float, float]], prior: float = 0.0, prior_sigma: float = UNKNOWN_MM_S2
    ) -> None:
        # The upper half of the normal matrix, and the right-hand side.
        a, b, c, d, e, f = 0.0, 0.0, 0.0, P.velocity_sigma_mm_s**-2, 0.0, prior_sigma**-2
        p, q, r = 0.0, 0.0, prior * f
        for t, value, variance in points:
            w = 1 / variance
            wt, half = w * t, t * t / 2
            wh = w * half
            a, b, c, d, e, f = a + w, b + wt, c + wh, d + wt * t, e + wt * half, f + wh * half
            p, q, r = p + w * value, q + wt * value, r + wh * value
        xx, xv, xa = d * f - e * e, c * e - b * f, b * e - c * d
        scale = 1 / (a * xx + b * xv + c * xa)
        xx, xv, xa = xx * scale, xv * scale, xa * scale
        vv, va, aa = (a * f - c * c) * scale, (b * c - a * e) * scale, (a * d - b * b) * scale
        self._covariance, self.acceleration_variance = (xx, xv, xa, vv, va, aa), abs(aa)
        self.value, self.velocity = xx * p + xv * q + xa * r, xv * p + vv * q + va * r
        self.acceleration = xa * p + va * q + aa * r

    def at(self, t: float) -> float:
        return self.value + t * (self.velocity + t * self.acceleration / 2)

    def variance(self, t: float) -> float:
        xx, xv, xa, vv, va, aa = self._covariance
        return abs(xx + t * (2 * xv + t * (vv + xa + t * (va + t * aa / 4))))

    def velocity_variance(self, t: float) -> float:
        _, _, _, vv, va, aa = self._covariance
        return abs(vv + t * (2 * va + t * aa))


class PathEstimate(NamedTuple):
    """A place and velocity on a fitted path. Each variance is a pair: along the path, and across it."""

    place: complex
    velocity: complex
    variances: tuple[float, float]
    velocity_variances: tuple[float, float]


class PathFit:
    """A path with steady friction, fitted most closely at one end, since friction varies along the way."""

    def __init__(
        self, samples: Sequence[TrackSample], motion: MotionModel, pull_mm_s2: float = 0.0, at_start: bool = False
    ) -> None:
        """Fit the samples. `pull_mm_s2` is the apparent acceleration that gravity would give a piece in the air."""
        self.samples = samples
        first, last = samples[0], samples[-1]
        self._t, self._origin = (first.t, first.place) if at_start else (last.t, last.place)
        self.still = first is last
        self.heading = (last.place - first.place) / last.apart(first) if last.apart(first) else 1 + 0j
        current_speed = 0.0 if self.still else speed(*(samples[:2] if at_start else samples[-2:]))
        along, across = [], []
        for sample in samples:
            t, offset = sample.t - self._t, (sample.place - self._origin) / self.heading
            variance = sample.outline.sigma**2 + _model_error(t) ** 2
            along.append((t, offset.real, variance + (current_speed * sample.timing_s) ** 2))
            across.append((t, offset.imag, variance))
        aloft = pull_mm_s2 / 2 * (current_speed > PARAMETERS.height.grounded_mm_s)
        self._along = Parabola(along, -motion.friction_mm_s2, math.hypot(motion.acceleration_sigma_mm_s2, aloft))
        self._across = Parabola(across, 0.0, math.hypot(P.curl_mm_s2, aloft))
        slowing = -self._along.acceleration
        self.stops_at = self._t + max(self._along.velocity, 0) / slowing if slowing > 0 else math.inf

    def at(self, when: float) -> PathEstimate:
        if self.still:
            variance = self.samples[0].outline.sigma ** 2
            return PathEstimate(self._origin, 0j, (variance, variance), (0.0, 0.0))
        along, across, t = self._along, self._across, min(when, self.stops_at) - self._t
        error = _model_error(t)
        drift = (3 * error / t) ** 2 if t else 0.0
        return PathEstimate(
            self._origin + complex(along.at(t), across.at(t)) * self.heading,
            complex(along.velocity + t * along.acceleration, across.velocity + t * across.acceleration) * self.heading,
            (along.variance(t) + error**2, across.variance(t) + error**2),
            (along.velocity_variance(t) + drift, across.velocity_variance(t) + drift),
        )

    def chi_square(self, sample: TrackSample) -> float:
        """Return a sample's squared distance from the path, in sigmas."""
        place, velocity, (along, across), _ = self.at(sample.t)
        residual, own = (sample.place - place) / self.heading, sample.outline.sigma**2
        return residual.real**2 / (along + own + (abs(velocity) * sample.timing_s) ** 2) + residual.imag**2 / (
            across + own
        )


def _model_error(t: float) -> float:
    """Return how far a real path strays, in this long, from the parabola that fits it best here."""
    return P.jerk_mm_s3 * min(abs(t), P.longest_jerk_s) * t * t / 6
