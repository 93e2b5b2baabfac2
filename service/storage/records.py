"""Turns calls, pitches and calibrations into the JSON of schemas.py."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict
from operator import methodcaller
from typing import TYPE_CHECKING

from rules.values.calls import Call
from rules.values.judgement import Verdict
from rules.values.pitch import End, Goal, Line, Pitch, Side
from service.storage.schemas import CallRecord, LineRecord, PitchRecord, TableRecord
from service.wording.calls import call_text

if TYPE_CHECKING:
    from calibration.table import Table

FORMAT = 1  # of all the files in a results folder


def call_record(call: Call, decided: float) -> CallRecord:
    return {
        "t": round(float(min(call.t, decided)), 4),  # a rolling shutter can time a row just after its frame
        "decided": round(float(decided), 4),
        "kind": call.kind,
        "verdict": Verdict.CLOSE if call.query else Verdict.YES,
        "team": call.team,
        "restart": call.restart,
        "taker": call.taker,
        "sanction": call.sanction,
        "figure": None if call.figure is None else int(call.figure),
        "x": rounded_mm(call.place.x),
        "y": rounded_mm(call.place.y),
        "query": call.query,
        "rule": call.rule,
        "text": call_text(call),
    }


def compact(record: Mapping[str, object]) -> str:
    """Return JSON with no spaces. NumPy's scalars become Python's, and NaN is refused, since no page can read it."""
    return json.dumps(record, separators=(",", ":"), allow_nan=False, default=methodcaller("item"))


def pitch_record(pitch: Pitch) -> PitchRecord:
    return {
        "length": rounded_mm(pitch.length_mm),
        "width": rounded_mm(pitch.width_mm),
        "scale_sigma": round(float(pitch.scale_sigma), 5),
        "goal_lines": {_name(end): _line(pitch.goal_lines.get(end)) for end in End},
        "shooting_lines": {_name(end): _line(pitch.shooting_lines.get(end)) for end in End},
        "touchlines": {_name(side): _line(pitch.touchlines.get(side)) for side in Side},
        "centre_line": _line(pitch.centre_line),
        "markings": {
            name.removesuffix("_mm"): size and rounded_mm(size) for name, size in asdict(pitch.markings).items()
        },
        "goals": {_name(end): _goal(pitch.goals.get(end)) for end in End},
    }


def table_record(table: Table, warnings: list[str]) -> TableRecord:
    camera = table.camera
    return {
        "format": FORMAT,
        "corners_px": table.corners_px.round(2).tolist(),
        "camera": {
            "size_px": [int(side) for side in camera.size_px],
            "focal_px": float(camera.focal_px),
            "centre_px": [*map(float, camera.centre_px)],
            "rotation": [*map(float, camera.rotation)],
            "position": [*map(float, camera.position_mm)],
            "distortion": [*map(float, camera.distortion)],
            "stretch": [*map(float, camera.stretch)],
        },
        "pitch": pitch_record(table.pitch),
        "fit": {
            "residual_px": round(float(table.residual_px), 3),
            "place_sigma": rounded_mm(table.place_sigma_mm),
            "height_sigma": round(float(table.height_sigma), 4),
            "height_from": table.height_from,
            "size_from": table.size_from,
            "partial": table.partial,
        },
        "warnings": warnings,
    }


def _line(line: Line | None) -> LineRecord | None:
    if line is None:
        return None
    return {
        "width": rounded_mm(line.width_mm),
        "stations": [*map(rounded_mm, line.stations_mm)],
        "middles": [*map(rounded_mm, line.middles_mm)],
        "sigmas": [*map(rounded_mm, line.sigmas_mm)],
    }


def _goal(goal: Goal | None) -> dict[str, float] | None:
    return {name.removesuffix("_mm"): rounded_mm(size) for name, size in asdict(goal).items()} if goal else None


def _name(place: End | Side) -> str:
    return place.name.lower()


def rounded_mm(length: float) -> float:
    return round(float(length), 2) + 0.0  # the sum turns -0.0 into 0.0
