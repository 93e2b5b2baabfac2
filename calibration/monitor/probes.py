"""Chooses points of the mapped paint at which to look for it in a picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from calibration.paint import PaintMap

THINNEST_PX = 0.6  # a line that is thinner than this in the picture is too faint to follow


@dataclass(frozen=True)
class Probes:
    places: Floats
    pixels: Floats
    normals_px: Floats  # unit vectors across the line in the picture
    widths_px: Floats
    lengthwise: np.typing.NDArray[np.bool_]  # the line runs more along the pitch than across it


def choose_probes(paint: PaintMap, camera: Camera, most: int) -> Probes:
    """Spread probes over the paint in view. Lengthwise lines get half, as they alone fix one direction."""
    shown = camera.shows(camera.to_pixels(paint.places))
    lengthwise = np.abs(paint.normals[:, 1]) > np.abs(paint.normals[:, 0])
    families = (np.flatnonzero(shown & (lengthwise == way)) for way in (False, True))
    chosen = np.concatenate([family[:: -(-2 * len(family) // most) or 1] for family in families])
    places, normals = paint.places[chosen], paint.normals[chosen]
    pixels, aside, ahead = camera.to_pixels([places, places + normals, places + normals[:, ::-1] * (-1, 1)])
    across = (ahead - pixels)[:, ::-1] * (-1, 1)
    across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-9
    widths = np.abs(((aside - pixels) * across).sum(axis=1)) * paint.line_mm
    kept = widths > THINNEST_PX
    return Probes(places[kept], pixels[kept], across[kept], widths[kept], lengthwise[chosen][kept])
