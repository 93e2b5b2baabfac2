"""The squares, the two sides and the sweeper's zone."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from rules.calciotto.refusals import IllegalMoveReason, require

SMALLEST = 4  # squares each way; on fewer, one square would be within two of opposite edges


class Player(StrEnum):
    HOME = auto()
    AWAY = auto()

    @property
    def opponent(self) -> Player:
        return Player.AWAY if self is Player.HOME else Player.HOME

    @property
    def forward(self) -> int:
        return 1 if self is Player.HOME else -1


class Square(NamedTuple):
    """A square, counted from 1: `along` from home's goal line, and `across` from the touchline on home's left."""

    along: int
    across: int


@dataclass(frozen=True)
class Board:
    length: int
    width: int

    def __post_init__(self) -> None:
        require(min(self.length, self.width) >= SMALLEST, IllegalMoveReason.BOARD_SIZE)

    def __contains__(self, square: Square) -> bool:
        return 1 <= square.along <= self.length and 1 <= square.across <= self.width

    def depth(self, square: Square, side: Player) -> int:
        """Return the square's row, counted from that side's goal line."""
        require(square in self, IllegalMoveReason.OFF_BOARD)
        return square.along if side is Player.HOME else self.length + 1 - square.along

    def half(self, square: Square) -> Player | None:
        """Return the side whose half the square is in, or None for the middle row of a board of odd length."""
        return next((side for side in Player if 2 * self.depth(square, side) <= self.length), None)


def sweeper_bonus(board: Board, side: Player, square: Square, circled: int) -> int:
    """Return what a sweeper there adds to a tackle or a shot: its circled number, but only in its own half."""
    return circled if board.half(square) is side else 0
