"""How well the ridges of a picture bear out a camera and a plan of part of a pitch."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from calibration.plan import ROUND, STROKES, LinePoints, Plan, Stroke
from calibration.search.ridges import Indices, Ridges

STATION_MM = 6.0
ALIGNED = 0.35  # sine of the angle by which a ridge point may point off its stroke
RIDGE_SIGMA_PX = 0.7  # working pixels; generous, as neighbouring ridge points err together
COARSEST_MM = 4.5  # a working pixel; beyond this a line leaves no ridge
GAP_COST = 0.5  # of a stretch that is in view but not seen, against 1 for one that is seen
STRAY_COST = 0.8  # of a stretch of line where a pitch has none
WIDER_MM = 70.0  # a touchline that was not found may lie this much further out than usual
GOAL_REACH_MM = (75.0, 85.0)  # the height and half width of the space that a goal, its keeper and his rod may fill


@dataclass(frozen=True)
class Support:
    """Lengths are in working pixels."""

    sightings: dict[Stroke, LinePoints]
    seen: dict[Stroke, float]
    in_view: dict[Stroke, float]
    stray: float

    @property
    def merit(self) -> float:
        seen = sum(self.seen.values())
        return seen - GAP_COST * (sum(self.in_view.values()) - seen) - STRAY_COST * self.stray

    def share(self, stroke: Stroke) -> float:
        return self.seen.get(stroke, 0.0) / max(self.in_view.get(stroke, 0.0), 1.0)


def support(
    ridges: Ridges, telling: Indices, camera: Camera, plan: Plan, matched: frozenset[str], reach_px: float
) -> Support:
    """Looks within `reach_px` of the strokes whose sizes are `matched`. `telling` are the points of long ridges."""
    places = camera.to_cloth(ridges.pixels)
    ways = camera.to_cloth(ridges.pixels + ridges.tangents) - places
    ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 1e-12
    aside = camera.to_cloth(ridges.pixels + ridges.tangents[:, ::-1] * (-1, 1) * ridges.step_px) - places
    pixel_mm = np.abs(aside[:, 0] * ways[:, 1] - aside[:, 1] * ways[:, 0])  # across the ridge
    sizes = plan.sizes | ({} if "touch" in matched else {"touch": plan.sizes["touch"] + WIDER_MM})
    sightings, seen, in_view = {}, {}, {}
    explained = np.zeros(len(places), bool)
    for stroke in STROKES:
        start, stop = stroke.span(plan.sizes)
        stations = np.arange(start + STATION_MM / 2, stop, STATION_MM)
        lengths = _lengths_in_view(camera, stroke, stations, sizes) / ridges.step_px
        if not lengths.any():
            continue
        in_view[stroke] = float(lengths.sum())
        if stroke.sign and stroke.size not in matched:
            continue
        along, across = stroke.split(places, plan.sizes)
        middle = stroke.sign * plan.sizes[stroke.size]
        near = np.flatnonzero(np.abs(across - middle) < reach_px * pixel_mm + 8)
        along, across = along[near], across[near]
        normals = stroke.join(along, across + 1, plan.sizes) - places[near]
        low, high = stroke.span(sizes)
        on = (np.abs((normals * ways[near]).sum(axis=1)) < ALIGNED) & (along > low - 2) & (along < high + 2)
        on &= np.abs(across - plan.across(stroke, along)) < reach_px * pixel_mm[near] + (stroke.axis == ROUND)
        explained[near[on]] = True
        cells = np.unique(np.clip((along[on] - start) // STATION_MM, 0, len(stations) - 1).astype(int))
        seen[stroke] = float(lengths[cells].sum())
        if on.sum() >= 9:
            chosen = near[on][::3]
            sightings[stroke] = LinePoints(ridges.pixels[chosen], RIDGE_SIGMA_PX * pixel_mm[chosen])
    inside = (np.abs(places) < (plan.sizes["goal"] - 6, plan.sizes["touch"] - 6)).all(axis=1)
    stray = (inside & ~explained & ~_by_goal(camera, places, plan.sizes["goal"]))[telling]
    return Support(sightings, seen, in_view, float(stray.sum()))


def _lengths_in_view(camera: Camera, stroke: Stroke, stations: Floats, sizes: dict[str, float]) -> Floats:
    """How many pixels each station's stretch covers, or none where it is out of frame, too far, or behind a goal."""
    middle = np.full(len(stations), stroke.sign * sizes[stroke.size])
    places, further = (stroke.join(stations + step, middle, sizes) for step in (0, STATION_MM))
    pixels = camera.to_pixels(places)
    shown = camera.shows(pixels) & (camera.px_per_mm(places) > 1 / COARSEST_MM)
    if stroke.size == "goal" and shown.any():
        shown &= np.abs(places[:, 1]) > GOAL_REACH_MM[1] * abs(stroke.sign)
    return np.asarray(np.linalg.norm(camera.to_pixels(further) - pixels, axis=1) * shown)


def _by_goal(camera: Camera, places: Floats, goal_mm: float) -> np.typing.NDArray[np.bool_]:
    """Which places are seen through the space round a goal."""
    x, y = np.abs(places - np.linspace(0, GOAL_REACH_MM[0], 4)[:, None, None] * camera.lean(places)).transpose(2, 0, 1)
    return np.asarray(((x > goal_mm - 45) & (y < GOAL_REACH_MM[1])).any(axis=0))
