"""The MQTT topics and messages, which docs/desk.md describes. A reader ignores fields that it does not know."""

from __future__ import annotations

import datetime
import hashlib
import json
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, IPvAnyAddress, JsonValue, ValidationError
from pydantic_core import from_json

from rules.match.team.game import TableGame
from rules.match.team.signals import Signal, Whistle
from rules.match.team.tie import DecidedBy, TieStage
from rules.values.calls import Card, Period
from rules.values.position import Team
from rules.values.terms import Draw
from service.settings.parsers import HALF_MINUTES, LONGEST_NAME
from service.storage.records import compact

FORMAT = 1
LARGEST_PAYLOAD = 65_536  # bytes
LARGEST_HEALTH = 2048
MOST_TABLES = 128
HEARTBEAT_S = 2.0  # each side speaks at least this often
OFFLINE_AFTER_S = 3.5 * HEARTBEAT_S
TABLES_TOPIC, DESK_TOPIC = "flickref/tables", "flickref/desk"

JsonObject = dict[str, JsonValue]  # passed on as it came, with any fields that a later flickref adds


def user(number: int) -> str:
    """Return a table's user name at the broker, which is also its part of each topic."""
    return f"table-{number}"


def device_of(secret: str) -> str:
    """Return the public id for a table's secret. It is a hash, so knowing an id does not give that table's account."""
    return hashlib.sha256(secret.encode()).hexdigest()[:12]


def digest(before: str, record: Mapping[str, object] | None) -> str:
    """Return the next hash of a hash chain. Two lists are equal if their chains end in the same hash."""
    return hashlib.sha256((before + json.dumps(record, sort_keys=True)).encode()).hexdigest()[:16]


def _check_size(health: JsonObject) -> JsonObject:
    if len(compact(health)) > LARGEST_HEALTH:
        raise ValueError(f"it is over {LARGEST_HEALTH} bytes")
    return health


Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
ShortText = Annotated[str, Field(max_length=100)]
Name = Annotated[str, Field(max_length=LONGEST_NAME)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Seconds = Annotated[float, Field(ge=0, le=10**10)]
Day = Annotated[
    str, Field(pattern=r"^\d{4}-\d\d-\d\d$"), AfterValidator(lambda day: str(datetime.date.fromisoformat(day)))
]


class WireModel(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


def _with_english(words: dict[str, str]) -> dict[str, str]:
    if "en" not in words:
        raise ValueError("there are no English words")
    return words


# A sentence by language code. English is always there, for a desk that has a language which the table lacks.
Words = Annotated[
    dict[Annotated[str, Field(max_length=2)], Annotated[str, Field(max_length=600)]], AfterValidator(_with_english)
]


class WireScore(WireModel):
    home: Count
    away: Count


class WireCall(WireModel):
    number: Count
    kind: ShortText
    verdict: ShortText
    words: Words


class Dispute(WireModel):
    kind: ShortText
    verdict: ShortText
    words: Words


class Moment(WireModel):
    team: Team
    period: Period
    played_s: Seconds


class WireBooking(Moment):
    card: Card


class WireShot(WireModel):
    team: Team
    scored: bool | None


class WireSheet(WireModel):
    date: Day
    home: Name | None
    away: Name | None
    refereed: bool
    final: bool
    score: WireScore
    winner: Team | None
    forfeited_by: Team | None
    goals: list[Moment]
    cards: list[WireBooking]
    shots: list[WireShot]
    competition: Name | None = None
    round: Name | None = None
    referee: Name | None = None


def _check_game(game: TableGame) -> TableGame:
    """Refuse an impossible game. It is passed on to three other tables, and must not make their orders too large."""
    if not (0 <= game.home <= 10**9 and 0 <= game.away <= 10**9):
        raise ValueError("no game has that score")
    if sum(goal.counted for goal in game.golden_goals) > 1 or any(len(goal.id) > 64 for goal in game.golden_goals):
        raise ValueError("no game has those goals in sudden death")
    return game


class Summary(WireModel):
    pairing: Id | None
    sheet: WireSheet
    game: Annotated[TableGame, AfterValidator(_check_game)]


class Presence(WireModel):
    """Whether a table is connected, and where its page is. The broker sends the offline one as its last will."""

    device: Id
    online: bool
    address: IPvAnyAddress | None = None
    port: int | None = Field(None, ge=1, le=65535)
    key: Id | None = None  # with which a referee is paired
    left: bool = False  # its referee has taken it from this desk


class NumberedMessage(WireModel):
    """A message with a sequence number, which counts within one `run` of the table's program."""

    device: Id
    run: Id
    seq: Count


class LogMessage(NumberedMessage):
    """The calls of a match that follow its first `after`, whose digest is `base`."""

    match: Id
    after: Count
    base: ShortText
    calls: list[WireCall]
    total: Count
    summary: Summary


class WireClock(WireModel):
    played_s: Seconds
    running: bool
    length_s: Seconds | None


class WireHealth(WireModel):
    phase: ShortText
    troubles: list[ShortText] = Field(max_length=20)
    warnings: list[Annotated[str, Field(max_length=300)]] = Field(max_length=5)
    dropped_frames: Count
    no_camera: bool = False  # none was ever found, so its tablet only keeps the score
    device: Annotated[JsonObject, AfterValidator(_check_size)]


class Echo(WireModel):
    """The `beat` of the last orders that a table received, and how long ago. It relates the two machines' clocks."""

    run: Id
    beat: Seconds
    ago_s: Seconds


class GoalTime(WireModel):
    """How long ago a goal in sudden death was scored, and by how much that may be wrong."""

    ago_s: Seconds
    slack_s: Seconds


class WireTableState(NumberedMessage):
    match: Id
    home: Name | None
    away: Name | None
    score: WireScore
    period: Period
    next_period: Period | None
    over: bool
    suspended: bool
    clock: WireClock
    disputes: list[Dispute] = Field(max_length=10)
    struck: list[Count]  # the numbers of the latest calls that were dismissed or undone
    health: WireHealth
    logs: dict[Id, ShortText]  # the digest of each match, the present one first
    obeyed: Id | None
    asks: Whistle | None
    echo: Echo | None
    goal_times: dict[ShortText, GoalTime]


class WireFirstGoal(WireModel):
    """The referees' ruling on which goal came first (3.4.5), sent from a tablet."""

    device: Id
    tie: Id
    goals: list[ShortText] = Field(min_length=1, max_length=8)
    first: Team | None


class WirePairing(WireModel):
    id: Id
    round: Name
    home: Name
    away: Name
    half_minutes: float = Field(ge=HALF_MINUTES[0], le=HALF_MINUTES[1])
    draw: Draw
    date: Day
    tie: Id | None = None
    replaces: Id | None = None  # a match under way that it may put an end to
    competition: Name | None = None
    group: Name | None = None
    teams: Name | None = None  # both names, for the table's own score sheet
    referee: Name | None = None


class WireCue(WireModel):
    """A signal for the table to carry out once, and how long ago it was given."""

    id: Id
    signal: Signal
    age_s: Seconds | None


class LogRequest(WireModel):
    """Asks a table for the calls of a match that follow its first `after`, whose digest is `base`."""

    match: Id
    after: Count
    base: ShortText


class WireTeams(WireModel):
    home: str
    away: str


class TeamGoal(WireModel):
    key: str
    table: int
    team: Team


class TeamGame(WireTeams):
    number: int
    score: WireScore


class TeamMatch(WireModel):
    """The fields that a tablet needs in order to show a team match."""

    id: Id
    teams: WireTeams
    stage: TieStage
    games: dict[Team, int]
    goals: dict[Team, int]
    winner: Team | None
    how: DecidedBy | None
    golden_goals: list[TeamGoal]
    awaited: list[int]
    tables: list[TeamGame]


def _check_team_match(tie: JsonObject) -> JsonObject:
    TeamMatch.model_validate_json(compact(tie))
    return tie


class Orders(WireModel):
    """What the desk wants of one table. Each message is complete, so a lost one does no harm."""

    device: Id | None  # that has this table's number
    run: Id
    beat: Seconds
    pairing: WirePairing | None = None
    cue: WireCue | None = None
    want: LogRequest | None = None
    tie: Annotated[JsonObject, AfterValidator(_check_team_match)] | None = None


class JoinReply(WireModel):
    """The answer to a table that joins."""

    format: Literal[1]
    desk: Id
    number: int = Field(ge=1, le=MOST_TABLES)
    broker: str | None = Field(max_length=255)  # None for the desk's own address
    broker_port: int = Field(ge=1, le=65535)
    password: Id


class InvalidMessage(Exception):
    """A message cannot be used. The error's text says why."""


Message = TypeVar("Message", bound=WireModel)


def written(record: Mapping[str, object]) -> bytes:
    """Return a message's payload, with the format's version added."""
    return compact({"format": FORMAT, **record}).encode()


def read(kind: type[Message], payload: bytes) -> tuple[Message, JsonObject]:
    """Validate a payload, and return it both as a model and as the JSON that was sent, which digests are made of."""
    if len(payload) > LARGEST_PAYLOAD:
        raise InvalidMessage(f"oversized: {len(payload)} bytes, and the most is {LARGEST_PAYLOAD}")
    try:
        record = from_json(payload)
        compact(record)  # refuses NaN and infinity, which no page could read
    except ValueError:
        raise InvalidMessage("malformed: it is not JSON") from None
    if not isinstance(record, dict) or type(record.get("format")) is not int:
        raise InvalidMessage("malformed: it is not an object with a format")
    if record["format"] != FORMAT:
        raise InvalidMessage(f"wrong version: it has format {record['format']!s:.20}, and this flickref reads {FORMAT}")
    try:
        return kind.model_validate_json(payload), record
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidMessage(f"malformed: {'.'.join(map(str, first['loc']))!r:.100}: {first['msg']:.200}") from None
