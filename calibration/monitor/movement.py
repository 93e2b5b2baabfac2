"""Notices that the camera or the table has moved, cheaply enough for every frame."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from calibration.monitor.probes import choose_probes
from calibration.search.ridges import Flags, Indices, Pixels
from calibration.table import Table

MOST_PROBES = 150
ACROSS = np.arange(-6, 7)  # samples of a probe
ALONG = np.arange(-2, 3)
MOVED_PX = 0.6  # at the probe that moved most; a shaking tripod and noise stay under half of this
LEAST_CONTRAST = 5.0  # grey levels
LEAST_EXPLAINED = 0.8  # share of a probe's variance that its reference profile, shifted, must explain
LOST = 0.15  # with fewer than this share of one direction's probes on paint, the lines have gone
QUICK_PROBES = 10  # probes of each direction that are checked first
STILL_PX = 0.25
LEAST_PROBES = 6
GAIN, SHIFT, LINE = 0, 1, slice(0, 2)  # of the terms fitted to a probe; those two describe the line itself
DIMMEST = 0.2  # of the first brightness; in the dark nothing can be said


class MovementDetector:
    """Remembers the brightness across the lines at some hundred probes, and compares later frames with it."""

    def __init__(self, table: Table, luma: Pixels) -> None:
        self._shape = table.camera.size_px[::-1]
        if luma.shape != self._shape:
            raise ValueError(f"the picture is {luma.shape[::-1]} pixels, but was calibrated at {table.camera.size_px}")
        samples, normals, strides, axes = _probes(table)
        profiles = luma[samples[..., 1], samples[..., 0]].mean(axis=1)
        shapes = profiles - profiles.mean(axis=1, keepdims=True)
        flanks = profiles[:, [0, 1, -2, -1]]
        contrast = profiles[:, 5:8].max(axis=1) - flanks.max(axis=1)
        on_paint = (contrast > LEAST_CONTRAST) & (contrast > 1.5 * np.ptp(flanks, axis=1))
        samples, normals, shapes = samples[on_paint], normals[on_paint], shapes[on_paint]
        self._rows, self._columns = samples[..., 1].copy(), samples[..., 0].copy()
        self._levels = flanks[on_paint].mean(axis=1) + 1
        self._families = [axes[on_paint] == axis for axis in (0, 1) if (axes[on_paint] == axis).sum() >= LEAST_PROBES]
        self._strides = strides[on_paint]
        # A probe is its reference profile, a shift of it, a blurring of it, and a slope of light.
        derivatives = np.gradient(shapes, axis=1)
        basis = np.stack(
            [shapes, -derivatives, np.gradient(derivatives, axis=1), np.broadcast_to(ACROSS, shapes.shape)], axis=2
        )
        self._basis = basis - basis.mean(axis=1, keepdims=True)
        self._solvers = np.linalg.pinv(self._basis)
        x, y = ((samples[:, 2, 6] - np.divide(table.camera.size_px, 2)) / max(self._shape)).T
        members = [np.flatnonzero(family).tolist() for family in self._families]
        few = np.array(
            [probe for probes in members for probe in probes[:: max(1, len(probes) // QUICK_PROBES)]], np.intp
        )
        self._quick_pixels = self._rows[few], self._columns[few]
        self._quick_solvers = np.tile(self._solvers[few, LINE], len(ALONG)) / len(ALONG)
        self._quick_solvers[:, SHIFT] *= self._strides[few, None] / STILL_PX
        self._motions = np.hstack([normals, normals * x[:, None], normals * y[:, None]])

    def moved(self, luma: Pixels) -> bool | None:
        """Return whether the lines have moved, or None if they are hidden, as in the dark or behind a title card."""
        if luma.shape != self._shape:
            return True
        if not self._families or self._quick_check_passes(luma):
            return False
        profiles = luma[self._rows, self._columns].sum(axis=1) / len(ALONG)
        levels = profiles.mean(axis=1)
        shapes = profiles - levels[:, None]
        terms = self._solvers @ shapes[:, :, None]
        residuals = shapes - (self._basis @ terms)[:, :, 0]
        gains, light = terms[:, GAIN, 0], (levels + 1) / self._levels
        line = (self._basis[:, :, LINE] @ terms[:, LINE])[:, :, 0]
        on_paint = (
            ((residuals * residuals).sum(axis=1) < (1 - LEAST_EXPLAINED) * (line * line).sum(axis=1))
            & (gains > 0.25 * light)
            & (gains < 2.5 * light)
        )
        if any(np.count_nonzero(on_paint & family) < LOST * np.count_nonzero(family) for family in self._families):
            return _shows_cloth(light, levels) or None
        return self._shifted(on_paint, terms[on_paint, SHIFT, 0] / gains[on_paint] * self._strides[on_paint])

    def _quick_check_passes(self, luma: Pixels) -> bool:
        """Return whether a few probes show no shift. That settles nearly every frame."""
        gains, shifts = (self._quick_solvers @ luma[self._quick_pixels].reshape(len(self._quick_solvers), -1, 1)).T[0]
        return bool(np.count_nonzero((gains > 0.4) & (np.abs(shifts) < gains)) > 0.75 * len(gains))

    def _shifted(self, on_paint: Flags, shifts: Floats) -> bool:
        """Return whether one movement of the whole picture explains the shifts. A figure moves only its own probe."""
        if np.count_nonzero(np.abs(shifts) > MOVED_PX / 2) < max(LEAST_PROBES, 0.15 * len(shifts)):
            return False
        motions, weights = self._motions[on_paint], np.ones(len(shifts))
        for _ in range(2):
            weighted = motions.T * weights
            explained = motions @ np.linalg.solve(weighted @ motions + 0.05 * np.eye(6), weighted @ shifts)
            weights = 1 / (1 + ((shifts - explained) / 0.3) ** 2)
        return bool(np.abs(explained).max() > MOVED_PX)


def _shows_cloth(light: Floats, levels: Floats) -> bool:
    """Return whether probes that lost their lines see lit cloth, and not darkness, glare or a body."""
    low, usual, high = np.sort(light)[[len(light) // 4, len(light) // 2, 3 * len(light) // 4]]
    return bool(usual > DIMMEST and high < 2 * low and levels.mean() < 240)


def _probes(table: Table) -> tuple[Indices, Floats, Floats, Floats]:
    """Return each probe's whole pixels (ALONG, ACROSS, 2), its normal, its sample spacing, and its axis."""
    probes = choose_probes(table.paint, table.camera, MOST_PROBES)
    normals, ahead = probes.normals_px, probes.normals_px[:, ::-1] * (1, -1)
    # Samples run along a row or a column, so that they fall on whole pixels at even steps.
    steps = np.eye(2)[np.abs(normals).argmax(axis=1)] * np.maximum(1, np.round(probes.widths_px / 3))[:, None]
    middles = np.round(probes.pixels[:, None] + 2 * ALONG[:, None] * ahead[:, None])
    samples = middles[:, :, None] + ACROSS[:, None] * steps[:, None, None]
    shown = table.camera.shows(samples).all(axis=(1, 2))
    strides = (steps * normals).sum(axis=1)
    return samples[shown].astype(np.intp), normals[shown], strides[shown], probes.lengthwise[shown].astype(float)
