"""Finds thin bright ridges in a picture, from its Hessian. A pitch is recognised among them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats

Pixels = NDArray[np.uint8]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

SMOOTHING_PX = 1.4  # answers to lines from under 1 to about 5 working pixels wide
FLANK_PX = 4.0  # the cloth on either side of a line is read this far out
NOISE_TIMES = 3.2  # a ridge stands this many local medians above the grain
LEAST_CURVATURE = 0.25  # grey levels per pixel squared; below this lie compression steps
EVEN_FLANKS = 0.3  # least ratio of the drops on the two sides; an edge drops on one side only
SHORTEST_CHAIN = 10  # points; grain and figures give shorter ones
UNBROKEN_CHAIN, UNBROKEN_SHARE = 45, 0.16  # points, and a share of all points
HEADINGS = 4  # bins of direction in each of two staggered sets, so that no line is split between bins in both
MOST_POINTS = 30_000  # bounds the work in a cluttered picture


@dataclass(frozen=True)
class Ridges:
    """Points along ridges, about one working pixel apart, in the pixels of the whole picture."""

    pixels: Floats
    tangents: Floats
    chains: Indices  # points that touch and run the same way share a number
    step_px: float  # the size of a working pixel

    def only(self, kept: Flags) -> Ridges:
        return Ridges(self.pixels[kept], self.tangents[kept], self.chains[kept], self.step_px)

    @property
    def unbroken_px(self) -> float:
        """The length of the long chains, in the pixels of the whole picture."""
        sizes = np.bincount(self.chains, minlength=1)
        return float(sizes[sizes >= UNBROKEN_CHAIN].sum() * self.step_px)

    def could_be_paint(self, least_px: float) -> bool:
        """Return whether enough chains are long. Leaves, hair and texture give only short ones."""
        return self.unbroken_px >= max(least_px, UNBROKEN_SHARE * len(self.chains) * self.step_px)

    def longest(self) -> Ridges:
        counts = np.bincount(self.chains, minlength=1)[self.chains]
        return self if len(counts) <= MOST_POINTS else self.only(counts > np.sort(counts)[-MOST_POINTS])


def find_ridges(luma: Pixels, long_side_px: int) -> Ridges:
    """Find the ridges in a copy of the picture whose long side is `long_side_px`."""
    height, width = luma.shape
    step = max(height, width) / long_side_px
    size = (max(1, round(width / step)), max(1, round(height / step)))
    small = cv2.resize(luma, size, interpolation=cv2.INTER_AREA if step >= 1 else cv2.INTER_CUBIC).astype(np.float32)
    smooth = np.asarray(cv2.GaussianBlur(small, (0, 0), SMOOTHING_PX), np.float32)
    cells, points, angles = _ridge_points(smooth)
    chains = _chain(cells, angles, smooth.shape)
    keep = np.bincount(chains, minlength=1)[chains] >= SHORTEST_CHAIN
    return Ridges(
        (points[keep] + 0.5) * (width / size[0], height / size[1]) - 0.5,
        np.column_stack([-np.sin(angles[keep]), np.cos(angles[keep])]),
        np.unique(chains[keep], return_inverse=True)[1],
        step,
    )


def whiteness(rgb: Pixels) -> Pixels:
    """Return the darkest channel. Faint white paint stands out more in it than in luma, and mown stripes less."""
    red, green, blue = cv2.split(rgb)
    return np.asarray(cv2.min(cv2.min(red, green), blue), np.uint8)


def read_at(picture: NDArray[np.generic], pixels: NDArray[np.floating], cubic: bool = False) -> Floats:
    """Interpolate the picture at pixels (..., 2)."""
    flat = np.clip(pixels, -1, 32_000).astype(np.float32).reshape(-1, 2)
    row = 1024  # remap takes at most 32767 each way
    grid = np.zeros((len(flat) // row + 1, row, 2), np.float32)
    grid.reshape(-1, 2)[: len(flat)] = flat
    how = cv2.INTER_CUBIC if cubic else cv2.INTER_LINEAR
    values = cv2.remap(picture, grid[..., 0], grid[..., 1], how, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[arg-type]
    channels = picture.shape[2:]
    return np.asarray(values, np.float64).reshape(-1, *channels)[: len(flat)].reshape(pixels.shape[:-1] + channels)


def _ridge_points(smooth: NDArray[np.float32]) -> tuple[Indices, Floats, Floats]:
    """Return the cells (x, y) on a ridge, its subpixel place in each, and the angle of its normal."""
    xx = cv2.Sobel(smooth, cv2.CV_32F, 2, 0, ksize=3, scale=0.25)
    yy = cv2.Sobel(smooth, cv2.CV_32F, 0, 2, ksize=3, scale=0.25)
    xy = cv2.Sobel(smooth, cv2.CV_32F, 1, 1, ksize=3, scale=0.5)
    apart = xx - yy
    anisotropy = np.sqrt(apart * apart + xy * xy)
    curvature = (anisotropy - xx - yy) / 2
    sparse = np.clip(np.abs(curvature[::4, ::4]) * 64, 0, 255).astype(np.uint8)
    noise = cv2.resize(cv2.medianBlur(sparse, 15), smooth.shape[::-1]).astype(np.float32) / 64
    likely = (curvature > np.maximum(NOISE_TIMES * noise, LEAST_CURVATURE)) & (anisotropy > 0.5 * curvature)
    rows, columns = np.nonzero(likely)
    angles = 0.5 * np.arctan2(-xy[rows, columns], -apart[rows, columns]).astype(np.float64)
    cells = np.column_stack([columns, rows])
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    peak = curvature[rows, columns]
    before = read_at(curvature, cells - normals)
    after = read_at(curvature, cells + normals)
    shift = 0.5 * (after - before) / np.maximum(2 * peak - before - after, 1e-6)
    on = np.abs(shift) < 0.7  # a little over half a pixel, so that chains have no gaps
    cells, normals, angles = cells[on], normals[on], angles[on]
    points = cells + normals * shift[on, None]
    drops = read_at(smooth, points) - np.array([read_at(smooth, points + way * FLANK_PX * normals) for way in (-1, 1)])
    even = drops.min(axis=0) > EVEN_FLANKS * np.abs(drops).max(axis=0)
    return cells[even], points[even], angles[even]


def _chain(cells: Indices, angles: Floats, shape: tuple[int, ...]) -> Indices:
    """Join touching cells of like direction. Each cell has two chains to choose from and take the longer."""
    choices = np.zeros((2, len(cells)), np.intp)
    used = 0
    for stagger in (0, 1):
        headings = np.floor(angles / np.pi * HEADINGS + 0.25 + stagger / 2).astype(int) % HEADINGS
        for heading in range(HEADINGS):
            chosen = headings == heading
            columns, rows = cells[chosen].T
            mask = np.zeros(shape, np.uint8)
            mask[rows, columns] = 1
            count, labels = cv2.connectedComponents(mask)
            choices[stagger, chosen] = labels[rows, columns] + used
            used += count
    sizes = np.bincount(choices.ravel(), minlength=1)[choices]
    return np.asarray(np.where(sizes[0] >= sizes[1], choices[0], choices[1]))
