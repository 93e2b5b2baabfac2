"""The verdicts of one position, in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.ends import EndsFrom
from rules.values.judgement import Doubt, Judgement, Verdict
from rules.values.pitch import End
from rules.values.position import Figure, Role, Team
from service.reports.drawing.overview import tag
from service.reports.words import ENGLISH, Words

FINE_MM = 5.0  # a margin under this is worth a second look, even when the verdict is sure


class Question(StrEnum):
    SHOOTABLE = "shootable"
    IN_GOAL = "in_goal"
    OUT = "out"
    OFFSIDE = "offside"
    DISTANCE = "distance"


@dataclass(frozen=True)
class DescribedVerdict:
    question: Question
    judgement: Judgement
    answer: str
    detail: str = ""
    figure: Figure | None = None  # None for a finding on the ball, or on all figures
    premise: str = ""  # such as "if red attacks the right"
    reading: Assessment | None = None  # the position as it is on that premise
    words: Words = ENGLISH

    @property
    def fine(self) -> bool:
        return _fine(self.judgement)

    @property
    def title(self) -> str:
        figure = tag(self.figure, self.words) if self.figure else ""
        return ", ".join(filter(None, [self.words(f"questions.{self.question}"), figure, self.premise]))

    def __str__(self) -> str:
        return f"{self.title}: {self.answer}." + (f" {self.detail}." if self.detail else "")


def describe_verdicts(
    assessment: Assessment, table: Table, home: str, words: Words = ENGLISH
) -> list[DescribedVerdict]:
    """Return the ball's verdicts, then those of figures that a referee would ask about. `home` names that team."""
    ball = [
        describe_verdict(Question.IN_GOAL, assessment.in_goal, words=words),
        describe_verdict(Question.OUT, assessment.out, words=words),
    ]
    if assessment.out.verdict is Verdict.YES:  # a dead ball is neither shot nor passed
        return ball
    offsides = _offsides_each_way(assessment, table, home, words) or _offsides(assessment, words)
    return [
        describe_verdict(Question.SHOOTABLE, assessment.shootable, words=words),
        *ball,
        *offsides,
        *_distances(assessment, words),
    ]


def describe_position(assessment: Assessment, table: Table, words: Words = ENGLISH) -> str:
    position, ends = assessment.position, assessment.ends
    home, away = (sum(f.team is team and f.role is Role.FIELD for f in position.figures) for team in Team)
    found = words("position.found.ball" if position.ball else "position.found.noBall", home=home, away=away)
    if not (home or away):
        return found
    if ends.source is EndsFrom.GUESSED:
        return f"{found} {words('position.endsUnknown')}"
    how = "" if ends.source is EndsFrom.GIVEN else words(f"position.shownBy.{ends.source.name.lower()}")
    end = words(f"position.ends.{_ends_in_picture(table)[ends.home]}")
    return f"{found} {words('position.homeDefends', end=end, how=how)}"


def _ends_in_picture(table: Table) -> dict[End, str]:
    return {End.RIGHT: "top", End.LEFT: "bottom"} if runs_upwards(table) else {End.RIGHT: "right", End.LEFT: "left"}


def runs_upwards(table: Table) -> bool:
    """Return whether the pitch's length runs up the picture, with the end called right at the top."""
    middle = table.camera.to_cloth(np.divide(table.camera.size_px, 2)) if table.partial else np.zeros(2)
    left, right = table.camera.to_pixels(middle + np.array([(-1, 0), (1, 0)]))
    return bool(abs(right[1] - left[1]) > abs(right[0] - left[0]))


def _offsides_each_way(assessment: Assessment, table: Table, home: str, words: Words) -> list[DescribedVerdict]:
    """Return the offsides for both directions of play, if the ends are a guess and that matters."""
    if not any(judgement.doubt is Doubt.ENDS for judgement in assessment.offside.values()):
        return []
    goals = _ends_in_picture(table)
    return [
        replace(each, premise=words(f"position.premise.{goals[reading.ends.home.other]}", team=home), reading=reading)
        for reading in sorted(assessment.each_way, key=lambda reading: reading.ends.home)
        for each in _offsides(reading, words)
    ]


def _offsides(assessment: Assessment, words: Words) -> list[DescribedVerdict]:
    judged = [(figure, assessment.offside[figure.id]) for figure in _in_play(assessment)]
    described = [
        describe_verdict(Question.OFFSIDE, judgement, figure, words)
        for figure, judgement in judged
        if judgement.verdict is Verdict.YES or _fine(judgement)
    ]
    described += _unseen(Question.OFFSIDE, judged, words)
    if not described and judged:
        described = [DescribedVerdict(Question.OFFSIDE, Judgement(Verdict.NO), words("position.noFigure"), words=words)]
    return described


def _distances(assessment: Assessment, words: Words) -> list[DescribedVerdict]:
    judged = [(figure, assessment.distance[figure.id]) for figure in _in_play(assessment)]
    described = [
        describe_verdict(Question.DISTANCE, judgement, figure, words)
        for figure, judgement in judged
        if _fine(judgement)
    ]
    near = [
        words("position.nearBy", figure=tag(figure, words), mm=f"{-(judgement.margin_mm or 0):.0f}")
        for figure, judgement in judged
        if judgement.verdict is Verdict.NO and not _fine(judgement)
    ]
    if near:
        detail = words("position.tooNear", figures=", ".join(near))
        described.append(
            DescribedVerdict(Question.DISTANCE, Judgement(Verdict.NO), words("answers.no"), detail, words=words)
        )
    described += _unseen(Question.DISTANCE, judged, words)
    if not described and judged:
        described = [
            DescribedVerdict(Question.DISTANCE, Judgement(Verdict.YES), words("position.everyFigure"), words=words)
        ]
    return described


def _unseen(question: Question, judged: Sequence[tuple[Figure, Judgement]], words: Words) -> list[DescribedVerdict]:
    """Return one "cannot see" for each reason, however many figures share it."""
    described = []
    for doubt in Doubt:
        tags = [tag(figure, words) for figure, judgement in judged if judgement.doubt is doubt]
        if tags:
            whom = words("position.anyFigure") if len(tags) == len(judged) else ", ".join(tags)
            detail = words("position.unseenFor", whom=whom, doubt=words(f"doubts.{doubt}"))
            described.append(
                DescribedVerdict(question, Judgement.unseen(doubt), words("answers.unseen"), detail, words=words)
            )
    return described


def _in_play(assessment: Assessment) -> list[Figure]:
    figures = [figure for figure in assessment.position.figures if figure.role is not Role.KEEPER and not figure.parked]
    return sorted(figures, key=lambda figure: (figure.team is not Team.HOME, figure.id))


def describe_verdict(
    question: Question, judgement: Judgement, figure: Figure | None = None, words: Words = ENGLISH
) -> DescribedVerdict:
    detail = words.measurement(judgement, distance=question is Question.DISTANCE)
    return DescribedVerdict(question, judgement, words(f"answers.{judgement.verdict}"), detail, figure, words=words)


def _fine(judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.CLOSE or (
        judgement.margin_mm is not None and abs(judgement.margin_mm) < FINE_MM
    )
