"""The bodies of requests to the desk."""

from __future__ import annotations

import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.values.position import Team
from rules.values.terms import Draw
from service.desk.protocol.messages import MOST_TABLES, Id, ShortText, device_of
from service.settings import parsers
from service.web.forms import Form, Name, TapId

Role = Literal["organiser", "referee"]
Table = Annotated[int, Field(ge=1, le=MOST_TABLES)]
Player = Annotated[str, AfterValidator(parsers.team_name)]
HalfMinutes = Annotated[str | float, AfterValidator(lambda given: parsers.half_minutes(str(given)))]
Goals = Annotated[int, Field(ge=0, le=99)]


class SignInForm(Form):
    code: ShortText = Field(description="Either PIN, or the key from a QR code.")
    role: Role | None = Field(None, description="If it is given, only that role's PIN is taken.")


class JoinForm(Form):
    pin: ShortText
    secret: Id = Field(description="The table's own. Its id is made from it.")
    number: Table | None = None
    usual: int = 1

    @property
    def device(self) -> str:
        return device_of(self.secret)


class GameForm(Form):
    table: Table
    home: Player
    away: Player
    home_team: Name = None
    away_team: Name = None
    group: Name = None
    referee: Name = None


class RoundForm(Form):
    tap: TapId
    name: Name = None
    competition: Name = None
    half_minutes: HalfMinutes = 15.0
    draw: Draw = Draw.STANDS
    date: datetime.date = Field(default_factory=datetime.date.today)
    games: list[GameForm] = Field(min_length=1, max_length=MOST_TABLES)
    later: list[GameForm] | None = Field(
        None, max_length=MOST_TABLES, description="The games that wait for a later wave, in place of those that did."
    )
    cut_short: bool = Field(False, description="Whether unfinished matches make way.")
    repeats: Literal["refuse", "replace", "keep"] = Field(
        "refuse",
        description="For a named round with games that were played: whether their results are deleted or kept.",
    )


class StartForm(Form):
    tap: TapId
    period: Literal["first_half", "second_half"] = "first_half"
    tables: list[Table] | None = Field(None, description="By default, all that wait for that half.")


class SignalForm(Form):
    tap: TapId
    type: Literal["pause", "resume", "sudden_death", "shoot_out"]
    home_kicks_off: list[Table] = Field([], description="For sudden death: two tables, or none.")
    table: Table | None = Field(None, description="For the shoot-out, as are the players' names.")
    home: Name = None
    away: Name = None


class FirstGoalForm(Form):
    goals: list[ShortText]
    first: Team | None


class GoalsForm(Form):
    home: Goals
    away: Goals


class ScoreForm(GoalsForm):
    """A result by hand. For a game of a team match, a later goal or shoot-out that is left out stays as it was."""

    golden_goal: Team | None = Field(None, description="Who scored in sudden death.")
    shoot_out_winner: Team | None = None
    shots: GoalsForm | None = Field(None, description="The shoot-out's score, if it is known.")
    forfeited_by: Team | None = None


class PlayersForm(Form):
    home: Player
    away: Player
    home_team: Name = None
    away_team: Name = None


class DrawForm(Form):
    draw: Draw
