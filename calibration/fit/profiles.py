"""Reads the brightness across painted lines, and finds each line's middle to a fraction of a pixel."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.camera import Camera, Floats
from calibration.plan import LinePoints, Plan, PlanLine
from calibration.search.ridges import Flags, Pixels, read_at

STATION_MM = 8.0  # each reading averages this much of a line
READINGS_ALONG = 7
BLUR_PX = 0.75  # of a sharp picture, with the interpolation that reads it
FINEST_PX_PER_MM = 2.5  # a finer picture is reduced, which averages its grain
STEP = 1 / 3  # between samples across a line, in units of its spread (the sigma of its bell shape)
HALF_WINDOW = 13  # samples on each side of the middle: the line and some cloth
NARROWEST_MM = 1.5
TINT_SLACK = 0.08  # in shares of red, green and blue: what mixed lighting does to one cloth
COARSEST_MM = 8.0  # a pixel across a line; beyond this the line merges with what is beside it
FLOOR_PX = 0.04  # what pixel grids and compression leave, however clean the line
FAINTEST = 3.5  # a line's height over its own sigma
BRIGHTNESS_RANGE = (0.4, 1.8)  # of a reading against its neighbours; beyond lies something other than paint

OFFSETS = np.arange(-HALF_WINDOW, HALF_WINDOW + 1) * STEP
_GAUSSIAN = np.exp(-(OFFSETS**2) / 2)
# Cloth, the line, its shift, its breadth, and a step in the cloth beneath it, as on a chequered print.
_BASIS = np.column_stack(
    [np.ones_like(_GAUSSIAN), _GAUSSIAN, OFFSETS * _GAUSSIAN, (OFFSETS**2 - 1) * _GAUSSIAN, np.tanh(1.2 * OFFSETS)]
)
CLOTH, PEAK, SHIFT, BREADTH, EDGE = range(_BASIS.shape[1])
_PSEUDOINVERSE = np.linalg.pinv(_BASIS)


@dataclass(frozen=True)
class LumaImage:
    """Brightness, read by the pixels of the whole picture whatever size it is kept at."""

    grey: NDArray[np.float32]
    size_px: tuple[int, int]

    @classmethod
    def of(cls, luma: Pixels, camera: Camera, middle_mm: ArrayLike) -> LumaImage:
        near = camera.to_pixels(np.add(middle_mm, [(0, 0), (1, 0), (0, 1)]))
        shrink = np.linalg.norm(near[1:] - near[0], axis=1).min() / FINEST_PX_PER_MM
        if shrink > 1.2:
            size = (round(luma.shape[1] / shrink), round(luma.shape[0] / shrink))
            luma = np.asarray(cv2.resize(luma, size, interpolation=cv2.INTER_AREA), np.uint8)
        return cls(luma.astype(np.float32), camera.size_px)

    @property
    def pixel_px(self) -> float:
        return self.size_px[0] / int(self.grey.shape[1])

    def at(self, pixels: NDArray[np.floating]) -> Floats:
        if self.grey.shape[::-1] != self.size_px:
            pixels = (pixels + 0.5) * np.divide(self.grey.shape[::-1], self.size_px) - 0.5
        return read_at(self.grey, pixels, cubic=True)


@dataclass(frozen=True)
class LineProfiles:
    """The stations of one marking at which paint was seen."""

    line_points: LinePoints
    profiles: Floats  # (stations, OFFSETS), centred on the line
    spreads_mm: Floats
    pixels_mm: Floats  # the size of a pixel across the line
    flanks_px: Floats  # from the middle to the cloth beside the line, on the side of the centre spot
    stations: int  # with those where nothing was seen
    in_view: int  # of those

    @property
    def paint(self) -> float:
        """The line's strength: contrast times breadth, which blur does not change."""
        return float(
            np.median(np.ptp(self.profiles, axis=1) / (np.median(self.profiles, axis=1) + 10) * self.spreads_mm)
        )

    def only(self, kept: Flags) -> LineProfiles:
        line_points = LinePoints(self.line_points.pixels[kept], self.line_points.sigmas_mm[kept])
        rest = (self.profiles, self.spreads_mm, self.pixels_mm, self.flanks_px)
        profiles, spreads, pixels, flanks = (values[kept] for values in rest)
        return LineProfiles(line_points, profiles, spreads, pixels, flanks, self.stations, self.in_view)


def apparent_width(picture: LumaImage, camera: Camera, observed: dict[PlanLine, LinePoints]) -> float:
    """Return the width in mm that lines seem to have, softness included. It sets the scale at which they are read."""
    offsets = np.linspace(-12, 12, 97)
    profiles, pixels_mm = [], []
    for marking, line_points in observed.items():
        if marking.main:
            places = camera.to_cloth(line_points.pixels[::4])
            pixels = camera.to_pixels(places[:, None] + offsets[:, None] * np.eye(2)[marking.axis])
            profiles.append(picture.at(pixels))
            pixels_mm.append(np.ptp(offsets) * picture.pixel_px / np.linalg.norm(pixels[:, 0] - pixels[:, -1], axis=1))
    if not profiles:
        return NARROWEST_MM
    rows = np.vstack(profiles)
    shape = np.median(rows - np.median(rows, axis=1, keepdims=True), axis=0)
    at_half_height = np.clip((shape / max(shape.max(), 1e-3) - 0.3) / 0.4, 0, 1).sum() * (offsets[1] - offsets[0])
    blur = 2.355 * BLUR_PX * np.median(np.concatenate(pixels_mm))
    return float(np.sqrt(max(1.4 * (at_half_height**2 - blur**2), NARROWEST_MM**2)))


def read_marking(
    picture: LumaImage, camera: Camera, plan: Plan, marking: PlanLine, line_mm: float, reach_mm: float
) -> LineProfiles:
    start, stop = marking.span(plan.sizes)
    count = max(3, round((stop - start - 2 * line_mm - 4) / STATION_MM))
    along = np.linspace(start + line_mm + 2, stop - line_mm - 2, 2 * count + 1)[1::2]
    places = plan.places(marking, along)
    ahead, aside = plan.places(marking, along + 0.1) - places, plan.places(marking, along, 0.1) - places
    return read_line(picture, camera, places, ahead * 10, aside * 10, line_mm, reach_mm)


def read_line(
    picture: LumaImage, camera: Camera, places: Floats, ahead: Floats, aside: Floats, line_mm: float, reach_mm: float
) -> LineProfiles:
    """Look for paint within reach of stations, given the unit steps along and across the line at each."""
    pixels = camera.to_pixels(places)
    ahead_px, aside_px = camera.to_pixels(places + ahead) - pixels, camera.to_pixels(places + aside) - pixels
    length = np.maximum(np.linalg.norm(ahead_px, axis=1), 1e-9)
    normals = np.column_stack([-ahead_px[:, 1], ahead_px[:, 0]]) / length[:, None]
    pixels_mm = picture.pixel_px / np.maximum(np.abs((aside_px * normals).sum(axis=1)), 1e-9)
    spreads_mm = np.hypot(line_mm / np.sqrt(12), BLUR_PX * pixels_mm)
    unit_px = normals * (spreads_mm / pixels_mm * picture.pixel_px)[:, None]
    shown = camera.shows(pixels - 3 * unit_px) & camera.shows(pixels + 3 * unit_px) & (pixels_mm < COARSEST_MM)
    if shown.sum() < 3:
        none, no_pixels, no_profiles = length[:0], pixels[:0], np.zeros((0, len(OFFSETS)))
        return LineProfiles(LinePoints(no_pixels, none), no_profiles, none, none, no_pixels, len(places), 0)
    pixels, ahead_px, unit_px, spreads_mm, pixels_mm = (
        a[shown] for a in (pixels, ahead_px, unit_px, spreads_mm, pixels_mm)
    )

    def across(middles: Floats, offsets: NDArray[np.floating]) -> Floats:
        runs = ((np.arange(READINGS_ALONG) + 0.5) / READINGS_ALONG - 0.5) * STATION_MM
        rows = (middles[:, None] + runs[:, None] * ahead_px[:, None]).astype(np.float32)
        steps = (offsets[:, None] * unit_px[:, None]).astype(np.float32)
        return np.asarray(picture.at(rows[:, :, None] + steps[:, None]).mean(axis=1))

    reach = int(np.ceil(reach_mm / np.median(spreads_mm) / STEP))
    wide = across(pixels, np.arange(-reach - HALF_WINDOW, reach + HALF_WINDOW + 1) * STEP)
    windows = np.lib.stride_tricks.sliding_window_view(wide, len(OFFSETS), axis=1)
    heights = windows @ (_GAUSSIAN - _GAUSSIAN.mean())
    nearness = 1 - 0.4 * np.linspace(-1, 1, 2 * reach + 1) ** 2
    best = np.argmax(heights * nearness, axis=1)
    terms = windows[np.arange(len(best)), best] @ _PSEUDOINVERSE.T
    shifts = (best - reach) * STEP + np.clip(terms[:, SHIFT] / np.maximum(terms[:, PEAK], 1e-3), -0.5, 0.5)
    profiles = across(pixels + shifts[:, None] * unit_px, OFFSETS)
    terms = profiles @ _PSEUDOINVERSE.T
    heights = np.maximum(terms[:, PEAK], 1e-3)
    last = terms[:, SHIFT] / np.maximum(heights + terms[:, BREADTH], 0.5 * heights)
    residuals = profiles - terms @ _BASIS.T
    # A shape that all stations share, such as a sharpening halo, is no noise.
    residuals -= heights[:, None] * np.median(residuals / heights[:, None], axis=0)
    noise = np.sqrt((residuals**2).mean(axis=1)) / heights
    paint = (
        (noise < 1 / FAINTEST / 1.5) & (np.abs(last) < 0.5) & (heights > 2) & (np.abs(terms[:, EDGE]) < 0.9 * heights)
    )
    paint &= np.abs(terms[:, BREADTH]) < 0.6 * heights
    paint = _like_neighbours(heights / np.maximum(terms[:, CLOTH], 1) * np.maximum(spreads_mm / line_mm, 0.4), paint)
    noise = np.maximum(noise, np.median(noise[paint]) if paint.any() else 0)
    sigmas = np.hypot(1.5 * noise * spreads_mm, FLOOR_PX * pixels_mm)
    middles = pixels + (shifts + last)[:, None] * unit_px
    towards_centre = camera.to_pixels(0.999 * places[shown]) - pixels
    inwards = np.where((towards_centre * unit_px).sum(axis=1) < 0, -1, 1)
    flanks = OFFSETS[-1] * inwards[:, None] * unit_px
    every = LineProfiles(LinePoints(middles, sigmas), profiles, spreads_mm, pixels_mm, flanks, len(places), len(pixels))
    return every.only(paint)


def on_cloth(readings: dict[PlanLine, LineProfiles], rgb: Pixels) -> dict[PlanLine, LineProfiles]:
    """Drop stations of another hue than the rest, such as the rail of a fence. Glare and shade keep the hue."""
    middles = np.vstack([one.line_points.pixels for one in readings.values()])
    if not len(middles):
        return readings
    flanks = np.vstack([one.flanks_px for one in readings.values()])
    alike = np.ones(len(middles), bool)
    for pixels in (middles, middles + flanks):
        colours = read_at(rgb, pixels[:, None] + np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])).mean(axis=1) + 12
        tints = colours / colours.sum(axis=1, keepdims=True) - 1 / 3
        usual = np.median(tints, axis=0)
        strength = np.clip(tints @ usual / (usual @ usual + 1e-9), 0.1, 2.5)
        off = np.linalg.norm(tints - strength[:, None] * usual, axis=1)
        alike &= off < max(TINT_SLACK, 6 * float(np.median(off)))
    parts = np.split(alike, np.cumsum([len(one.profiles) for one in readings.values()])[:-1])
    return {marking: one.only(kept) for (marking, one), kept in zip(readings.items(), parts, strict=True)}


def _like_neighbours(contrasts: Floats, paint: Flags) -> Flags:
    if paint.sum() < 3:
        return np.zeros_like(paint)
    seen = contrasts[paint]
    around = np.lib.stride_tricks.sliding_window_view(np.pad(seen, 20, mode="reflect"), 41)
    ratios = seen / np.median(around, axis=1)
    alike = paint.copy()
    alike[paint] = (ratios > BRIGHTNESS_RANGE[0]) & (ratios < BRIGHTNESS_RANGE[1])
    return alike
