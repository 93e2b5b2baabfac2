"""Fits the camera and the plan to observed line points, by robust Gauss-Newton least squares with priors."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from calibration.camera import Camera, Floats
from calibration.camera_parameters import (
    ANCHOR_OFFSET,
    CAMERA_PARAMETERS,
    DISTORTION,
    FOCAL_SPREAD,
    K1,
    LOG_FOCAL,
    LOG_SCALE,
    OFF_CENTRE,
    ROTATION,
    STRETCH,
    USUAL_FOCAL,
    CameraParameters,
)
from calibration.plan import ROUND, SIZES, LinearPrior, LinePoints, Plan, PlanLine
from calibration.search.ridges import Indices

DISTORTION_SIGMA = 0.2
K2_SIGMA, K2_SHARE = 0.006, 0.4  # k2 at the corner: a floor, and a share of k1, since mild lenses are simple
OFF_CENTRE_SIGMA = 0.008  # half diagonals; heavy-tailed, as a picture may be cropped
OUTLIER_SIGMAS = 2.5  # a point this far off counts half
SLACK_RANGE = (0.25, 6.0)
STUDENT_DOF = 3.0  # degrees of freedom of the heavy-tailed priors


@dataclass(frozen=True)
class Priors:
    """What is known before the fit. A pair is a mean and its sigma; the camera's sigmas are relative."""

    sizes_mm: dict[str, tuple[float, float]] = field(default_factory=dict)
    linear: tuple[LinearPrior, ...] = ()  # heavy-tailed, as a cloth may break the rules
    distortion_sigma: float = DISTORTION_SIGMA
    focal_px: tuple[float, float] | None = None
    height_mm: tuple[float, float] | None = None
    slack: float = 1.0  # times the deviations of a well-laid cloth
    learns_slack: bool = True
    crop_sigma: float = 0.0  # in half diagonals: how far a crop may have moved the lens's axis from the middle
    stretch: tuple[float, float] = (0.0, 1e-6)  # how much too wide the picture is
    shear_sigma: float = 1e-6


@dataclass(frozen=True)
class CameraFit:
    camera: Camera
    plan: Plan
    parameters: CameraParameters
    covariance: Floats  # of the camera's parameters, then the sizes
    height_sigma: float
    slack: float  # what the deviations found say that it should be

    def size_sigma_mm(self, size: str) -> float:
        at = CAMERA_PARAMETERS + SIZES.index(size)
        return float(np.sqrt(self.covariance[at, at]))

    def _error_modes(self) -> Floats:
        """Return the principal axes (parameters, modes) of the camera's covariance, each scaled to one sigma."""
        variances, eigenvectors = np.linalg.eigh(self.covariance[:CAMERA_PARAMETERS, :CAMERA_PARAMETERS])
        return np.asarray(eigenvectors * np.sqrt(np.maximum(variances, 0)))

    def place_errors_mm(self, places: Floats, height_mm: float = 0.0) -> Floats:
        """Return how far each error mode moves some places (modes, places, 2)."""
        state, pixels = self.parameters.state(self.camera), self.camera.to_pixels(places, height_mm)
        jacobian = self.parameters.place_jacobian(state, pixels, height_mm)[1]
        return np.asarray(np.einsum("iw,inx->wnx", self._error_modes(), jacobian))

    def log_height_errors(self) -> Floats:
        return np.asarray(self.parameters.log_height(self.parameters.state(self.camera))[1] @ self._error_modes())


def fit_camera_and_plan(
    camera: Camera, plan: Plan, observed: dict[PlanLine, LinePoints], priors: Priors, steps: int
) -> CameraFit:
    """Take Gauss-Newton steps from a camera and plan that are roughly right."""
    pixels = np.vstack([np.zeros((0, 2)), *(line_points.pixels for line_points in observed.values())])
    parameters, markings = CameraParameters.around(camera, camera.to_cloth(pixels)), list(plan.deviations)
    mode_sigmas = np.concatenate([marking.mode_sigmas_mm for marking in markings])
    first = CAMERA_PARAMETERS + len(SIZES)
    edges = first + np.cumsum([0] + [len(plan.deviations[marking]) for marking in markings])
    columns = {marking: slice(edges[at], edges[at + 1]) for at, marking in enumerate(markings)}
    state = np.concatenate([parameters.state(camera), [plan.sizes[size] for size in SIZES], *plan.deviations.values()])
    start = state.copy()
    # Boundary lines may shift together but not apart: that would be another size of pitch.
    gauge = np.zeros((2, len(state)))
    for marking in markings:
        if marking.size in ("goal", "touch"):
            gauge[marking.axis, columns[marking].start] = marking.sign / 0.01
    slack = priors.slack
    slacks = np.concatenate([np.full(len(plan.deviations[s]), 1.0 if s.is_free else slack) for s in markings])
    for step in range(steps):
        residuals, jacobian = _residuals(state, parameters, plan, observed, columns)
        # A rough start makes every point look like an outlier, so the loss's scale follows the typical residual.
        loss_scale = OUTLIER_SIGMAS * max(1.0, 1.5 * float(np.median(np.abs(residuals))) if len(residuals) else 1.0)
        weights = 1 / (1 + (residuals / loss_scale) ** 2)
        normal, gradient = (jacobian.T * weights) @ jacobian, jacobian.T @ (weights * residuals)
        means, sigmas = _prior(state, start, camera.size_px, priors, mode_sigmas * slacks)
        normal[np.diag_indices_from(normal)] += sigmas**-2
        gradient += (state - means) / sigmas**2
        for linear_prior in priors.linear:
            row = np.pad(linear_prior.row, (CAMERA_PARAMETERS, len(state) - first))
            off = row @ state - linear_prior.mm
            variance = (STUDENT_DOF * linear_prior.sigma_mm**2 + off**2) / STUDENT_DOF
            normal += np.outer(row, row) / variance
            gradient += row * off / variance
        normal += gauge.T @ gauge
        gradient += gauge.T @ (gauge @ state)
        log_height, height_gradient = parameters.log_height(state)
        if priors.height_mm:
            height, sigma = priors.height_mm
            normal += np.outer(height_gradient, height_gradient) / sigma**2
            gradient += height_gradient * (log_height - np.log(height)) / sigma**2
        scale = 1 / np.sqrt(np.diag(normal))
        covariance = np.linalg.inv(normal * np.outer(scale, scale)) * np.outer(scale, scale)
        change = covariance @ gradient
        state = state - change / max(1.0, np.abs(np.append(change[ROTATION], change[LOG_FOCAL])).max() / 0.2)
        plan = Plan(
            dict(zip(SIZES, state[CAMERA_PARAMETERS:first].tolist(), strict=True)),
            {marking: state[columns[marking]] for marking in markings},
        )
        before = slack
        if priors.learns_slack:
            resolved = 1 - np.diag(covariance)[first:] / sigmas[first:] ** 2
            slack, slacks = _slacks(markings, edges - first, state[first:] / mode_sigmas, resolved, slack)
        if step and change @ gradient < 0.1 and abs(slack / before - 1) < 0.05:
            break
    height_sigma = float(np.sqrt(height_gradient @ covariance @ height_gradient))
    return CameraFit(parameters.camera(state), plan, parameters, covariance[:first, :first], height_sigma, float(slack))


def _residuals(
    state: Floats,
    parameters: CameraParameters,
    plan: Plan,
    observed: dict[PlanLine, LinePoints],
    columns: dict[PlanLine, slice],
) -> tuple[Floats, Floats]:
    """Return each point's distance from its marking, in sigmas, and the Jacobian of those residuals."""
    pixels = np.vstack([np.zeros((0, 2)), *(line_points.pixels for line_points in observed.values())])
    camera = parameters.camera(state)
    places = camera.to_cloth(pixels)
    residuals, jacobian = np.zeros(len(pixels)), np.zeros((len(pixels), len(state)))
    projections, outwards = np.zeros_like(places), np.zeros_like(places)
    rows = slice(0, 0)
    for marking, line_points in observed.items():
        rows = slice(rows.stop, rows.stop + len(line_points.pixels))
        along, across = marking.split(places[rows], plan.sizes)
        modes = marking.modes(along, plan.sizes)
        painted = marking.sign * plan.sizes[marking.size] + modes @ plan.deviations[marking]
        projections[rows] = marking.join(
            along, np.full(len(along), marking.sign * plan.sizes[marking.size]), plan.sizes
        )
        outwards[rows] = (marking.join(along, across + 1, plan.sizes) - places[rows]) / line_points.sigmas_mm[:, None]
        residuals[rows] = (across - painted) / line_points.sigmas_mm
        jacobian[rows, CAMERA_PARAMETERS + SIZES.index(marking.size)] = -marking.sign
        jacobian[rows, columns[marking]] = -modes
        if marking.end:
            jacobian[rows, CAMERA_PARAMETERS + SIZES.index("spot")] = np.cos(along / plan.sizes[marking.size])
        jacobian[rows] /= line_points.sigmas_mm[:, None]
    # Derivatives taken at the points themselves would reward a camera for shrinking the cloth, noise, bows and all.
    jacobian[:, :CAMERA_PARAMETERS] = np.einsum(
        "inx,nx->ni", parameters.place_jacobian(state, camera.to_pixels(projections))[1], outwards
    )
    return residuals, jacobian


def _prior(
    state: Floats, start: Floats, size_px: tuple[int, int], priors: Priors, mode_sigmas: Floats
) -> tuple[Floats, Floats]:
    """Return the prior mean and sigma of each parameter."""
    first = CAMERA_PARAMETERS + len(SIZES)
    means, sigmas = np.zeros(len(state)), np.zeros(len(state))
    for part, damping in ((ROTATION, 1), (ANCHOR_OFFSET, 500), (LOG_SCALE, 1)):  # the pose has no prior
        means[part], sigmas[part] = state[part], damping
    focal, sigmas[LOG_FOCAL] = priors.focal_px or (USUAL_FOCAL * np.hypot(*size_px) / 2, FOCAL_SPREAD)
    means[LOG_FOCAL] = np.log(focal)
    sigmas[DISTORTION] = priors.distortion_sigma, K2_SIGMA + K2_SHARE * abs(state[K1])
    sigmas[OFF_CENTRE] = np.sqrt(
        (STUDENT_DOF * OFF_CENTRE_SIGMA**2 + state[OFF_CENTRE] @ state[OFF_CENTRE]) / (STUDENT_DOF + 1)
    )
    sigmas[OFF_CENTRE] += priors.crop_sigma
    widening, widening_sigma = priors.stretch
    means[STRETCH], sigmas[STRETCH] = (widening, 0), (widening_sigma, priors.shear_sigma)
    for at, size in enumerate(SIZES, CAMERA_PARAMETERS):
        means[at], sigmas[at] = priors.sizes_mm.get(size, (start[at], 1000.0 if priors.linear else 100.0))
    sigmas[first:] = mode_sigmas
    return means, sigmas


def _slacks(
    markings: list[PlanLine], edges: Indices, deviations: Floats, resolved: Floats, slack: float
) -> tuple[float, Floats]:
    """Estimate the scale of the deviations, for the cloth and for each line, so that a bad line cannot bias the fit."""
    squares, counts = (np.add.reduceat(values, edges[:-1]) for values in (deviations**2, resolved))
    tied = np.array([not marking.is_free for marking in markings])
    for _ in range(3):
        own = (STUDENT_DOF * np.where(tied, slack**2, 1) + squares) / (STUDENT_DOF + counts)
        weights = tied * slack**2 / own
        slack = float(np.clip(np.sqrt((weights @ squares + slack**2) / (tied @ counts + 1)), *SLACK_RANGE))
    # The circle alone says how wide the pitch is against its length, so it may not be excused.
    own[[marking.axis == ROUND for marking in markings]] = slack**2
    return slack, np.repeat(np.sqrt(own), np.diff(edges))
