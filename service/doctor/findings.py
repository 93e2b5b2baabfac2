"""What a check found."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class CheckState(StrEnum):
    GOOD = "ok"
    POOR = "poor"  # it will work, less well
    BAD = "FAILED"
    UNKNOWN = "-"


class CheckResult(NamedTuple):
    check: str
    state: CheckState
    told: str
    remedy: str = ""

    def lines(self) -> list[str]:
        needs_one = self.remedy and self.state in (CheckState.POOR, CheckState.BAD)
        return [f"{self.state:7}{self.check:12}{self.told}", *([f"{'':19}{self.remedy}"] if needs_one else [])]


def graded(poor: object, bad: object = False) -> CheckState:
    return CheckState.BAD if bad else CheckState.POOR if poor else CheckState.GOOD
