"""Judges every condition for every piece of a position."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf

from rules.conditions.defence import defence_of, may_defend, team_known
from rules.conditions.distance import distance, ring_radius
from rules.conditions.in_goal import in_goal
from rules.conditions.offside import Attack, OffsideLine
from rules.conditions.offside_cache import OffsideCache, same
from rules.conditions.out import out
from rules.conditions.shootable import shootable
from rules.conditions.sight import ball_in_sight
from rules.values.ends import Ends, EndsFrom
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
    attacks: tuple[Attack, ...] = ()
    ring_mm: float | None = None  # radius of the distance ring round the ball
    each_way: tuple[Assessment, ...] = ()  # while the ends are a guess: one for each direction of play, guess first

    @property
    def offside_lines(self) -> tuple[OffsideLine, ...]:
        lines = (line for attack in self.attacks if (line := attack.line()))
        return tuple(replace(line, sure=False) if self.each_way else line for line in lines)


class Assessor:
    """Assesses a sequence of positions. Few pieces move at a time, so it reuses the judgements that cannot change."""

    def __init__(self, pitch: Pitch, ends: Ends, readings: Readings) -> None:
        self.pitch, self.ends, self._readings = pitch, ends, readings
        self._last: Assessment | None = None
        self._offside = {team: OffsideCache() for team in Team}
        guessed = ends.source is EndsFrom.GUESSED
        self._each_way = [Assessor(pitch, Ends(home), readings) for home in (ends.home, ends.home.other) if guessed]

    def assess(self, position: Position) -> Assessment:
        """Judge the position. Goalkeepers and spares must already have their teams: see `rules.match.sides`."""
        if self._each_way:
            guess, other = (each.assess(_with_keepers(position, each.ends)) for each in self._each_way)
            offside = {n: _either_way(one, other.offside[n]) for n, one in guess.offside.items()}
            return replace(guess, position=position, ends=self.ends, offside=offside, each_way=(guess, other))
        pitch, readings, ball, last = self.pitch, self._readings, ball_in_sight(position), self._last
        attacks = tuple(self._attack(n, team, position) for n, team in enumerate(Team)) if position.steady else ()
        offside = self._offsides(position, attacks)
        if isinstance(ball, Doubt):
            unseen = Judgement.unseen(ball)
            distances = dict.fromkeys(offside, unseen)
            self._last = Assessment(position, self.ends, unseen, unseen, unseen, offside, distances, attacks)
            return self._last
        if last and ball_in_sight(last.position) == ball:
            of_ball = last.shootable, last.in_goal, last.out
            unmoved = {
                old.id for old, new in zip(last.position.figures, position.figures, strict=False) if same(old, new)
            }
            kept = {number: last.distance[number] for number in unmoved}
        else:
            of_ball = shootable(ball, pitch, readings), in_goal(ball, pitch, readings), out(ball, pitch, readings)
            kept = {}
        distances = {f.id: kept.get(f.id) or distance(f, ball, pitch, readings) for f in position.figures}
        self._last = Assessment(position, self.ends, *of_ball, offside, distances, attacks, ring_radius(ball, readings))
        return self._last

    def _attack(self, n: int, team: Team, position: Position) -> Attack:
        """Return the attack of the nth team, reusing as much of the last defence as has not changed."""
        last, opponent = self._last, team.opponent
        if not last or not last.attacks or may_defend(opponent, last.position) != may_defend(opponent, position):
            return _attack(team, position, self.pitch, self.ends, self._readings)
        defence = last.attacks[n].defence
        if last.position.blind_spots != position.blind_spots:
            defence = defence.with_blind_spots(position.blind_spots)
        return Attack(defence, ball_in_sight(position), self.pitch, self._readings)

    def _offsides(self, position: Position, attacks: tuple[Attack, ...]) -> dict[int, Judgement]:
        if not attacks:
            return {figure.id: Judgement.unseen(Doubt.CAMERA) for figure in position.figures}
        judged: dict[int, Judgement] = {}
        for team, attack in zip(Team, attacks, strict=True):
            members = [figure for figure in position.figures if figure.team is team and team_known(figure)]
            judged |= self._offside[team].judge(members, attack)
        return {
            f.id: judged.get(f.id) or _offside_either_way(f, position, self.pitch, self.ends, self._readings)
            for f in position.figures
        }


def assess(position: Position, pitch: Pitch, ends: Ends, readings: Readings) -> Assessment:
    return Assessor(pitch, ends, readings).assess(position)


def _with_keepers(position: Position, ends: Ends) -> Position:
    """Give each goalkeeper and spare to the team that defends its goal under these ends."""
    figures = (replace(f, team=ends.defending(f.keeps), team_sure=True) if f.keeps else f for f in position.figures)
    return replace(position, figures=tuple(figures))


def _either_way(one: Judgement, other: Judgement) -> Judgement:
    """Merge the judgements for both directions of play: unseen if they disagree, else the one with less margin."""
    if one.verdict is not other.verdict:
        return Judgement.unseen(Doubt.ENDS)
    return min(one, other, key=lambda each: inf if each.margin_mm is None else abs(each.margin_mm))


def _attack(team: Team, position: Position, pitch: Pitch, ends: Ends, readings: Readings) -> Attack:
    defence = defence_of(team.opponent, ends.defended_by(team.opponent), position, pitch, readings)
    return Attack(defence, ball_in_sight(position), pitch, readings)


def _offside_either_way(figure: Figure, position: Position, pitch: Pitch, ends: Ends, readings: Readings) -> Judgement:
    """Judge a figure of unclear colours as a member of each team. The verdict stands only if both agree."""
    others = replace(position, figures=tuple(other for other in position.figures if other.id != figure.id))
    answers = {team: _attack(team, others, pitch, ends, readings).offside(figure) for team in Team}
    if answers[Team.HOME].verdict is not answers[Team.AWAY].verdict:
        return Judgement.unseen(Doubt.TEAM)
    return (
        answers[figure.team] if figure.team else Judgement(answers[Team.HOME].verdict, doubt=answers[Team.HOME].doubt)
    )
