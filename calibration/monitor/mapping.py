"""Adds the paint that a camera has come to see to the map and to the pitch. Nothing that is already there moves."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Camera
from calibration.fit.discovery import REACHES_MM, discover, usual_paint
from calibration.fit.line_tracing import trace_line
from calibration.fit.profiles import STATION_MM, LineProfiles, LumaImage
from calibration.fit.survey import lines_up, read_strokes
from calibration.paint import PaintedPath, PaintMap
from calibration.plan import ROUND, STROKES, Plan, PlanLine
from calibration.search.ridges import Pixels
from calibration.table import Table
from rules.values.pitch import End, Pitch, Side

REACH_MM = 5.0  # from where the known stretch of a line, or its fellow, puts it
LEAST_STATIONS = 4
NEW_LINE_SHARE = 0.5  # of its stations in view


def extend_map(table: Table, rgb: Pixels, luma: Pixels, pose_sigma_mm: float) -> Table:
    """`table.camera` must fit the picture. Returns the same table if there is nothing to add."""
    camera, paint = table.camera, table.paint
    picture = LumaImage.of(luma, camera, camera.to_cloth(np.divide(camera.size_px, 2)))
    readings = read_strokes(rgb, picture, camera, _plan(paint, {}), paint.line_mm, REACH_MM)
    known = [one for stroke, one in readings.items() if stroke in paint.traces and len(one.profiles) >= LEAST_STATIONS]
    if not known:
        return table
    shifts = {
        stroke: shift
        for stroke in STROKES
        if stroke not in paint.traces and stroke.size in REACHES_MM
        if (shift := discover(picture, camera, dict(paint.sizes), stroke, paint.line_mm, usual_paint(known)))
        is not None
    }
    if shifts:
        readings = read_strokes(rgb, picture, camera, _plan(paint, shifts), paint.line_mm, REACH_MM)
    added = {s: trace for s, one in readings.items() if (trace := _new_stretch(s, one, camera, paint, pose_sigma_mm))}
    if not added:
        return table
    seen = {stroke.size for stroke in paint.traces if stroke.sign}
    first_seen = {
        s.size: abs(float(np.median(one.across))) for s, one in added.items() if s.sign and s.size not in seen
    }
    traces = {s: paint.traces[s].joined(one) if s in paint.traces else one for s, one in added.items()}
    paint = replace(paint, sizes={**paint.sizes, **first_seen}, traces={**paint.traces, **traces})
    pitch = table.pitch
    for stroke in (stroke for stroke in added if stroke.main):
        pitch = _with_line(pitch, stroke, paint)
    if "touch" in first_seen:
        pitch = replace(pitch, width_mm=2 * first_seen["touch"] + paint.line_mm)
    if "goal" in first_seen:
        pitch = replace(pitch, length_mm=2 * first_seen["goal"] + paint.line_mm)
    return replace(table, paint=paint, pitch=pitch)


def _plan(paint: PaintMap, shifts: dict[PlanLine, float]) -> Plan:
    """The strokes that are known or were just found, each level with where it was seen."""
    plan = Plan.true_to(dict(paint.sizes), [*paint.traces, *shifts])
    for stroke, modes in plan.departures.items():
        if stroke in shifts and stroke.axis != ROUND:
            modes[0] = shifts[stroke]
        elif stroke in shifts:  # a round stroke has no mode that widens it
            plan.sizes[stroke.size] += shifts[stroke]
        elif stroke.axis != ROUND:
            modes[0] = np.median(paint.traces[stroke].across) - stroke.sign * plan.sizes[stroke.size]
    return plan


def _new_stretch(
    stroke: PlanLine, readings: LineProfiles, camera: Camera, paint: PaintMap, sigma_mm: float
) -> PaintedPath | None:
    along, across = stroke.split(camera.to_cloth(readings.sighting.pixels), dict(paint.sizes))
    if len(along) < max(LEAST_STATIONS, NEW_LINE_SHARE * readings.in_view * (stroke not in paint.traces)):
        return None
    known = paint.traces[stroke].along if stroke in paint.traces else np.array([np.inf])
    new = np.abs(along[:, None] - known).min(axis=1) > 0.6 * STATION_MM
    new &= np.abs(across - np.polynomial.Polynomial.fit(along, across, 2)(along)) < 0.5 + readings.pixels_mm
    if new.sum() < LEAST_STATIONS or not lines_up(across, readings):
        return None
    return PaintedPath(along[new], across[new], np.hypot(readings.sighting.sigmas_mm[new], sigma_mm))


def _with_line(pitch: Pitch, stroke: PlanLine, paint: PaintMap) -> Pitch:
    trace, span = paint.traces[stroke], stroke.span(dict(paint.sizes))
    line = trace_line(trace.along, trace.across, trace.sigmas, span, paint.line_mm, paint.edge_sigma_mm)
    if stroke.size == "touch":
        return replace(pitch, touchlines={**pitch.touchlines, Side(stroke.sign): line})
    if stroke.size == "shooting":
        return replace(pitch, shooting_lines={**pitch.shooting_lines, End(stroke.sign): line})
    if stroke.sign:
        return replace(pitch, goal_lines={**pitch.goal_lines, End(stroke.sign): line})
    return replace(pitch, centre_line=line)
