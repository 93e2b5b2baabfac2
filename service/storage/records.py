"""Tables and verdicts as JSON values, in the format that docs/commands.md describes."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rules.conditions.assessment import Assessment
from rules.values.judgement import Judgement
from rules.values.pitch import End, Line, Pitch, Side
from rules.values.position import Outline

if TYPE_CHECKING:
    from calibration.table import Table

Record = dict[str, Any]

FORMAT = 1  # of all the files in a results folder


def position_record(assessment: Assessment) -> Record:
    position, ball = assessment.position, assessment.position.ball
    return {
        "t": round(float(position.t), 4),
        "ball": ball
        and {
            **_outline(ball.outline),
            "seen": bool(ball.seen),
            "shootable": _judgement(assessment.shootable),
            "in_goal": _judgement(assessment.in_goal),
            "out": _judgement(assessment.out),
        },
        "figures": [
            {
                "id": int(figure.id),
                "team": figure.team,
                "role": figure.role,
                **_outline(figure.outline),
                "lying": bool(figure.lying),
                "seen": bool(figure.seen),
                "team_sure": bool(figure.team_sure),
                "parked": bool(figure.parked),
                "offside": _judgement(assessment.offside[figure.id]),
                "distance": _judgement(assessment.distance[figure.id]),
            }
            for figure in position.figures
        ],
        "home_end": _name(assessment.ends.home),
        "ends_from": assessment.ends.source,
    }


def pitch_record(pitch: Pitch) -> Record:
    return {
        "length": _mm(pitch.length_mm),
        "width": _mm(pitch.width_mm),
        "scale_sigma": round(float(pitch.scale_sigma), 5),
        "goal_lines": {_name(end): _line(pitch.goal_lines.get(end)) for end in End},
        "shooting_lines": {_name(end): _line(pitch.shooting_lines.get(end)) for end in End},
        "touchlines": {_name(side): _line(pitch.touchlines.get(side)) for side in Side},
        "centre_line": _line(pitch.centre_line),
        "markings": {name.removesuffix("_mm"): _mm(size) for name, size in asdict(pitch.markings).items()},
    }


def table_record(table: Table, warnings: list[str]) -> Record:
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
        },
        "pitch": pitch_record(table.pitch),
        "fit": {
            "residual_px": round(float(table.residual_px), 3),
            "place_sigma": _mm(table.place_sigma_mm),
            "height_sigma": round(float(table.height_sigma), 4),
            "height_from": table.height_from,
            "size_from": table.size_from,
        },
        "warnings": warnings,
    }


def _judgement(judgement: Judgement) -> Record:
    record = {"verdict": judgement.verdict, "margin": _mm(judgement.margin_mm), "sigma": _mm(judgement.sigma_mm)}
    if judgement.doubt:
        return record | {"hidden": judgement.doubt}
    return record | {"against": judgement.limit} if judgement.limit else record


def _outline(outline: Outline) -> Record:
    return {"x": _mm(outline.x), "y": _mm(outline.y), "radius": _mm(outline.radius), "sigma": _mm(outline.sigma)}


def _line(line: Line | None) -> Record | None:
    if line is None:
        return None
    return {
        "width": _mm(line.width_mm),
        "stations": [*map(_mm, line.stations_mm)],
        "middles": [*map(_mm, line.middles_mm)],
        "sigmas": [*map(_mm, line.sigmas_mm)],
    }


def _name(place: End | Side) -> str:
    return place.name.lower()


def _mm(length: float | None) -> float | None:
    return None if length is None else round(float(length), 2) + 0.0  # the sum turns -0.0 into 0.0
