"""Finds piece-sized things that are neither cloth nor known pieces. It uses no network, so its errors are its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from calibration import Table
from calibration.camera import Floats
from models import layout
from vision.detection.sampling import Grid, sample, spacing
from vision.frame import Frame, Pixels
from vision.values.detection import Place

CELL_MM, HEIGHT_MM = layout.DETECTOR_CELL_MM, layout.DETECTOR_HEIGHT_MM
CLOTH_CELLS, CLOTH_WINDOW = 4, 11  # the cloth's colour is the median of so many blocks of so many cells: 66 mm
OTHER_HUE_LEVELS, OTHER_HUE_SHARE, NOISE_TIMES = 9.0, 0.09, 4.5  # the least distance from any shade of the cloth
SHADES = (0.33, 1.4)  # of the cloth's brightness: from deep shadow to the lighter stripe of a print
EVEN_SHADE = 0.25  # a dark rim on a dark cloth differs by more, though no more than a shadow does
SECTORS = 16
RIM_MM, CLEAR_MM = 8.5, 16.0  # a base's rim is within a cell or so of the first, and the second is beyond it
RIM_SHARE, LEAST_OWN_SECTORS = 0.75, 6  # of the sectors that no known piece or line fills, and as a count
CLEAR_SHARE = 0.4  # with less cloth round it, it is part of something larger, such as print
FALLEN_MM, FALLEN_MM2 = 24.0, 120.0  # a fallen figure covers this much of a square so wide
THICKER_THAN_A_LINE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
CORNER_ARCS_MM = np.arange(15.0, 36.0)
PENALTY_SPOTS_MM, PENALTY_ARCS_MM = np.arange(90.0, 140.0, 2), np.arange(66.0, 108.0, 2)  # from the goal line; radii
PAINTED_SHARE = 0.7  # of an arc's points that must be unlike the cloth
STATUETTE_MM, STATUETTE_RADIUS_MM = 36.0, 7.0
MARGIN_MM = 2.5  # round a known piece, for blur


class KnownPiece(NamedTuple):
    """A piece that is accounted for."""

    place: Place
    radius_mm: float
    tall: bool  # it carries a statuette


def not_cloth(view: Pixels) -> tuple[Pixels, Pixels]:
    """Return two masks of a flat view: what no shade of the local cloth explains, and what differs from it at all."""
    size = view.shape[1::-1]
    blocks = cv2.resize(view, None, fx=1 / CLOTH_CELLS, fy=1 / CLOTH_CELLS, interpolation=cv2.INTER_AREA)
    cloth = cv2.resize(cv2.medianBlur(blocks, CLOTH_WINDOW), size).astype(np.float32) + 4
    colours, add_up = view.astype(np.float32) + 4, np.ones((1, 3))
    cloth2, both, colours2 = (
        cv2.transform(a * b, add_up) for a, b in ((cloth, cloth), (cloth, colours), (colours, colours))
    )
    shade = both / cloth2
    off_hue = np.sqrt(np.maximum(colours2 - shade * both, 0))
    least = max(OTHER_HUE_LEVELS, NOISE_TIMES * float(np.median(off_hue[::4, ::4])))
    odd = (off_hue > np.maximum(least, OTHER_HUE_SHARE * np.sqrt(cloth2))) | (shade < SHADES[0]) | (shade > SHADES[1])
    return np.asarray(odd, np.uint8), np.asarray(odd | (np.abs(shade - 1) > EVEN_SHADE), np.uint8)


def _ring(radius_mm: float) -> Floats:
    angles = np.arange(SECTORS) * 2 * np.pi / SECTORS
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * radius_mm)


def _sectors(mask: cv2.typing.MatLike, radius_mm: float) -> Pixels:
    """Return, for each cell, how many points of a ring round it are in the mask."""
    steps = np.rint(_ring(radius_mm) / CELL_MM).astype(int)
    reach, (rows, columns) = int(steps.max()), mask.shape
    padded, count = np.pad(mask, reach), np.zeros((rows, columns), np.uint8)
    for across, down in (steps + reach).tolist():
        count += padded[down : down + rows, across : across + columns]
    return count


class ClothView:
    """One flat view of part of the table."""

    def __init__(self, frame: Frame, table: Table, grid: Grid) -> None:
        self._table, self._grid = table, grid
        pixels = grid.pixels(table.camera, HEIGHT_MM)
        self._shown = cv2.inRange(pixels, np.zeros(2), np.array(frame.size_px) - 1.0) > 0
        odd, marked = not_cloth(sample(frame, pixels, spacing(table.camera, grid)))
        self._odd = odd * self._shown
        self._near_odd, self._near_marked = (
            cv2.dilate(each, np.ones((3, 3), np.uint8)) for each in (self._odd, marked)
        )

    def rim_share(self, place: Place) -> float | None:
        """Return how much of a base's rim, were one there, is not even cloth. None where the view does not show it."""
        cells = np.rint(self._grid.to_cells(place + _ring(RIM_MM))).astype(int)
        if cells.min() < 0 or (cells >= self._odd.shape[::-1]).any() or not self._shown[cells[:, 1], cells[:, 0]].all():
            return None
        return float(self._near_marked[cells[:, 1], cells[:, 0]].mean())

    def unexplained(self, pieces: Sequence[KnownPiece]) -> Floats:
        """Return the places (n, 2) of whatever else could be a figure, standing or fallen."""
        filled = self._footprints(pieces)
        known = filled | self._paint()
        odd, near_odd = self._odd * (known == 0), self._near_odd * (known == 0)
        rim, spare = _sectors(near_odd, RIM_MM), SECTORS - _sectors(known, RIM_MM)
        standing = (rim >= LEAST_OWN_SECTORS) & (rim >= RIM_SHARE * spare)
        solid = cv2.morphologyEx(odd, cv2.MORPH_OPEN, THICKER_THAN_A_LINE)
        fallen = cv2.boxFilter(solid, cv2.CV_16U, (round(FALLEN_MM / CELL_MM),) * 2, normalize=False)
        alone = _sectors(odd, CLEAR_MM) <= (1 - CLEAR_SHARE) * SECTORS
        wide = _sectors(odd, 1.5 * CLEAR_MM) > (1 - CLEAR_SHARE) * SECTORS / 2
        possible = (standing | ((fallen > FALLEN_MM2 / CELL_MM**2) & (solid > 0) & ~wide)) & alone & (filled == 0)
        centres = cv2.connectedComponentsWithStats(cv2.dilate(possible.view(np.uint8), np.ones((5, 5), np.uint8)))[3]
        return self._grid.to_mm(centres[1:])

    def _footprints(self, pieces: Sequence[KnownPiece]) -> Pixels:
        mask = np.zeros(self._odd.shape, np.uint8)
        for place, radius_mm, tall in pieces:
            lean = self._table.camera.parallax(place)
            top_mm, top_radius_mm = (STATUETTE_MM, STATUETTE_RADIUS_MM) if tall else (2 * radius_mm, radius_mm / 2)
            for heights, radius in (
                ((0, 2 * HEIGHT_MM * (not tall) + HEIGHT_MM), radius_mm),
                ((0, top_mm), top_radius_mm),
            ):
                ends = self._grid.to_cells(place + np.subtract(heights, HEIGHT_MM)[:, None] * lean)
                start, stop = np.rint(np.clip(ends, -1e4, 1e4)).astype(int).tolist()
                cv2.line(mask, start, stop, (1,), round(2 * (radius + MARGIN_MM) / CELL_MM))
        return mask

    def _paint(self) -> Pixels:
        """Return a mask of the lines that were seen, each along its whole length."""
        paint, mask = self._table.paint, np.zeros(self._odd.shape, np.uint8)
        courses = [*map(self._cells_of_paint, paint.courses), *self._corner_arcs(), *self._penalty_arcs()]
        thickness = round((paint.line_mm + 2 * MARGIN_MM) / CELL_MM)
        cv2.polylines(mask, [np.rint(each).astype(np.int32) for each in courses], False, (1,), thickness)
        return mask

    def _cells_of_paint(self, places: Floats) -> Floats:
        return self._grid.to_cells(places - HEIGHT_MM * self._table.camera.parallax(places))

    def _corner_arcs(self) -> Iterator[Floats]:
        """Yield the corner arcs, each at the radius that best fits the paint. Calibration does not measure them."""
        sizes, angles = self._table.paint.sizes, np.linspace(0, np.pi / 2, 9)
        arcs = CORNER_ARCS_MM[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        for corner in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            cells = self._cells_of_paint((np.array([sizes["goal"], sizes["touch"]]) - arcs) * corner)
            if self._within(cells).all():
                columns, rows = np.moveaxis(np.rint(cells).astype(int), 2, 0)
                shares = self._odd[rows, columns].mean(axis=1)
                yield cells[round(np.median(np.flatnonzero(shares == shares.max())))]

    def _penalty_arcs(self) -> Iterator[Floats]:
        """Yield the penalty arcs that calibration did not measure, each where it best fits the paint."""
        paint = self._table.paint
        spots, radii = (each.reshape(-1, 1) for each in np.meshgrid(PENALTY_SPOTS_MM, PENALTY_ARCS_MM))
        centres = paint.sizes["goal"] - spots
        angles = np.arccos(np.clip((centres - paint.sizes["area_x"]) / radii, 0, 0.95)) * np.linspace(-1, 1, 17)
        arcs = np.stack([centres - radii * np.cos(angles), radii * np.sin(angles)], axis=-1)
        for end in {-1, 1} - {marking.end for marking in paint.traces}:
            if not self._within(self._cells_of_paint(arcs[len(arcs) // 2] * (end, 1))).any():
                continue
            cells = self._cells_of_paint(arcs * (end, 1))
            shown = self._within(cells)
            columns, rows = np.moveaxis(np.rint(cells).astype(int) * shown[..., None], 2, 0)
            painted = (self._odd[rows, columns] * shown).sum(axis=1)
            best = int(np.argmax(painted))
            if painted[best] > PAINTED_SHARE * shown[best].sum():
                yield cells[best]

    def _within(self, cells: Floats) -> np.typing.NDArray[np.bool_]:
        return np.asarray(((cells >= 0) & (cells < np.subtract(self._odd.shape[::-1], 1))).all(axis=-1))
