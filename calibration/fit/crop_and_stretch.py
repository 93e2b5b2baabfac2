"""Notices that a picture of part of a pitch has been stretched or cropped, and frees the fit to allow for it.

Either moves the point that the camera seems to stand over, and so every correction for a piece's height.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Floats
from calibration.camera_parameters import USUAL_FOCAL, WIDENING
from calibration.fit.goal_frames import posts_lean_as_expected
from calibration.fit.precision import PIECE_HEIGHT_MM
from calibration.fit.rough_fit import CROP_SIGMA
from calibration.fit.survey import Survey
from calibration.table import Hints

FREE_STRETCH_SIGMA = 0.15
LEAST_STRETCH, STRETCH_SIGMAS = 0.045, 2.3  # a slack cloth or a rolling shutter gives less
STRAIGHT_DOWN = np.radians(5)  # of tilt
USUAL_FOCALS = (0.55, 2.6)  # in half diagonals: from a phone's ultra-wide lens to twice its main one
SLIGHT_CROP_SIGMA = 0.1  # half diagonals: an eighth cut from one side moves the middle about this far
UNSEEN_CROP_PARALLAX = 0.05  # for a cut along the tilt, which changes only the lens that the lines seem to need


def allowing_for_a_stretch(survey: Survey, hints: Hints) -> Survey:
    """Refit with the stretch free, and keep that fit if the stretch is significant. A cropped, tilted view also looks
    stretched, so a photo whose goal posts disagree is marked as cropped too.
    """
    free = survey
    for _ in range(2):
        free = free.with_priors(replace(survey.priors, stretch=(0.0, FREE_STRETCH_SIGMA)))
    stretch, sigma = abs(free.fit.camera.widening), np.sqrt(free.fit.covariance[WIDENING, WIDENING])
    if stretch < max(LEAST_STRETCH, STRETCH_SIGMAS * sigma):
        return survey
    return _cropped(free) if hints.still and not _posts_agree(free) else free


def allowing_for_a_crop(survey: Survey, hints: Hints) -> Survey:
    """Mark a photo as possibly cropped if it is from straight above or fits an unlikely lens. From above, the lines
    look the same wherever the camera stands, so only the posts or a stated focal length rule a crop out.
    """
    camera = survey.fit.camera
    straight_down = camera.cos_tilt > np.cos(STRAIGHT_DOWN)
    odd_lens = not USUAL_FOCALS[0] < camera.focal_px / (np.hypot(*camera.size_px) / 2) < USUAL_FOCALS[1]
    unverified = hints.still and (straight_down or odd_lens) and not survey.priors.focal_px
    return _cropped(survey) if unverified and not _posts_agree(survey) else survey


def crop_error_mm(survey: Survey, places: Floats) -> float:
    """Return the sigma that cropping adds to the places of pieces.

    The lines cannot prove that a picture is whole, and a phone crops its videos to steady them. But a slight crop
    pulls a fit with a free principal point away from this one. So every picture gets a little, and more for the
    difference in parallax between the two fits.
    """
    camera = survey.fit.camera
    if survey.priors.crop_sigma:
        focal = min(camera.focal_px / (np.hypot(*camera.size_px) / 2), USUAL_FOCAL)  # a crop lengthens it
        return float(PIECE_HEIGHT_MM * survey.priors.crop_sigma / max(focal, 1.0))
    free = survey.with_priors(replace(survey.priors, crop_sigma=SLIGHT_CROP_SIGMA)).fit.camera
    apart = np.linalg.norm(free.parallax(free.to_cloth(camera.to_pixels(places))) - camera.parallax(places), axis=1)
    return PIECE_HEIGHT_MM * float(np.hypot(UNSEEN_CROP_PARALLAX, np.median(apart)))


def _posts_agree(survey: Survey) -> bool:
    goals = (end * survey.fit.plan.sizes["goal"] for end in (-1, 1))
    return any(posts_lean_as_expected(survey.picture, survey.fit.camera, x) for x in goals)


def _cropped(survey: Survey) -> Survey:
    """Widen the prior on the principal point. The camera stays as it is, since nothing says where else it stood."""
    return replace(survey, priors=replace(survey.priors, crop_sigma=CROP_SIGMA))
