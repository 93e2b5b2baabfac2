"""Fits the camera and the plan to sighted points, by robust least squares with what is known beforehand."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.plan import SIZES, Plan, Sighting, Stroke
from calibration.ridges import Indices

# The camera's unknowns are chosen so that the picture hardly changes with the focal length alone, which the lines
# cannot always fix: rotation (3), the centre spot's offset from the axis in mm (2), log of mm per pixel at its depth,
# log of the focal length, distortion at the picture's corner (2), the principal point's offset in half diagonals (2).
CAMERA_UNKNOWNS = 11
LOG_FOCAL = 6
NUDGES = np.array([1e-6, 1e-6, 1e-6, 1e-3, 1e-3, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6])

USUAL_FOCAL = 1.3  # in half diagonals: a phone's main camera
FOCAL_SPREAD = 0.4  # of its logarithm: from an ultra-wide lens to a short zoom
DISTORTION_SIGMA = 0.2
SECOND_ORDER_SIGMA = (0.004, 0.3)  # k2 at the corner: a floor, and a share of k1, since mild lenses are simple
OFF_CENTRE_SIGMA = 0.008  # half diagonals; heavy-tailed, as a picture may be cropped
OUTLIER_SIGMAS = 2.5  # a point this far off counts half
SLACK_RANGE = (0.15, 6.0)
TAIL = 3.0  # degrees of freedom of the heavy-tailed beliefs


@dataclass(frozen=True)
class Beliefs:
    """Each is a value and its sigma. Those of the camera are relative."""

    sizes_mm: dict[str, tuple[float, float]] = field(default_factory=dict)
    focal_px: tuple[float, float] | None = None
    height_mm: tuple[float, float] | None = None
    slack: float = 1.0  # times the departures of a well-laid cloth
    learns_slack: bool = True


@dataclass(frozen=True)
class Fit:
    camera: Camera
    plan: Plan
    covariance: Floats  # of the camera's unknowns, then the sizes
    height_sigma: float
    slack: float  # what the departures found say that it should be

    def size_sigma_mm(self, size: str) -> float:
        at = CAMERA_UNKNOWNS + SIZES.index(size)
        return float(np.sqrt(self.covariance[at, at]))

    def place_sigmas_mm(self, places: Floats) -> Floats:
        """How unsure the camera leaves each place, in x and in y."""
        moves = _moves(_unknowns(self.camera), self.camera.size_px, self.camera.to_pixels(places))[1]
        covariance = self.covariance[:CAMERA_UNKNOWNS, :CAMERA_UNKNOWNS]
        return np.asarray(np.sqrt(np.einsum("inx,ij,jnx->nx", moves, covariance, moves)))


def adjust(camera: Camera, plan: Plan, sightings: dict[Stroke, Sighting], beliefs: Beliefs, steps: int) -> Fit:
    strokes = list(plan.departures)
    spreads = np.concatenate([stroke.mode_sigmas_mm for stroke in strokes])
    first = CAMERA_UNKNOWNS + len(SIZES)
    edges = first + np.cumsum([0] + [len(plan.departures[stroke]) for stroke in strokes])
    columns = {stroke: slice(edges[at], edges[at + 1]) for at, stroke in enumerate(strokes)}
    state = np.concatenate([_unknowns(camera), [plan.sizes[size] for size in SIZES], *plan.departures.values()])
    start = state.copy()
    # Boundary lines may shift together but not apart: that would be another size of pitch.
    gauge = np.zeros((2, len(state)))
    for stroke in strokes:
        if stroke.size in ("goal", "touch"):
            gauge[stroke.axis, columns[stroke].start] = stroke.sign / 0.01
    slack = beliefs.slack
    slacks = np.concatenate([np.full(len(plan.departures[s]), 1.0 if s.is_free else slack) for s in strokes])
    for step in range(steps):
        misses, slopes = _misses(state, camera.size_px, plan, sightings, columns)
        # A rough start makes every point look like an outlier, so the bar follows the typical miss.
        bar = OUTLIER_SIGMAS * max(1.0, 1.5 * float(np.median(np.abs(misses))) if len(misses) else 1.0)
        weights = 1 / (1 + (misses / bar) ** 2)
        normal, pull = (slopes.T * weights) @ slopes, slopes.T @ (weights * misses)
        wanted, sigmas = _expected(state, start, camera.size_px, beliefs, spreads * slacks)
        normal[np.diag_indices_from(normal)] += sigmas**-2
        pull += (state - wanted) / sigmas**2
        normal += gauge.T @ gauge
        pull += gauge.T @ (gauge @ state)
        rise = np.zeros(len(state))
        log_height = _log_height(state, camera.size_px)
        for at, nudge in enumerate(NUDGES):
            rise[at] = (_log_height(state + nudge * (np.arange(len(state)) == at), camera.size_px) - log_height) / nudge
        if beliefs.height_mm:
            height, sigma = beliefs.height_mm
            normal += np.outer(rise, rise) / sigma**2
            pull += rise * (log_height - np.log(height)) / sigma**2
        scale = 1 / np.sqrt(np.diag(normal))
        covariance = np.linalg.inv(normal * np.outer(scale, scale)) * np.outer(scale, scale)
        change = covariance @ pull
        state = state - change / max(1.0, np.abs(change[[0, 1, 2, LOG_FOCAL]]).max() / 0.2)
        plan = Plan(
            dict(zip(SIZES, state[CAMERA_UNKNOWNS:first].tolist(), strict=True)),
            {stroke: state[columns[stroke]] for stroke in strokes},
        )
        before = slack
        if beliefs.learns_slack:
            learned = 1 - np.diag(covariance)[first:] / sigmas[first:] ** 2
            slack, slacks = _slacks(strokes, edges - first, state[first:] / spreads, learned, slack)
        if step and change @ pull < 0.1 and abs(slack / before - 1) < 0.05:
            break
    height_sigma = float(np.sqrt(rise @ covariance @ rise))
    return Fit(_camera(state, camera.size_px), plan, covariance[:first, :first], height_sigma, float(slack))


def match_camera(camera: Camera, places: Floats, pixels: Floats, height_mm: float | None) -> Camera:
    """The nearest camera that shows places at pixels: at this height, or with the same lens if none is given."""
    state = _unknowns(camera)
    free = CAMERA_UNKNOWNS if height_mm else LOG_FOCAL
    held = np.diag([1e-6] * 7 + [1e-2] * 2 + [1 / (5 * OFF_CENTRE_SIGMA)] * 2)[:free, :free]
    for _ in range(6):
        seen, moves = _moves(state, camera.size_px, pixels)
        rows, misses = [moves[:free].reshape(free, -1).T, held], [(seen - places).ravel(), np.zeros(free)]
        if height_mm:
            now = _log_height(state, camera.size_px)
            rise = np.array([_log_height(state + nudge, camera.size_px) - now for nudge in np.diag(NUDGES)]) / NUDGES
            rows.append(1e5 * rise[None])
            misses.append(1e5 * np.array([now - np.log(height_mm)]))
        change = np.linalg.lstsq(np.vstack(rows), np.concatenate(misses), rcond=None)[0]
        state[:free] -= change
        if np.abs(change).max() < 1e-4:
            break
    return _camera(state, camera.size_px)


def _misses(
    state: Floats, size_px: tuple[int, int], plan: Plan, sightings: dict[Stroke, Sighting], columns: dict[Stroke, slice]
) -> tuple[Floats, Floats]:
    """How far each point lies off its stroke, in sigmas, and how that changes with each unknown."""
    pixels = np.vstack([np.zeros((0, 2)), *(sighting.pixels for sighting in sightings.values())])
    camera = _camera(state, size_px)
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
        slopes[rows, CAMERA_UNKNOWNS + SIZES.index(stroke.size)] = -stroke.sign
        slopes[rows, columns[stroke]] = -modes
        slopes[rows] /= sighting.sigmas_mm[:, None]
    # Slopes taken at the noisy points themselves would reward a camera for shrinking the cloth, noise and all.
    slopes[:, :CAMERA_UNKNOWNS] = np.einsum("inx,nx->ni", _moves(state, size_px, camera.to_pixels(feet))[1], outwards)
    return misses, slopes


def _expected(
    state: Floats, start: Floats, size_px: tuple[int, int], beliefs: Beliefs, spreads: Floats
) -> tuple[Floats, Floats]:
    """What each unknown is believed to be, and how firmly."""
    first = CAMERA_UNKNOWNS + len(SIZES)
    wanted, sigmas = np.zeros(len(state)), np.zeros(len(state))
    wanted[:LOG_FOCAL], sigmas[:LOG_FOCAL] = state[:LOG_FOCAL], (1, 1, 1, 500, 500, 1)
    focal, sigmas[LOG_FOCAL] = beliefs.focal_px or (USUAL_FOCAL * np.hypot(*size_px) / 2, FOCAL_SPREAD)
    wanted[LOG_FOCAL] = np.log(focal)
    sigmas[7:9] = DISTORTION_SIGMA, SECOND_ORDER_SIGMA[0] + SECOND_ORDER_SIGMA[1] * abs(state[7])
    sigmas[9:11] = np.sqrt((TAIL * OFF_CENTRE_SIGMA**2 + state[9:11] @ state[9:11]) / (TAIL + 1))
    for at, size in enumerate(SIZES, CAMERA_UNKNOWNS):
        wanted[at], sigmas[at] = beliefs.sizes_mm.get(size, (start[at], 100.0))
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
    return slack, np.repeat(np.sqrt(own), np.diff(edges))


def _moves(state: Floats, size_px: tuple[int, int], pixels: Floats) -> tuple[Floats, Floats]:
    """The places that pixels show, and how they move (unknowns, points, 2) with each unknown of the camera."""
    state = state[:CAMERA_UNKNOWNS]
    places = _camera(state, size_px).to_cloth(pixels)
    nudged = np.array([_camera(state + nudge, size_px).to_cloth(pixels) for nudge in np.diag(NUDGES)])
    return places, (nudged - places) / NUDGES[:, None, None]


def _log_height(state: Floats, size_px: tuple[int, int]) -> float:
    return float(np.log(max(_camera(state, size_px).position_mm[2], 1.0)))


def _camera(state: Floats, size_px: tuple[int, int]) -> Camera:
    rx, ry, rz, right, down, log_scale, log_focal, first, second, off_x, off_y = state[:CAMERA_UNKNOWNS].tolist()
    radius, focal = float(np.hypot(*size_px)) / 2, float(np.exp(log_focal))
    x, y, z = (-cv2.Rodrigues(state[:3].copy())[0].T @ (right, down, focal * np.exp(log_scale))).tolist()
    centre = ((size_px[0] - 1) / 2 + off_x * radius, (size_px[1] - 1) / 2 + off_y * radius)
    distortion = (first * (focal / radius) ** 2, second * (focal / radius) ** 4)
    return Camera(size_px, focal, centre, (rx, ry, rz), (x, y, z), distortion)


def _unknowns(camera: Camera) -> Floats:
    radius, focal = np.hypot(*camera.size_px) / 2, camera.focal_px
    right, down, depth = -camera.axes @ camera.position_mm
    distortion = np.array(camera.distortion) * (radius / focal) ** np.array([2, 4])
    off_centre = (np.array(camera.centre_px) - (np.array(camera.size_px) - 1) / 2) / radius
    return np.array([*camera.rotation, right, down, np.log(depth / focal), np.log(focal), *distortion, *off_centre])
