"""Adds the paint that a camera has come to see to the map and to the pitch. Nothing that is already there moves."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Camera
from calibration.fit.goal_frames import measure_goals
from calibration.fit.line_tracing import trace_line
from calibration.fit.marking_search import REACHES_MM, find_marking, usual_paint
from calibration.fit.profiles import STATION_MM, LineProfiles, LumaImage
from calibration.fit.survey import lines_up, read_markings
from calibration.paint import PaintedPath, PaintMap
from calibration.plan import PLAN_LINES, ROUND, SHIFT_MODE, Plan, PlanLine
from calibration.search.ridges import Pixels
from calibration.table import Table
from rules.values.pitch import USUAL_GOAL, End, Pitch, Side

REACH_MM = 5.0  # from where the known stretch of a line, or its mirror image, puts it
LEAST_STATIONS = 4
NEW_LINE_SHARE = 0.5  # of its stations in view


def extend_map(table: Table, rgb: Pixels, luma: Pixels, pose_sigma_mm: float) -> Table:
    """Add newly visible paint to the map, or return the same table. `table.camera` must fit the picture."""
    camera, paint = table.camera, table.paint
    picture = LumaImage.of(luma, camera, camera.to_cloth(np.divide(camera.size_px, 2)))
    readings = read_markings(rgb, picture, camera, _plan(paint, {}), paint.line_mm, REACH_MM)
    known = [
        one for marking, one in readings.items() if marking in paint.traces and len(one.profiles) >= LEAST_STATIONS
    ]
    if not known:
        return table
    shifts = {
        marking: shift
        for marking in PLAN_LINES
        if marking not in paint.traces and marking.size in REACHES_MM
        if (shift := find_marking(picture, camera, dict(paint.sizes), marking, paint.line_mm, usual_paint(known)))
        is not None
    }
    if shifts:
        readings = read_markings(rgb, picture, camera, _plan(paint, shifts), paint.line_mm, REACH_MM)
    added = {s: trace for s, one in readings.items() if (trace := _new_stretch(s, one, camera, paint, pose_sigma_mm))}
    if not added:
        return table
    seen = {marking.size for marking in paint.traces if marking.sign}
    first_seen = {
        s.size: abs(float(np.median(one.across))) for s, one in added.items() if s.sign and s.size not in seen
    }
    traces = {s: paint.traces[s].joined(one) if s in paint.traces else one for s, one in added.items()}
    paint = replace(paint, sizes={**paint.sizes, **first_seen}, traces={**paint.traces, **traces})
    pitch = table.pitch
    for marking in (marking for marking in added if marking.main):
        pitch = _with_line(pitch, marking, paint)
    if "touch" in first_seen:
        pitch = replace(pitch, width_mm=2 * first_seen["touch"] + paint.line_mm)
    if "goal" in first_seen:
        pitch = replace(pitch, length_mm=2 * first_seen["goal"] + paint.line_mm)
    ends = {End(marking.sign) for marking in added if marking.size == "goal" and marking.sign} - pitch.goals.keys()
    lines = {end: pitch.goal_lines[end] for end in ends if _shows_goal(camera, end * pitch.length_mm / 2)}
    if goals := measure_goals(rgb, picture, camera, lines, table.height_sigma):
        pitch = replace(pitch, goals={**pitch.goals, **goals})
    return replace(table, paint=paint, pitch=pitch)


def _shows_goal(camera: Camera, x: float) -> bool:
    behind, half = x + np.sign(x) * USUAL_GOAL.depth_mm, USUAL_GOAL.width_mm / 2
    return all(camera.sees(at, y, z) for at in (x, behind) for y in (-half, half) for z in (0, USUAL_GOAL.height_mm))


def _plan(paint: PaintMap, shifts: dict[PlanLine, float]) -> Plan:
    """Return a plan of the markings that are known or were just found, each shifted to where it was seen."""
    plan = Plan.nominal(dict(paint.sizes), [*paint.traces, *shifts])
    for marking, modes in plan.deviations.items():
        if marking in shifts and marking.axis != ROUND:
            modes[SHIFT_MODE] = shifts[marking]
        elif marking in shifts:  # a round marking has no mode that widens it
            plan.sizes[marking.size] += shifts[marking]
        elif marking.axis != ROUND:
            modes[SHIFT_MODE] = np.median(paint.traces[marking].across) - marking.sign * plan.sizes[marking.size]
    return plan


def _new_stretch(
    marking: PlanLine, readings: LineProfiles, camera: Camera, paint: PaintMap, sigma_mm: float
) -> PaintedPath | None:
    along, across = marking.split(camera.to_cloth(readings.line_points.pixels), dict(paint.sizes))
    if len(along) < max(LEAST_STATIONS, NEW_LINE_SHARE * readings.in_view * (marking not in paint.traces)):
        return None
    known = paint.traces[marking].along if marking in paint.traces else np.array([np.inf])
    new = np.abs(along[:, None] - known).min(axis=1) > 0.6 * STATION_MM
    new &= np.abs(across - np.polynomial.Polynomial.fit(along, across, 2)(along)) < 0.5 + readings.pixels_mm
    if new.sum() < LEAST_STATIONS or not lines_up(across, readings):
        return None
    return PaintedPath(along[new], across[new], np.hypot(readings.line_points.sigmas_mm[new], sigma_mm))


def _with_line(pitch: Pitch, marking: PlanLine, paint: PaintMap) -> Pitch:
    trace, span = paint.traces[marking], marking.span(dict(paint.sizes))
    line = trace_line(trace.along, trace.across, trace.sigmas, span, paint.line_mm, paint.edge_sigma_mm)
    if marking.size == "touch":
        return replace(pitch, touchlines={**pitch.touchlines, Side(marking.sign): line})
    if marking.size == "shooting":
        return replace(pitch, shooting_lines={**pitch.shooting_lines, End(marking.sign): line})
    if marking.sign:
        return replace(pitch, goal_lines={**pitch.goal_lines, End(marking.sign): line})
    return replace(pitch, centre_line=line)
