"""The bodies of requests. Values that people type are read just as the settings file's are."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from rules.values.position import Team
from rules.values.terms import Draw, Mode, Scope
from service.settings import parsers


def _parsed_by(read: Callable[[str], object]) -> BeforeValidator:
    """Return a validator that reads a field with a parser of the settings. Blank or null means "not given"."""

    def check(value: Any) -> object:
        if isinstance(value, bool | list | dict):
            raise ValueError("it must be text or a number")
        return None if value is None or not str(value).strip() else read(str(value))

    return BeforeValidator(check)


Name = Annotated[str | None, _parsed_by(parsers.team_name)]
TapId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{8,64}$", description="Made by the sender. A repeat counts once.")]
Today = Annotated[datetime.date | None, Field(description="The tablet's, since a Pi may not know it.")]
Interactive = Annotated[bool, Field(description="A person is tapping: a double tap counts once, and they are asked.")]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PairingForm(Form):
    code: str = Field(max_length=100, description="The PIN, or the key from the QR code.")


class DecisionForm(BaseModel):
    """A referee's decision. Its other fields depend on its type: see docs/api.md."""

    model_config = ConfigDict(extra="allow")
    tap: TapId
    type: str
    date: Today = None
    interactive: Interactive = False
    confirm: str | None = Field(None, description="From a refusal that asked for the referee's consent.")


class NamesForm(Form):
    home: Name = None
    away: Name = None
    competition: Name = None
    round: Name = None
    referee: Name = None
    date: Today = None


class NewMatchForm(NamesForm):
    tap: TapId
    interactive: Interactive = False
    half_minutes: Annotated[float | None, _parsed_by(parsers.half_minutes)] = None
    draw: Draw | None = None
    mode: Mode | None = None
    scope: Scope | None = None


class ResumeForm(Form):
    tap: TapId
    interactive: Interactive = False
    date: Today = None


class SharingForm(Form):
    shared: bool


class MeasuresForm(Form):
    """Measures of the table. One that is left out stays as it is, and null has it measured."""

    pitch: Annotated[tuple[float, float] | None, _parsed_by(parsers.pitch)] = None
    camera_height: Annotated[float | None, _parsed_by(parsers.camera_height)] = None
    corners: Annotated[tuple[tuple[float, float], ...] | None, _parsed_by(parsers.corners)] = None


class ClaimForm(Form):
    tap: TapId
    figure: int
    team: Team


class CloseUpForm(Form):
    condition: Literal["shootable", "in_goal", "out", "offside", "distance"]
    figure: int | None = None
    language: Literal["en", "it"] = "en"


class WrongCallForm(Form):
    answer: str = Field(min_length=1, max_length=200)
    note: str = Field("", max_length=2000)
