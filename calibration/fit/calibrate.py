"""One picture to a calibrated table."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.fit.goals import height_from_goals
from calibration.fit.height import (
    CONTRADICTION_SIGMAS,
    FOCAL_SIGMA,
    LEAST_SIGMA,
    TELLING_SIGMA,
    at_height,
    contradicts,
    outside_height,
    weigh,
)
from calibration.fit.painted import painted_pitch, residual_px
from calibration.fit.survey import Survey, survey_lines
from calibration.fit.vetting import vet
from calibration.fit.warnings import remarks
from calibration.search.find import find_pitch
from calibration.search.ridges import Pixels
from calibration.table import Height, Hints, NoPitchFound, Table

ASSUMED_LENGTH_MM = 1200.0
ASSUMED_SCALE_SIGMA = 0.08  # legal pitches run from 900 to 1400 mm, and most are near 1200
GIVEN_SCALE_SIGMA = 0.0005
GIVEN_WIDTH_SIGMA_MM = 0.15  # of the half width against the half length, on a taut cloth
WIDTH_TOLERANCE = 0.004  # a given width further than this from the picture's is not forced on it
FROM_ABOVE = np.radians(20)  # of tilt, at most
POSTS_NEEDED_SIGMA = 0.02  # a view that fixes the height better than this has nothing to learn from the goals
STRETCH_SIGMA = 0.0012  # of a cloth, one way against the other, beyond what the fit allows for
UNKNOWN_HEIGHT_SIGMA = 0.4
PLACE_FLOOR_MM = 0.08


def calibrate(rgb: Pixels, hints: Hints) -> Table:
    """Raises NoPitchFound, or ValueError for a picture or hints that make no sense."""
    _check(rgb, hints)
    luma = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    corners = np.array(hints.corners_px, np.float64) if hints.corners_px else None
    length, width = (max(hints.pitch_mm), min(hints.pitch_mm)) if hints.pitch_mm else (ASSUMED_LENGTH_MM, None)
    survey = survey_lines(
        rgb, luma, find_pitch(rgb, luma, corners), (length, width), hints.focal_px, corners is not None
    )
    vet(survey, tapped=corners is not None)
    scale_sigma = ASSUMED_SCALE_SIGMA
    if width:
        survey, scale_sigma = _with_width(survey, width)
    survey, view = _with_lens(survey, hints.focal_px)
    from_above = -survey.fit.camera.axes[2, 2] > np.cos(FROM_ABOVE)
    posts = _sight_goals(survey, view) if from_above or view.sigma > POSTS_NEEDED_SIGMA else None
    if posts and from_above and contradicts(posts, view, scale_sigma / 2):
        # From above, the perspective is too slight to outweigh the goals: more likely the picture is cropped.
        survey, view = _with_lens(survey.with_priors(replace(survey.priors, cropped=True, focal_px=None)), None)
        if contradicts(posts, view, scale_sigma / 2) and view.sigma > POSTS_NEEDED_SIGMA:  # or the cloth is askew
            view = Height(posts.mm, UNKNOWN_HEIGHT_SIGMA, "assumed")
    height = weigh(view, posts, hints, scale_sigma)
    if outside := outside_height(view, posts, hints, scale_sigma):
        survey = survey.with_priors(
            replace(survey.priors, height_mm=(outside.mm, float(np.hypot(outside.sigma, scale_sigma))))
        )
    if not width or scale_sigma > GIVEN_SCALE_SIGMA:
        width = 2 * survey.fit.plan.sizes["touch"] + survey.line_mm
    places = spread_over(length, width)
    shown = survey.fit.camera.shows(survey.fit.camera.to_pixels(places))
    if not shown.any() or survey.fit.camera.position_mm[2] < 100:
        raise NoPitchFound("no camera above a table could see the lines as they are")
    table = Table(
        survey.fit.camera,
        painted_pitch(survey, float(length), float(width), scale_sigma),
        residual_px(survey),
        _place_sigma_mm(survey, places[shown]),
        height.sigma,
        height.source,
        "given" if hints.pitch_mm else "assumed",
        view_height=view,
        post_height=posts,
    )
    return replace(table, warnings=remarks(table, hints))


def spread_over(length_mm: float, width_mm: float) -> Floats:
    """A grid of places over a pitch."""
    grid = np.meshgrid(np.linspace(-0.5, 0.5, 9) * length_mm, np.linspace(-0.5, 0.5, 7) * width_mm)
    return np.asarray(np.stack(grid, axis=-1).reshape(-1, 2), np.float64)


def _place_sigma_mm(survey: Survey, places: Floats) -> float:
    """A pitch is sized by its lines' outer edges, so doubt about their width stretches it."""
    from_camera = np.sqrt((survey.fit.place_sigmas_mm(places) ** 2).mean())
    return float(np.linalg.norm([from_camera, survey.line_sigma_mm / 2 / np.sqrt(3), PLACE_FLOOR_MM]))


def _check(rgb: Pixels, hints: Hints) -> None:
    if rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.dtype != np.uint8 or not rgb.size:
        raise ValueError(f"a picture must be rows by columns by 3 bytes, not {rgb.shape} of {rgb.dtype}")
    sizes = (*(hints.pitch_mm or ()), hints.camera_height_mm, hints.focal_px)
    if not all(size is None or 0 < size < np.inf for size in sizes):
        raise ValueError("the pitch's size, the camera's height and the focal length must be positive")
    if hints.corners_px and (np.shape(hints.corners_px) != (4, 2) or not np.isfinite(hints.corners_px).all()):
        raise ValueError("the corners must be four pairs of numbers")


def _with_width(survey: Survey, width_mm: float) -> tuple[Survey, float]:
    """Holds the pitch to a given width, unless the picture rules it out. Either size may then be the wrong one."""
    half = (width_mm - survey.line_mm) / 2
    gap = abs(survey.fit.plan.sizes["touch"] - half)
    if gap > max(WIDTH_TOLERANCE * half, CONTRADICTION_SIGMAS * survey.fit.size_sigma_mm("touch")):
        return survey, gap / half / 2
    sizes = survey.priors.sizes_mm | {"touch": (half, GIVEN_WIDTH_SIGMA_MM * max(1.0, 2 * survey.fit.slack))}
    return survey.with_priors(replace(survey.priors, sizes_mm=sizes)), GIVEN_SCALE_SIGMA


def _with_lens(survey: Survey, focal_px: float | None) -> tuple[Survey, Height]:
    """Takes in a stated focal length, unless the perspective rules it out, as after a crop or a zoom."""
    fit = survey.fit
    # A slight tilt foreshortens the cloth no more than a slight stretch does, and then tells nothing of the height.
    stretched = STRETCH_SIGMA / max(1 - fit.camera.axes[2, 2] ** 2, 1e-6)
    sigma = max(fit.height_sigma, min(float(np.hypot(fit.height_sigma, stretched)), UNKNOWN_HEIGHT_SIGMA))
    source = "perspective" if sigma < TELLING_SIGMA else "assumed"
    doubt = CONTRADICTION_SIGMAS * np.hypot(sigma, FOCAL_SIGMA)
    if focal_px and abs(np.log(focal_px / fit.camera.focal_px)) < doubt:
        survey, source = survey.with_priors(replace(survey.priors, focal_px=(focal_px, FOCAL_SIGMA))), "focal length"
        sigma = survey.fit.height_sigma
    return survey, Height(survey.fit.camera.position_mm[2], float(np.hypot(sigma, LEAST_SIGMA)), source)


def _sight_goals(survey: Survey, view: Height) -> Height | None:
    """Looks twice, as where the camera stands depends a little on the height that it is thought to have."""
    camera, sizes = survey.fit.camera, survey.fit.plan.sizes
    first = height_from_goals(survey.picture, camera, sizes["goal"])
    if first is None or view.sigma < TELLING_SIGMA / 2:
        return first
    camera = at_height(camera, spread_over(2 * sizes["goal"], 2 * sizes["touch"]), first.mm)
    return height_from_goals(survey.picture, camera, sizes["goal"])
