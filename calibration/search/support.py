"""How well a picture bears out a camera and a plan of part of a pitch."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from calibration.plan import ROUND, STROKES, LinePoints, Plan, PlanLine
from calibration.search.ridges import Flags, Indices, Pixels, Ridges, read_at
from calibration.search.surfaces import DARK, SURFACE_LIGHT_APART, colours_apart, paint_and_ground

STATION_MM = 6.0
ALIGNED = 0.35  # sine of the angle by which a ridge point may point off its stroke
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
class Support:
    """Lengths are in working pixels."""

    sightings: dict[PlanLine, LinePoints]
    seen: dict[PlanLine, float]
    in_view: dict[PlanLine, float]
    stray: float

    @property
    def merit(self) -> float:
        seen = sum(self.seen.values())
        return seen - GAP_COST * (sum(self.in_view.values()) - seen) - STRAY_COST * self.stray

    def share(self, stroke: PlanLine) -> float:
        return self.seen.get(stroke, 0.0) / max(self.in_view.get(stroke, 0.0), 1.0)


class RidgeEvidence:
    """The ridges of one picture, ready to be set against many readings. `telling` are the points of long ridges."""

    def __init__(self, rgb: Pixels, ridges: Ridges, telling: Indices) -> None:
        self._rgb, self._ridges, self._telling = rgb, ridges, telling
        self._contrasts, self._grounds = paint_and_ground(ridges, rgb)

    def support(self, camera: Camera, plan: Plan, matched: frozenset[str], reach_px: float) -> Support:
        """Looks within `reach_px` of the strokes whose sizes are `matched`."""
        ridges = self._ridges
        places = camera.to_cloth(ridges.pixels)
        ways = camera.to_cloth(ridges.pixels + ridges.tangents) - places
        ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 1e-12
        aside = camera.to_cloth(ridges.pixels + ridges.tangents[:, ::-1] * (-1, 1) * ridges.step_px) - places
        pixel_mm = np.abs(aside[:, 0] * ways[:, 1] - aside[:, 1] * ways[:, 0])  # across the ridge
        sizes = plan.sizes | {size: plan.sizes[size] + mm for size, mm in FURTHER_MM.items() if size not in matched}
        sightings, courses = {}, {}
        explained = np.zeros(len(places), bool)
        for stroke in STROKES:
            start, stop = stroke.span(plan.sizes)
            pixels, lengths, fine = _course_in_view(
                camera, stroke, np.arange(start + STATION_MM / 2, stop, STATION_MM), sizes
            )
            if not lengths.any():
                continue
            seen = np.zeros(len(lengths), bool)
            courses[stroke] = pixels, lengths / ridges.step_px, fine, seen
            if stroke.sign and stroke.size not in matched:
                continue
            along, across = stroke.split(places, plan.sizes)
            near = np.flatnonzero(np.abs(across - stroke.sign * plan.sizes[stroke.size]) < reach_px * pixel_mm + 8)
            along, across, (low, high) = along[near], across[near], stroke.span(sizes)
            normals = stroke.join(along, across + 1, plan.sizes) - places[near]
            on = (np.abs((normals * ways[near]).sum(axis=1)) < ALIGNED) & (along > low - 2) & (along < high + 2)
            on &= np.abs(across - plan.across(stroke, along)) < reach_px * pixel_mm[near] + (stroke.axis == ROUND)
            explained[near[on]] = True
            seen[np.clip((along[on] - start) // STATION_MM, 0, len(seen) - 1).astype(int)] = True
            if on.sum() >= 9:
                sightings[stroke] = LinePoints(
                    ridges.pixels[near[on][::3]], np.hypot(RIDGE_SIGMA_PX * pixel_mm[near[on][::3]], WANDER_MM)
                )
        if not explained.any():
            return Support(
                {}, {}, {stroke: float(lengths.sum()) for stroke, (_, lengths, _, _) in courses.items()}, 0.0
            )

        cloth, contrast = np.median(self._grounds[explained], axis=0), np.median(self._contrasts[explained])
        stray = ~explained & (colours_apart(self._grounds, cloth, SURFACE_LIGHT_APART) < 1)
        stray &= np.abs(np.log(self._contrasts / contrast)) < np.log(LIKE_PAINT)
        stray &= (np.abs(places) < (plan.sizes["goal"] - 6, plan.sizes["touch"] - 6)).all(axis=1)
        stray &= pixel_mm < FINE_MM
        in_view = {}
        for stroke, (pixels, lengths, fine, seen) in courses.items():
            bare = colours_apart(read_at(self._rgb, pixels) + DARK, cloth, SURFACE_LIGHT_APART) < 1
            in_view[stroke] = float(lengths @ np.where(seen, 1, fine * np.where(bare, 1, COVERED)))
        return Support(
            sightings,
            {
                s: float(lengths @ seen)
                for s, (_, lengths, _, seen) in courses.items()
                if s.size in matched or not s.sign
            },
            in_view,
            float((stray & ~_by_goal(camera, places, plan.sizes["goal"]))[self._telling].sum()),
        )


def _course_in_view(
    camera: Camera, stroke: PlanLine, stations: Floats, sizes: dict[str, float]
) -> tuple[Floats, Floats, Flags]:
    """Each station's pixel, the pixels that its stretch covers, and whether it is near enough that it must show."""
    middle = np.full(len(stations), stroke.sign * sizes[stroke.size])
    places, further = (stroke.join(stations + step, middle, sizes) for step in (0, STATION_MM))
    pixels = camera.to_pixels(places)
    pixel_mm = 1 / camera.px_per_mm(places)
    shown = camera.shows(pixels) & (pixel_mm < COARSEST_MM)
    if stroke.size == "goal" and shown.any():
        shown &= np.abs(places[:, 1]) > GOAL_REACH_MM[1] * abs(stroke.sign)
    return pixels, np.linalg.norm(camera.to_pixels(further) - pixels, axis=1) * shown, pixel_mm < FINE_MM


def _by_goal(camera: Camera, places: Floats, goal_mm: float) -> Flags:
    """Which places are seen through the space round a goal."""
    x, y = np.abs(places - np.linspace(0, GOAL_REACH_MM[0], 4)[:, None, None] * camera.parallax(places)).transpose(
        2, 0, 1
    )
    return np.asarray(((x > goal_mm - 45) & (y < GOAL_REACH_MM[1])).any(axis=0))
