"""Each expansion card's condition and effect."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from rules.calciotto.board import Board, Side, Square
from rules.calciotto.cards import Kind
from rules.calciotto.paths import Path, Shift, curled_shot
from rules.calciotto.refusals import Reason, Refused, require
from rules.calciotto.restarts import Restart, restart_from


class Fact(StrEnum):
    """What only the base rules can establish, so the player vouches for it."""

    IN_TIME = auto()  # the next action has not begun
    CAN_TACKLE = auto()
    TACKLE_FAILED = auto()  # a legal one, on this same opponent
    JUST_RECEIVED = auto()
    IN_SHOOTING_ZONE = auto()
    SHOOTING = auto()
    SAVING = auto()


NEEDS = {  # each fact that a card needs, and the reason given without it
    kind: {**facts, Fact.IN_TIME: Reason.TOO_LATE}
    for kind, facts in {
        Kind.PALLA_FUORI: {Fact.CAN_TACKLE: Reason.NO_TACKLE},
        Kind.SCATTO: {},
        Kind.RICONTRASTA: {Fact.TACKLE_FAILED: Reason.NO_FAILED_TACKLE},
        Kind.TIRO_AL_VOLO: {
            Fact.JUST_RECEIVED: Reason.NOT_RECEIVED,
            Fact.IN_SHOOTING_ZONE: Reason.OUTSIDE_SHOOTING_ZONE,
        },
        Kind.TIRO_AD_EFFETTO: {Fact.SHOOTING: Reason.NO_SHOT},
        Kind.ADRENALINA: {Fact.SAVING: Reason.NO_SAVE},
    }.items()
}
WITH_THE_BALL = (Kind.TIRO_AL_VOLO, Kind.TIRO_AD_EFFETTO)
AGAINST_THE_BALL = (Kind.PALLA_FUORI, Kind.RICONTRASTA, Kind.ADRENALINA)


@dataclass(frozen=True)
class Ball:
    side: Side
    square: Square | None = None  # the carrier's, where it is known


@dataclass(frozen=True)
class Claim:
    """What the card's player says."""

    facts: frozenset[Fact] = frozenset()
    bend: Square | None = None  # of a curled shot. Optional, since only the base rules say where a shot may go
    shift: Shift = Shift.LEFT


@dataclass(frozen=True)
class Effect:
    restart: Restart | None = None
    move_points: int = 0  # for one footballer, and not for the ball
    tackles_again: bool = False
    free_shot: bool = False  # from any distance and for no points, but the shooter may not move
    curls: bool = False  # by one square sideways
    path: Path = ()
    save_bonus: int = 0


def effect_of(kind: Kind, player: Side, board: Board, ball: Ball, claim: Claim) -> Effect:
    require(kind not in WITH_THE_BALL or ball.side is player, Reason.OTHERS_BALL)
    require(kind not in AGAINST_THE_BALL or ball.side is not player, Reason.OWN_BALL)
    for fact, otherwise in NEEDS[kind].items():
        require(fact in claim.facts, otherwise)
    match kind:
        case Kind.PALLA_FUORI:
            restart = restart_from(board, ball.side, _carrier(ball))
            require(restart, Reason.FAR_FROM_EDGE)
            return Effect(restart=restart)
        case Kind.SCATTO:
            return Effect(move_points=4)
        case Kind.RICONTRASTA:
            return Effect(tackles_again=True)
        case Kind.TIRO_AL_VOLO:
            return Effect(free_shot=True)
        case Kind.TIRO_AD_EFFETTO:
            path = curled_shot(board, player, _carrier(ball), claim.bend, claim.shift) if claim.bend else ()
            return Effect(curls=True, path=path)
        case Kind.ADRENALINA:
            return Effect(save_bonus=4)


def _carrier(ball: Ball) -> Square:
    if ball.square is None:
        raise Refused(Reason.NO_CARRIER)
    return ball.square
