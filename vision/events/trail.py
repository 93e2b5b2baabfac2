"""Where one piece has been lately. Places are complex numbers, in mm."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from itertools import pairwise

from rules.values.position import Outline
from vision.parameters import PARAMETERS


@dataclass(eq=False, slots=True)
class Step:
    """One sighting."""

    t: float  # when its row of the picture was exposed
    outline: Outline
    handled: bool = False  # a hand was at it
    resting: bool = False
    timing_s: float = PARAMETERS.smoothing.timing_sigma_s
    place: complex = field(init=False)

    def __post_init__(self) -> None:
        self.place = complex(self.outline.x, self.outline.y)

    def apart(self, other: Step) -> float:
        return abs(self.place - other.place)

    def moved_from(self, other: Step) -> bool:
        return self.apart(other) > PARAMETERS.handling.least_move_mm + 2 * max(self.outline.sigma, other.outline.sigma)

    def follows(self, other: Step) -> bool:
        """Whether the piece was watched all the way from an earlier sighting."""
        return self.t - other.t <= PARAMETERS.smoothing.watched_s


def speed(first: Step, second: Step) -> float:
    return first.apart(second) / max(second.t - first.t, 1e-3)


def outline_at(place: complex, like: Outline, sigma: float | None = None) -> Outline:
    return Outline(place.real, place.imag, like.radius, like.sigma if sigma is None else sigma)


def from_segment(point: complex, start: complex, stop: complex) -> float:
    share = min(max(((point - start) / (stop - start)).real, 0), 1) if stop != start else 0
    return abs(start + share * (stop - start) - point)


class Trail:
    def __init__(self) -> None:
        self.steps: list[Step] = []

    def add(self, step: Step) -> None:
        steps = self.steps
        # A rest needs only its two ends.
        if step.resting and len(steps) > 1 and steps[-1].resting and steps[-2].resting and step.apart(steps[-2]) < 1:
            steps.pop()
        steps.append(step)
        while len(steps) > 3 and steps[2].t < step.t - PARAMETERS.events.kept_s:
            del steps[0]

    def prolong_rest(self, t: float) -> bool:
        """Cheaper than adding one more step in the same place. False if it does not end in a rest."""
        steps = self.steps
        if len(steps) < 2 or not (steps[-1].resting and steps[-2].resting):
            return False
        steps[-1].t = t
        return True

    def between(self, start: float, stop: float) -> list[Step]:
        """The steps in a span of time, with the one before it and the one after."""
        steps, first = self.steps, len(self.steps) - 1
        while first > 0 and steps[first].t > start:
            first -= 1
        last = next((n for n in range(first, len(steps)) if steps[n].t >= stop), len(steps) - 1)
        return steps[first : last + 1]

    def nearest_approach(self, point: complex, start: float, stop: float) -> float:
        places = [step.place for step in self.between(start, stop)]
        return min((from_segment(point, *leg) for leg in pairwise(places)), default=abs(point - places[0]))

    def nearest_time(self, point: complex, start: float, stop: float) -> float:
        """When it first came nearest to a point."""
        gaps = {t: abs(self.place_at(t) - point) for t in (start + (stop - start) * n / 19 for n in range(20))}
        return min(gaps, key=gaps.__getitem__)

    def travel(self, start: float, stop: float) -> float:
        """How far it surely moved."""
        first, *later = self.between(start, stop)
        moves = (step.apart(first) - 2 * math.hypot(first.outline.sigma, step.outline.sigma) for step in later)
        return max([0.0, *moves])

    def place_at(self, t: float) -> complex:
        steps = self.between(t, t)
        first, last = steps[0], steps[-1]
        share = min(max((t - first.t) / (last.t - first.t), 0), 1) if last.t > first.t else 0
        return first.place + share * (last.place - first.place)
