"""The reasons for which the match engine refuses an event."""

from __future__ import annotations

from enum import StrEnum


class Reason(StrEnum):
    UNKNOWN_EVENT = "unknown_event"
    NOT_A_NUMBER = "not_a_number"
    NO_SUCH_ENTRY = "no_such_entry"
    ALREADY_UNDONE = "already_undone"
    NO_SUCH_CALL = "no_such_call"
    ALREADY_APPLIED = "already_applied"
    NO_ADVANTAGE = "no_advantage"
    NO_SUCH_OFFENCE = "no_such_offence"
    NOT_IN_PLAY = "not_in_play"
    IN_PLAY = "in_play"
    MATCH_OVER = "match_over"
    GOAL_UNSETTLED = "goal_unsettled"
    NOT_OVER = "not_over"
    CLOCK_STOPPED = "clock_stopped"
    CLOCK_RUNNING = "clock_running"
    OUT_OF_RANGE = "out_of_range"
    NO_DISTANCE = "no_distance"
    NO_SHOT_DUE = "no_shot_due"
    SHOOT_OUT = "shoot_out"
    NOT_NEXT = "not_next"


class Refused(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def require(condition: object, otherwise: Reason) -> None:
    if not condition:
        raise Refused(otherwise)
