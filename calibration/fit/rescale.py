"""Corrects a table whose size was only assumed or roughly known."""

from __future__ import annotations

from dataclasses import astuple, replace

import numpy as np

from calibration.fit.goal_frames import posts_were_measured
from calibration.fit.height import at_height, fuse_heights
from calibration.fit.precision import places_in_view
from calibration.fit.warnings import with_warnings
from calibration.table import HeightEstimate, Hints, Table
from rules.values.pitch import USUAL_GOAL, Goal, Line, Markings, Pitch


def rescale(table: Table, factor: float, scale_sigma: float, hints: Hints) -> Table:
    """Multiply every length on the cloth by `factor`, which is known to within `scale_sigma`."""
    if not (0 < factor < np.inf and 0 <= scale_sigma < np.inf):
        raise ValueError(f"cannot scale a table by {factor} with a sigma of {scale_sigma}")
    pitch = _scaled_pitch(table.pitch, factor, float(np.hypot(scale_sigma, table.shape_sigma)))
    x, y, z = (factor * value for value in table.camera.position_mm)
    camera = replace(table.camera, position_mm=(x, y, z))
    view = table.view_height or HeightEstimate(table.camera.height_mm, table.height_sigma, table.height_from)
    view = replace(view, mm=view.mm * factor)
    height = fuse_heights(view, table.post_height, hints, scale_sigma)
    shown = places_in_view(camera, pitch.length_mm, pitch.width_mm)
    moved = at_height(camera, shown, height.mm)
    drift = float(np.sqrt(((moved.to_cloth(camera.to_pixels(shown)) - shown) ** 2).mean()))
    scaled = replace(
        table,
        camera=moved,
        pitch=pitch,
        place_sigma_mm=float(np.hypot(table.place_sigma_mm * factor, drift)),
        height_sigma=height.sigma,
        height_from=height.source,
        size_from="given" if table.size_from == "given" else "ball",
        view_height=view,
        paint=table.paint.scaled(factor),
    )
    return with_warnings(scaled, hints)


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
        goals={end: _scaled_goal(goal, factor) for end, goal in pitch.goals.items()},
    )


def _scaled_goal(goal: Goal, factor: float) -> Goal:
    """Scale what was measured of a goal, and leave what was assumed."""
    if posts_were_measured(goal):
        goal = replace(goal, middle_mm=goal.middle_mm * factor, width_mm=goal.width_mm * factor)
    if goal.depth_sigma_mm != USUAL_GOAL.depth_sigma_mm:
        goal = replace(goal, depth_mm=goal.depth_mm * factor, depth_sigma_mm=goal.depth_sigma_mm * factor)
    return goal
