"""Notices that a picture of part of a pitch has been stretched or cropped, and frees the fit to allow for it.

Either moves the point that the camera seems to stand over, and so every correction for a piece's height.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera_parameters import WIDENING
from calibration.fit.goal_frames import posts_lean_as_expected
from calibration.fit.rough_fit import CROP_SIGMA
from calibration.fit.survey import Survey
from calibration.table import Hints

FREE_STRETCH_SIGMA = 0.15
LEAST_STRETCH, STRETCH_SIGMAS = 0.045, 2.3  # a slack cloth or a rolling shutter gives less
STRAIGHT_DOWN = np.radians(5)  # of tilt
USUAL_FOCALS = (0.55, 2.6)  # in half diagonals: from a phone's ultra-wide lens to twice its main one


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


def _posts_agree(survey: Survey) -> bool:
    goals = (end * survey.fit.plan.sizes["goal"] for end in (-1, 1))
    return any(posts_lean_as_expected(survey.picture, survey.fit.camera, x) for x in goals)


def _cropped(survey: Survey) -> Survey:
    """Widen the prior on the principal point. The camera stays as it is, since nothing says where else it stood."""
    return replace(survey, priors=replace(survey.priors, crop_sigma=CROP_SIGMA))
