"""Corrects a table whose size was only assumed."""

from __future__ import annotations

from dataclasses import astuple, replace

import numpy as np

from calibration.fit.calibrate import spread_over
from calibration.fit.height import at_height, weigh
from calibration.fit.warnings import remarks
from calibration.table import Height, Hints, Table
from rules.values.pitch import Line, Markings, Pitch


def rescale(table: Table, factor: float, scale_sigma: float, hints: Hints) -> Table:
    """Every length on the cloth is really `factor` times what the table says, to within `scale_sigma`."""
    if not (0 < factor < np.inf and 0 <= scale_sigma < np.inf):
        raise ValueError(f"cannot scale a table by {factor} with a sigma of {scale_sigma}")
    pitch = _scaled_pitch(table.pitch, factor, scale_sigma)
    x, y, z = (factor * value for value in table.camera.position_mm)
    camera = replace(table.camera, position_mm=(x, y, z))
    view = table.view_height or Height(table.camera.position_mm[2], table.height_sigma, table.height_from)
    view = replace(view, mm=view.mm * factor)
    height = weigh(view, table.post_height, hints, scale_sigma)
    places = spread_over(pitch.length_mm, pitch.width_mm)
    shown = places[camera.shows(camera.to_pixels(places))]
    moved = at_height(camera, shown, height.mm)
    drift = float(np.sqrt(((moved.to_cloth(camera.to_pixels(shown)) - shown) ** 2).mean()))
    scaled = replace(
        table,
        camera=moved,
        pitch=pitch,
        place_sigma_mm=float(np.hypot(table.place_sigma_mm * factor, drift)),
        height_sigma=height.sigma,
        height_from=height.source,
        size_from="ball",
        view_height=view,
    )
    return replace(scaled, warnings=remarks(scaled, hints))


def _scaled_pitch(pitch: Pitch, factor: float, scale_sigma: float) -> Pitch:
    def scaled(line: Line) -> Line:
        rows = (line.stations_mm, line.middles_mm, line.sigmas_mm)
        stations, middles, sigmas = (tuple(value * factor for value in row) for row in rows)
        return Line(stations, middles, sigmas, line.width_mm * factor)

    return Pitch(
        pitch.length_mm * factor,
        pitch.width_mm * factor,
        goal_lines={end: scaled(line) for end, line in pitch.goal_lines.items()},
        shooting_lines={end: scaled(line) for end, line in pitch.shooting_lines.items()},
        touchlines={side: scaled(line) for side, line in pitch.touchlines.items()},
        centre_line=scaled(pitch.centre_line) if pitch.centre_line else None,
        markings=Markings(*(None if size is None else size * factor for size in astuple(pitch.markings))),
        scale_sigma=scale_sigma,
    )
