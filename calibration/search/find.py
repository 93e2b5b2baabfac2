"""Finds a whole pitch roughly, with or without tapped corners."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.camera_parameters import USUAL_FOCAL
from calibration.search.hypothesis import CORNERS, PitchHypothesis
from calibration.search.refinement import is_plausible, refine
from calibration.search.ridges import Pixels, Ridges, find_ridges, whiteness
from calibration.search.straight_lines import DivisionModel, StraightLines, estimate_distortion, find_straight_lines
from calibration.search.surfaces import by_surface, on_uniform_surface
from calibration.search.whole_pitch import propose
from calibration.table import NoPitchFound

USUAL_SIZE_PX = 1400  # of the long side, at which a pitch's lines are one to four pixels wide
COARSE = 0.57  # of that, for broad or soft lines
FINE_SIZE_PX = 2200  # for a pitch far off
LEAST_PAINT = 0.8  # long sides of the picture: a pitch a third as long has twice this much line
CLEARER = 1.15  # times as much unbroken line must show in another grey picture, for it to be worth a search
CROWDED_POINTS = 15_000  # more than a pitch alone gives
CLOSE_SIMILARITY = 0.2  # parts a grey cloth from a grey floor
SMALLEST_PICTURE_PX = 120
CONVINCING_SCORE = 6.5  # a whole pitch scores about 10; this much needs no second look
LEAST_SCORE = 3.5  # clutter and other games score under 3
MOST_STRAY = 1.5  # pitch widths of unexplained line; with more, the true boundary may lie inside the hypothesis
SEEN = 0.2  # the share of a line that must show for it to count
TAP_DAMPING = 5.0  # ridge points; where a boundary line is hidden, the taps must hold its place
TAP_SLACK = 0.06  # of the pitch's diagonal: how far off a tapped corner may be


class PitchSearch:
    """Searches one set of ridges after another, until a hypothesis scores well enough."""

    def __init__(self, rgb: Pixels, luma: Pixels, corners_px: Floats | None) -> None:
        if min(luma.shape) < SMALLEST_PICTURE_PX:
            raise NoPitchFound("the picture is too small to show a pitch's lines")
        self._ridge_images, self._corners_px = _ridge_images(rgb, luma), corners_px
        self._size_px = (luma.shape[1], luma.shape[0])
        self._hypotheses: list[tuple[PitchHypothesis, Pixels]] = []

    def found_in_first_pass(self) -> bool:
        """Search the first set of ridges, which is enough for most pictures of a whole pitch."""
        self._search(*next(self._ridge_images))
        return self._found

    def best(self) -> tuple[PitchHypothesis, Pixels]:
        """Search as far as needed. Return the best hypothesis, with +x right or up, and its grey picture."""
        while not self._found and (image := next(self._ridge_images, None)):
            self._search(*image)
        if self._hypotheses:
            hypothesis, grey = max(self._hypotheses, key=lambda pair: pair[0].score)
            return _turned(hypothesis), grey
        if self._corners_px is not None:
            raise NoPitchFound("the four corners given do not outline a pitch")
        raise NoPitchFound("no lines in the picture form a pitch, one end of it, or its centre line and circle")

    @property
    def _found(self) -> bool:
        return any(hypothesis.score > CONVINCING_SCORE for hypothesis, _ in self._hypotheses)

    def _search(self, grey: Pixels, ridges: Ridges) -> None:
        if self._corners_px is None and not ridges.could_be_paint(LEAST_PAINT * max(self._size_px)):
            return
        lens, corners_px = (
            DivisionModel(self._size_px, estimate_distortion(ridges.longest(), self._size_px)),
            self._corners_px,
        )
        near = ridges if corners_px is None else _within(ridges, lens, corners_px)
        straight = find_straight_lines(near.longest(), lens)
        found = [hypothesis for hypothesis in propose(straight) if _is_pitch(hypothesis)]
        if corners_px is not None:
            found = [hypothesis for hypothesis in found if _agrees(hypothesis, corners_px)] or _from_corners(
                straight, corners_px
            )
        self._hypotheses += [(hypothesis, grey) for hypothesis in found]


def _ridge_images(rgb: Pixels, luma: Pixels) -> Iterator[tuple[Pixels, Ridges]]:
    """Return the sets of ridges to try, likeliest first, each with the grey picture that it is from."""
    long_side = max(luma.shape)
    size = min(long_side, USUAL_SIZE_PX)
    usual = find_ridges(luma, size)
    even = on_uniform_surface(usual, rgb)
    yield luma, even
    yield from ((luma, ridges) for ridges in by_surface(even, rgb))
    yield luma, on_uniform_surface(find_ridges(luma, round(COARSE * size)), rgb)
    white = whiteness(rgb)
    faint = on_uniform_surface(find_ridges(white, size), rgb)
    if faint.unbroken_px > CLEARER * even.unbroken_px:
        yield white, faint
    if long_side > 1.2 * USUAL_SIZE_PX:
        yield luma, on_uniform_surface(find_ridges(luma, min(long_side, FINE_SIZE_PX)), rgb)
    if len(even.pixels) > CROWDED_POINTS:
        yield from ((luma, ridges) for ridges in by_surface(even, rgb, CLOSE_SIMILARITY))
    if len(even.pixels) < 0.9 * len(usual.pixels):
        yield luma, usual  # some cloths change colour at the boundary


def _is_pitch(hypothesis: PitchHypothesis) -> bool:
    seen = [name for name, line in hypothesis.coverage.items() if line.seen > SEEN]
    touchlines = sum(name.startswith("touch") for name in seen)
    circle, areas = hypothesis.circle.share > 0.45, hypothesis.penalty_area.share > 0.3
    cross_lines = len(seen) - touchlines
    if None in hypothesis.shooting:
        enough = (circle and areas and cross_lines >= 2) or ((circle or areas) and cross_lines >= 3 and len(seen) >= 6)
        enough &= hypothesis.score > LEAST_SCORE + 0.7
    else:
        enough = (circle or areas or len(seen) == 7) and cross_lines >= 3
    return hypothesis.score > LEAST_SCORE and hypothesis.stray < MOST_STRAY and touchlines > 0 and enough


def _within(ridges: Ridges, lens: DivisionModel, corners_px: Floats) -> Ridges:
    """Keep only the ridges inside the tapped corners, with a margin."""
    corners, points = lens.undistort(corners_px), lens.undistort(ridges.pixels)
    slack = 0.6 * TAP_SLACK * np.linalg.norm(corners[:, None] - corners, axis=2).max()
    # Every pair of corners gives a direction in which the pitch is bounded, whatever their order.
    ways = np.array([corners[one] - corners[other] for one in range(4) for other in range(one)])
    normals = ways[:, ::-1] * (-1, 1) / (np.linalg.norm(ways, axis=1, keepdims=True) + 1e-9)
    bounds, reach = corners @ normals.T, points @ normals.T
    return ridges.only(((reach > bounds.min(axis=0) - slack) & (reach < bounds.max(axis=0) + slack)).all(axis=1))


def _agrees(hypothesis: PitchHypothesis, corners_px: Floats) -> bool:
    own = hypothesis.to_pixels(CORNERS)
    gaps = np.linalg.norm(own[:, None] - corners_px, axis=2).min(axis=1)
    return bool(gaps.max() < TAP_SLACK * np.linalg.norm(own[0] - own[2]))


def _from_corners(straight: StraightLines, corners_px: Floats) -> list[PitchHypothesis]:
    """Make a hypothesis from four corners. The markings, or else the lengths, decide which sides are touchlines."""
    flat = straight.lens.undistort(corners_px)
    from_middle = flat - flat.mean(axis=0)
    flat = flat[np.argsort(np.arctan2(from_middle[:, 1], from_middle[:, 0]))]
    edges = np.roll(flat, -1, axis=0) - flat
    if (edges[:, 0] * np.roll(edges[:, 1], -1) - edges[:, 1] * np.roll(edges[:, 0], -1)).min() <= 0:
        return []
    # A slanting view foreshortens, so the sides are compared as a usual lens would have them.
    to_flat = cv2.getPerspectiveTransform(CORNERS.astype(np.float32), flat.astype(np.float32))
    longer = int(np.argmax(np.linalg.norm(to_flat[:, :2] / np.array([[USUAL_FOCAL], [USUAL_FOCAL], [1]]), axis=0)))
    hypotheses = []
    for turn in (longer, 1 - longer):
        quad = np.roll(flat, -turn, axis=0).astype(np.float32)
        homography = np.asarray(cv2.getPerspectiveTransform(quad, CORNERS.astype(np.float32)), np.float64)
        homography *= np.sign(homography[2] @ (*flat.mean(axis=0), 1))
        if is_plausible(homography, straight):
            tapped = PitchHypothesis(straight, homography)
            refined = refine(refine(tapped, (7.0, 5.0, 3.5), TAP_DAMPING), (2.0, 1.5, 1.0), TAP_DAMPING / 10)
            hypotheses.append(refined if _agrees(refined, corners_px) else tapped)
    return hypotheses[1:] if len(hypotheses) == 2 and hypotheses[1].score > hypotheses[0].score + 1 else hypotheses[:1]


def _turned(hypothesis: PitchHypothesis) -> PitchHypothesis:
    left, right, bottom, top = hypothesis.to_pixels(np.array([(-1.0, 0), (1, 0), (0, -1), (0, 1)]))
    along, across = right - left, top - bottom
    forwards = np.sign(along[0] if abs(along[0]) >= abs(along[1]) else -along[1])
    anticlockwise = np.sign(along[1] * across[0] - along[0] * across[1])
    return PitchHypothesis(
        hypothesis.straight, np.diag([forwards, forwards * anticlockwise, 1]) @ hypothesis.homography
    )
