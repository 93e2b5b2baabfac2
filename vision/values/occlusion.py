"""Where the camera cannot see the cloth at one moment."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from rules.values.position import BlindSpot
from vision.values.detection import Place

Mask = NDArray[np.bool_]

CELL_MM = 12.0
BAND_CELLS = 4  # blind spots are boxes this many cells deep, which follow a slanting arm well enough
CLEAR, COVERED = 0, 3  # of a cell's depth: none of it and its neighbours are hidden, or all are

_NEIGHBOURS = np.ones((3, 3), np.uint8)


class OcclusionMask:
    """Which square cells of the table are hidden. Columns run along +x and rows along -y. It is immutable."""

    def __init__(self, hidden: Mask, blind: Mask) -> None:
        """Take the cells `hidden` by people, the barrier or the frame's edge, and the pitch's `blind` ones."""
        self.hidden, self.blind = hidden, blind
        self._rows, self._columns = len(hidden), len(hidden[0])
        marks = hidden.view(np.uint8)
        self.depths = np.asarray(marks + cv2.dilate(marks, _NEIGHBOURS) + cv2.erode(marks, _NEIGHBOURS), np.uint8)
        self._depths = self.depths.tobytes()

    def cell(self, place: Place) -> int:
        """Return the index, in a flattened mask, of the cell nearest to a place."""
        rows, columns = self._rows, self._columns
        row, column = int(rows / 2 - place[1] / CELL_MM), int(columns / 2 + place[0] / CELL_MM)
        if not (0 <= row < rows and 0 <= column < columns):
            row, column = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        return row * columns + column

    def overlaps(self, place: Place) -> bool:
        """Return whether part of a piece there may be hidden."""
        return self._depths[self.cell(place)] > CLEAR

    def covers(self, place: Place) -> bool:
        """Return whether all of a piece there is hidden."""
        return self._depths[self.cell(place)] == COVERED

    @cached_property
    def blind_spots(self) -> tuple[BlindSpot, ...]:
        bands = np.zeros((self._rows // BAND_CELLS, self._columns + 2), bool)
        bands[:, 1:-1] = self.blind.reshape(-1, BAND_CELLS, self._columns).any(axis=1)
        rows, columns = np.nonzero(bands[:, 1:] != bands[:, :-1])
        tops = ((self._rows / 2 - rows[::2] * BAND_CELLS) * CELL_MM).tolist()
        sides = ((columns.reshape(-1, 2) - self._columns / 2) * CELL_MM).tolist()
        return tuple(
            BlindSpot(left, right, top - BAND_CELLS * CELL_MM, top)
            for top, (left, right) in zip(tops, sides, strict=True)
        )


class OcclusionHistory:
    """The newest mask, and since when each place has been seen clearly."""

    def __init__(self, mask: OcclusionMask, t: float) -> None:
        self.mask = mask
        self._first_clear_at = np.where(mask.depths == CLEAR, t, np.inf)

    def update(self, mask: OcclusionMask, t: float) -> None:
        if mask is not self.mask:
            self.mask = mask
            np.minimum(self._first_clear_at, t, out=self._first_clear_at, where=mask.depths == CLEAR)

    def had_shown(self, place: Place, t: float) -> bool:
        """Return whether a place had been in clear view at any moment up to a time."""
        return bool(self._first_clear_at.item(self.mask.cell(place)) <= t)
