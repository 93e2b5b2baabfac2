"""Weighted least squares for a piece's path between two contacts: a place, a velocity and a steady acceleration."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vision.events.trail import Step, speed
from vision.parameters import PARAMETERS, MotionModel

P = PARAMETERS.smoothing
UNKNOWN_MM_S2 = 1e5


class Parabola:
    """One coordinate against time, from (time, value, variance) points and a prior on its acceleration."""

    __slots__ = ("_covariance", "acceleration", "acceleration_variance", "value", "velocity")

    def __init__(
        self, points: Iterable[tuple[float, float, float]], prior: float = 0.0, prior_sigma: float = UNKNOWN_MM_S2
    ) -> None:
        a, b, c, d, e, f = (
            0.0,
            0.0,
            0.0,
            P.velocity_sigma_mm_s**-2,
            0.0,
            prior_sigma**-2,
        )  # the normal matrix's upper half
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


class Estimate(NamedTuple):
    """Each variance is a pair: along the path, and across it."""

    place: complex
    velocity: complex
    variances: tuple[float, float]
    velocity_variances: tuple[float, float]


class PathFit:
    """It is closest at one end, since the slowing that holds there holds less well further off."""

    def __init__(
        self, steps: Sequence[Step], motion: MotionModel, pull_mm_s2: float = 0.0, at_start: bool = False
    ) -> None:
        """`pull_mm_s2` is how hard gravity would seem to pull the piece, were it off the cloth."""
        self.steps = steps
        first, last = steps[0], steps[-1]
        self._t, self._origin = (first.t, first.place) if at_start else (last.t, last.place)
        self.still = first is last
        self.heading = (last.place - first.place) / last.apart(first) if last.apart(first) else 1 + 0j
        pace = 0.0 if self.still else speed(*(steps[:2] if at_start else steps[-2:]))
        along, across = [], []
        for step in steps:
            t, offset = step.t - self._t, (step.place - self._origin) / self.heading
            variance = step.outline.sigma**2 + _model_error(t) ** 2
            along.append((t, offset.real, variance + (pace * step.timing_s) ** 2))
            across.append((t, offset.imag, variance))
        aloft = pull_mm_s2 / 2 * (pace > PARAMETERS.height.grounded_mm_s)
        self._along = Parabola(along, -motion.friction_mm_s2, math.hypot(motion.acceleration_sigma_mm_s2, aloft))
        self._across = Parabola(across, 0.0, math.hypot(P.curl_mm_s2, aloft))
        slowing = -self._along.acceleration
        self.stops_at = self._t + max(self._along.velocity, 0) / slowing if slowing > 0 else math.inf

    def at(self, when: float) -> Estimate:
        if self.still:
            variance = self.steps[0].outline.sigma ** 2
            return Estimate(self._origin, 0j, (variance, variance), (0.0, 0.0))
        along, across, t = self._along, self._across, min(when, self.stops_at) - self._t
        error = _model_error(t)
        drift = (3 * error / t) ** 2 if t else 0.0
        return Estimate(
            self._origin + complex(along.at(t), across.at(t)) * self.heading,
            complex(along.velocity + t * along.acceleration, across.velocity + t * across.acceleration) * self.heading,
            (along.variance(t) + error**2, across.variance(t) + error**2),
            (along.velocity_variance(t) + drift, across.velocity_variance(t) + drift),
        )

    def misfit(self, step: Step) -> float:
        """A sighting's squared distance from the path, in sigmas."""
        place, velocity, (along, across), _ = self.at(step.t)
        residual, own = (step.place - place) / self.heading, step.outline.sigma**2
        return residual.real**2 / (along + own + (abs(velocity) * step.timing_s) ** 2) + residual.imag**2 / (
            across + own
        )


def _model_error(t: float) -> float:
    """How far a real path strays, in this long, from the parabola that fits it best here."""
    return P.jerk_mm_s3 * min(abs(t), P.longest_jerk_s) * t * t / 6
