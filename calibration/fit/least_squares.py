"""Fits the camera and the plan to sighted points, by robust least squares with what is known beforehand."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from calibration.camera import Camera, Floats
from calibration.camera_parameters import (
    CAMERA_PARAMETERS,
    FOCAL_SPREAD,
    LOG_FOCAL,
    USUAL_FOCAL,
    camera_of,
    log_height_of,
    parameters_of,
    place_jacobian,
)
from calibration.plan import ROUND, SIZES, LinePoints, Plan, Stroke
from calibration.search.ridges import Indices

DISTORTION_SIGMA = 0.2
SECOND_ORDER_SIGMA = (0.006, 0.4)  # k2 at the corner: a floor, and a share of k1, since mild lenses are simple
OFF_CENTRE_SIGMA = 0.008  # half diagonals; heavy-tailed, as a picture may be cropped
CROPPED_SIGMA = 0.15
OUTLIER_SIGMAS = 2.5  # a point this far off counts half
SLACK_RANGE = (0.25, 6.0)
TAIL = 3.0  # degrees of freedom of the heavy-tailed priors


@dataclass(frozen=True)
class Priors:
    """Each is a value and its sigma. Those of the camera are relative."""

    sizes_mm: dict[str, tuple[float, float]] = field(default_factory=dict)
    focal_px: tuple[float, float] | None = None
    height_mm: tuple[float, float] | None = None
    slack: float = 1.0  # times the departures of a well-laid cloth
    learns_slack: bool = True
    cropped: bool = False  # so that the lens's axis may be anywhere in the picture


@dataclass(frozen=True)
class Fit:
    camera: Camera
    plan: Plan
    covariance: Floats  # of the camera's unknowns, then the sizes
    height_sigma: float
    slack: float  # what the departures found say that it should be

    def size_sigma_mm(self, size: str) -> float:
        at = CAMERA_PARAMETERS + SIZES.index(size)
        return float(np.sqrt(self.covariance[at, at]))

    def place_sigmas_mm(self, places: Floats) -> Floats:
        """How unsure the camera leaves each place, in x and in y."""
        moves = place_jacobian(parameters_of(self.camera), self.camera.size_px, self.camera.to_pixels(places))[1]
        covariance = self.covariance[:CAMERA_PARAMETERS, :CAMERA_PARAMETERS]
        return np.asarray(np.sqrt(np.einsum("inx,ij,jnx->nx", moves, covariance, moves)))


def adjust(camera: Camera, plan: Plan, sightings: dict[Stroke, LinePoints], priors: Priors, steps: int) -> Fit:
    strokes = list(plan.departures)
    spreads = np.concatenate([stroke.mode_sigmas_mm for stroke in strokes])
    first = CAMERA_PARAMETERS + len(SIZES)
    edges = first + np.cumsum([0] + [len(plan.departures[stroke]) for stroke in strokes])
    columns = {stroke: slice(edges[at], edges[at + 1]) for at, stroke in enumerate(strokes)}
    state = np.concatenate([parameters_of(camera), [plan.sizes[size] for size in SIZES], *plan.departures.values()])
    start = state.copy()
    # Boundary lines may shift together but not apart: that would be another size of pitch.
    gauge = np.zeros((2, len(state)))
    for stroke in strokes:
        if stroke.size in ("goal", "touch"):
            gauge[stroke.axis, columns[stroke].start] = stroke.sign / 0.01
    slack = priors.slack
    slacks = np.concatenate([np.full(len(plan.departures[s]), 1.0 if s.is_free else slack) for s in strokes])
    for step in range(steps):
        misses, slopes = _misses(state, camera.size_px, plan, sightings, columns)
        # A rough start makes every point look like an outlier, so the bar follows the typical miss.
        bar = OUTLIER_SIGMAS * max(1.0, 1.5 * float(np.median(np.abs(misses))) if len(misses) else 1.0)
        weights = 1 / (1 + (misses / bar) ** 2)
        normal, pull = (slopes.T * weights) @ slopes, slopes.T @ (weights * misses)
        wanted, sigmas = _expected(state, start, camera.size_px, priors, spreads * slacks)
        normal[np.diag_indices_from(normal)] += sigmas**-2
        pull += (state - wanted) / sigmas**2
        normal += gauge.T @ gauge
        pull += gauge.T @ (gauge @ state)
        log_height, rise = log_height_of(state, camera.size_px)
        if priors.height_mm:
            height, sigma = priors.height_mm
            normal += np.outer(rise, rise) / sigma**2
            pull += rise * (log_height - np.log(height)) / sigma**2
        scale = 1 / np.sqrt(np.diag(normal))
        covariance = np.linalg.inv(normal * np.outer(scale, scale)) * np.outer(scale, scale)
        change = covariance @ pull
        state = state - change / max(1.0, np.abs(change[[0, 1, 2, LOG_FOCAL]]).max() / 0.2)
        plan = Plan(
            dict(zip(SIZES, state[CAMERA_PARAMETERS:first].tolist(), strict=True)),
            {stroke: state[columns[stroke]] for stroke in strokes},
        )
        before = slack
        if priors.learns_slack:
            learned = 1 - np.diag(covariance)[first:] / sigmas[first:] ** 2
            slack, slacks = _slacks(strokes, edges - first, state[first:] / spreads, learned, slack)
        if step and change @ pull < 0.1 and abs(slack / before - 1) < 0.05:
            break
    height_sigma = float(np.sqrt(rise @ covariance @ rise))
    return Fit(camera_of(state, camera.size_px), plan, covariance[:first, :first], height_sigma, float(slack))


def _misses(
    state: Floats,
    size_px: tuple[int, int],
    plan: Plan,
    sightings: dict[Stroke, LinePoints],
    columns: dict[Stroke, slice],
) -> tuple[Floats, Floats]:
    """How far each point lies off its stroke, in sigmas, and how that changes with each unknown."""
    pixels = np.vstack([np.zeros((0, 2)), *(sighting.pixels for sighting in sightings.values())])
    camera = camera_of(state, size_px)
    places = camera.to_cloth(pixels)
    misses, slopes = np.zeros(len(pixels)), np.zeros((len(pixels), len(state)))
    feet, outwards = np.zeros_like(places), np.zeros_like(places)
    rows = slice(0, 0)
    for stroke, sighting in sightings.items():
        rows = slice(rows.stop, rows.stop + len(sighting.pixels))
        along, across = stroke.split(places[rows], plan.sizes)
        modes = stroke.modes(along, plan.sizes)
        painted = stroke.sign * plan.sizes[stroke.size] + modes @ plan.departures[stroke]
        feet[rows] = stroke.join(along, painted, plan.sizes)
        outwards[rows] = (stroke.join(along, across + 1, plan.sizes) - places[rows]) / sighting.sigmas_mm[:, None]
        misses[rows] = (across - painted) / sighting.sigmas_mm
        slopes[rows, CAMERA_PARAMETERS + SIZES.index(stroke.size)] = -stroke.sign
        slopes[rows, columns[stroke]] = -modes
        slopes[rows] /= sighting.sigmas_mm[:, None]
    # Slopes taken at the noisy points themselves would reward a camera for shrinking the cloth, noise and all.
    slopes[:, :CAMERA_PARAMETERS] = np.einsum(
        "inx,nx->ni", place_jacobian(state, size_px, camera.to_pixels(feet))[1], outwards
    )
    return misses, slopes


def _expected(
    state: Floats, start: Floats, size_px: tuple[int, int], priors: Priors, spreads: Floats
) -> tuple[Floats, Floats]:
    """What each unknown is believed to be, and how firmly."""
    first = CAMERA_PARAMETERS + len(SIZES)
    wanted, sigmas = np.zeros(len(state)), np.zeros(len(state))
    wanted[:LOG_FOCAL], sigmas[:LOG_FOCAL] = state[:LOG_FOCAL], (1, 1, 1, 500, 500, 1)
    focal, sigmas[LOG_FOCAL] = priors.focal_px or (USUAL_FOCAL * np.hypot(*size_px) / 2, FOCAL_SPREAD)
    wanted[LOG_FOCAL] = np.log(focal)
    sigmas[7:9] = DISTORTION_SIGMA, SECOND_ORDER_SIGMA[0] + SECOND_ORDER_SIGMA[1] * abs(state[7])
    sigmas[9:11] = np.sqrt((TAIL * OFF_CENTRE_SIGMA**2 + state[9:11] @ state[9:11]) / (TAIL + 1))
    sigmas[9:11] += CROPPED_SIGMA * priors.cropped
    for at, size in enumerate(SIZES, CAMERA_PARAMETERS):
        wanted[at], sigmas[at] = priors.sizes_mm.get(size, (start[at], 100.0))
    sigmas[first:] = spreads
    return wanted, sigmas


def _slacks(
    strokes: list[Stroke], edges: Indices, departures: Floats, learned: Floats, slack: float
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
