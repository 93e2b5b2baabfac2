"""What the camera made of a recording, as stored in evidence.zip. A report is this record with a review applied."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from rules.values.calls import Call
from rules.values.judgement import Judgement
from rules.values.pitch import End, Markings
from rules.values.position import Outline, Team
from service.failures import Unreadable
from service.reports.calibration_summary import CalibrationFacts
from service.reports.call_basis import Note
from service.reports.score import GoalCandidate
from service.reports.statistics import CountedFlick, Outcome, PossessionPeriod, PossessionSample
from service.settings import Colour
from service.sources.stretches import UnjudgedStretch
from service.storage.evidence import MATCH

OVERVIEW = "overview.webp"


@dataclass(frozen=True)
class StoredCall:
    """A call and its measurement. Its pictures are named after its place in the list: call-3.webp and so on."""

    call: Call
    since_s: float  # when the move began
    judgement: Judgement | None = None
    notes: tuple[Note, ...] = ()
    shot: Judgement | None = None  # how shootable the ball was when it was last struck
    struck_at: Outline | None = None
    view: tuple[int, int, int, int] | None = None  # the part of the picture that shows the table
    candidate: GoalCandidate | None = None


@dataclass(frozen=True)
class StoredShot:
    """A shot that did not go in. Those that did are known by their calls."""

    t: float
    team: Team
    place: Outline
    end: End
    outcome: Outcome


@dataclass(frozen=True)
class SourceVideo:
    name: str
    fingerprint: str
    path: str  # where it was when it was judged, as a URI
    fps: float | None = None
    slowed: float | None = None


@dataclass(frozen=True)
class Half:
    from_s: float
    home_end: End


class MatchRecord(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    format: Literal[1] = 1
    video: SourceVideo
    from_s: float
    to_s: float
    names: dict[Team, str | None]
    by_colour: bool = False  # whether a team with no name goes by its colour, and not as Home or Away
    colours: dict[Team, Colour]  # to draw the teams in
    seen_colours: dict[Team, Colour] = {}
    language: str = "en"
    decimal_comma: bool = False
    warm_up_until: float = 0.0
    halves: list[Half]
    calls: list[StoredCall]
    shots: list[StoredShot] = []
    flicks: list[CountedFlick] = []
    possession: list[PossessionPeriod] = []
    ball: list[PossessionSample] = []
    pitch_mm: tuple[float, float]
    markings: Markings
    view: tuple[int, int, int, int]
    calibration: CalibrationFacts
    needed_mm: float | None = None  # the usual margin for a sure call
    warnings: list[str] = []
    unjudged: list[UnjudgedStretch] = []


def read_match(evidence: Mapping[str, bytes]) -> MatchRecord:
    try:
        return MatchRecord.model_validate_json(evidence[MATCH])
    except (KeyError, ValidationError) as error:
        raise Unreadable("evidence.zip is damaged, or from a later flickref") from error
