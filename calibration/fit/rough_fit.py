"""Fits a first camera and plan, to the whole pitch if it shows, and otherwise to whichever part does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.camera import Camera
from calibration.fit.initial import first_camera, first_plan, ridge_points, tapped_corners
from calibration.fit.least_squares import CameraFit, Priors, fit_camera_and_plan
from calibration.fit.line_width import USUAL_MM
from calibration.fit.partial import PRIORS, PartialFit, find_part, oriented
from calibration.plan import PLAN_LINES, LinePoints, Plan, PlanLine
from calibration.search.find import PitchSearch
from calibration.search.hypothesis import USUAL_ASPECT, PitchHypothesis
from calibration.search.ridges import Pixels
from calibration.table import Hints, NoPitchFound

ASSUMED_LENGTH_MM = 1200.0
ASPECT_SPREAD = 0.06  # of pitches' widths against their lengths
SHOOTING_SIGMA_MM = 4.0  # about a quarter of the length; it only steadies a fit that lacks a goal line
STRETCHED_SIGMA = 0.02  # of a stretch that the search found
CAMERA_ASPECTS, FULL_SCREEN = (1, 5 / 4, 4 / 3, 3 / 2, 16 / 10, 16 / 9), 2.0  # any longer fills a phone's screen
CROP_SIGMA = 0.5  # half diagonals: a part may be cut from anywhere in a picture
BLOCK_PX = 12  # encoders round a side to a multiple of 16
MOST_OF_A_PITCH = 4  # cross lines: with so many found, the picture is worth another search for the whole


@dataclass(frozen=True)
class RoughFit:
    """A fit that is good to a millimetre or two. It uses no hint but the length, so that the others can be checked."""

    grey: Pixels  # the picture in which the lines showed
    fit: CameraFit
    priors: Priors
    observed: dict[PlanLine, LinePoints]
    length_mm: float | None  # to the outer edges of the goal lines; None where the markings' usual sizes set the scale
    taps: dict[PlanLine, LinePoints] = field(default_factory=dict)  # corners that stand in for boundary lines
    partial: bool = False


def rough_fits(rgb: Pixels, luma: Pixels, hints: Hints, like: Camera | None = None) -> Iterator[RoughFit]:
    """Yield rough fits, the likeliest first, or raise NoPitchFound. The axes follow those of `like`, if it is given."""
    search = PitchSearch(rgb, luma, np.array(hints.corners_px, np.float64) if hints.corners_px else None)
    if hints.corners_px or search.found_in_first_pass():
        yield _of_whole(*search.best(), hints, like)
        return
    part = find_part(rgb, luma, hints.focal_px, like)
    small_part = part and sum(s.main and not s.axis and s.name in part.found for s in PLAN_LINES) < MOST_OF_A_PITCH
    if part and small_part:
        yield _of_part(part, hints)
    try:
        yield _of_whole(*search.best(), hints, like)
    except NoPitchFound:
        if part is None:
            raise
    if part and not small_part:
        yield _of_part(part, hints)


def _of_whole(hypothesis: PitchHypothesis, grey: Pixels, hints: Hints, like: Camera | None) -> RoughFit:
    length, width = (max(hints.pitch_mm), min(hints.pitch_mm)) if hints.pitch_mm else (ASSUMED_LENGTH_MM, None)
    plan = first_plan(hypothesis, length - USUAL_MM[0], width)
    camera = first_camera(hypothesis, plan, hints.focal_px)
    if like and oriented(camera, like) is not camera:
        hypothesis = PitchHypothesis(hypothesis.straight, np.diag([-1, -1, 1]) @ hypothesis.homography)
        plan, camera = first_plan(hypothesis, length - USUAL_MM[0], width), camera.turned()
    half_width = (width or length / USUAL_ASPECT) / 2
    sizes = {
        "goal": (plan.sizes["goal"], 0.01),
        "touch": (half_width, ASPECT_SPREAD * half_width),
        "shooting": (length / 4, SHOOTING_SIGMA_MM),
    }
    priors = Priors(sizes, slack=2.0, learns_slack=False)
    if camera.widening:
        priors = replace(priors, stretch=(camera.widening, STRETCHED_SIGMA))
    taps = tapped_corners(hypothesis, plan) if hints.corners_px else {}
    fit = fit_camera_and_plan(camera, plan, taps | ridge_points(hypothesis, plan, None, 7.0), priors, 8)
    fit = fit_camera_and_plan(
        fit.camera, fit.plan, taps | ridge_points(hypothesis, fit.plan, fit.camera, 4.0), priors, 4
    )
    return RoughFit(grey, fit, priors, ridge_points(hypothesis, fit.plan, fit.camera, 3.0), length, taps)


def _is_cropped(camera: Camera) -> bool:
    """Return whether no camera takes pictures of this shape. The principal point is then unknown."""
    short, long = sorted(camera.size_px)
    return all(abs(long / aspect - short) > BLOCK_PX for aspect in CAMERA_ASPECTS) and long / short < FULL_SCREEN


def _of_part(part: PartialFit, hints: Hints) -> RoughFit:
    camera, sizes, observed = part.hypothesis.camera, part.hypothesis.plan.sizes, part.support.observed
    length = max(hints.pitch_mm) if hints.pitch_mm else None
    priors = replace(PRIORS, crop_sigma=CROP_SIGMA * _is_cropped(camera))
    if length:
        priors = replace(priors, sizes_mm={"goal": ((length - USUAL_MM[0]) / 2, 0.01)})
    fit = fit_camera_and_plan(camera, Plan.nominal(sizes, part.support.seen), observed, priors, 8)
    return RoughFit(part.grey, fit, priors, observed, length, partial=True)
