"""Positions as JSON values, in the format of positions.jsonl."""

from __future__ import annotations

from math import isfinite
from typing import TextIO

from rules.conditions.assessment import Assessment
from rules.values.judgement import Judgement
from rules.values.position import Ball, Figure
from service.storage.records import compact, rounded_mm
from service.storage.schemas import BallRecord, JudgementRecord, PieceRecord, PositionRecord

MOVED_MM = 0.2  # less is within the noise of any camera
SETTLE_S = 0.25


class PositionLog:
    """Writes positions.jsonl.

    A line is written at once when a piece has moved, come or gone, or the ends or a verdict on the ball have changed.
    Other changes, such as a hand passing over resting figures, come in bursts. One that is superseded within a few
    frames is left out, but never for longer than a quarter of a second.
    """

    def __init__(self, file: TextIO) -> None:
        self._file, self._started = file, False
        self._written: PositionRecord | None = None
        self._written_s = 0.0
        self._waiting: tuple[float, PositionRecord | None] | None = None

    def add(self, t: float, record: PositionRecord | None) -> None:
        """Take the newest position, which is None while there is no pitch."""
        if t - self._written_s >= SETTLE_S or (self._waiting and t - self._waiting[0] >= SETTLE_S / 4):
            self.flush()
        self._waiting = None if self._started and record == self._written else (t, record)
        if not (record and self._written) or _differs_in_place(self._written, record):
            self.flush()

    def flush(self) -> None:
        if self._waiting:
            (self._written_s, self._written), self._waiting, self._started = self._waiting, None, True
            line = {"t": round(float(self._written_s), 4), **(self._written or {"ball": None, "figures": []})}
            self._file.write(compact(line) + "\n")


def _differs_in_place(old: PositionRecord, new: PositionRecord) -> bool:
    if _ball_verdicts(old["ball"]) != _ball_verdicts(new["ball"]) or len(old["figures"]) != len(new["figures"]):
        return True
    if (old["home_end"], old["ends_from"]) != (new["home_end"], new["ends_from"]):
        return True
    if old["ball"] and new["ball"] and _moved(old["ball"], new["ball"]):
        return True
    return any(a["id"] != b["id"] or _moved(a, b) for a, b in zip(old["figures"], new["figures"], strict=True))


def _ball_verdicts(ball: BallRecord | None) -> object:
    return ball and (ball["seen"], ball["shootable"]["verdict"], ball["in_goal"]["verdict"], ball["out"]["verdict"])


def _moved(old: PieceRecord, new: PieceRecord) -> bool:
    return max(abs((old["x"] or 0) - (new["x"] or 0)), abs((old["y"] or 0) - (new["y"] or 0))) > MOVED_MM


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
