"""The ball's height, as far as one camera shows it.

A ball looks further out the higher it is, so gravity shows as a steady pull towards the point under the camera.
"""

from __future__ import annotations

import math

from calibration.camera import Camera
from rules.values.position import Outline
from vision.events.path_fit import Parabola
from vision.events.probability import from_log_odds, log_density
from vision.events.trail import Step, speed
from vision.parameters import PARAMETERS

P = PARAMETERS.height


def lean(camera: Camera, place: complex) -> complex:
    """How far a point over a place seems to move across the cloth for each millimetre that it rises."""
    x, y, height = camera.position_mm
    return (place - complex(x, y)) / height


def lift_sigma(pace: float) -> float:
    """How far off the cloth a ball of this speed may be."""
    return min(max(pace - P.grounded_mm_s, 0) * P.lift_sigma_s, P.most_lift_sigma_mm)


def maybe_lifted(ball: Outline, lift: float, camera: Camera) -> Outline:
    """The outline of a ball whose height has a sigma of `lift`."""
    if not lift:
        return ball
    return Outline(
        ball.x, ball.y, ball.radius, math.hypot(ball.sigma, lift * abs(lean(camera, complex(ball.x, ball.y))))
    )


class Flight:
    """The ball's latest sightings since it last met anything."""

    def __init__(self) -> None:
        self._steps: list[Step] = []

    def saw(self, step: Step) -> None:
        if step.resting or (self._steps and not step.follows(self._steps[-1])):
            self.end()
        steps = self._steps
        steps.append(step)
        while len(steps) > P.least_steps and step.t - steps[0].t > P.window_s:
            del steps[0]

    def end(self) -> None:
        self._steps = []

    def lob_chance(self, camera: Camera) -> float | None:
        """Of its being in a flight that could end on the roof of the net. None if the sightings are too few to say."""
        steps = self._steps
        if len(steps) > 1 and speed(steps[-2], steps[-1]) > P.fastest_lob_mm_s:
            return 0.0
        if len(steps) < P.least_steps or steps[-1].t - steps[0].t < P.least_s:
            return None
        first, middle, last = steps[0], steps[len(steps) // 2], steps[-1]
        outwards = lean(camera, middle.place)
        way, velocity = outwards / abs(outwards) if outwards else 1, (last.place - first.place) / (last.t - first.t)
        closing = (velocity / way).real
        points = [
            (
                s.t - middle.t,
                ((s.place - middle.place) / way).real,
                s.outline.sigma**2 + (closing * s.timing_s / 4) ** 2,
            )
            for s in steps
        ]
        fit, gravity = Parabola(points), P.gravity_mm_s2 * abs(outwards)
        if sum((value - fit.at(t)) ** 2 / variance for t, value, variance in points) > PARAMETERS.smoothing.gate:
            return None  # it has met something
        pull, variance, along = -fit.acceleration, fit.acceleration_variance, closing / (abs(velocity) or 1.0)
        aloft = log_density(pull, P.pull_share * gravity, variance + (P.pull_sigma * gravity) ** 2)
        level = sum(
            share
            * math.exp(log_density(pull, each.friction_mm_s2 * along, variance + each.acceleration_sigma_mm_s2**2))
            for share, each in P.frictions
        )
        return from_log_odds(math.log(P.lob_chance / (1 - P.lob_chance)) + aloft - math.log(level + 1e-12))
