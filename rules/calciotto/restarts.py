"""The restart after Palla fuori, and what the dice then allow."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from rules.calciotto.board import Board, Player, Square
from rules.calciotto.paths import SquarePath, direct_cross
from rules.calciotto.refusals import IllegalMoveReason, require

NEAR_EDGE = 2  # squares, counting the one on the edge
ADDED_POINTS = 6
FACES = range(1, 7)


class BoardRestartKind(StrEnum):
    THROW_IN = auto()
    CORNER = auto()
    GOALKEEPER = auto()  # all else about it is in the base rules


@dataclass(frozen=True)
class BoardRestart:
    way: BoardRestartKind
    taker: Player
    squares: tuple[Square, ...] = ()  # where it is taken. Two when the taker may choose
    free_moves: int | None = None  # footballers that each side moves, the taker's side first
    crosses: tuple[SquarePath, ...] = ()  # from each of the squares, should the die allow one


@dataclass(frozen=True)
class Dice:
    first: int
    second: int
    plus: bool

    def __post_init__(self) -> None:
        require(self.first in FACES and self.second in FACES, IllegalMoveReason.NOT_A_DIE)


@dataclass(frozen=True)
class Allowance:
    """What the dice allow the taker of a restart to do."""

    way: BoardRestartKind
    points: int
    passes_opponents: bool
    crosses: tuple[SquarePath, ...]  # as far as the points reach, at one a square


def restart_from(board: Board, carrier: Player, square: Square) -> BoardRestart | None:
    """Return the restart that Palla fuori gives on this square, or None if it is too far from every edge."""
    own, attacked = board.depth(square, carrier), board.depth(square, carrier.opponent)
    to_touchline = {1: square.across, board.width: board.width + 1 - square.across}
    nearest = min(to_touchline.values())
    touchlines = [across for across, rows in to_touchline.items() if rows == nearest]
    if min(nearest, own, attacked) > NEAR_EDGE:
        return None
    if nearest <= min(own, attacked):
        return BoardRestart(
            BoardRestartKind.THROW_IN, carrier.opponent, (Square(square.along, touchlines[0]),), free_moves=2
        )
    if attacked < own:
        return BoardRestart(BoardRestartKind.GOALKEEPER, carrier.opponent)
    corners = tuple(Square(1 if carrier is Player.HOME else board.length, across) for across in touchlines)
    crosses = tuple(direct_cross(board, corner) for corner in corners)
    return BoardRestart(BoardRestartKind.CORNER, carrier.opponent, corners, free_moves=4, crosses=crosses)


def taken_from(restart: BoardRestart, square: Square | None) -> BoardRestart:
    """Return the restart as taken from `square`, which must be its own square or one of its two corners."""
    require(square in restart.squares, IllegalMoveReason.RESTART_DUE)
    n = restart.squares.index(square)
    return replace(restart, squares=restart.squares[n : n + 1], crosses=restart.crosses[n : n + 1])


def allowance(restart: BoardRestart, dice: Dice) -> Allowance | None:
    """Return what the dice allow, or None for the goalkeeper's restart. The plus/minus die counts only at a corner."""
    if restart.way is BoardRestartKind.GOALKEEPER:
        return None
    points = dice.first + dice.second + ADDED_POINTS
    plus = dice.plus and restart.way is BoardRestartKind.CORNER
    return Allowance(restart.way, points, plus, tuple(cross[:points] for cross in restart.crosses if plus))
