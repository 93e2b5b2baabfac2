"""Resamples a frame: flat views of the cloth for the detector, and head-on close-ups of single pieces."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Camera, Floats
from vision.frame import Frame, Pixels

Singles = NDArray[np.float32]

MESH = 8  # cells between exactly projected points; perspective and lens are smooth at this scale
SHRINK_FROM = 1.7  # source pixels to a sample, beyond which plain interpolation would alias


def sample(frame: Frame, pixels: Singles, step_px: float) -> Pixels:
    """RGB at `pixels` (rows, columns, 2), which lie about `step_px` apart. Outside the picture its edge repeats."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    low, high = border.min(axis=0).tolist(), border.max(axis=0).tolist()
    planes = [_sample_plane(plane, frame.size_px, pixels, low, high, step_px) for plane in (frame.y, frame.u, frame.v)]
    return frame.to_rgb(np.asarray(cv2.merge(planes), np.uint8))


def _sample_plane(
    plane: Pixels, size_px: tuple[int, int], pixels: Singles, low: list[float], high: list[float], step_px: float
) -> Pixels:
    spans, to_plane = [], np.zeros((2, 3))
    shrink = max(1, int(step_px * plane.shape[1] / size_px[0] + 2 - SHRINK_FROM))
    shrink = min(shrink, *plane.shape)
    shrink = shrink if shrink < 4 else 1 << (shrink.bit_length() - 1)  # halving is six times as fast as other ratios
    for axis, count in enumerate(plane.shape[::-1]):
        ratio = count / size_px[axis] / shrink
        start = min(max(int(low[axis] * ratio) - 2, 0), count // shrink - 1)
        stop = max(min(int(high[axis] * ratio) + 3, count // shrink), start + 1)
        spans.append(slice(start * shrink, stop * shrink))
        to_plane[axis, axis], to_plane[axis, 2] = ratio, 0.5 * ratio - 0.5 - start
    part: cv2.typing.MatLike = plane[spans[1], spans[0]]
    while shrink > 1:
        step = 2 if shrink % 2 == 0 else shrink
        part = cv2.resize(part, (part.shape[1] // step, part.shape[0] // step), interpolation=cv2.INTER_AREA)
        shrink //= step
    return look_up(part, cv2.transform(pixels, to_plane))


def look_up(picture: cv2.typing.MatLike, pixels: cv2.typing.MatLike) -> Pixels:
    no_second_map: Any = None  # OpenCV's stubs do not admit None, and an empty array is misread
    found = cv2.remap(picture, pixels, no_second_map, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(found, np.uint8)


@dataclass(frozen=True)
class Grid:
    """Square cells over the cloth. Columns run along +x and rows along -y, as seen from above."""

    left_mm: float
    top_mm: float
    cell_mm: float
    columns: int
    rows: int

    @classmethod
    def over(cls, length_mm: float, width_mm: float, cell_mm: float, multiple: int) -> Grid:
        columns, rows = (int(np.ceil(size / cell_mm / multiple)) * multiple for size in (length_mm, width_mm))
        return cls(-columns * cell_mm / 2, rows * cell_mm / 2, cell_mm, columns, rows)

    def coarser(self, factor: int) -> Grid:
        return Grid(self.left_mm, self.top_mm, self.cell_mm * factor, self.columns // factor, self.rows // factor)

    def to_mm(self, cells: ArrayLike) -> Floats:
        """The places of cells (..., 2) given as column and row; a whole number is a cell's middle."""
        return np.asarray((np.asarray(cells) + 0.5) * (self.cell_mm, -self.cell_mm) + (self.left_mm, self.top_mm))

    def to_cells(self, places_mm: ArrayLike) -> Floats:
        return np.asarray(np.subtract(places_mm, (self.left_mm, self.top_mm)) / (self.cell_mm, -self.cell_mm) - 0.5)

    def pixels(self, camera: Camera, height_mm: float) -> Singles:
        """Where each cell appears (rows, columns, 2), were it lifted to a height."""
        across, down = ((np.arange(-1, n // MESH + 2) + 0.5) * MESH - 0.5 for n in (self.columns, self.rows))
        mesh = camera.to_pixels(self.to_mm(np.dstack(np.meshgrid(across, down))), height_mm)
        fine = cv2.resize(np.clip(mesh, -3e4, 3e4).astype(np.float32), None, fx=MESH, fy=MESH)
        return np.ascontiguousarray(fine[MESH : MESH + self.rows, MESH : MESH + self.columns], np.float32)


def spacing(pixels: Singles) -> float:
    """The usual distance between neighbouring samples, in pixels, whichever way it is the smaller."""
    row, column = (min(n // 2, n - 2) for n in pixels.shape[:2])
    here = pixels[row, column]
    return float(min(np.hypot(*(pixels[row + 1, column] - here)), np.hypot(*(pixels[row, column + 1] - here))))


@dataclass(frozen=True, eq=False)
class CloseUps:
    """Views straight along the line of sight to some points, turned so that upright things point up.

    A ball is round in them and a base keeps its width from any camera, so one network reads them all.
    """

    centres_px: Floats  # (views, 2)
    axes_px: Floats  # (views, 2, 2): pixels per millimetre rightwards, and downwards
    tilts: Floats  # the sine of each line of sight's angle from the vertical

    @classmethod
    def at(cls, camera: Camera, places_mm: Floats, heights_mm: Floats) -> CloseUps:
        points = np.column_stack([places_mm, heights_mm])
        sight = points - camera.position_mm
        sight /= np.linalg.norm(sight, axis=1, keepdims=True)
        tilts, heading = np.hypot(sight[:, 0], sight[:, 1]), np.arctan2(sight[:, 1], sight[:, 0])
        right = np.column_stack([np.sin(heading), -np.cos(heading), np.zeros_like(heading)])
        down = np.column_stack([np.cos(heading) * sight[:, 2], np.sin(heading) * sight[:, 2], -tilts])
        probes = np.stack([points, points + right, points + down], axis=1)
        pixels = camera.to_pixels(probes[..., :2], probes[..., 2])
        return cls(pixels[:, 0], pixels[:, 1:] - pixels[:, :1], tilts)

    def to_pixels(self, offsets_mm: Floats) -> Floats:
        """Where a point in each view, given rightwards and downwards from its middle, is in the picture."""
        return np.asarray(self.centres_px + np.einsum("nk,nkp->np", offsets_mm, self.axes_px))

    def to_offsets(self, pixels: Floats) -> Floats:
        return np.asarray(np.einsum("np,npk->nk", pixels - self.centres_px, np.linalg.inv(self.axes_px)))

    def cut(self, frame: Frame, size: int, cell_mm: float) -> Pixels:
        """The views as RGB (views, size, size, 3)."""
        steps = (np.arange(size, dtype=np.float32) - (size - 1) / 2) * np.float32(cell_mm)
        offsets = np.dstack(np.meshgrid(steps, steps))
        views = np.empty((len(self.tilts), size, size, 3), np.uint8)
        for n, (centre, axes) in enumerate(zip(self.centres_px, self.axes_px, strict=True)):
            pixels = np.asarray(cv2.transform(offsets, np.column_stack([axes.T, centre])), np.float32)
            views[n] = sample(frame, pixels, float(np.hypot(*axes.T).min()) * cell_mm)
        return views
