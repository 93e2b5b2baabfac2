"""The reasons why a move is illegal."""

from __future__ import annotations

from enum import StrEnum, auto


class IllegalMoveReason(StrEnum):
    BOARD_SIZE = auto()
    OFF_BOARD = auto()
    NOT_A_DIE = auto()
    NOT_THE_PACK = auto()
    FEW_BASE_CARDS = auto()
    EMPTY_PACK = auto()
    NOT_IN_HAND = auto()
    ONE_A_TURN = auto()
    AFTER_THE_ROLL = auto()
    TOO_LATE = auto()
    OWN_BALL = auto()
    OTHERS_BALL = auto()
    NO_CARRIER = auto()
    FAR_FROM_EDGE = auto()
    RESTART_DUE = auto()
    NO_TACKLE = auto()
    NO_FAILED_TACKLE = auto()
    NOT_RECEIVED = auto()
    OUTSIDE_SHOOTING_ZONE = auto()
    NO_SHOT = auto()
    NO_SAVE = auto()
    OFF_THE_LINE = auto()
    CURLS_OFF_BOARD = auto()
    TWO_CALLED_UP = auto()
    THREE_CARDS = auto()


class IllegalMove(Exception):
    def __init__(self, reason: IllegalMoveReason) -> None:
        super().__init__(reason)
        self.reason = reason


def require(condition: object, otherwise: IllegalMoveReason) -> None:
    if not condition:
        raise IllegalMove(otherwise)
