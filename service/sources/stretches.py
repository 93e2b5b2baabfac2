"""Stretches of a recording that cannot be judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class UnjudgedReason(StrEnum):
    NO_PITCH = "no_pitch"
    CAMERA = "camera"
    BALL = "ball"
    CUT = "cut"
    DAMAGED = "damaged"
    CUT_OFF = "cut_off"
    SHAPE = "shape"
    STOPPED = "stopped"


REASON_TEXT = {
    UnjudgedReason.NO_PITCH: "no pitch had been found yet",
    UnjudgedReason.CAMERA: "the camera or the table was moving, or the table was out of view",
    UnjudgedReason.BALL: "the ball was not in sight",
    UnjudgedReason.CUT: "the film has a cut, and what it leaves out is unknown",
    UnjudgedReason.DAMAGED: "the file is damaged",
    UnjudgedReason.CUT_OFF: "the file is cut off",
    UnjudgedReason.SHAPE: "the picture changes shape",
    UnjudgedReason.STOPPED: "the analysis was stopped",
}


@dataclass(frozen=True)
class UnjudgedStretch:
    """A time range that was not judged, and the reason."""

    from_s: float
    to_s: float | None  # None for all the rest
    reason: UnjudgedReason

    @property
    def when(self) -> str:
        if self.reason is UnjudgedReason.CUT:
            return f"at {clock_time(self.from_s)}"
        return f"from {clock_time(self.from_s)} " + ("on" if self.to_s is None else f"to {clock_time(self.to_s)}")


@dataclass(frozen=True)
class RecordingSpan:
    """The part of a video that was read."""

    name: str
    from_s: float
    to_s: float
    warnings: Sequence[str]
    unjudged: Sequence[UnjudgedStretch]  # in order

    @property
    def unjudged_s(self) -> float:
        """The seconds that were read but not judged. Stretches may overlap, as when damage hides the ball."""
        total, reached = 0.0, self.from_s
        for stretch in self.unjudged:
            end = self.to_s if stretch.to_s is None else min(stretch.to_s, self.to_s)
            total, reached = total + max(end - max(stretch.from_s, reached), 0), max(reached, end)
        return total


def clock_time(t: float, tenths: bool = True) -> str:
    """Format seconds as m:ss.t, or as m:ss rounded down, as a video player shows it."""
    minutes, rest = divmod(round(max(t, 0) * 10), 600)
    return f"{minutes}:{rest / 10:04.1f}" if tenths else f"{minutes}:{rest // 10:02}"
