"""Proposes where a pitch may lie among straight lines.

Three cross lines fix the horizon and every distance along the pitch. A touchline and either its fellow
or the pitch's mirror symmetry fix the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from calibration.camera import Floats
from calibration.search.hypothesis import PitchHypothesis
from calibration.search.refinement import is_plausible, polish
from calibration.search.ridges import Indices
from calibration.search.straights import Straights

SLOTS = np.array([-1.0, -0.5, 0.0, 0.5, 1.0])  # goal, shooting and centre lines, in half lengths
SLOT_SLACK = np.array([0.05, 0.06, 0.03, 0.06, 0.05])
SLOT_WEIGHTS = np.array([1.0, 0.1, 1.0, 0.1, 1.0])  # shooting lines are only roughly in their slots
# The slots that three lines may fill. The last two serve where arms hide the centre line.
TRIPLES = ((-1, 0, 1), (-0.5, 0, 0.5), (-1, -0.5, 0), (0, 0.5, 1), (-1, -0.5, 0.5), (-0.5, 0.5, 1))
CONCURRENT = 0.02  # radians by which three cross lines may miss a common point
FIRST_PENCILS = 3  # in a clear picture one of these is right, and the search ends there
WHOLE_PITCH_MERIT = 8.5
MOST_PENCILS = 16
MOST_TOUCHLINES = 4
SIFTED = 8  # of each kind of guess
FINALISTS = 2


def propose(straights: Straights) -> list[PitchHypothesis]:
    """The likeliest guesses, best first."""
    every = max(2, len(straights.points) // 4000)
    boxed: list[PitchHypothesis] = []
    mirrored: list[PitchHypothesis] = []
    for tried, slots in enumerate(_pencils(straights)):
        if tried == FIRST_PENCILS and boxed:
            best = polish(max(boxed, key=lambda guess: guess.line_merit), (2.0, 1.0))
            if best.merit > WHOLE_PITCH_MERIT:
                return [best]
        for guesses, complete in ((boxed, _between_touchlines), (mirrored, _from_one_touchline)):
            guesses += [
                PitchHypothesis(straights, one, every)
                for one in complete(straights, slots)
                if is_plausible(one, straights)
            ]
    # Ranked apart, or any rail that stands in for a hidden touchline would crowd out the guess that does without.
    finalists = [guess for kind in (boxed, mirrored) for guess in _best(kind)]
    return sorted((polish(guess, (2.0, 1.0)) for guess in finalists), key=lambda guess: -guess.merit)


def _best(guesses: list[PitchHypothesis]) -> list[PitchHypothesis]:
    """The markings take longer to look for than the lines, so the lines sift first."""
    sifted = sorted(guesses, key=lambda guess: -guess.line_merit)[:SIFTED]
    return sorted(sifted, key=lambda guess: -guess.merit)[:FINALISTS]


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
    to_first, to_last = ((line[keep] @ ends.reshape(-1, 3).T).reshape(-1, len(lines), 2) for line in (first, last))
    ranked: dict[tuple[int, ...], float] = {}
    for start, middle, stop in TRIPLES:
        before, after = middle - start, stop - middle
        depth = before * to_first + after * to_last
        u = np.where(depth > 1e-6, middle + before * after * (to_first - to_last) / np.maximum(depth, 1e-6), 9.0)
        place, slant = u.mean(axis=2), np.abs(u[..., 1] - u[..., 0])
        fits = (np.abs(place[:, None] - SLOTS[:, None]) < SLOT_SLACK[:, None]) & (slant[:, None] < 0.03)
        slots = np.where(fits.any(axis=2), fits.argmax(axis=2), -1)
        slots = slots[(slots >= 0).sum(axis=1) + (slots[:, 2] >= 0) >= 4]
        merits = np.where(slots >= 0, np.sqrt(straights.support[slots]), 0).sum(axis=1)
        for row, merit in zip(slots.tolist(), merits.tolist(), strict=True):
            ranked[max(tuple(row), tuple(row[::-1]))] = merit
    pencils = [np.array(row) for row in sorted(ranked, key=lambda row: -ranked[row])[: 8 * MOST_PENCILS]]
    return sorted(pencils, key=lambda slots: -_junction_merit(straights, slots))[:MOST_PENCILS]


def _junction_merit(straights: Straights, slots: Indices) -> float:
    """Cross lines count for more when they end on a common line."""
    touchlines = _touchlines(straights, slots, *_along_pitch(straights, slots))
    return sum(merit for _, merit in touchlines[:2])


def _among(straights: Straights, slots: Indices) -> Floats:
    """A point somewhere in the middle of the cross lines."""
    return _lifted(straights.ends[slots[slots >= 0]].mean(axis=(0, 1)))


def _cross_rows(straights: Straights, slots: Indices) -> tuple[Floats, Floats]:
    """The ends of the cross lines, weighted, and the u of each."""
    found = slots >= 0
    ends = _lifted(straights.ends[slots[found]]) * SLOT_WEIGHTS[found, None, None]
    return ends.reshape(-1, 3), np.repeat(SLOTS[found], 2)[:, None]


def _along_pitch(straights: Straights, slots: Indices) -> tuple[Floats, Floats]:
    """The rows of the homography that give u."""
    ends, u = _cross_rows(straights, slots)
    solution = np.linalg.svd(np.hstack([ends, -u * ends]))[2][-1]
    solution /= solution[3:] @ _among(straights, slots)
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
    meeting = (1 / (1 + (gaps / 0.06) ** 2) + 0.15 * (gaps > -0.06)) @ straights.support[slots[slots >= 0]]
    merits = meeting * spanned**2 / np.maximum(np.ptp(u, axis=1) / 2, 1e-6) * straights.support**0.5
    merits[(depth.min(axis=1) <= 0) | (spanned < 0.15)] = 0
    return [(int(line), float(merits[line])) for line in np.argsort(-merits)[:MOST_TOUCHLINES] if merits[line] > 0]


def _between_touchlines(straights: Straights, slots: Indices) -> Iterator[Floats]:
    along, horizon = _along_pitch(straights, slots)
    touchlines = [line for line, _ in _touchlines(straights, slots, along, horizon)]
    centre = _among(straights, slots)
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
    centre = _among(straights, slots)
    for line, _ in _touchlines(straights, slots, along, horizon)[:3]:
        inwards = straights.lines[line] / (straights.lines[line] @ centre + 1e-12)
        for middle in _mirror_lines(straights, np.array([along, inwards, horizon])):
            yield np.array([along, inwards / middle - horizon, horizon])


@cache
def _mirror_pairs() -> tuple[Indices, Indices]:
    """The pairs of a grid's columns that may mirror each other, as flat indices, and the sum of each pair."""
    near, far = np.triu_indices(256, 6)  # nearer pairs are one line's own breadth
    kept = far < 7 * near  # nothing that comes in pairs lies by a touchline
    return (256 * near + far)[kept], (near + far)[kept]


def _mirror_lines(straights: Straights, homography: Floats) -> list[float]:
    """Distances from a touchline, at which v is 0, about which the circle and the areas are symmetric."""
    guess = PitchHypothesis(straights, np.array([homography[0], homography[1] / 2 - homography[2], homography[2]]), 4)
    marks = ~guess.crosswise & (np.abs(guess.u) < 1) & (guess.v > -0.85)
    grid = np.zeros((60, 256), np.float32)  # a cell is 0.02 across
    grid[((guess.u[marks] + 1) * 30).astype(int), ((guess.v[marks] + 1) * 100).astype(int)] = 1
    grid[:, 1:] = np.maximum(grid[:, 1:], grid[:, :-1])
    pairs, sums = _mirror_pairs()
    votes = np.convolve(np.bincount(sums, (grid.T @ grid).ravel()[pairs]), [1, 1, 1], "same")
    votes[:50] = 0
    middles = []
    least = max(20.0, 0.5 * votes.max())
    for _ in range(2):
        best = int(np.argmax(votes))
        if votes[best] >= least:
            middles.append(best / 100)
        votes[max(best - 5, 0) : best + 6] = 0
    return middles
