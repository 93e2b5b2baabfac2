"""Proposes where a pitch may lie among straight lines.

Three cross lines fix the horizon and every distance along the pitch. A touchline and either its mirror image
or the pitch's mirror symmetry fix the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from calibration.camera import Floats
from calibration.search.hypothesis import PitchHypothesis
from calibration.search.refinement import is_plausible, refine
from calibration.search.ridges import Indices
from calibration.search.straight_lines import StraightLines

SLOTS = np.array([-1.0, -0.5, 0.0, 0.5, 1.0])  # goal, shooting and centre lines, in half lengths
SLOT_SLACK = np.array([0.05, 0.06, 0.03, 0.06, 0.05])
SLOT_WEIGHTS = np.array([1.0, 0.1, 1.0, 0.1, 1.0])  # shooting lines are only roughly in their slots
# The slots that three lines may fill. The last two serve where arms hide the centre line.
TRIPLES = ((-1, 0, 1), (-0.5, 0, 0.5), (-1, -0.5, 0), (0, 0.5, 1), (-1, -0.5, 0.5), (-0.5, 0.5, 1))
CONCURRENT = 0.02  # radians by which three cross lines may miss a common point
FIRST_PENCILS = 3  # in a clear picture one of these is right, and the search ends there
WHOLE_PITCH_SCORE = 8.5
MOST_PENCILS = 16
MOST_TOUCHLINES = 4
SHORTLISTED = 8  # of each kind of hypothesis
MOST_REFINED = 2
HOPELESS_LINES, HOPELESS = 0.4, 2.0  # scores, of the lines alone and in all, that no refinement turns into a pitch's


def propose(straight: StraightLines) -> list[PitchHypothesis]:
    """Return the likeliest hypotheses, best first."""
    every = max(2, len(straight.points) // 4000)
    boxed: list[PitchHypothesis] = []
    mirrored: list[PitchHypothesis] = []
    for tried, slots in enumerate(_pencils(straight)):
        if tried == FIRST_PENCILS and boxed:
            best = refine(max(boxed, key=lambda hypothesis: hypothesis.line_score), (2.0, 1.0))
            if best.score > WHOLE_PITCH_SCORE:
                return [best]
        for hypotheses, complete in ((boxed, _between_touchlines), (mirrored, _from_one_touchline)):
            hypotheses += [
                PitchHypothesis(straight, one, every)
                for one in complete(straight, slots)
                if is_plausible(one, straight)
            ]
    # Ranked apart, or any rail that stands in for a hidden touchline would crowd out the hypothesis that does without.
    best_of_each = [hypothesis for kind in (boxed, mirrored) for hypothesis in _best(kind)]
    return sorted(
        (refine(hypothesis, (2.0, 1.0)) for hypothesis in best_of_each), key=lambda hypothesis: -hypothesis.score
    )


def _best(hypotheses: list[PitchHypothesis]) -> list[PitchHypothesis]:
    """Return the best few. The lines alone make a shortlist, since the other markings take longer to score."""
    shortlist = sorted(hypotheses, key=lambda hypothesis: -hypothesis.line_score)[:SHORTLISTED]
    shortlist = [one for one in shortlist if one.line_score > HOPELESS_LINES and one.score > HOPELESS]
    return sorted(shortlist, key=lambda hypothesis: -hypothesis.score)[:MOST_REFINED]


def _homogeneous(points: Floats) -> Floats:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)


def _pencils(straight: StraightLines) -> list[Indices]:
    """Return sets of concurrent cross lines: for each slot, the index of its line or -1."""
    lines, ends = straight.lines, _homogeneous(straight.ends)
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
        residual = np.abs(np.einsum("nej,nj->ne", ends[trios[:, 1]], along)).sum(axis=1)
        length = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
        shortest = length[trios].min(axis=1)
        keep = (
            residual / np.linalg.norm(along[:, :2], axis=1) / length[trios[:, 1]]
            < CONCURRENT + straight.pixel / shortest
        )
        for at in (0, 2):
            depth = np.einsum("nj,nj->n", middles[trios[:, at]], horizon)
            keep &= (depth > 1 / 3) & (depth < 3)
        keep &= np.minimum(np.abs(to_first), np.abs(to_last)).min(axis=1) > 25 * straight.pixel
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
        scores = np.where(slots >= 0, np.sqrt(straight.support[slots]), 0).sum(axis=1)
        for row, score in zip(slots.tolist(), scores.tolist(), strict=True):
            ranked[max(tuple(row), tuple(row[::-1]))] = score
    pencils = [np.array(row) for row in sorted(ranked, key=lambda row: -ranked[row])[: 8 * MOST_PENCILS]]
    return sorted(pencils, key=lambda slots: -_junction_score(straight, slots))[:MOST_PENCILS]


def _junction_score(straight: StraightLines, slots: Indices) -> float:
    """Score a set of cross lines by how well they end on common touchlines."""
    touchlines = _touchlines(straight, slots, *_along_pitch(straight, slots))
    return sum(score for _, score in touchlines[:2])


def _among(straight: StraightLines, slots: Indices) -> Floats:
    """Return a point somewhere in the middle of the cross lines."""
    return _homogeneous(straight.ends[slots[slots >= 0]].mean(axis=(0, 1)))


def _cross_rows(straight: StraightLines, slots: Indices) -> tuple[Floats, Floats]:
    """Return the ends of the cross lines, weighted, and the u of each."""
    found = slots >= 0
    ends = _homogeneous(straight.ends[slots[found]]) * SLOT_WEIGHTS[found, None, None]
    return ends.reshape(-1, 3), np.repeat(SLOTS[found], 2)[:, None]


def _along_pitch(straight: StraightLines, slots: Indices) -> tuple[Floats, Floats]:
    """Return the rows of the homography that give u."""
    ends, u = _cross_rows(straight, slots)
    solution = np.linalg.svd(np.hstack([ends, -u * ends]))[2][-1]
    solution /= solution[3:] @ _among(straight, slots)
    return solution[:3], solution[3:]


def _touchlines(straight: StraightLines, slots: Indices, along: Floats, horizon: Floats) -> list[tuple[int, float]]:
    """Return the lines that run the length of the pitch with the cross lines ending on them, best first."""
    ends = _homogeneous(straight.ends)
    depth = ends @ horizon
    u = ends @ along / np.maximum(depth, 1e-6)
    spanned = np.ptp(np.clip(u, -1, 1), axis=1) / 2
    cross = ends[slots[slots >= 0]]
    v = np.einsum("cej,lj->lce", cross, straight.lines) / np.maximum(cross @ horizon, 1e-6)
    v *= np.sign(v.sum(axis=(1, 2)))[:, None, None]
    gaps = v.min(axis=2) / np.maximum(v.max(axis=(1, 2)), 1e-9)[:, None]
    meeting = (1 / (1 + (gaps / 0.06) ** 2) + 0.15 * (gaps > -0.06)) @ straight.support[slots[slots >= 0]]
    scores = meeting * spanned**2 / np.maximum(np.ptp(u, axis=1) / 2, 1e-6) * straight.support**0.5
    scores[(depth.min(axis=1) <= 0) | (spanned < 0.15)] = 0
    return [(int(line), float(scores[line])) for line in np.argsort(-scores)[:MOST_TOUCHLINES] if scores[line] > 0]


def _between_touchlines(straight: StraightLines, slots: Indices) -> Iterator[Floats]:
    along, horizon = _along_pitch(straight, slots)
    touchlines = [line for line, _ in _touchlines(straight, slots, along, horizon)]
    centre = _among(straight, slots)
    ends, u = _cross_rows(straight, slots)
    cross_rows = np.hstack([ends, np.zeros_like(ends), -u * ends])
    for pair in combinations(touchlines, 2):
        sides = _homogeneous(straight.ends[list(pair)]).reshape(-1, 3)
        v = np.array([[-1], [-1], [1], [1]])
        rows = np.vstack([cross_rows, np.hstack([np.zeros_like(sides), sides, -v * sides])])
        homography = np.linalg.svd(rows)[2][-1].reshape(3, 3)
        homography *= np.sign(homography[2] @ centre)
        if abs(homography[1] @ centre) < homography[2] @ centre:
            yield homography


def _from_one_touchline(straight: StraightLines, slots: Indices) -> Iterator[Floats]:
    along, horizon = _along_pitch(straight, slots)
    centre = _among(straight, slots)
    for line, _ in _touchlines(straight, slots, along, horizon)[:3]:
        inwards = straight.lines[line] / (straight.lines[line] @ centre + 1e-12)
        for middle in _mirror_lines(straight, np.array([along, inwards, horizon])):
            yield np.array([along, inwards / middle - horizon, horizon])


@cache
def _mirror_pairs() -> tuple[Indices, Indices]:
    """Return the pairs of a grid's columns that may mirror each other, as flat indices, and the sum of each pair."""
    near, far = np.triu_indices(256, 6)  # nearer pairs are one line's own breadth
    kept = far < 7 * near  # nothing that comes in pairs lies by a touchline
    return (256 * near + far)[kept], (near + far)[kept]


def _mirror_lines(straight: StraightLines, homography: Floats) -> list[float]:
    """Return the distances from a touchline, at v = 0, about which the circle and the areas are symmetric."""
    hypothesis = PitchHypothesis(
        straight, np.array([homography[0], homography[1] / 2 - homography[2], homography[2]]), 4
    )
    marks = ~hypothesis.crosswise & (np.abs(hypothesis.u) < 1) & (hypothesis.v > -0.85)
    grid = np.zeros((60, 256), np.float32)  # a cell is 0.02 across
    grid[((hypothesis.u[marks] + 1) * 30).astype(int), ((hypothesis.v[marks] + 1) * 100).astype(int)] = 1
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
