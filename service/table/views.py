"""Turns the match engine's values into the JSON of schemas.py."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import cast

from rules.conditions.assessment import Assessment
from rules.match import Match, Standing
from rules.values.calls import OWN_GOAL, Call, Period
from rules.values.placings import Fault, Progress
from rules.values.position import Team
from rules.values.refusals import Refused
from service.storage.positions import position_record
from service.storage.records import call_record
from service.storage.schemas import CompetitionRecord, MarginRecord, ScoreRecord, SheetRecord, ShotRecord, WordedCall
from service.table.schemas import FaultView, OpenCallView, PlaceView, PlayView, PositionView, StandingView
from service.wording.calls import call_text, fault_text
from service.wording.catalogue import LANGUAGES


@dataclass(frozen=True)
class MatchDetails:
    """Where and when a match is played, and by whom. A name that is None is shown as "home" or "away"."""

    source: str
    table: int
    date: str
    home: str | None = None
    away: str | None = None
    refereed: bool = False  # a person has set it up or tapped in it
    competition: str | None = None
    round: str | None = None
    referee: str | None = None

    def competition_record(self) -> CompetitionRecord:
        return {"competition": self.competition, "round": self.round, "referee": self.referee}

    def names(self) -> Mapping[Team, str | None]:
        return {Team.HOME: self.home, Team.AWAY: self.away}


def call_view(call: Call, decided: float, details: MatchDetails) -> WordedCall:
    words = {language: call_text(call, language, details.names()) for language in LANGUAGES}
    margin: MarginRecord = {}
    if (judged := call.judgement) and judged.margin_mm is not None and judged.sigma_mm is not None:
        margin = {"margin": _rounded(judged.margin_mm), "sigma": _rounded(judged.sigma_mm)}
    return {**call_record(call, decided), **margin, "id": call.id, "words": words}


class OpenCallCache:
    """Caches the views of open calls. Every goal stays open, so wording them all each time would slow a long match."""

    def __init__(self) -> None:
        self._views: dict[str, tuple[object, OpenCallView]] = {}  # by call id: the inputs, and the view

    def views(
        self, standing: Standing, details: MatchDetails, numbers: Mapping[str, int], entries: Mapping[str, int]
    ) -> list[OpenCallView]:
        """Return the views. `numbers` and `entries` give each call's number, and the entry that made it, by id."""
        cached, self._views = self._views, {}
        for each in standing.calls:
            call, number = each.call, numbers.get(each.call.id)
            entry = entries.get(call.id)
            inputs, hit = (each, details, number, entry), cached.get(call.id)
            if hit is None or hit[0] != inputs:
                worded = call_view(call, call.t, details)
                answers = [*each.answers]
                hit = inputs, OpenCallView(**worded, number=number, entry=entry, waiting=each.waiting, answers=answers)
            self._views[call.id] = hit
        return [view for _, view in self._views.values()]


def standing_view(standing: Standing, open_calls: list[OpenCallView]) -> StandingView:
    return {
        "mode": standing.mode,
        "scope": standing.scope,
        "period": standing.period,
        "next_period": standing.next_period,
        "over": standing.over,
        "clock_running": standing.clock_running,
        "length_s": standing.length_s,
        "home_end": standing.ends.home.name.lower(),
        "ends_from": standing.ends.source,
        "play": cast(PlayView, asdict(standing.play)) if standing.play else None,
        "next_to_start": standing.next_to_start,
        "open": open_calls,
        "cards": [{"team": each.team, "card": each.card} for each in standing.bookings],
        "shots": _shots(standing),
        "shooter": standing.next_to_start if standing.period is Period.SHOOT_OUT and not standing.over else None,
    }


def sheet_record(match: Match, standing: Standing, details: MatchDetails) -> SheetRecord:
    try:
        result = match.score_sheet()
    except Refused:
        result = None
    return {
        **cast(CompetitionRecord, {name: text for name, text in details.competition_record().items() if text}),
        "source": details.source,
        "table": details.table,
        "date": details.date,
        "home": details.home,
        "away": details.away,
        "refereed": details.refereed,
        "final": result is not None,
        "score": _score(standing),
        "winner": result.winner if result else None,
        "forfeited_by": result.forfeited_by if result else None,
        "goals": [
            {
                "team": goal.call.team,
                "own": goal.call.rule == OWN_GOAL,
                "period": goal.period,
                "played_s": _rounded(goal.played_s, 1),
            }
            for goal in match.state.goals
            if goal.counted and goal.call.team
        ],
        "cards": [
            {"team": each.team, "card": each.card, "period": each.period, "played_s": _rounded(each.played_s, 1)}
            for each in standing.bookings
        ],
        "shots": _shots(standing),
    }


def position_view(assessment: Assessment) -> PositionView:
    position = assessment.position
    return {
        "t": _rounded(position.t, 4),
        "offside_lines": [
            {"x": _rounded(line.x_mm), "defender": int(line.defender.id), "sure": bool(line.sure)}
            for line in assessment.offside_lines
        ],
        "ring": None if assessment.ring_mm is None else _rounded(assessment.ring_mm),
        "blind_spots": [{edge: round(float(mm)) for edge, mm in asdict(spot).items()} for spot in position.blind_spots],
        **position_record(assessment),
    }


def fault_view(fault: Fault, details: MatchDetails) -> FaultView:
    words = {language: fault_text(fault, language, details.names()) for language in LANGUAGES}
    figure = None if fault.figure is None else int(fault.figure)
    return {"rule": fault.rule, "flaw": fault.flaw, "figure": figure, "sure": bool(fault.sure), "words": words}


def place_view(progress: Progress, there: bool) -> PlaceView:
    target, place = progress.target, progress.target.place
    return {
        "rule": target.rule,
        "ball": target.ball,
        "figure": None if target.figure is None else int(target.figure),
        "team": target.team,
        "place": {"x": _rounded(place.x), "y": _rounded(place.y), "radius": _rounded(place.radius)} if place else None,
        "left": None if progress.left_mm is None else _rounded(progress.left_mm, 1),
        "there": bool(there),
    }


def _score(standing: Standing) -> ScoreRecord:
    return {"home": standing.score[Team.HOME], "away": standing.score[Team.AWAY]}


def _shots(standing: Standing) -> list[ShotRecord]:
    return [{"team": shot.team, "scored": shot.scored} for shot in standing.shots]


def _rounded(value: float, digits: int = 2) -> float:
    return round(float(value), digits)
