"""Says how well the picture bears out straight edges above the cloth, such as those of a goal's frame."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Camera, Floats
from calibration.search.ridges import Pixels

Complexes = NDArray[np.complex64]  # places, as x + iy
Edge = tuple[Complexes, Complexes]  # its two ends, for each of the shapes that are tried

CELL_MM, MARGIN_MM = 1.0, 30.0  # of the flat view
TURNS = 12  # orientations of the edge filters
ACROSS_MM, ALONG_MM = 0.9, 11  # their size: a bar is about 3 mm thick, and a knotted net has no straight run so long
SURROUND_MM, NOISE_LEVELS = 16.0, 1.5  # a cell's energy is taken against the mean this near it, and against noise
# These three were chosen on generated goals, so that the sigmas of depths match their errors.
USUAL_RATIO = 0.45  # at which a cell says nothing either way
LOG_RATIOS = (-1.8, 1.8)  # the least and most that it counts
INDEPENDENT_MM = 26.0  # along an edge
SAMPLES = 10  # on each edge
SAME_EDGE_MM = 6.0  # two edges nearer than this begin to appear as one, which must count once
BEYOND_MM = (8.0, 26.0)  # past the ends of a bar. An edge that goes on there is a line's, the table's or the barrier's


@dataclass(frozen=True, eq=False)
class EdgeEvidence:
    """For each orientation and each cell of a flat view, the log-odds that a straight edge or ridge runs there."""

    camera: Camera
    origin: complex  # the place of the first cell
    odds: Floats  # (TURNS, rows, columns)

    @classmethod
    def of(cls, rgb: Pixels, camera: Camera, corners: Floats) -> EdgeEvidence:
        """Read the box round some places (n, 2) on the cloth."""
        low, high = corners.min(axis=0) - MARGIN_MM, corners.max(axis=0) + MARGIN_MM
        fine = 2 if camera.px_per_mm(corners.mean(axis=0)) * CELL_MM > 1.3 else 1
        columns, rows = np.ceil((high - low) / CELL_MM).astype(int).tolist()
        steps = ((np.arange(n * fine) + 0.5) / fine - 0.5 for n in (columns, rows))
        pixels = camera.to_pixels(low + np.dstack(np.meshgrid(*steps)) * CELL_MM).astype(np.float32)
        view = cv2.remap(rgb, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        view = cv2.resize(view, (columns, rows), interpolation=cv2.INTER_AREA)
        energies = _oriented_energies(view.astype(np.float32))
        surround = cv2.GaussianBlur(energies.max(axis=0), (0, 0), SURROUND_MM / CELL_MM) + NOISE_LEVELS
        odds = np.clip(np.log(energies / surround / USUAL_RATIO + 1e-6), *LOG_RATIOS)
        return cls(camera, complex(*low), odds * camera.shows(pixels[::fine, ::fine]))

    def apparent(self, x: Floats | float, y: Floats | float, z: Floats | float) -> Complexes:
        """Return the places on the cloth in front of which some points appear."""
        eye, height = complex(*self.camera.position_mm[:2]), self.camera.height_mm
        return np.asarray(eye + (np.add(x, np.multiply(1j, y)) - eye) * height / np.subtract(height, z), np.complex64)

    def along(self, edge: Edge, *earlier: Edge) -> Floats:
        """Return the log-odds of edges, leaving out the stretches that lie on `earlier` ones."""
        start, stop = np.broadcast_arrays(*edge)
        way = (stop - start)[..., None]
        points = start[..., None] + way * ((np.arange(SAMPLES, dtype=np.float32) + 0.5) / SAMPLES)
        cells, (_, rows, columns) = (points - self.origin) / CELL_MM, self.odds.shape
        turns = np.rint(np.angle(way) / np.pi * TURNS).astype(np.int32) % TURNS
        at = (
            np.clip(np.rint(each), 0, n - 1).astype(np.int32) for each, n in ((cells.imag, rows), (cells.real, columns))
        )
        odds = self.odds[(turns, *at)]
        for other in earlier:
            odds = odds * np.clip(_distances(points, other) / SAME_EDGE_MM * 2 - 1, 0, 1)
        return np.asarray(odds.mean(axis=-1) * np.abs(stop - start) / INDEPENDENT_MM)

    def bar(self, edge: Edge, *earlier: Edge) -> Floats:
        """Return the log-odds of bars across the goal, which must end where the goal does."""
        start, stop = edge
        way, (near, far) = (stop - start) / np.abs(stop - start), BEYOND_MM
        beyond = np.minimum(
            *(self.along((at + k * way * near, at + k * way * far)) for at, k in ((start, -1), (stop, 1)))
        )
        odds = self.along(edge, *earlier)
        return np.asarray(odds - np.clip(beyond * np.abs(stop - start) / (far - near), 0, np.maximum(odds, 0)))


def _oriented_energies(view: Floats) -> Floats:
    """Return how strongly an edge or a ridge of any colour runs through each cell, at each orientation."""
    smooth = cv2.GaussianBlur(view, (0, 0), ACROSS_MM / CELL_MM)
    dx, dy, dxx, dxy, dyy = (
        cv2.Sobel(smooth, -1, a, b, ksize=3, scale=1 / 8 if a + b == 1 else ACROSS_MM / CELL_MM / 4)
        for a, b in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
    )
    energies, half = [], ALONG_MM // 2
    for angle in (np.arange(TURNS) * np.pi / TURNS).tolist():
        cos, sin, line = math.cos(angle), math.sin(angle), np.zeros((ALONG_MM, ALONG_MM), np.float32)
        for step in range(-half, half + 1):
            line[half + round(step * sin), half + round(step * cos)] += 1 / ALONG_MM
        slope, curvature = cos * dy - sin * dx, sin * sin * dxx - 2 * sin * cos * dxy + cos * cos * dyy
        slope, curvature = (cv2.filter2D(each, -1, line) for each in (slope, curvature))
        energies.append(np.sqrt(cv2.transform(slope * slope + 4 * curvature * curvature, np.full((1, 3), 1 / 3))))
    return np.array(energies)


def _distances(points: Complexes, edge: Edge) -> Floats:
    start, stop = (np.asarray(each)[..., None] for each in edge)
    way, offsets = stop - start, points - start
    share = np.clip((offsets * way.conj()).real / (np.abs(way) ** 2 + 1e-6), 0, 1)
    return np.asarray(np.abs(offsets - share * way))
