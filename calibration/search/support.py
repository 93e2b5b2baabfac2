"""Scores a camera and a plan of part of a pitch against the ridges of a picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from calibration.plan import PLAN_LINES, ROUND, LinePoints, Plan, PlanLine
from calibration.search.ridges import Flags, Indices, Pixels, Ridges, read_at
from calibration.search.surfaces import DARK, SURFACE_LIGHT_APART, colour_distance, contrast_and_surface

STATION_MM = 6.0
ALIGNED = 0.35  # sine of the angle by which a ridge point may point off its marking
RIDGE_SIGMA_PX = 0.7  # working pixels; generous, as neighbouring ridge points err together
WANDER_MM = 2.0  # the same for a home cloth, whose lines wander a millimetre over many points
FINE_MM, COARSEST_MM = 4.0, 12.0  # a pixel at which a line must leave a ridge, and at which it still may
GAP_COST = 0.5  # of a stretch that is in view but not seen, against 1 for one that is seen
COVERED = 0.25  # how much a stretch counts as in view where something other than cloth shows, as a hand may be there
STRAY_COST = 0.8  # of a stretch of paint where a pitch has none
LIKE_PAINT = 2.0  # the most by which a stray ridge's contrast may differ from the lines', for it to count as paint
FURTHER_MM = {"touch": 70.0, "shooting": -30.0}  # how far beyond its usual place a line that was not found may lie
GOAL_REACH_MM = (75.0, 85.0)  # the height and half width of the space that a goal, its keeper and his rod may fill


@dataclass(frozen=True)
class HypothesisSupport:
    """How much of each marking was seen and should show, and how much other paint there is, in working pixels."""

    observed: dict[PlanLine, LinePoints]
    seen: dict[PlanLine, float]
    in_view: dict[PlanLine, float]
    stray: float

    @property
    def score(self) -> float:
        seen = sum(self.seen.values())
        return seen - GAP_COST * (sum(self.in_view.values()) - seen) - STRAY_COST * self.stray

    def share(self, marking: PlanLine) -> float:
        return self.seen.get(marking, 0.0) / max(self.in_view.get(marking, 0.0), 1.0)


class RidgeEvidence:
    """The ridges of one picture, ready to score many hypotheses. `long_points` are those on long ridges."""

    def __init__(self, rgb: Pixels, ridges: Ridges, long_points: Indices) -> None:
        self._rgb, self._ridges, self._long_points = rgb, ridges, long_points
        self._contrasts, self._grounds = contrast_and_surface(ridges, rgb)

    def support(self, camera: Camera, plan: Plan, matched: frozenset[str], reach_px: float) -> HypothesisSupport:
        """Match the ridges within `reach_px` of the markings whose sizes are `matched`."""
        ridges = self._ridges
        places = camera.to_cloth(ridges.pixels)
        ways = camera.to_cloth(ridges.pixels + ridges.tangents) - places
        ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 1e-12
        aside = camera.to_cloth(ridges.pixels + ridges.tangents[:, ::-1] * (-1, 1) * ridges.step_px) - places
        pixel_mm = np.abs(aside[:, 0] * ways[:, 1] - aside[:, 1] * ways[:, 0])  # across the ridge
        sizes = plan.sizes | {size: plan.sizes[size] + mm for size, mm in FURTHER_MM.items() if size not in matched}
        observed, courses = {}, {}
        explained = np.zeros(len(places), bool)
        for marking in PLAN_LINES:
            start, stop = marking.span(plan.sizes)
            pixels, lengths, fine = _course_in_view(
                camera, marking, np.arange(start + STATION_MM / 2, stop, STATION_MM), sizes
            )
            if not lengths.any():
                continue
            seen = np.zeros(len(lengths), bool)
            courses[marking] = pixels, lengths / ridges.step_px, fine, seen
            if marking.sign and marking.size not in matched:
                continue
            along, across = marking.split(places, plan.sizes)
            near = np.flatnonzero(np.abs(across - marking.sign * plan.sizes[marking.size]) < reach_px * pixel_mm + 8)
            along, across, (low, high) = along[near], across[near], marking.span(sizes)
            normals = marking.join(along, across + 1, plan.sizes) - places[near]
            on = (np.abs((normals * ways[near]).sum(axis=1)) < ALIGNED) & (along > low - 2) & (along < high + 2)
            on &= np.abs(across - plan.across(marking, along)) < reach_px * pixel_mm[near] + (marking.axis == ROUND)
            explained[near[on]] = True
            seen[np.clip((along[on] - start) // STATION_MM, 0, len(seen) - 1).astype(int)] = True
            if on.sum() >= 9:
                observed[marking] = LinePoints(
                    ridges.pixels[near[on][::3]], np.hypot(RIDGE_SIGMA_PX * pixel_mm[near[on][::3]], WANDER_MM)
                )
        if not explained.any():
            return HypothesisSupport(
                {}, {}, {marking: float(lengths.sum()) for marking, (_, lengths, _, _) in courses.items()}, 0.0
            )

        cloth, contrast = np.median(self._grounds[explained], axis=0), np.median(self._contrasts[explained])
        stray = ~explained & (colour_distance(self._grounds, cloth, SURFACE_LIGHT_APART) < 1)
        stray &= np.abs(np.log(self._contrasts / contrast)) < np.log(LIKE_PAINT)
        stray &= (np.abs(places) < (plan.sizes["goal"] - 6, plan.sizes["touch"] - 6)).all(axis=1)
        stray &= pixel_mm < FINE_MM
        in_view = {}
        for marking, (pixels, lengths, fine, seen) in courses.items():
            bare = colour_distance(read_at(self._rgb, pixels) + DARK, cloth, SURFACE_LIGHT_APART) < 1
            in_view[marking] = float(lengths @ np.where(seen, 1, fine * np.where(bare, 1, COVERED)))
        return HypothesisSupport(
            observed,
            {
                s: float(lengths @ seen)
                for s, (_, lengths, _, seen) in courses.items()
                if s.size in matched or not s.sign
            },
            in_view,
            float((stray & ~_by_goal(camera, places, plan.sizes["goal"]))[self._long_points].sum()),
        )


def _course_in_view(
    camera: Camera, marking: PlanLine, stations: Floats, sizes: dict[str, float]
) -> tuple[Floats, Floats, Flags]:
    """Return each station's pixel, the pixels that its stretch covers, and whether it is so near that it must show."""
    middle = np.full(len(stations), marking.sign * sizes[marking.size])
    places, further = (marking.join(stations + step, middle, sizes) for step in (0, STATION_MM))
    pixels = camera.to_pixels(places)
    pixel_mm = 1 / camera.px_per_mm(places)
    shown = camera.shows(pixels) & (pixel_mm < COARSEST_MM)
    if marking.size == "goal" and shown.any():
        shown &= np.abs(places[:, 1]) > GOAL_REACH_MM[1] * abs(marking.sign)
    return pixels, np.linalg.norm(camera.to_pixels(further) - pixels, axis=1) * shown, pixel_mm < FINE_MM


def _by_goal(camera: Camera, places: Floats, goal_mm: float) -> Flags:
    """Return which places are seen through the space round a goal."""
    x, y = np.abs(places - np.linspace(0, GOAL_REACH_MM[0], 4)[:, None, None] * camera.parallax(places)).transpose(
        2, 0, 1
    )
    return np.asarray(((x > goal_mm - 45) & (y < GOAL_REACH_MM[1])).any(axis=0))
