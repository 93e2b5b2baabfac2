"""The JSON that is stored in the log, in replays and in results files. Lengths are in mm, and times in seconds."""

from typing import Literal, NotRequired

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from rules.values.calls import Card, Kind, Period, Query, Restart, Sanction
from rules.values.ends import EndsFrom
from rules.values.judgement import Doubt, Limit, Verdict
from rules.values.position import Role, Team

Translations = dict[str, str]  # one text, by language


class CallRecord(TypedDict):
    """A line of calls.jsonl."""

    t: float
    decided: float
    kind: Kind
    verdict: Verdict
    team: Team | None
    restart: Restart | None
    taker: Team | None
    sanction: Sanction | None
    figure: int | None
    x: float
    y: float
    query: Query | None
    rule: str
    text: str


class MarginRecord(TypedDict, total=False):
    margin: float
    sigma: float


class WordedCall(CallRecord, MarginRecord):
    """A call with its text in every language, and its margin if one was measured."""

    id: str
    words: Translations


class IssuedCall(WordedCall):
    """A call as it was issued and logged. Its number counts from 1 within the match."""

    number: int
    period: Period
    played_s: float
    by_hand: bool
    card: NotRequired[Card]


class CallStatusesRecord(TypedDict):
    """What became of a match's calls: the referee's answers by call id, and the numbers of those undone."""

    answered: dict[str, str]
    withdrawn: list[int]


class ScoreRecord(TypedDict):
    home: int
    away: int


class GoalRecord(TypedDict):
    team: Team
    own: bool
    period: Period
    played_s: float


class CardRecord(TypedDict):
    team: Team
    card: Card


class BookingRecord(CardRecord):
    period: Period
    played_s: float


class ShotRecord(TypedDict):
    """A shot of a shoot-out. `scored` is null while it waits for the referee."""

    team: Team
    scored: bool | None


class CompetitionRecord(TypedDict, total=False):
    """A match's competition and round, and who referees it. Each is stored only if it was given."""

    competition: str | None
    round: str | None
    referee: str | None


class ResultRecord(CompetitionRecord):
    """A match's score sheet, as the desk is told it. A name that is null was not given."""

    table: int
    date: str
    home: str | None
    away: str | None
    refereed: bool
    final: bool
    score: ScoreRecord
    winner: Team | None
    forfeited_by: Team | None
    goals: list[GoalRecord]
    cards: list[BookingRecord]
    shots: list[ShotRecord]


class SheetRecord(ResultRecord):
    """A score sheet as the table logs it, with the name of the camera or file."""

    source: str


@with_config(ConfigDict(extra="forbid"))
class FixtureRecord(CompetitionRecord):
    """Where and when a match is played, and by whom."""

    source: str
    table: int
    date: str
    home: str | None
    away: str | None
    refereed: bool


LossCause = Literal["damaged", "emptied", "not_saved"]


class LossRecord(TypedDict):
    """What the log has lost. `decisions` is null if it is not known how many of the rows were a referee's."""

    cause: LossCause
    gaps: list[tuple[int, int]]  # the first and last `seq` of each run of lost rows
    rows: int
    decisions: int | None
    matches: list[str]  # to which the rows may have belonged
    kept_as: str | None  # the damaged file's name


class ObeyedCueRecord(TypedDict):
    """The last signal from a desk that a match obeyed."""

    id: str
    suspended: bool


class GoldenGoalRecord(TypedDict):
    id: str
    team: Team
    counted: bool


class TableGameRecord(TypedDict):
    """The fields of a `TableGame`: what a team match needs to know of one of its games."""

    home: int
    away: int
    period: Period
    playing: bool
    unsettled: bool
    closed: bool
    sent_off: Team | None
    golden_goals: list[GoldenGoalRecord]
    shoot_out_won_by: Team | None


class MatchSummary(TypedDict):
    """All that a table tells the desk of a match, besides its calls."""

    pairing: str | None
    sheet: ResultRecord
    game: TableGameRecord


class LineRecord(TypedDict):
    """A painted line: where its middle was measured at each station along it."""

    width: float
    stations: list[float]
    middles: list[float]
    sigmas: list[float]


class PitchRecord(TypedDict):
    """The markings and the goals, as measured."""

    length: float
    width: float
    scale_sigma: float
    goal_lines: dict[str, LineRecord | None]  # by end
    shooting_lines: dict[str, LineRecord | None]
    touchlines: dict[str, LineRecord | None]  # by side
    centre_line: LineRecord | None
    markings: dict[str, float | None]
    goals: dict[str, dict[str, float] | None]


class CameraRecord(TypedDict):
    """The camera's intrinsics and pose."""

    size_px: list[int]
    focal_px: float
    centre_px: list[float]
    rotation: list[float]
    position: list[float]
    distortion: list[float]
    stretch: list[float]


class FitRecord(TypedDict):
    """How well the camera fits the markings, and where the scale came from."""

    residual_px: float
    place_sigma: float
    height_sigma: float
    height_from: str
    size_from: str
    partial: bool


class TableRecord(TypedDict):
    """A calibration, as in table.json."""

    format: int
    corners_px: list[list[float]]
    camera: CameraRecord
    pitch: PitchRecord
    fit: FitRecord
    warnings: list[str]


class JudgementRecord(TypedDict):
    """A verdict and its margin, with what could not be seen or else what the margin is measured against."""

    verdict: Verdict
    margin: float | None
    sigma: float | None
    hidden: NotRequired[Doubt]
    against: NotRequired[Limit]


class PieceRecord(TypedDict):
    x: float | None
    y: float | None
    radius: float | None
    sigma: float | None
    seen: bool


class BallRecord(PieceRecord):
    shootable: JudgementRecord
    in_goal: JudgementRecord
    out: JudgementRecord


class UnjudgedFigureRecord(PieceRecord):
    id: int
    team: Team | None
    role: Role
    lying: bool
    team_sure: bool
    parked: bool


class FigureRecord(UnjudgedFigureRecord):
    offside: JudgementRecord
    distance: JudgementRecord


class PositionRecord(TypedDict):
    """A line of positions.jsonl, without its time."""

    ball: BallRecord | None
    figures: list[FigureRecord]
    home_end: str
    ends_from: EndsFrom


class ReplayCalibration(TypedDict):
    """What is needed to judge a replay again: the calibration, and the settings as TOML."""

    table: TableRecord
    settings: str


class ReplayRecord(TypedDict):
    """A few seconds of video. `video` (MP4), `crops` (JPEG) and `trace` are in base64."""

    format: int
    start: float
    times: list[float]
    moment: float | None
    size_px: tuple[int, int]
    video: str
    crops: list[str | None]
    calibration: ReplayCalibration | None
    trace: NotRequired[str | None]  # the first release kept none


class SpotError(TypedDict):
    """How far the ball was measured to be from the painted spot that it lay on."""

    error: float
    sigma: float


class MeasuresRecord(TypedDict, total=False):
    """The settings that the set-up screen can give. Null leaves one to be measured."""

    pitch_mm: tuple[float, float] | None
    camera_height_mm: float | None
    corners_px: tuple[tuple[float, float], ...] | None


class SetUpRecord(TypedDict):
    """What the set-up screen saved for one source."""

    source: str
    given: MeasuresRecord
    over: MeasuresRecord  # what the settings said at the time
    spots: dict[str, SpotError]
    checked_at: list[list[float]] | None  # the corners at the last spot check
