"""Proposes where a pitch may lie among straight lines.

Three evenly spaced cross lines fix the horizon and every distance along the pitch. A touchline and either its fellow
or the pitch's mirror symmetry fix the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from calibration.camera import Floats
from calibration.evidence import BAND, Guess
from calibration.ridges import Indices
from calibration.straights import Straights

SLOTS = np.array([-1.0, -0.5, 0.0, 0.5, 1.0])  # goal, shooting and centre lines, in half lengths
SLOT_SLACK = np.array([0.05, 0.06, 0.03, 0.06, 0.05])
SLOT_WEIGHTS = np.array([1.0, 0.1, 1.0, 0.1, 1.0])  # shooting lines are only roughly in their slots
TRIPLES = ((0.0, 1.0), (0.0, 0.5), (-0.5, 0.5), (0.5, 0.5))  # the middle line's slot, and the spacing
CONCURRENT = 0.02  # radians by which three cross lines may miss a common point
DEPTH_RATIO = 6.0  # the far end of a pitch is at most this many times further off than the near end
MOST_PENCILS = 24
MOST_TOUCHLINES = 4
FINALISTS = 4  # of each kind

CORNERS = np.array([(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)])


def propose(straights: Straights) -> list[Guess]:
    """The likeliest guesses, best first."""
    every = max(2, len(straights.points) // 4000)
    boxed: list[Guess] = []
    mirrored: list[Guess] = []
    for slots in _pencils(straights):
        for guesses, complete in ((boxed, _between_touchlines), (mirrored, _from_one_touchline)):
            guesses += [
                Guess(straights, one, every) for one in complete(straights, slots) if is_plausible(one, straights)
            ]
    # Ranked apart, or any rail that stands in for a hidden touchline would crowd out the guess that does without.
    finalists = [one for kind in (boxed, mirrored) for one in sorted(kind, key=lambda one: -one.line_merit)[:FINALISTS]]
    return sorted((polish(guess, (2.0, 1.0)) for guess in finalists), key=lambda guess: -guess.merit)


def polish(guess: Guess, bands: tuple[float, ...]) -> Guess:
    """Draws a guess onto the ridges near its lines, within each band in turn."""
    for band in bands:
        u, v = guess.u, guess.v
        one, none = np.ones_like(u), np.zeros_like(u)
        by_u = np.column_stack([u, v, one, none, none, none, -u * u, -u * v, none, none])
        by_v = np.column_stack([none, none, none, u, v, one, -u * v, -v * v, none, none])
        inside = (np.abs(u) < 1.02) & (np.abs(v) < 1.02)
        # Each term: how the points move, how far they must, which of them count, and the size that may give way.
        terms = [(by_u, np.round(u) - u, guess.crosswise, None), (by_v, np.sign(v) - v, guess.lengthwise, None)]
        if found := [abs(at) for at in guess.shooting if at is not None]:
            terms.append((by_u, np.sign(u) * np.mean(found) - u, guess.crosswise, (8, u)))
        if (area := guess.penalty_area).share > 0.2:
            terms.append((by_v, np.sign(v) * area.side - v, guess.lengthwise & (np.abs(u) > area.front), (9, v)))
        normal, pull = np.diag([0.02] * 8 + [2.0, 0.02]), np.zeros(10)
        for moves, gaps, among, size in terms:
            on = among & inside & (np.abs(gaps) < band * BAND * 1.3)
            rows = moves[on]
            if size:
                rows[:, size[0]] = -np.sign(size[1][on])
            weighted = rows.T / (1 + (gaps[on] / (0.5 * band * BAND)) ** 2)
            normal, pull = normal + weighted @ rows, pull + weighted @ gaps[on]
        step = np.linalg.solve(normal, pull)
        homography = (np.eye(3) + np.append(step[:8], 0).reshape(3, 3)) @ guess.homography
        if is_plausible(homography, guess.straights):
            guess = Guess(guess.straights, homography)
    return guess


def is_plausible(homography: Floats, straights: Straights) -> bool:
    """Whether the whole pitch lies ahead of the camera, and is large enough to measure."""
    if not np.isfinite(homography).all() or np.linalg.cond(homography) > 1e6:
        return False
    corners = _lifted(CORNERS) @ np.linalg.inv(homography).T
    depth = corners[:, 2]
    if depth.min() <= 0 or depth.max() > DEPTH_RATIO * depth.min():
        return False
    flat = corners[:, :2] / depth[:, None]
    one, other = flat[2] - flat[0], flat[3] - flat[1]
    sides = np.linalg.norm(flat - np.roll(flat, 1, axis=0), axis=1)
    area = abs(one[0] * other[1] - one[1] * other[0]) / 2
    return bool(sides.min() > 80 * straights.pixel and sides.max() < 6 and area > 0.1 * sides.max() ** 2)


def _lifted(points: Floats) -> Floats:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)


def _pencils(straights: Straights) -> list[Indices]:
    """Sets of cross lines: for each slot the number of its line, or -1."""
    lines, ends = straights.lines, _lifted(straights.ends)
    if len(lines) < 4:
        return []
    middles = ends.mean(axis=1)
    trios = np.array(list(combinations(range(len(lines)), 3)))
    trios = np.concatenate([trios, trios[:, [1, 0, 2]], trios[:, [0, 2, 1]]])
    # Outer lines face the middle one, which is then their weighted difference.
    first, last = (lines[trios[:, at]] for at in (0, 2))
    to_first, to_last = (np.einsum("nej,nj->ne", ends[trios[:, 1]], line) for line in (first, last))
    with np.errstate(divide="ignore", invalid="ignore"):
        first, last = first / to_first.mean(axis=1)[:, None], last / to_last.mean(axis=1)[:, None]
        along, horizon = (first - last) / 2, (first + last) / 2
        miss = np.abs(np.einsum("nej,nj->ne", ends[trios[:, 1]], along)).sum(axis=1)
        length = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
        shortest = length[trios].min(axis=1)
        keep = (
            miss / np.linalg.norm(along[:, :2], axis=1) / length[trios[:, 1]] < CONCURRENT + straights.pixel / shortest
        )
        for at in (0, 2):
            depth = np.einsum("nj,nj->n", middles[trios[:, at]], horizon)
            keep &= (depth > 1 / 3) & (depth < 3)
        keep &= np.minimum(np.abs(to_first), np.abs(to_last)).min(axis=1) > 25 * straights.pixel
        along, horizon = along[keep], horizon[keep]
        depth = (horizon @ ends.reshape(-1, 3).T).reshape(len(horizon), len(lines), 2)
        steps = np.where(depth > 0, (along @ ends.reshape(-1, 3).T).reshape(depth.shape) / depth, 9.0)
    ranked: dict[tuple[int, ...], float] = {}
    for middle, spacing in TRIPLES:
        u = middle + spacing * steps
        place, slant = u.mean(axis=2), np.abs(u[..., 1] - u[..., 0])
        fits = (np.abs(place[:, None] - SLOTS[:, None]) < SLOT_SLACK[:, None]) & (slant[:, None] < 0.03)
        slots = np.where(fits.any(axis=2), fits.argmax(axis=2), -1)
        slots = slots[((slots >= 0).sum(axis=1) >= 3) & (slots[:, 2] >= 0)]
        merits = np.where(slots >= 0, np.sqrt(straights.support[slots]), 0).sum(axis=1)
        for row, merit in zip(slots.tolist(), merits.tolist(), strict=True):
            ranked[max(tuple(row), tuple(row[::-1]))] = merit
    pencils = [np.array(row) for row in sorted(ranked, key=lambda row: -ranked[row])[: 12 * MOST_PENCILS]]
    return sorted(pencils, key=lambda slots: -_junction_merit(straights, slots))[:MOST_PENCILS]


def _junction_merit(straights: Straights, slots: Indices) -> float:
    """Cross lines count for more when they end on a common line."""
    touchlines = _touchlines(straights, slots, *_along_pitch(straights, slots))
    return sum(merit for _, merit in touchlines[:2])


def _cross_rows(straights: Straights, slots: Indices) -> tuple[Floats, Floats]:
    """The ends of the cross lines, weighted, and the u of each."""
    found = slots >= 0
    ends = _lifted(straights.ends[slots[found]]) * SLOT_WEIGHTS[found, None, None]
    return ends.reshape(-1, 3), np.repeat(SLOTS[found], 2)[:, None]


def _along_pitch(straights: Straights, slots: Indices) -> tuple[Floats, Floats]:
    """The rows of the homography that give u."""
    ends, u = _cross_rows(straights, slots)
    solution = np.linalg.svd(np.hstack([ends, -u * ends]))[2][-1]
    solution /= solution[3:] @ _lifted(straights.ends[slots[2]].mean(axis=0))
    return solution[:3], solution[3:]


def _touchlines(straights: Straights, slots: Indices, along: Floats, horizon: Floats) -> list[tuple[int, float]]:
    """Lines that run the length of the pitch with the cross lines ending on them, best first."""
    ends = _lifted(straights.ends)
    depth = ends @ horizon
    u = ends @ along / np.maximum(depth, 1e-6)
    spanned = np.ptp(np.clip(u, -1, 1), axis=1) / 2
    cross = ends[slots[slots >= 0]]
    v = np.einsum("cej,lj->lce", cross, straights.lines) / np.maximum(cross @ horizon, 1e-6)
    v *= np.sign(v.sum(axis=(1, 2)))[:, None, None]
    gaps = v.min(axis=2) / np.maximum(v.max(axis=(1, 2)), 1e-9)[:, None]
    meeting = (1 / (1 + (gaps / 0.06) ** 2) + 0.15 * (gaps > -0.06)).sum(axis=1)
    merits = meeting * spanned**2 / np.maximum(np.ptp(u, axis=1) / 2, 1e-6) * straights.support**0.5
    merits[(depth.min(axis=1) <= 0) | (spanned < 0.15)] = 0
    return [(int(line), float(merits[line])) for line in np.argsort(-merits)[:MOST_TOUCHLINES] if merits[line] > 0]


def _between_touchlines(straights: Straights, slots: Indices) -> Iterator[Floats]:
    along, horizon = _along_pitch(straights, slots)
    touchlines = [line for line, _ in _touchlines(straights, slots, along, horizon)]
    centre = _lifted(straights.ends[slots[2]].mean(axis=0))
    ends, u = _cross_rows(straights, slots)
    cross_rows = np.hstack([ends, np.zeros_like(ends), -u * ends])
    for pair in combinations(touchlines, 2):
        sides = _lifted(straights.ends[list(pair)]).reshape(-1, 3)
        v = np.array([[-1], [-1], [1], [1]])
        rows = np.vstack([cross_rows, np.hstack([np.zeros_like(sides), sides, -v * sides])])
        homography = np.linalg.svd(rows)[2][-1].reshape(3, 3)
        homography *= np.sign(homography[2] @ centre)
        if abs(homography[1] @ centre) < homography[2] @ centre:
            yield homography


def _from_one_touchline(straights: Straights, slots: Indices) -> Iterator[Floats]:
    along, horizon = _along_pitch(straights, slots)
    centre = _lifted(straights.ends[slots[2]].mean(axis=0))
    for line, _ in _touchlines(straights, slots, along, horizon)[:3]:
        inwards = straights.lines[line] / (straights.lines[line] @ centre + 1e-12)
        for middle in _mirror_lines(straights, np.array([along, inwards, horizon])):
            yield np.array([along, inwards / middle - horizon, horizon])


def _mirror_lines(straights: Straights, homography: Floats) -> list[float]:
    """Distances from a touchline, at which v is 0, about which the circle and the areas are symmetric."""
    guess = Guess(straights, np.array([homography[0], homography[1] / 2 - homography[2], homography[2]]), 4)
    marks = ~guess.crosswise & (np.abs(guess.u) < 1) & (guess.v > -0.85)
    grid = np.zeros((60, 256), np.float32)
    grid[((guess.u[marks] + 1) * 30).astype(int), ((guess.v[marks] + 1) * 100).astype(int)] = 1
    votes = np.fft.irfft((np.fft.rfft(grid, 512) ** 2).sum(axis=0))
    votes[::2] -= grid.sum(axis=0)  # each cell is its own mirror image
    votes = np.convolve(votes, [1, 2, 2, 2, 1], "same")
    votes[:100] = 0
    middles = []
    for _ in range(2):
        best = int(np.argmax(votes))
        if votes[best] >= 20:
            middles.append((best + 1) / 100)
        votes[max(best - 8, 0) : best + 8] = 0
    return middles
