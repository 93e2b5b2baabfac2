"""Finds where the camera cannot see the cloth: under people, the barrier or a caption, or out of the picture."""

from __future__ import annotations

import cv2
import numpy as np

from calibration import Table
from calibration.camera import Floats
from models import layout
from vision.detection.cover import CoverFinder
from vision.detection.detector import UNSEEN_WIDTH_MM
from vision.detection.sampling import Grid
from vision.frame import Pixels
from vision.values.appearance import tint
from vision.values.detection import Place
from vision.values.occlusion import Mask, OcclusionMask

BEYOND_LINES_MM = 15.0  # figures further out are put back on the line before play goes on (2.1.1)
COARSEST_PX_PER_MM = 0.15  # in the foreshortened direction: a base is then three pixels deep
# The barrier stands outside the lines, so it only counts where it leans well over them.
BARRIER_INSIDE_MM = 6.0
# What is wider than any piece and this unlike the cloth, even cloth in a shadow, lies over it. See `tint`.
FOREIGN_LIGHTNESS, FOREIGN_HUE = 0.45, 0.3
WHOLE_EVERY_S = 1.0  # in between, only people are followed
NEAR_CELLS = 2  # from the mask of a person, to a fingertip that it has missed
FOREIGN_CELLS = np.ones((3, 3), np.uint8)


class OcclusionDetector:
    def __init__(self, table: Table, coarse: Grid) -> None:
        self._grid = grid = coarse.coarser(layout.COVER_STRIDE)
        self._cover = CoverFinder()
        self._places = grid.to_mm(np.dstack(np.meshgrid(np.arange(grid.columns), np.arange(grid.rows))))
        self._table = table
        self._frame_view()
        self.people: Mask = np.zeros(self._inside.shape, bool)
        self._foreign, self._whole_at = self.people, -np.inf
        self.mask = OcclusionMask(self.people, self.people)
        self.cloth: Floats = np.zeros(3)  # its usual sRGB, from 0 to 255

    def _frame_view(self) -> None:
        """Work out which cells are on the pitch, and which the camera shows finely enough to find a piece."""
        camera, pitch = self._table.camera, self._table.pitch
        width = pitch.width_mm + (0 if pitch.touchlines else UNSEEN_WIDTH_MM)
        beyond_end, beyond_side = np.abs(self._places[..., 0]) - pitch.length_mm / 2, np.abs(self._places[..., 1])
        self._matters = np.maximum(beyond_end, beyond_side - width / 2) < BEYOND_LINES_MM
        self._inside = np.maximum(beyond_end, beyond_side - pitch.width_mm / 2) < -BARRIER_INSIDE_MM
        shown = camera.shows(self._grid.pixels(camera, layout.DETECTOR_HEIGHT_MM))
        self._out_of_view = ~shown | (camera.px_per_mm(self._places) < COARSEST_PX_PER_MM)

    def update(self, view: Pixels, t: float, table: Table) -> None:
        """Update the occlusion mask from a coarse flat view of the table."""
        before, self._table = self._table, table
        if posed := table.camera is not before.camera or table.pitch is not before.pitch:
            self._frame_view()
        whole = t - self._whole_at > WHOLE_EVERY_S
        if whole or posed:
            self._cover.find_all(view)
        else:
            self._cover.follow_people(view)
        people, barrier = self._cover.people, self._cover.barrier
        self.people = people & ~self._out_of_view
        hidden = people | (barrier & self._inside) | self._out_of_view
        if whole:
            self._whole_at, self._foreign = t, self._find_foreign(view)
        blind = (hidden | self._foreign) & self._matters
        if not (np.array_equal(blind, self.mask.blind) and np.array_equal(hidden, self.mask.hidden)):
            self.mask = OcclusionMask(hidden, blind)

    def _find_foreign(self, view: Pixels) -> Mask:
        """Find large things unlike the cloth, such as a score overlay or paper. They hide pieces, but are not hands."""
        cells = cv2.resize(view, self._inside.shape[::-1], interpolation=cv2.INTER_AREA)
        bare = cells[self._inside & ~self._out_of_view & ~self.people][::3]
        self.cloth = np.median(bare, axis=0) if len(bare) else self.cloth
        lightness, red_green, yellow_blue = np.moveaxis(tint(cells / 255) - tint(self.cloth / 255), -1, 0)
        odd = (np.abs(lightness) > FOREIGN_LIGHTNESS) | (np.hypot(red_green, yellow_blue) > FOREIGN_HUE)
        wide = cv2.erode((odd & self._inside & ~self.people & ~self._out_of_view).view(np.uint8), FOREIGN_CELLS)
        return np.asarray(cv2.dilate(wide, FOREIGN_CELLS, iterations=2) > 0)

    def is_near_a_person(self, place: Place) -> bool:
        row, column = divmod(self.mask.cell(place), len(self.people[0]))
        rows, columns = (slice(max(n - NEAR_CELLS, 0), n + NEAR_CELLS + 1) for n in (row, column))
        return bool(self.people[rows, columns].any())

    def is_on_pitch(self, place: Place) -> bool:
        """Return whether a place is on the pitch, or near enough to count."""
        return bool(self._matters.item(self.mask.cell(place)))
