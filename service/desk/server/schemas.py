"""The JSON that the desk answers with, which docs/desk.md describes."""

from collections.abc import Callable
from enum import StrEnum
from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from rules.match.team.tie import DecidedBy, TieStage
from rules.values.calls import Period
from rules.values.position import Team
from rules.values.terms import Draw
from service.desk.protocol.messages import Dispute, WireBooking, WireClock, WireHealth
from service.desk.server.competition.schemas import CompetitionUpdate
from service.desk.server.forms import Role
from service.desk.server.spreadsheets.schemas import CsvGame
from service.storage.schemas import ResultRecord, ScoreRecord, Translations
from service.table.schemas import OutcomeView


def score_record(goals: Callable[[Team], int]) -> ScoreRecord:
    return {"home": goals(Team.HOME), "away": goals(Team.AWAY)}


class NamePair(TypedDict):
    home: str
    away: str


class Shooters(TypedDict):
    """The players of a shoot-out. A name that is null was not given."""

    home: str | None
    away: str | None


class DeskIntroduction(TypedDict):
    """The desk's language and the caller's role. It has a table's fields, so that the same pages work on both."""

    number: None
    language: str
    referee: bool
    role: Role | None


class SignInReply(TypedDict):
    key: str
    role: Role


class TableAddress(TypedDict):
    address: str


class StartReply(TypedDict):
    repeated: bool


class DeskCodes(TypedDict):
    """The code that joins a table, and the referees' PIN. `screen` and `referee` are QR codes, as data URIs."""

    tables: str
    pin: str
    address: str
    screen: str
    referee: str


class Change(StrEnum):
    SCORE = "score"
    TAKEN_BACK = "taken_back"
    NAMES = "names"
    DRAW = "draw"
    DELETED = "deleted"
    RESTORED = "restored"


class Scoreline(TypedDict):
    """The players, the score and the winner. `score` is null until the match has begun."""

    home: str | None
    away: str | None
    score: ScoreRecord | None
    winner: Team | None


class ResultLine(Scoreline):
    """A result in brief, as its history lists it."""

    teams: NamePair | None
    draw: Draw | None


class HistoryItem(TypedDict):
    """One change to a result. What an earlier release did not record is null."""

    at: str | None
    change: Change
    before: ResultLine | None
    after: ResultLine | None


class DeskSheet(ResultRecord, OutcomeView):
    """A table's score sheet, with what the desk knows of its pairing. `halves` is the score that counts for a team.

    `table_result` is the table's own final result, where one that was entered by hand differs from it.
    """

    id: str
    teams: NamePair | None
    pairing: str | None
    group: str | None
    by_hand: bool
    halves: NotRequired[ScoreRecord]
    table_result: ResultLine | None


class ResultView(TypedDict):
    """A result as the organiser corrects it. `disputed` means that the table has since sent a different one."""

    id: str
    sheet: DeskSheet
    begun: bool
    deleted: bool
    disputed: bool
    tie: str | None
    draw: Draw | None
    knock_out: bool
    in_competition: bool
    history: list[HistoryItem]


class PairingResult(Scoreline):
    """How a table's pairing stands, whatever the table is now playing."""

    final: bool
    shots: ScoreRecord | None
    golden_goal: Team | None


class LatestCall(TypedDict):
    number: int
    kind: str
    verdict: str
    words: Translations


class DroppedMessages(TypedDict):
    count: int
    last: str | None


class TableOverview(TypedDict):
    """One table on the desk's screen. The optional fields are absent until the table has reported them."""

    number: int
    online: bool
    at: float | None
    home: str | None
    away: str | None
    score: ScoreRecord | None
    period: Period | None
    disputes: list[Dispute]
    over: NotRequired[bool]
    next_period: NotRequired[Period | None]
    suspended: NotRequired[bool]
    clock: NotRequired[WireClock]
    health: NotRequired[WireHealth]
    golden_goal: Team | None
    match: str | None
    final: bool
    shots: ScoreRecord | None
    call: LatestCall | None
    catching_up: bool
    round: str | None
    pairing: str | None
    waiting: NamePair | None
    tie: str | None
    by_hand: ScoreRecord | None
    awaits: Period | None
    dropped: DroppedMessages
    link: Literal["joined", "left", "none"]
    own_match: bool
    group: str | None
    referee: str | None
    result: PairingResult | None


class TieGoalView(TypedDict):
    key: str
    table: int
    team: Team


class TieGameView(TypedDict):
    """One of a team match's four games. Only the team's score sheet has `cards`."""

    number: int
    match: str | None
    home: str
    away: str
    score: ScoreRecord
    begun: bool
    full_time: bool
    undecided: bool
    closed: bool
    by_hand: bool
    pairing: str
    online: bool
    shots: ScoreRecord | None
    cards: NotRequired[list[WireBooking]]


class TieView(TypedDict):
    """A team match: games won, goals, stage and winner."""

    id: str
    competition: str | None
    round: str
    group: str | None
    date: str
    teams: NamePair
    draw: Draw
    stage: TieStage
    games: ScoreRecord
    goals: ScoreRecord
    winner: Team | None
    how: DecidedBy | None
    golden_goals: list[TieGoalView]
    ordered_by: Literal["clock", "referees"] | None
    set_aside: int
    awaited: list[int]
    paused: bool
    shooters: Shooters | None
    tables: list[TieGameView]


class TableUpdate(TypedDict):
    type: str
    table: TableOverview


class TieUpdate(TypedDict):
    type: str
    tie: TieView


class WaitingRound(TypedDict):
    """The organiser's own pairings that wait for a table, with the terms of their round."""

    name: str
    competition: str | None
    half_minutes: float
    draw: Draw
    games: list[CsvGame]


class DeskUpdate(TypedDict):
    """`disputed` lists the results by hand for which the table has since sent a different one."""

    type: Literal["desk"]
    broker: Literal["up", "refused", "down"]
    saved: bool
    disputed: list[str]
    waiting: list[WaitingRound]
    losses: list[Translations]  # what the log has lost, until the organiser acknowledges it


class DeskState(TypedDict):
    """What has changed, and the `type` of each that has gone. `now` is on the clock of each table's `at`."""

    now: float
    whole: bool  # `changed` has everything
    gone: list[str]
    changed: list[TableUpdate | TieUpdate | CompetitionUpdate | DeskUpdate]
