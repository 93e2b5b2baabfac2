"""Positions as JSON text, in the format that docs/commands.md describes.

A moving ball gives one for every frame, so the text is put together from parts, and unchanged parts are kept.
"""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple

from rules.conditions.assessment import Assessment
from rules.values.judgement import Judgement
from rules.values.position import Figure, Outline

NO_POSITION = '"ball":null,"figures":[]'


class _Parts(NamedTuple):
    sources: tuple[Figure, Judgement, Judgement]
    figure: str
    offside: str
    whole: str


class PositionText:
    def __init__(self) -> None:
        self._parts: dict[int, _Parts] = {}

    def fields(self, assessment: Assessment) -> str:
        """Every field but `t`, with no braces round them."""
        position, ends, earlier = assessment.position, assessment.ends, self._parts
        self._parts = {
            f.id: _parts((f, assessment.offside[f.id], assessment.distance[f.id]), earlier.get(f.id))
            for f in position.figures
        }
        ball = "null"
        if position.ball:
            ball = (
                f'{{{_outline(position.ball.outline)},"seen":{_flag(position.ball.seen)},'
                f'"shootable":{_judgement(assessment.shootable)},"in_goal":{_judgement(assessment.in_goal)},'
                f'"out":{_judgement(assessment.out)}}}'
            )
        figures = ",".join([parts.whole for parts in self._parts.values()])
        return f'"ball":{ball},"figures":[{figures}],"home_end":"{ends.home.name.lower()}","ends_from":"{ends.source}"'


def _parts(sources: tuple[Figure, Judgement, Judgement], was: _Parts | None) -> _Parts:
    figure, offside, distance = sources
    if was and was.sources == sources:
        return was
    figure_text = was.figure if was and was.sources[:1] == (figure,) else _figure(figure)
    offside_text = was.offside if was and was.sources[1] is offside else _judgement(offside)
    whole = f'{{{figure_text},"offside":{offside_text},"distance":{_judgement(distance)}}}'
    return _Parts(sources, figure_text, offside_text, whole)


def _figure(figure: Figure) -> str:
    team = f'"{figure.team}"' if figure.team else "null"
    return (
        f'"id":{figure.id},"team":{team},"role":"{figure.role}",{_outline(figure.outline)},'
        f'"lying":{_flag(figure.lying)},"seen":{_flag(figure.seen)},'
        f'"team_sure":{_flag(figure.team_sure)},"parked":{_flag(figure.parked)}'
    )


def _judgement(judgement: Judgement) -> str:
    doubt, limit = judgement.doubt, judgement.limit
    why = f',"hidden":"{doubt!s}"' if doubt else f',"against":"{limit!s}"' if limit else ""
    return (
        f'{{"verdict":"{judgement.verdict!s}","margin":{_mm(judgement.margin_mm)},'
        f'"sigma":{_mm(judgement.sigma_mm)}{why}}}'
    )


def _outline(outline: Outline) -> str:
    return f'"x":{_mm(outline.x)},"y":{_mm(outline.y)},"radius":{_mm(outline.radius)},"sigma":{_mm(outline.sigma)}'


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _mm(length: float | None) -> str:
    return "null" if length is None or not isfinite(length) else f"{length:z.2f}"
