"""Where one piece has been lately."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.camera import Floats
from rules.values.position import Outline

KEPT_S = 2.0
TOUCHING_MM = 22.0  # between the centres of a ball and a base
LEG_GAP_S = 0.12  # sightings further apart than this say nothing about speed


@dataclass(eq=False, slots=True)
class Step:
    t: float  # when its row of the picture was exposed
    outline: Outline
    handled: bool = False  # a hand was at it
    resting: bool = False

    @property
    def place(self) -> Floats:
        return np.array((self.outline.x, self.outline.y))

    def apart(self, other: Step) -> float:
        return math.hypot(self.outline.x - other.outline.x, self.outline.y - other.outline.y)


def velocity(first: Step, second: Step) -> Floats | None:
    if first.resting and second.resting:
        return np.zeros(2)
    gap = second.t - first.t
    return (second.place - first.place) / gap if 0 < gap <= LEG_GAP_S else None


def speed(first: Step, second: Step) -> float:
    return first.apart(second) / max(second.t - first.t, 1e-3)


def from_segment(point: Floats, start: Floats, stop: Floats) -> float:
    along = stop - start
    share = min(max(float((point - start) @ along) / (float(along @ along) + 1e-9), 0), 1)
    return math.dist(point, start + share * along)


class Trail:
    def __init__(self) -> None:
        self.steps: list[Step] = []

    def add(self, step: Step) -> None:
        steps = self.steps
        if steps and step.t <= steps[-1].t:
            return
        # A rest needs only its two ends.
        if step.resting and len(steps) > 1 and steps[-1].resting and steps[-2].resting and step.apart(steps[-2]) < 1:
            steps.pop()
        steps.append(step)
        while len(steps) > 3 and steps[2].t < step.t - KEPT_S:
            del steps[0]

    def prolong_rest(self, t: float) -> bool:
        """Cheaper than adding one more step in the same place. False if it does not end in a rest."""
        if len(self.steps) < 2 or not (self.steps[-1].resting and self.steps[-2].resting):
            return False
        self.steps[-1].t = t
        return True

    def between(self, start: float, stop: float) -> list[Step]:
        """The steps in a span of time, with the one before it and the one after."""
        first = max((n for n, step in enumerate(self.steps) if step.t <= start), default=0)
        last = next((n for n, step in enumerate(self.steps) if step.t >= stop), len(self.steps) - 1)
        return self.steps[first : last + 1]

    def nearest_approach(self, point: Floats, start: float, stop: float) -> float:
        places = [step.place for step in self.between(start, stop)]
        return min((from_segment(point, *leg) for leg in pairwise(places)), default=math.dist(point, places[0]))

    def nearest_time(self, point: Floats, start: float, stop: float) -> float:
        """When it first came about as near a point as it ever did."""
        times = np.linspace(start, stop, 20).tolist()
        gaps = [math.dist(self.place_at(t), point) for t in times]
        return next(float(t) for t, gap in zip(times, gaps, strict=True) if gap <= max(min(gaps), TOUCHING_MM))

    def travel(self, start: float, stop: float) -> float:
        """How far it surely moved."""
        first, *later = self.between(start, stop)
        moves = (step.apart(first) - 2 * math.hypot(first.outline.sigma, step.outline.sigma) for step in later)
        return max([0.0, *moves])

    def place_at(self, t: float) -> Floats:
        steps = self.between(t, t)
        first, last = steps[0], steps[-1]
        share = min(max((t - first.t) / (last.t - first.t), 0), 1) if last.t > first.t else 0
        return first.place + share * (last.place - first.place)
