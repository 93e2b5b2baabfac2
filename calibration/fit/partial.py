"""Finds part of a pitch roughly: it fits the likeliest readings of the ridges, and takes one that is beyond doubt."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera
from calibration.camera_parameters import FOCAL_SPREAD, USUAL_FOCAL
from calibration.fit.least_squares import Priors, adjust
from calibration.plan import ROUND, USUAL_LENGTH, USUAL_MARKINGS, Plan
from calibration.search.part_of_pitch import HEIGHTS_MM, PartHypothesis, propose_again, propose_parts
from calibration.search.ridges import Pixels, find_ridges, whiteness
from calibration.search.segments import Segments, find_segments
from calibration.search.straights import Lens
from calibration.search.support import RidgeEvidence, Support
from calibration.search.surfaces import on_even_ground, without_grain

WORKING_SIZE_PX, COARSE = 960, 0.5
LEAST_PAINT = 0.5  # long sides of the picture
SIFTED, FINALISTS = 6, 3
SURPRISE_PX = 6.0  # the paint that makes up for one squared sigma of unusual sizes or lens
FOUND = 0.45  # the share of a stroke's length in view that must be seen
LEAST_FOUND_PX, PLAINLY_IN_VIEW_PX = 14.0, 70.0
LEAST_EXPLAINED = 0.6  # of the paint that should be in view
MOST_STRAY = 0.3  # against the paint that is explained
PROMISING = 0.05  # of that paint: a reading with less merit is not worth a fit
RIVAL = 0.85  # of the best reading's merit: with a different reading as good as this, neither is taken
CONVINCING = 0.75  # of the paint that should be in view; this much merit needs no look at another size
# A cloth is a little out of square, which in one small part of it could pass for perspective. Letting the picture
# stretch as much keeps the fit from being too sure of where the camera stands.
PRIORS = Priors(
    relations=(*USUAL_MARKINGS, USUAL_LENGTH),
    distortion_sigma=0.03,
    stretch=(0.0, 0.004),
    shear_sigma=0.004,
    slack=2.0,
    learns_slack=False,
)


@dataclass(frozen=True)
class PartialFit:
    grey: Pixels
    hypothesis: PartHypothesis
    support: Support

    @property
    def merit(self) -> float:
        camera = self.hypothesis.camera
        lens = np.log(camera.focal_px / (USUAL_FOCAL * np.hypot(*camera.size_px) / 2)) / FOCAL_SPREAD
        return float(self.support.merit - SURPRISE_PX * (self.hypothesis.surprise + lens**2))

    @property
    def share(self) -> float:
        """Its merit, against the most that it could have."""
        return self.merit / max(sum(self.support.in_view.values()), 1.0)

    @property
    def found(self) -> set[str]:
        seen = self.support.seen
        return {s.name for s in seen if seen[s] > LEAST_FOUND_PX and self.support.share(s) > FOUND}


def find_part(rgb: Pixels, luma: Pixels, focal_px: float | None, like: Camera | None) -> PartialFit | None:
    """The axes are as the contract wants them, or else as near as may be to those of the camera `like`."""
    lens, parts = Lens((luma.shape[1], luma.shape[0]), 0.0), []
    for grey, size in _looks(rgb, luma):
        ridges = without_grain(on_even_ground(find_ridges(grey, size), rgb).longest(), rgb)
        if not ridges.could_be_paint(LEAST_PAINT * max(luma.shape)):
            continue
        segments = find_segments(ridges, lens)
        best = _best_reading(grey, RidgeEvidence(rgb, ridges, segments.telling), segments, focal_px, like)
        if best and _is_pitch(best):
            parts.append((best.merit * ridges.step_px, best))
            if best.share > CONVINCING:
                break
    return max(parts, key=lambda pair: pair[0])[1] if parts else None


def _looks(rgb: Pixels, luma: Pixels) -> Iterator[tuple[Pixels, int]]:
    """Grey pictures, and long sides to shrink them to: lines must come out one to five pixels wide."""
    size = min(max(luma.shape), WORKING_SIZE_PX)
    yield luma, size
    yield whiteness(rgb), round(size * COARSE)


def _best_reading(
    grey: Pixels, evidence: RidgeEvidence, segments: Segments, focal_px: float | None, like: Camera | None
) -> PartialFit | None:
    """None if nothing fits, or two different readings fit about as well."""

    def sifted(proposed: list[PartHypothesis], most: int) -> list[PartialFit]:
        proposed = sorted(proposed, key=lambda one: SURPRISE_PX * one.surprise - one.paint_px)[:most]
        turned = (replace(one, camera=oriented(one.camera, like)) for one in proposed)
        parts = (PartialFit(grey, one, evidence.support(one.camera, one.plan, one.matched, 6.0)) for one in turned)
        return sorted((part for part in parts if part.share > PROMISING), key=lambda part: -part.merit)

    finalists: list[PartialFit] = []
    for part in sifted(propose_parts(segments, focal_px), SIFTED)[:FINALISTS]:
        fitted = _fitted(part, evidence)
        if fitted and fitted.share < CONVINCING and not finalists:
            again = [_fitted(one, evidence) for one in sifted(propose_again(segments, fitted.hypothesis.camera), 2)[:1]]
            fitted = max(filter(None, [fitted, *again]), key=lambda part: part.merit)
        if fitted and fitted.share > CONVINCING and len(fitted.found) > 5:
            return fitted
        finalists += [fitted] if fitted else []
    finalists.sort(key=lambda part: -part.merit)
    if any(other.merit > RIVAL * finalists[0].merit and _differ(finalists[0], other) for other in finalists[1:]):
        return None
    return finalists[0] if finalists else None


def _fitted(part: PartialFit, evidence: RidgeEvidence) -> PartialFit | None:
    """Draws a reading onto its ridges. None if that takes it where no camera or pitch could be."""
    for reach_px in (3.5, 2.0):
        one, sightings = part.hypothesis, part.support.sightings
        if len(sightings) < 2:
            return None
        fit = adjust(one.camera, Plan.true_to(one.plan.sizes, sightings), sightings, PRIORS, 4)
        plan = Plan(fit.plan.sizes, one.plan.departures | fit.plan.departures)
        if not (HEIGHTS_MM[0] < fit.camera.position_mm[2] < HEIGHTS_MM[1] and _is_in_order(plan.sizes)):
            return None
        support = evidence.support(fit.camera, plan, one.matched, reach_px)
        part = PartialFit(part.grey, replace(one, camera=fit.camera, plan=plan), support)
    return part


def oriented(camera: Camera, like: Camera | None) -> Camera:
    """Of the two ways round that a pitch can be, the one whose +x points right or up the picture, or as in `like`."""
    if like:
        forwards = (camera.axes[:, :2] * like.axes[:, :2]).sum()
    else:
        middle = camera.to_cloth(np.divide(camera.size_px, 2))
        right, down = camera.to_pixels(middle + np.array([1.0, 0.0])) - camera.to_pixels(middle)
        forwards = right if abs(right) >= abs(down) else -down
    return camera if forwards > 0 else camera.turned()


def _is_in_order(sizes: dict[str, float]) -> bool:
    lengthwise = 0 < sizes["circle"] < sizes["shooting"] < sizes["area_x"] < sizes["box_x"] < sizes["goal"] < 1500
    return lengthwise and 0 < sizes["box_y"] < sizes["area_y"] < sizes["touch"] < 1500 and 10 < sizes["arc"] < 300


def _differ(one: PartialFit, other: PartialFit) -> bool:
    """Whether they take some paint for different markings."""
    first, second = ({s.size for s in part.support.seen if s.name in part.found} for part in (one, other))
    return not (first <= second or second <= first)


def _is_pitch(part: PartialFit) -> bool:
    """A rectangle or a line through a circle could be of many games, unless all that should show beside it does."""
    seen, in_view, found = part.support.seen, part.support.in_view, part.found
    paint = sum(seen.values())
    if paint < LEAST_EXPLAINED * sum(in_view.values()) or part.support.stray > MOST_STRAY * paint:
        return False
    shooting_lines = [stroke for stroke in in_view if stroke.is_free and in_view[stroke] > PLAINLY_IN_VIEW_PX]
    if shooting_lines and not any(stroke.name in found for stroke in in_view if stroke.is_free):
        return False  # no other game has them, and no table-football cloth lacks them
    strokes = [stroke for stroke in seen if stroke.name in found]
    if {"centre", "circle"} <= found:
        return True
    kinds = {stroke.size.split("_")[0] for stroke in strokes}
    cross_lines = sum(stroke.axis == 0 for stroke in strokes)
    shapes = len(strokes) - cross_lines + any(stroke.axis == ROUND for stroke in strokes)
    return len(kinds) >= 3 and cross_lines >= 2 and shapes >= 1 and cross_lines + shapes >= 4
