"""Each expansion card's condition and effect."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from rules.calciotto.board import Board, Player, Square
from rules.calciotto.cards import CardKind
from rules.calciotto.paths import Shift, SquarePath, curled_shot
from rules.calciotto.refusals import IllegalMove, IllegalMoveReason, require
from rules.calciotto.restarts import BoardRestart, restart_from


class Circumstance(StrEnum):
    """A fact that only the base rules can establish, so the player states it."""

    IN_TIME = auto()  # the next action has not begun
    CAN_TACKLE = auto()
    TACKLE_FAILED = auto()  # a legal one, on this same opponent
    JUST_RECEIVED = auto()
    IN_SHOOTING_ZONE = auto()
    SHOOTING = auto()
    SAVING = auto()


NEEDS = {  # each fact that a card needs, and the reason given without it
    kind: {**facts, Circumstance.IN_TIME: IllegalMoveReason.TOO_LATE}
    for kind, facts in {
        CardKind.PALLA_FUORI: {Circumstance.CAN_TACKLE: IllegalMoveReason.NO_TACKLE},
        CardKind.SCATTO: {},
        CardKind.RICONTRASTA: {Circumstance.TACKLE_FAILED: IllegalMoveReason.NO_FAILED_TACKLE},
        CardKind.TIRO_AL_VOLO: {
            Circumstance.JUST_RECEIVED: IllegalMoveReason.NOT_RECEIVED,
            Circumstance.IN_SHOOTING_ZONE: IllegalMoveReason.OUTSIDE_SHOOTING_ZONE,
        },
        CardKind.TIRO_AD_EFFETTO: {Circumstance.SHOOTING: IllegalMoveReason.NO_SHOT},
        CardKind.ADRENALINA: {Circumstance.SAVING: IllegalMoveReason.NO_SAVE},
    }.items()
}
WITH_THE_BALL = (CardKind.TIRO_AL_VOLO, CardKind.TIRO_AD_EFFETTO)
AGAINST_THE_BALL = (CardKind.PALLA_FUORI, CardKind.RICONTRASTA, CardKind.ADRENALINA)


@dataclass(frozen=True)
class BallCarrier:
    """The side that has the ball, and the square of the footballer who carries it."""

    side: Player
    square: Square | None = None  # the carrier's, where it is known


@dataclass(frozen=True)
class CardClaim:
    """What a player states when playing a card."""

    facts: frozenset[Circumstance] = frozenset()
    bend: Square | None = None  # of a curled shot. Optional, since only the base rules say where a shot may go
    shift: Shift = Shift.LEFT


@dataclass(frozen=True)
class Effect:
    restart: BoardRestart | None = None
    move_points: int = 0  # for one footballer, and not for the ball
    tackles_again: bool = False
    free_shot: bool = False  # from any distance and for no points, but the shooter may not move
    curls: bool = False  # by one square sideways
    path: SquarePath = ()
    save_bonus: int = 0


def effect_of(kind: CardKind, player: Player, board: Board, ball: BallCarrier, claim: CardClaim) -> Effect:
    """Return what playing the card does, or raise IllegalMove if its conditions are not met."""
    require(kind not in WITH_THE_BALL or ball.side is player, IllegalMoveReason.OTHERS_BALL)
    require(kind not in AGAINST_THE_BALL or ball.side is not player, IllegalMoveReason.OWN_BALL)
    for fact, otherwise in NEEDS[kind].items():
        require(fact in claim.facts, otherwise)
    match kind:
        case CardKind.PALLA_FUORI:
            restart = restart_from(board, ball.side, _carrier(ball))
            require(restart, IllegalMoveReason.FAR_FROM_EDGE)
            return Effect(restart=restart)
        case CardKind.SCATTO:
            return Effect(move_points=4)
        case CardKind.RICONTRASTA:
            return Effect(tackles_again=True)
        case CardKind.TIRO_AL_VOLO:
            return Effect(free_shot=True)
        case CardKind.TIRO_AD_EFFETTO:
            path = curled_shot(board, player, _carrier(ball), claim.bend, claim.shift) if claim.bend else ()
            return Effect(curls=True, path=path)
        case CardKind.ADRENALINA:
            return Effect(save_bonus=4)


def _carrier(ball: BallCarrier) -> Square:
    if ball.square is None:
        raise IllegalMove(IllegalMoveReason.NO_CARRIER)
    return ball.square
