"""Where the pieces are at one moment."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.pitch import End

BALL_RADIUS_MM = 11.0
TOP_FIGURE_MM_S = 5000.0  # after the hardest flick
FIELD_FIGURES = 10  # the most that a team may have (1.3.1)


class Team(StrEnum):
    HOME = "home"
    AWAY = "away"

    @property
    def opponent(self) -> Team:
        return Team.AWAY if self is Team.HOME else Team.HOME


class Role(StrEnum):
    FIELD = "field"
    KEEPER = "keeper"  # on the rod
    SPARE = "spare"


@dataclass(frozen=True)
class Outline:
    """A piece as a circle, seen from straight above."""

    x: float
    y: float
    radius: float
    sigma: float = 0.0  # standard uncertainty of a point of its edge, in any one direction


@dataclass(frozen=True)
class Ball:
    outline: Outline
    seen: bool = True  # false while it is only remembered


@dataclass(frozen=True)
class Figure:
    id: int
    team: Team | None  # None for a goalkeeper or spare until the ends are known: its colours say nothing
    outline: Outline
    role: Role = Role.FIELD
    lying: bool = False
    seen: bool = True  # false while it is only remembered
    team_sure: bool = True  # false when its colours could be another side's, or a spare's
    keeps: End | None = None  # for a goalkeeper or spare: the end at which it was first seen
    parked: bool = False  # a spare that waits off the playing area, and counts for nothing


@dataclass(frozen=True)
class BlindSpot:
    """A box in which the centre of a piece could be without the camera knowing."""

    x_min: float
    x_max: float
    y_min: float
    y_max: float


@dataclass(frozen=True)
class Position:
    t: float
    ball: Ball | None
    figures: tuple[Figure, ...]
    blind_spots: tuple[BlindSpot, ...] = ()
    spare_balls: tuple[Outline, ...] = ()  # parked on the surround
    rival_balls: tuple[Outline, ...] = ()  # others that could as well be the ball in play
    steady: bool = True  # false while the camera has moved and is not yet refitted
