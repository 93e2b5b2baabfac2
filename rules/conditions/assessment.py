"""Every condition, for every piece of a position."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.conditions.defence import defence_of, team_known
from rules.conditions.distance import distance, ring_radius
from rules.conditions.in_goal import in_goal
from rules.conditions.offside import Attack, OffsideLine
from rules.conditions.out import out
from rules.conditions.shootable import shootable
from rules.conditions.sight import ball_in_sight
from rules.values.ends import Ends
from rules.values.judgement import Doubt, Judgement
from rules.values.pitch import Pitch
from rules.values.position import Figure, Position, Team
from rules.values.readings import Readings


@dataclass(frozen=True)
class Assessment:
    position: Position
    ends: Ends
    shootable: Judgement
    in_goal: Judgement
    out: Judgement
    offside: Mapping[int, Judgement]  # by figure id
    distance: Mapping[int, Judgement]
    offside_lines: tuple[OffsideLine, ...] = ()
    ring_mm: float | None = None  # radius of the distance ring round the ball


def assess(position: Position, pitch: Pitch, ends: Ends, readings: Readings) -> Assessment:
    """Goalkeepers and spares must already have their teams: see `rules.match.sides`."""
    ball, figures = ball_in_sight(position), position.figures
    if position.steady:
        attacks = {team: _attack(team, position, pitch, ends, readings) for team in Team}
        offside = {
            figure.id: attacks[figure.team].offside(figure)
            if figure.team and team_known(figure)
            else _offside_either_way(figure, position, pitch, ends, readings)
            for figure in figures
        }
        lines = tuple(line for attack in attacks.values() if (line := attack.line()))
    else:
        offside, lines = {figure.id: Judgement.unseen(Doubt.CAMERA) for figure in figures}, ()
    if isinstance(ball, Doubt):
        unseen = Judgement.unseen(ball)
        return Assessment(position, ends, unseen, unseen, unseen, offside, dict.fromkeys(offside, unseen), lines)
    return Assessment(
        position,
        ends,
        shootable(ball, pitch, readings),
        in_goal(ball, pitch, readings),
        out(ball, pitch, readings),
        offside,
        {figure.id: distance(figure, ball, pitch, readings) for figure in figures},
        lines,
        ring_radius(ball, readings),
    )


def _attack(team: Team, position: Position, pitch: Pitch, ends: Ends, readings: Readings) -> Attack:
    defence = defence_of(team.opponent, ends.defended_by(team.opponent), position, pitch, readings)
    return Attack(defence, ball_in_sight(position), pitch, readings)


def _offside_either_way(figure: Figure, position: Position, pitch: Pitch, ends: Ends, readings: Readings) -> Judgement:
    """A figure of doubtful colours is judged as a member of each team, and the answers must agree."""
    others = replace(position, figures=tuple(other for other in position.figures if other.id != figure.id))
    answers = {team: _attack(team, others, pitch, ends, readings).offside(figure) for team in Team}
    if answers[Team.HOME].verdict is not answers[Team.AWAY].verdict:
        return Judgement.unseen(Doubt.TEAM)
    return (
        answers[figure.team] if figure.team else Judgement(answers[Team.HOME].verdict, doubt=answers[Team.HOME].doubt)
    )
