"""The messages between the capture process and the server. Frames are too large, and never cross."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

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
    """The source that the capture process reads, and the settings with which it analyses it."""

    source: Path | Address
    settings: Settings
    loop: bool = False
    synthetic: bool = False
    wait: bool = False  # for a camera that is not there at the start

    @property
    def live(self) -> bool:
        return isinstance(self.source, Address)


class CapturePhase(StrEnum):
    """What the capture process is doing."""

    SEARCHING = "searching"  # for the pitch, each time the source is opened
    NO_PITCH = "no_pitch"  # the whole file has shown none, or a camera none so far
    PLAYING = "playing"
    STILL = "still"  # the source is a photo
    ENDED = "ended"
    INTERRUPTED = "interrupted"  # the capture process is silent, or is being restarted
    CAMERA_LOST = "camera_lost"


class Shed(StrEnum):
    """The work that a hot or overloaded table sheds, in this order."""

    PICTURE = "picture"  # the camera's picture on the pages slows to one a second
    HALF_THE_FILM = "half_the_film"  # replay and recording take every second frame
    FILM = "film"  # they pause
    FRAMES = "frames"  # analysis itself drops frames


class FocusState(StrEnum):
    """Where the position of a camera's motorised lens comes from."""

    ESTIMATED = "estimated"  # from the height or the whole picture, until a pitch is found
    MEASURING = "measuring"
    MEASURED = "measured"  # on the painted lines, now or at an earlier start
    FAILED = "failed"  # the lines showed no sharpest position, so the lens is back where it was


@dataclass(frozen=True)
class CaptureStats:
    """How analysis kept up with a camera over the last second."""

    fps: float | None = None  # analysed
    delay_ms: int | None = None  # from a frame's arrival to its position
    shed: tuple[Shed, ...] = ()
    shed_for: Literal["heat", "load"] | None = None


@dataclass(frozen=True)
class FrameReport:
    """Sent for each frame that is analysed, and repeated as a heartbeat when there are no frames."""

    phase: CapturePhase
    position: Position | None = None
    pitch: Pitch | None = None
    warnings: tuple[str, ...] = ()
    dropped_frames: int = 0
    facts: tuple[Fact, ...] = ()  # each is in one report only
    uptime: float = field(default_factory=time.monotonic)  # of its frame; both processes read the same clock
    capture_stats: CaptureStats | None = None
    camera: Address | None = None  # the address that reopens the same camera, once it has shown a pitch
    unfilmed_frames: int = 0  # analysed, but lost to replay and recording
    side_error: bool = False  # replay, recording, the trace or a picture has failed lately, and was started again


@dataclass(frozen=True)
class PreviewPicture:
    """The camera's picture, for the pages. It is sent only when the server asks."""

    jpeg: bytes


@dataclass(frozen=True)
class CameraStatus:
    """The camera's calibration and picture quality, for the set-up screen. Sent about every two seconds."""

    size_px: tuple[int, int]  # of the source's own picture, in which corners are given
    table: TableRecord | None = None  # as in table.json
    colours: Colours = (None, None)
    figures: dict[str, float] = field(default_factory=dict)  # measurements by name: see picture_quality.py
    advice: tuple[str, ...] = ()
    focus: FocusState | None = None  # None for a source whose focus flickref cannot move


@dataclass(frozen=True)
class CameraSample:
    """What `doctor` checks of a camera, taken from the running one."""

    name: str
    size_px: tuple[int, int]
    fps: float | None  # as delivered over the last few seconds. None for a file, or a camera that has just opened
    asked_fps: float | None
    exposure_s: float | None
    warnings: tuple[str, ...]  # the source's own
    figures: dict[str, float]  # as in CameraStatus. Those of framing and focus are absent without a pitch
    pitch_found: bool
    focus: FocusState | None


@dataclass(frozen=True)
class CloseUpRequest:
    """Asks for a JPEG of the newest frame that shows one condition of an assessment."""

    assessment: Assessment
    condition: str
    figure: int | None
    language: str  # of its labels


@dataclass(frozen=True)
class ClaimRequest:
    """Says that a figure belongs to a team. It is answered with the teams' colours."""

    figure: int
    team: Team


@dataclass(frozen=True)
class NewTeamsRequest:
    """Has the teams learnt afresh, for a new match. It gets no reply: a SEARCHING report marks where ids start anew."""

    colours: Colours


@dataclass(frozen=True)
class SampleRequest:
    """Asks for a CameraSample, and a JPEG of the newest frame with the fitted lines."""


@dataclass(frozen=True)
class RefocusRequest:
    """Asks for the focus to be measured again. The phase is SEARCHING until the pitch has been found again too."""


@dataclass(frozen=True)
class CaptureReply:
    """The answer to the last request. It is empty if the request could not be met."""

    jpeg: bytes | None = None
    colours: Colours | None = None
    sample: CameraSample | None = None
    refocusing: bool = False


CaptureRequest = CloseUpRequest | ClaimRequest | NewTeamsRequest | SampleRequest | RefocusRequest
CaptureMessage = FrameReport | PreviewPicture | CameraStatus | VideoSegment | TraceSegment | CaptureReply | Failure
