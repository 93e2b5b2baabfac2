"""Recognises a frame that is the one before it again, as in a video that was padded to a higher rate."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from calibration import Camera
from vision.frame import Frame
from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.detection import AIM_HEIGHTS_MM

P = PARAMETERS.scheduling

PATCH_PX, ROW_STEP = 16, 6


def repeats(frame: Frame, before: Frame, camera: Camera, tracks: Sequence[Track]) -> bool:
    """Return whether the fastest piece, and the picture as a whole, are as they were. With nothing moving, False."""
    fast = [track for track in tracks if track.seen and (track.speed > P.repeat_mm_s or track.last.smeared)]
    if not fast or frame.t - before.t >= P.repeat_s or frame.y.shape != before.y.shape:
        return False
    fastest = max(fast, key=lambda track: track.speed)
    x, y = map(round, camera.pixel_of(*fastest.expected(before.t), AIM_HEIGHTS_MM[fastest.kind]))
    near = tuple(slice(max(at - PATCH_PX, 0), max(at + PATCH_PX, 0)) for at in (y, x))
    if not (patch := before.y[near]).size:
        return False
    # A dim piece changes the picture by no more than its own contrast.
    if cv2.norm(frame.y[near], patch, cv2.NORM_INF) >= min(P.repeat_levels, np.ptp(patch) / 2):
        return False
    changed = cv2.absdiff(frame.y[::ROW_STEP], before.y[::ROW_STEP]) >= P.repeat_levels
    return bool(np.count_nonzero(changed) <= P.repeat_outliers * changed.size)
