"""The painted lines as a model to be fitted: shared sizes, and each line's own small deviations from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from calibration.camera import Floats

ROUND = 2  # a marking's axis is 0 where it fixes an x, 1 where it fixes a y, or this
# Millimetres from the centre spot to the middle of a line, except "arc": the penalty arc's radius about the "spot".
SIZES = ("goal", "touch", "shooting", "area_x", "area_y", "box_x", "box_y", "circle", "spot", "arc")

# What a well-laid cloth does, in mm. The fit widens these where the lines plainly do worse.
SHIFT_MM = 0.15  # a line off its place
SLANT_MM = 0.1  # at its ends
BOW_MM = 0.5  # in one arc
FREE_MM = (4.0, 1.0, 1.5)  # the same three for a shooting line
TOUCHLINE_BOW = 5.0  # times as much: they are the longest lines, no goal pins them, and players lean there
SHIFT_MODE = 0  # the index, among a straight line's modes, of the one that moves it sideways
MAIN_WAVES = 6
SMALL_WAVES = 1


@dataclass(frozen=True)
class PlanLine:
    """One painted line. It lies at `sign` times its size, and runs between two signed sizes."""

    name: str
    axis: int
    sign: int
    size: str
    start: tuple[int, str] = (0, "goal")
    stop: tuple[int, str] = (0, "goal")
    main: bool = False
    end: int = 0  # for a penalty arc, the sign of x at its spot

    @property
    def is_free(self) -> bool:
        """Whether it is a shooting line. Those are often drawn on later, so they say little about the camera."""
        return self.size == "shooting"

    @property
    def mode_sigmas_mm(self) -> Floats:
        if self.axis == ROUND:
            return np.full(4, SHIFT_MM)
        if not self.main:
            return np.array([2 * SHIFT_MM, 2 * SLANT_MM, BOW_MM / 2])
        shift, slant, bow = FREE_MM if self.is_free else (SHIFT_MM, SLANT_MM, BOW_MM)
        waves = bow / np.arange(1, MAIN_WAVES + 1) ** 1.5
        waves[0] *= TOUCHLINE_BOW if self.size == "touch" else 1
        return np.array([shift, slant, *waves])

    def span(self, sizes: dict[str, float]) -> tuple[float, float]:
        """Return the marking's ends, in mm along it. A penalty arc is measured from its middle."""
        if self.axis == ROUND:
            radius, beyond_area = sizes[self.size], sizes["spot"] - sizes["area_x"]
            half = radius * (np.arccos(np.clip(beyond_area / radius, -0.9, 0.98)) if self.end else np.pi)
            return -half, half
        one, other = self.start[0] * sizes[self.start[1]], self.stop[0] * sizes[self.stop[1]]
        return min(one, other), max(one, other)

    def split(self, places: Floats, sizes: dict[str, float]) -> tuple[Floats, Floats]:
        """Convert places to distances along the marking and coordinates across it."""
        if self.axis == ROUND:
            x, y = (places[:, 0] - self.end * sizes["spot"]) * (-self.end or 1), places[:, 1]
            return np.arctan2(y, x) * sizes[self.size], np.hypot(x, y)
        return places[:, 1 - self.axis], places[:, self.axis]

    def join(self, along: Floats, across: Floats, sizes: dict[str, float]) -> Floats:
        if self.axis == ROUND:
            angle, middle = along / sizes[self.size], self.end * sizes["spot"]
            return np.column_stack([middle + across * np.cos(angle) * (-self.end or 1), across * np.sin(angle)])
        return np.column_stack([along, across] if self.axis else [across, along])

    def modes(self, along: Floats, sizes: dict[str, float]) -> Floats:
        """Return the shapes (points, modes) of the deviations."""
        start, stop = self.span(sizes)
        share = np.clip((along - start) / (stop - start), -0.02, 1.02)[:, None]
        if self.axis == ROUND:
            angles = 2 * np.pi * share * (1, 2)
            return np.hstack([np.cos(angles), np.sin(angles)])
        waves = np.arange(1, (MAIN_WAVES if self.main else SMALL_WAVES) + 1)
        return np.hstack([np.ones_like(share), 2 * share - 1, np.sin(np.pi * share * waves)])


def _plan_lines() -> tuple[PlanLine, ...]:
    across, along = ((-1, "touch"), (1, "touch")), ((-1, "goal"), (1, "goal"))
    markings = [PlanLine("centre", 0, 0, "goal", *across, main=True), PlanLine("circle", ROUND, 1, "circle")]
    for end, mark in ((-1, "-"), (1, "+")):
        markings += [
            PlanLine(f"goal{mark}", 0, end, "goal", *across, main=True),
            PlanLine(f"shooting{mark}", 0, end, "shooting", *across, main=True),
            PlanLine(f"touch{mark}", 1, end, "touch", *along, main=True),
            PlanLine(f"arc{mark}", ROUND, 1, "arc", end=end),
        ]
        for area in ("area", "box"):
            x, y = f"{area}_x", f"{area}_y"
            markings.append(PlanLine(f"{area}{mark}", 0, end, x, (-1, y), (1, y)))
            markings += [PlanLine(f"{area}{mark}{side:+}", 1, side, y, (end, x), (end, "goal")) for side in (-1, 1)]
    return tuple(markings)


PLAN_LINES = _plan_lines()


@dataclass(frozen=True)
class Plan:
    """The pitch's sizes, and the coefficients of each marking's modes of deviation."""

    sizes: dict[str, float]
    deviations: dict[PlanLine, Floats]  # of the markings that are taken to be there

    def across(self, marking: PlanLine, along: Floats) -> Floats:
        return marking.sign * self.sizes[marking.size] + marking.modes(along, self.sizes) @ self.deviations[marking]

    @classmethod
    def nominal(cls, sizes: dict[str, float], markings: Iterable[PlanLine] = PLAN_LINES) -> Plan:
        """Make a plan with every marking exactly in its place."""
        return cls(sizes, {marking: np.zeros_like(marking.mode_sigmas_mm) for marking in markings})

    def places(self, marking: PlanLine, along: Floats, aside_mm: float = 0.0) -> Floats:
        return marking.join(along, self.across(marking, along) + aside_mm, self.sizes)


@dataclass(frozen=True)
class LinePoints:
    """Points seen on the middle of one marking."""

    pixels: Floats
    sigmas_mm: Floats


@dataclass(frozen=True)
class LinearPrior:
    """A Gaussian prior on a weighted sum of sizes."""

    weights: dict[str, float]
    mm: float
    sigma_mm: float

    @property
    def row(self) -> Floats:
        return np.array([self.weights.get(size, 0.0) for size in SIZES])


# The ranges of the equipment rules, widened for the cloths that shops sell. They fix every size but "goal".
USUAL_MARKINGS = (
    LinearPrior({"shooting": 1, "goal": -0.5}, 0, 2.5),
    LinearPrior({"touch": 1, "goal": -0.66}, 0, 24),
    LinearPrior({"goal": 1, "area_x": -1}, 155, 20),
    LinearPrior({"area_y": 1}, 200, 32),
    LinearPrior({"goal": 1, "box_x": -1}, 56, 8),
    LinearPrior({"box_y": 1}, 116, 14),
    LinearPrior({"circle": 1}, 86, 16),
    LinearPrior({"goal": 1, "spot": -1}, 110, 18),
    LinearPrior({"arc": 1}, 86, 18),
)
USUAL_LENGTH = LinearPrior({"goal": 1}, 575, 70)
