"""Calibrates a table from one picture."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.camera_parameters import LOG_FOCAL
from calibration.fit.crop_and_stretch import allowing_for_a_crop, allowing_for_a_stretch, crop_error_mm
from calibration.fit.crossbar_height import height_from_goals
from calibration.fit.goal_frames import measure_goals
from calibration.fit.height import (
    CONTRADICTION_SIGMAS,
    FOCAL_SIGMA,
    INFORMATIVE_SIGMA,
    LEAST_SIGMA,
    at_height,
    contradicts,
    fuse_heights,
    given_height,
    independent_height,
)
from calibration.fit.painted import paint_map, painted_pitch, residual_px
from calibration.fit.precision import places_in_view, precision
from calibration.fit.rough_fit import ASSUMED_LENGTH_MM, rough_fits
from calibration.fit.survey import Survey, survey_lines
from calibration.fit.validation import validate
from calibration.fit.warnings import with_warnings
from calibration.search.ridges import Pixels
from calibration.table import HeightEstimate, Hints, NoPitchFound, Table

ASSUMED_SCALE_SIGMA = 0.08  # legal pitches run from 900 to 1400 mm, and most are near 1200
GIVEN_SCALE_SIGMA = 0.0005
GIVEN_WIDTH_SIGMA_MM = 0.15  # of the half width against the half length, on a taut cloth
WIDTH_TOLERANCE = 0.004  # a given width further than this from the picture's is not forced on it
FROM_ABOVE = np.radians(20)  # of tilt, at most
POSTS_NEEDED_SIGMA = 0.02  # a view that fixes the height better than this has nothing to learn from the goals
PART_POSTS_SIGMA = 0.11  # the same for part of a pitch, where only one goal shows
STRETCH_SIGMA = 0.0012  # of a cloth, one way against the other, beyond what the fit allows for
UNKNOWN_HEIGHT_SIGMA = 0.4
CROP_SIGMA = 0.15  # of a picture that still shows the whole pitch
PLACE_FLOOR_MM = 0.08
PART_FLOOR_SIGMA = 0.002  # of the scale: one end of a cloth is not stretched just as the whole is


def calibrate(rgb: Pixels, hints: Hints, like: Camera | None = None) -> Table:
    """Calibrate a table. Raise NoPitchFound, or ValueError for a picture or hints that make no sense.

    A pitch looks the same from both ends. With `like`, an earlier camera, the ends stay as they were in its picture.
    """
    _check(rgb, hints)
    luma = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    errors = []
    for rough in rough_fits(rgb, luma, hints, like):
        try:
            survey = survey_lines(rgb, rough)
            validate(survey, tapped=bool(hints.corners_px))
            table = _of_part(survey, hints) if rough.partial else _of_whole(survey, hints)
        except NoPitchFound as error:
            errors.append(error)
        else:
            goals = measure_goals(rgb, survey.picture, table.camera, table.pitch.goal_lines, table.height_sigma)
            return with_warnings(replace(table, pitch=replace(table.pitch, goals=goals)), hints)
    raise errors[0]


def _of_whole(survey: Survey, hints: Hints) -> Table:
    length, width = (max(hints.pitch_mm), min(hints.pitch_mm)) if hints.pitch_mm else (ASSUMED_LENGTH_MM, None)
    scale_sigma = ASSUMED_SCALE_SIGMA
    if width:
        survey, scale_sigma = _with_width(survey, width)
    survey, view = _with_lens(survey, hints.focal_px)
    from_above = survey.fit.camera.cos_tilt > np.cos(FROM_ABOVE)
    posts = _height_from_posts(survey, view) if from_above or view.sigma > POSTS_NEEDED_SIGMA else None
    if posts and from_above and contradicts(posts, view, scale_sigma / 2):
        # From above, the perspective is too slight to outweigh the goals: more likely the picture is cropped.
        cropped = replace(survey.priors, crop_sigma=CROP_SIGMA, focal_px=None)
        survey, view = _with_lens(survey.with_priors(cropped), None)
        if contradicts(posts, view, scale_sigma / 2) and view.sigma > POSTS_NEEDED_SIGMA:  # or the cloth is askew
            view = HeightEstimate(posts.mm, UNKNOWN_HEIGHT_SIGMA, "assumed")
    height = fuse_heights(view, posts, hints, scale_sigma)
    if outside := independent_height(view, posts, hints, scale_sigma):
        survey = survey.with_priors(
            replace(survey.priors, height_mm=(outside.mm, float(np.hypot(outside.sigma, scale_sigma))))
        )
    if not width or scale_sigma > GIVEN_SCALE_SIGMA:
        width = 2 * survey.fit.plan.sizes["touch"] + survey.line_mm
    places = spread_over(length, width)
    shown = survey.fit.camera.shows(survey.fit.camera.to_pixels(places))
    if not shown.any() or survey.fit.camera.height_mm < 100:
        raise NoPitchFound("no camera above a table could see the lines as they are")
    shape_sigma = precision(survey.fit, places[shown]).shape
    return Table(
        survey.fit.camera,
        painted_pitch(survey, float(length), float(width), max(scale_sigma, shape_sigma)),
        residual_px(survey),
        _place_sigma_mm(survey, places[shown]),
        height.sigma,
        height.source,
        "given" if hints.pitch_mm else "assumed",
        view_height=view,
        post_height=posts,
        paint=paint_map(survey),
    )


def _of_part(survey: Survey, hints: Hints) -> Table:
    """Finish calibrating part of a pitch. No line in view need be of known length, so the hints become priors."""
    survey, width_kept = allowing_for_a_stretch(survey, hints), False
    if hints.pitch_mm:
        survey, tolerance = _with_width(survey, min(hints.pitch_mm))
        width_kept = tolerance == GIVEN_SCALE_SIGMA
    source = "perspective"
    if hints.focal_px:
        gap = abs(np.log(hints.focal_px / survey.fit.camera.focal_px))
        if gap < CONTRADICTION_SIGMAS * np.hypot(np.sqrt(survey.fit.covariance[LOG_FOCAL, LOG_FOCAL]), FOCAL_SIGMA):
            survey = survey.with_priors(replace(survey.priors, focal_px=(hints.focal_px, FOCAL_SIGMA)))
            source = "focal length"
    given = given_height(hints)
    if given and contradicts(given, HeightEstimate(survey.fit.camera.height_mm, survey.fit.height_sigma, source)):
        given = None
    if given:
        survey = survey.with_priors(replace(survey.priors, height_mm=(given.mm, given.sigma)))
    posts = None
    if survey.fit.height_sigma > PART_POSTS_SIGMA:
        posts = height_from_goals(survey.picture, survey.fit.camera, survey.fit.plan.sizes["goal"])
    if posts and not contradicts(posts, HeightEstimate(survey.fit.camera.height_mm, survey.fit.height_sigma, source)):
        survey, source = survey.with_priors(replace(survey.priors, height_mm=(posts.mm, posts.sigma))), posts.source
    survey = allowing_for_a_crop(survey, hints)
    fit = survey.fit
    length, width = (2 * fit.plan.sizes[size] + survey.line_mm for size in ("goal", "touch"))
    if hints.pitch_mm:
        length, width = max(hints.pitch_mm), min(hints.pitch_mm) if width_kept else width
    places = places_in_view(fit.camera, length, width)
    if len(places) < 6 or fit.camera.height_mm < 100:
        raise NoPitchFound("no camera above a table could see the lines as they are")
    sigmas = precision(fit, places)
    source = "assumed" if sigmas.height > INFORMATIVE_SIGMA else source
    scale_sigma = sigmas.scale if hints.pitch_mm or given else max(sigmas.scale, ASSUMED_SCALE_SIGMA)
    return Table(
        fit.camera,
        painted_pitch(
            survey, float(length), float(width), float(np.linalg.norm([scale_sigma, sigmas.shape, PART_FLOOR_SIGMA]))
        ),
        residual_px(survey),
        float(np.linalg.norm([sigmas.place_mm, crop_error_mm(survey, places), PLACE_FLOOR_MM])),
        float(np.hypot(fit.height_sigma, LEAST_SIGMA)),
        "given" if given else source,
        "given" if hints.pitch_mm else "markings",
        view_height=HeightEstimate(fit.camera.height_mm, float(np.hypot(sigmas.height, LEAST_SIGMA)), source),
        partial=True,
        maybe_cropped=bool(survey.priors.crop_sigma),
        shape_sigma=sigmas.shape,
        paint=paint_map(survey),
    )


def spread_over(length_mm: float, width_mm: float) -> Floats:
    """Return a grid of places over a pitch."""
    grid = np.meshgrid(np.linspace(-0.5, 0.5, 9) * length_mm, np.linspace(-0.5, 0.5, 7) * width_mm)
    return np.asarray(np.stack(grid, axis=-1).reshape(-1, 2), np.float64)


def _place_sigma_mm(survey: Survey, places: Floats) -> float:
    """Return the sigma of places, from the camera's covariance and the width of the lines that bound the pitch."""
    from_camera = np.sqrt((survey.fit.place_errors_mm(places) ** 2).sum(axis=0).mean())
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
    """Hold the pitch to a given width, unless the picture rules it out. Either size may then be the wrong one."""
    half = (width_mm - survey.line_mm) / 2
    gap = abs(survey.fit.plan.sizes["touch"] - half)
    if gap > max(WIDTH_TOLERANCE * half, CONTRADICTION_SIGMAS * survey.fit.size_sigma_mm("touch")):
        return survey, gap / half / 2
    sizes = survey.priors.sizes_mm | {"touch": (half, GIVEN_WIDTH_SIGMA_MM * max(1.0, 2 * survey.fit.slack))}
    return survey.with_priors(replace(survey.priors, sizes_mm=sizes)), GIVEN_SCALE_SIGMA


def _with_lens(survey: Survey, focal_px: float | None) -> tuple[Survey, HeightEstimate]:
    """Refit with a stated focal length, unless the perspective rules it out, as after a crop or a zoom."""
    fit = survey.fit
    # A slight tilt foreshortens the cloth no more than a slight stretch does, and then tells nothing of the height.
    stretched = STRETCH_SIGMA / max(1 - fit.camera.cos_tilt**2, 1e-6)
    sigma = max(fit.height_sigma, min(float(np.hypot(fit.height_sigma, stretched)), UNKNOWN_HEIGHT_SIGMA))
    source = "perspective" if sigma < INFORMATIVE_SIGMA else "assumed"
    tolerance = CONTRADICTION_SIGMAS * np.hypot(sigma, FOCAL_SIGMA)
    if focal_px and abs(np.log(focal_px / fit.camera.focal_px)) < tolerance:
        survey, source = survey.with_priors(replace(survey.priors, focal_px=(focal_px, FOCAL_SIGMA))), "focal length"
        sigma = survey.fit.height_sigma
    return survey, HeightEstimate(survey.fit.camera.height_mm, float(np.hypot(sigma, LEAST_SIGMA)), source)


def _height_from_posts(survey: Survey, view: HeightEstimate) -> HeightEstimate | None:
    """Estimate the height from the goals, in two passes, since the camera's position depends on its height."""
    camera, sizes = survey.fit.camera, survey.fit.plan.sizes
    first = height_from_goals(survey.picture, camera, sizes["goal"])
    if first is None or view.sigma < INFORMATIVE_SIGMA / 2:
        return first
    camera = at_height(camera, spread_over(2 * sizes["goal"], 2 * sizes["touch"]), first.mm)
    return height_from_goals(survey.picture, camera, sizes["goal"])
