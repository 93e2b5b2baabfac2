"""Labels the segments and arcs of a rectified view as markings. The markings' sizes and the centre spot's place are the
state of a Kalman filter. A corner of an area, or an arc with its chord, starts it, and each segment that passes the
gate updates it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from calibration.camera import Camera, Floats
from calibration.plan import PLAN_LINES, ROUND, SIZES, USUAL_LENGTH, USUAL_MARKINGS, Plan, PlanLine
from calibration.search.rectification import Rectification, fit_circles, rectifications
from calibration.search.segments import Segments

OFF_AXIS = 0.06  # tangent of the angle by which a segment may point off an axis
SCALE_SIGMA = 0.15  # of the scale that a start suggests
SKEW = 0.012  # what is left of the perspective, as a share of the view's size
GATE_SIGMAS = 3.2
HEIGHTS_MM = (170.0, 3500.0)
LEAST_RADIUS_PX = 22.0
MOST_SEEDS = 14  # for each way that a rectification can be turned

X0 = len(SIZES)  # in the state, the centre spot's x and y follow the sizes
GEOMETRY, RADIUS, LENGTH_PX, MEAN_X = slice(0, 3), 2, 3, 4  # columns of a circle; its geometry is x, y and radius
STRAIGHT = [marking for marking in PLAN_LINES if marking.axis != ROUND]
BY_NAME = {marking.name: marking for marking in PLAN_LINES}


@dataclass(frozen=True)
class PartHypothesis:
    camera: Camera
    plan: Plan
    matched: frozenset[str]  # the sizes that something in the picture gave
    chi_square: float  # the sum of squared sigmas by which they are unusual
    paint_px: float  # how much of the segments and arcs it explains


@dataclass(frozen=True)
class _RectifiedShapes:
    """Segments along the axes, and circles, in units of the camera's height."""

    axis: np.typing.NDArray[np.intp]  # 0 where a segment fixes an x
    at: Floats
    spans: Floats  # (segments, 2), ascending
    lengths_px: Floats
    circles: Floats  # (circles, 5): x, y, radius, working pixels, and the mean x of the points
    sigma: float  # of each place

    @classmethod
    def of(cls, segments: Segments, view: Rectification) -> _RectifiedShapes:
        ends = view.places(segments.ends)
        along = np.abs(ends[:, 1] - ends[:, 0])
        slack = OFF_AXIS + 2 / np.maximum(segments.lengths, 1)
        kept = view.sees(segments.ends).all(axis=1) & (along.min(axis=1) < slack * along.max(axis=1))
        ends, axis = ends[kept], along[kept].argmin(axis=1)
        rows, circles = np.arange(len(ends)), []
        for arc in (arc for arc in segments.arcs if view.sees(arc).all()):
            places = view.places(arc)
            centre, radius = fit_circles(places)
            px = len(arc) / max(_turn(places - centre), 0.1)
            if px > LEAST_RADIUS_PX and np.linalg.norm(places - centre, axis=1).std() < radius * (0.02 + 1 / px):
                circles.append((*centre, radius, len(arc), places[:, 0].mean()))
        size = float(np.median(along[kept].max(axis=1)[:4])) if kept.any() else 1.0
        spans = np.sort(ends[rows, :, 1 - axis], axis=1)
        at = ends[rows, :, axis].mean(axis=1)
        return cls(axis, at, spans, segments.lengths[kept], np.array(circles).reshape(-1, 5), SKEW * size)


class _Seed(NamedTuple):
    """The labels that start a `_LayoutFilter`."""

    weight: float
    unit_mm: float
    labels: dict[int, PlanLine]  # of segments, and under negative numbers of circles


def _turn(offsets: Floats) -> float:
    """Return the angle that some points cover round the origin."""
    return float(np.minimum(np.diff(np.sort(np.arctan2(offsets[:, 1], offsets[:, 0]))), 0.1).sum())


def _row(*terms: tuple[int, str], origin: int | None = None) -> Floats:
    row = np.zeros(len(SIZES) + 2)
    for sign, size in terms:
        row[SIZES.index(size)] += sign
    if origin is not None:
        row[X0 + origin] = 1
    return row


_AXES = np.array([marking.axis for marking in STRAIGHT])
_PLACE_ROWS = np.array([_row((marking.sign, marking.size), origin=marking.axis) for marking in STRAIGHT])
_END_ROWS = np.array([[_row(end, origin=1 - s.axis) for end in (s.start, s.stop)] for s in STRAIGHT])
_CIRCLE_ROWS = {
    marking: np.array([_row((marking.end, "spot"), origin=0), _row(origin=1), _row((1, marking.size))])
    for marking in PLAN_LINES
    if marking.axis == ROUND
}


@cache
def _prior() -> tuple[Floats, Floats]:
    """Return the mean and covariance of the sizes, in millimetres."""
    linear = (*USUAL_MARKINGS, USUAL_LENGTH)
    inverse = np.linalg.inv([linear_prior.row for linear_prior in linear])
    sigmas = np.array([max(linear_prior.sigma_mm, 8.0) for linear_prior in linear])  # the rectification is rough
    mean = inverse @ [linear_prior.mm for linear_prior in linear]
    return mean, (inverse * sigmas**2) @ inverse.T + SCALE_SIGMA**2 * np.outer(mean, mean)


class _LayoutFilter:
    """A Kalman filter whose state is the markings' sizes and the centre spot's place in the view."""

    def __init__(self, view: _RectifiedShapes, seed: _Seed) -> None:
        (mean, covariance), unit_mm = _prior(), seed.unit_mm
        self.view, self.mean = view, np.append(mean / unit_mm, (0, 0))
        self.covariance = np.diag([0.0] * len(SIZES) + [400.0] * 2)
        self.covariance[:X0, :X0] = covariance / unit_mm**2
        self.chi_square = self.paint_px = 0.0
        self.matched: set[str] = set()
        self.labels: dict[int, PlanLine] = {}
        for number, marking in seed.labels.items():
            if number < 0:
                self.add_circle(-1 - number, marking)
            else:
                self.add_segment(number, marking)

    def _update(self, row: Floats, value: float, sigma: float) -> None:
        gain = self.covariance @ row
        variance, innovation = row @ gain + sigma**2, value - row @ self.mean
        self.mean = self.mean + gain * innovation / variance
        self.covariance = self.covariance - np.outer(gain, gain) / variance
        self.chi_square += float(innovation**2 / variance)

    def add_segment(self, number: int, marking: PlanLine) -> None:
        self._update(_PLACE_ROWS[STRAIGHT.index(marking)], self.view.at[number], self.view.sigma)
        self.labels[number], self.paint_px = marking, self.paint_px + float(self.view.lengths_px[number])
        self.matched |= {marking.size} if marking.sign else set()

    def _circle_terms(self, number: int, marking: PlanLine) -> tuple[Floats, Floats, float]:
        return (
            _CIRCLE_ROWS[marking],
            self.view.circles[number, GEOMETRY],
            float(np.hypot(self.view.sigma, 0.04 * self.view.circles[number, RADIUS])),
        )

    def add_circle(self, number: int, marking: PlanLine) -> None:
        rows, values, sigma = self._circle_terms(number, marking)
        for row, value in zip(rows, values, strict=True):
            self._update(row, value, sigma)
        self.labels[-1 - number], self.paint_px = marking, self.paint_px + float(self.view.circles[number, LENGTH_PX])
        self.matched |= {marking.size, "spot"} if marking.end else {marking.size}

    def add_all_matches(self) -> None:
        """Add every other segment and circle that passes the gate, the best match first."""
        self._add_circles()
        while match := self._best_segment():
            self.add_segment(*match)
        self._add_circles()

    def _add_circles(self) -> None:
        for number, marking in product(range(len(self.view.circles)), _CIRCLE_ROWS):
            rows, values, sigma = self._circle_terms(number, marking)
            bulges_outwards = marking.end * (self.view.circles[number, MEAN_X] - values[0]) <= 0
            if bulges_outwards and -1 - number not in self.labels:
                off = values - rows @ self.mean
                if off @ np.linalg.solve(rows @ self.covariance @ rows.T + sigma**2 * np.eye(3), off) < 12:
                    self.add_circle(number, marking)

    def _best_segment(self) -> tuple[int, PlanLine] | None:
        view = self.view
        variances = ((_PLACE_ROWS @ self.covariance) * _PLACE_ROWS).sum(axis=1) + view.sigma**2
        squares = (view.at[:, None] - _PLACE_ROWS @ self.mean) ** 2 / variances
        start, stop = np.sort(_END_ROWS @ self.mean, axis=1).T
        slack = 2 * np.sqrt(((_END_ROWS @ self.covariance) * _END_ROWS).sum(axis=2).max(axis=1) + view.sigma**2)
        low, high = view.spans.T[:, :, None]
        overrun = (np.maximum(start - slack - low, 0) + np.maximum(high - stop - slack, 0)) / (high - low)
        filled = np.clip((np.minimum(high, stop) - np.maximum(low, start)) / (stop - start + 1e-9), 0, 1)
        # A scrap may confirm a marking whose place is known, but it takes much of a line to place one.
        needed = np.where(variances < (2.5 * view.sigma) ** 2, 0, np.where(view.lengths_px[:, None] > 60, 0.1, 0.35))
        fits = (view.axis[:, None] == _AXES) & (squares < GATE_SIGMAS**2) & (overrun < 0.12) & (filled > needed)
        fits[[number for number in self.labels if number >= 0]] = False
        if not fits.any():
            return None
        scores = np.where(fits, view.lengths_px[:, None] * (0.3 + filled) * np.exp(-squares / 4), -1)
        number, which = np.unravel_index(np.argmax(scores), scores.shape)
        return int(number), STRAIGHT[which]


def _corner_seeds(view: _RectifiedShapes) -> Iterator[_Seed]:
    """Yield a seed for each corner of an area: its side, its front, and the goal line towards +x."""
    cross, lengthwise = np.flatnonzero(view.axis == 0), np.flatnonzero(view.axis == 1)
    for side, front, goal in product(lengthwise, cross, cross):
        depth, (low, high), y = view.at[goal] - view.at[front], view.spans[side], view.at[side]
        slack = 2 * view.sigma + 0.06 * depth
        if depth < 4 * view.sigma or low < view.at[front] - slack or high > view.at[goal] + slack:
            continue
        sign = 1 if view.spans[front].mean() < y else -1
        shortfall = sign * (y - view.spans[front, (sign + 1) // 2])
        if high - low > 0.35 * depth and -slack < shortfall < 1.2 * depth:
            paint = float(view.lengths_px[[side, front, goal]].prod() * (high - low) / (depth + abs(shortfall)))
            for area in ("area", "box"):
                usual_mm = _prior()[0] @ _row((1, "goal"), (-1, f"{area}_x"))[:X0]
                names = {goal: "goal+", front: f"{area}+", side: f"{area}+{sign:+}"}
                yield _Seed(paint, usual_mm / depth, {int(number): BY_NAME[name] for number, name in names.items()})


def _arc_seeds(view: _RectifiedShapes) -> Iterator[_Seed]:
    """Yield a seed for each circle with a centre line, or penalty arc with the front of its area."""
    for (number, (x, y, radius, px, mean_x)), chord in product(enumerate(view.circles), np.flatnonzero(view.axis == 0)):
        behind = (x - view.at[chord]) / radius
        near = view.spans[chord, 0] < y + 1.5 * radius and view.spans[chord, 1] > y - 1.5 * radius
        for names, fits in ((("circle", "centre"), abs(behind) < 0.15), (("arc+", "area+"), 0.15 < behind < 0.9)):
            if near and fits and (names[0] == "circle" or mean_x < view.at[chord]):
                weight, unit_mm = px**2 * view.lengths_px[chord] * 10, _prior()[0][SIZES.index("circle")] / radius
                yield _Seed(weight, unit_mm, {-1 - number: BY_NAME[names[0]], int(chord): BY_NAME[names[1]]})


def _hypothesis(state: _LayoutFilter, view: Rectification, segments: Segments) -> PartHypothesis | None:
    mean, covariance = _prior()
    sizes = state.mean[:X0]
    weighted = np.linalg.solve(covariance - SCALE_SIGMA**2 * np.outer(mean, mean), sizes)
    height = float(weighted @ mean / (weighted @ sizes))  # at which the sizes are the most usual
    if not HEIGHTS_MM[0] < height < HEIGHTS_MM[1] or sizes.min() <= 0:
        return None
    camera = segments.lens.camera(view.focal).posed(view.axes, height * np.append(-state.mean[X0:], 1))
    plan = Plan.nominal(dict(zip(SIZES, (sizes * height).tolist(), strict=True)))
    return PartHypothesis(camera, plan, frozenset(state.matched), state.chi_square, state.paint_px)


def propose_parts(segments: Segments, focal_px: float | None) -> list[PartHypothesis]:
    """Return every distinct labelling of the view. Those of one end take it to be the end at +x."""
    views = rectifications(segments, focal_px and focal_px / segments.lens.radius_px)
    return [one for view in views for one in _hypotheses(segments, view, 4)]


def propose_again(segments: Segments, camera: Camera) -> list[PartHypothesis]:
    """Return the hypotheses through a fitted camera, under which more of the segments may match."""
    return _hypotheses(segments, Rectification(camera.axes, camera.focal_px / segments.lens.radius_px), 2)


def _hypotheses(segments: Segments, rectified: Rectification, turns: int) -> list[PartHypothesis]:
    """Label the segments and arcs, with the view turned each of `turns` ways round."""
    found = []
    for _ in range(turns):
        rectified = rectified.turned(2 * np.pi / turns)
        view = _RectifiedShapes.of(segments, rectified)
        labellings: list[dict[int, PlanLine]] = []
        seeds = sorted([*_arc_seeds(view), *_corner_seeds(view)], key=lambda seed: -seed.weight)
        for seed in seeds[:MOST_SEEDS]:
            if not any(seed.labels.items() <= labelling.items() for labelling in labellings):
                state = _LayoutFilter(view, seed)
                state.add_all_matches()
                labellings.append(state.labels)
                found.append(_hypothesis(state, rectified, segments))
    return [one for one in found if one]
