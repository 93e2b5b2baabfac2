"""The answer to one question about a position."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"
    CLOSE = "close"  # measured, but too fine to be sure of
    UNSEEN = "unseen"  # something that matters is hidden


class Limit(StrEnum):
    """What a margin is measured against."""

    SHOOTING_LINE = "shooting_line"
    CENTRE_LINE = "centre_line"
    GOAL_LINE = "goal_line"
    TOUCHLINE = "touchline"
    GOAL_FRAME = "goal_frame"  # a post, or the back of the goal
    BALL = "ball"
    DEFENDER = "defender"
    DEFENDER_IN_AREA = "defender_in_area"  # the defender's own reach into the shooting area


class Doubt(StrEnum):
    """What could not be seen."""

    CAMERA = "camera"  # it has moved and is not yet refitted
    BALL = "ball"
    WHICH_BALL = "which_ball"
    LINE = "line"
    FIGURE = "figure"
    TEAM = "team"
    DEFENDER = "defender"
    ENDS = "ends"  # the ends are only a guess, and the answer depends on them


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    margin_mm: float | None = None  # positive for yes
    sigma_mm: float | None = None
    limit: Limit | None = None
    doubt: Doubt | None = None  # why the verdict is unseen

    @classmethod
    def unseen(cls, doubt: Doubt) -> Judgement:
        return cls(Verdict.UNSEEN, doubt=doubt)


RULED_OUT = Judgement(Verdict.NO)  # the question does not arise, so there is nothing to measure
