"""Merges into a review the changes that readers saved in copies of the report."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from rules.values.calls import Kind
from rules.values.position import Team
from service.reports.match_record import MatchRecord
from service.reports.review import SAME_GOAL_S, Correction, MatchFacts, ReportGoal, Review, Ruling, Seconds, TeamMark
from service.storage.result_folder import ResultFolder, SourceRecord
from service.storage.saved_reports import SavedReport, read_saved_report


class SavedChange(BaseModel):
    """One change made in a browser. `at` is by its clock, in milliseconds."""

    id: str
    at: float = 0
    change: Correction | None = None
    facts: MatchFacts | None = None


class AddedGoal(BaseModel):
    team: Team
    t: Seconds


class FirstReview(BaseModel):
    """A review as reports of format 1 keep it."""

    format: Literal[1]
    standings: dict[str, str]
    added: list[AddedGoal]


def merge_saved_copies(folder: Path, review: Review, record: MatchRecord) -> bool:
    """Merge the changes in the folder's reports of this video, each only once. Return whether the review changed."""
    before, files, changes = review.model_dump(), ResultFolder(folder), list[SavedChange]()
    source = SourceRecord(name=record.video.name, fingerprint=record.video.fingerprint)
    for path in sorted(folder.glob("*.htm*")):
        report = read_saved_report(path) if path.is_file() and files.needs_keeping(path.name) else None
        if report and report.is_of(source, record.to_s):
            with suppress(ValidationError):
                changes += _saved_changes(report) if "source" in report.page else _first_changes(report, review)
    for each in sorted(changes, key=lambda each: each.at):
        if each.id not in review.merged:
            review.merged.append(each.id)
            if each.change:
                review.correct(each.change, record)
            if each.facts:
                review.state(each.facts)
    return review.model_dump() != before


def _saved_changes(report: SavedReport) -> list[SavedChange]:
    return TypeAdapter(list[SavedChange]).validate_json(report.page.get("saved", "[]"))


def _first_changes(report: SavedReport, review: Review) -> Iterator[SavedChange]:
    """Yield the changes in a report of format 1, and note its cards, for the changes that only a browser has."""
    key = report.page.get("report", "")
    goals = review.replaced_reports[key] = {
        name: ReportGoal.model_validate(
            {**card, "scorer": {"team": card["team"], "colour": report.colour(card["team"])}}
        )
        for name, card in report.cards.items()
    }
    if "review" not in report.page:
        return
    saved = FirstReview.model_validate_json(report.page["review"])
    for name, standing in saved.standings.items():
        if goal := goals.get(name):
            ruling, scorer = (Ruling.GOAL, goal.scorer) if standing == "counted" else (Ruling.NO_GOAL, None)
            change = Correction(kind=goal.kind, t=goal.t, ruling=ruling, scorer=scorer)
            yield SavedChange(id=f"{name}/{goal.t:.2f}/{standing}", change=change)
    for added in saved.added:
        missed = all(abs(goal.t - added.t) >= SAME_GOAL_S for goal in goals.values())
        scorer = TeamMark(team=added.team, colour=report.colour(added.team))
        change = Correction(kind=Kind.GOAL, t=added.t, added=True, missed=missed, ruling=Ruling.GOAL, scorer=scorer)
        yield SavedChange(id=f"added/{added.t:.2f}/{added.team}", change=change)
