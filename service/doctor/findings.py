"""The result of a check."""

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
    summary: str
    remedy: str = ""

    def lines(self) -> list[str]:
        needs_one = self.remedy and self.state in (CheckState.POOR, CheckState.BAD)
        return [f"{self.state:7}{self.check:12}{self.summary}", *([f"{'':19}{self.remedy}"] if needs_one else [])]


def grade(poor: object, bad: object = False) -> CheckState:
    """Return BAD if `bad` is true, or else POOR if `poor` is, or else GOOD."""
    return CheckState.BAD if bad else CheckState.POOR if poor else CheckState.GOOD
