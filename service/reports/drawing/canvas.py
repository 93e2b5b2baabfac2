"""Part of a frame at a chosen size, to draw on in millimetres."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Camera, Floats
from calibration.table import Table
from service.reports.drawing import shapes
from service.settings import Colour
from vision.frame import Frame, Pixels

SURROUND_MM = 130.0  # shown beyond the goal lines, and half of it beyond the touchlines: the goals and parked spares

Box = tuple[int, int, int, int]  # left, top, right and bottom, in pixels; the last two are outside it


@dataclass(frozen=True)
class Canvas:
    rgb: Pixels
    camera: Camera
    box: Box

    @classmethod
    def of(cls, frame: Frame, camera: Camera, box: Box, size_px: tuple[int, int]) -> Canvas:
        return cls(crop_to_rgb(frame, box, size_px), camera, box)

    def project(self, path_mm: ArrayLike, height_mm: float = 0.0) -> Floats:
        start, stop = np.array(self.box[:2]), np.array(self.box[2:])
        scale = self.rgb.shape[1::-1] / (stop - start)
        return np.asarray((self.camera.to_pixels(path_mm, height_mm) - start + 0.5) * scale - 0.5)

    def mark(self, path_mm: Floats, height_mm: float, colour: Colour, dashes: int = 0) -> None:
        """Draw a path with a contrasting edge, so that it shows on any cloth."""
        path_px = self.project(path_mm, height_mm)
        shapes.stroke(self.rgb, path_px, shapes.contrasting(colour), 3, dashes)
        shapes.stroke(self.rgb, path_px, colour, 2, dashes)


def crop_to_rgb(frame: Frame, box: Box, size_px: tuple[int, int]) -> Pixels:
    """Return part of a frame in RGB, at `size_px`. Only the pixels that are shown are converted."""
    part = crop(frame, box)
    planes = [_resized(plane, size_px) for plane in (part.y, part.u, part.v)]
    return frame.to_rgb(np.asarray(cv2.merge(planes), np.uint8))


def crop(frame: Frame, box: Box) -> Frame:
    """Return part of a frame, sharing its memory. The box must be even, to keep chroma aligned with luma."""
    left, top, right, bottom = box
    across, down = frame.u.shape[1] / frame.y.shape[1], frame.u.shape[0] / frame.y.shape[0]
    part = np.s_[round(top * down) : round(bottom * down), round(left * across) : round(right * across)]
    return Frame(
        frame.t, frame.y[top:bottom, left:right], frame.u[part], frame.v[part], frame.full_range, frame.standard
    )


def bounding_box(places_px: Floats, size_px: tuple[int, int], aspect: float | None = None) -> Box:
    """Return an even box inside the picture that holds as much of the places as its aspect ratio allows."""
    whole = np.array(size_px) // 2 * 2
    start, stop = np.clip(places_px.min(axis=0), 0, whole), np.clip(places_px.max(axis=0), 0, whole)
    sides = np.maximum(stop - start, 16)
    if aspect:
        sides = np.array([aspect, 1]) * min(max(sides[0] / aspect, sides[1]), whole[0] / aspect, whole[1])
    sides = np.minimum(np.round(sides / 2) * 2, whole)
    left, top = (np.clip((start + stop - sides) / 2, 0, whole - sides) // 2 * 2).astype(int).tolist()
    return left, top, left + int(sides[0]), top + int(sides[1])


def table_box(table: Table, aspect: float | None = None) -> Box:
    reach = table.pitch.length_mm / 2 + SURROUND_MM, table.pitch.width_mm / 2 + SURROUND_MM / 2
    grid = np.stack(np.meshgrid(*(np.linspace(-half, half, 5) for half in reach)), axis=-1).reshape(-1, 2)
    return bounding_box(table.camera.to_pixels(grid), table.camera.size_px, aspect)


def box_near(table: Table, places_mm: ArrayLike, margin_mm: float, aspect: float) -> Box:
    """Return a box round the places, of that aspect ratio unless the picture is too narrow for it."""
    corners = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * margin_mm
    reach = np.asarray(places_mm, np.float64).reshape(-1, 1, 2) + corners
    reach_px, size_px = table.camera.to_pixels(reach.reshape(-1, 2)), table.camera.size_px
    boxes = np.array([bounding_box(reach_px, size_px, aspect), bounding_box(reach_px, size_px)])
    return bounding_box(boxes.reshape(-1, 2).astype(np.float64), size_px)


def scene_size(box: Box, usual_px: tuple[int, int]) -> tuple[int, int]:
    """Return the size at which to show a box from `box_near`: the usual one, or narrower for a taller box."""
    return usual_px if (size_px := fitted(box, usual_px))[0] > 0.97 * usual_px[0] else size_px


def fitted(box: Box, most_px: tuple[int, int]) -> tuple[int, int]:
    """Return the largest even size within `most_px` that has the box's shape."""
    width, height = box[2] - box[0], box[3] - box[1]
    scale = min(most_px[0] / width, most_px[1] / height)
    return max(round(width * scale / 2), 1) * 2, max(round(height * scale / 2), 1) * 2


def _resized(plane: Pixels, size_px: tuple[int, int]) -> Pixels:
    while plane.shape[1] >= 2 * size_px[0]:  # halving averages, and is far quicker than a general area filter
        plane = np.asarray(cv2.resize(plane, (plane.shape[1] // 2, max(plane.shape[0] // 2, 1))), np.uint8)
    return np.asarray(cv2.resize(plane, size_px), np.uint8)
