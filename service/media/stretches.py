"""Stretches of a recording that cannot be judged."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    NO_PITCH = "no_pitch"
    CAMERA = "camera"
    BALL = "ball"
    DAMAGED = "damaged"
    CUT_OFF = "cut_off"
    SHAPE = "shape"
    STOPPED = "stopped"


WORDS = {
    Reason.NO_PITCH: "no pitch had been found yet",
    Reason.CAMERA: "the camera or the table was moving, or the table was out of view",
    Reason.BALL: "the ball was not in sight",
    Reason.DAMAGED: "the file is damaged",
    Reason.CUT_OFF: "the file is cut off",
    Reason.SHAPE: "the picture changes shape",
    Reason.STOPPED: "the analysis was stopped",
}


@dataclass(frozen=True)
class Stretch:
    from_s: float
    to_s: float | None  # None for all the rest
    reason: Reason
