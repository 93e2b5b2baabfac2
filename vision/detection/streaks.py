"""Finds sliding figures by frame differencing, in a flat view of the cloth round the ball.

In dim light a long exposure smears a flicked figure over twice its width or more. The networks then miss a dark one,
and the ball seems to set off by itself.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.camera import Camera, Floats
from calibration.paint import PaintMap
from vision.detection.change import strongest
from vision.detection.coarse_view import CoarseSampler
from vision.detection.sampling import Grid, spacing
from vision.frame import Frame, Pixels
from vision.values.appearance import appearances_of
from vision.values.detection import AIM_HEIGHTS_MM, SMEARED_NOISE, STANDING, Detection, Place
from vision.values.occlusion import Mask

CELL_MM, CELLS = 4.0, 96
HEIGHT_MM, HEIGHT_SIGMA_MM = 10.0, 5.0  # of the middle of what shows: a base, and a statuette that leans outwards
RECENTRE_MM = 70.0  # the view stays where it is until the ball is this far from its middle
EARLIER_S = (0.06, 0.12)  # a streak differs from both of these views, where the place that it has left differs from one
LEAST_LEVELS, NOISE_TIMES = 5.0, 3.0  # of 255, and times the median difference between two views
LEAST_CHANGE = 0.5  # of a cell's contrast with the cloth. Print that only shakes changes by less
PAINT_CELLS = 2  # the thickness with which a line is drawn, which covers three cells
AREAS_MM2 = (150.0, 2400.0)  # from half a base, to a whole figure that is smeared over 80 mm
WIDTHS_MM = (9.0, 36.0)  # wider than a line or a rod, and no wider than a figure with its statuette
CLOTH_STEP, CLOTH_WINDOW = 3, 9  # the cloth's colour is the median of every third cell, over 108 mm
# Of a finger or its shadow, only the tip may change. The rest then fills more than this area, this near the tip.
JOINED_MM2, NEAR_CELLS = 100.0, 6
PIECE_MM, STATUETTE_MM = 15.0, 36.0  # the radius and height that a known piece may fill
SIGMA_MM, RADIUS_MM, RADIUS_SIGMA_MM = 2.0, 10.0, 1.0
CHANCE = 0.9  # that it is a standing figure: enough to begin a track, and too little to prove its kind

_AROUND = np.ones((3, 3), np.uint8)
_WIDER_THAN_A_LINE = np.ones((5, 5), np.uint8)


class StreakDetector:
    def __init__(self) -> None:
        self._middle: Place = (math.inf, math.inf)
        self._camera: Camera
        self._views: deque[tuple[float, Pixels]] = deque()

    def find(
        self,
        frame: Frame,
        camera: Camera,
        paint: PaintMap,
        ball: Place,
        pieces: Sequence[Place],
        open_at: Callable[[Place], bool],
    ) -> list[Detection]:
        """Return the piece-sized things that have moved as a whole, where `open_at` allows, other than `pieces`."""
        view, views = self._take(frame, camera, ball), self._views
        while views and frame.t - views[0][0] > 2 * EARLIER_S[-1]:
            views.popleft()
        earlier = [next((old for t, old in reversed(views) if frame.t - t >= ago), None) for ago in EARLIER_S]
        views.append((frame.t, view))
        if earlier[0] is None or earlier[1] is None:
            return []
        differences = np.sort(cv2.absdiff(view[::8, ::8], earlier[0][::8, ::8]), axis=None)
        noise = float(differences[len(differences) // 2])
        least = max(LEAST_LEVELS, NOISE_TIMES * noise)
        change = cv2.min(cv2.min(_unexplained(view, earlier[0]), _unexplained(view, earlier[1])), self._shown)
        # In most frames only a hand has moved, and the costlier steps can be left out.
        _, _, stats, centres = cv2.connectedComponentsWithStats((change > least).view(np.uint8))
        large = stats[1:, cv2.CC_STAT_AREA] * CELL_MM**2 > AREAS_MM2[0] / 2  # a line may cut one in two
        if not any(open_at((x, y)) for x, y in self._grid.to_mm(centres[1:][large]).tolist()):
            return []
        streaks = self._streaks(view, change, least, self._paint(paint), self._footprints(camera, pieces))
        return [each for each in streaks if open_at(each.place)]

    def _take(self, frame: Frame, camera: Camera, ball: Place) -> Pixels:
        if moved := math.dist(ball, self._middle) > RECENTRE_MM:
            half = CELLS * CELL_MM / 2
            self._middle = ball
            self._grid = Grid(ball[0] - half, ball[1] + half, CELL_MM, CELLS, CELLS)
            self._views.clear()
        if moved or camera is not self._camera:
            self._camera, pixels = camera, self._grid.pixels(camera, 0.0)
            self._sampler = CoarseSampler(frame.size_px, pixels, spacing(camera, self._grid))
            self._shown = cv2.inRange(pixels, np.zeros(2), np.array(frame.size_px) - 1.0)
        return self._sampler.take(frame)

    def _streaks(self, view: Pixels, change: MatLike, least: float, paint: Mask, pieces: Mask) -> list[Detection]:
        """Return the changed things that stand out from the cloth, are of a figure's size, and join nothing else."""
        cloth = cv2.resize(cv2.medianBlur(view[::CLOTH_STEP, ::CLOTH_STEP], CLOTH_WINDOW), (CELLS, CELLS))
        contrast = strongest(cv2.absdiff(view, cloth))
        things = (contrast > least) & ~pieces
        changed = things & ~paint & (change > np.maximum(least, LEAST_CHANGE * contrast))
        blobs = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, _WIDER_THAN_A_LINE)  # a line may cut one
        wide = cv2.morphologyEx(things.view(np.uint8), cv2.MORPH_OPEN, _WIDER_THAN_A_LINE)
        _, labels, _, centres = cv2.connectedComponentsWithStats(blobs)
        areas_mm2, found = np.bincount(labels[changed]) * CELL_MM**2, []
        for label in np.flatnonzero((areas_mm2 > AREAS_MM2[0]) & (areas_mm2 < AREAS_MM2[1])).tolist():
            blob = labels == label
            rim, near = (cv2.dilate(blob.view(np.uint8), _AROUND, iterations=n) > 0 for n in (1, NEAR_CELLS))
            joined = np.count_nonzero(wide[near & ~rim & ~paint]) * CELL_MM**2 > JOINED_MM2
            whole = self._shown[rim].all() and not (blob[[0, -1]].any() or blob[:, [0, -1]].any())
            width_mm = 4 * CELL_MM * math.sqrt(abs(np.linalg.eigvalsh(np.cov(np.nonzero(blob)))[0]))  # as an ellipse
            if whole and not joined and WIDTHS_MM[0] < width_mm < WIDTHS_MM[1]:
                colours = (each[blob].mean(axis=0) / 255 for each in (view, cloth))
                found.append(_detection(self._camera, self._grid.to_mm(centres[label]), *colours))
        return found

    def _paint(self, paint: PaintMap) -> Mask:
        """Return the cells of the lines, which change when they shake or are uncovered."""
        mask = np.zeros((CELLS, CELLS), np.uint8)
        courses = [np.rint(self._grid.to_cells(course)).astype(np.int32) for course in paint.courses]
        cv2.polylines(mask, courses, False, (1,), PAINT_CELLS)
        return mask > 0

    def _footprints(self, camera: Camera, pieces: Sequence[Place]) -> Mask:
        mask = np.zeros((CELLS, CELLS), np.uint8)
        for place in (each for each in pieces if math.dist(each, self._middle) < CELLS * CELL_MM * 0.75):
            ends = self._grid.to_cells(place + np.array([[0.0], [STATUETTE_MM / 2]]) * camera.parallax(place))
            start, stop = np.rint(np.clip(ends, -1e4, 1e4)).astype(int).tolist()
            cv2.line(mask, start, stop, (1,), round(2 * PIECE_MM / CELL_MM))
        return mask > 0


def _unexplained(view: Pixels, earlier: Pixels) -> MatLike:
    """Return how far each cell's colour lies outside those round it in an earlier view, which allows for shake."""
    above, below = cv2.subtract(view, cv2.dilate(earlier, _AROUND)), cv2.subtract(cv2.erode(earlier, _AROUND), view)
    return strongest(cv2.max(above, below))


def _detection(camera: Camera, seems_at: Floats, colour: Floats, cloth: Floats) -> Detection:
    lean = camera.parallax(seems_at)
    x, y = (seems_at - HEIGHT_MM * lean).tolist()
    return Detection(
        probabilities=(CHANCE, 0.0, 0.0, 0.0, 1 - CHANCE),
        kind=STANDING,
        place=(x, y),
        sigma=math.hypot(SIGMA_MM, HEIGHT_SIGMA_MM * float(np.hypot(*lean))),
        radius=RADIUS_MM,
        radius_sigma=RADIUS_SIGMA_MM,
        rim_height=AIM_HEIGHTS_MM[STANDING],
        ring=colour,
        appearance=appearances_of(np.tile(colour, (1, 3, 1)), cloth[None])[0],
        appearance_noise=SMEARED_NOISE,
        hidden=0.0,
        on_cloth=1.0,
    ).rounded()
