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
from service.reports.words import Words

FINE_MM = 5.0  # a margin under this is worth a second look, even when the verdict is sure

ENGLISH = Words("en")
ANSWERS = {verdict: ENGLISH(f"answers.{verdict}") for verdict in Verdict}


class Question(StrEnum):
    SHOOTABLE = "Shootable"
    IN_GOAL = "In goal"
    OUT = "Out of play"
    OFFSIDE = "Offside position"
    DISTANCE = "90 mm from the ball"


@dataclass(frozen=True)
class DescribedVerdict:
    question: Question
    judgement: Judgement
    answer: str
    detail: str = ""
    figure: Figure | None = None  # None for a finding on the ball, or on all figures
    premise: str = ""  # such as "if red attacks the right"
    reading: Assessment | None = None  # the position as it is on that premise

    @property
    def fine(self) -> bool:
        return _fine(self.judgement)

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.question, tag(self.figure) if self.figure else "", self.premise]))

    def __str__(self) -> str:
        return f"{self.title}: {self.answer}." + (f" {self.detail}." if self.detail else "")


def describe_verdicts(assessment: Assessment, table: Table, home: str) -> list[DescribedVerdict]:
    """Return the ball's verdicts, then those of figures that a referee would ask about. `home` names that team."""
    ball = [describe_verdict(Question.IN_GOAL, assessment.in_goal), describe_verdict(Question.OUT, assessment.out)]
    if assessment.out.verdict is Verdict.YES:  # a dead ball is neither shot nor passed
        return ball
    offsides = _offsides_each_way(assessment, table, home) or _offsides(assessment)
    return [describe_verdict(Question.SHOOTABLE, assessment.shootable), *ball, *offsides, *_distances(assessment)]


def describe_position(assessment: Assessment, table: Table) -> str:
    position, ends = assessment.position, assessment.ends
    home, away = (sum(f.team is team and f.role is Role.FIELD for f in position.figures) for team in Team)
    found = f"Found {home} home and {away} away field figures, and {'the' if position.ball else 'no'} ball."
    if ends.source is EndsFrom.GUESSED:
        return f"{found} Which end each team defends is not known." if home or away else found
    how = {EndsFrom.GIVEN: "", EndsFrom.KICK_OFF: ", as the kick-off shows", EndsFrom.PLAY: ", as the play shows"}
    end = f"{ends.home.name.lower()} end"
    if runs_upwards(table):
        end = f"end at the {'top' if ends.home is End.RIGHT else 'bottom'} of the picture"
    return f"{found} Home defends the {end}{how[ends.source]}." if home or away else found


def runs_upwards(table: Table) -> bool:
    """Return whether the pitch's length runs up the picture, with the end called right at the top."""
    middle = table.camera.to_cloth(np.divide(table.camera.size_px, 2)) if table.partial else np.zeros(2)
    left, right = table.camera.to_pixels(middle + np.array([(-1, 0), (1, 0)]))
    return bool(abs(right[1] - left[1]) > abs(right[0] - left[0]))


def _offsides_each_way(assessment: Assessment, table: Table, home: str) -> list[DescribedVerdict]:
    """Return the offsides for both directions of play, if the ends are a guess and that matters."""
    if not any(judgement.doubt is Doubt.ENDS for judgement in assessment.offside.values()):
        return []
    goals = {End.RIGHT: "top", End.LEFT: "bottom"} if runs_upwards(table) else {End.RIGHT: "right", End.LEFT: "left"}
    return [
        replace(each, premise=f"if {home} attacks the {goals[reading.ends.home.other]}", reading=reading)
        for reading in sorted(assessment.each_way, key=lambda reading: reading.ends.home)
        for each in _offsides(reading)
    ]


def _offsides(assessment: Assessment) -> list[DescribedVerdict]:
    judged = [(figure, assessment.offside[figure.id]) for figure in _in_play(assessment)]
    described = [
        describe_verdict(Question.OFFSIDE, judgement, figure)
        for figure, judgement in judged
        if judgement.verdict is Verdict.YES or _fine(judgement)
    ]
    described += _unseen(Question.OFFSIDE, judged)
    if not described and judged:
        described = [DescribedVerdict(Question.OFFSIDE, Judgement(Verdict.NO), "no figure")]
    return described


def _distances(assessment: Assessment) -> list[DescribedVerdict]:
    judged = [(figure, assessment.distance[figure.id]) for figure in _in_play(assessment)]
    described = [
        describe_verdict(Question.DISTANCE, judgement, figure) for figure, judgement in judged if _fine(judgement)
    ]
    near = [
        f"{tag(figure)} by {-(judgement.margin_mm or 0):.0f} mm"
        for figure, judgement in judged
        if judgement.verdict is Verdict.NO and not _fine(judgement)
    ]
    if near:
        described.append(
            DescribedVerdict(Question.DISTANCE, Judgement(Verdict.NO), "no", "Too near: " + ", ".join(near))
        )
    described += _unseen(Question.DISTANCE, judged)
    if not described and judged:
        described = [DescribedVerdict(Question.DISTANCE, Judgement(Verdict.YES), "every figure found")]
    return described


def _unseen(question: Question, judged: Sequence[tuple[Figure, Judgement]]) -> list[DescribedVerdict]:
    """Return one "cannot see" for each reason, however many figures share it."""
    described = []
    for doubt in Doubt:
        tags = [tag(figure) for figure, judgement in judged if judgement.doubt is doubt]
        if tags:
            whom = "any figure" if len(tags) == len(judged) else ", ".join(tags)
            detail = f"For {whom}: {ENGLISH(f'doubts.{doubt}')}"
            described.append(DescribedVerdict(question, Judgement.unseen(doubt), ANSWERS[Verdict.UNSEEN], detail))
    return described


def _in_play(assessment: Assessment) -> list[Figure]:
    figures = [figure for figure in assessment.position.figures if figure.role is not Role.KEEPER and not figure.parked]
    return sorted(figures, key=lambda figure: (figure.team is not Team.HOME, figure.id))


def describe_verdict(question: Question, judgement: Judgement, figure: Figure | None = None) -> DescribedVerdict:
    detail = ENGLISH.measurement(judgement, distance=question is Question.DISTANCE)
    return DescribedVerdict(question, judgement, ANSWERS[judgement.verdict], detail, figure)


def _fine(judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.CLOSE or (
        judgement.margin_mm is not None and abs(judgement.margin_mm) < FINE_MM
    )
