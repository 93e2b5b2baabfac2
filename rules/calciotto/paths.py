"""The squares that the ball passes through, in order, after the one that it is kicked from."""

from __future__ import annotations

from enum import StrEnum, auto

from rules.calciotto.board import Board, Player, Square
from rules.calciotto.refusals import IllegalMoveReason, require

SquarePath = tuple[Square, ...]
CROSS_DIAGONAL = 2  # squares


class Shift(StrEnum):
    """The side to which a shot curls, as the shooter faces the goal."""

    LEFT = auto()
    RIGHT = auto()


def direct_cross(board: Board, corner: Square) -> SquarePath:
    """Return a cross's path: diagonally into the pitch, then parallel to the goal line to the other touchline."""
    inward, over = (1 if corner.along == 1 else -1), (1 if corner.across == 1 else -1)
    diagonal = _line(board, corner, inward, over)[:CROSS_DIAGONAL]
    return diagonal + _line(board, diagonal[-1], 0, over)


def shot_lines(board: Board, side: Player, shooter: Square) -> tuple[SquarePath, ...]:
    """Return the three straight paths towards the goal line that `side` attacks."""
    require(shooter in board, IllegalMoveReason.OFF_BOARD)
    return tuple(_line(board, shooter, side.forward, slant) for slant in (-1, 0, 1))


def curled_shot(board: Board, side: Player, shooter: Square, bend: Square, shift: Shift) -> SquarePath:
    """Return a curled shot's path: straight to `bend`, one square sideways, then on as before to the edge."""
    require(bend in board, IllegalMoveReason.OFF_BOARD)
    line = next((line for line in shot_lines(board, side, shooter) if bend in line), ())
    require(line, IllegalMoveReason.OFF_THE_LINE)
    aside = Square(bend.along, bend.across + side.forward * (1 if shift is Shift.RIGHT else -1))
    require(aside in board, IllegalMoveReason.CURLS_OFF_BOARD)
    slant = line[0].across - shooter.across
    return (*line[: line.index(bend) + 1], aside, *_line(board, aside, side.forward, slant))


def _line(board: Board, square: Square, along: int, across: int) -> SquarePath:
    squares = []
    while (square := Square(square.along + along, square.across + across)) in board:
        squares.append(square)
    return tuple(squares)
