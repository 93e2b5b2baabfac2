"""Works out how well a fit to part of a pitch fixes places, lengths and the camera's height."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.least_squares import CameraFit

PIECE_HEIGHT_MM = 9.0  # between a base's rim and a ball's centre
COARSEST_PX_PER_MM = 0.35
SURROUND_MM = 40.0


@dataclass(frozen=True)
class Precision:
    """Standard uncertainties. Where the centre spot lies does not count, as no verdict depends on it."""

    scale: float  # relative, of all lengths alike
    shape: float  # relative, of lengths in one direction against that scale
    place_mm: float  # what is left, with the uncertainty of where the camera stands, its height apart
    height: float  # relative, against that scale


def places_in_view(camera: Camera, length_mm: float, width_mm: float) -> Floats:
    """Return places on the pitch, spread over the picture, that it shows finely enough. There may be none."""
    pixels = np.dstack(np.meshgrid(*[np.linspace(0.03, 0.97, 13)] * 2)).reshape(-1, 2) * camera.size_px
    places = camera.to_cloth(pixels)
    places = places[(np.abs(places) < np.array([length_mm, width_mm]) / 2 + SURROUND_MM).all(axis=1)]
    fineness = camera.px_per_mm(places)
    return np.asarray(places[fineness >= min(COARSEST_PX_PER_MM, fineness.max(initial=0) / 2)])


def precision(fit: CameraFit, places: Floats) -> Precision:
    errors = fit.place_errors_mm(places)
    by_height = PIECE_HEIGHT_MM * fit.camera.parallax(places) * fit.log_height_errors()[:, None, None]
    lean = fit.place_errors_mm(places, PIECE_HEIGHT_MM) - errors - by_height
    offsets = places - places.mean(axis=0)
    errors -= errors.mean(axis=1, keepdims=True)
    stretches = (errors * offsets).sum(axis=1) / ((offsets**2).sum(axis=0) + 1e-9)  # along x and along y
    rest = errors - stretches[:, None] * offsets
    scales = stretches.mean(axis=1)
    return Precision(
        float(np.linalg.norm(scales)),
        float(np.linalg.norm(stretches[:, 0] - scales)),
        float(np.sqrt((rest**2 + lean**2).sum(axis=0).mean())),
        float(np.linalg.norm(fit.log_height_errors() - scales)),
    )
