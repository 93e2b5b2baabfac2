"""Finds roughly where pieces are, on a flat view of the cloth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from models import layout
from rules.values.pitch import Pitch
from vision.frame import Frame
from vision.network import Network
from vision.sampling import Grid, Singles, sample, spacing

SURROUND_MM = 100.0  # the board ends at most this far beyond a line
LEAST_LOGIT = -1.4  # a score of 0.2: generous, since the outline network has the last word
MERGE_CELLS = 5.5  # two pieces' centres are never within 8 mm
BLOCK_CELLS = 8  # the network halves its view three times
CONTEXT_CELLS = 16  # what it needs to see round a piece

Box = tuple[int, int, int, int]  # left, top, right and bottom, in cells


@dataclass(frozen=True)
class Candidate:
    pixel: tuple[float, float]
    kind: int  # an index of layout.KINDS
    score: float


def find_peaks(answer: Singles) -> tuple[Floats, list[int], list[float]]:
    """The cells, kinds and scores of the pieces in one answer of the detector, the surest first."""
    kinds = len(layout.KINDS)
    best = answer[:kinds].max(axis=0)
    rows, columns = np.nonzero(best > LEAST_LOGIT)
    scores = 1 / (1 + np.exp(-best[rows, columns]))
    votes = (np.column_stack([columns, rows]) + answer[kinds:, rows, columns].T + 0.5) * layout.DETECTOR_STRIDE - 0.5
    free, peaks, cells = np.ones(len(votes), bool), [], []
    for n in np.argsort(-scores):
        if free[n]:
            same = free & (np.hypot(*(votes - votes[n]).T) < MERGE_CELLS)
            free &= ~same
            peaks.append(n)
            cells.append(scores[same] ** 3 @ votes[same] / np.sum(scores[same] ** 3))
    found = answer[:kinds, rows[peaks], columns[peaks]].argmax(axis=0)
    return np.reshape(cells, (-1, 2)), found.tolist(), scores[peaks].tolist()


def table_grid(pitch: Pitch) -> Grid:
    """The detector's cells. Every coarser grid over the table is a whole multiple of this one."""
    reach = 2 * SURROUND_MM
    return Grid.over(pitch.length_mm + reach, pitch.width_mm + reach, layout.DETECTOR_CELL_MM, 4 * BLOCK_CELLS)


class Detector:
    def __init__(self, camera: Camera, grid: Grid) -> None:
        self._camera, self._grid = camera, grid
        self._pixels = grid.pixels(camera, layout.DETECTOR_HEIGHT_MM)
        self._network = Network.named("detector")

    @property
    def whole_table(self) -> Box:
        return 0, 0, self._grid.columns, self._grid.rows

    def find(self, frame: Frame, boxes: Sequence[Box]) -> list[Candidate]:
        """The pieces whose centres are in the boxes, whose edges are multiples of BLOCK_CELLS."""
        return [candidate for box in boxes for candidate in self._find_in(frame, box)]

    def _find_in(self, frame: Frame, box: Box) -> list[Candidate]:
        left, top = (max(edge - CONTEXT_CELLS, 0) for edge in box[:2])
        pixels = self._pixels[top : box[3] + CONTEXT_CELLS, left : box[2] + CONTEXT_CELLS]
        cells, kinds, scores = find_peaks(self._network.run(sample(frame, pixels, spacing(pixels))[None])[0])
        cells = np.add(cells, (left, top))
        found = self._camera.to_pixels(self._grid.to_mm(cells), layout.DETECTOR_HEIGHT_MM)
        wanted = ((cells + 0.5 >= box[:2]) & (cells + 0.5 < box[2:])).all(axis=1) & self._camera.shows(found)
        return [Candidate((found[n, 0], found[n, 1]), kinds[n], scores[n]) for n in np.flatnonzero(wanted)]
