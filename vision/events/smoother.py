"""A robust smoother for the ball's path, with contacts as change points.

A sighting that is off the path waits for the next few. If they come back to the path it was an outlier, and is
dropped. If not, they are a new leg, and the contact is where the two legs meet.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from calibration.camera import Camera
from vision.events.flight import lean
from vision.events.path_fit import Estimate, PathFit
from vision.events.probability import from_log_odds
from vision.events.trail import Step, outline_at, speed
from vision.parameters import PARAMETERS

P = PARAMETERS.smoothing


class PathPoint(NamedTuple):
    """A sighting that is on the path."""

    step: Step
    velocity: complex
    confirmed: bool  # its leg has more sightings than could all be outliers


class Turn(NamedTuple):
    """A sudden change of velocity."""

    t: float
    place: complex
    sigma: float
    incoming: complex
    outgoing: complex
    before: Step
    leg: Sequence[Step]  # the first sightings after it
    probability: float
    confirmed: bool

    @property
    def after(self) -> Step:
        return self.leg[0]

    @property
    def watched(self) -> bool:
        return self.after.follows(self.before)

    @property
    def as_step(self) -> Step:
        return Step(self.t, outline_at(self.place, self.before.outline, self.sigma))


class BallSmoother:
    def __init__(self, camera: Camera, steps: Sequence[Step]) -> None:
        """`steps` are one sighting at rest, or the first few of a ball that is already rolling."""
        self.camera = camera
        self.waiting: list[Step] = []
        self.leg, self._support = self._fit([*steps]), len(steps)

    @property
    def last(self) -> Step:
        """The newest sighting that is on the path."""
        return self.leg.steps[-1]

    def add(self, step: Step) -> list[PathPoint | Turn]:
        self.waiting.append(step)
        return self.settle(final=step.resting)

    def settle(self, final: bool) -> list[PathPoint | Turn]:
        """What the sightings so far show. `final`: no more are coming soon, so none is kept waiting."""
        found: list[PathPoint | Turn] = []
        while waiting := self.waiting:
            if (back := self._back_on_path(final)) is not None:
                del waiting[:back]
                found.append(self._extend(waiting.pop(0)))
            elif final or len(waiting) > P.most_outliers or waiting[-1].t - waiting[0].t > P.longest_wait_s:
                found += self._begin_leg()
            else:
                break
        return found

    def _fit(self, steps: Sequence[Step], at_start: bool = False) -> PathFit:
        pull = PARAMETERS.height.gravity_mm_s2 * abs(lean(self.camera, steps[-1].place))
        return PathFit(steps, P.rolling, pull, at_start)

    def _back_on_path(self, final: bool) -> int | None:
        """How many of the waiting sightings are outliers, if one after them is on the path."""
        if not (self.leg.still or self.waiting[0].follows(self.last)):
            return None
        for count, step in enumerate(self.waiting[: P.most_outliers + 1]):
            if count and not self.leg.still and (self._support <= 2 or step.t - self.last.t > P.longest_wait_s):
                return None  # the path is too vague by then to tell
            if self._fits(step, self.waiting[count + 1 : count + 2], final):
                return count
        return None

    def _fits(self, step: Step, following: Sequence[Step], final: bool) -> bool:
        if self.leg.still:
            return not step.moved_from(self.last)
        misfit = self.leg.misfit(step)
        borne_out = self.leg.misfit(following[0]) < P.gate / 2 if following else final
        return misfit < P.doubtful_gate or (misfit < P.gate and borne_out)

    def _extend(self, step: Step) -> PathPoint:
        self._support += 1
        if step.resting or self.leg.still or step.t > self.leg.stops_at:
            # One that only seems still is measured from where it stopped, or it could creep away unnoticed.
            stayed = self.leg.still and not step.resting
            kept = Step(step.t, self.last.outline, step.handled, self.last.resting) if stayed else step
            self.leg = self._fit([kept])
        else:
            recent = [each for each in self.leg.steps[1 - P.most_steps :] if step.t - each.t < P.window_s]
            self.leg = self._fit([*recent, step])
        return PathPoint(step, self.leg.at(step.t).velocity, self._support > P.most_outliers)

    def _begin_leg(self) -> list[PathPoint | Turn]:
        old, before, waiting = self.leg, self.last, self.waiting
        confirmed = len(waiting) > P.most_outliers or waiting[-1].resting
        new = self._longest_leg(waiting[: P.most_outliers + 1])
        t, apart = _meeting(old, new)
        if len(new.steps) == 2 < len(waiting) and apart > P.gate and waiting[0].follows(before):
            new = self._fit(waiting[:1])  # any two sightings make a leg, but these have a contact between them
        steps = [*new.steps]
        del waiting[: len(steps)]
        turn = (
            _turn(old, new, t, confirmed)
            if len(steps) > 1 or steps[0].resting
            else _lone_turn(old, steps[0], confirmed)
        )
        happened = turn.probability > 0.5 or before.resting
        if len(steps) == 1 and not steps[0].resting and turn.watched:
            steps.insert(0, turn.as_step)
        self.leg = self._fit(steps[-1:] if steps[-1].resting else steps)
        self._support = len(new.steps) + (before.resting if happened else self._support * turn.watched)
        supported, fitted = self._support > P.most_outliers, new if len(new.steps) > 1 else self.leg
        points = [PathPoint(step, fitted.at(step.t).velocity, supported) for step in new.steps]
        return [turn, *points] if happened else [*points]

    def _longest_leg(self, steps: list[Step]) -> PathFit:
        count = next((n for n in range(1, len(steps)) if not steps[n].follows(steps[n - 1])), len(steps))
        while True:
            fit = self._fit(steps[:count], at_start=True)
            if count <= 2 or sum(map(fit.misfit, fit.steps)) < P.gate / 2:
                return fit
            count -= 1


def _meeting(old: PathFit, new: PathFit) -> tuple[float, float]:
    """When two legs come nearest to each other, and their squared distance then, in sigmas."""
    last, latest = old.steps[-1], new.steps[0].t
    earliest = last.t - (0.0 if old.still else min(last.t - old.steps[-2].t, P.watched_s) / 2)
    t = latest
    for _ in range(4):  # Gauss-Newton
        one, other = old.at(t), new.at(t)
        if jolt := other.velocity - one.velocity:
            t = min(max(t - ((other.place - one.place) / jolt).real, earliest), latest)
    one, other = old.at(t), new.at(t)
    return t, abs(other.place - one.place) ** 2 / (max(one.variances) + max(other.variances))


def _turn(old: PathFit, new: PathFit, t: float, confirmed: bool) -> Turn:
    one, other = old.at(t), new.at(t)
    variances = sum(one.variances), sum(other.variances)
    place = one.place if old.still else one.place + (other.place - one.place) * variances[0] / sum(variances)
    sigma = math.sqrt(variances[0] / 2 if old.still else 1 / (1 / variances[0] + 1 / variances[1]))
    sigma = sigma if old.still else math.hypot(sigma, abs(other.place - one.place) / 2)
    probability = from_log_odds(_change(one, other, old.heading) / 2 - P.contact_cost)
    return Turn(t, place, sigma, one.velocity, other.velocity, old.steps[-1], new.steps, probability, confirmed)


def _change(one: Estimate, other: Estimate, heading: complex) -> float:
    """The squared change of velocity, in sigmas."""
    jolt = (other.velocity - one.velocity) / heading
    least = P.least_change_mm_s**2 + (P.speed_error * max(abs(one.velocity), abs(other.velocity))) ** 2
    parts = zip((jolt.real, jolt.imag), one.velocity_variances, other.velocity_variances, strict=True)
    return sum(part**2 / (first + second + least) for part, first, second in parts)


def _lone_turn(old: PathFit, step: Step, confirmed: bool) -> Turn:
    """One sighting does not say when the path turned, so it is put halfway."""
    before = old.steps[-1]
    t = max((before.t + step.t) / 2, step.t - P.watched_s)
    place, velocity, variances, _ = old.at(t)
    sigma = math.hypot(math.sqrt(max(variances)), abs(velocity) * (step.t - before.t) / 4)
    outgoing = (step.place - place) / (step.t - t)
    probability = from_log_odds(min(old.misfit(step), 4 * P.gate) / 2 - P.contact_cost)
    swift = speed(before, step) > PARAMETERS.handling.free_mm_s or not old.still
    return Turn(t, place, sigma, velocity, outgoing, before, [step], probability * swift, confirmed)
