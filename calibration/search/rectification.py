"""Finds the camera's tilts and focal lengths under which segments meet at right angles and arcs are circles."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.camera_parameters import FOCAL_SPREAD, USUAL_FOCAL
from calibration.search.segments import Segments

STEEPEST = np.radians(72)  # of tilt from straight down
TILT_STEP = np.radians(4.5)
FOCAL_FACTORS = (0.62, 0.85, 1.15, 1.6)  # of the usual focal length
REFERENCES = 4  # so many of the longest segments are each tried as an axis of the pitch
COARSE_ANGLE, FINE_ANGLE = 0.035, 0.008  # radians that a long segment may point off an axis, on the grid and after it
COARSE_ROUND_PX, FINE_ROUND_PX = 1.5, 0.5
ROTATION, LOG_FOCAL = slice(0, 3), 3  # the layout of a Gauss-Newton step
ARC_POINTS = 16
STARTS, MOST_RECTIFICATIONS = 10, 4
DISTINCT = np.radians(11)
LEAST_DROP = 0.08  # the sine of the angle below the horizon at which paint can still be seen


@dataclass(frozen=True)
class Rectification:
    """A view from straight above, in units of the camera's height, with the camera over the origin."""

    axes: Floats  # as `Camera.axes`
    focal: float  # in half diagonals

    def rays(self, flat: Floats) -> Floats:
        return np.asarray(flat @ self.axes[:2] + self.focal * self.axes[2])

    def places(self, flat: Floats) -> Floats:
        rays = self.rays(flat)
        return np.asarray(rays[..., :2] / np.maximum(-rays[..., 2:], 1e-6))

    def sees(self, flat: Floats) -> np.typing.NDArray[np.bool_]:
        """Return which points are far enough below the horizon."""
        rays = self.rays(flat)
        return np.asarray(-rays[..., 2] > LEAST_DROP * np.linalg.norm(rays, axis=-1))

    def turned(self, angle: float) -> Rectification:
        return Rectification(self.axes @ np.asarray(cv2.Rodrigues(np.array([0, 0, angle]))[0], np.float64), self.focal)


def fit_circles(points: Floats) -> tuple[Floats, Floats]:
    """Return the centres (..., 2) and radii of the circles nearest to sets of points (..., n, 2)."""
    middle = points.mean(axis=-2, keepdims=True)
    x, y = np.moveaxis(points - middle, -1, 0)
    squares = x * x + y * y
    xx, xy, yy, xs, ys = ((a * b).mean(axis=-1) for a, b in ((x, x), (x, y), (y, y), (x, squares), (y, squares)))
    shift = np.stack([yy * xs - xy * ys, xx * ys - xy * xs], axis=-1) / (2 * (xx * yy - xy * xy)[..., None] + 1e-30)
    return middle[..., 0, :] + shift, np.sqrt(squares.mean(axis=-1) + (shift * shift).sum(axis=-1))


@cache
def _ups() -> Floats:
    """Evenly spread directions that "up" may have in the camera's own axes."""
    ups = []
    for tilt in np.arange(0, STEEPEST + 1e-6, TILT_STEP):
        turns = np.linspace(0, 2 * np.pi, max(1, round(2 * np.pi * np.sin(tilt) / TILT_STEP)), endpoint=False)
        ups += [(np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), -np.cos(tilt)) for turn in turns]
    return np.array(ups)


class _RectificationCost:
    """Scores many candidates at once. Each is a rotation (candidates, 3, 3) and a focal length."""

    def __init__(self, segments: Segments) -> None:
        self._pixel, self.middles = segments.pixel, segments.ends.mean(axis=1)
        along = segments.ends[:, 1] - segments.ends[:, 0]
        spans = np.linalg.norm(along, axis=1)
        self._normals, self._angle_sigmas = along[:, ::-1] * (-1, 1) / spans[:, None], segments.pixel / spans
        self._arcs = np.reshape(
            [arc[np.linspace(0, len(arc) - 1, ARC_POINTS).astype(int)] for arc in segments.arcs], (-1, ARC_POINTS, 2)
        )
        self.weights = np.sqrt(np.concatenate([segments.lengths, [2.0 * len(arc) for arc in segments.arcs]]))

    def line_residuals(self, axes: Floats, focals: Floats, slack: float) -> Floats:
        """Return how far each segment points from the nearer vanishing point, in sigmas (candidates, segments)."""
        (x, y), focal = self.middles.T, focals[:, None]
        angles = []
        for axis in (0, 1):
            right, down, ahead = axes[:, :, axis].T[:, :, None]
            to_x, to_y = focal * right - x * ahead, focal * down - y * ahead
            angles.append((to_x * self._normals[:, 0] + to_y * self._normals[:, 1]) / (np.hypot(to_x, to_y) + 1e-9))
        below = x * axes[:, :1, 2] + y * axes[:, 1:2, 2] + focal * axes[:, 2:, 2] < -LEAST_DROP * focal
        nearer = np.where(np.abs(angles[0]) < np.abs(angles[1]), *angles)
        return np.asarray(np.where(below, nearer, 1.0) / np.hypot(slack, self._angle_sigmas))

    def arc_residuals(self, axes: Floats, focals: Floats, slack_px: float) -> Floats:
        """Return how far the arcs' points lie from their circles, in sigmas (candidates, arcs, points)."""
        rays = self._arcs @ axes[:, None, :2] + (focals[:, None] * axes[:, 2])[:, None, None]
        places = rays[..., :2] / np.maximum(-rays[..., 2:], 1e-3)
        centres, radii = fit_circles(places)
        outwards = places - centres[:, :, None]
        reach = np.linalg.norm(outwards, axis=-1) + 1e-12
        # How the picture's coordinates change the distance from the centre turns that distance into pixels.
        moves = axes[:, None, None, :2, :2] + places[..., None, :] * axes[:, None, None, :2, 2:]
        gain = np.linalg.norm((moves * outwards[..., None, :]).sum(axis=-1), axis=-1) / reach / np.abs(rays[..., 2])
        off = (reach - radii[..., None]) / (gain + 1e-12) / self._pixel / slack_px
        return np.asarray(np.where(rays[..., 2] < -LEAST_DROP * focals[:, None, None], off, 1e3))

    def scores(self, line_residuals: Floats, arc_residuals: Floats) -> Floats:
        squares = np.concatenate([line_residuals**2, (arc_residuals**2).mean(axis=-1)], axis=1)
        return np.asarray(1 / (1 + squares) @ self.weights)


def rectifications(segments: Segments, focal: float | None) -> list[Rectification]:
    """Return the likeliest rectifications, best first. `focal` is in half diagonals, where it is known."""
    if not len(segments.ends) or len(segments.ends) + 2 * len(segments.arcs) < 3:
        return []
    cost = _RectificationCost(segments)
    focal_prior = (focal or USUAL_FOCAL, 0.1 if focal else FOCAL_SPREAD)
    tried = [focal] if focal else USUAL_FOCAL * np.array(FOCAL_FACTORS)
    ups, focals = np.tile(_ups(), (len(tried), 1)), np.repeat(tried, len(_ups()))
    grids = [_aligned_with(ends, ups, focals) for ends in segments.ends[:REFERENCES]]
    arc_residuals = cost.arc_residuals(grids[0], focals, COARSE_ROUND_PX)  # the same however the pitch is turned
    scores = np.array([cost.scores(cost.line_residuals(each, focals, COARSE_ANGLE), arc_residuals) for each in grids])
    scores -= (np.log(focals / focal_prior[0]) / focal_prior[1]) ** 2 / 2
    axes, score = np.array(grids)[scores.argmax(axis=0), np.arange(len(ups))], scores.max(axis=0)
    starts = []
    for _ in range(STARTS):
        starts.append(int(np.argmax(score)))
        score[ups @ ups[starts[-1]] > np.cos(DISTINCT)] = -np.inf
    found: list[Rectification] = []
    for one in _refined(cost, axes[starts], focals[starts], focal_prior):
        tilt_is_possible = -one.axes[2, 2] > np.cos(STEEPEST + TILT_STEP)
        if tilt_is_possible and all(one.axes[:, 2] @ other.axes[:, 2] < np.cos(DISTINCT / 2) for other in found):
            found.append(one)
    return found[:MOST_RECTIFICATIONS]


def _aligned_with(ends: Floats, ups: Floats, focals: Floats) -> Floats:
    """Return, for each direction of "up", the rotation that lays a segment along the x axis."""
    first, second = (np.column_stack([np.tile(end, (len(ups), 1)), focals]) for end in ends)
    x = np.cross(ups, np.cross(first, second))
    x /= np.linalg.norm(x, axis=1, keepdims=True) + 1e-12
    return np.stack([x, np.cross(ups, x), ups], axis=2)


def _refined(
    cost: _RectificationCost, axes: Floats, focals: Floats, focal_prior: tuple[float, float]
) -> list[Rectification]:
    """Refine every start at once by robust Gauss-Newton, and return them best first."""
    steps = np.vstack([np.zeros(4), 1e-5 * np.eye(4)])  # for finite differences
    turns = np.array([cv2.Rodrigues(step[ROTATION])[0] for step in steps])
    count, lines = len(axes), len(cost.middles)
    for share in (1.0, 0.7, 0.4, 0.2, 0.0, 0.0):
        angle, round_px = (
            f + share * (c - f) for c, f in ((COARSE_ANGLE, FINE_ANGLE), (COARSE_ROUND_PX, FINE_ROUND_PX))
        )
        all_axes = (axes[:, None] @ turns).reshape(-1, 3, 3)
        all_focals = np.outer(focals, np.exp(steps[:, LOG_FOCAL])).ravel()
        line_residuals = cost.line_residuals(all_axes, all_focals, angle)
        arc_residuals = cost.arc_residuals(all_axes, all_focals, round_px)
        focal_residuals = np.log(all_focals / focal_prior[0]) / focal_prior[1]
        scores = (cost.scores(line_residuals, arc_residuals) - focal_residuals**2 / 2)[:: len(steps)]
        residuals = np.column_stack(
            [line_residuals, arc_residuals.reshape(len(all_axes), -1), focal_residuals]
        ).reshape(count, 5, -1)
        line_weights = cost.weights[:lines] / (1 + line_residuals[:: len(steps)] ** 2) ** 2
        arc_weights = cost.weights[lines:] / (1 + (arc_residuals[:: len(steps)] ** 2).mean(axis=-1)) ** 2 / ARC_POINTS
        weights = np.column_stack([line_weights, np.repeat(arc_weights, ARC_POINTS, axis=1), np.full(count, 0.5)])
        jacobians = np.clip((residuals[:, 1:] - residuals[:, :1]) / 1e-5, -1e4, 1e4)
        weighted = jacobians * weights[:, None]
        normal = weighted @ jacobians.transpose(0, 2, 1) + np.diag([20.0, 20.0, 20.0, 2.0])
        changes = np.clip(-np.linalg.solve(normal, weighted @ residuals[:, 0, :, None])[..., 0], -0.3, 0.3)
        axes = axes @ np.array([cv2.Rodrigues(change[ROTATION].copy())[0] for change in changes])
        focals = focals * np.exp(changes[:, LOG_FOCAL])
    return [Rectification(axes[n], float(focals[n])) for n in np.argsort(-scores)]
