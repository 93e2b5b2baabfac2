"""Measures how the cloth moved between two pictures, by optical flow, for when the lines in view are too few."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.search.ridges import Pixels

WORKING_PX = 480  # of the long side
MOST_CORNERS, LEAST_CORNERS = 90, 8
WINDOW_PX, LEVELS = 17, 4
AGREE_PX = 1.0  # working pixels, from the movement that most corners share
AGREEING = 0.4  # of the corners; the rest are on hands, or are grain


def matched_corners(before: Pixels, after: Pixels) -> tuple[Floats, Floats, float] | None:
    """Return corners matched by Lucas-Kanade flow and a RANSAC homography, and the size of a working pixel."""
    step = max(1.0, max(before.shape) / WORKING_PX)
    old, new = (
        cv2.resize(_halved(one, step), _size(one, step), interpolation=cv2.INTER_AREA) for one in (before, after)
    )
    corners: Any = cv2.goodFeaturesToTrack(old, MOST_CORNERS, 0.005, WORKING_PX / 24, blockSize=5)
    if corners is None or len(corners) < LEAST_CORNERS:
        return None
    no_initial_flow: Any = None  # OpenCV's stubs do not admit None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        old, new, corners, no_initial_flow, winSize=(WINDOW_PX,) * 2, maxLevel=LEVELS
    )
    starts, stops = (np.asarray(each, np.float64)[found[:, 0] > 0, 0] for each in (corners, moved))
    if len(starts) < LEAST_CORNERS:
        return None
    agreeing = np.ravel(cv2.findHomography(starts, stops, cv2.RANSAC, AGREE_PX, maxIters=200)[1]) > 0
    if agreeing.sum() < max(LEAST_CORNERS, AGREEING * len(corners)):
        return None
    ratios = np.divide(before.shape[::-1], _size(before, step))
    return (starts[agreeing] + 0.5) * ratios - 0.5, (stops[agreeing] + 0.5) * ratios - 0.5, step


def _size(picture: Pixels, step: float) -> tuple[int, int]:
    return round(picture.shape[1] / step), round(picture.shape[0] / step)


def _halved(picture: Pixels, step: float) -> cv2.typing.MatLike:
    """Halve a picture as often as the step allows, since that is far faster than other ratios."""
    small: cv2.typing.MatLike = picture
    while step >= 2:
        rows, columns = small.shape[:2]
        small, step = cv2.resize(small, (columns // 2, rows // 2), interpolation=cv2.INTER_AREA), step / 2
    return small
