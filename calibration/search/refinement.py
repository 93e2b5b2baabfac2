"""Draws a rough guess onto the ridges."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from calibration.search.hypothesis import BAND, CORNERS, PitchHypothesis
from calibration.search.ridges import Flags
from calibration.search.straights import Straights

DEPTH_RATIO = 6.0  # the far end of a pitch is at most this many times further off than the near end


def polish(guess: PitchHypothesis, bands: tuple[float, ...], steadiness: float = 0.02) -> PitchHypothesis:
    """Draws a guess onto the ridges near its lines, within each band in turn.

    `steadiness` is how many points it takes to move the guess.
    """
    for band in bands:
        u, v = guess.u, guess.v
        one, none = np.ones_like(u), np.zeros_like(u)
        by_u = np.column_stack([u, v, one, none, none, none, -u * u, -u * v, none, none])
        by_v = np.column_stack([none, none, none, u, v, one, -u * v, -v * v, none, none])
        inside = (np.abs(u) < 1.02) & (np.abs(v) < 1.02)
        # Each term: how the points move, how far they must, which of them count, and the size that may give way.
        terms: list[tuple[Floats, Floats, Flags, tuple[int, Floats] | None]] = [
            (by_u, np.round(u) - u, guess.crosswise, None),
            (by_v, np.sign(v) - v, guess.lengthwise, None),
        ]
        if found := [abs(at) for at in guess.shooting if at is not None]:
            terms.append((by_u, np.sign(u) * np.mean(found) - u, guess.crosswise, (8, u)))
        if (area := guess.penalty_area).share > 0.2:
            terms.append((by_v, np.sign(v) * area.side - v, guess.lengthwise & (np.abs(u) > area.front), (9, v)))
        normal, gradient = np.diag([steadiness] * 8 + [2.0, 0.02]), np.zeros(10)
        for moves, gaps, among, size in terms:
            on = among & inside & (np.abs(gaps) < band * BAND * 1.3)
            rows = moves[on]
            if size:
                rows[:, size[0]] = -np.sign(size[1][on])
            weighted = rows.T / (1 + (gaps[on] / (0.5 * band * BAND)) ** 2)
            normal, gradient = normal + weighted @ rows, gradient + weighted @ gaps[on]
        step = np.linalg.solve(normal, gradient)
        homography = (np.eye(3) + np.append(step[:8], 0).reshape(3, 3)) @ guess.homography
        if is_plausible(homography, guess.straights):
            guess = PitchHypothesis(guess.straights, homography)
    return guess


def is_plausible(homography: Floats, straights: Straights) -> bool:
    """Whether the whole pitch lies ahead of the camera, and is large enough to measure."""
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
    return bool(sides.min() > 80 * straights.pixel and sides.max() < 6 and area > 0.1 * sides.max() ** 2)
