"""A position together with the pitch, ends and readings that are needed to measure it."""

from __future__ import annotations

from dataclasses import dataclass
from math import hypot

from rules.conditions.sight import ball_in_sight
from rules.values.ends import Ends
from rules.values.judgement import Doubt
from rules.values.pitch import Pitch
from rules.values.position import Figure, Outline, Position, Role, Team
from rules.values.readings import Readings

CLEAR_MM = 1.0  # the gap that the rules leave when they move a figure clear of something
TAKER_REACH_MM = 100.0  # a figure further than this from the ball is not the taker


@dataclass(frozen=True)
class RestartScene:
    position: Position  # with the match's team names
    pitch: Pitch
    ends: Ends
    readings: Readings

    @property
    def ball(self) -> Outline | None:
        ball = ball_in_sight(self.position)
        return None if isinstance(ball, Doubt) else ball

    def figures(self, team: Team | None = None) -> list[Figure]:
        """List the visible figures that can be flicked, which excludes rod goalkeepers and parked spares."""
        return [
            figure
            for figure in self.position.figures
            if figure.seen and figure.role is not Role.KEEPER and not figure.parked and team in (None, figure.team)
        ]

    def keeper(self, team: Team) -> Figure | None:
        return next((f for f in self.position.figures if f.role is Role.KEEPER and f.team is team and f.seen), None)

    def taker(self, team: Team | None, ball: Outline) -> Figure | None:
        """The figure of that team that stands nearest the ball."""
        near = [f for f in self.figures(team) if apart(f.outline, ball) < TAKER_REACH_MM]
        return min(near, key=lambda figure: apart(figure.outline, ball), default=None)

    def taken(self, place: Outline, by_others_than: Figure, also: list[Outline]) -> Outline | None:
        """Return the piece, or the place in `also`, that would overlap a figure put at `place`."""
        others = [f.outline for f in self.figures() if f.id != by_others_than.id] + also
        others += [self.ball] if self.ball else []
        return next((other for other in others if apart(other, place) < other.radius + place.radius), None)


def apart(one: Outline, other: Outline) -> float:
    return hypot(one.x - other.x, one.y - other.y)


def moved(piece: Outline, x: float, y: float) -> Outline:
    return Outline(x, y, piece.radius)
