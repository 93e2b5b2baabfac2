"""Finds part of a pitch roughly, by fitting the likeliest hypotheses and accepting one only if it is unambiguous."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera
from calibration.camera_parameters import FOCAL_SPREAD, USUAL_FOCAL
from calibration.fit.least_squares import Priors, fit_camera_and_plan
from calibration.plan import ROUND, USUAL_LENGTH, USUAL_MARKINGS, Plan, PlanLine
from calibration.search.part_of_pitch import HEIGHTS_MM, PartHypothesis, propose_again, propose_parts
from calibration.search.ridges import Pixels, find_ridges, whiteness
from calibration.search.segments import Segments, find_segments
from calibration.search.straight_lines import DivisionModel
from calibration.search.support import HypothesisSupport, RidgeEvidence
from calibration.search.surfaces import on_uniform_surface, without_texture

WORKING_SIZE_PX, COARSE = 960, 0.5
SMALL_PX, ENLARGED = 720, 1.6  # in so small a picture, lines may be thinner than a pixel and only a few apart
LEAST_PAINT = 0.5  # long sides of the picture
SHORTLISTED, MOST_FITTED = 6, 3
CHI_SQUARE_PX = 6.0  # the paint that makes up for one squared sigma of unusual sizes or lens
FOUND = 0.45  # the share of a marking's length in view that must be seen
LEAST_FOUND_PX, PLAINLY_IN_VIEW_PX = 14.0, 70.0
LEAST_EXPLAINED = 0.6  # of the paint that should be in view
MOST_STRAY = 0.3  # against the paint that is explained
PROMISING = 0.05  # of that paint: a hypothesis with less score is not worth a fit
AMBIGUITY_RATIO = 0.85  # of the best hypothesis's score: with a different hypothesis as good as this, neither is taken
CONVINCING = 0.75  # of the paint that should be in view; this much score needs no look at another size
# A cloth is a little out of square, which in one small part of it could pass for perspective. Letting the picture
# stretch as much keeps the fit from being too sure of where the camera stands.
PRIORS = Priors(
    linear=(*USUAL_MARKINGS, USUAL_LENGTH),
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
    support: HypothesisSupport

    @property
    def score(self) -> float:
        camera = self.hypothesis.camera
        lens = np.log(camera.focal_px / (USUAL_FOCAL * np.hypot(*camera.size_px) / 2)) / FOCAL_SPREAD
        return float(self.support.score - CHI_SQUARE_PX * (self.hypothesis.chi_square + lens**2))

    @property
    def share(self) -> float:
        """Its score as a share of the highest possible."""
        return self.score / max(sum(self.support.in_view.values()), 1.0)

    @property
    def found(self) -> set[str]:
        seen = self.support.seen
        return {s.name for s in seen if seen[s] > LEAST_FOUND_PX and self.support.share(s) > FOUND}


def find_part(rgb: Pixels, luma: Pixels, focal_px: float | None, like: Camera | None) -> PartialFit | None:
    """Find part of a pitch, with its axes as `oriented` chooses them."""
    lens, parts = DivisionModel((luma.shape[1], luma.shape[0]), 0.0), []
    for grey, size in _ridge_images(rgb, luma):
        ridges = without_texture(on_uniform_surface(find_ridges(grey, size), rgb).longest(), rgb)
        if not ridges.could_be_paint(LEAST_PAINT * max(luma.shape)):
            continue
        segments = find_segments(ridges, lens)
        best = _best_fit(grey, RidgeEvidence(rgb, ridges, segments.long_points), segments, focal_px, like)
        if best and _is_pitch(best):
            parts.append((best.score * ridges.step_px, best))
            if best.share > CONVINCING:
                break
    return max(parts, key=lambda pair: pair[0])[1] if parts else None


def _ridge_images(rgb: Pixels, luma: Pixels) -> Iterator[tuple[Pixels, int]]:
    """Yield grey pictures, and the long sides to shrink them to so that lines are one to five pixels wide."""
    size = min(max(luma.shape), WORKING_SIZE_PX)
    yield luma, size
    yield whiteness(rgb), round(size * COARSE)
    if size <= SMALL_PX:
        yield luma, round(size * ENLARGED)


def _best_fit(
    grey: Pixels, evidence: RidgeEvidence, segments: Segments, focal_px: float | None, like: Camera | None
) -> PartialFit | None:
    """Return the best-scoring fit, or None if nothing fits or two different hypotheses fit about as well."""

    def shortlist(proposed: list[PartHypothesis], most: int) -> list[PartialFit]:
        proposed = sorted(proposed, key=lambda one: CHI_SQUARE_PX * one.chi_square - one.paint_px)[:most]
        turned = (replace(one, camera=oriented(one.camera, like)) for one in proposed)
        parts = (PartialFit(grey, one, evidence.support(one.camera, one.plan, one.matched, 6.0)) for one in turned)
        return sorted((part for part in parts if part.share > PROMISING), key=lambda part: -part.score)

    fits: list[PartialFit] = []
    for part in shortlist(propose_parts(segments, focal_px), SHORTLISTED)[:MOST_FITTED]:
        if any(_repeats(part, other) for other in fits):
            continue
        fitted = _fitted(part, evidence)
        if fitted and fitted.share < CONVINCING and not fits:
            proposed = shortlist(propose_again(segments, fitted.hypothesis.camera), 2)[:1]
            again = [_fitted(one, evidence) for one in proposed if not _repeats(one, fitted)]
            fitted = max(filter(None, [fitted, *again]), key=lambda part: part.score)
        if fitted and fitted.share > CONVINCING and len(fitted.found) > 5:
            return fitted
        fits += [fitted] if fitted else []
    fits.sort(key=lambda part: -part.score)
    if any(other.score > AMBIGUITY_RATIO * fits[0].score and _differ(fits[0], other) for other in fits[1:]):
        return None
    return fits[0] if fits else None


def _repeats(part: PartialFit, fitted: PartialFit) -> bool:
    """Return whether a hypothesis labels no paint that a fitted one has not labelled alike, and so has the same fit."""
    camera, plan = fitted.hypothesis.camera, fitted.hypothesis.plan
    for marking, points in part.support.observed.items():
        along, across = marking.split(camera.to_cloth(points.pixels), plan.sizes)
        residuals = np.abs(across - plan.across(marking, along)) / points.sigmas_mm
        if marking not in fitted.support.observed or np.median(residuals) > 1:
            return False
    return True


def _fitted(part: PartialFit, evidence: RidgeEvidence) -> PartialFit | None:
    """Fit a hypothesis to its ridges. Return None if that gives an impossible camera or pitch."""
    for reach_px in (3.5, 2.0):
        one, observed = part.hypothesis, part.support.observed
        if len(observed) < 2:
            return None
        fit = fit_camera_and_plan(one.camera, Plan.nominal(one.plan.sizes, observed), observed, PRIORS, 4)
        plan = Plan(fit.plan.sizes, one.plan.deviations | fit.plan.deviations)
        if not (HEIGHTS_MM[0] < fit.camera.height_mm < HEIGHTS_MM[1] and _is_in_order(plan.sizes)):
            return None
        support = evidence.support(fit.camera, plan, one.matched, reach_px)
        part = PartialFit(part.grey, replace(one, camera=fit.camera, plan=plan), support)
    return part


def oriented(camera: Camera, like: Camera | None) -> Camera:
    """Choose which way round the pitch is: as in `like`, or else with +x pointing right or up the picture."""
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
    """Return whether two fits label some paint as different markings."""
    first, second = ({s.size for s in part.support.seen if s.name in part.found} for part in (one, other))
    return not (first <= second or second <= first)


def _is_pitch(part: PartialFit) -> bool:
    """Return whether enough markings show to rule out other games, which also have boxes and centre circles."""
    seen, in_view, found = part.support.seen, part.support.in_view, part.found
    paint = sum(seen.values())
    if paint < LEAST_EXPLAINED * sum(in_view.values()) or part.support.stray > MOST_STRAY * paint:
        return False
    shooting_lines = [marking for marking in in_view if marking.is_free and in_view[marking] > PLAINLY_IN_VIEW_PX]
    if shooting_lines and not any(marking.name in found for marking in in_view if marking.is_free):
        return False  # no other game has them, and no table-football cloth lacks them
    return are_enough([marking for marking in seen if marking.name in found])


def are_enough(markings: Collection[PlanLine]) -> bool:
    """Return whether these markings make part of a pitch. Fewer could be any rectangle."""
    if {"centre", "circle"} <= {marking.name for marking in markings}:
        return True
    kinds = {marking.size.split("_")[0] for marking in markings}
    cross_lines = sum(marking.axis == 0 for marking in markings)
    shapes = len(markings) - cross_lines + any(marking.axis == ROUND for marking in markings)
    return len(kinds) >= 3 and cross_lines >= 2 and shapes >= 1 and cross_lines + shapes >= 4
