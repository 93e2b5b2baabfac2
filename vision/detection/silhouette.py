"""Measures a still ball's radius by fitting a circle to its edge, in the picture's own pixels.

The outline network reads cells of 0.75 mm and gives the radius to about 2%, however close the view. That is too rough
for a ruler. The edge does better in a close view or on a plain ball, and its errors are largely different ones.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.search.ridges import Indices
from vision.detection.close_ups import Point, bearings
from vision.detection.sampling import sample
from vision.frame import Frame

SECTORS, RAYS_IN_SECTOR = 60, 4
OFFSETS_MM, STEP_MM = np.linspace(-3, 3, 121, retstep=True)  # along each ray, from the expected edge
FINEST_PIXEL_MM = 0.15  # a finer picture is smoothed to this, which averages its grain
SMOOTHING_PX = 0.6
LEAST_RISE, WEAKEST_SHARE = 5.0, 0.3  # of an edge: grey levels a pixel, and against the strongest in its sector
SHIFTS_MM = np.linspace(-1.2, 1.2, 13)  # tried for the centre and the radius
ON_CIRCLE_PX, ON_CIRCLE_MM = 0.4, 0.08
LEAST_SHARE = 0.5  # of the sectors, with an edge on the circle
# The radius's sigma, as found on generated pictures: parts of a pixel and of the residual, over a power of that share.
SIGMA_PX, SIGMA_OF_RESIDUAL, SHARE_POWER = 0.2, 0.6, 1.6

_ANGLES = np.linspace(0, 2 * np.pi, SECTORS * RAYS_IN_SECTOR, endpoint=False)
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# How far each sector's edge moves for a change in the circle: rightwards, downwards and in radius.
_JACOBIAN = np.column_stack([_RAYS.reshape(SECTORS, -1, 2).mean(axis=1), np.ones(SECTORS)])


def measure_radius(frame: Frame, camera: Camera, centre: Point, radius_mm: float) -> tuple[float, float] | None:
    """Refine a rough radius, and return it with its sigma. Return None if too little of the edge shows."""
    points = centre + (_RAYS[:, None] * (radius_mm + OFFSETS_MM)[:, None]) @ np.array(bearings(camera, centre))
    pixels = camera.to_pixels(points[..., :2], points[..., 2])
    pixel_mm = float(np.ptp(OFFSETS_MM) / np.linalg.norm(pixels[:, -1] - pixels[:, 0], axis=1).mean())
    colours = sample(frame, pixels.astype(np.float32), FINEST_PIXEL_MM / pixel_mm)
    profiles = colours.reshape(SECTORS, RAYS_IN_SECTOR, -1, 3).mean(axis=1)
    pixel_mm = max(pixel_mm, FINEST_PIXEL_MM)
    sectors, edges_mm = _edges(profiles, pixel_mm)
    circle, residuals, weights = _fit_circle(sectors, edges_mm, math.hypot(ON_CIRCLE_PX * pixel_mm, ON_CIRCLE_MM))
    share = min(float(weights.sum()) / SECTORS, 1.0)
    if share < LEAST_SHARE or not camera.shows(pixels).all():
        return None
    residual_mm = math.sqrt(np.average(residuals**2, weights=weights))
    sigma_mm = math.hypot(SIGMA_PX * pixel_mm, SIGMA_OF_RESIDUAL * residual_mm) / share**SHARE_POWER
    return radius_mm + float(circle[2]), sigma_mm


def _edges(profiles: Floats, pixel_mm: float) -> tuple[Indices, Floats]:
    """Return the sector and offset of each peak of colour gradient. A pattern or a shadow gives a sector several."""
    steps = pixel_mm / STEP_MM  # in a pixel
    kernel = (2 * round(3 * SMOOTHING_PX * steps) + 1, 1)
    smooth = cv2.GaussianBlur(profiles, kernel, SMOOTHING_PX * steps, borderType=cv2.BORDER_REPLICATE)
    rises = np.linalg.norm(np.gradient(smooth, axis=1), axis=2) * steps
    before, here, after = rises[:, :-2], rises[:, 1:-1], rises[:, 2:]
    strong = here > np.maximum(LEAST_RISE, WEAKEST_SHARE * rises.max(axis=1, keepdims=True))
    sectors, at = np.nonzero(strong & (here > before) & (here >= after))
    return sectors, OFFSETS_MM[at + 1]


def _fit_circle(sectors: Indices, edges_mm: Floats, scale_mm: float) -> tuple[Floats, Floats, Floats]:
    """Return the circle, residuals and weights, from a Hough vote that is refined with Tukey's biweight."""
    jacobian, circles = _JACOBIAN[sectors], np.stack(np.meshgrid(*[SHIFTS_MM] * 3), axis=-1).reshape(-1, 3)
    errors = (circles @ jacobian.T - edges_mm) / max(scale_mm, SHIFTS_MM[1] - SHIFTS_MM[0])
    circle = circles[np.argmax(np.exp(-(errors**2) / 2).sum(axis=1))]
    for _ in range(8):
        residuals = edges_mm - jacobian @ circle
        weights = np.maximum(1 - (residuals / (3 * scale_mm)) ** 2, 0) ** 2
        normal = (jacobian.T * weights) @ jacobian + 1e-3 * np.eye(3)
        circle = circle + np.linalg.solve(normal, jacobian.T @ (weights * residuals))
    return circle, residuals, weights
