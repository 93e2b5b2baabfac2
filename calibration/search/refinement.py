"""Refines a rough homography against the ridges."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from calibration.search.hypothesis import BAND, CORNERS, PitchHypothesis
from calibration.search.ridges import Flags
from calibration.search.straight_lines import StraightLines

HOMOGRAPHY, SHOOTING_U, AREA_V, PARAMETER_COUNT = slice(0, 8), 8, 9, 10  # the layout of a Gauss-Newton step
DEPTH_RATIO = 6.0  # the far end of a pitch is at most this many times further off than the near end


def refine(hypothesis: PitchHypothesis, bands: tuple[float, ...], damping: float = 0.02) -> PitchHypothesis:
    """Take one Gauss-Newton step for each band, on the ridges within it. `damping` is counted in ridge points."""
    for band in bands:
        u, v = hypothesis.u, hypothesis.v
        one, none = np.ones_like(u), np.zeros_like(u)
        by_u = np.column_stack([u, v, one, none, none, none, -u * u, -u * v, none, none])
        by_v = np.column_stack([none, none, none, u, v, one, -u * v, -v * v, none, none])
        inside = (np.abs(u) < 1.02) & (np.abs(v) < 1.02)
        # Each term: the Jacobian, the residuals, which points count, and the size that is fitted with them.
        terms: list[tuple[Floats, Floats, Flags, tuple[int, Floats] | None]] = [
            (by_u, np.round(u) - u, hypothesis.crosswise, None),
            (by_v, np.sign(v) - v, hypothesis.lengthwise, None),
        ]
        if found := [abs(at) for at in hypothesis.shooting if at is not None]:
            terms.append((by_u, np.sign(u) * np.mean(found) - u, hypothesis.crosswise, (SHOOTING_U, u)))
        if (area := hypothesis.penalty_area).share > 0.2:
            terms.append(
                (by_v, np.sign(v) * area.side - v, hypothesis.lengthwise & (np.abs(u) > area.front), (AREA_V, v))
            )
        normal, gradient = np.diag([damping] * 8 + [2.0, 0.02]), np.zeros(PARAMETER_COUNT)
        for jacobian, residuals, among, size in terms:
            on = among & inside & (np.abs(residuals) < band * BAND * 1.3)
            rows = jacobian[on]
            if size:
                column, coordinate = size
                rows[:, column] = -np.sign(coordinate[on])
            weighted = rows.T / (1 + (residuals[on] / (0.5 * band * BAND)) ** 2)
            normal, gradient = normal + weighted @ rows, gradient + weighted @ residuals[on]
        step = np.linalg.solve(normal, gradient)
        homography = (np.eye(3) + np.append(step[HOMOGRAPHY], 0).reshape(3, 3)) @ hypothesis.homography
        if is_plausible(homography, hypothesis.straight):
            hypothesis = PitchHypothesis(hypothesis.straight, homography)
    return hypothesis


def is_plausible(homography: Floats, straight: StraightLines) -> bool:
    """Return whether the whole pitch lies ahead of the camera, and is large enough to measure."""
    if not np.isfinite(homography).all() or np.linalg.cond(homography) > 1e6:
        return False
    corners = np.column_stack([CORNERS, np.ones(4)]) @ np.linalg.inv(homography).T
    depth = corners[:, 2]
    if depth.min() <= 0 or depth.max() > DEPTH_RATIO * depth.min():
        return False
    flat = corners[:, :2] / depth[:, None]
    one, other = flat[2] - flat[0], flat[3] - flat[1]
    sides = np.linalg.norm(flat - np.roll(flat, 1, axis=0), axis=1)
    area = abs(one[0] * other[1] - one[1] * other[0]) / 2
    return bool(sides.min() > 80 * straight.pixel and sides.max() < 6 and area > 0.1 * sides.max() ** 2)
