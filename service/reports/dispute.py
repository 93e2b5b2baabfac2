"""Works out a photo's answers under each thing that it leaves open: which is the ball, and who attacks which way."""

from __future__ import annotations

import io
import math
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, Literal, TypedDict

import numpy as np
from PIL import Image

from calibration.table import Table
from rules.conditions.assessment import Assessment, assess
from rules.values.ends import EndsFrom
from rules.values.judgement import Doubt, Judgement, Verdict
from rules.values.pitch import End
from rules.values.position import Ball, Figure, Outline, Position, Role, Team
from service.reports.calibration_summary import CalibrationFacts
from service.reports.drawing.canvas import table_box
from service.reports.drawing.overview import overview
from service.reports.drawing.shapes import RIM_HEIGHT_MM
from service.reports.teams import given_names, known_colours, ring_colours
from service.reports.verdict_picture import verdict_picture
from service.reports.verdict_text import Question, describe_verdict, runs_upwards
from service.settings import Colour, Settings
from vision.frame import Pixels

OVERVIEW, OVERVIEW_PX = "overview.jpg", (1200, 1200)
CLOSE_UP_PX = 400
MAGNIFIED_MM = 25.0  # a wider margin is plain to the eye
PLAIN_OFFSIDE_MM = 20.0  # an offside position is as likely to be the dispute as a ball this near a line
MOST_BALLS = 4


class AnswerRecord(TypedDict):
    question: str  # a value of `Question`
    piece: str  # "ball", or a figure's id
    judgement: dict[str, Any]
    picture: str | None


class ViewRecord(TypedDict):
    """The answers under one choice of ball and of ends. None is a choice that has not been made."""

    ball: int | None
    home_attacks: str | None  # a side of the picture
    answers: list[AnswerRecord]  # the likeliest dispute first


class PieceOnPicture(TypedDict):
    """A piece's place and radius, in per cent of the overview's width and height."""

    id: str
    team: Team | None
    role: str
    x: float
    y: float
    radius: float


class PhotoRecord(TypedDict):
    """photo.json in evidence.zip."""

    format: Literal[1]
    name: str
    names: dict[Team, str | None]
    colours: dict[Team, Colour]  # those that are known
    figures: list[PieceOnPicture]
    balls: list[PieceOnPicture]
    views: list[ViewRecord]  # the first is the photo as it was judged
    calibration: dict[str, Any]
    warnings: list[str]


class DisputeBuilder:
    def __init__(self, rgb: Pixels, table: Table, assessment: Assessment, settings: Settings) -> None:
        self._rgb, self._table, self._assessment, self._settings = rgb, table, assessment, settings
        self._pictures: dict[object, str] = {}
        self.media: dict[str, bytes] = {}

    def record(self, name: str, seen: Mapping[Team, Colour], warnings: list[str]) -> PhotoRecord:
        """Return the record, and fill `media` with its pictures."""
        position, rings = self._assessment.position, ring_colours(self._settings, seen)
        own = [position.ball.outline] if position.ball else []
        balls = [*dict.fromkeys([*own, *position.rival_balls])][:MOST_BALLS]
        views = self._views(None if position.rival_balls or not balls else 0, self._assessment)
        for number, ball in enumerate(balls if position.rival_balls else ()):
            chosen = _with_ball(position, ball)
            views += self._views(
                number, assess(chosen, self._table.pitch, self._assessment.ends, self._settings.readings)
            )
        self.media[OVERVIEW] = _jpeg(
            overview(self._rgb, self._table, self._assessment, rings, OVERVIEW_PX, labelled=False)
        )
        return {
            "format": 1,
            "name": name,
            "names": given_names(self._settings),
            "colours": known_colours(self._settings, seen),
            "figures": [self._placed(str(f.id), f.outline, RIM_HEIGHT_MM, f) for f in _in_play(position)],
            "balls": [self._placed("ball", ball, ball.radius) for ball in balls],
            "views": views,
            "calibration": asdict(CalibrationFacts.of(self._table)),
            "warnings": warnings,
        }

    def _views(self, ball: int | None, assessment: Assessment) -> list[ViewRecord]:
        """Return the view as judged, and one for each direction of play if that changes any answer."""
        sides = (
            {End.RIGHT: "up", End.LEFT: "down"} if runs_upwards(self._table) else {End.RIGHT: "right", End.LEFT: "left"}
        )
        known = assessment.ends.source is not EndsFrom.GUESSED
        views = [
            ViewRecord(
                ball=ball,
                home_attacks=sides[assessment.ends.home.other] if known else None,
                answers=self._answers(assessment),
            )
        ]
        if any(judgement.doubt is Doubt.ENDS for judgement in assessment.offside.values()):
            for each in sorted(assessment.each_way, key=lambda each: -each.ends.home):
                views.append(
                    ViewRecord(ball=ball, home_attacks=sides[each.ends.home.other], answers=self._answers(each))
                )
        return views

    def _answers(self, judged: Assessment) -> list[AnswerRecord]:
        asked: list[tuple[Question, Judgement, Figure | None]] = [
            (Question.IN_GOAL, judged.in_goal, None),
            (Question.OUT, judged.out, None),
        ]
        if judged.out.verdict is not Verdict.YES:  # a dead ball is not shot
            asked.insert(0, (Question.SHOOTABLE, judged.shootable, None))
        for figure in _in_play(judged.position):
            asked += [(Question.OFFSIDE, judged.offside[figure.id], figure)]
            asked += [(Question.DISTANCE, judged.distance[figure.id], figure)]
        asked.sort(key=lambda each: _plainness(each[0], each[1], judged))
        # The first offside is the headline once a reader has said who attacks which way.
        headlines = [0, *[number for number, each in enumerate(asked) if each[0] is Question.OFFSIDE][:1]]
        return [
            {
                "question": question.value,
                "piece": str(figure.id) if figure else "ball",
                "judgement": asdict(judgement),
                "picture": self._picture(judged, question, judgement, figure, headline=number in headlines),
            }
            for number, (question, judgement, figure) in enumerate(asked)
        ]

    def _picture(
        self, judged: Assessment, question: Question, judgement: Judgement, figure: Figure | None, headline: bool
    ) -> str | None:
        if judgement.margin_mm is None or not (figure or judged.position.ball):
            return None
        offside = question is Question.OFFSIDE
        if not (headline or abs(judgement.margin_mm) < MAGNIFIED_MM or (offside and judgement.verdict is Verdict.YES)):
            return None
        # With the ends open, an offside is drawn under the direction of play that gave its margin.
        ways = [way for way in judged.each_way if offside and figure and way.offside[figure.id] == judgement]
        key = figure and (figure.id, question), judgement, judged.position.ball
        if key not in self._pictures:
            self._pictures[key] = name = f"close-{len(self._pictures)}.jpg"
            finding = describe_verdict(question, judgement, figure)
            picture = verdict_picture(
                self._rgb,
                self._table,
                next(iter(ways), judged),
                finding,
                CLOSE_UP_PX,
                labelled=False,
                upright=runs_upwards(self._table),
            )
            self.media[name] = _jpeg(picture)
        return self._pictures[key]

    def _placed(self, name: str, at: Outline, height_mm: float, figure: Figure | None = None) -> PieceOnPicture:
        left, top, right, bottom = table_box(self._table)
        centre, edge = self._table.camera.to_pixels([(at.x, at.y), (at.x + at.radius, at.y)], height_mm)
        x, y = (100 * (centre - (left, top) + 0.5) / (right - left, bottom - top)).round(2).tolist()
        radius = round(100 * float(np.hypot(*(edge - centre))) / (right - left), 2)
        team = figure.team if figure and figure.team_sure else None
        return {"id": name, "team": team, "role": figure.role if figure else "ball", "x": x, "y": y, "radius": radius}


def _plainness(question: Question, judgement: Judgement, judged: Assessment) -> tuple[int, float]:
    """Rank an answer: the lower, the likelier that it is what the players are arguing over."""
    margin_mm = math.inf if judgement.margin_mm is None else abs(judgement.margin_mm)
    if question in (Question.IN_GOAL, Question.OUT) and judgement.verdict in (Verdict.YES, Verdict.CLOSE):
        return 0, question is Question.OUT
    if question is Question.DISTANCE:  # it matters only at a restart
        return 3, margin_mm
    if question is Question.OFFSIDE:
        if judgement.verdict is Verdict.YES and judged.out.verdict is Verdict.NO:
            return 1, min(margin_mm, PLAIN_OFFSIDE_MM)
        return (1 if margin_mm < PLAIN_OFFSIDE_MM else 2), margin_mm
    if judgement.verdict is Verdict.UNSEEN:
        return 1, MAGNIFIED_MM
    return 1, 0 if judgement.verdict is Verdict.CLOSE else margin_mm


def _with_ball(position: Position, ball: Outline) -> Position:
    """Return the position with this as the ball. The other candidates stay blind spots, as they may be bases."""
    spots = [
        s
        for s in position.blind_spots
        if math.dist(((s.x_min + s.x_max) / 2, (s.y_min + s.y_max) / 2), (ball.x, ball.y)) > ball.radius
    ]
    return replace(position, ball=Ball(ball), rival_balls=(), blind_spots=tuple(spots))


def _in_play(position: Position) -> list[Figure]:
    return [figure for figure in position.figures if figure.role is not Role.KEEPER and not figure.parked]


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(data := io.BytesIO(), "JPEG", quality=85)
    return data.getvalue()
