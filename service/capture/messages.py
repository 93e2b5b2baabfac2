"""All that crosses between the two processes. Frames never do."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from rules.conditions.assessment import Assessment
from rules.values.facts import Fact
from rules.values.pitch import Pitch
from rules.values.position import Position, Team
from service.failures import Failure
from service.recording.segments import TraceSegment, VideoSegment
from service.settings import Colour, Settings
from service.settings.address import Address
from service.storage.schemas import TableRecord

Colours = tuple[Colour | None, Colour | None]  # of the sets that the camera calls home and away


@dataclass(frozen=True)
class CaptureConfig:
    """What the capture process is to play."""

    source: Path | Address
    settings: Settings
    loop: bool = False
    synthetic: bool = False
    wait: bool = False  # for a camera that is not there at the start

    @property
    def live(self) -> bool:
        return isinstance(self.source, Address)


class CapturePhase(StrEnum):
    SEARCHING = "searching"  # for the pitch, at the start of each playing
    NO_PITCH = "no_pitch"  # the whole file has shown none, or a camera none so far
    PLAYING = "playing"
    STILL = "still"  # the source is a photo
    ENDED = "ended"
    INTERRUPTED = "interrupted"  # the capture process is silent, or is being restarted
    CAMERA_LOST = "camera_lost"


class Shed(StrEnum):
    """What a table gives up, in this order."""

    PICTURE = "picture"  # the camera's picture on the pages slows to one a second
    HALF_THE_FILM = "half_the_film"  # replay and recording take every second frame
    FILM = "film"  # they pause
    FRAMES = "frames"  # analysis itself is thinned


@dataclass(frozen=True)
class CaptureStats:
    """Of a camera's last second."""

    fps: float | None = None  # analysed
    delay_ms: int | None = None  # from a frame's arrival to its position
    shed: tuple[Shed, ...] = ()
    shed_for: str | None = None  # "heat" or "load"


@dataclass(frozen=True)
class FrameReport:
    """Sent for each frame looked at, and as a sign of life when there are no more."""

    phase: CapturePhase
    position: Position | None = None
    pitch: Pitch | None = None
    warnings: tuple[str, ...] = ()
    dropped_frames: int = 0
    facts: tuple[Fact, ...] = ()  # each is in one report only
    uptime: float = field(default_factory=time.monotonic)  # of its frame; both processes read the same clock
    capture_stats: CaptureStats | None = None
    camera: Address | None = None  # which it is, once it has shown a pitch
    unfilmed_frames: int = 0  # analysed, but lost to replay and recording
    side_error: bool = False  # replay, recording, the trace or a picture has failed lately, and was started again


@dataclass(frozen=True)
class PreviewPicture:
    jpeg: bytes


@dataclass(frozen=True)
class CameraStatus:
    """What the camera has before it, about once a second."""

    size_px: tuple[int, int]  # of the source's own picture, in which corners are given
    table: TableRecord | None = None  # as in table.json
    colours: Colours = (None, None)
    figures: dict[str, float] = field(default_factory=dict)  # of the picture: see inspection.py
    advice: tuple[str, ...] = ()


@dataclass(frozen=True)
class CloseUpRequest:
    """An errand, answered with a JPEG."""

    assessment: Assessment
    condition: str
    figure: int | None


@dataclass(frozen=True)
class ClaimRequest:
    """An errand, answered with the colours: this base is that team's."""

    figure: int
    team: Team


@dataclass(frozen=True)
class CaptureReply:
    """To the last errand. Empty if it could not be done."""

    jpeg: bytes | None = None
    colours: Colours | None = None


CaptureRequest = CloseUpRequest | ClaimRequest
CaptureMessage = FrameReport | PreviewPicture | CameraStatus | VideoSegment | TraceSegment | CaptureReply | Failure
