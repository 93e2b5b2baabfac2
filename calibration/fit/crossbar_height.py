"""Estimates the camera's height from the parallax of the crossbars."""

from __future__ import annotations

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.profiles import LumaImage
from calibration.table import HeightEstimate
from rules.values.pitch import GOAL_HEIGHT_MM, GOAL_WIDTH_MM

BAR_MM = GOAL_HEIGHT_MM + 1.5  # to the middle of the crossbar: the posts' length may or may not include it
BAR_SIGMA = 0.03  # relative: goals differ
FOOT_SIGMA_MM = 1.0  # how far from the middle of the goal line the posts stand
CAMERA_HEIGHTS_MM = (250.0, 3200.0)
LEAST_LEAN_MM = 9.0  # nearer than this, the bar cannot be told from the goal line
FLANK_MM = 4.5  # just clear of a bar, which is at most 5 thick
LEAST_CONTRAST = 12.0  # grey levels
ENDS_AGREE = 0.12  # relative


def height_from_goals(picture: LumaImage, camera: Camera, goal_mm: float) -> HeightEstimate | None:
    """Estimate the camera's height. Parallax is a ratio of heights, so the pitch's size does not affect it."""
    bars = [bar for end in (-1, 1) if (bar := _find_bar(picture, camera, end * goal_mm))]
    if not bars:
        return None
    rises, leans = np.array(bars).T
    if np.ptp(np.log(rises)) > ENDS_AGREE + FOOT_SIGMA_MM * (2 / leans).sum():
        return None
    rise = float(np.average(rises, weights=leans**2))
    sigma = float(np.hypot(BAR_SIGMA, FOOT_SIGMA_MM / leans.mean())) * (1 if len(bars) == 2 else 2.5)
    return HeightEstimate(camera.height_mm * BAR_MM / rise, sigma, "goal posts")


def _find_bar(picture: LumaImage, camera: Camera, x: float) -> tuple[float, float] | None:
    """Return the height at which this camera puts the crossbar over a goal line, and its parallax in mm."""
    reach = x - camera.position_mm[0]
    shares = BAR_MM / np.array(CAMERA_HEIGHTS_MM[::-1])
    least, most = abs(reach) * shares / (1 - shares)
    leans = np.arange(max(least, LEAST_LEAN_MM), most, 0.25)
    if len(leans) < 20 or reach * x < 0:
        return None
    rises = camera.height_mm * leans / (abs(reach) + leans)

    def brightness(xs: Floats, ys: Floats, heights: Floats) -> Floats:
        xs, ys, heights = np.broadcast_arrays(xs, ys, heights)
        pixels = camera.to_pixels(np.stack([xs, ys], axis=-1), heights)
        return np.where(camera.shows(pixels), picture.at(pixels), 0)

    along = np.linspace(-0.45, 0.45, 29) * GOAL_WIDTH_MM
    outwards = np.sign(x) * np.array([-FLANK_MM, -1, 0, 1, FLANK_MM])[:, None, None]
    mouth, *bar, net = np.median(brightness(x + outwards, along, rises[:, None]), axis=2)
    middle = np.mean(bar, axis=0)
    # The mouth side is bare cloth; the net on the other side may be nearly as white as the bar.
    ridge = np.minimum(middle - mouth, 3 * (middle - net))
    strong = np.flatnonzero(ridge > max(LEAST_CONTRAST, 0.55 * ridge.max()))
    if not len(strong):
        return None
    first = strong[leans[strong] < leans[strong[0]] + FLANK_MM]
    best = round(float(np.average(first, weights=ridge[first])))

    # A barrier has no posts under it.
    up = rises[best] * np.linspace(0.25, 0.85, 9)
    aside = GOAL_WIDTH_MM / 2 + np.arange(-14, 20.0)
    for side in (-1, 1):
        post = np.median(brightness(np.array(x), side * aside[:, None], up), axis=1)
        if (post[5:-5] - np.maximum(post[:-10], post[10:])).max() < 0.15 * ridge[best]:
            return None
    return float(rises[best]), float(leans[best])
