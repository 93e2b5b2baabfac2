"""What a check found."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class State(StrEnum):
    GOOD = "ok"
    POOR = "poor"  # it will work, less well
    BAD = "FAILED"
    UNKNOWN = "-"


class Finding(NamedTuple):
    check: str
    state: State
    told: str
    remedy: str = ""

    def lines(self) -> list[str]:
        needs_one = self.remedy and self.state in (State.POOR, State.BAD)
        return [f"{self.state:7}{self.check:12}{self.told}", *([f"{'':19}{self.remedy}"] if needs_one else [])]


def graded(poor: object, bad: object = False) -> State:
    return State.BAD if bad else State.POOR if poor else State.GOOD
