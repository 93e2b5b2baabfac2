"""A robust smoother for the ball's path, with contacts as change points.

A sample that is off the path waits for the next few. If they come back to the path it was an outlier, and is
dropped. If not, they are a new leg, and the contact is where the two legs meet.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from calibration.camera import Camera
from vision.events.flight import lean
from vision.events.path_fit import PathEstimate, PathFit
from vision.events.probability import sigmoid
from vision.events.trajectory import TrackSample, outline_at, speed
from vision.parameters import PARAMETERS

P = PARAMETERS.smoothing


class PathPoint(NamedTuple):
    """A sample that is on the path."""

    sample: TrackSample
    velocity: complex
    confirmed: bool  # its leg has more samples than could all be outliers


class ChangePoint(NamedTuple):
    """A sudden change of velocity."""

    t: float
    place: complex
    sigma: float
    incoming: complex
    outgoing: complex
    before: TrackSample
    leg: Sequence[TrackSample]  # the first samples after it
    probability: float
    confirmed: bool

    @property
    def after(self) -> TrackSample:
        return self.leg[0]

    @property
    def watched(self) -> bool:
        return self.after.follows(self.before)

    @property
    def as_sample(self) -> TrackSample:
        return TrackSample(self.t, outline_at(self.place, self.before.outline, self.sigma))


class BallSmoother:
    def __init__(self, camera: Camera, samples: Sequence[TrackSample]) -> None:
        """Start from one sample at rest, or the first few of a ball that is already rolling."""
        self.camera = camera
        self.waiting: list[TrackSample] = []
        self.leg, self._support = self._fit([*samples]), len(samples)

    @property
    def last(self) -> TrackSample:
        """The newest sample that is on the path."""
        return self.leg.samples[-1]

    def add(self, sample: TrackSample) -> list[PathPoint | ChangePoint]:
        self.waiting.append(sample)
        return self.settle(final=sample.resting)

    def settle(self, final: bool) -> list[PathPoint | ChangePoint]:
        """Return the path points and change points that are now decided. If `final`, no sample is kept waiting."""
        found: list[PathPoint | ChangePoint] = []
        while waiting := self.waiting:
            if (back := self._back_on_path(final)) is not None:
                del waiting[:back]
                found.append(self._extend(waiting.pop(0)))
            elif final or len(waiting) > P.most_outliers or waiting[-1].t - waiting[0].t > P.longest_wait_s:
                found += self._begin_leg()
            else:
                break
        return found

    def _fit(self, samples: Sequence[TrackSample], at_start: bool = False) -> PathFit:
        pull = PARAMETERS.height.gravity_mm_s2 * abs(lean(self.camera, samples[-1].place))
        return PathFit(samples, P.rolling, pull, at_start)

    def _back_on_path(self, final: bool) -> int | None:
        """Return how many of the waiting samples are outliers, if one after them is on the path."""
        if not (self.leg.still or self.waiting[0].follows(self.last)):
            return None
        for count, sample in enumerate(self.waiting[: P.most_outliers + 1]):
            if count and not self.leg.still and (self._support <= 2 or sample.t - self.last.t > P.longest_wait_s):
                return None  # the path is too vague by then to tell
            if self._fits(sample, self.waiting[count + 1 : count + 2], final):
                return count
        return None

    def _fits(self, sample: TrackSample, following: Sequence[TrackSample], final: bool) -> bool:
        if self.leg.still:
            return not sample.moved_from(self.last)
        chi_square = self.leg.chi_square(sample)
        corroborated = self.leg.chi_square(following[0]) < P.gate / 2 if following else final
        return chi_square < P.doubtful_gate or (chi_square < P.gate and corroborated)

    def _extend(self, sample: TrackSample) -> PathPoint:
        self._support += 1
        if sample.resting or self.leg.still or sample.t > self.leg.stops_at:
            # One that only seems still is measured from where it stopped, or it could creep away unnoticed.
            stayed = self.leg.still and not sample.resting
            kept = TrackSample(sample.t, self.last.outline, sample.handled, self.last.resting) if stayed else sample
            self.leg = self._fit([kept])
        else:
            recent = [each for each in self.leg.samples[1 - P.most_samples :] if sample.t - each.t < P.window_s]
            self.leg = self._fit([*recent, sample])
        return PathPoint(sample, self.leg.at(sample.t).velocity, self._support > P.most_outliers)

    def _begin_leg(self) -> list[PathPoint | ChangePoint]:
        old, before, waiting = self.leg, self.last, self.waiting
        confirmed = len(waiting) > P.most_outliers or waiting[-1].resting
        new = self._longest_leg(waiting[: P.most_outliers + 1])
        t, apart = _closest_approach(old, new)
        if len(new.samples) == 2 < len(waiting) and apart > P.gate and waiting[0].follows(before):
            new = self._fit(waiting[:1])  # any two samples make a leg, but these have a contact between them
        samples = [*new.samples]
        del waiting[: len(samples)]
        turn = (
            _turn(old, new, t, confirmed)
            if len(samples) > 1 or samples[0].resting
            else _lone_turn(old, samples[0], confirmed)
        )
        happened = turn.probability > 0.5 or before.resting
        if len(samples) == 1 and not samples[0].resting and turn.watched:
            samples.insert(0, turn.as_sample)
        self.leg = self._fit(samples[-1:] if samples[-1].resting else samples)
        self._support = len(new.samples) + (before.resting if happened else self._support * turn.watched)
        supported, fitted = self._support > P.most_outliers, new if len(new.samples) > 1 else self.leg
        points = [PathPoint(sample, fitted.at(sample.t).velocity, supported) for sample in new.samples]
        return [turn, *points] if happened else [*points]

    def _longest_leg(self, samples: list[TrackSample]) -> PathFit:
        count = next((n for n in range(1, len(samples)) if not samples[n].follows(samples[n - 1])), len(samples))
        while True:
            fit = self._fit(samples[:count], at_start=True)
            if count <= 2 or sum(map(fit.chi_square, fit.samples)) < P.gate / 2:
                return fit
            count -= 1


def _closest_approach(old: PathFit, new: PathFit) -> tuple[float, float]:
    """Return when two legs come nearest to each other, and their squared distance then, in sigmas."""
    last, latest = old.samples[-1], new.samples[0].t
    if old.still:  # a slow ball seems to stay until it has moved by more than the error of measurement
        unnoticed_s = 2 * PARAMETERS.handling.least_move_mm / (abs(new.at(latest).velocity) or math.inf)
        earliest = last.t - min(unnoticed_s, P.watched_s / 2)
    else:
        earliest = last.t - min(last.t - old.samples[-2].t, P.watched_s) / 2
    t = latest
    for _ in range(4):  # Gauss-Newton
        one, other = old.at(t), new.at(t)
        if velocity_change := other.velocity - one.velocity:
            t = min(max(t - ((other.place - one.place) / velocity_change).real, earliest), latest)
    one, other = old.at(t), new.at(t)
    return t, abs(other.place - one.place) ** 2 / (max(one.variances) + max(other.variances))


def _turn(old: PathFit, new: PathFit, t: float, confirmed: bool) -> ChangePoint:
    one, other = old.at(t), new.at(t)
    before, after = sum(one.variances), sum(other.variances)
    place = one.place if old.still else one.place + (other.place - one.place) * before / (before + after)
    sigma = math.sqrt(before / 2 if old.still else 1 / (1 / before + 1 / after))
    sigma = sigma if old.still else math.hypot(sigma, abs(other.place - one.place) / 2)
    probability = sigmoid(_velocity_chi_square(one, other, old.heading) / 2 - P.contact_cost)
    return ChangePoint(
        t, place, sigma, one.velocity, other.velocity, old.samples[-1], new.samples, probability, confirmed
    )


def _velocity_chi_square(one: PathEstimate, other: PathEstimate, heading: complex) -> float:
    """Return the squared change of velocity, in sigmas."""
    velocity_change = (other.velocity - one.velocity) / heading
    least = P.least_change_mm_s**2 + (P.speed_error * max(abs(one.velocity), abs(other.velocity))) ** 2
    parts = zip(
        (velocity_change.real, velocity_change.imag), one.velocity_variances, other.velocity_variances, strict=True
    )
    return sum(part**2 / (first + second + least) for part, first, second in parts)


def _lone_turn(old: PathFit, sample: TrackSample, confirmed: bool) -> ChangePoint:
    """Return a change point halfway to a single sample, which cannot say when the path turned."""
    before = old.samples[-1]
    t = max((before.t + sample.t) / 2, sample.t - P.watched_s)
    place, velocity, variances, _ = old.at(t)
    sigma = math.hypot(math.sqrt(max(variances)), abs(velocity) * (sample.t - before.t) / 4)
    outgoing = (sample.place - place) / (sample.t - t)
    probability = sigmoid(min(old.chi_square(sample), 4 * P.gate) / 2 - P.contact_cost)
    swift = speed(before, sample) > PARAMETERS.handling.free_mm_s or not old.still
    return ChangePoint(t, place, sigma, velocity, outgoing, before, [sample], probability * swift, confirmed)
