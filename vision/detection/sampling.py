"""Resamples a frame: flat views of the cloth, at any spacing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Camera, Floats
from vision.frame import Frame, Pixels

Singles = NDArray[np.float32]

MESH = 8  # cells between exactly projected points; perspective and lens are smooth at this scale
SHRINK_FROM = 1.7  # source pixels to a sample, beyond which plain interpolation would alias
QUICK_SHRINK_FROM = 2.8


def sample(frame: Frame, pixels: Singles, step_px: float) -> Pixels:
    """Return RGB at `pixels` (rows, columns, 2), which lie about `step_px` apart. The picture's edge repeats."""
    if step_px < SHRINK_FROM:
        return _interpolate(frame, pixels)
    planes = [_shrink_and_look_up(plane, frame.size_px, pixels, step_px) for plane in (frame.y, frame.u, frame.v)]
    return frame.to_rgb(np.asarray(cv2.merge(planes), np.uint8))


class Patch(NamedTuple):
    """A small square view, over which perspective is as good as affine. All are in pixels of the frame."""

    middle: complex
    rightwards: complex  # from one cell to the next
    downwards: complex


def flat_patch(camera: Camera, point: tuple[float, float, float], cell_mm: float) -> Patch:
    """Return the level patch round a point, with columns along +x and rows along -y."""
    x, y, z = point
    middle = complex(*camera.pixel_of(x, y, z))
    right, below = complex(*camera.pixel_of(x + cell_mm, y, z)), complex(*camera.pixel_of(x, y - cell_mm, z))
    return Patch(middle, right - middle, below - middle)


def sample_patches(frame: Frame, patches: Sequence[Patch], size: int, quick: bool = False) -> Pixels:
    """Return the patches as RGB (patches, size, size, 3). `quick` allows a little aliasing."""
    across, down = frame.u.shape[1] / frame.y.shape[1], frame.u.shape[0] / frame.y.shape[0]
    numbers: list[float] = []
    for middle, right, below in patches:
        first = middle - (right + below) * (size - 1) / 2
        numbers += right.real, below.real, first.real, right.imag, below.imag, first.imag
        numbers += right.real * across, below.real * across, (first.real + 0.5) * across - 0.5
        numbers += right.imag * down, below.imag * down, (first.imag + 0.5) * down - 0.5
    affines = np.array(numbers).reshape(-1, 2, 2, 3)  # of luma and of chroma
    y, u, v, coarse = [], [], [], {}
    for n, (_, right, below) in enumerate(patches):
        luma, chroma = affines[n, 0], affines[n, 1]
        y.append(_warp(frame.y, luma, size))
        u.append(_warp(frame.u, chroma, size))
        v.append(_warp(frame.v, chroma, size))
        if (step_px := min(abs(right), abs(below))) >= (QUICK_SHRINK_FROM if quick else SHRINK_FROM):
            cells = np.dstack(np.meshgrid(np.arange(size), np.arange(size))).astype(np.float32)
            coarse[n] = sample(frame, np.asarray(cv2.transform(cells, luma), np.float32), step_px)
    planes = cv2.merge([cv2.vconcat(each) for each in (y, u, v)])
    views = frame.to_rgb(np.asarray(planes, np.uint8)).reshape(-1, size, size, 3)
    for n, view in coarse.items():
        views[n] = view
    return views


def _warp(plane: Pixels, affine: Floats, size: int) -> cv2.typing.MatLike:
    return cv2.warpAffine(
        plane, affine, (size, size), None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    )


def _interpolate(frame: Frame, pixels: Singles) -> Pixels:
    across, down = frame.u.shape[1] / frame.y.shape[1], frame.u.shape[0] / frame.y.shape[0]
    chroma = cv2.transform(pixels, np.array([(across, 0, across / 2 - 0.5), (0, down, down / 2 - 0.5)]))
    planes = [look_up(frame.y, pixels), look_up(frame.u, chroma), look_up(frame.v, chroma)]
    return frame.to_rgb(np.asarray(cv2.merge(planes), np.uint8))


def shrink_for(step_px: float) -> int:
    """Return by how much to shrink a plane before it is sampled at such a spacing."""
    shrink = max(1, int(step_px + 2 - SHRINK_FROM))
    return 1 << (shrink.bit_length() - 1) if shrink >= 4 else shrink  # halving is six times as fast as other ratios


def _shrink_and_look_up(plane: Pixels, size_px: tuple[int, int], pixels: Singles, step_px: float) -> Pixels:
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    low, high = border.min(axis=0).tolist(), border.max(axis=0).tolist()
    shrink = shrink_for(min(step_px * plane.shape[1] / size_px[0], *plane.shape))
    spans, to_plane = [], np.zeros((2, 3))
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
        """Return the places of cells (..., 2) given as column and row; a whole number is a cell's middle."""
        return np.asarray((np.asarray(cells) + 0.5) * (self.cell_mm, -self.cell_mm) + (self.left_mm, self.top_mm))

    def to_cells(self, places_mm: ArrayLike) -> Floats:
        return np.asarray(np.subtract(places_mm, (self.left_mm, self.top_mm)) / (self.cell_mm, -self.cell_mm) - 0.5)

    def in_view_of(self, camera: Camera, multiple: int) -> Grid:
        """Return the smallest part, in blocks of `multiple` cells, that holds all that the camera sees."""
        blocks = self.coarser(multiple)
        shown = camera.shows(blocks.pixels(camera, 0.0)).astype(np.uint8)
        left, top, columns, rows = cv2.boundingRect(cv2.dilate(shown, np.ones((3, 3), np.uint8)))
        x, y = self.left_mm + left * blocks.cell_mm, self.top_mm - top * blocks.cell_mm
        return Grid(x, y, self.cell_mm, max(columns, 1) * multiple, max(rows, 1) * multiple)

    def mesh(self) -> Floats:
        """Return the places of every few cells, with a margin all round, between which pixels are interpolated."""
        across, down = ((np.arange(-1, n // MESH + 2) + 0.5) * MESH - 0.5 for n in (self.columns, self.rows))
        return self.to_mm(np.dstack(np.meshgrid(across, down)))

    def between(self, mesh_px: Floats) -> Singles:
        fine = cv2.resize(np.clip(mesh_px, -3e4, 3e4).astype(np.float32), None, fx=MESH, fy=MESH)
        return np.ascontiguousarray(fine[MESH : MESH + self.rows, MESH : MESH + self.columns], np.float32)

    def pixels(self, camera: Camera, height_mm: float) -> Singles:
        """Return where each cell appears (rows, columns, 2), were it lifted to a height."""
        return self.between(camera.to_pixels(self.mesh(), height_mm))


def spacing(camera: Camera, grid: Grid) -> float:
    """Return the distance in pixels between a grid's cells at the picture's middle, in the foreshortened direction."""
    low, high = grid.to_mm([(0, grid.rows - 1), (grid.columns - 1, 0)])
    return float(camera.px_per_mm(np.clip(camera.to_cloth(np.divide(camera.size_px, 2)), low, high)) * grid.cell_mm)
