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
from vision.detection.sampling import Grid, Singles, flat_patch, sample, sample_patches, spacing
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


def find_peaks(outputs: Singles) -> list[list[Peak]]:
    """Return the pieces in each of a batch of outputs, the surest first. Each cell that fires votes for a place."""
    kinds, stride = len(layout.KINDS), layout.DETECTOR_STRIDE
    views, rows, columns = (np.maximum.reduce(outputs[:, :kinds], axis=1) > LEAST_LOGIT).nonzero()
    votes: list[list[Peak]] = [[] for _ in range(len(outputs))]
    for view, row, column, (*logits, across, down) in zip(
        views.tolist(), rows.tolist(), columns.tolist(), outputs[views, :, rows, columns].tolist(), strict=True
    ):
        best, at = max(logits), ((column + across + 0.5) * stride - 0.5, (row + down + 0.5) * stride - 0.5)
        votes[view].append(Peak(*at, logits.index(best), 1 / (1 + math.exp(-best))))
    return [_merged(each) if each else [] for each in votes]


def _merged(votes: list[Peak]) -> list[Peak]:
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
        output = Network.named("detector").run(sample(frame, pixels, spacing(self.camera, grid))[None])
        return self._candidates(find_peaks(output)[0], grid)

    def find_at(self, frame: Frame, places: Sequence[Place]) -> list[Candidate]:
        """Return the pieces within about 20 mm of some places, from one batch of tiles."""
        cell, half = layout.DETECTOR_CELL_MM, TILE_CELLS * layout.DETECTOR_CELL_MM / 2
        patches = [flat_patch(self.camera, (x, y, layout.DETECTOR_HEIGHT_MM), cell) for x, y in places]
        outputs = Network.named("detector-int8").run(sample_patches(frame, patches, TILE_CELLS, quick=True))
        found = []
        for (x, y), peaks in zip(places, find_peaks(outputs), strict=True):
            if peaks:
                found += self._candidates(peaks, Grid(x - half, y + half, cell, TILE_CELLS, TILE_CELLS))
        return sorted(found, key=lambda candidate: -candidate.score)

    def _candidates(self, peaks: list[Peak], grid: Grid) -> list[Candidate]:
        found, height = [], layout.DETECTOR_HEIGHT_MM
        for peak in peaks:
            x, y = grid.left_mm + (peak.column + 0.5) * grid.cell_mm, grid.top_mm - (peak.row + 0.5) * grid.cell_mm
            if self.camera.sees(x, y, height):
                place = place_below(self.camera, (x, y, height), layout.AIM_HEIGHTS_MM[peak.kind])
                found.append(Candidate(place, peak.kind, peak.score))
        return found
