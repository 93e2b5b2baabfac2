"""Positions as JSON values, in the format of positions.jsonl."""

from __future__ import annotations

import json
from functools import lru_cache
from math import isfinite
from typing import TextIO

from rules.conditions.assessment import Assessment, DeferredAssessment
from rules.conditions.sight import ball_in_sight
from rules.values.judgement import Judgement
from rules.values.position import Ball, Figure, Outline
from service.storage.schemas import BallRecord, JudgementRecord, PieceRecord, PositionRecord, UnjudgedFigureRecord

MOVED_MM = 0.2  # less is within the noise of any camera
SETTLE_S = 0.25

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode  # `dumps` would make one for each call


class PositionLog:
    """Writes positions.jsonl.

    A line is written at once when a piece has moved, come, gone or come back into sight, or the ends or a verdict on
    the ball have changed. Other changes, such as a hand passing over resting figures, come in bursts. One that is
    superseded within a few frames is left out, but never for longer than a quarter of a second.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._written: DeferredAssessment | None = None
        self._written_fields, self._written_s = "", 0.0
        self._waiting: tuple[float, DeferredAssessment | None] | None = None

    def add(self, t: float, assessment: DeferredAssessment | None) -> None:
        """Take the newest position, which is None while there is no pitch."""
        if t - self._written_s >= SETTLE_S or (self._waiting and t - self._waiting[0] >= SETTLE_S / 4):
            self.flush()
        self._waiting = t, assessment
        if not (assessment and self._written) or _differs_in_place(self._written, assessment):
            self.flush()

    def flush(self) -> None:
        """Write the position that is waiting, unless its line would repeat the last one."""
        if self._waiting:
            (t, assessment), self._waiting = self._waiting, None
            fields = _position_fields(assessment.result) if assessment else '"ball":null,"figures":[]'
            if fields != self._written_fields:
                self._written_s, self._written, self._written_fields = t, assessment, fields
                self._file.write(f'{{"t":{round(float(t), 4)},{fields}}}\n')


def _differs_in_place(old: DeferredAssessment, new: DeferredAssessment) -> bool:
    before, now = old.position, new.position
    if old.ends != new.ends or len(before.figures) != len(now.figures):
        return True
    if before.ball and now.ball and _moved(before.ball.outline, now.ball.outline):
        return True
    same_ball = before.ball == now.ball and ball_in_sight(before) == ball_in_sight(now)
    if not same_ball and _ball_verdicts(old.result) != _ball_verdicts(new.result):
        return True
    pairs = zip(before.figures, now.figures, strict=True)
    return any(a.id != b.id or b.seen > a.seen or _moved(a.outline, b.outline) for a, b in pairs if a is not b)


def _ball_verdicts(assessment: Assessment) -> object:
    ball = assessment.position.ball
    return ball and (ball.seen, assessment.shootable.verdict, assessment.in_goal.verdict, assessment.out.verdict)


def _moved(old: Outline, new: Outline) -> bool:
    return max(abs(old.x - new.x), abs(old.y - new.y)) > MOVED_MM


def position_record(assessment: Assessment) -> PositionRecord:
    position, offside, distance = assessment.position, assessment.offside, assessment.distance
    return {
        "ball": _ball(position.ball, assessment) if position.ball else None,
        "figures": [
            {**_figure(figure), "offside": _judgement(offside[figure.id]), "distance": _judgement(distance[figure.id])}
            for figure in position.figures
        ],
        "home_end": assessment.ends.home.name.lower(),
        "ends_from": assessment.ends.source,
    }


def _position_fields(assessment: Assessment) -> str:
    """Return the JSON of `position_record`, less its braces. Most of it is as in the last line, and is not redone."""
    position, offside, distance, ends = assessment.position, assessment.offside, assessment.distance, assessment.ends
    ball = _encode(_ball(position.ball, assessment)) if position.ball else "null"
    figures = ",".join(
        f'{{{_figure_fields(figure)},"offside":{_judgement_json(offside[figure.id])},'
        f'"distance":{_judgement_json(distance[figure.id])}}}'
        for figure in position.figures
    )
    return f'"ball":{ball},"figures":[{figures}],"home_end":"{ends.home.name.lower()}","ends_from":"{ends.source}"'


@lru_cache(64)
def _figure_fields(figure: Figure) -> str:
    return _encode(_figure(figure))[1:-1]


@lru_cache(128)
def _judgement_json(judgement: Judgement) -> str:
    """Return the JSON of `_judgement`. A rolling ball changes twenty a frame, and the encoder is slow to start."""
    margin, sigma, doubt, limit = _mm(judgement.margin_mm), _mm(judgement.sigma_mm), judgement.doubt, judgement.limit
    numbers = f'"margin":{"null" if margin is None else margin},"sigma":{"null" if sigma is None else sigma}'
    why = f',"hidden":"{doubt!s}"' if doubt else f',"against":"{limit!s}"' if limit else ""
    return f'{{"verdict":"{judgement.verdict!s}",{numbers}{why}}}'


def _ball(ball: Ball, assessment: Assessment) -> BallRecord:
    return {
        **_piece(ball),
        "shootable": _judgement(assessment.shootable),
        "in_goal": _judgement(assessment.in_goal),
        "out": _judgement(assessment.out),
    }


@lru_cache(64)
def _figure(figure: Figure) -> UnjudgedFigureRecord:
    return {
        "id": int(figure.id),
        "team": figure.team,
        "role": figure.role,
        **_piece(figure),
        "lying": bool(figure.lying),
        "team_sure": bool(figure.team_sure),
        "parked": bool(figure.parked),
    }


def _piece(piece: Ball | Figure) -> PieceRecord:
    at = piece.outline
    return {"x": _mm(at.x), "y": _mm(at.y), "radius": _mm(at.radius), "sigma": _mm(at.sigma), "seen": bool(piece.seen)}


def _judgement(judgement: Judgement) -> JudgementRecord:
    record: JudgementRecord = {
        "verdict": judgement.verdict,
        "margin": _mm(judgement.margin_mm),
        "sigma": _mm(judgement.sigma_mm),
    }
    if judgement.doubt:
        record["hidden"] = judgement.doubt
    elif judgement.limit:
        record["against"] = judgement.limit
    return record


def _mm(length: float | None) -> float | None:
    """Round to a hundredth. Rounding to a whole number is several times as fast as rounding to decimals."""
    return round(length * 100) / 100 if length is not None and isfinite(length) else None
