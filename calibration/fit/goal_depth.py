"""Measures how deep a goal is, by fitting a wire frame to the edges in the picture.

The furthest edge behind a goal may be the foot of its net or the back of its roof, which parallax carries outwards.
Only the whole frame tells them apart. So every frame of a likely size is scored, and the depth and its sigma are those
of the posterior.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.edge_evidence import EdgeEvidence
from calibration.search.ridges import Pixels

HALF_WIDTHS_MM, HEIGHTS_MM = np.arange(46.0, 82.0), np.arange(40.0, 76.0)  # to the middles of the posts and the bar
WIDTHS_MM = (104.0, 146.0)
DEPTHS_MM = np.arange(32.0, 102.0, 2.0)  # from shop goals to the deepest that the laws allow, with room
ROOFS_MM = np.arange(8.0, 102.0, 2.0)  # from the bar to the back of the roof
BACK_SHARES = np.linspace(0.68, 1.0, 5)  # the height of the back of the roof, against the bar's

MOST_SPAN_MM = 420.0  # of the cloth that a goal may seem to cover. Any more, and it is seen at too low an angle
MOUTHS, OTHER_MOUTH_MM = 3, 5.0  # so many are tried, and each differs from the others by this much on the cloth
LEAST_MOUTH, LEAST_BACK = 4.0, 3.0  # the log-odds needed for the posts and bar, and for the rest
VEILED_ODDS = 1.5  # an edge that is seen through the net counts once it is likelier than a thread by this
HALF_BAR_MM = 1.5  # the edge that shows best is a bar's outer one
FLOOR_MM = 2.0  # a net's foot has a thickness, and posts are set on the line by eye
COVERED, COVERING_SIGMAS = 0.95, 2.0  # this share of the posterior lies within so many sigmas
MOST_SIGMA_MM = 12.0  # a vaguer depth is no measurement


class Mouth(NamedTuple):
    low_mm: float  # the y of each post
    high_mm: float
    height_mm: float
    odds: float  # its log-odds


def measure_depth(rgb: Pixels, camera: Camera, x: float) -> tuple[float, float] | None:
    """Return the depth from the posts, which stand at `x`, and its sigma. None if the picture does not show it."""
    end = math.copysign(1, x)
    box = np.array([(x + end * depth, side * HALF_WIDTHS_MM[-1]) for depth in (0, DEPTHS_MM[-1]) for side in (-1, 1)])
    corners = np.vstack([box, camera.to_cloth(camera.to_pixels(box, HEIGHTS_MM[-1]))])
    if not camera.shows(camera.to_pixels((x, 0))) or np.ptp(corners, axis=0).max() > MOST_SPAN_MM:
        return None
    evidence = EdgeEvidence.of(rgb, camera, corners)
    mouths = [*_likeliest_mouths(evidence, x)]
    if not mouths:
        return None
    bars, sides = np.swapaxes([_score_backs(evidence, x, mouth) for mouth in mouths], 0, 1)
    odds = bars + sides + np.reshape([mouth.odds for mouth in mouths], (-1, 1, 1, 1))
    # Only the sides tell a roof from a foot, and a foot from the edge of the table.
    if (bars + sides).flat[odds.argmax()] < LEAST_BACK or sides.flat[odds.argmax()] < 0:
        return None
    # Each depth is as likely as any other, though a deep goal has more roofs to choose from.
    posterior = np.exp(odds - odds.max()).sum(axis=(0, 2, 3)) / np.isfinite(odds).sum(axis=(0, 2, 3))
    posterior /= posterior.sum()
    low, high = np.interp([(1 - COVERED) / 2, (1 + COVERED) / 2], np.cumsum(posterior) - posterior / 2, DEPTHS_MM)
    sigma = math.hypot((high - low) / 2 / COVERING_SIGMAS, FLOOR_MM)
    return (float(low + high) / 2 - HALF_BAR_MM, sigma) if sigma < MOST_SIGMA_MM else None


def _likeliest_mouths(evidence: EdgeEvidence, x: float) -> Iterator[Mouth]:
    """Yield the posts and crossbars that fit best. A stay or a thread can pass for one, until the back is fitted."""
    at = evidence.apparent
    low, high, height = np.ix_(-HALF_WIDTHS_MM, HALF_WIDTHS_MM, HEIGHTS_MM)
    tops = at(x, low, height), at(x, high, height)
    odds = evidence.along((at(x, low, 0.0), tops[0])) + evidence.along((at(x, high, 0.0), tops[1])) + evidence.bar(tops)
    odds = np.where((high - low > WIDTHS_MM[0]) & (high - low < WIDTHS_MM[1]), odds, -np.inf)
    for _ in range(MOUTHS):
        a, b, c = np.unravel_index(np.argmax(odds), odds.shape)
        if odds[a, b, c] < LEAST_MOUTH:
            return
        yield Mouth(-HALF_WIDTHS_MM[a], HALF_WIDTHS_MM[b], HEIGHTS_MM[c], odds[a, b, c])
        apart = np.maximum(np.abs(tops[0] - tops[0][a, 0, c]), np.abs(tops[1] - tops[1][0, b, c]))
        odds = np.where(apart > OTHER_MOUTH_MM, odds, -np.inf)


def _score_backs(evidence: EdgeEvidence, x: float, mouth: Mouth) -> tuple[Floats, Floats]:
    """Return the log-odds (DEPTHS_MM, ROOFS_MM, BACK_SHARES) of the bars behind a mouth, and of the sides."""
    at, end, posts = evidence.apparent, math.copysign(1, x), (mouth.low_mm, mouth.high_mm)
    depth, roof, share = np.ix_(DEPTHS_MM, ROOFS_MM, BACK_SHARES)
    feet, tops = ([at(x, y, z) for y in posts] for z in (0.0, mouth.height_mm))
    heels = [at(x + end * depth, y, 0.0) for y in posts]
    backs = [at(x + end * roof, y, share * mouth.height_mm) for y in posts]
    crossbar, roof_bar = (tops[0], tops[1]), (backs[0], backs[1])
    roof_odds, heel_odds = evidence.bar(roof_bar, crossbar), evidence.bar((heels[0], heels[1]), crossbar, roof_bar)
    # The further of those two is in the outline. The other is seen through the net, unless it shows in the mouth.
    heel_last, in_mouth = end * (heels[0] - backs[0]).real > 0, end * (heels[0] - tops[0]).real < 0
    heel_odds = np.where(heel_last | in_mouth, heel_odds, _veiled(heel_odds))
    bars, sides = heel_odds + np.where(heel_last, _veiled(roof_odds), roof_odds), np.zeros(1)
    for foot, top, back, heel in zip(feet, tops, backs, heels, strict=True):
        post, stay = (foot, top), (top, back)
        sides = sides + evidence.along(stay, post) + evidence.along((back, heel), post, stay)
        sides = sides + evidence.along((foot, heel), post, stay, (back, heel))
    return np.where(roof <= depth, bars, -np.inf), sides


def _veiled(odds: Floats) -> Floats:
    """Return the log-odds of an edge that the mesh may hide, or that may be only a thread of it."""
    return np.asarray(np.logaddexp(0, odds - VEILED_ODDS))
