"""Positions as JSON values, in the format of positions.jsonl."""

from __future__ import annotations

import json
from collections import deque
from functools import lru_cache
from math import isfinite
from typing import NamedTuple, TextIO

from rules.conditions.assessment import Assessment
from rules.values.judgement import Judgement
from rules.values.position import Ball, Figure, Outline, Position
from service.storage.schemas import BallRecord, JudgementRecord, PieceRecord, PositionRecord, UnjudgedFigureRecord

MOVED_MM = 0.2  # less is within the noise of any camera
REST_S = 0.1  # a piece that keeps its place for this long has come to rest
SAMPLE_S = 0.25  # between the lines of a slide

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode  # `dumps` would make one for each call


class _Frame(NamedTuple):
    t: float
    assessment: Assessment | None  # None while there is no pitch
    places: dict[int | None, Outline]  # by figure id; the ball has none


class PositionLog:
    """Writes positions.jsonl. A line is about 7 kB, so a frame gets one only if it says something new.

    Any change of a verdict or of a piece's state has a line, and so has each place where a piece comes to rest. Places
    and margins that are still changing are only sampled. Each frame waits for REST_S, to see whether its pieces stay.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._waiting: deque[_Frame] = deque()
        self._written: _Frame | None = None
        self._written_states: object = None

    def add(self, t: float, assessment: Assessment | None) -> None:
        """Take a position that has changed, which is None while there is no pitch."""
        while self._waiting and t - self._waiting[0].t > REST_S:
            self._write_if_new(self._waiting.popleft())
        self._waiting.append(_Frame(t, assessment, _places(assessment.position) if assessment else {}))

    def flush(self) -> None:
        """Deal with the frames that still wait, as if nothing moved after them."""
        while self._waiting:
            self._write_if_new(self._waiting.popleft())

    def _write_if_new(self, frame: _Frame) -> None:
        states = frame.assessment and _states(frame.assessment)
        if not self._written or states != self._written_states or self._measures_due(frame, self._written):
            self._written, self._written_states = frame, states
            fields = _position_fields(frame.assessment) if frame.assessment else '"ball":null,"figures":[]'
            self._file.write(f'{{"t":{round(float(frame.t), 4)},{fields}}}\n')

    def _measures_due(self, frame: _Frame, written: _Frame) -> bool:
        """Return whether a frame with the same pieces and verdicts as the last line needs one for its numbers."""
        moved = {piece: at for piece, at in frame.places.items() if _moved(written.places[piece], at)}
        if not self._waiting or frame.t - written.t >= SAMPLE_S:
            pairs = zip(_judgements(written.assessment), _judgements(frame.assessment), strict=True)
            return bool(moved) or any(_remeasured(old, new) for old, new in pairs)
        return any(
            not any(_moved(at, later.places.get(piece, at)) for later in self._waiting) for piece, at in moved.items()
        )


def _places(position: Position) -> dict[int | None, Outline]:
    places: dict[int | None, Outline] = {figure.id: figure.outline for figure in position.figures}
    return places | {None: position.ball.outline} if position.ball else places


def _judgements(assessment: Assessment | None) -> list[Judgement]:
    if not assessment:
        return []
    of_ball = [assessment.shootable, assessment.in_goal, assessment.out]
    figures = assessment.position.figures
    return of_ball + [each[figure.id] for each in (assessment.offside, assessment.distance) for figure in figures]


def _states(assessment: Assessment) -> object:
    """Return the ends, the pieces' states and the verdicts, in a form that can be compared."""
    ball, figures = assessment.position.ball, assessment.position.figures
    pieces = [(each.id, each.team, each.role, each.lying, each.seen, each.team_sure, each.parked) for each in figures]
    return assessment.ends, ball and ball.seen, pieces, [each.verdict for each in _judgements(assessment)]


def _moved(old: Outline, new: Outline) -> bool:
    return old is not new and max(abs(old.x - new.x), abs(old.y - new.y)) > MOVED_MM


def _remeasured(old: Judgement, new: Judgement) -> bool:
    lengths = (old.margin_mm, new.margin_mm), (old.sigma_mm, new.sigma_mm)
    changed = any(abs((before or 0) - (now or 0)) > MOVED_MM for before, now in lengths)
    return changed or (old.limit, old.doubt) != (new.limit, new.doubt)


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
