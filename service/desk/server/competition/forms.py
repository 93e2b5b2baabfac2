"""The bodies of requests about the competition."""

from __future__ import annotations

import datetime
from typing import Literal

from pydantic import Field

from rules.tournament.competition import System
from service.desk.protocol.messages import MOST_TABLES
from service.desk.server.forms import HalfMinutes, Player, Table
from service.web.forms import Form, Name, TapId

MOST_ENTRIES = 256
MOST_SWISS_ENTRIES = 128  # the matching's time grows with the cube, and the desk waits for it
MOST_IN_A_GROUP = 32
MOST_SWISS_ROUNDS = 20


class EntryForm(Form):
    id: int | None = Field(None, description="Null for a new entry.")
    name: Player
    club: Name = None
    group: int | None = Field(None, ge=0, description="From 0. By default the seeding decides.")
    withdrawn: bool = False


class CompetitionForm(Form):
    tap: TapId
    name: Name = None
    system: System = System.GROUPS
    teams: bool = Field(False, description="Whether the entries are teams, whose matches take four tables.")
    entries: list[EntryForm] = Field(description="In the order of seeding, best first.")
    groups: int = Field(1, ge=1, le=MOST_ENTRIES // 2)
    swiss_rounds: int = Field(4, ge=1, le=MOST_SWISS_ROUNDS)
    qualifiers: int = Field(
        0, ge=0, le=64, description="From each group, or from the Swiss rounds. 0 for no knock-out."
    )
    tables: int = Field(ge=1, le=MOST_TABLES, description="How many the hall has, with flickref or without.")
    half_minutes: HalfMinutes = 15.0
    draw: Literal["sudden_death", "shoot_out"] = Field("sudden_death", description="For the knock-out.")
    referees: bool = Field(True, description="Whether the desk proposes free players as referees.")
    play_off: list[int] = Field(
        [], max_length=MOST_ENTRIES, description="The order of entries that no tie-break parts."
    )


class WaveGameForm(Form):
    """A match, or one of a team match's four games, which all have the same `place`."""

    place: int
    home: int = Field(description="With `away`, the entries that the caller saw there. Others are refused.")
    away: int
    table: Table
    referee: Name = None
    home_player: Name = Field(None, description="In a team match. By default, the team's name and the game's number.")
    away_player: Name = None


class WaveForm(Form):
    tap: TapId
    round: int
    name: Name = Field(None, description="The round's name on sheets. By default, its number.")
    date: datetime.date = Field(default_factory=datetime.date.today)
    games: list[WaveGameForm] = Field(min_length=1, max_length=MOST_TABLES)
    cut_short: bool = Field(False, description="Whether unfinished matches make way.")
