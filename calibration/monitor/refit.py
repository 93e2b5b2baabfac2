"""Finds the camera's new pose after a knock. The pitch, the lens and the axes stay as they were."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.camera_parameters import LOG_FOCAL, camera_of, parameters_of, place_jacobian
from calibration.fit.profiles import Picture, read_line
from calibration.monitor.stations import Course, courses
from calibration.search.find import find_pitch
from calibration.search.hypothesis import CORNERS
from calibration.search.ridges import Pixels
from calibration.table import NoPitchFound, Table

SPACING_MM = 16.0
REACHES_MM = (9.0, 2.5)  # how far from each line its paint is sought, in each round
ON_LINE_MM = 0.5  # or half a pixel, if that is more
LEAST_SHARE = 0.3  # of the stations in view, in each direction, that must be found on their lines
AGREEING = 0.75  # of the points found; fewer, and the lens or the cloth is not what it was


def refit(table: Table, luma: Pixels, rgb: Callable[[], Pixels]) -> Table:
    """Raises NoPitchFound where the pitch is hidden, or no pose of this camera fits. Only a hard knock calls `rgb`."""
    if luma.shape[::-1] != table.camera.size_px:
        raise NoPitchFound("the picture's size has changed since it was calibrated")
    picture = Picture.of(luma, table.camera)
    found = _settle(table, picture, table.camera) or _settle(table, picture, _search(table, rgb(), luma))
    if found is None:
        raise NoPitchFound("the lines no longer fit this camera and pitch; calibrate again")
    camera, residual_px = found
    rise = camera.position_mm[2] / table.camera.position_mm[2]
    view, posts = (one and replace(one, mm=one.mm * rise) for one in (table.view_height, table.post_height))
    return replace(table, camera=camera, residual_px=residual_px, view_height=view, post_height=posts)


def _search(table: Table, rgb: Pixels, luma: Pixels) -> Camera:
    """A pitch looks the same turned half round, so its ends go to whichever way is nearer the old one."""
    guess = find_pitch(rgb, luma, None)
    grid = np.vstack([CORNERS * 0.8, CORNERS * 0.4])
    places = grid * (table.pitch.length_mm / 2, table.pitch.width_mm / 2)
    before = table.camera.to_pixels(places)
    pixels = min((guess.to_pixels(way * grid) for way in (1, -1)), key=lambda now: float(((now - before) ** 2).sum()))
    camera = table.camera
    for _ in range(8):
        camera = _step(
            camera, np.vstack([pixels, pixels]), np.vstack([places, places]), np.repeat(np.eye(2), len(grid), axis=0)
        )
    return camera


def _settle(table: Table, picture: Picture, camera: Camera) -> tuple[Camera, float] | None:
    lines = courses(table.pitch)
    if len({course.axis for course in lines}) < 2:
        return None
    for reach in REACHES_MM:
        stations = [course.stations(SPACING_MM) for course in lines]
        readings = [
            read_line(picture, camera, places, course.ahead, course.aside, course.line.width_mm, reach)
            for course, places in zip(lines, stations, strict=True)
        ]
        pixels = np.vstack([one.sighting.pixels for one in readings])
        pixels_mm = np.concatenate([one.pixels_mm for one in readings])
        counts = [len(one.pixels_mm) for one in readings]
        normals = np.repeat([course.aside for course in lines], counts, axis=0)
        if normals.sum(axis=0).min() < 8:
            return None
        for bar in reach * np.array([1, 0.4, 0.15, 0.08]):
            feet, misses = _misses(camera, lines, pixels, counts)
            camera = _step(camera, pixels, feet, normals / np.hypot(1, misses / bar)[:, None])
    misses = _misses(camera, lines, pixels, counts)[1]
    on = misses < np.maximum(max(ON_LINE_MM, 2 * table.place_sigma_mm), pixels_mm / 2)
    in_view = sum(
        course.aside * camera.shows(camera.to_pixels(at)).sum() for course, at in zip(lines, stations, strict=True)
    )
    if on.mean() < AGREEING or (normals[on].sum(axis=0) < LEAST_SHARE * in_view).any():
        return None
    return camera, float(np.sqrt(((misses / pixels_mm)[on] ** 2).mean()) * picture.pixel_px)


def _misses(camera: Camera, lines: list[Course], pixels: Floats, counts: list[int]) -> tuple[Floats, Floats]:
    places = camera.to_cloth(pixels)
    parts = np.split(places, np.cumsum(counts)[:-1])
    feet = np.vstack([course.feet(part) for course, part in zip(lines, parts, strict=True)])
    return feet, np.linalg.norm(places - feet, axis=1)


def _step(camera: Camera, pixels: Floats, places: Floats, normals: Floats) -> Camera:
    """One Gauss-Newton step of the pose, bringing what pixels show to places along weighted normals."""
    state = parameters_of(camera)
    seen, moves = place_jacobian(state, camera.size_px, pixels)
    slopes = np.einsum("inx,nx->ni", moves[:LOG_FOCAL], normals)
    change = np.linalg.lstsq(slopes, ((seen - places) * normals).sum(axis=1), rcond=None)[0]
    state[:LOG_FOCAL] -= change / max(1.0, np.abs(change[[0, 1, 2, 5]]).max() / 0.3)
    posed = camera_of(state, camera.size_px)
    return replace(camera, rotation=posed.rotation, position_mm=posed.position_mm)
