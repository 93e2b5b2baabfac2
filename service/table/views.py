"""A match as the JSON values of docs/api.md."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from rules.conditions.assessment import Assessment
from rules.match import Match, Standing
from rules.values.calls import OWN_GOAL, Call, Period
from rules.values.placings import Fault, Progress
from rules.values.position import Team
from rules.values.refusals import Refused
from service.storage.records import Record, call_record
from service.wording.calls import call_text, fault_text
from service.wording.catalogue import LANGUAGES


@dataclass(frozen=True)
class MatchDetails:
    """What a match is known by. A name that is None is "home" or "away" in the reader's language."""

    source: str
    table: int
    date: str
    home: str | None = None
    away: str | None = None
    refereed: bool = False  # a person has set it up or tapped in it

    def names(self) -> Mapping[Team, str | None]:
        return {Team.HOME: self.home, Team.AWAY: self.away}


def call_view(call: Call, decided: float, fixture: MatchDetails) -> Record:
    said = {language: call_text(call, language, fixture.names()) for language in LANGUAGES}
    judged = call.judgement
    measured = judged and judged.margin_mm is not None and judged.sigma_mm is not None
    margin = {"margin": _rounded(judged.margin_mm), "sigma": _rounded(judged.sigma_mm)} if judged and measured else {}
    return {**call_record(call, decided), **margin, "id": call.id, "words": said}


class OpenCallViews:
    """Each is worded once. Every goal stays open, so wording all for each entry would slow a match as it went on."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Record]] = {}  # by id: what it was made from, and the view

    def of(self, standing: Standing, fixture: MatchDetails, numbers: Mapping[str, int]) -> list[Record]:
        known, self._known, views = self._known, {}, []
        for each in standing.calls:
            number = numbers.get(call_id := each.call.id)
            made_from, view = known.get(call_id, (None, {}))
            if made_from != (each, fixture, number):
                view = call_view(each.call, each.call.t, fixture)
                view |= {"number": number, "waiting": each.waiting, "answers": each.answers}
            self._known[call_id] = (each, fixture, number), view
            views.append(view)
        return views


def standing_view(standing: Standing, open_calls: list[Record]) -> Record:
    """Without the clock's reading, so that it changes only when something happens."""
    return {
        "mode": standing.mode,
        "scope": standing.scope,
        "period": standing.period,
        "next_period": standing.next_period,
        "over": standing.over,
        "clock_running": standing.clock_running,
        "length_s": standing.length_s,
        "score": dict(standing.score),
        "home_end": standing.ends.home.name.lower(),
        "ends_from": standing.ends.source,
        "play": standing.play and asdict(standing.play),
        "next_to_start": standing.next_to_start,
        "open": open_calls,
        "cards": [{"team": each.team, "card": each.card} for each in standing.bookings],
        "shots": [{"team": shot.team, "scored": shot.scored} for shot in standing.shots],
    }


def sheet_view(match: Match, standing: Standing, fixture: MatchDetails) -> Record:
    try:
        result = match.score_sheet()
    except Refused:
        result = None
    goals = [goal for goal in match.state.goals if goal.counted]
    return {
        **asdict(fixture),
        "final": result is not None,
        "score": dict(standing.score),
        "winner": result and result.winner,
        "forfeited_by": result and result.forfeited_by,
        "goals": [
            {"team": goal.call.team, "own": goal.call.rule == OWN_GOAL, **_when(goal.period, goal.played_s)}
            for goal in goals
        ],
        "cards": [
            {"team": each.team, "card": each.card, **_when(each.period, each.played_s)} for each in standing.bookings
        ],
        "shots": [{"team": shot.team, "scored": shot.scored} for shot in standing.shots],
    }


def overlays_view(assessment: Assessment) -> Record:
    position = assessment.position
    return {
        "offside_lines": [
            {"x": _rounded(line.x_mm), "defender": int(line.defender.id), "sure": bool(line.sure)}
            for line in assessment.offside_lines
        ],
        "ring": _rounded(assessment.ring_mm),
        "blind_spots": [{edge: round(float(mm)) for edge, mm in asdict(spot).items()} for spot in position.blind_spots],
    }


def fault_view(fault: Fault, fixture: MatchDetails) -> Record:
    said = {language: fault_text(fault, language, fixture.names()) for language in LANGUAGES}
    figure = None if fault.figure is None else int(fault.figure)
    return {"rule": fault.rule, "flaw": fault.flaw, "figure": figure, "sure": bool(fault.sure), "words": said}


def place_view(progress: Progress, there: bool) -> Record:
    target, place = progress.target, progress.target.place
    return {
        "rule": target.rule,
        "ball": target.ball,
        "figure": None if target.figure is None else int(target.figure),
        "team": target.team,
        "place": place and {"x": _rounded(place.x), "y": _rounded(place.y), "radius": _rounded(place.radius)},
        "left": _rounded(progress.left_mm, 1),
        "there": bool(there),
    }


def _when(period: Period, played_s: float) -> Record:
    return {"period": period, "played_s": _rounded(played_s, 1)}


def _rounded(value: float | None, digits: int = 2) -> float | None:
    return None if value is None else round(float(value), digits)
