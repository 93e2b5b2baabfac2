"""One piece's recent trajectory. Places are complex numbers, in mm."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from rules.values.position import Outline
from vision.parameters import PARAMETERS


class ApparentSize(NamedTuple):
    """The ball's radius as measured, were it on the cloth."""

    radius: float
    sigma: float


@dataclass(eq=False, slots=True)
class TrackSample:
    """One measured place on a trajectory."""

    t: float  # when its row of the picture was exposed
    outline: Outline
    handled: bool = False  # a hand was at it
    resting: bool = False
    timing_s: float = PARAMETERS.smoothing.timing_sigma_s
    size: ApparentSize | None = None
    place: complex = field(init=False)

    def __post_init__(self) -> None:
        self.place = complex(self.outline.x, self.outline.y)

    def apart(self, other: TrackSample) -> float:
        return abs(self.place - other.place)

    def moved_from(self, other: TrackSample) -> bool:
        return self.apart(other) > PARAMETERS.handling.least_move_mm + 2 * max(self.outline.sigma, other.outline.sigma)

    def follows(self, other: TrackSample) -> bool:
        """Return whether the piece was watched all the way from an earlier sample."""
        return self.t - other.t <= PARAMETERS.smoothing.watched_s


def speed(first: TrackSample, second: TrackSample) -> float:
    return first.apart(second) / max(second.t - first.t, 1e-3)


def velocity(first: TrackSample, second: TrackSample) -> complex:
    return (second.place - first.place) / max(second.t - first.t, 1e-3)


def outline_at(place: complex, like: Outline, sigma: float | None = None) -> Outline:
    return Outline(place.real, place.imag, like.radius, like.sigma if sigma is None else sigma)


def from_segment(point: complex, start: complex, stop: complex) -> float:
    share = min(max(((point - start) / (stop - start)).real, 0), 1) if stop != start else 0
    return abs(start + share * (stop - start) - point)


class Trajectory:
    def __init__(self) -> None:
        self.samples: list[TrackSample] = []

    def add(self, sample: TrackSample) -> None:
        samples = self.samples
        # A rest needs only its two ends.
        if sample.resting and len(samples) > 1 and all(s.resting and s.place == sample.place for s in samples[-2:]):
            samples.pop()
        samples.append(sample)
        while len(samples) > 3 and samples[2].t < sample.t - PARAMETERS.events.kept_s:
            del samples[0]

    def prolong_rest(self, t: float) -> bool:
        """Extend a final rest to this time, which is cheaper than adding a sample. False if there is no such rest."""
        samples = self.samples
        if len(samples) < 2 or not (samples[-1].resting and samples[-2].resting):
            return False
        samples[-1].t = t
        return True

    def between(self, start: float, stop: float) -> list[TrackSample]:
        """Return the samples in a span of time, with the one before it and the one after."""
        samples, first = self.samples, len(self.samples) - 1
        while first > 0 and samples[first].t > start:
            first -= 1
        last = next((n for n in range(first, len(samples)) if samples[n].t >= stop), len(samples) - 1)
        return samples[first : last + 1]

    def watched(self, start: float, stop: float) -> bool:
        """Return whether the piece was in sight for the whole of a span of time."""
        samples = self.between(start, stop)
        lasted = samples[-1].t > stop - PARAMETERS.smoothing.watched_s
        return lasted and all(b.follows(a) or (a.resting and not b.moved_from(a)) for a, b in pairwise(samples))

    def nearest_approach(self, point: complex, start: float, stop: float) -> float:
        places = [sample.place for sample in self.between(start, stop)]
        return min((from_segment(point, *leg) for leg in pairwise(places)), default=abs(point - places[0]))

    def corner_mm(self, t: float) -> float:
        """Return how far it may have strayed, by turning, from the line between its samples round a time."""
        around = self.between(t, t)
        first, last = (self.samples.index(each) for each in (around[0], around[-1]))
        if first == 0 or last == len(self.samples) - 1:
            return math.inf
        incoming, outgoing = (velocity(*self.samples[n : n + 2]) for n in (first - 1, last))
        return abs(outgoing - incoming) * (around[-1].t - around[0].t) / 4

    def nearest_time(self, point: complex, start: float, stop: float) -> float:
        """Return when it first came nearest to a point."""
        gaps = {t: abs(self.place_at(t) - point) for t in (start + (stop - start) * n / 19 for n in range(20))}
        return min(gaps, key=gaps.__getitem__)

    def travel(self, start: float, stop: float) -> float:
        """Return how far the piece moved in a span of time, less the error of measurement."""
        first, *later = self.between(start, stop)
        moves = (sample.apart(first) - 2 * math.hypot(first.outline.sigma, sample.outline.sigma) for sample in later)
        return max([0.0, *moves])

    def top_speed(self, start: float, stop: float) -> float:
        return max((speed(*leg) for leg in pairwise(self.between(start, stop))), default=0.0)

    def place_at(self, t: float) -> complex:
        samples = self.between(t, t)
        first, last = samples[0], samples[-1]
        share = min(max((t - first.t) / (last.t - first.t), 0), 1) if last.t > first.t else 0
        return first.place + share * (last.place - first.place)
