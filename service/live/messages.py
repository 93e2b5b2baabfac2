"""All that crosses between the two processes. Frames never do."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from rules.values.facts import Fact
from rules.values.pitch import Pitch
from rules.values.position import Position
from service.failures import Failure
from service.settings import Settings


@dataclass(frozen=True)
class Programme:
    """What the capture process is to play."""

    path: Path
    settings: Settings
    loop: bool = False
    synthetic: bool = False


class Phase(StrEnum):
    SEARCHING = "searching"  # for the pitch, at the start of each playing
    PLAYING = "playing"
    STILL = "still"  # the source is a photo
    ENDED = "ended"
    INTERRUPTED = "interrupted"  # the capture process is silent, or is being restarted


@dataclass(frozen=True)
class Report:
    """Sent for each frame looked at, and as a sign of life when there are no more."""

    phase: Phase
    position: Position | None = None
    pitch: Pitch | None = None
    warnings: tuple[str, ...] = ()
    dropped_frames: int = 0
    facts: tuple[Fact, ...] = ()  # each is in one report only


@dataclass(frozen=True)
class Picture:
    jpeg: bytes


Message = Report | Picture | Failure
