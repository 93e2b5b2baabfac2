"""Finds where the table has changed, lighting apart, so that the detector need run only there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.camera import Camera, Floats
from models import layout
from vision.detection.coarse_view import WHOLE, CoarseSampler, Window
from vision.detection.sampling import Grid, spacing
from vision.frame import Frame, Pixels
from vision.values.detection import Place
from vision.values.occlusion import Mask

COARSE = round(layout.COVER_CELL_MM / layout.DETECTOR_CELL_MM)  # detector cells to a coarse one
LIGHT_CELLS = (9, 9)  # what changes evenly over this many cells is the light
CHANGE_LEVELS = 26  # of 255
SPOT_LEVELS = 7  # over three cells by three. A blurred fast ball still gives more
SPOT_REACH_CELLS = 3  # what one of the detector's tiles settles
NARROW_SHARE = 0.7  # of a spot's score, that narrow things must explain. A piece explains all of it, and an edge none
NEARBY_MM = 120.0  # a change this far from where a piece was lost has half the claim to be it

_AROUND = np.ones((3, 3), np.uint8)
_WIDER_THAN_A_PIECE = np.ones((5, 5), np.uint8)


class Spot(NamedTuple):
    column: int
    row: int
    score: float


def strongest(colours: MatLike) -> MatLike:
    """Return the highest of each cell's three channels."""
    red, green, blue = cv2.split(colours)
    return cv2.max(cv2.max(red, green), blue)


class ChangeMap:
    """A coarse flat view of the table, and where it has changed since the detector last looked there."""

    def __init__(self, camera: Camera, detector_grid: Grid) -> None:
        self.grid = detector_grid.coarser(COARSE)
        self._frame: Frame | None = None
        self._window = WHOLE  # the part of the view that is of that frame
        self.view = np.zeros((self.grid.rows, self.grid.columns, 3), np.uint8)
        self._examined, self._marked = self.view.copy(), self.view.copy()
        self._people: Mask | None = None
        self._in_view = self._open = np.zeros(self.view.shape[:2], np.uint8)
        self.set_pose(camera)

    def set_pose(self, camera: Camera) -> None:
        """Take a new pose of the camera. The work is put off until the next `update`."""
        self._camera = camera
        self._sampler: CoarseSampler | None = None

    def update(self, frame: Frame, near: Sequence[Place] = (), reach_mm: float = 0.0) -> None:
        """Take the view from this frame: all of it, or only the part round some places."""
        if self._sampler is None or self._sampler.size_px != frame.size_px:
            pixels, (width, height) = self.grid.pixels(self._camera, 0.0), self._camera.size_px
            self._sampler = CoarseSampler(frame.size_px, pixels, spacing(self._camera, self.grid))
            self._in_view = np.asarray(cv2.inRange(pixels, np.zeros(2), np.array([width, height]) - 1.0), np.uint8)
            self._frame = self._people = None
        window = self._window_round(near, reach_mm) if near and self._frame else WHOLE
        if frame is self._frame and _contains(self._window, window):
            return
        if window == WHOLE:
            self.view = self._sampler.take(frame)
        else:
            self.view[window] = self._sampler.take(frame, window)
        self._frame, self._window = frame, window

    def _window_round(self, places: Sequence[Place], reach_mm: float) -> Window:
        columns, rows = zip(*map(self._cell, places), strict=True)
        reach = round(reach_mm / self.grid.cell_mm)
        rows_of, columns_of = (slice(max(min(cells) - reach, 0), max(cells) + reach + 1) for cells in (rows, columns))
        return WHOLE if self._open[rows_of, columns_of].size > self._open.size / 2 else (rows_of, columns_of)

    def mark(self) -> None:
        self._marked = self.view.copy()

    def changed_cells(self) -> int:
        """Return about how many cells have changed plainly since `mark`."""
        return int(np.count_nonzero(cv2.absdiff(self.view, self._marked) > CHANGE_LEVELS)) // 2

    def examine_all(self) -> None:
        self._examined = self.view.copy()

    def patch(self, frame: Frame, place: Place) -> Pixels:
        """Return the colours (n, 3) of the cells within 15 mm or so."""
        self.update(frame, [place], 2 * self.grid.cell_mm)
        return self.view[_window_at(*self._cell(place), 2)].reshape(-1, 3)

    def examine_again(self, place: Place, cloth: Floats) -> None:
        """Reset the background near a place to plain cloth, so that whatever stands there counts as a change."""
        self._examined[_window_at(*self._cell(place), 2 * SPOT_REACH_CELLS)] = cloth

    def _cell(self, place: Place) -> tuple[int, int]:
        grid = self.grid
        column, row = int((place[0] - grid.left_mm) // grid.cell_mm), int((grid.top_mm - place[1]) // grid.cell_mm)
        if 0 <= column < grid.columns and 0 <= row < grid.rows:
            return column, row
        return min(max(column, 0), grid.columns - 1), min(max(row, 0), grid.rows - 1)

    def take_spots(
        self, people: Mask, cloth: Floats, pieces: Sequence[Place], most: int, near: Sequence[Place]
    ) -> list[Place]:
        """Return the likeliest places of new pieces, apart from people and the pieces that are accounted for.

        Only the part of the view that was last taken is searched. Those that are given count as examined.
        """
        scores, top, left = self._arrival_scores(people, cloth), self._window[0].start or 0, self._window[1].start or 0
        (height, width), reach = scores.shape, SPOT_REACH_CELLS
        for column, row in map(self._cell, pieces):
            if -reach <= column - left < width + reach and -reach <= row - top < height + reach:
                cv2.circle(scores, (column - left, row - top), reach, (0,), -1)
        spots: list[Spot] = []
        while len(spots) < (3 * most if near else most):
            _, score, _, (column, row) = cv2.minMaxLoc(scores)
            if score < SPOT_LEVELS:
                break
            spots.append(Spot(left + column, top + row, score))
            scores[_window_at(column, row)] = 0
        if near:
            spots.sort(
                key=lambda spot: (NEARBY_MM + min([math.dist(self._place(spot), at) for at in near])) / spot.score
            )
        for spot in spots[:most]:
            window = _window_at(spot.column, spot.row)
            self._examined[window] = self.view[window]
        return [self._place(spot) for spot in spots[:most] if not self._is_an_edge(spot)]

    def _is_an_edge(self, spot: Spot) -> bool:
        """Return whether a spot stands out only because something wider than a piece, such as a sleeve, is near."""
        reach = len(_WIDER_THAN_A_PIECE) + 1
        near = self.view[_window_at(spot.column, spot.row, reach)]
        filled, cleared = (
            cv2.morphologyEx(near, how, _WIDER_THAN_A_PIECE) for how in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN)
        )
        narrow = cv2.blur(cv2.subtract(filled, cleared), (3, 3))
        middle = narrow[_window_at(min(spot.column, reach), min(spot.row, reach), 1)]
        return bool(middle.max() < NARROW_SHARE * spot.score)

    def _place(self, spot: Spot) -> Place:
        grid = self.grid
        return grid.left_mm + (spot.column + 0.5) * grid.cell_mm, grid.top_mm - (spot.row + 0.5) * grid.cell_mm

    def _arrival_scores(self, people: Mask, cloth: Floats) -> MatLike:
        """Return how much each cell has both changed, and stands out from its surroundings as a piece would."""
        if people is not self._people:
            hidden = cv2.resize(people.view(np.uint8), self._in_view.shape[::-1], interpolation=cv2.INTER_NEAREST)
            self._people, self._open = people, self._in_view * (cv2.dilate(hidden, _AROUND) == 0)
        view, before = self.view[self._window], self._examined[self._window]
        light = cv2.blur(view, LIGHT_CELLS)
        relit = cv2.multiply(before, cv2.divide(light, cv2.blur(before, LIGHT_CELLS), scale=96), scale=1 / 96)
        changed, contrast = cv2.absdiff(view, relit), cv2.absdiff(view, light)
        if self._window == WHOLE:
            # Where a piece has left, take the cloth as background, or a like piece that came there would not show.
            bare = cv2.min(
                _within(contrast, SPOT_LEVELS), cv2.inRange(view, cloth - CHANGE_LEVELS, cloth + CHANGE_LEVELS)
            )
            cv2.copyTo(view, cv2.subtract(bare, _within(changed, 2 * SPOT_LEVELS)), before)
        return cv2.blur(cv2.min(strongest(cv2.min(changed, contrast)), self._open[self._window]), (3, 3))


def _within(differences: MatLike, levels: int) -> MatLike:
    return cv2.inRange(differences, (0, 0, 0), (levels, levels, levels))


def _contains(outer: Window, inner: Window) -> bool:
    if outer == WHOLE or inner == WHOLE:
        return outer == WHOLE
    return all(a.start <= b.start and b.stop <= a.stop for a, b in zip(outer, inner, strict=True))


def _window_at(column: int, row: int, reach: int = SPOT_REACH_CELLS) -> tuple[slice, slice]:
    return slice(max(row - reach, 0), row + reach + 1), slice(max(column - reach, 0), column + reach + 1)
