"""Takes the lens distortion out of the ridges and gathers them into straight lines."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from calibration.search.ridges import Flags, Indices, Ridges

DISTORTIONS = np.arange(-0.44, 0.13, 0.02)  # from an action camera's barrel to slight pincushion
INFORMATIVE_CHAIN = 60  # points; a shorter chain says nothing of the lens
MOST_LINES = 44
MOST_SEEDS = 140
SHORTEST_LINE = 45  # points
STRAY_PX = 2.5  # working pixels that a painted line may stray from straight
PARALLEL = 0.26  # sine of the angle by which one ridge point may point off its line


@dataclass(frozen=True)
class DivisionModel:
    """A rough lens, by the division model. Flat coordinates run from the picture's middle, in half diagonals."""

    size_px: tuple[int, int]
    distortion: float

    @property
    def centre_px(self) -> Floats:
        return (np.array(self.size_px, np.float64) - 1) / 2

    @property
    def radius_px(self) -> float:
        return float(np.hypot(*self.size_px) / 2)

    def undistort(self, pixels: Floats) -> Floats:
        distorted = (pixels - self.centre_px) / self.radius_px
        return np.asarray(distorted / (1 + self.distortion * (distorted[..., :1] ** 2 + distorted[..., 1:] ** 2)))

    def to_pixels(self, flat: Floats) -> Floats:
        root = np.sqrt(np.maximum(1 - 4 * self.distortion * (flat[..., :1] ** 2 + flat[..., 1:] ** 2), 0))
        return np.asarray(flat * 2 / (1 + root) * self.radius_px + self.centre_px)

    def camera(self, focal: float) -> Camera:
        """Return a camera with this lens, in no particular pose. `focal` is in half diagonals."""
        radii = np.linspace(0.05, 0.9, 18)
        flat = radii / (1 + self.distortion * radii**2) / focal
        k1, k2 = np.linalg.lstsq(np.column_stack([flat**3, flat**5]), radii / focal - flat, rcond=None)[0].tolist()
        x, y = self.centre_px.tolist()
        return Camera(self.size_px, float(focal * self.radius_px), (x, y), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (k1, k2))


@dataclass(frozen=True)
class StraightLines:
    """The ridges in flat coordinates, and the straight lines among them, strongest first."""

    lens: DivisionModel
    points: Floats
    tangents: Floats
    in_line: Flags  # which points belong to something long, and not to grain
    lines: Floats  # (a, b, c) with ax + by + c = 0 and a unit normal
    ends: Floats  # (lines, 2, 2)
    support: Floats  # the number of points on each line
    pixel: float  # one working pixel in flat units


def estimate_distortion(ridges: Ridges, size_px: tuple[int, int]) -> float:
    """Return the distortion under which the long chains are straightest."""
    long_points = np.flatnonzero(np.bincount(ridges.chains, minlength=1)[ridges.chains] >= INFORMATIVE_CHAIN)
    long_points = long_points[np.argsort(ridges.chains[long_points], kind="stable")][::2]
    if not len(long_points):
        return 0.0
    chains = np.unique(ridges.chains[long_points], return_inverse=True)[1]
    pixels, counts = ridges.pixels[long_points], np.bincount(chains)
    own_length = _principal_variances(pixels / ridges.step_px, chains)[1]
    costs = []
    for distortion in DISTORTIONS:
        across, along = _principal_variances(DivisionModel(size_px, distortion).undistort(pixels), chains)
        costs.append(counts @ np.log(across / along * own_length + 0.05))
    return float(DISTORTIONS[np.argmin(costs)])


def find_straight_lines(ridges: Ridges, lens: DivisionModel) -> StraightLines:
    points = lens.undistort(ridges.pixels)
    tangents = lens.undistort(ridges.pixels + ridges.tangents) - points
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    pixel = ridges.step_px / lens.radius_px
    sizes = np.bincount(ridges.chains, minlength=1)
    found: list[tuple[Floats, Floats, Indices]] = []
    free = np.ones(len(points), bool)
    for seed in np.argsort(-sizes, kind="stable")[:MOST_SEEDS]:
        members = np.flatnonzero((ridges.chains == seed) & free)
        if len(members) < max(0.5 * sizes[seed], 16):
            continue
        line = line_through(points[members])
        near = np.flatnonzero(free & (np.abs(tangents @ line[:2]) < PARALLEL))
        members = _grow(points, ridges.chains, sizes, members, near, pixel)
        if len(members) < SHORTEST_LINE:
            continue
        free[members] = False
        line = line_through(points[members])
        way = np.array([-line[1], line[0]])
        reach = np.percentile(points[members] @ way, [2, 98])
        found.append((line, reach[:, None] * way - line[2] * line[:2], members))
    found = sorted(found, key=lambda one: -len(one[-1]))[:MOST_LINES]
    lines = np.array([line for line, _, _ in found]).reshape(-1, 3)
    ends = np.array([pair for _, pair, _ in found]).reshape(-1, 2, 2)
    return StraightLines(
        lens,
        points,
        tangents,
        ~free | (sizes[ridges.chains] >= SHORTEST_LINE),
        lines,
        ends,
        np.array([len(members) for _, _, members in found], float),
        pixel,
    )


def line_through(points: Floats) -> Floats:
    along_x, along_y, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
    return np.array([-along_y, along_x, along_y * x - along_x * y])


def _grow(points: Floats, chains: Indices, sizes: Indices, members: Indices, near: Indices, pixel: float) -> Indices:
    """Extend a chain over gaps, taking in the chains that lie mostly on its line."""
    candidates, their_chains = points[near], chains[near]
    for slack in (0.012, 0.008, 0.004, 0.0):  # radians by which the line so far may point wrong
        line = line_through(points[members])
        way = np.array([-line[1], line[0]])
        so_far, along = points[members] @ way, candidates @ way
        beyond = np.maximum(np.maximum(so_far.min() - along, along - so_far.max()), 0)
        on = np.abs(candidates @ line[:2] + line[2]) < STRAY_PX * pixel + slack * beyond
        on &= beyond < 2 * np.ptp(so_far) + 60 * pixel
        on &= (np.bincount(their_chains[on], minlength=len(sizes)) > 0.5 * sizes)[their_chains]
        members = near[on]
        if len(members) < 2:
            break
    return members


def _principal_variances(points: Floats, chains: Indices) -> tuple[Floats, Floats]:
    """Return each chain's variance across and along itself."""
    counts = np.bincount(chains)
    x, y = (axis - (np.bincount(chains, axis) / counts)[chains] for axis in points.T)
    xx, xy, yy = (np.bincount(chains, product) / counts for product in (x * x, x * y, y * y))
    half_gap = np.hypot((xx - yy) / 2, xy)
    return (xx + yy) / 2 - half_gap, (xx + yy) / 2 + half_gap
