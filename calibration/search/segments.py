"""Cuts ridges into straight segments and gathers the curved rest into arcs, down to a goal area's short sides."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.search.ridges import Indices, Ridges
from calibration.search.straight_lines import PARALLEL, DivisionModel, line_through

# Lengths are in working pixels.
SHORTEST_PIECE, SHORTEST_SEED = 9, 15
SHORTEST_SEGMENT = 18
SHORTEST_ARC = 45
STRAIGHT_PX = 0.55  # root mean square, of a chain's points from their line
WANDER = 0.002  # of its length, that a painted line may add to that
ON_LINE_PX = 1.6
LEAST_SAGITTA_PX = 1.0  # of a chain that is to start an arc
ON_ARC_PX = 0.55  # root mean square
LEAST_TURN = 0.6  # radians that an arc turns through
MOST_CHAINS, MOST_SEGMENTS, MOST_ARCS, MOST_ARC_SEEDS = 160, 28, 5, 14


@dataclass(frozen=True)
class Segments:
    """Straight segments and arcs, longest first, in the undistorted coordinates of `lens`."""

    lens: DivisionModel
    pixel: float  # one working pixel in flat units
    ends: Floats  # (segments, 2, 2)
    lengths: Floats  # of the paint seen along each, in working pixels
    arcs: tuple[Floats, ...]  # the points of each, about a working pixel apart
    long_points: Indices  # the ridge points that belong to any of them


def find_segments(ridges: Ridges, lens: DivisionModel) -> Segments:
    pixel = ridges.step_px / lens.radius_px
    points = lens.undistort(ridges.pixels) / pixel
    sizes = np.bincount(ridges.chains, minlength=1)
    chains = [np.flatnonzero(ridges.chains == n) for n in np.argsort(-sizes, kind="stable")[:MOST_CHAINS] if sizes[n]]
    arcs = _arcs(points, chains)
    in_arc = np.zeros(len(points), bool)
    in_arc[np.concatenate([np.zeros(0, np.intp), *arcs])] = True
    pieces = [piece for chain in chains if not in_arc[chain].all() for piece in _straight_pieces(points, chain)]
    groups = sorted(_collinear(points, ridges.tangents, pieces), key=len, reverse=True)[:MOST_SEGMENTS]
    return Segments(
        lens,
        pixel,
        np.reshape([_ends(points[group]) for group in groups], (-1, 2, 2)) * pixel,
        np.array([_painted_length(points[group]) for group in groups]),
        tuple(points[arc] * pixel for arc in arcs),
        np.unique(np.concatenate([np.zeros(0, np.intp), *groups, *arcs])),
    )


def _along_and_across(points: Floats) -> tuple[Floats, Floats]:
    a, b, c = line_through(points)
    return points @ (-b, a), points @ (a, b) + c


def _ends(points: Floats) -> Floats:
    a, b, c = line_through(points)
    along = points @ (-b, a)
    return np.asarray(np.outer([along.min(), along.max()], (-b, a)) - c * np.array([a, b]))


def _painted_length(points: Floats) -> float:
    return float(np.minimum(np.diff(np.sort(_along_and_across(points)[0])), 2).sum())


def _straight_pieces(points: Floats, chain: Indices) -> list[Indices]:
    """Split a chain where it strays furthest from its chord, until each part is straight."""
    if len(chain) < SHORTEST_PIECE:
        return []
    along, across = _along_and_across(points[chain])
    if across.std() < STRAIGHT_PX + WANDER * np.ptp(along):
        return [chain]
    order = np.argsort(along)
    off_chord = across[order] - np.interp(along[order], along[order[[0, -1]]], across[order[[0, -1]]])
    cut = int(np.clip(np.argmax(np.abs(off_chord)), 3, len(chain) - 3))
    return _straight_pieces(points, chain[order[:cut]]) + _straight_pieces(points, chain[order[cut:]])


def _collinear(points: Floats, tangents: Floats, pieces: list[Indices]) -> list[Indices]:
    """Join pieces of one line across the gaps that figures, hands and junctions leave."""
    pieces = sorted(pieces, key=len, reverse=True)
    ends = np.reshape([_ends(points[piece]) for piece in pieces], (-1, 2, 2))
    ways = np.reshape([tangents[piece[len(piece) // 2]] for piece in pieces], (-1, 2))
    free, groups = np.ones(len(pieces), bool), []
    for seed, group in enumerate(pieces):
        if not free[seed] or len(group) < SHORTEST_SEED:
            continue
        free[seed] = False
        while True:
            a, b, c = line_through(points[group])
            so_far, along = points[group] @ (-b, a), ends @ (-b, a)
            beyond = np.maximum(np.maximum(so_far.min() - along, along - so_far.max()), 0)
            slack = ON_LINE_PX + beyond * (0.006 + 1 / np.ptp(so_far))
            fits = free & (np.abs(ends @ (a, b) + c) < slack).all(axis=1) & (np.abs(ways @ (a, b)) < PARALLEL)
            gaps = np.where(fits & (beyond.min(axis=1) < 30 + 3 * len(group)), beyond.min(axis=1), np.inf)
            if np.isinf(gaps.min()):
                break
            free[np.argmin(gaps)], group = False, np.concatenate([group, pieces[np.argmin(gaps)]])
        if len(group) >= SHORTEST_SEGMENT:
            groups.append(group)
    return groups


def _is_curved(points: Floats) -> bool:
    along, across = _along_and_across(points)
    parabola = np.polyfit(along - along.mean(), across, 2)
    sagitta, rest = abs(parabola[0]) * np.ptp(along) ** 2 / 4, across - np.polyval(parabola, along - along.mean())
    return bool(sagitta > LEAST_SAGITTA_PX + 0.015 * np.ptp(along) and rest.std() < 0.3 + 0.06 * sagitta)


def _off_ellipse(points: Floats) -> tuple[Floats, Floats]:
    """Return how far each point lies from the ellipse that fits them best, and the ellipse's normal there."""
    centre, diameters, degrees = cv2.fitEllipseDirect(points.astype(np.float32))
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    radii = np.maximum(diameters, 1e-3) / 2
    unit = (points - centre) @ np.array([(cos, -sin), (sin, cos)]) / radii
    reach = np.maximum(np.linalg.norm(unit, axis=1), 1e-9)
    gradient = unit / radii / reach[:, None]
    steepness = np.maximum(np.linalg.norm(gradient, axis=1), 1e-9)
    return (reach - 1) / steepness, gradient / steepness[:, None]


def _arcs(points: Floats, chains: list[Indices]) -> list[Indices]:
    """Grow each curved chain by the nearby chains that lie on one ellipse with it."""
    samples = np.reshape([points[chain[np.linspace(0, len(chain) - 1, 8).astype(int)]] for chain in chains], (-1, 8, 2))
    curved = [n for n, chain in enumerate(chains) if len(chain) >= 2 * SHORTEST_PIECE and _is_curved(points[chain])]
    free, arcs = np.ones(len(chains), bool), []
    for seed in curved[:MOST_ARC_SEEDS]:
        if not free[seed]:
            continue
        members, untried = [seed], free & (np.arange(len(chains)) != seed)
        for _ in range(24):
            own = np.concatenate([chains[n] for n in members])
            gaps = np.linalg.norm(samples[:, :, None] - samples[members].reshape(-1, 2), axis=3).min(axis=(1, 2))
            gaps = np.where(untried, gaps * np.where(np.isin(np.arange(len(chains)), curved), 0.3, 1), np.inf)
            nearest = int(np.argmin(gaps))
            if gaps[nearest] > 10 + 0.15 * len(own):
                break
            untried[nearest] = False
            off = _off_ellipse(points[np.concatenate([own, chains[nearest]])])[0]
            if max(np.mean(off[: len(own)] ** 2), np.mean(off[len(own) :] ** 2)) < ON_ARC_PX**2:
                members.append(nearest)
        own = np.concatenate([chains[n] for n in members])
        if len(own) >= SHORTEST_ARC and np.linalg.norm(_off_ellipse(points[own])[1].std(axis=0)) > LEAST_TURN / 3.5:
            free[members] = False
            arcs.append(own)
    return sorted(arcs, key=len, reverse=True)[:MOST_ARCS]
