"""Scores one hypothesis of where the pitch lies against the ridges of a picture."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from calibration.camera import Floats
from calibration.search.ridges import Flags
from calibration.search.straight_lines import StraightLines

USUAL_ASPECT = 1.5
ASPECTS = 1.5 * 1.03 ** np.arange(-12, 12)  # tried against the centre circle: 1.05 to 2.1
ALIGNED = 0.3  # tangent of the angle by which a ridge point may point off a line
BAND = 0.012  # half widths of the pitch, about 5 mm: how far a point may lie from its line
CELLS = 40  # in which a line's coverage is counted
GAP_COST = 0.35  # of a stretch of line that is in view but not seen, against 1 for one that is seen
OVERRUN_COST = 0.6  # of a line that carries on past a corner, as tiles and rods do
STRAY_COST = 0.7  # for each pitch width of straight line where a pitch has none
SECTORS = 24

CORNERS = np.array([(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)])


@dataclass(frozen=True)
class CircleEvidence:
    share: float  # of it that was seen
    radius: float  # in half lengths
    aspect: float  # the pitch's length over its width, if the circle is round


@dataclass(frozen=True)
class AreaEvidence:
    share: float
    front: float  # u
    side: float  # v


class LineCoverage(NamedTuple):
    seen: float  # the share of the line that has ridges on it
    in_view: float  # the share that is inside the picture
    overrun: float  # how far the ridges carry on past its ends


class PitchHypothesis:
    """A homography from flat picture coordinates to (u, v), in which the pitch's lines lie at -1 and 1."""

    def __init__(self, straight: StraightLines, homography: Floats, every: int = 2) -> None:
        self.straight, self.homography, self._every = straight, homography, every
        points, tangents = straight.points[::every], straight.tangents[::every]
        mapped = points @ homography[:, :2].T + homography[:, 2]
        near = (np.abs(mapped[:, 0]) < 1.2 * mapped[:, 2]) & (np.abs(mapped[:, 1]) < 1.25 * mapped[:, 2])
        self.chosen = np.flatnonzero(near) * every
        self.depth = depth = mapped[near, 2]
        self.u, self.v = mapped[near, 0] / depth, mapped[near, 1] / depth
        turned = tangents[near] @ homography[:, :2].T
        self.du = (turned[:, 0] - self.u * turned[:, 2]) / depth
        self.dv = (turned[:, 1] - self.v * turned[:, 2]) / depth
        self.crosswise = np.abs(self.du) * USUAL_ASPECT < ALIGNED * np.abs(self.dv)
        self.lengthwise = np.abs(self.dv) < ALIGNED * USUAL_ASPECT * np.abs(self.du)

    def to_pixels(self, places: Floats) -> Floats:
        inverse = np.linalg.inv(self.homography)
        flat = places @ inverse[:, :2].T + inverse[:, 2]
        return self.straight.lens.to_pixels(flat[..., :2] / np.maximum(flat[..., 2:], 1e-9))

    @cached_property
    def shooting(self) -> tuple[float | None, float | None]:
        """The u of each shooting line. Unlike a penalty area's front, it runs out towards a touchline."""
        found: list[float | None] = []
        for end in (-1, 1):
            among = self.crosswise & (np.abs(self.v) < 1)
            places = np.arange(0.3, 0.7, BAND / 2)
            cells = _occupied(end * self.u[among], (self.v[among] + 1) / 2, places, BAND / USUAL_ASPECT, CELLS)
            wings = cells[:, :4].sum(axis=1) + cells[:, -4:].sum(axis=1)
            score = cells.mean(axis=1) * (wings >= 2) - 0.5 * np.abs(places - 0.5)
            best = places[np.argmax(score)]
            on = among & (np.abs(end * self.u - best) < BAND)
            found.append(float(np.median(self.u[on])) if score.max() > 0.25 else None)
        return found[0], found[1]

    @cached_property
    def coverage(self) -> dict[str, LineCoverage]:
        """For each main line: the shares of it that are seen and that are in view, and how far it overruns."""
        lines = {"goal-": (0, -1.0), "goal+": (0, 1.0), "centre": (0, 0.0), "touch-": (1, -1.0), "touch+": (1, 1.0)}
        lines |= {f"shooting{end}": (0, at) for end, at in zip("-+", self.shooting, strict=True) if at is not None}
        run = (np.arange(CELLS) + 0.5) / CELLS * 2 - 1
        places = np.array(
            [np.column_stack([np.full(CELLS, at), run])[:, :: 1 - 2 * axis] for axis, at in lines.values()]
        )
        pixels = self.to_pixels(places)
        in_view = ((pixels >= 0) & (pixels < self.straight.lens.size_px)).all(axis=2).mean(axis=1)
        coverage = {}
        for (name, (axis, at)), visible in zip(lines.items(), in_view, strict=True):
            along = (self.u if axis else self.v)[self.on_line(axis, at)]
            cells = np.bincount(((along + 1.25) * CELLS / 2).astype(int), minlength=CELLS + 10) > 0
            overrun = (cells[1:4].sum() + cells[-4:-1].sum()) / 3
            coverage[name] = LineCoverage(float(cells[5:-5].mean()), float(visible), float(overrun))
        return coverage

    def on_line(self, axis: int, at: float) -> Flags:
        if axis:
            return self.lengthwise & (np.abs(self.v - at) < BAND * 1.3)
        return self.crosswise & (np.abs(self.u - at) < BAND)

    @cached_property
    def stray(self) -> float:
        """Pitch widths of straight line inside the pitch, where it should have none."""
        u, v = np.abs(self.u), np.abs(self.v)
        odd = self.straight.in_line[self.chosen] & (u < 0.98) & (v < 0.97) & (u > BAND)
        odd &= ~((u > 0.55) & (v < 0.72)) & ~((u < 0.25) & (v < 0.36))
        for at in self.shooting:
            if at is not None:
                odd &= np.abs(self.u - at) > 1.5 * BAND
        cells = np.floor((self.u[odd] + 1) * CELLS * 0.75) * CELLS + np.floor((self.v[odd] + 1) * CELLS / 2)
        # Most of a goal line inside the hypothesis hides among the areas, so its two ends count for all of it.
        ends = cells[(self.crosswise & (u > 0.7))[odd]]
        return (len(np.unique(cells)) + 2 * len(np.unique(ends))) / CELLS

    @cached_property
    def line_score(self) -> float:
        score = sum(
            seen - GAP_COST * max(visible - seen, 0) - OVERRUN_COST * overrun
            for seen, visible, overrun in self.coverage.values()
        )
        return score - STRAY_COST * self.stray

    @cached_property
    def circle(self) -> CircleEvidence:
        near = (np.abs(self.u) < 0.32) & (np.abs(self.v) < 0.5) & ~self.on_line(0, 0.0)
        x, dx = self.u[near], self.du[near]
        y, dy = self.v[near] / ASPECTS[:, None], self.dv[near] / ASPECTS[:, None]
        radii = np.hypot(x, y)
        round_ = np.abs(x * dx + y * dy) < 0.2 * radii * np.hypot(dx, dy)
        sectors = (np.arctan2(y, x) / (2 * np.pi)) % 1
        tried = np.arange(0.07, 0.3, 0.002)
        shares = np.array(
            [
                _occupied(r[on], s[on], tried, 0.004, SECTORS).mean(axis=1)
                for r, s, on in zip(radii, sectors, round_, strict=True)
            ]
        )
        rows, columns = np.nonzero(shares >= shares.max() - 1e-9)
        return CircleEvidence(float(shares.max()), float(np.median(tried[columns])), float(np.median(ASPECTS[rows])))

    @cached_property
    def penalty_area(self) -> AreaEvidence:
        lowest = max([0.55] + [abs(at) + 0.04 for at in self.shooting if at is not None])
        return self._area((lowest, 0.85), (0.33, 0.8))

    @cached_property
    def goal_area(self) -> AreaEvidence:
        outer = self.penalty_area
        front, side = (outer.front + 0.04, outer.side - 0.06) if outer.share > 0.3 else (0.82, 0.45)
        return self._area((max(front, 0.8), 0.96), (0.19, min(side, 0.48)))

    @cached_property
    def score(self) -> float:
        return self.line_score + 2 * max(self.circle.share - 0.25, 0) + 2 * max(self.penalty_area.share - 0.2, 0)

    def _area(self, fronts: tuple[float, float], sides: tuple[float, float]) -> AreaEvidence:
        """Return the best pair of boxes on the goal lines, alike at both ends."""
        u, v = np.abs(self.u), np.abs(self.v)
        tried_u, tried_v = np.arange(*fronts, BAND / 3), np.arange(*sides, BAND / 2)
        front_cells, side_cells = np.zeros((len(tried_u), CELLS)), np.zeros((len(tried_v), CELLS))
        for end in (-1, 1):
            for side in (-1, 1):
                quarter = (end * self.u > 0.5) & (side * self.v > 0) & (u < 1) & (v < 1)
                on = quarter & self.crosswise
                front_cells += _occupied(u[on], v[on], tried_u, BAND / 2, CELLS)
                on = quarter & self.lengthwise
                side_cells += _occupied(v[on], 2 * (1 - u[on]), tried_v, BAND * 0.75, CELLS)
        across = np.round(tried_v * CELLS).astype(int)
        deep = np.round(2 * (1 - tried_u) * CELLS).astype(int)
        front = np.cumsum(front_cells, axis=1)[:, across - 1] / (4 * across)
        flank = (np.cumsum(side_cells, axis=1)[:, deep - 1] / (4 * deep)).T
        shares = np.sqrt(front * flank)
        row, column = np.unravel_index(np.argmax(shares), shares.shape)
        if not shares[row, column]:
            return AreaEvidence(0.0, fronts[1], sides[0])
        on_front = self.crosswise & (np.abs(u - tried_u[row]) < BAND) & (v < tried_v[column] + BAND)
        on_side = self.lengthwise & (np.abs(v - tried_v[column]) < 1.5 * BAND) & (u > tried_u[row] - BAND)
        return AreaEvidence(float(shares[row, column]), float(np.median(u[on_front])), float(np.median(v[on_side])))


def _occupied(across: Floats, along: Floats, places: Floats, band: float, cells: int) -> Flags:
    """Return which cells hold a point, for lines at evenly spaced places. `along` runs from 0 to 1."""
    step = places[1] - places[0]
    spread = max(1, round(band / step))
    rows = np.round((across - places[0]) / step).astype(int) + spread
    inside = (rows >= 0) & (rows < len(places) + 2 * spread)
    grid = np.zeros((len(places) + 2 * spread, cells), bool)
    grid[rows[inside], np.minimum((along[inside] * cells).astype(int), cells - 1)] = True
    return np.asarray(np.any([grid[shift : shift + len(places)] for shift in range(2 * spread + 1)], axis=0))
