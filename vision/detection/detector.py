"""Finds roughly where pieces are, on a flat view of the cloth."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.camera import Camera
from models import layout
from rules.values.pitch import Pitch
from vision.detection.close_ups import place_below
from vision.detection.network import Network
from vision.detection.sampling import Grid, Patch, Singles, sample, sample_patches, spacing
from vision.frame import Frame
from vision.values.detection import Place

SURROUND_MM = 100.0  # the board ends at most this far beyond a line
UNSEEN_WIDTH_MM = 120.0  # with no touchline in view, the pitch may be this much wider than it is taken to be
LEAST_LOGIT = -1.4  # a score of 0.2: generous, since the outline network has the last word
MERGE_CELLS = 5.5  # two pieces' centres are never within 8 mm
BLOCK_CELLS = 8  # the network halves its view three times
TILE_CELLS = 40  # a piece, a streak of it, and what the network needs to see round it


class Candidate(NamedTuple):
    place: Place
    kind: int  # an index of layout.KINDS
    score: float


class Peak(NamedTuple):
    column: float
    row: float
    kind: int
    score: float


def find_peaks(output: Singles) -> list[Peak]:
    """Return the pieces in one output of the detector, the surest first. Each cell that fires votes for a place."""
    kinds, stride = len(layout.KINDS), layout.DETECTOR_STRIDE
    rows, columns = np.nonzero(output[:kinds].max(axis=0) > LEAST_LOGIT)
    votes = []
    for row, column, (*logits, across, down) in zip(
        rows.tolist(), columns.tolist(), output[:, rows, columns].T.tolist(), strict=True
    ):
        best, at = max(logits), ((column + across + 0.5) * stride - 0.5, (row + down + 0.5) * stride - 0.5)
        votes.append(Peak(*at, logits.index(best), 1 / (1 + math.exp(-best))))
    groups: list[list[Peak]] = []
    for vote in sorted(votes, key=lambda vote: -vote.score):
        group = next((each for each in groups if math.dist(each[0][:2], vote[:2]) < MERGE_CELLS), None)
        if group:
            group.append(vote)
        else:
            groups.append([vote])
    return [_middle(group) for group in groups]


def _middle(votes: list[Peak]) -> Peak:
    total = sum(vote.score**3 for vote in votes)
    column, row = (sum(vote[axis] * vote.score**3 for vote in votes) / total for axis in (0, 1))
    return Peak(column, row, votes[0].kind, votes[0].score)


def table_grid(pitch: Pitch) -> Grid:
    """Return the searched cloth in the detector's cells. Every coarser grid over the table is a multiple of it."""
    reach = 2 * SURROUND_MM
    width = pitch.width_mm + (0 if pitch.touchlines else UNSEEN_WIDTH_MM)
    return Grid.over(pitch.length_mm + reach, width + reach, layout.DETECTOR_CELL_MM, 4 * BLOCK_CELLS)


class Detector:
    def __init__(self, camera: Camera, grid: Grid) -> None:
        self.camera, self._grid = camera, grid

    def find_all(self, frame: Frame) -> list[Candidate]:
        grid = self._grid.in_view_of(self.camera, BLOCK_CELLS)
        pixels = grid.pixels(self.camera, layout.DETECTOR_HEIGHT_MM)
        output = Network.named("detector").run(sample(frame, pixels, spacing(self.camera, grid))[None])[0]
        return self._candidates(find_peaks(output), grid)

    def find_at(self, frame: Frame, places: Sequence[Place]) -> list[Candidate]:
        """Return the pieces within about 20 mm of some places, from one batch of tiles."""
        cell, half = layout.DETECTOR_CELL_MM, TILE_CELLS * layout.DETECTOR_CELL_MM / 2
        patches = []
        for x, y in places:
            middle, left, right, top, bottom = (
                complex(*self.camera.pixel_of(x + across, y + up, layout.DETECTOR_HEIGHT_MM))
                for across, up in ((0, 0), (-cell, 0), (cell, 0), (0, cell), (0, -cell))
            )
            patches.append(Patch(middle, (right - left) / 2, (bottom - top) / 2))
        tiles = [Grid(x - half, y + half, cell, TILE_CELLS, TILE_CELLS) for x, y in places]
        outputs = Network.named("detector-int8").run(sample_patches(frame, patches, TILE_CELLS, quick=True))
        fired = (outputs[:, : len(layout.KINDS)].max(axis=(1, 2, 3)) > LEAST_LOGIT).tolist()
        found = [c for n, tile in enumerate(tiles) if fired[n] for c in self._candidates(find_peaks(outputs[n]), tile)]
        return sorted(found, key=lambda candidate: -candidate.score)

    def _candidates(self, peaks: list[Peak], grid: Grid) -> list[Candidate]:
        found, height = [], layout.DETECTOR_HEIGHT_MM
        for peak in peaks:
            x, y = grid.left_mm + (peak.column + 0.5) * grid.cell_mm, grid.top_mm - (peak.row + 0.5) * grid.cell_mm
            if self.camera.sees(x, y, height):
                place = place_below(self.camera, (x, y, height), layout.AIM_HEIGHTS_MM[peak.kind])
                found.append(Candidate(place, peak.kind, peak.score))
        return found
