"""Detects contacts too slight to show as change points: a graze, or two pieces that meet while both are moving. Where
two paths come as near as the outlines allow, a slight bend decides whether they touched.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise, takewhile
from statistics import fmean
from typing import NamedTuple

from vision.events.path_fit import PathFit
from vision.events.probability import log_density, normal_cdf, sigmoid
from vision.events.trajectory import TrackSample, Trajectory, from_segment
from vision.parameters import PARAMETERS

P, SMOOTHING = PARAMETERS.close_passes, PARAMETERS.smoothing

Piece = int | None  # a figure's id, or None for the ball
Pair = frozenset[Piece]


class ClosePass(NamedTuple):
    t: float
    mover: Piece  # the faster of the two
    other: Piece
    probability: float  # that they touched
    stood: bool  # one of them was at rest, so that its place afterwards will tell more


class ClosePassDetector:
    def __init__(self) -> None:
        self._spans: dict[Pair, tuple[float, float]] = {}  # while the two were near each other
        self._touched_at: dict[Pair, float] = {}
        self._waiting: set[Pair] = set()  # until the one that stood has been measured again

    @property
    def undecided_from(self) -> float:
        return min((start for start, _ in self._spans.values()), default=math.inf)

    def mark_touched(self, one: Piece, other: Piece, t: float) -> None:
        """Record a contact that has already been reported, so that it is not reported again."""
        pair = frozenset((one, other))
        # A ball that has gone on to another figure may come back to the last, however soon.
        left = {each for each, at in self._touched_at.items() if None in each & pair and t - at > P.after_s}
        kept = (each for each, at in self._touched_at.items() if t - at < PARAMETERS.events.kept_s and each not in left)
        self._touched_at = {each: self._touched_at[each] for each in kept} | {pair: t}
        self._spans.pop(pair, None)
        self._waiting.discard(pair)

    def mark_flicked(self, figure: int, t: float, paths: Mapping[Piece, Trajectory]) -> None:
        """Record a flick, after which the figure may meet again what it has just met. It may have done so already."""
        self._touched_at = {pair: at for pair, at in self._touched_at.items() if figure not in pair or at > t}
        for before, last in pairwise(paths[figure].between(t, math.inf) if figure in paths else ()):
            if last.follows(before) and last.moved_from(before):
                self._stepped(figure, before, last, paths)

    def moved(self, piece: Piece, paths: Mapping[Piece, Trajectory]) -> None:
        """Note which pieces a moving piece has come near. Call it after each new sample."""
        self._stepped(piece, paths[piece].samples[-2], paths[piece].samples[-1], paths)

    def _stepped(self, piece: Piece, before: TrackSample, last: TrackSample, paths: Mapping[Piece, Trajectory]) -> None:
        near_mm = P.near_mm + last.apart(before) / 2
        for number, path in paths.items():
            if number == piece or abs(path.samples[-1].place - last.place) > 4 * near_mm:
                continue
            pair = frozenset((piece, number))
            start, stop = (path.place_at(sample.t) - sample.place for sample in (before, last))
            if from_segment(0j, start, stop) < near_mm and not self.touched_lately(pair, last.t):
                since, until = self._spans.get(pair, (before.t, last.t))
                self._spans[pair] = min(since, before.t), max(until, last.t)

    def settled(self, t: float, paths: Mapping[Piece, Trajectory], fallen: Set[int]) -> Iterator[ClosePass]:
        """Yield the passes that are decided. One that is in doubt waits to see whether a resting piece was moved.

        A figure that has `fallen` since the pass began has met something, whatever its path shows.
        """
        for pair, (start, stop) in [*self._spans.items()]:
            waited = pair in self._waiting
            longer_s = P.remeasured_s - P.after_s if waited else 0.0
            if t - stop < P.after_s + longer_s and t - start < P.longest_s + longer_s:
                continue
            found = _judge(pair, paths, start, stop) if pair <= paths.keys() else None
            if pair <= paths.keys() and pair & fallen and not (found and found.probability > P.suggested_chance):
                mover, other = sorted(pair, key=lambda piece: -paths[piece].travel(start, stop))
                found = ClosePass((start + stop) / 2, mover, other, P.suggested_chance, stood=False)
            if found and found.stood and found.probability < PARAMETERS.handling.decided_chance and not waited:
                self._waiting.add(pair)
                continue
            del self._spans[pair]
            self._waiting.discard(pair)
            if found and found.probability > P.least_chance:
                if found.probability > P.suggested_chance:
                    self.mark_touched(found.mover, found.other, found.t)
                yield found

    def touched_lately(self, pair: Pair, t: float) -> bool:
        return t - self._touched_at.get(pair, -math.inf) < P.longest_s


def came_together(one: Trajectory, other: Trajectory, start: float, stop: float) -> bool:
    """Return whether two pieces came as near as their outlines allow, to within the error of measurement."""
    if not (one.samples and other.samples):
        return False
    times = sorted({start, stop, *(sample.t for sample in one.between(start, stop) if start < sample.t < stop)})
    offsets = (one.place_at(t) - other.place_at(t) for t in times)
    reach = one.samples[-1].outline.radius + other.samples[-1].outline.radius + PARAMETERS.collisions.gap_mm
    return any(from_segment(0j, *leg) < reach for leg in pairwise(offsets))


def _judge(pair: Pair, paths: Mapping[Piece, Trajectory], start: float, stop: float) -> ClosePass | None:
    one, other = sorted(pair, key=lambda piece: piece or 0)
    first, second = paths[one], paths[other]
    samples = [first.between(start, stop), second.between(start, stop)]
    if start == stop:
        return None
    times = sorted({start, stop, *(sample.t for each in samples for sample in each if start < sample.t < stop)})
    offsets = [first.place_at(t) - second.place_at(t) for t in times]
    distances = [from_segment(0j, *leg) for leg in pairwise(offsets)]
    if not (first.watched(start, stop) and second.watched(start, stop)):
        # One that went through where the other was last seen shows that it is no longer there.
        grazed = abs(min(distances) - sum(each[0].outline.radius for each in samples)) < P.most_overlap_mm
        return ClosePass((start + stop) / 2, other, one, P.unwatched_chance, stood=False) if grazed else None
    # Two that rebound may come together again, and nearer than at any sample of their first meeting.
    nearest = (n for n, distance in enumerate(distances) if distance == min(distances[max(n - 2, 0) : n + 3]))
    found = (_judge_leg((one, other), paths, times, offsets, n) for n in nearest)
    return max(filter(None, found), key=lambda each: min(each.probability, P.likely_contact_chance), default=None)


def _judge_leg(
    pieces: tuple[Piece, Piece], paths: Mapping[Piece, Trajectory], times: list[float], offsets: list[complex], n: int
) -> ClosePass | None:
    """Judge the closest approach of two pieces between their `n`th offset and the next."""
    first, second = (paths[piece] for piece in pieces)
    outlines = [path.between(times[0], times[0])[0].outline for path in (first, second)]
    distance, way = from_segment(0j, offsets[n], offsets[n + 1]), offsets[n + 1] - offsets[n]
    gap = distance - sum(outline.radius for outline in outlines)
    sigma = math.hypot(P.gap_sigma_mm, *(outline.sigma for outline in outlines))
    # A sharp bend falls between two samples, which may then both be most of a step from the contact.
    step_mm = max(abs(b - a) for a, b in pairwise(offsets[max(n - 2, 0) : n + 3]))
    corner_sigma = sigma + P.corner_share * min(step_mm, P.near_mm)
    if abs(offsets[0]) - distance < sigma or not -P.most_overlap_mm - abs(way) / 4 < gap < 3 * corner_sigma:
        return None  # they drew apart, or one was off the cloth
    if gap > 3 * sigma and not all(path.travel(times[0], times[-1] + P.after_s) for path in (first, second)):
        return None  # a blow that bends one path so sharply would have moved the other piece
    t = times[n] + (times[n + 1] - times[n]) * min(max(-(offsets[n] / (way or 1)).real, 0), 1)
    log_odds = log_density(gap, 0, corner_sigma**2) - SMOOTHING.contact_cost
    if -P.most_overlap_mm < gap < 3 * sigma:
        grazed = math.log(P.unnoticed_mm / math.sqrt(math.tau) / normal_cdf(gap / sigma))
        log_odds = max(log_odds, grazed + log_density(gap, 0, sigma**2))
    others = [path for piece, path in paths.items() if piece not in pieces]
    bends = [_bend(first, second, others, t), _bend(second, first, others, t)]
    if min(bends) < 0:  # one stood unmoved, so it did not bend the other's path
        if not -P.gap_sigma_mm - sigma < gap < 3 * sigma:
            return None
        bends = [min(bends), min(max(bends), P.bend_cost)]
    log_odds += sum(bends) / 2 - P.bend_cost
    faster = first.travel(times[n] - P.after_s / 2, t) > second.travel(times[n] - P.after_s / 2, t)
    stood = gap < 3 * sigma and not all(path.travel(t - SMOOTHING.watched_s, t) for path in (first, second))
    return ClosePass(t, *(pieces if faster else pieces[::-1]), sigmoid(log_odds), stood)


def _clear_of(others: Sequence[Trajectory], sample: TrackSample) -> bool:
    """Return whether no third piece is near enough to have turned this one."""
    reach = sample.outline.radius + P.most_overlap_mm
    return all(abs(each.place_at(sample.t) - sample.place) > reach + each.samples[-1].outline.radius for each in others)


def _nudge(rest: TrackSample, after: Sequence[TrackSample], passer: complex) -> float:
    """Return the evidence, as a chi-square, that a resting piece has moved away from one that passed it."""
    away = (rest.place - passer) / (abs(rest.place - passer) or 1.0)
    moved_mm = min(min(((each.place - rest.place) / away).real for each in after), P.nudges_mm[-1])
    sigma = (1 - P.shared_error) * max(rest.outline.sigma, after[-1].outline.sigma)
    exponents = [(moved_mm - mm / 2) * mm / sigma**2 for mm in P.nudges_mm]
    most = max(exponents)
    return 2 * (most + math.log(fmean(math.exp(each - most) for each in exponents)) + P.bend_cost)


def _settled(path: Trajectory, after: Sequence[TrackSample]) -> Sequence[TrackSample]:
    """Return the samples that best show where a piece was left. Its place at rest is an average, which lags."""
    last = after[-1]
    later = takewhile(lambda sample: not sample.moved_from(last), path.between(last.t, last.t + P.remeasured_s))
    return [sample for sample in later if sample.resting][-1:] or after[-2:]


def _bend(path: Trajectory, other: Trajectory, others: Sequence[Trajectory], t: float) -> float:
    """Return the chi-square of a piece's next samples against the path that it was on."""
    before = [sample for sample in path.between(t - SMOOTHING.window_s / 2, t) if sample.t < t][
        -SMOOTHING.most_samples :
    ]
    later = (sample for sample in path.between(t, t + P.after_s) if sample.t > t)
    after = [*takewhile(lambda sample: _clear_of(others, sample), later)]
    if not before or not after:
        return 0.0
    if before[-1].resting or not before[-1].moved_from(before[0]):
        if not other.travel(t - SMOOTHING.watched_s, t):
            return 0.0  # it set off by itself: a piece at rest knocks nothing
        if abs(before[-1].place - other.place_at(t)) - abs(path.place_at(t) - other.place_at(t)) > P.most_overlap_mm:
            return 0.0  # something else sent it towards the other
        if after[-1].apart(before[-1]) > P.most_nudge_mm and after[0].handled:
            return 0.0  # more likely a finger has flicked it
        stayed = [*takewhile(lambda sample: not sample.moved_from(before[-1]), after)]
        if stayed and stayed[-1].t > t + P.knock_s and after[-1].apart(before[-1]) > P.most_nudge_mm / 2:
            return _nudge(before[-1], stayed[-2:], other.place_at(t))  # it set off too late to have been knocked
        return _nudge(before[-1], _settled(path, after), other.place_at(t))
    leg = [sample for sample in before if not sample.resting]
    while len(leg) > 2:  # back to where it last set off or met something
        fit = PathFit(leg, P.either)
        if sum(map(fit.chi_square, leg)) < SMOOTHING.doubtful_gate:
            return min(map(fit.chi_square, after[-2:]))
        del leg[0]
    return 0.0
