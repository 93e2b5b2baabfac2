"""Follows a camera that shakes, pans and zooms, by a Kalman filter on its pose.

The painted lines correct the pose against the map. Optical flow predicts it, when they are too few or have moved far.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.camera import Camera, Floats
from calibration.monitor.optical_flow import matched_corners
from calibration.monitor.probes import Probes, choose_probes
from calibration.paint import PaintMap
from calibration.search.ridges import Flags, Pixels

# A change of pose: a turn about the camera's own axes, a move in mm, then the lens.
TURN, MOVE, LOG_FOCAL, STRETCH = slice(0, 3), slice(3, 6), 6, slice(7, 9)
LENS, POSE_PARAMETERS = slice(6, 9), 9
HAND_RATES = np.array([1.5] * 3 + [400.0] * 3 + [0.8, 0.3, 0.3])  # one sigma of each, a second
LENS_SIGMAS = np.array([0.004, 0.002, 0.002])  # about the calibrated lens; heavy-tailed, as it may zoom
INTERVALS_S = (1 / 60, 0.3)

MOST_PROBES = 160
HALF_PROFILE = 4  # samples on each side of a line, each a third of its width or a pixel
ALONG_PX = np.array([-2.0, 0.0, 2.0])
# Each round's reach in samples, and the residuals in samples at which its steps begin to doubt a probe.
ROUNDS = ((12, (6.0, 2.0, 1.0)), (2, (0.7,)))
LEAST_CONTRAST = 4.0  # grey levels
LEAST_CORRELATION = 0.7  # the correlation of a profile with that of a bright line
ON_LINE = 0.9  # samples
PROBE_SIGMA = 0.5  # samples; generous, as neighbours share the map's errors
AGREEING, SHOWING, LEAST_PROBES = 0.65, 0.25, 10  # of the probes that found a line; of all; and as a count
CORNER_HEIGHT_MM, CORNER_SIGMA_PX = 3.0, 1.0  # corners are on paint or on bases; in the flow's working pixels
FIXED_PX = 0.5  # a pose that the lines alone fix as well as this needs no flow
LOST_MM = 3.0

_GAUSSIAN = np.exp(-((np.arange(-HALF_PROFILE, HALF_PROFILE + 1) / 1.4) ** 2) / 2)
_GAUSSIAN = (_GAUSSIAN - _GAUSSIAN.mean()) / np.linalg.norm(_GAUSSIAN - _GAUSSIAN.mean())


@dataclass(frozen=True)
class Pose:
    camera: Camera
    covariance: Floats
    zoom_sigma: float = 0.0  # of the focal length's logarithm, by this picture's lines alone

    @classmethod
    def exactly(cls, camera: Camera) -> Pose:
        return cls(camera, np.zeros((POSE_PARAMETERS, POSE_PARAMETERS)))

    def sigmas_px(self, places: Floats) -> Floats:
        jacobian = pose_jacobian(self.camera, places)
        return np.asarray(np.sqrt(((jacobian @ self.covariance) * jacobian).sum(axis=(1, 2)) / 2))

    def sigma_mm(self, places: Floats) -> float:
        """Return the median sigma that the pose's uncertainty gives some places."""
        return float(np.median(self.sigmas_px(places) / self.camera.px_per_mm(places)))


def pose_jacobian(camera: Camera, places: Floats, height_mm: float = 0.0) -> Floats:
    """Return the Jacobian (places, 2, parameters) of the pixels of places by the pose, ignoring lens distortion."""
    seen = np.subtract(np.column_stack([places, np.full(len(places), height_mm)]), camera.position_mm) @ camera.axes.T
    depth = np.maximum(seen[:, 2:], 1.0)
    flat = seen[:, :2] / depth
    (x, y), jacobian = flat.T, np.zeros((len(places), 2, POSE_PARAMETERS))
    jacobian[:, 0, TURN] = np.column_stack([-x * y, 1 + x * x, -y])
    jacobian[:, 1, TURN] = np.column_stack([-1 - y * y, x * y, x])
    jacobian[:, :, MOVE] = (flat[:, :, None] * camera.axes[2] - camera.axes[:2]) / depth[:, None]
    jacobian[:, :, LOG_FOCAL], jacobian[:, 0, STRETCH] = flat, flat
    return jacobian * camera.focal_px


def _perturbed(camera: Camera, change: Floats) -> Camera:
    posed = camera.posed(cv2.Rodrigues(change[TURN].copy())[0] @ camera.axes, camera.position_mm + change[MOVE])
    wider, shear = (camera.stretch + change[STRETCH]).tolist()
    return replace(posed, focal_px=camera.focal_px * float(np.exp(change[LOG_FOCAL])), stretch=(wider, shear))


def _inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), np.float64)


class PoseFilter:
    """An iterated extended Kalman filter on the camera's pose. `lens` is the camera as it was calibrated."""

    def __init__(self, lens: Camera) -> None:
        self._lens = lens

    def follow(self, pose: Pose, paint: PaintMap, before: Pixels, luma: Pixels, interval_s: float) -> Pose | None:
        """Return the pose in `luma`, given the one in the picture `before`, or None if the lines are not found."""
        process_noise = np.diag((HAND_RATES * np.clip(interval_s, *INTERVALS_S)) ** 2)
        places = pose.camera.to_cloth(np.multiply(pose.camera.size_px, [(0.2, 0.2), (0.8, 0.2), (0.5, 0.8)]))
        by_lines = self.corrected(replace(pose, covariance=pose.covariance + process_noise), paint, luma)
        if by_lines and by_lines.sigmas_px(places).max() < FIXED_PX:
            return by_lines
        predicted = self._by_flow(pose, process_noise, before, luma)
        found = by_lines if predicted is None else self.corrected(predicted, paint, luma) or by_lines
        if (
            found is None
            and predicted
            and len(choose_probes(paint, predicted.camera, MOST_PROBES).places) < LEAST_PROBES
        ):
            found = predicted  # over bare cloth
        return found if found and found.sigma_mm(places) < LOST_MM else None

    def _by_flow(self, pose: Pose, process_noise: Floats, before: Pixels, luma: Pixels) -> Pose | None:
        matches = matched_corners(before, luma)
        if matches is None:
            return None
        starts, stops, pixel_px = matches
        places, camera = pose.camera.to_cloth(starts, CORNER_HEIGHT_MM), pose.camera
        information, total = _inverse(process_noise), np.zeros(POSE_PARAMETERS)
        for _ in range(3):
            jacobian = pose_jacobian(camera, places, CORNER_HEIGHT_MM).reshape(-1, POSE_PARAMETERS)
            residuals = (stops - camera.to_pixels(places, CORNER_HEIGHT_MM)).ravel()
            weights = np.full(len(residuals), (CORNER_SIGMA_PX * pixel_px) ** -2)
            change, covariance = self._step(camera, jacobian, residuals, weights, information, total)
            camera, total = _perturbed(camera, change), total + change
        return Pose(camera, pose.covariance + covariance)

    def corrected(self, pose: Pose, paint: PaintMap, luma: Pixels) -> Pose | None:
        """Update a predicted pose, good to several line widths, from the painted lines. None if too few agree."""
        camera, information, total = pose.camera, _inverse(pose.covariance), np.zeros(POSE_PARAMETERS)
        probes = choose_probes(paint, camera, MOST_PROBES)
        if len(probes.places) < LEAST_PROBES:
            return None
        steps = probes.normals_px * np.maximum(1, probes.widths_px / 3)[:, None]
        per_sample = steps / (steps**2).sum(axis=1, keepdims=True)
        for reach, loss_scales in ROUNDS:
            shifts, found = _find_paint(luma, camera.to_pixels(probes.places), probes, steps, reach)
            jacobian = np.einsum("nx,nxp->np", per_sample, pose_jacobian(camera, probes.places))
            residuals = np.zeros(len(shifts)) if reach == ROUNDS[0][0] else shifts
            for loss_scale in (np.inf, *loss_scales):
                weights = found / (1 + (residuals / loss_scale) ** 2) / PROBE_SIGMA**2
                change, covariance = self._step(camera, jacobian, shifts, weights, information, total)
                residuals = shifts - jacobian @ change
            camera, total = _perturbed(camera, change), total + change
        on = (found & (np.abs(residuals) < ON_LINE)).sum()
        if on < max(LEAST_PROBES, AGREEING * found.sum(), SHOWING * len(found)):
            return None
        alone = np.linalg.inv((jacobian.T * weights) @ jacobian + np.diag(HAND_RATES**-2))
        return Pose(camera, covariance, float(np.sqrt(alone[LOG_FOCAL, LOG_FOCAL])))

    def _step(
        self, camera: Camera, jacobian: Floats, residuals: Floats, weights: Floats, information: Floats, so_far: Floats
    ) -> tuple[Floats, Floats]:
        """Return a Gauss-Newton step and its covariance. The prior has this `information`, and lies `so_far` back."""
        off_lens = np.array(
            [np.log(camera.focal_px / self._lens.focal_px), *np.subtract(camera.stretch, self._lens.stretch)]
        )
        lens_weights = np.zeros(POSE_PARAMETERS)
        lens_weights[LENS] = 1 / (LENS_SIGMAS**2 + off_lens**2)
        gradient = jacobian.T @ (weights * residuals) - information @ so_far
        gradient[LENS] -= lens_weights[LENS] * off_lens
        covariance = np.linalg.inv((jacobian.T * weights) @ jacobian + information + np.diag(lens_weights))
        return np.asarray(covariance @ gradient), np.asarray(covariance, np.float64)


def _find_paint(luma: Pixels, pixels: Floats, probes: Probes, steps: Floats, reach: int) -> tuple[Floats, Flags]:
    """Return how many samples each probe's line lies from `pixels`, and whether it shows."""
    rows = pixels[:, None] + ALONG_PX[:, None] * (probes.normals_px[:, ::-1] * (-1, 1))[:, None]
    across = np.arange(-reach - HALF_PROFILE, reach + HALF_PROFILE + 1, dtype=np.float32)
    x, y = (
        rows[:, :, axis, None].astype(np.float32) + across * steps[:, None, axis, None].astype(np.float32)
        for axis in (0, 1)
    )
    flat = (len(pixels), -1)
    read = cv2.remap(luma, x.reshape(flat), y.reshape(flat), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    windows = sliding_window_view(read.reshape(x.shape).mean(axis=1), len(_GAUSSIAN), axis=1)
    heights = windows @ _GAUSSIAN
    spreads = np.einsum("nsk,nsk->ns", windows, windows) - windows.sum(axis=2) ** 2 / len(_GAUSSIAN)
    similarity = heights / np.sqrt(np.maximum(spreads, 0) + LEAST_CONTRAST**2)
    best = 1 + np.where(similarity > LEAST_CORRELATION, heights, -1)[:, 1:-1].argmax(axis=1)
    left, peak, right = (heights[np.arange(len(best)), best + k] for k in (-1, 0, 1))
    fraction = np.clip((right - left) / (2 * np.maximum(2 * peak - left - right, 1e-6)), -1, 1)
    return best - reach + fraction, similarity[np.arange(len(best)), best] > LEAST_CORRELATION
