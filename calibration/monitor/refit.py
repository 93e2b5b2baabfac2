"""Finds a camera again after it was lost. The pitch, its map and its ends stay as they were."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.fit.rough_fit import rough_fits
from calibration.monitor.pose_filter import HAND_RATES, Pose, PoseFilter
from calibration.search.ridges import Pixels
from calibration.table import Hints, NoPitchFound, Table

ROUGH_S = 0.3  # a search leaves the pose about as unsure as a hand does in this time
AGREE = 0.02  # of each size, or a few millimetres: with more between them, it is another pitch


def refit(table: Table, rgb: Pixels, luma: Pixels) -> Pose:
    """Search the picture afresh. Raise NoPitchFound where the pitch is hidden, or is not the one in the map."""
    old, pitch = table.camera, table.pitch
    if luma.shape[::-1] != old.size_px:
        raise NoPitchFound("the picture's size has changed since it was calibrated")
    rough = next(rough_fits(rgb, luma, Hints((pitch.length_mm, pitch.width_mm)), like=old))
    found, sizes = rough.fit.camera, rough.fit.plan.sizes
    shared = sorted({s.size for s in rough.observed if s.sign} & {s.size for s in table.paint.traces if s.sign})
    if not shared:
        raise NoPitchFound("none of the markings in view has been seen before")
    mapped, now = (np.array([each[size] for size in shared]) for each in (table.paint.sizes, sizes))
    if not rough.partial and np.abs(mapped - now).max() > AGREE * mapped.max():
        raise NoPitchFound("the lines no longer fit this pitch; calibrate again")
    camera = replace(old, focal_px=found.focal_px).posed(
        found.axes, np.multiply(found.position_mm, mapped @ now / (now @ now))
    )
    pose: Pose | None = Pose(camera, np.zeros(0))
    for _ in range(3):
        pose = pose and PoseFilter(old).corrected(
            Pose(pose.camera, np.diag((HAND_RATES * ROUGH_S) ** 2)), table.paint, luma
        )
    if pose is None:
        raise NoPitchFound("the lines no longer fit this pitch; calibrate again")
    return pose
