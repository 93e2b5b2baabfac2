"""The JSON that a table sends to its pages, as docs/api.md describes it. What is also stored is in storage/."""

from collections.abc import Mapping
from typing import Literal, NotRequired

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from rules.match import Answer
from rules.values.calls import Period, Restart
from rules.values.ends import EndsFrom
from rules.values.events import Countdown
from rules.values.placings import Flaw
from rules.values.position import Team
from rules.values.terms import Draw, Mode, Scope
from service.capture.messages import CapturePhase, Shed
from service.settings import Colour
from service.storage.schemas import (
    CallStatusesRecord,
    CameraRecord,
    CardRecord,
    CompetitionRecord,
    FitRecord,
    IssuedCall,
    LossCause,
    PitchRecord,
    PositionRecord,
    ScoreRecord,
    SheetRecord,
    ShotRecord,
    SpotError,
    Translations,
    WordedCall,
)


class TeamNamesView(TypedDict):
    home: str | None
    away: str | None


class PlayView(TypedDict):
    """Who has the ball, and what may be done with it."""

    attacker: Team | None
    sure: bool
    live: bool
    figure: int | None
    flicks: int
    block_owed: bool
    onside_flicks_left: int
    restart: Restart | None
    spot: tuple[float, float] | None
    positional_flicks_left: dict[Team, int]


class OpenCallView(WordedCall):
    """A call that the referee can still answer. `entry` made it, and is what `correct` would name."""

    number: int | None
    entry: int | None
    waiting: bool
    answers: list[Answer]


@with_config(ConfigDict(extra="allow"))
class DecisionView(TypedDict):
    """A referee's decision, with the other fields of its type."""

    type: str
    t: NotRequired[float]
    call: NotRequired[str]
    entry: NotRequired[int]


@with_config(ConfigDict(extra="allow"))
class TapView(DecisionView):
    """A decision as it was made, and what has become of it. `index` is its place in the log."""

    index: int
    period: Period | None
    played_s: float | None
    undone_by: int | None
    corrected_by: int | None
    stands_as: DecisionView | None
    void: bool


class VoidedView(TypedDict):
    """What an undo or a correction would leave with no effect: a `decision`, or a call of the camera in `words`."""

    index: int
    period: Period | None
    played_s: float | None
    decision: DecisionView | None
    words: Translations | None
    moved_to: Period | None  # if it is not cancelled, but would count in this period


class StandingView(TypedDict):
    """The state of a match, without the clock's reading, so that it changes only when something happens."""

    mode: Mode
    scope: Scope
    period: Period
    next_period: Period | None
    over: bool
    clock_running: bool
    length_s: float | None
    home_end: str
    ends_from: EndsFrom
    play: PlayView | None
    next_to_start: Team | None
    open: list[OpenCallView]
    cards: list[CardRecord]
    shots: list[ShotRecord]
    shooter: Team | None


class OutcomeView(TypedDict):
    """A result as it counts. In a game of a team match, `score` and `winner` are those of the two halves."""

    score: ScoreRecord
    winner: Team | None
    golden_goal: Team | None  # who scored in sudden death
    shoot_out: ScoreRecord | None
    shoot_out_winner: Team | None


class MatchView(StandingView, OutcomeView, CallStatusesRecord, CompetitionRecord):
    """The present match."""

    id: str
    table: int
    names: TeamNamesView
    half_s: float | None
    draw: Draw
    for_a_team: bool
    taps: list[TapView]


class CallsView(TypedDict):
    """New calls. With `afresh`, they replace those that the reader has."""

    match: str
    t: float
    afresh: bool
    edition: int
    last: int
    calls: list[IssuedCall]


class OffsideLineView(TypedDict):
    x: float
    defender: int
    sure: bool


class PositionView(PositionRecord):
    """The pieces, and what the pages draw over them."""

    t: float
    offside_lines: list[OffsideLineView]
    ring: float | None
    blind_spots: list[dict[str, int]]  # x_min, x_max, y_min, y_max


class CircleView(TypedDict):
    x: float
    y: float
    radius: float


class PlaceView(TypedDict):
    """Where a piece belongs, and how far it still has to go."""

    rule: str
    ball: bool
    figure: int | None
    team: Team | None
    place: CircleView | None
    left: float | None
    there: bool


class FaultView(TypedDict):
    rule: str
    flaw: Flaw
    figure: int | None
    sure: bool
    words: Translations


class GuideView(TypedDict):
    """What must be put in place before play goes on."""

    places: list[PlaceView]
    faults: list[FaultView]


class MeasuresView(TypedDict):
    pitch: tuple[float, float] | None
    camera_height: float | None
    corners: tuple[tuple[float, float], ...] | None


class CalibrationView(TypedDict):
    corners_px: list[list[float]]
    camera: CameraRecord
    fit: FitRecord


class SpotView(SpotError):
    good: bool


class SpotCheckView(TypedDict):
    """`worst` and `good` are null until the ball has been measured on every spot."""

    spots: dict[str, SpotView | None]
    worst: float | None
    good: bool | None


class SetUpView(TypedDict):
    """What the set-up screen shows. `figures` are measurements of the picture's quality, by name."""

    given: MeasuresView
    size_px: tuple[int, int] | None
    table: CalibrationView | None
    figures: dict[str, float]
    advice: list[str]
    check: SpotCheckView


class WaitingPairingView(TypedDict):
    round: str
    home: str
    away: str


class SignalView(TypedDict):
    id: str
    whistle: str


class DeskLinkView(TypedDict):
    """The link to a tournament's desk. Every field is null at a table that has joined none."""

    link: Literal["online", "no_desk", "no_broker", "refused"] | None
    number: int | None
    address: str | None
    waiting: WaitingPairingView | None
    signal: SignalView | None
    tie: Mapping[str, object] | None  # the team match, passed on as the desk sent it


class CountdownView(TypedDict):
    of: Countdown
    left_s: float


class ClockView(TypedDict):
    played_s: float
    running: bool
    countdown: CountdownView | None


class GaugesView(TypedDict):
    temperature_c: float | None
    under_voltage: bool | None
    under_voltage_seen: bool | None
    disk_free_mb: int | None


class HealthView(GaugesView):
    """How the table's machine is coping. A figure that is not known is null."""

    fps: float | None
    delay_ms: int | None
    shed: list[Shed]
    shed_for: str | None
    dropped_frames: int
    unfilmed_frames: int
    recording: bool


class StatusView(TypedDict):
    """The camera, the clock and any troubles. It is also the heartbeat."""

    phase: CapturePhase
    t: float
    clock: ClockView
    source: str
    synthetic: bool
    no_camera: bool
    picture_shared: bool
    colours: dict[str, Colour | None]  # by team
    dropped_frames: int
    health: HealthView
    troubles: list[str]
    warnings: list[str]


class MatchMessage(MatchView):
    type: Literal["match"]


class PitchMessage(PitchRecord):
    type: Literal["pitch"]


class PositionMessage(PositionView):
    type: Literal["position"]


class GuideMessage(GuideView):
    type: Literal["guide"]


class SetUpMessage(SetUpView):
    type: Literal["set_up"]


class DeskLinkMessage(DeskLinkView):
    type: Literal["desk"]


class StatusMessage(StatusView):
    type: Literal["status"]


class CallsMessage(CallsView):
    type: Literal["calls"]


class PolledMessages(TypedDict):
    """What the socket would have sent. With `cursor`, the next request gets only what has changed."""

    messages: list[
        MatchMessage
        | CallsMessage
        | PitchMessage
        | PositionMessage
        | GuideMessage
        | SetUpMessage
        | DeskLinkMessage
        | StatusMessage
    ]
    cursor: str


class NewestMessages(TypedDict):
    """The newest message of each type but `calls`."""

    match: MatchMessage
    pitch: NotRequired[PitchMessage]
    position: NotRequired[PositionMessage]
    guide: NotRequired[GuideMessage]
    set_up: SetUpMessage
    desk: NotRequired[DeskLinkMessage]
    status: StatusMessage


class SheetView(SheetRecord, OutcomeView):
    """A score sheet, with its match's id. It is `damaged` if the log may have lost part of the match."""

    id: str
    resumable: bool
    damaged: bool
    for_a_team: bool


class LossView(TypedDict):
    """What the log has lost. `decisions` is null if their number is not known."""

    id: int
    cause: LossCause
    words: Translations
    rows: int
    decisions: int | None
    matches: list[str]
    kept_as: str | None
    acknowledged: bool


class CallWithFate(IssuedCall):
    """`fate` is accept, dismiss, advantage, withdrawn or null."""

    fate: str | None


class DecisionReceipt(TypedDict):
    """`index` is the decision's place in the log. `saved` is false while the disk takes nothing."""

    index: int
    repeated: bool
    saved: bool


class NewMatchReceipt(TypedDict):
    id: str
    saved: bool
