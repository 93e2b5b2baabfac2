"""Contacts that change no path enough to show by themselves: a graze, or two pieces that meet while both are moving.

Where two paths come as near as the outlines allow, a contact is as likely as not, and a slight bend then decides.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from vision.events.path_fit import PathFit
from vision.events.probability import below, from_log_odds, log_density
from vision.events.trail import Step, Trail, from_segment
from vision.parameters import PARAMETERS

P, SMOOTHING = PARAMETERS.close_passes, PARAMETERS.smoothing

Piece = int | None  # a figure's id, or None for the ball
Pair = frozenset[Piece]


class ClosePass(NamedTuple):
    t: float
    mover: Piece  # the faster of the two
    other: Piece
    probability: float  # that they touched


class ClosePassDetector:
    def __init__(self) -> None:
        self._spans: dict[Pair, tuple[float, float]] = {}  # while the two were near each other
        self._met_at: dict[Pair, float] = {}

    @property
    def undecided_from(self) -> float:
        return min((start for start, _ in self._spans.values()), default=math.inf)

    def met(self, one: Piece, other: Piece, t: float) -> None:
        """A contact that has been told already."""
        pair = frozenset((one, other))
        self._met_at = {each: at for each, at in self._met_at.items() if t - at < PARAMETERS.events.kept_s} | {pair: t}
        self._spans.pop(pair, None)

    def moved(self, piece: Piece, trails: Mapping[Piece, Trail]) -> None:
        """After each new sighting of a piece that is on its way."""
        before, last = trails[piece].steps[-2:]
        near_mm = P.near_mm + last.apart(before) / 4
        for number, trail in trails.items():
            if number == piece or abs(trail.steps[-1].place - last.place) > 4 * near_mm:
                continue
            pair = frozenset((piece, number))
            start, stop = (trail.place_at(step.t) - step.place for step in (before, last))
            if from_segment(0j, start, stop) < near_mm and not self._met_lately(pair, last.t):
                self._spans[pair] = self._spans.get(pair, (before.t,))[0], last.t

    def settled(self, t: float, trails: Mapping[Piece, Trail]) -> Iterator[ClosePass]:
        for pair, (start, stop) in [*self._spans.items()]:
            if t - stop < P.after_s and t - start < P.longest_s:
                continue
            del self._spans[pair]
            if pair <= trails.keys() and (found := _judge(pair, trails, start, stop)):
                self.met(found.mover, found.other, found.t)
                yield found

    def _met_lately(self, pair: Pair, t: float) -> bool:
        return t - self._met_at.get(pair, -math.inf) < P.longest_s


def _judge(pair: Pair, trails: Mapping[Piece, Trail], start: float, stop: float) -> ClosePass | None:
    one, other = sorted(pair, key=lambda piece: piece or 0)
    first, second = trails[one], trails[other]
    steps = [first.between(start, stop), second.between(start, stop)]
    if not all(_watched(each, stop) for each in steps):
        return None
    times = sorted({start, stop, *(step.t for each in steps for step in each if start < step.t < stop)})
    offsets = [first.place_at(t) - second.place_at(t) for t in times]
    distance, n = min((from_segment(0j, *leg), n) for n, leg in enumerate(pairwise(offsets)))
    outlines = [each[0].outline for each in steps]
    gap = distance - sum(outline.radius for outline in outlines)
    sigma = math.hypot(P.gap_sigma_mm, *(outline.sigma for outline in outlines))
    way = offsets[n + 1] - offsets[n]
    corner_sigma = sigma + PARAMETERS.collisions.corner_share * abs(way)  # a sharp bend falls between two sightings
    if abs(offsets[0]) - distance < sigma or not -P.most_overlap_mm - abs(way) / 4 < gap < 3 * corner_sigma:
        return None  # they drew apart, or one was off the cloth
    if gap > 3 * sigma and not all(trail.travel(start, stop + P.after_s) for trail in (first, second)):
        return None  # a blow that bends one path so sharply would have moved the other piece
    t = times[n] + (times[n + 1] - times[n]) * min(max(-(offsets[n] / (way or 1)).real, 0), 1)
    log_odds = log_density(gap, 0, corner_sigma**2) - SMOOTHING.contact_cost
    if -P.most_overlap_mm < gap < 3 * sigma:
        grazed = math.log(P.unnoticed_mm / math.sqrt(math.tau) / below(gap / sigma)) + log_density(gap, 0, sigma**2)
        log_odds = max(log_odds, grazed)
    others = [trail for piece, trail in trails.items() if piece not in pair]
    log_odds += (_bend(first, second, others, t) + _bend(second, first, others, t)) / 2 - P.bend_cost
    faster = first.travel(times[n] - P.after_s / 2, t) > second.travel(times[n] - P.after_s / 2, t)
    chance = from_log_odds(log_odds)
    return ClosePass(t, *((one, other) if faster else (other, one)), chance) if chance > P.least_chance else None


def _watched(steps: list[Step], until: float) -> bool:
    lasted = steps[-1].t > until - SMOOTHING.watched_s
    return lasted and all(b.follows(a) or (a.resting and not b.moved_from(a)) for a, b in pairwise(steps))


def _clear_of(others: Sequence[Trail], step: Step) -> bool:
    """Whether no third piece is near enough to have turned this one."""
    reach = step.outline.radius + P.most_overlap_mm
    return all(abs(each.place_at(step.t) - step.place) > reach + each.steps[-1].outline.radius for each in others)


def _bend(trail: Trail, other: Trail, others: Sequence[Trail], t: float) -> float:
    """How far its next sightings are from the path that it was on, in squared sigmas."""
    before = [step for step in trail.between(t - SMOOTHING.window_s / 2, t) if step.t < t][-SMOOTHING.most_steps :]
    later = (step for step in trail.between(t, t + P.after_s) if step.t > t)
    after = [*takewhile(lambda step: _clear_of(others, step), later)]
    if not before or not after:
        return 0.0
    if before[-1].resting or not before[-1].moved_from(before[0]):
        if not other.travel(t - SMOOTHING.watched_s, t):
            return 0.0  # it set off by itself: a piece at rest knocks nothing
        return min((step.apart(before[-1]) / step.outline.sigma) ** 2 / 2 for step in after[-2:])
    leg = [step for step in before if not step.resting]
    while len(leg) > 2:  # back to where it last set off or met something
        fit = PathFit(leg, P.either)
        if sum(map(fit.misfit, leg)) < SMOOTHING.doubtful_gate:
            return min(map(fit.misfit, after[-2:]))
        del leg[0]
    return 0.0
