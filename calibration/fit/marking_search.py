"""Looks for a marking whose size is not yet known, through a camera that is."""

from __future__ import annotations

import numpy as np

from calibration.camera import Camera
from calibration.fit.profiles import LineProfiles, LumaImage, read_marking
from calibration.plan import Plan, PlanLine

# How far from its usual place each marking may lie. None of them reaches to where the next one is.
REACHES_MM = {
    "goal": 30,
    "touch": 70,
    "shooting": 25,
    "area_x": 45,
    "area_y": 55,
    "box_x": 22,
    "box_y": 35,
    "circle": 35,
}
IN_LINE_MM = 1.5
SLANTS = np.linspace(-0.02, 0.02, 5)
LEAST_STATIONS = 5
LEAST_SHARE = 0.5  # of the stations that are in view
LIKE_PAINT = 2.0  # the most by which its brightness times its breadth may differ from the known lines'


def find_marking(
    picture: LumaImage, camera: Camera, sizes: dict[str, float], marking: PlanLine, line_mm: float, paint: float
) -> float | None:
    """Return how far the marking lies from where `sizes` put it, if it shows. `paint` is the known lines' strength."""
    readings = read_marking(picture, camera, Plan.nominal(sizes, [marking]), marking, line_mm, REACHES_MM[marking.size])
    if len(readings.profiles) < LEAST_STATIONS:
        return None
    along, across = marking.split(camera.to_cloth(readings.line_points.pixels), sizes)
    levelled = across - SLANTS[:, None] * (along - np.median(along))
    together = np.abs(levelled[:, :, None] - levelled[:, None]) < np.maximum(IN_LINE_MM, readings.pixels_mm)
    in_line = together.reshape(-1, len(along))[together.sum(axis=2).argmax()]
    if in_line.sum() < max(LEAST_STATIONS, LEAST_SHARE * readings.in_view):
        return None
    if not 1 / LIKE_PAINT < readings.only(in_line).paint / paint < LIKE_PAINT:
        return None
    return float(np.median(across[in_line]) - marking.sign * sizes[marking.size])


def usual_paint(readings: list[LineProfiles]) -> float:
    return float(np.median([one.paint for one in readings]))
