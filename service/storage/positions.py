"""Positions as JSON values, in the format of positions.jsonl."""

from __future__ import annotations

from math import isfinite

from rules.conditions.assessment import Assessment
from rules.values.judgement import Judgement
from rules.values.position import Ball, Figure
from service.storage.records import rounded_mm
from service.storage.schemas import BallRecord, JudgementRecord, PieceRecord, PositionRecord


def position_record(assessment: Assessment) -> PositionRecord:
    position = assessment.position
    return {
        "ball": _ball(position.ball, assessment) if position.ball else None,
        "figures": [
            {
                "id": figure.id,
                "team": figure.team,
                "role": figure.role,
                **_piece(figure),
                "lying": bool(figure.lying),
                "team_sure": bool(figure.team_sure),
                "parked": bool(figure.parked),
                "offside": _judgement(assessment.offside[figure.id]),
                "distance": _judgement(assessment.distance[figure.id]),
            }
            for figure in position.figures
        ],
        "home_end": assessment.ends.home.name.lower(),
        "ends_from": assessment.ends.source,
    }


def _ball(ball: Ball, assessment: Assessment) -> BallRecord:
    return {
        **_piece(ball),
        "shootable": _judgement(assessment.shootable),
        "in_goal": _judgement(assessment.in_goal),
        "out": _judgement(assessment.out),
    }


def _piece(piece: Ball | Figure) -> PieceRecord:
    at = piece.outline
    return {"x": _mm(at.x), "y": _mm(at.y), "radius": _mm(at.radius), "sigma": _mm(at.sigma), "seen": bool(piece.seen)}


def _judgement(judgement: Judgement) -> JudgementRecord:
    record = JudgementRecord(verdict=judgement.verdict, margin=_mm(judgement.margin_mm), sigma=_mm(judgement.sigma_mm))
    if judgement.doubt:
        record["hidden"] = judgement.doubt
    elif judgement.limit:
        record["against"] = judgement.limit
    return record


def _mm(length: float | None) -> float | None:
    return rounded_mm(length) if length is not None and isfinite(length) else None
