"""Where a piece should be, and what is wrong with where it is."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.position import Outline, Team


@dataclass(frozen=True)
class Target:
    """Where a piece should be put, and the clause that says so."""

    rule: str
    place: Outline | None  # None for a figure that must leave the table
    figure: int | None = None  # None for the ball, and for a figure that is off the table
    team: Team | None = None
    ball: bool = False


@dataclass(frozen=True)
class Progress:
    target: Target
    left_mm: float | None  # None while the piece is not in sight
    there: bool


class Flaw(StrEnum):
    BALL_MISPLACED = "ball_misplaced"
    WRONG_HALF = "wrong_half"
    ON_CENTRE_LINE = "on_centre_line"
    IN_CIRCLE = "in_circle"
    TOO_FEW_FORWARD = "too_few_forward"
    CROWDING = "crowding"
    IN_OPPONENTS_AREA = "in_opponents_area"
    TAKER_MISPLACED = "taker_misplaced"
    TOO_NEAR = "too_near"
    WALL_TOO_LONG = "wall_too_long"
    WALL_NOT_A_ROW = "wall_not_a_row"
    NOT_CLEARED = "not_cleared"
    KEEPER_OFF_LINE = "keeper_off_line"
    KEEPER_OUTSIDE = "keeper_outside"
    TOUCHING_BALL = "touching_ball"
    TANGLED = "tangled"
    LYING = "lying"


@dataclass(frozen=True)
class Fault:
    """Something to put right before "Play"."""

    rule: str
    flaw: Flaw
    team: Team | None = None
    figure: int | None = None
    sure: bool = True  # false when it is too close to say, or rests on something hidden
