"""A reader's corrections to a recording's calls. They are stored in review.json, and outlast a new analysis.

A new analysis moves calls by a few frames and may exchange home and away. So a correction names its call by kind and
time, and a team by the colour of its bases.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from rules.values.calls import Kind
from rules.values.position import Team
from service.failures import Unreadable
from service.reports.match_record import MatchRecord
from service.settings import Colour, parsers
from service.storage.file_store import write_whole
from service.storage.result_folder import REVIEW

SAME_CALL_S = 0.5  # two runs time one call closer than this
SAME_GOAL_S = 3.0  # a reader times a goal closer than this, and the next one needs a kick-off first
LONGEST_NOTE = 500
GOAL_KINDS = (Kind.GOAL, Kind.NO_GOAL, Kind.OUT)  # one moment may be any of these, depending on the options

Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Ruling(StrEnum):
    GOAL = "goal"
    NO_GOAL = "no_goal"
    CONFIRMED = "confirmed"
    OVERRULED = "overruled"
    REVERSED = "reversed"  # the restart is the other team's


class TeamMark(BaseModel):
    """A team as one run labelled it, with the colour by which another run's team is known to be the same."""

    team: Team
    colour: Colour | None = None

    def among(self, colours: Mapping[Team, Colour]) -> Team:
        if (own := self.colour) is None or len(colours) < len(Team):
            return self.team
        return min((self.team, self.team.opponent), key=lambda team: math.dist(colours[team], own))


class Correction(BaseModel):
    """What a reader says of one call, or a goal that they added. As a change, it has only the fields that it sets."""

    model_config = ConfigDict(extra="forbid")

    kind: Kind
    t: Seconds
    added: bool = False
    missed: bool = False  # it was added where the camera had no possible goal, so one found there later is this one
    ruling: Ruling | None = None
    scorer: TeamMark | None = None
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""


class MatchFacts(BaseModel):
    """What a reader says of the whole match. As a change, it has only the fields that it sets."""

    model_config = ConfigDict(extra="forbid")

    home: TeamMark | None = None  # which figures are the home team's
    names: dict[Team, Annotated[str, AfterValidator(parsers.team_name)]] = {}
    half_time_s: Seconds | None = None


class ReportGoal(BaseModel):
    kind: Kind
    t: Seconds
    scorer: TeamMark


class Review(BaseModel):
    format: Literal[1] = 1
    corrections: list[Correction] = []
    facts: MatchFacts = MatchFacts()
    merged: list[str] = []  # the ids of the changes that came from saved copies of the report
    # The goals' cards in reports of format 1, by report and card. Their reviews are in a browser under those ids.
    replaced_reports: dict[str, dict[str, ReportGoal]] = {}

    def correct(self, change: Correction, record: MatchRecord) -> None:
        """Apply a change. It touches only its own call and fields, so two readers do not undo each other's work."""
        number = None if change.added else call_number(change, record)
        old = next((each for each in self.corrections if _same(each, change, number, record)), None)
        fields = {name: getattr(change, name) for name in change.model_fields_set} | {"added": change.added}
        if "missed" not in fields:  # a page says so itself, since it may show an earlier analysis than this one
            fields["missed"] = change.added and (old.missed if old else _goal_near(change.t, record) is None)
        new = (old or change).model_copy(update=fields)
        self.corrections = [each for each in self.corrections if each is not old]
        if new.ruling is Ruling.GOAL if new.added else new.ruling or new.note:
            self.corrections.append(new)

    def state(self, change: MatchFacts) -> None:
        self.facts = self.facts.model_copy(update={name: getattr(change, name) for name in change.model_fields_set})


def call_number(correction: Correction, record: MatchRecord) -> int | None:
    """Return the index of the call that a correction is about, or None if the camera made no such call."""
    if correction.added:
        return _goal_near(correction.t, record) if correction.missed else None
    near = [
        (not stored.candidate, abs(stored.call.t - correction.t), number)
        for number, stored in enumerate(record.calls)
        if abs(stored.call.t - correction.t) < SAME_CALL_S and stored.call.kind in _alike(correction.kind)
    ]
    return min(near)[2] if near else None


def read_review(folder: Path) -> Review:
    try:
        return Review.model_validate_json((folder / REVIEW).read_bytes().decode("utf-8-sig"))
    except FileNotFoundError:
        return Review()
    except (ValidationError, UnicodeError) as error:
        raise Unreadable(f"{folder / REVIEW} is damaged, or from a later flickref") from error


def write_review(folder: Path, review: Review) -> None:
    write_whole(folder / REVIEW, review.model_dump_json(indent=1).encode() + b"\n")


def _same(old: Correction, change: Correction, number: int | None, record: MatchRecord) -> bool:
    if number is not None:
        return call_number(old, record) == number
    return old.kind in _alike(change.kind) and old.added == change.added and abs(old.t - change.t) < 0.05


def _alike(kind: Kind) -> Sequence[Kind]:
    return GOAL_KINDS if kind in GOAL_KINDS else (kind,)


def _goal_near(t: float, record: MatchRecord) -> int | None:
    near = [(abs(stored.call.t - t), number) for number, stored in enumerate(record.calls) if stored.candidate]
    return min(near)[1] if near and min(near)[0] < SAME_GOAL_S else None
