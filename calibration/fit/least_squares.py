"""Fits the camera and the plan to sighted points, by robust least squares with what is known beforehand."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from calibration.camera import Camera, Floats
from calibration.camera_parameters import (
    CAMERA_PARAMETERS,
    DISTORTION,
    FOCAL_SPREAD,
    LOG_FOCAL,
    OFF_CENTRE,
    ROTATION,
    STRETCH,
    USUAL_FOCAL,
    CameraParameters,
)
from calibration.plan import ROUND, SIZES, LinePoints, Plan, PlanLine, Relation
from calibration.search.ridges import Indices

DISTORTION_SIGMA = 0.2
SECOND_ORDER_SIGMA = (0.006, 0.4)  # k2 at the corner: a floor, and a share of k1, since mild lenses are simple
OFF_CENTRE_SIGMA = 0.008  # half diagonals; heavy-tailed, as a picture may be cropped
OUTLIER_SIGMAS = 2.5  # a point this far off counts half
SLACK_RANGE = (0.25, 6.0)
TAIL = 3.0  # degrees of freedom of the heavy-tailed priors


@dataclass(frozen=True)
class Priors:
    """Each is a value and its sigma. Those of the camera are relative."""

    sizes_mm: dict[str, tuple[float, float]] = field(default_factory=dict)
    relations: tuple[Relation, ...] = ()  # heavy-tailed, as a cloth may break the rules
    distortion_sigma: float = DISTORTION_SIGMA
    focal_px: tuple[float, float] | None = None
    height_mm: tuple[float, float] | None = None
    slack: float = 1.0  # times the departures of a well-laid cloth
    learns_slack: bool = True
    crop_sigma: float = 0.0  # in half diagonals: how far a crop may have moved the lens's axis from the middle
    stretch: tuple[float, float] = (0.0, 1e-6)  # how much too wide the picture is
    shear_sigma: float = 1e-6


@dataclass(frozen=True)
class Fit:
    camera: Camera
    plan: Plan
    parameters: CameraParameters
    covariance: Floats  # of the camera's parameters, then the sizes
    height_sigma: float
    slack: float  # what the departures found say that it should be

    def size_sigma_mm(self, size: str) -> float:
        at = CAMERA_PARAMETERS + SIZES.index(size)
        return float(np.sqrt(self.covariance[at, at]))

    def _ways(self) -> Floats:
        """Independent ways (parameters, ways) in which the camera may be wrong, each at one sigma."""
        variances, ways = np.linalg.eigh(self.covariance[:CAMERA_PARAMETERS, :CAMERA_PARAMETERS])
        return np.asarray(ways * np.sqrt(np.maximum(variances, 0)))

    def place_errors_mm(self, places: Floats, height_mm: float = 0.0) -> Floats:
        """What each of those ways does to places (ways, places, 2)."""
        state, pixels = self.parameters.state(self.camera), self.camera.to_pixels(places, height_mm)
        moves = self.parameters.place_jacobian(state, pixels, height_mm)[1]
        return np.asarray(np.einsum("iw,inx->wnx", self._ways(), moves))

    def log_height_errors(self) -> Floats:
        return np.asarray(self.parameters.log_height(self.parameters.state(self.camera))[1] @ self._ways())


def adjust(camera: Camera, plan: Plan, sightings: dict[PlanLine, LinePoints], priors: Priors, steps: int) -> Fit:
    """Takes Gauss-Newton steps from a camera and plan that are roughly right."""
    pixels = np.vstack([np.zeros((0, 2)), *(sighting.pixels for sighting in sightings.values())])
    parameters, strokes = CameraParameters.around(camera, camera.to_cloth(pixels)), list(plan.departures)
    spreads = np.concatenate([stroke.mode_sigmas_mm for stroke in strokes])
    first = CAMERA_PARAMETERS + len(SIZES)
    edges = first + np.cumsum([0] + [len(plan.departures[stroke]) for stroke in strokes])
    columns = {stroke: slice(edges[at], edges[at + 1]) for at, stroke in enumerate(strokes)}
    state = np.concatenate([parameters.state(camera), [plan.sizes[size] for size in SIZES], *plan.departures.values()])
    start = state.copy()
    # Boundary lines may shift together but not apart: that would be another size of pitch.
    gauge = np.zeros((2, len(state)))
    for stroke in strokes:
        if stroke.size in ("goal", "touch"):
            gauge[stroke.axis, columns[stroke].start] = stroke.sign / 0.01
    slack = priors.slack
    slacks = np.concatenate([np.full(len(plan.departures[s]), 1.0 if s.is_free else slack) for s in strokes])
    for step in range(steps):
        residuals, jacobian = _residuals(state, parameters, plan, sightings, columns)
        # A rough start makes every point look like an outlier, so the bar follows the typical residual.
        bar = OUTLIER_SIGMAS * max(1.0, 1.5 * float(np.median(np.abs(residuals))) if len(residuals) else 1.0)
        weights = 1 / (1 + (residuals / bar) ** 2)
        normal, gradient = (jacobian.T * weights) @ jacobian, jacobian.T @ (weights * residuals)
        wanted, sigmas = _expected(state, start, camera.size_px, priors, spreads * slacks)
        normal[np.diag_indices_from(normal)] += sigmas**-2
        gradient += (state - wanted) / sigmas**2
        for relation in priors.relations:
            row = np.pad(relation.row, (CAMERA_PARAMETERS, len(state) - first))
            off = row @ state - relation.mm
            variance = (TAIL * relation.sigma_mm**2 + off**2) / TAIL
            normal += np.outer(row, row) / variance
            gradient += row * off / variance
        normal += gauge.T @ gauge
        gradient += gauge.T @ (gauge @ state)
        log_height, rise = parameters.log_height(state)
        if priors.height_mm:
            height, sigma = priors.height_mm
            normal += np.outer(rise, rise) / sigma**2
            gradient += rise * (log_height - np.log(height)) / sigma**2
        scale = 1 / np.sqrt(np.diag(normal))
        covariance = np.linalg.inv(normal * np.outer(scale, scale)) * np.outer(scale, scale)
        change = covariance @ gradient
        state = state - change / max(1.0, np.abs(np.append(change[ROTATION], change[LOG_FOCAL])).max() / 0.2)
        plan = Plan(
            dict(zip(SIZES, state[CAMERA_PARAMETERS:first].tolist(), strict=True)),
            {stroke: state[columns[stroke]] for stroke in strokes},
        )
        before = slack
        if priors.learns_slack:
            learned = 1 - np.diag(covariance)[first:] / sigmas[first:] ** 2
            slack, slacks = _slacks(strokes, edges - first, state[first:] / spreads, learned, slack)
        if step and change @ gradient < 0.1 and abs(slack / before - 1) < 0.05:
            break
    height_sigma = float(np.sqrt(rise @ covariance @ rise))
    return Fit(parameters.camera(state), plan, parameters, covariance[:first, :first], height_sigma, float(slack))


def _residuals(
    state: Floats,
    parameters: CameraParameters,
    plan: Plan,
    sightings: dict[PlanLine, LinePoints],
    columns: dict[PlanLine, slice],
) -> tuple[Floats, Floats]:
    """How far each point lies off its stroke, in sigmas, and how that changes with each parameter."""
    pixels = np.vstack([np.zeros((0, 2)), *(sighting.pixels for sighting in sightings.values())])
    camera = parameters.camera(state)
    places = camera.to_cloth(pixels)
    residuals, jacobian = np.zeros(len(pixels)), np.zeros((len(pixels), len(state)))
    feet, outwards = np.zeros_like(places), np.zeros_like(places)
    rows = slice(0, 0)
    for stroke, sighting in sightings.items():
        rows = slice(rows.stop, rows.stop + len(sighting.pixels))
        along, across = stroke.split(places[rows], plan.sizes)
        modes = stroke.modes(along, plan.sizes)
        painted = stroke.sign * plan.sizes[stroke.size] + modes @ plan.departures[stroke]
        feet[rows] = stroke.join(along, np.full(len(along), stroke.sign * plan.sizes[stroke.size]), plan.sizes)
        outwards[rows] = (stroke.join(along, across + 1, plan.sizes) - places[rows]) / sighting.sigmas_mm[:, None]
        residuals[rows] = (across - painted) / sighting.sigmas_mm
        jacobian[rows, CAMERA_PARAMETERS + SIZES.index(stroke.size)] = -stroke.sign
        jacobian[rows, columns[stroke]] = -modes
        if stroke.end:
            jacobian[rows, CAMERA_PARAMETERS + SIZES.index("spot")] = np.cos(along / plan.sizes[stroke.size])
        jacobian[rows] /= sighting.sigmas_mm[:, None]
    # Derivatives taken at the points themselves would reward a camera for shrinking the cloth, noise, bows and all.
    jacobian[:, :CAMERA_PARAMETERS] = np.einsum(
        "inx,nx->ni", parameters.place_jacobian(state, camera.to_pixels(feet))[1], outwards
    )
    return residuals, jacobian


def _expected(
    state: Floats, start: Floats, size_px: tuple[int, int], priors: Priors, spreads: Floats
) -> tuple[Floats, Floats]:
    """What each parameter is believed to be, and how firmly."""
    first = CAMERA_PARAMETERS + len(SIZES)
    wanted, sigmas = np.zeros(len(state)), np.zeros(len(state))
    wanted[:LOG_FOCAL], sigmas[:LOG_FOCAL] = state[:LOG_FOCAL], (1, 1, 1, 500, 500, 1)
    focal, sigmas[LOG_FOCAL] = priors.focal_px or (USUAL_FOCAL * np.hypot(*size_px) / 2, FOCAL_SPREAD)
    wanted[LOG_FOCAL] = np.log(focal)
    second_order = SECOND_ORDER_SIGMA[0] + SECOND_ORDER_SIGMA[1] * abs(state[DISTORTION.start])
    sigmas[DISTORTION] = priors.distortion_sigma, second_order
    sigmas[OFF_CENTRE] = np.sqrt((TAIL * OFF_CENTRE_SIGMA**2 + state[OFF_CENTRE] @ state[OFF_CENTRE]) / (TAIL + 1))
    sigmas[OFF_CENTRE] += priors.crop_sigma
    wanted[STRETCH], sigmas[STRETCH] = (priors.stretch[0], 0), (priors.stretch[1], priors.shear_sigma)
    for at, size in enumerate(SIZES, CAMERA_PARAMETERS):
        wanted[at], sigmas[at] = priors.sizes_mm.get(size, (start[at], 1000.0 if priors.relations else 100.0))
    sigmas[first:] = spreads
    return wanted, sigmas


def _slacks(
    strokes: list[PlanLine], edges: Indices, departures: Floats, learned: Floats, slack: float
) -> tuple[float, Floats]:
    """How slack the cloth is, and each stroke: one that is out of true must not bend the camera to suit it."""
    squares, counts = (np.add.reduceat(values, edges[:-1]) for values in (departures**2, learned))
    tied = np.array([not stroke.is_free for stroke in strokes])
    for _ in range(3):
        own = (TAIL * np.where(tied, slack**2, 1) + squares) / (TAIL + counts)
        weights = tied * slack**2 / own
        slack = float(np.clip(np.sqrt((weights @ squares + slack**2) / (tied @ counts + 1)), *SLACK_RANGE))
    # The circle alone says how wide the pitch is against its length, so it may not be excused.
    own[[stroke.axis == ROUND for stroke in strokes]] = slack**2
    return slack, np.repeat(np.sqrt(own), np.diff(edges))
