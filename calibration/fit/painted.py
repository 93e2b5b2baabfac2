"""Turns a survey's measurements into a `Pitch` and a map of the paint."""

from __future__ import annotations

import numpy as np

from calibration.fit.line_tracing import trace_line
from calibration.fit.line_width import measure_width
from calibration.fit.survey import Survey
from calibration.paint import PaintedPath, PaintMap
from calibration.plan import PlanLine
from rules.values.pitch import End, Line, Markings, Pitch, Side

EDGE_FLOOR_MM = 0.05  # paint has no sharper edge than this on cloth
OWN_WIDTH_SIGMAS = 3.0  # a line has a width of its own when it differs from the rest by this much
SPOT_RING_MM = 8.0  # clear of a spot, but inside a base
SPOTS_AGREE_MM = 2.5


def painted_pitch(survey: Survey, length_mm: float, width_mm: float, scale_sigma: float) -> Pitch:
    lines = {marking: _line(survey, marking) for marking in survey.readings if marking.main}

    def of(size: str) -> dict[int, Line]:
        return {marking.sign: line for marking, line in lines.items() if marking.size == size}

    return Pitch(
        length_mm,
        width_mm,
        goal_lines={End(sign): line for sign, line in of("goal").items() if sign},
        shooting_lines={End(sign): line for sign, line in of("shooting").items()},
        touchlines={Side(sign): line for sign, line in of("touch").items()},
        centre_line=of("goal").get(0),
        markings=_markings(survey),
        scale_sigma=scale_sigma,
    )


def paint_map(survey: Survey) -> PaintMap:
    camera, sizes = survey.fit.camera, survey.fit.plan.sizes
    traces = {
        marking: PaintedPath(*marking.split(camera.to_cloth(one.line_points.pixels), sizes), one.line_points.sigmas_mm)
        for marking, one in survey.readings.items()
    }
    return PaintMap(sizes, traces, survey.line_mm, float(np.hypot(survey.line_sigma_mm / 2, EDGE_FLOOR_MM)))


def residual_px(survey: Survey) -> float:
    """Return the RMS residual of the line points, without the worst 5%, which lie on figures and not on paint."""
    camera, plan = survey.fit.camera, survey.fit.plan
    residuals = []
    for marking, one in survey.readings.items():
        along, across = marking.split(camera.to_cloth(one.line_points.pixels), plan.sizes)
        residuals.append((across - plan.across(marking, along)) / one.pixels_mm * survey.picture.pixel_px)
    if not residuals:
        return 0.0
    squares = np.sort(np.concatenate(residuals) ** 2)
    return float(np.sqrt(squares[: round(0.95 * len(squares))].mean()))


def _line(survey: Survey, marking: PlanLine) -> Line:
    readings, sizes = survey.readings[marking], survey.fit.plan.sizes
    width, sigma = measure_width([readings])
    if abs(width - survey.line_mm) < OWN_WIDTH_SIGMAS * np.hypot(sigma, survey.line_sigma_mm):
        width, sigma = survey.line_mm, float(np.hypot(survey.line_sigma_mm, (width - survey.line_mm) / 2))
    along, across = marking.split(survey.fit.camera.to_cloth(readings.line_points.pixels), sizes)
    edge_sigma = float(np.hypot(sigma / 2, EDGE_FLOOR_MM))
    return trace_line(along, across, readings.line_points.sigmas_mm, marking.span(sizes), width, edge_sigma)


def _markings(survey: Survey) -> Markings:
    sizes, line = survey.fit.plan.sizes, survey.line_mm
    seen = {marking.size for marking in survey.readings}
    spot = sizes["spot"] if "arc" in seen else _penalty_spot(survey) if "area_x" in seen else None
    if not any(marking.size == "goal" and marking.sign for marking in survey.readings) and survey.partial:
        seen, spot = seen - {"area_x", "box_x"}, None  # depths are measured from a goal line
    return Markings(
        centre_circle_radius_mm=sizes["circle"] + line / 2 if "circle" in seen else None,
        penalty_area_depth_mm=sizes["goal"] - sizes["area_x"] + line if "area_x" in seen else None,
        penalty_area_width_mm=2 * sizes["area_y"] + line if "area_y" in seen else None,
        goal_area_depth_mm=sizes["goal"] - sizes["box_x"] + line if "box_x" in seen else None,
        goal_area_width_mm=2 * sizes["box_y"] + line if "box_y" in seen else None,
        penalty_spot_mm=None if spot is None else sizes["goal"] + line / 2 - spot,
    )


def _penalty_spot(survey: Survey) -> float | None:
    """Find the spots' distance from the centre. Both must match, since a speck or a figure can pass for one."""
    sizes = survey.fit.plan.sizes
    xs = np.arange(sizes["area_x"] + 10, sizes["goal"] - 40, 0.5)
    if len(xs) < 20:
        return None
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    found = []
    for end in (-1, 1):
        if not survey.fit.camera.shows(survey.fit.camera.to_pixels((end * xs.mean(), 0.0))):
            return None
        places = np.stack(np.broadcast_arrays(end * xs[:, None], np.array([-1.5, 0, 1.5])), axis=-1)[:, :, None]
        middle, around = (
            survey.picture.at(survey.fit.camera.to_pixels(places + r * ring)) for r in (1.0, SPOT_RING_MM)
        )
        stands_out = (middle.mean(axis=2) - around.max(axis=2) - np.ptp(around, axis=2) / 2).max(axis=1)
        if stands_out.max() < 2:
            return None
        found.append(float(np.median(xs[stands_out > 0.7 * stands_out.max()])))
    return sum(found) / 2 if abs(found[0] - found[1]) < SPOTS_AGREE_MM else None
