"""Cheap checks for what has changed, so that the networks run only there. Light and shadow are not change."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera, Floats
from models import layout
from vision.detection import Box
from vision.frame import Frame, Pixels
from vision.sampling import Grid, Singles, look_up, sample, spacing

Mask = NDArray[np.bool_]

COARSE = round(layout.COVER_CELL_MM / layout.DETECTOR_CELL_MM)  # detector cells to a coarse one
BLOCK = 4  # coarse cells; changes are examined in blocks of 24 mm
LONGEST_BLOCKS = 4  # a longer stretch of change is cut up, so that the nearest part can go first
LIGHT_CELLS = 9  # what changes evenly over this many cells is the light
CHANGE_LEVELS = 13  # of 255. A blurred fast ball still moves its cells by more

THUMB_SIZE = 14
THUMB_REACH_MM = 12.0  # just past the widest piece


def _differs(view: Pixels, reference: Pixels) -> Pixels:
    """255 where a view differs from a reference, other than by how it is lit."""
    size = (LIGHT_CELLS, LIGHT_CELLS)
    relit = cv2.multiply(reference, cv2.divide(cv2.blur(view, size), cv2.blur(reference, size), scale=96), scale=1 / 96)
    red, green, blue = cv2.split(cv2.absdiff(view, relit))
    return np.asarray(
        cv2.threshold(cv2.max(cv2.max(red, green), blue), CHANGE_LEVELS, 255, cv2.THRESH_BINARY)[1], np.uint8
    )


class ChangeMap:
    """A coarse flat view of the table, and where it has changed since the detector last looked there."""

    def __init__(self, camera: Camera, detector_grid: Grid) -> None:
        self.grid = detector_grid.coarser(COARSE)
        self._pixels = self.grid.pixels(camera, 0.0)
        self._in_view = camera.shows(self._pixels).astype(np.uint8) * 255
        self._spacing = spacing(self._pixels)
        self._frame: Frame | None = None
        self.view = self._marked = np.zeros((self.grid.rows, self.grid.columns, 3), np.uint8)
        self._examined = self.view.copy()

    def update(self, frame: Frame) -> None:
        if frame is not self._frame:
            self.view, self._frame = sample(frame, self._pixels, self._spacing), frame

    def mark(self) -> None:
        self._marked = self.view

    def stirred_cells(self) -> int:
        """How many cells have changed plainly since `mark`."""
        return int(np.count_nonzero(cv2.absdiff(self.view, self._marked) > 2 * CHANGE_LEVELS)) // 2

    def examined(self, box: Box) -> None:
        left, top, right, bottom = (edge // COARSE for edge in box)
        self._examined[top:bottom, left:right] = self.view[top:bottom, left:right]

    def boxes(self, people: Mask, pieces: Floats) -> list[Box]:
        """Unexamined changes, apart from people and the pieces (n, 2) that are accounted for."""
        changed = _differs(self.view, self._examined) & self._in_view
        for column, row in np.rint(self.grid.to_cells(pieces)).astype(int).tolist():
            cv2.circle(changed, (column, row), 3, (0,), -1)
        if people.any():
            hidden = cv2.resize(people.view(np.uint8), changed.shape[::-1], interpolation=cv2.INTER_NEAREST)
            changed[cv2.dilate(hidden, np.ones((3, 3), np.uint8)) > 0] = 0
        # A lone cell is noise: the faintest piece changes several.
        crowded = cv2.boxFilter(changed, -1, (3, 3)) > 255 * 2.5 / 9
        blocks = cv2.resize(
            crowded.view(np.uint8) * 255, None, fx=1 / BLOCK, fy=1 / BLOCK, interpolation=cv2.INTER_AREA
        )
        if not blocks.any():
            return []
        boxes = []
        for left, top, width, height, _ in cv2.connectedComponentsWithStats(blocks)[2][1:].tolist():
            for y in range(top, top + height, LONGEST_BLOCKS):
                for x in range(left, left + width, LONGEST_BLOCKS):
                    part = blocks[y : min(y + LONGEST_BLOCKS, top + height), x : min(x + LONGEST_BLOCKS, left + width)]
                    dx, dy, w, h = cv2.boundingRect(part)
                    if w:
                        a, b, c, d = (edge * BLOCK * COARSE for edge in (x + dx, y + dy, x + dx + w, y + dy + h))
                        boxes.append((a, b, c, d))
        return boxes


def thumbnail_pixels(camera: Camera, place: Floats, height_mm: float) -> Singles:
    """Where to sample the full-size picture to notice a piece move by half a millimetre."""
    steps = np.linspace(-THUMB_REACH_MM, THUMB_REACH_MM, THUMB_SIZE)
    offsets = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    return camera.to_pixels(place + offsets[np.hypot(*offsets.T) <= THUMB_REACH_MM * 1.05], height_mm).astype(
        np.float32
    )


def thumbnails(frame: Frame, pixels: Sequence[Singles]) -> Singles:
    """One row of luma for each piece, with its mean taken out."""
    rows = look_up(frame.y, np.stack(pixels)).astype(np.float32)
    return np.asarray(rows - rows.mean(axis=1, keepdims=True), np.float32)


def thumbnail_changes(now: Singles, before: Singles) -> Singles:
    """The root mean square difference of each row, in grey levels, that no change of light explains."""
    gains = np.clip(np.einsum("ij,ij->i", now, before) / (np.einsum("ij,ij->i", before, before) + 1), 0.7, 1.4)
    return np.asarray(np.sqrt(np.mean((now - gains[:, None] * before) ** 2, axis=1)), np.float32)
