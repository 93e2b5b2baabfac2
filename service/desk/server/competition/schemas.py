"""A competition as the desk stores it, and as its pages are sent it."""

from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from rules.tournament.competition import System
from rules.tournament.matches import Result, TeamResult
from rules.tournament.standings import Criterion
from rules.values.position import Team
from rules.values.terms import Draw
from service.storage.schemas import ScoreRecord


def group_name(group: int) -> str:
    """Return A for 0, and so on as a spreadsheet names its columns."""
    return (group_name(group // 26 - 1) if group >= 26 else "") + chr(ord("A") + group % 26)


def score_of(result: Result | TeamResult) -> ScoreRecord:
    """Return the score that decides a match: goals, or for teams, games."""
    home, away = result.score
    return {"home": home, "away": away}


class EntryRecord(TypedDict):
    """A player. `group` counts from 0, and is null if the seeding is to decide it."""

    id: int
    name: str
    club: str | None
    group: int | None
    withdrawn: bool


class CompetitionPlan(TypedDict):
    """What the organiser has decided. The entries are in the order of seeding."""

    id: str
    name: str | None
    system: System
    teams: bool
    entries: list[EntryRecord]
    groups: int
    swiss_rounds: int
    qualifiers: int
    tables: int
    half_minutes: float
    draw: Draw
    referees: bool
    play_off: list[int]


class StandingsRowView(TypedDict):
    """`ahead_by` is what puts the player above the next row."""

    player: int
    played: int
    won: int
    drawn: int
    lost: int
    byes: int
    goals_for: int
    goals_against: int
    games_for: int
    games_against: int
    points: int
    opponents_points: int
    ahead_by: Criterion | None


class GroupView(TypedDict):
    name: str | None
    rows: list[StandingsRowView]


class ScheduledMatchView(TypedDict):
    """A match of the competition. `home` and `away` are entries' ids, and `pairing` is null until it is sent.

    In a team match, `pairing` is the first game's, `tie` is the match's own id, and `score` is in games.
    """

    place: int
    group: str | None
    home: int | None
    away: int | None
    bye: bool
    walkover: bool
    pairing: str | None
    tie: str | None
    tables: list[int]
    wave: int | None
    referee: str | None
    score: ScoreRecord | None
    shoot_out_winner: Team | None
    winner: int | None
    outdated: bool


class RoundView(TypedDict):
    knock_out: bool
    matches: list[ScheduledMatchView]


class ProposedGame(TypedDict):
    """It is not `ready` while a table or a player of its match is still in another. A team match has four of these."""

    place: int
    table: int
    referee: str | None
    ready: bool


class ProposedWave(TypedDict):
    """The matches to send next. `wave` counts from 1."""

    round: int
    wave: int
    waves: int
    games: list[ProposedGame]


class CompetitionView(TypedDict):
    """How the competition stands. `current` is the index of the first round that is not complete."""

    settings: CompetitionPlan
    started: bool
    criteria: list[Criterion]
    groups: list[GroupView]
    rounds: list[RoundView]
    current: int | None
    proposal: ProposedWave | None
    winner: int | None


class CompetitionUpdate(TypedDict):
    type: Literal["competition"]
    competition: CompetitionView
