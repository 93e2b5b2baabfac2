"""Follows a hand-held camera from frame to frame, by where the lines have gone."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.camera import Floats
from calibration.monitor.stations import courses
from calibration.search.ridges import Flags, Pixels
from calibration.table import Table

SPACING_MM = (36.0, 26.0)  # between probes on cross lines, and on the fewer touchlines
HALF_PROFILE = 5  # samples on each side of a line
ALONG_PX = (-2.0, 0.0, 2.0)
# Each round's reach in samples, and the misses in samples at which its fits begin to doubt a probe.
ROUNDS = ((20, (8.0, 3.0, 1.0)), (3, (1.0, 0.4)))
LEAST_CONTRAST = 4.0  # grey levels
LIKENESS = 0.75  # the correlation of a profile with its first look
ON_LINE = 0.6  # samples
AGREEING = 0.7  # of the probes that found a line
LEAST_PROBES = 5  # on a line, for it to count. Two lines each way fix the picture
MOMENTUM = 0.7  # of the last movement, expected again


class Sway:
    """A hand mostly turns the camera, and its rolling shutter shears the picture. A homography covers both."""

    def __init__(self, table: Table, luma: Pixels) -> None:
        self._pixels, self._aheads, self._steps, self._lines, self._axes = _probes(table)
        self._now = self._before = np.eye(3)
        first = self._profiles(luma, self._now, HALF_PROFILE)
        on_paint = first[:, HALF_PROFILE] - np.maximum(first[:, 0], first[:, -1]) > LEAST_CONTRAST
        self._pixels, self._aheads, self._steps, self._lines, self._axes, first = (
            each[on_paint] for each in (self._pixels, self._aheads, self._steps, self._lines, self._axes, first)
        )
        first -= first.mean(axis=1, keepdims=True)
        self._first = first / np.linalg.norm(first, axis=1, keepdims=True)
        (width, height), half = table.camera.size_px, max(table.camera.size_px) / 2
        self._to_pixels = np.array([(half, 0, width / 2), (0, half, height / 2), (0, 0, 1)])
        x, y = ((self._pixels - (width / 2, height / 2)) / half).T
        across, down = (half * self._steps / (self._steps**2).sum(axis=1, keepdims=True)).T
        outwards = across * x + down * y
        terms = across * x, across * y, across, down * x, down * y, down, -outwards * x, -outwards * y
        self._slopes = np.column_stack(terms)  # samples of shift, for each entry of a small homography
        self._corners = table.corners_px[None]

    def follow(self, luma: Pixels) -> Floats | None:
        """The homography from the calibrated picture to this one. None if the lines were not found."""
        if len(self._pixels) < 4 * LEAST_PROBES:
            return None
        for guess in (self._now + MOMENTUM * (self._now - self._before), self._now):
            if (found := self._settle(luma, guess)) is not None:
                self._before, self._now = self._now, found
                return found
        self._before = self._now
        return None

    @property
    def corner_shifts_px(self) -> Floats:
        return np.asarray(cv2.perspectiveTransform(self._corners, self._now)[0] - self._corners[0])

    def _settle(self, luma: Pixels, motion: Floats) -> Floats | None:
        for reach, bars in ROUNDS:
            shifts, found = self._shifts(luma, motion, reach)
            misses = np.zeros(len(shifts))
            for bar in (np.inf, *bars):
                weighted = self._slopes.T * (found / (1 + (misses / bar) ** 2))
                change = np.linalg.solve(weighted @ self._slopes + 100 * np.eye(8), weighted @ shifts)
                misses = shifts - self._slopes @ change
            step = np.eye(3) + np.append(change, 0).reshape(3, 3)
            motion = motion @ self._to_pixels @ step @ np.linalg.inv(self._to_pixels)
        on = found & (np.abs(misses) < ON_LINE)
        lines = [(np.bincount(self._lines[on & (self._axes == axis)]) >= LEAST_PROBES).sum() for axis in (0, 1)]
        return motion / motion[2, 2] if min(lines) >= 2 and on.sum() >= AGREEING * found.sum() else None

    def _profiles(self, luma: Pixels, motion: Floats, half: int) -> Floats:
        rows = self._pixels[:, None] + np.array(ALONG_PX)[:, None] * self._aheads[:, None]
        points = rows[:, :, None] + np.arange(-half, half + 1)[:, None] * self._steps[:, None, None]
        if not len(points):
            return np.zeros((0, 2 * half + 1))
        moved = cv2.perspectiveTransform(points.reshape(len(points), -1, 2).astype(np.float32), motion)
        read = cv2.remap(luma, moved[..., 0], moved[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(read.reshape(points.shape[:3]).mean(axis=1))

    def _shifts(self, luma: Pixels, motion: Floats, reach: int) -> tuple[Floats, Flags]:
        """How many samples each probe's line lies from where `motion` puts it, and whether it shows."""
        windows = sliding_window_view(self._profiles(luma, motion, HALF_PROFILE + reach), 2 * HALF_PROFILE + 1, axis=1)
        spreads = np.einsum("nsk,nsk->ns", windows, windows) - windows.sum(axis=2) ** 2 / windows.shape[2]
        likeness = np.einsum("nsk,nk->ns", windows, self._first) / np.sqrt(np.maximum(spreads, 0) + LEAST_CONTRAST)
        best = 1 + likeness[:, 1:-1].argmax(axis=1)
        left, peak, right = (likeness[np.arange(len(best)), best + k] for k in (-1, 0, 1))
        fraction = np.clip((right - left) / (2 * (2 * peak - left - right) + 1e-9), -1, 1)
        return best - reach + fraction, peak > LIKENESS


def _probes(table: Table) -> list[Floats]:
    """Each probe's pixel, its line's direction, the step between its samples, its line's number and its axis."""
    camera, parts = table.camera, [(np.zeros((0, 2)),) * 3 + (np.zeros(0, int),) * 2]
    for number, course in enumerate(courses(table.pitch)):
        places = course.stations(SPACING_MM[course.axis])
        places = places[camera.shows(camera.to_pixels(places))]
        pixels = camera.to_pixels(places)
        ahead = camera.to_pixels(places + course.ahead) - pixels
        ahead /= np.linalg.norm(ahead, axis=1, keepdims=True) + 1e-9
        normals = ahead[:, ::-1] * (-1, 1)
        widths = ((camera.to_pixels(places + course.aside * course.line.width_mm) - pixels) * normals).sum(axis=1)
        steps = normals * np.maximum(1, np.abs(widths) / 3)[:, None]
        parts.append((pixels, ahead, steps, np.full(len(pixels), number), np.full(len(pixels), course.axis)))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]
