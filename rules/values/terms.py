"""What is agreed before a match."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum

from rules.values.pitch import End
from rules.values.readings import Readings

FULL_HALF_S, SHORTEST_HALF_S = 15 * 60.0, 10 * 60.0  # 3.1.1


class Mode(StrEnum):
    ASSIST = "assist"  # goals and offences wait for the referee
    AUTO = "auto"  # sure calls are applied without the referee


class Scope(StrEnum):
    """How much the referee is told."""

    EVERYTHING = "everything"
    LINES = "lines"  # lines, goals and offside


class Draw(StrEnum):
    """What follows when the score is level after two halves."""

    STANDS = "stands"
    SUDDEN_DEATH = "sudden_death"  # and then a shoot-out (3.3.1, 3.3.3)
    SHOOT_OUT = "shoot_out"  # 3.3.4


@dataclass(frozen=True, kw_only=True)
class Terms:
    mode: Mode = Mode.ASSIST
    scope: Scope = Scope.EVERYTHING
    half_s: float | None = FULL_HALF_S  # None when nobody keeps time: then no period runs out
    draw: Draw = Draw.STANDS
    recording: bool = False  # a recording may begin in mid-play, so calls are made before the first kick-off
    home_end: End = End.LEFT  # until a kick-off shows otherwise
    colours_known: bool = True  # the team that the camera labels home really is home
    ends_given: bool = True  # false when `home_end` and the colours do not say which figures defend which goal
    readings: Readings = field(default_factory=Readings)
    for_a_team: bool = False  # one of the four games of a team match

    def __post_init__(self) -> None:
        if self.half_s is not None and not 0 < self.half_s < math.inf:
            raise ValueError(f"half_s must be a number of seconds above zero, or None, not {self.half_s}")

    @property
    def sudden_death_s(self) -> float | None:
        """The length of sudden death: ten minutes, or five after shortened halves (3.3.1). Ten for teams (3.4.1)."""
        return self.half_s and (600.0 if self.for_a_team or self.half_s >= FULL_HALF_S else 300.0)
